//! What helps a reader of a refutation: the values of the sides, and what happens elsewhere.

use crate::guess::Program;
use crate::outcome::Outcome;
use crate::universal::{self, BRIEF_STEPS};
use crate::{goals, write};
use orthant_checker::claim::kernel::Aim;
use orthant_expr::{Case, Claim, Comparison, Expr, Extent, Formula, Relation, Value, ValueError};
use orthant_numeric::budget::Budget;

/// The precision of the sides' values.
const BITS: u64 = 512;
/// The steps for deciding a claim again where it is defined.
const ELSEWHERE_STEPS: u64 = 4 * BRIEF_STEPS;

/// One side of a comparison, at the witness that refutes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Side {
    /// Its certified value.
    Value(Value),
    /// A float near its value, where it has an integral or a series.
    Estimate(f64),
    /// This part of it has no value.
    Undefined(String),
    /// It could not be evaluated.
    Unknown,
}

impl Outcome {
    /// The left and the right side of the comparison that fails, if the claim is refuted at a point.
    pub fn sides(&self) -> Option<[Side; 2]> {
        let Self::Refuted { witness, case: Some(case), .. } = self else { return None };
        let values: Vec<_> = witness.iter().map(|(name, value)| (name.as_str(), value)).collect();
        let side = |side: &Expr| {
            let side = side.substitute(&values);
            match side.evaluate(&[], BITS) {
                Ok(value) => Side::Value(value),
                Err(ValueError::Undefined(part)) => Side::Undefined(part),
                Err(ValueError::Undecided(_)) => Side::Unknown,
                Err(ValueError::OutOfReach(_)) => {
                    estimate(&side).map_or(Side::Unknown, Side::Estimate)
                }
            }
        };
        Some([&case.conclusion.left, &case.conclusion.right].map(side))
    }
}

/// The value in floats, if the search's own evaluation gets some digits of it.
fn estimate(expr: &Expr) -> Option<f64> {
    const LEAST_ACCURACY: f64 = 1e-4;
    let left = expr.in_primitives(&[], Extent::Whole).ok()?;
    let conclusion = Comparison { left, relation: Relation::Ge, right: 0.into() };
    let statement =
        write::statement(&Case { binders: Vec::new(), conditions: Vec::new(), conclusion });
    let goal = goals::open(&goals::blank(&statement, None, goals::LEAST_BITS)).ok()?.pop()?;
    let Aim::Sign(fact) = &goal.aim else { return None };
    let value = Program::new(&fact.term).at(&[]);
    let middle = value.to_f64();
    (middle.is_finite() && value.radius().to_f64() <= LEAST_ACCURACY * middle.abs())
        .then_some(middle)
}

/// For a claim that is refuted by an undefined side, the outcome on the points where every side of its
/// conclusion is defined. Under `or` and `=>` a side need not be defined, so there is no such outcome.
pub fn where_defined(claim: &Claim, outcome: &Outcome, budget: &Budget) -> Option<Outcome> {
    if !matches!(outcome, Outcome::Refuted { undefined: true, .. })
        || !needs_every_side(&claim.conclusion)
    {
        return None;
    }
    // A hypothesis holds only where it is defined.
    let defined = |side: &Expr| {
        Formula::from(Comparison {
            left: side.clone(),
            relation: Relation::Eq,
            right: side.clone(),
        })
    };
    let sides = claim.conclusion.comparisons().into_iter().flat_map(|c| [&c.left, &c.right]);
    let mut restricted = claim.clone();
    restricted.conditions.extend(sides.map(defined));
    Some(universal::prove(&restricted, &budget.with_steps(ELSEWHERE_STEPS)))
}

fn needs_every_side(formula: &Formula) -> bool {
    match formula {
        Formula::Compare(_) => true,
        Formula::And(parts) => parts.iter().all(needs_every_side),
        Formula::Or(_) | Formula::Implies(..) => false,
    }
}
