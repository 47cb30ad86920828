//! Proves or refutes claims.
//!
//! The search chooses steps, and the rules of [`orthant_checker::claim`] give their premises. A claim
//! is decided only when the checker has replayed the whole derivation from its statement.
//!
//! ```
//! use orthant_numeric::budget::Budget;
//! use orthant_claims as claim;
//! use orthant_expr::Claim;
//!
//! let claim = Claim::parse("forall int n >= 1: (1 + 1/n)^n <= e")?;
//! assert_eq!(claim::prove(&claim, &Budget::unlimited()).verdict(), "proved");
//! # Ok::<(), orthant_expr::SyntaxError>(())
//! ```

mod best;
mod cases;
mod cover;
mod decide;
mod decision;
mod derivation;
mod exists;
mod explain;
#[cfg(test)]
mod forward;
mod goals;
mod guess;
mod limits;
#[cfg(test)]
mod logic_tests;
mod moves;
mod outcome;
mod polynomial;
mod precise;
mod quadrature;
mod refute;
#[cfg(test)]
mod rule_tests;
mod search;
mod spell;
#[cfg(test)]
mod tests;
mod trail;
pub mod tree;
mod universal;
mod upgrade;
mod work;
mod write;

pub use best::{Best, best};
pub use explain::{Side, where_defined};
pub use outcome::Outcome;
pub use upgrade::upgrade;

use orthant_expr::Claim;
use orthant_numeric::budget::Budget;

/// Decides `claim` if it can. It gives up on each of the claim's cases after a few seconds' worth of
/// steps, whatever the budget.
pub fn prove(claim: &Claim, budget: &Budget) -> Outcome {
    if claim.unknowns.is_empty() {
        universal::prove(claim, budget)
    } else {
        exists::prove(claim, budget)
    }
}
