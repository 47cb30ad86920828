//! What a solver finds, and how it can fail.

use std::io;

use crate::proof::Proof;
use orthant_cnf::Assignment;
use orthant_numeric::budget::Limit;

/// What a solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// An assignment that was checked against every clause.
    Sat(Assignment),
    /// A refutation that was checked down to the empty clause, and is here if it was asked for.
    Unsat(Option<Proof>),
    /// The solver's bare word, and why it could not be checked. Nothing may rest on it.
    UncheckedUnsat(String),
    /// No answer within the budget.
    Unknown(Limit),
}

/// A solver that could not be run, or that misbehaved.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program or its files could not be used.
    #[error("cannot run the solver: {0}")]
    Io(io::Error),
    /// It ended without an answer.
    #[error("the solver gave no answer: {0}")]
    NoAnswer(String),
    /// It claimed a model that is none.
    #[error("the solver says satisfiable, but gives no assignment that satisfies the formula")]
    FalseModel,
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Limits travel as I/O errors, which is how they stop a solver that is writing its proof.
impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Io(io::Error::other(limit))
    }
}
