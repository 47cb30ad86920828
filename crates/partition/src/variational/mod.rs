//! Bounds that hold at any α and β, for formulas too wide for cubature.

mod lower;
mod upper;

use crate::reduction::Setting;
use crate::wells::log_free_variable;
pub use lower::promising_model;
pub(crate) use lower::{Start, mean_field};
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval};

/// Encloses log Z between a mean-field bound and the least of the bounds from fewer clauses.
pub(crate) fn enclose(
    formula: &Formula,
    setting: &Setting,
    budget: &Budget,
) -> Result<Enclosure, Limit> {
    let free = log_free_variable(setting, lower::BITS)?;
    let (lower, upper) = rayon::join(
        || mean_field(formula, setting, Start::Cold, budget),
        || upper::bound(formula, setting, &free, budget),
    );
    let lower = lower.or_else(|_| lower::by_jensen(formula, setting, &free))?;
    Ok(Enclosure::new(lower.lo().clone(), upper.hi().clone(), lower.precision()))
}

/// Bounds on each E xᵢ, and if `highest` is 2, on each E xᵢ². A variable in no clause has mean 0,
/// and under the paper's reduction always E xᵢ² < 1.
///
/// For given the other variables, x has the exponent p = −x⁸ − β(1−x²)² − A(x−1)² − B(x+1)² with
/// A, B ≥ 0, and E[x p′] = −1. If s = E x² were at least 1, Jensen's inequality would give
/// −E[x p′] ≥ 8s⁴ + 4β(s² − s) + 2(A+B)(s − √s) ≥ 8.
pub(crate) fn moments(formula: &Formula, setting: &Setting, highest: u32) -> Vec<Enclosure> {
    let most = if setting.reduction().is_paper() { 1.0 } else { f64::INFINITY };
    let mut moments = vec![Interval::ZERO; formula.variables()];
    for literal in formula.clauses().iter().flat_map(|clause| clause.iter()) {
        moments[literal.var().index()] = Interval::new(-most, most);
    }
    moments.resize(formula.variables() * highest as usize, Interval::new(0.0, most));
    moments.into_iter().map(|moment| Enclosure::from_interval(moment, lower::BITS)).collect()
}
