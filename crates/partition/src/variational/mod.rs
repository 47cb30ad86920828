//! Bounds that hold at any α and β, for formulas too wide for cubature.

mod lower;
mod upper;

use crate::reduction::Parameters;
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval};
use orthant_numeric::quadrature::{IntegralError, Well};

const BITS: u64 = 64;

/// What one well may take. It is outside the budget, so that a spent budget still gives finite bounds.
pub(super) const WELL_STEPS: u64 = 100_000_000;

/// Encloses log Z between a mean-field bound and the least of the bounds from fewer clauses.
pub(super) fn enclose(
    formula: &Formula,
    parameters: &Parameters,
    budget: &Budget,
) -> Result<Enclosure, Limit> {
    let free = log_free_variable(parameters, BITS)?;
    let (lower, upper) = rayon::join(
        || lower::mean_field(formula, parameters, budget),
        || upper::bound(formula, parameters, &free, budget),
    );
    let lower = lower.unwrap_or_else(|_| lower::by_jensen(formula, parameters, &free));
    Ok(Enclosure::new(lower.lo().clone(), upper.hi().clone(), lower.precision()))
}

/// Bounds on each E xᵢ. That of a variable in no clause is 0, and always E xᵢ² < 1.
///
/// For given the other variables, x has the exponent p = −x⁸ − β(1−x²)² − A(x−1)² − B(x+1)² with
/// A, B ≥ 0, and E[x p′] = −1. If s = E x² were at least 1, Jensen's inequality would give
/// −E[x p′] ≥ 8s⁴ + 4β(s² − s) + 2(A+B)(s − √s) ≥ 8.
pub(super) fn means(formula: &Formula) -> Vec<Enclosure> {
    let mut means = vec![Interval::ZERO; formula.variables()];
    for literal in formula.clauses().iter().flat_map(|clause| clause.iter()) {
        means[literal.var().index()] = Interval::new(-1.0, 1.0);
    }
    means.into_iter().map(|mean| Enclosure::from_interval(mean, BITS)).collect()
}

/// log 2I, which a variable in no clause adds to log Z.
pub(super) fn log_free_variable(parameters: &Parameters, bits: u64) -> Result<Enclosure, Limit> {
    let budget = Budget::unlimited().with_steps(WELL_STEPS);
    let well = Well::new(&parameters.beta).integrate(0, bits, &budget).map_err(limit)?;
    Ok(well.log_mass + Enclosure::exact(2, bits).ln().expect("2 is positive"))
}

/// The only way in which the integral of a well fails.
pub(super) fn limit(error: IntegralError) -> Limit {
    match error {
        IntegralError::Stopped(limit) => limit,
        IntegralError::Divergent | IntegralError::EmptyRange => unreachable!("a well has a mass"),
    }
}
