//! From the statement of a certificate to the first goals of its derivation.

use orthant_checker::certificate::claim::{self as format, Probe, Statement};
use orthant_checker::claim::kernel::{Expression, Fact, Form, Goal, Sort, Term};
use orthant_claims::tree::{self, Tree};
use orthant_expr::{Binder, Case, Claim, Comparison, Expr, Formula, Relation};

use crate::NoScript;
use crate::binders::Reading;
use crate::print::{Names, literal};
use crate::proof::{Proof, Written, sides};
use crate::scope::Scope;
use crate::statement::{Condition, bound_of, conditions};
use crate::terms::{self, put_in, variable};

fn read(postfix: &str, names: &[&str]) -> Written<Expr> {
    let text = Expression::parse(postfix)?.to_string();
    Expr::parse(&text, names).or(Err(NoScript::TooLarge))
}

pub fn witness_values(witness: &format::Witness) -> Written<Vec<Expr>> {
    witness.values.iter().map(|value| read(value, &[])).collect()
}

/// What a certificate states.
pub fn case(statement: &Statement) -> Written<Case> {
    let names: Vec<_> = statement.variables.iter().map(|own| own.name.as_str()).collect();
    let comparison = |format::Comparison(left, symbol, right): &format::Comparison| {
        let relation = Relation::ALL.into_iter().find(|own| own.symbol() == symbol);
        let relation = relation.ok_or(NoScript::Unmatched)?;
        Ok(Comparison { left: read(left, &names)?, relation, right: read(right, &names)? })
    };
    let binder = |own: &format::Variable| Binder {
        name: own.name.clone(),
        integer: own.integer,
        lower: None,
        upper: None,
    };
    Ok(Case {
        binders: statement.variables.iter().map(binder).collect(),
        conditions: statement.hypotheses.iter().map(comparison).collect::<Written<_>>()?,
        conclusion: comparison(&statement.conclusion)?,
    })
}

/// The case as a claim, with its hypotheses in a row even if it has no variables.
pub fn as_claim(Case { binders, conditions, conclusion }: Case) -> Claim {
    let conditions = conditions.into_iter().map(Formula::from).collect();
    Claim { unknowns: Vec::new(), binders, conditions, conclusion: conclusion.into() }
}

/// The case with these values for its variables.
fn at(case: &Case, values: &[Expr]) -> Case {
    let values: Vec<_> = values.iter().map(put_in).collect();
    let names = case.binders.iter().map(|binder| binder.name.as_str());
    let values: Vec<_> = names.zip(&values).collect();
    case.map(|expr| expr.substitute(&values))
}

/// A goal on the points that meet the statement's first `count` hypotheses.
fn goal_after(certificate: &format::Claim, count: usize, variables: usize) -> Written<Goal> {
    let Statement { variables: all, hypotheses, .. } = &certificate.statement;
    let conclusion = format::Comparison("0".into(), "<=".into(), "0".into());
    let statement = Statement {
        variables: all[..variables].to_vec(),
        hypotheses: hypotheses[..count].to_vec(),
        conclusion,
    };
    let blank = format::Claim {
        statement,
        witness: None,
        bits: certificate.bits,
        steps: Vec::new(),
        limits: Vec::new(),
    };
    Ok(tree::open(&blank)?.remove(0))
}

/// The comparisons that are one goal each, and together say the same.
fn halves(comparison: &Comparison) -> Vec<Comparison> {
    let with = |relation| Comparison { relation, ..comparison.clone() };
    match comparison.relation {
        Relation::Eq => vec![with(Relation::Le), with(Relation::Ge)],
        _ => vec![comparison.clone()],
    }
}

/// The checker's form of a comparison that is no equation.
fn fact(scope: &Scope, Comparison { left, relation, right }: &Comparison) -> Written<Fact> {
    let excess: Term = scope.read(left)? - scope.read(right)?;
    Ok(match relation {
        Relation::Le => Fact::weak(-excess),
        Relation::Lt => Fact::strict(-excess),
        Relation::Ge | Relation::Eq => Fact::weak(excess),
        Relation::Gt => Fact::strict(excess),
        Relation::Ne => Fact::nonzero(&excess),
    })
}

impl Condition {
    /// The condition with a value for a variable.
    fn at(&self, name: &str, value: &Expr) -> Self {
        let put = |expr: &Expr| expr.substitute(&[(name, &put_in(value))]);
        match self {
            Self::Holds(comparison) => Self::Holds(comparison.map(put)),
            Self::Integer(a) => Self::Integer(put(a)),
            Self::HasPower(a, b) => Self::HasPower(put(a), put(b)),
            Self::Converges(binder) => Self::Converges(put(binder)),
            Self::Throughout(binder, _) => {
                let binder = put(binder);
                let inner = conditions(bound_of(&binder).map(|bound| &bound.body));
                Self::Throughout(binder, inner)
            }
        }
    }
}

impl Proof {
    /// Proves Coq's goal, which is what the certificate states, or its negation.
    pub fn certificate(&mut self, names: &Names, certificate: &format::Claim) -> Written {
        self.bits = certificate.bits;
        let case = case(&certificate.statement)?;
        let trees = tree::trees(certificate).ok_or(NoScript::TooLarge)?;
        let mut scope = Scope::new(names.clone(), goal_after(certificate, 0, 0)?);
        match &certificate.witness {
            None => self.prove(&mut scope, certificate, &case, &trees),
            Some(witness) => self.refute(&mut scope, witness, &case, &trees),
        }
    }

    fn prove(
        &mut self,
        scope: &mut Scope,
        certificate: &format::Claim,
        case: &Case,
        trees: &[Tree],
    ) -> Written {
        let mut names = Vec::new();
        for (x, binder) in case.binders.iter().enumerate() {
            names.push(scope.introduce(
                x,
                if binder.integer { Sort::Integer } else { Sort::Real },
                &binder.name,
            ));
        }
        for x in (0..case.binders.len()).filter(|x| case.binders[*x].integer) {
            names.push(self.name(scope, format!("integer {}", scope.name(x))));
        }
        let case = at(case, &(0..case.binders.len()).map(variable).collect::<Vec<_>>());
        for hypothesis in &case.conditions {
            for condition in conditions(sides(hypothesis))
                .into_iter()
                .chain([Condition::Holds(hypothesis.clone())])
            {
                names.push(self.name(scope, scope.condition(&condition)));
                if let Condition::Converges(binder) = &condition {
                    scope.keep_convergent(binder);
                }
            }
        }
        if !names.is_empty() {
            self.say(format!("intros {}", names.join(" ")));
        }
        for (count, hypothesis) in (1..).zip(&case.conditions) {
            self.suppose(scope, hypothesis)?;
            let domain = goal_after(certificate, count, case.binders.len())?.domain;
            for condition in conditions(sides(hypothesis)) {
                if let Condition::HasPower(base, exponent) = &condition
                    && literal(base).is_some_and(|base| base < 0)
                {
                    let name = &scope.known[&scope.condition(&condition)];
                    let tactic = format!("apply (whole_exponent {name}); lra");
                    let text = scope.condition(&Condition::Integer(exponent.clone()));
                    self.assert_by(scope, text, &tactic)?;
                }
            }
            // What its being defined says of its binders, Coq has about them as they were written.
            for fact in domain.hypotheses.iter().filter(|own| own.term.has_binder()) {
                self.assert(scope, scope.comparison(&terms::fact(fact)), |proof, scope| {
                    proof.evident(scope, &sides(hypothesis))
                })?;
            }
            self.adopt(scope, &domain)?;
        }

        let halves = halves(&case.conclusion);
        let (premises, main) = trees.split_at(trees.len() - halves.len());
        self.add_conditions::<0>(scope, premises)?;
        if main[0].goal.domain.empty {
            return self.derive(scope, &main[0]);
        }
        self.adopt(scope, &main[0].goal.domain)?;
        self.defined(scope, &conditions(sides(&case.conclusion)), false)?;
        self.compare_sides(scope, &case.conclusion, main)
    }

    /// Adds the checker's form of a comparison that is in Coq's context.
    fn suppose(&mut self, scope: &mut Scope, comparison: &Comparison) -> Written {
        let name = scope.known[&scope.comparison(comparison)].clone();
        for half in halves(comparison) {
            let fact = fact(scope, &half)?;
            self.restate(scope, &name, comparison, &fact)?;
            // The checker narrows the variables by the ranges of the binders beside them.
            self.enclose(scope, &[terms::expr(&fact.term)])?;
        }
        Ok(())
    }

    /// Proves Coq's goal `comparison`, by the derivation of each of its halves.
    fn compare_sides(
        &mut self,
        scope: &mut Scope,
        comparison: &Comparison,
        trees: &[Tree],
    ) -> Written {
        let halves = halves(comparison);
        if let [first, _] = trees {
            self.say("apply rule_equal");
            self.block(scope, |proof, scope| {
                proof.reduce(scope, &halves[0], Form::Simplified, first)
            })?;
        }
        self.reduce(scope, &halves[halves.len() - 1], Form::Simplified, &trees[trees.len() - 1])
    }

    /// Proves the conditions at the start of Coq's goal, which is a conjunction. If `is_all`, it has
    /// nothing else.
    fn defined(&mut self, scope: &mut Scope, all: &[Condition], is_all: bool) -> Written {
        let mut names = all.iter().map(|own| self.meet(scope, own)).collect::<Written<Vec<_>>>()?;
        if !is_all {
            names.push("_".into());
        }
        let conjunction =
            names.into_iter().rev().reduce(|rest, name| format!("(conj {name} {rest})"));
        if !all.is_empty() {
            self.say(format!("refine {}", conjunction.unwrap_or_default()));
        }
        Ok(())
    }

    /// Adds a condition to the context. The checker has shown it in its own form, or finds it evident.
    fn meet(&mut self, scope: &mut Scope, condition: &Condition) -> Written<String> {
        if let Condition::Converges(binder) = condition {
            return self.converges(scope, binder);
        }
        self.assert(scope, scope.condition(condition), |proof, scope| match condition {
            Condition::Holds(comparison) => proof.evident(scope, &sides(comparison)),
            Condition::Integer(a) => proof.evident(scope, &[a]),
            Condition::HasPower(a, b) => proof.evident(scope, &[a, b]),
            Condition::Converges(_) => unreachable!("it has been met above"),
            Condition::Throughout(binder, inner) => {
                let binder = Reading::new(scope, binder)?;
                let x = proof.enter(scope, &binder.range)?;
                let inner: Vec<_> =
                    inner.iter().map(|own| own.at(&binder.bound.name, &x)).collect();
                proof.defined(scope, &inner, true)
            }
        })
    }

    fn refute(
        &mut self,
        scope: &mut Scope,
        witness: &format::Witness,
        case: &Case,
        trees: &[Tree],
    ) -> Written {
        let values = witness_values(witness)?;
        // The conditions are those of the statement. At the witness, some more would go without saying.
        let at_witness = |comparison: &Comparison| {
            let put = |condition: Condition| {
                case.binders
                    .iter()
                    .zip(&values)
                    .fold(condition, |own, (binder, value)| own.at(&binder.name, value))
            };
            let own = Condition::Holds(comparison.clone());
            conditions(sides(comparison)).into_iter().chain([own]).map(put).collect::<Vec<_>>()
        };
        let conclusion = at(case, &values).conclusion;
        let opposite = conclusion.negated();
        let (premises, main) = trees.split_at(trees.len() - halves(&opposite).len());
        let claim = self.fresh();
        self.say(format!("intros {claim}"));
        self.add_conditions::<0>(scope, premises)?;

        let mut arguments: Vec<_> = values.iter().map(|value| scope.argument(value)).collect();
        let integers = case.binders.iter().zip(&values).filter(|(binder, _)| binder.integer);
        let integers = integers.map(|(_, value)| Condition::Integer(value.clone()));
        for condition in integers.chain(case.conditions.iter().flat_map(at_witness)) {
            arguments.push(self.meet(scope, &condition)?);
        }
        let given = at_witness(&case.conclusion);
        let names: Vec<_> =
            given.iter().map(|own| self.name(scope, scope.condition(own))).collect();
        let pattern =
            if let [name] = &names[..] { name.clone() } else { format!("({})", names.join(" & ")) };
        self.say(format!("pose proof ({claim} {}) as {pattern}", arguments.join(" ")));
        if main[0].goal.domain.empty {
            self.probe(scope, &given, witness.probe.as_ref(), 0)?;
            let exprs = given.iter().flat_map(|own| match own {
                Condition::Holds(comparison) if *comparison != conclusion => {
                    sides(comparison).to_vec()
                }
                _ => Vec::new(),
            });
            return self.evident(scope, &exprs.collect::<Vec<_>>());
        }
        let last = &names[names.len() - 1];
        self.say(format!("revert {last}; refute"));
        scope.known.retain(|_, name| name != last);
        self.compare_sides(scope, &opposite, main)
    }

    /// Draws from the conditions in the context what the probe points at.
    fn probe(
        &mut self,
        scope: &mut Scope,
        given: &[Condition],
        probe: Option<&Probe>,
        depth: usize,
    ) -> Written {
        for condition in given {
            let name = scope.known.get(&scope.condition(condition)).cloned().unwrap_or_default();
            let point = match (condition, probe) {
                (Condition::Throughout(Expr::Sum(_), _), Some(Probe::Indices(indices)))
                    if depth == 0 =>
                {
                    indices.iter().map(|index| read(index, &[])).collect::<Written<Vec<_>>>()?
                }
                (Condition::Throughout(Expr::Integral(_), _), Some(Probe::Stretch(low, high))) => {
                    let sum = Expr::Add(vec![read(low, &[])?, read(high, &[])?]);
                    vec![Expr::Div(sum.into(), Expr::from(2).into())]
                }
                (Condition::Converges(_), Some(Probe::Pole(end))) => {
                    let (side, infinity) =
                        if end.upper { ("below", "p_infty") } else { ("above", "m_infty") };
                    let at = match &end.at {
                        Some(at) => scope.argument(&read(at, &[])?),
                        None => infinity.into(),
                    };
                    self.imports.insert("Diverge");
                    self.say(format!("pole {name} ({side} {at})"));
                    continue;
                }
                _ => continue,
            };
            let point: Vec<_> = point.iter().map(|value| scope.text(value)).collect();
            self.say(format!("probe {name} [{}]", point.join("; ")));
        }
        Ok(())
    }
}
