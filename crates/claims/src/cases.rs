//! Cuts a claim with connectives into cases that together imply it.
//!
//! A comparison holds where it is defined and true. So where one fails, either the opposite comparison
//! holds or a side is undefined; a case of its own rules out the second.

use orthant_expr::{Case, Claim, Comparison, Expr, Formula, Function, Relation};

/// The most cases of one claim, and the most sets of hypotheses on the way to them.
const MAX_CASES: usize = 256;
/// The most sets of hypotheses that a `!=` cuts in two.
const MAX_DOUBLED: usize = 4;

#[derive(Debug, thiserror::Error)]
#[error("its connectives make more than {MAX_CASES} cases")]
pub struct TooManyCases;

#[derive(Default)]
pub struct Cases {
    /// The claim fails wherever one of these does.
    pub main: Vec<Case>,
    /// That a comparison is defined. If one of these fails, the claim may hold all the same.
    pub definedness: Vec<Case>,
}

/// Comparisons that all hold.
type Hypotheses = Vec<Comparison>;
/// The union of the sets of points that each list of hypotheses describes.
type Union = Result<Vec<Hypotheses>, TooManyCases>;

/// The cases of a claim, whose unknowns have been given values.
pub fn cases(claim: &Claim) -> Result<Cases, TooManyCases> {
    let mut cutter = Cutter { claim, cases: Cases::default() };
    let mut domain = vec![Vec::new()];
    for condition in &claim.conditions {
        domain = cutter.holds(condition, domain)?;
    }
    cutter.show(&claim.conclusion, domain)?;
    Ok(cutter.cases)
}

struct Cutter<'a> {
    claim: &'a Claim,
    cases: Cases,
}

impl Cutter<'_> {
    /// Adds cases that say that `formula` holds on all of `within`.
    fn show(&mut self, formula: &Formula, mut within: Vec<Hypotheses>) -> Result<(), TooManyCases> {
        match formula {
            Formula::Compare(comparison) => {
                let cases = self.on_each(&within, comparison)?;
                self.cases.main.extend(cases);
                Ok(())
            }
            Formula::And(parts) => {
                parts.iter().try_for_each(|part| self.show(part, within.clone()))
            }
            Formula::Or(parts) => {
                // The last part need only be defined where the others fail.
                let mut parts: Vec<_> = parts.iter().collect();
                parts.sort_by_key(|part| !part.comparisons().into_iter().all(is_total));
                let last = parts.pop();
                for part in parts {
                    within = self.fails(part, within)?;
                }
                last.map_or(Ok(()), |last| self.show(last, within))
            }
            Formula::Implies(premise, conclusion) => {
                let within = self.holds(premise, within)?;
                self.show(conclusion, within)
            }
        }
    }

    /// The part of `within` where `formula` holds.
    fn holds(&mut self, formula: &Formula, within: Vec<Hypotheses>) -> Union {
        match formula {
            Formula::Compare(comparison) => Ok(restricted(within, comparison)),
            Formula::And(parts) => {
                parts.iter().try_fold(within, |within, part| self.holds(part, within))
            }
            Formula::Or(parts) => parts.iter().try_fold(Vec::new(), |so_far, part| {
                union(so_far, self.holds(part, within.clone())?)
            }),
            Formula::Implies(premise, conclusion) => {
                union(self.fails(premise, within.clone())?, self.holds(conclusion, within)?)
            }
        }
    }

    /// The part of `within` where `formula` fails, given the cases of definedness that this adds.
    fn fails(&mut self, formula: &Formula, mut within: Vec<Hypotheses>) -> Union {
        match formula {
            Formula::Compare(comparison) => {
                if !is_total(comparison) {
                    let gap = comparison.left.clone().minus(comparison.right.clone());
                    let size = Expr::Call(Function::Abs, vec![gap]);
                    let defined =
                        Comparison { left: size, relation: Relation::Ge, right: 0.into() };
                    let cases = self.on_each(&within, &defined)?;
                    self.cases.definedness.extend(cases);
                }
                Ok(restricted(within, &comparison.negated()))
            }
            Formula::And(parts) => {
                // By the first part that fails.
                let mut so_far = Vec::new();
                for part in parts {
                    so_far = union(so_far, self.fails(part, within.clone())?)?;
                    within = self.holds(part, within)?;
                }
                Ok(so_far)
            }
            Formula::Or(parts) => {
                parts.iter().try_fold(within, |within, part| self.fails(part, within))
            }
            Formula::Implies(premise, conclusion) => {
                let within = self.holds(premise, within)?;
                self.fails(conclusion, within)
            }
        }
    }

    fn on_each(
        &self,
        within: &[Hypotheses],
        conclusion: &Comparison,
    ) -> Result<Vec<Case>, TooManyCases> {
        if self.cases.main.len() + self.cases.definedness.len() + within.len() > MAX_CASES {
            return Err(TooManyCases);
        }
        let case = |conditions: &Hypotheses| Case {
            binders: self.claim.binders.clone(),
            conditions: conditions.clone(),
            conclusion: conclusion.clone(),
        };
        Ok(within.iter().map(case).collect())
    }
}

fn restricted(mut within: Vec<Hypotheses>, by: &Comparison) -> Vec<Hypotheses> {
    // The prover learns far more from a < b and from a > b than from a != b.
    if by.relation == Relation::Ne && within.len() <= MAX_DOUBLED {
        let side = |relation| restricted(within.clone(), &Comparison { relation, ..by.clone() });
        return [side(Relation::Lt), side(Relation::Gt)].concat();
    }
    within.iter_mut().for_each(|hypotheses| hypotheses.push(by.clone()));
    within
}

fn union(mut first: Vec<Hypotheses>, second: Vec<Hypotheses>) -> Union {
    first.extend(second);
    if first.len() > MAX_CASES { Err(TooManyCases) } else { Ok(first) }
}

/// Whether the form of the sides shows that they are defined everywhere.
fn is_total(comparison: &Comparison) -> bool {
    fn total(expr: &Expr) -> bool {
        use Function::{Abs, Atan, Ceil, Cos, Exp, Floor, Max, Min, Sin};
        let own = match expr {
            Expr::Number(_) | Expr::Name(_) | Expr::E | Expr::Pi => true,
            Expr::Neg(_) | Expr::Add(_) | Expr::Mul(..) => true,
            Expr::Div(_, by) => matches!(&**by, Expr::Number(q) if *q != 0),
            Expr::Pow(_, to) => {
                matches!(&**to, Expr::Number(q) if *q >= 0 && *q.denominator_ref() == 1u32)
            }
            Expr::Call(function, _) => {
                matches!(function, Exp | Abs | Min | Max | Floor | Ceil | Sin | Cos | Atan)
            }
            Expr::Infinity | Expr::Integral(_) | Expr::Sum(_) | Expr::Product(_) => false,
        };
        own && expr.children().into_iter().all(total)
    }
    total(&comparison.left) && total(&comparison.right)
}
