//! Bounds on log Z that hold at any α and β, for formulas too wide for cubature.

mod lower;
mod upper;

use crate::budget::{Budget, Limit};
use crate::cnf::Formula;
use crate::number::Enclosure;
use crate::quadrature::{IntegralError, Well};
use crate::reduction::Parameters;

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
