//! SAT solvers, whose answers count only once they are checked.

mod drat;
mod embedded;
mod external;
mod fault;
mod proof;
mod proof_file;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

pub use proof::Proof;

use orthant_cnf::{Assignment, Cnf};
use orthant_numeric::budget::{Budget, Limit};

/// Which solver to ask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// The embedded solver.
    #[default]
    Varisat,
    /// A program that follows the SAT Competition's conventions. It is run without a shell, as
    /// `PATH ARGUMENTS… FORMULA PROOF`.
    Program {
        /// The executable.
        path: PathBuf,
        /// Its options.
        arguments: Vec<OsString>,
    },
}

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

/// Decides a formula. `keep_proof` asks for the refutation, if there is one.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::generate::pigeonhole;
/// use orthant_sat::{Answer, Solver, solve};
///
/// let answer = solve(&pigeonhole(4), &Solver::Varisat, false, &Budget::unlimited())?;
/// assert_eq!(answer, Answer::Unsat(None));
/// # Ok::<(), orthant_sat::Error>(())
/// ```
pub fn solve(
    cnf: &Cnf,
    solver: &Solver,
    keep_proof: bool,
    budget: &Budget,
) -> Result<Answer, Error> {
    if let Some(place) = cnf.clauses().position(<[_]>::is_empty) {
        let mut proof = Proof::default();
        proof.add(cnf.len() as u64 + 1, [], [place as u64 + 1]);
        return Ok(Answer::Unsat(keep_proof.then_some(proof)));
    }
    let answer = match solver {
        Solver::Varisat => embedded::solve(cnf, keep_proof, budget),
        Solver::Program { path, arguments } => {
            external::solve(cnf, path, arguments, keep_proof, budget)
        }
    };
    match answer {
        Ok(Answer::Sat(model)) if !cnf.is_satisfied_by(&model) => Err(Error::FalseModel),
        Err(Error::Io(error)) => error.downcast().map(Answer::Unknown).map_err(Error::Io),
        other => other,
    }
}

/// Limits travel as I/O errors, which is how they stop a solver that is writing its proof.
impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Io(io::Error::other(limit))
    }
}
