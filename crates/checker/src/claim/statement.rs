//! What a certificate states. The same value is checked and printed.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::expression::{Expression, check_name};
use super::fact::Fact;
use super::fault::{Checked, Reason, ensure};
use super::term::Term;
use crate::certificate::claim::{self as format, Variable, Witness};

/// A claim, and whether it holds. It prints in the claim language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Established {
    pub(super) variables: Vec<Variable>,
    pub(super) hypotheses: Vec<Comparison>,
    pub(super) conclusion: Comparison,
    pub(super) counterexample: Option<Vec<Expression>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expression,
    pub relation: Relation,
    pub right: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Below,
    AtLeast,
    Above,
    Equal,
    Unequal,
}

impl Relation {
    const ALL: [Self; 6] =
        [Self::AtMost, Self::Below, Self::AtLeast, Self::Above, Self::Equal, Self::Unequal];

    fn symbol(self) -> &'static str {
        match self {
            Self::AtMost => "<=",
            Self::Below => "<",
            Self::AtLeast => ">=",
            Self::Above => ">",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }

    /// The facts that together say that the relation holds, where `excess` is left − right.
    pub fn holds(self, excess: Term) -> Vec<Fact> {
        match self {
            Self::AtMost => vec![Fact::weak(-excess)],
            Self::Below => vec![Fact::strict(-excess)],
            Self::AtLeast => vec![Fact::weak(excess)],
            Self::Above => vec![Fact::strict(excess)],
            Self::Equal => vec![Fact::weak(-&excess), Fact::weak(excess)],
            Self::Unequal => vec![Fact::nonzero(&excess)],
        }
    }

    /// The facts that together say that it does not.
    pub fn fails(self, excess: Term) -> Vec<Fact> {
        match self {
            Self::AtMost => Self::Above.holds(excess),
            Self::Below => Self::AtLeast.holds(excess),
            Self::AtLeast => Self::Below.holds(excess),
            Self::Above => Self::AtMost.holds(excess),
            Self::Equal => Self::Unequal.holds(-excess),
            Self::Unequal => Self::Equal.holds(excess),
        }
    }
}

impl Comparison {
    fn parse(format::Comparison(left, symbol, right): &format::Comparison) -> Checked<Self> {
        let relation = Relation::ALL.into_iter().find(|relation| relation.symbol() == symbol);
        Ok(Self {
            left: Expression::parse(left)?,
            relation: relation.ok_or_else(|| Reason::UnknownRelation(symbol.clone()))?,
            right: Expression::parse(right)?,
        })
    }
}

impl Established {
    /// What a certificate sets out to establish.
    pub(super) fn parse(statement: &format::Statement, witness: Option<&Witness>) -> Checked<Self> {
        let mut names = BTreeSet::new();
        for Variable { name, .. } in &statement.variables {
            check_name(name)?;
            ensure(names.insert(name), Reason::DeclaredTwice(name.clone()))?;
        }
        let point = |witness: &Witness| {
            ensure(witness.values.len() == names.len(), Reason::IncompleteWitness)?;
            witness.values.iter().map(|value| Expression::parse(value)).collect()
        };
        Ok(Self {
            variables: statement.variables.clone(),
            hypotheses: statement
                .hypotheses
                .iter()
                .map(Comparison::parse)
                .collect::<Checked<_>>()?,
            conclusion: Comparison::parse(&statement.conclusion)?,
            counterexample: witness.map(point).transpose()?,
        })
    }

    /// Whether the claim is true. If not, it is false or undefined at the witness.
    pub fn holds(&self) -> bool {
        self.counterexample.is_none()
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, self.relation.symbol(), self.right)
    }
}

impl Display for Established {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(values) = &self.counterexample {
            let value = |(variable, value): (&Variable, _)| format!("{} = {value}", variable.name);
            let point: Vec<String> = self.variables.iter().zip(values).map(value).collect();
            match point.is_empty() {
                true => f.write_str("false: ")?,
                false => write!(f, "false at {}: ", point.join(", "))?,
            }
        }
        let declaration = |variable: &Variable| {
            format!("{} {}", if variable.integer { "int" } else { "real" }, variable.name)
        };
        let variables = self.variables.iter().map(declaration).collect::<Vec<_>>().join(", ");
        let hypotheses: Vec<String> = self.hypotheses.iter().map(ToString::to_string).collect();
        match (variables.as_str(), hypotheses.join(" and ").as_str()) {
            ("", "") => {}
            ("", hypotheses) => write!(f, "{hypotheses} => ")?,
            (variables, "") => write!(f, "forall {variables}: ")?,
            (variables, hypotheses) => write!(f, "forall {variables} where {hypotheses}: ")?,
        }
        self.conclusion.fmt(f)
    }
}
