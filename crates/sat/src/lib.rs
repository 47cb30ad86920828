//! SAT solvers, whose answers count only once they are checked.

mod answer;
mod drat;
mod embedded;
mod external;
mod fault;
mod guided;
mod proof;
mod proof_file;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

pub use answer::{Answer, Error};
pub use guided::follow;
pub use proof::Proof;

use orthant_cnf::Cnf;
use orthant_numeric::budget::Budget;

/// Which solver to ask.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// The embedded solver, with hints from the search where the caller has any. See [`follow`].
    #[default]
    Guided,
    /// The embedded solver, unaided.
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
        Solver::Guided | Solver::Varisat => embedded::solve(cnf, keep_proof, budget),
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
