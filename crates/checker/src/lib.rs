//! Replays orthant's certificates, on arithmetic of its own.
//!
//! This crate is all that a reader has to trust. It depends on no other part of orthant, so a
//! fault in a search, or in the arithmetic of a search, cannot vouch for itself.
//!
//! | Module | Job |
//! |---|---|
//! | [`certificate`] | The file format: data only |
//! | [`arith`] | Exact fractions, and intervals that are rounded outward |
//! | [`claim`] | Inequalities that hold for all values, and their counterexamples |
//! | [`orthants`] | A formula's partition function, and the lemmas that rest on it |
//! | [`integral`] | One-dimensional integrals of exp(polynomial) |
//! | [`norm`] | The sharp constant of Lemma 4.2 |
//! | [`solver`], [`lrat`] | A SAT solver's model or refutation |

#![forbid(unsafe_code)]

pub mod arith;
pub mod certificate;
pub mod claim;
mod hash;
pub mod integral;
mod interrupt;
mod invalid;
pub mod lrat;
pub mod norm;
pub mod orthants;
pub mod solver;

use std::{fmt, panic, thread};

pub use interrupt::{Interrupt, Interrupted};
pub use invalid::{Context, Invalid, Reason};

use crate::certificate::Certificate;

/// The statement that a valid certificate establishes. It prints as one sentence.
#[derive(Clone, Debug)]
pub enum Established {
    /// A claim is true, or is false at a witness.
    Claim(Box<claim::Established>),
    /// Some integrals lie within bounds.
    Integral(integral::Established),
    /// The sharp constant of Lemma 4.2 lies within bounds.
    Norm(norm::Established),
    /// A formula's log Z lies within bounds, and lemmas hold or fail on it.
    Orthants(Box<orthants::Established>),
    /// A formula is satisfiable, or is not.
    Solver(solver::Established),
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Claim(claim) => claim.fmt(f),
            Self::Integral(integral) => integral.fmt(f),
            Self::Norm(norm) => norm.fmt(f),
            Self::Orthants(orthants) => orthants.fmt(f),
            Self::Solver(solver) => solver.fmt(f),
        }
    }
}

/// Replays `certificate`, and returns the statement that it establishes.
///
/// ```
/// use orthant_checker::{certificate::Certificate, verify};
///
/// let certificate = Certificate::from_json(
///     r#"{"format": "orthant-certificate", "version": 1, "content": {"solver": {
///         "formula": {"variables": 1, "clauses": [[1], [-1]]}, "answer": {"lrat": "3 0 1 2 0"}}}}"#,
/// )?;
/// assert!(verify(&certificate)?.to_string().ends_with("is unsatisfiable"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(certificate: &Certificate) -> Result<Established, Invalid> {
    on_deep_stack(|| replay(certificate, &Interrupt::NEVER))
}

/// Like [`verify`], but gives up when `interrupt` says so.
pub fn verify_until(
    certificate: &Certificate,
    interrupt: &Interrupt,
) -> Result<Result<Established, Invalid>, Interrupted> {
    let verdict = on_deep_stack(|| replay(certificate, interrupt));
    if verdict.is_err() {
        // A rejection that comes after the interrupt may be its doing.
        interrupt.poll()?;
    }
    Ok(verdict)
}

/// Runs `work` on a stack that holds the deepest nesting that the checker admits.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const STACK_BYTES: usize = 64 << 20;
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread can start").join().unwrap_or_else(|it| panic::resume_unwind(it))
    })
}

fn replay(certificate: &Certificate, interrupt: &Interrupt) -> Result<Established, Invalid> {
    Ok(match certificate {
        Certificate::Claim(it) => Established::Claim(claim::verify(it, interrupt)?.into()),
        Certificate::Integral(it) => Established::Integral(integral::verify(it, interrupt)?),
        Certificate::Norm(it) => Established::Norm(norm::verify(it, interrupt)?),
        Certificate::Orthants(it) => Established::Orthants(orthants::verify(it, interrupt)?.into()),
        Certificate::Solver(it) => Established::Solver(solver::verify(it, interrupt)?),
    })
}
