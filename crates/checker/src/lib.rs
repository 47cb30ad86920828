//! Replays certificates, on arithmetic of its own.
//!
//! This module imports only [`crate::certificate`] and the `num-*` crates, so a fault in a search or
//! in its arithmetic cannot vouch for itself.

#![forbid(unsafe_code)]

pub mod arith;
pub mod certificate;
pub mod claim;
pub mod integral;
mod invalid;
pub mod lrat;
pub mod norm;
pub mod orthants;
pub mod solver;

pub use invalid::{Context, Invalid, ensure};

use crate::certificate::{Certificate, Formula};

/// Replays `certificate`, and returns the statement that it establishes.
///
/// ```
/// use orthant_checker::certificate::Certificate;
/// use orthant_checker as checker;
///
/// let certificate = Certificate::from_json(
///     r#"{"format": "orthant-certificate", "version": 1, "content": {"solver": {
///         "formula": {"variables": 1, "clauses": [[1], [-1]]}, "answer": {"lrat": "3 0 1 2 0"}}}}"#,
/// )?;
/// assert!(checker::verify(&certificate)?.ends_with("is unsatisfiable"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(certificate: &Certificate) -> Result<String, Invalid> {
    match certificate {
        Certificate::Claim(claim) => claim::verify(claim),
        Certificate::Integral(integral) => integral::verify(integral),
        Certificate::Norm(norm) => norm::verify(norm),
        Certificate::Orthants(orthants) => orthants::verify(orthants),
        Certificate::Solver(solver) => solver::verify(solver),
    }
}

/// Accepts only if every literal names one of the formula's variables.
pub(crate) fn well_formed(formula: &Formula) -> Result<(), Invalid> {
    for (number, clause) in (1u64..).zip(&formula.clauses) {
        for literal in clause {
            let known = (1..=formula.variables).contains(&literal.unsigned_abs());
            ensure(known, || format!("{literal} is not a literal of the formula"))
                .at(|| format!("clause {number}"))?;
        }
    }
    Ok(())
}
