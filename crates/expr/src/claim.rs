//! Claims: quantifiers, connectives and comparisons.

use crate::syntax::Expr;

/// `exists unknowns: forall binders where conditions: conclusion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub unknowns: Vec<Binder>,
    pub binders: Vec<Binder>,
    /// None is a conjunction, and there are none without binders.
    pub conditions: Vec<Formula>,
    pub conclusion: Formula,
}

/// A claim with no `exists` and no connective, which is what one certificate states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub binders: Vec<Binder>,
    pub conditions: Vec<Comparison>,
    pub conclusion: Comparison,
}

/// Comparisons under connectives. A comparison holds where both sides are defined and compare as stated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    Compare(Box<Comparison>),
    /// Two or more, of which none is an `And` itself.
    And(Vec<Formula>),
    /// Two or more, of which none is an `Or` itself.
    Or(Vec<Formula>),
    Implies(Box<Formula>, Box<Formula>),
}

/// A variable of a claim, and its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binder {
    pub name: String,
    pub integer: bool,
    pub lower: Option<Limit>,
    pub upper: Option<Limit>,
}

/// One end of a variable's range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub value: Expr,
    /// Whether the end itself is left out.
    pub strict: bool,
}

/// `left relation right`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// `<=`, `<`, `>=`, `>`, `==` or `!=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Le,
    Lt,
    Ge,
    Gt,
    Eq,
    Ne,
}

impl Relation {
    /// Every relation.
    pub const ALL: [Self; 6] = [Self::Le, Self::Lt, Self::Ge, Self::Gt, Self::Eq, Self::Ne];

    /// How it is spelled.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Le => "<=",
            Self::Lt => "<",
            Self::Ge => ">=",
            Self::Gt => ">",
            Self::Eq => "==",
            Self::Ne => "!=",
        }
    }

    /// The relation that holds between two numbers exactly if this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Le => Self::Gt,
            Self::Lt => Self::Ge,
            Self::Ge => Self::Lt,
            Self::Gt => Self::Le,
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
        }
    }
}

impl Comparison {
    /// The comparison of `change` of each side.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        Self { left: change(&self.left), relation: self.relation, right: change(&self.right) }
    }

    /// The comparison with the opposite relation.
    pub fn negated(&self) -> Self {
        Self { relation: self.relation.negated(), ..self.clone() }
    }

    /// Whether the variable `name` occurs free.
    pub fn mentions(&self, name: &str) -> bool {
        self.left.mentions(name) || self.right.mentions(name)
    }
}

impl Binder {
    /// The comparisons that keep `value` in the variable's range.
    pub fn range(&self, value: &Expr) -> Vec<Comparison> {
        let compare = |limit: &Limit, weak, strict| Comparison {
            left: value.clone(),
            relation: if limit.strict { strict } else { weak },
            right: limit.value.clone(),
        };
        let lower = self.lower.iter().map(|limit| compare(limit, Relation::Ge, Relation::Gt));
        let upper = self.upper.iter().map(|limit| compare(limit, Relation::Le, Relation::Lt));
        lower.chain(upper).collect()
    }

    /// The binder with `change` of each end.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        let mut end = |limit: &Limit| Limit { value: change(&limit.value), strict: limit.strict };
        let lower = self.lower.as_ref().map(&mut end);
        let upper = self.upper.as_ref().map(&mut end);
        Self { name: self.name.clone(), integer: self.integer, lower, upper }
    }

    pub(crate) fn ends(&self) -> impl Iterator<Item = &Expr> {
        self.lower.iter().chain(&self.upper).map(|limit| &limit.value)
    }
}

impl From<Comparison> for Formula {
    fn from(comparison: Comparison) -> Self {
        Self::Compare(comparison.into())
    }
}

impl Formula {
    /// The conjunction of one or more.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().flat_map(Self::conjuncts).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::And(parts) }
    }

    /// The disjunction of one or more.
    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Self {
        let disjuncts = |part| if let Self::Or(inner) = part { inner } else { vec![part] };
        let mut parts: Vec<_> = parts.into_iter().flat_map(disjuncts).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::Or(parts) }
    }

    pub(crate) fn conjuncts(self) -> Vec<Formula> {
        if let Self::And(parts) = self { parts } else { vec![self] }
    }

    /// Its comparisons, in the order of writing.
    pub fn comparisons(&self) -> Vec<&Comparison> {
        match self {
            Self::Compare(comparison) => vec![comparison],
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().flat_map(Self::comparisons).collect()
            }
            Self::Implies(a, b) => [a.comparisons(), b.comparisons()].concat(),
        }
    }

    /// The formula with values for free variables.
    pub fn substitute(&self, values: &[(&str, &Expr)]) -> Self {
        let each = |parts: &[Formula]| parts.iter().map(|part| part.substitute(values)).collect();
        match self {
            Self::Compare(comparison) => comparison.map(|side| side.substitute(values)).into(),
            Self::And(parts) => Self::And(each(parts)),
            Self::Or(parts) => Self::Or(each(parts)),
            Self::Implies(a, b) => {
                Self::Implies(a.substitute(values).into(), b.substitute(values).into())
            }
        }
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.comparisons().iter().any(|comparison| comparison.mentions(name))
    }

    fn as_comparison(&self) -> Option<Comparison> {
        if let Self::Compare(comparison) = self { Some((**comparison).clone()) } else { None }
    }
}

impl Claim {
    /// The claim as a single case, if it has no `exists` and no connective.
    pub fn as_case(&self) -> Option<Case> {
        if !self.unknowns.is_empty() {
            return None;
        }
        Some(Case {
            binders: self.binders.clone(),
            conditions: self
                .conditions
                .iter()
                .map(Formula::as_comparison)
                .collect::<Option<_>>()?,
            conclusion: self.conclusion.as_comparison()?,
        })
    }

    /// The ends of its ranges, and the sides of its comparisons.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let ends = self.unknowns.iter().chain(&self.binders).flat_map(Binder::ends);
        let formulas = self.conditions.iter().chain([&self.conclusion]);
        ends.chain(formulas.flat_map(Formula::comparisons).flat_map(|c| [&c.left, &c.right]))
    }

    /// Whether the claim depends on the free constant `name`.
    pub fn has_constant(&self, name: &str) -> bool {
        self.expressions().any(|expr| expr.mentions(name))
    }

    /// The claim with `value`, which has no variables, in place of the free constant `name`.
    pub fn with_constant(&self, name: &str, value: &Expr) -> Claim {
        let values = [(name, value)];
        let binder = |binder: &Binder| binder.map(|end| end.substitute(&values));
        Claim {
            unknowns: self.unknowns.iter().map(binder).collect(),
            binders: self.binders.iter().map(binder).collect(),
            conditions: self.conditions.iter().map(|c| c.substitute(&values)).collect(),
            conclusion: self.conclusion.substitute(&values),
        }
    }
}

impl Case {
    /// The case with `change` of each of its expressions.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Case {
        Case {
            binders: self.binders.iter().map(|binder| binder.map(&mut change)).collect(),
            conditions: self.conditions.iter().map(|c| c.map(&mut change)).collect(),
            conclusion: self.conclusion.map(&mut change),
        }
    }

    /// The ranges of the variables, and then the conditions.
    pub fn hypotheses(&self) -> Vec<Comparison> {
        let range = |binder: &Binder| binder.range(&Expr::Name(binder.name.clone()));
        self.binders.iter().flat_map(range).chain(self.conditions.iter().cloned()).collect()
    }
}

impl From<Case> for Claim {
    fn from(Case { binders, conditions, conclusion }: Case) -> Self {
        let conditions = conditions.into_iter().map(Formula::from).collect();
        Self::new(Vec::new(), binders, conditions, conclusion.into())
    }
}

impl Claim {
    /// Without binders there is no `where`, so the conditions become a premise of the conclusion.
    pub(crate) fn new(
        unknowns: Vec<Binder>,
        binders: Vec<Binder>,
        conditions: Vec<Formula>,
        conclusion: Formula,
    ) -> Self {
        if binders.is_empty() && !conditions.is_empty() {
            let conclusion = Formula::Implies(Formula::all(conditions).into(), conclusion.into());
            return Self { unknowns, binders, conditions: Vec::new(), conclusion };
        }
        Self { unknowns, binders, conditions, conclusion }
    }
}
