//! A paper's statements and the steps of their proofs, as claim files, and the verdict on each.
//!
//! ```
//! use orthant::audit::ledger::{Ledger, Proof, Standing};
//! use orthant::budget::Budget;
//!
//! let ledger = Ledger::paper();
//! let report = ledger.audit(&[ledger.find("C.1").unwrap()], Budget::unlimited);
//! assert_eq!((report[0].standing, report[0].proof), (Standing::Refuted, Proof::Gap));
//! ```

mod grid;
mod read;
mod run;
mod standing;
#[cfg(test)]
mod tests;

pub use grid::{Grid, Trial};
pub use read::LedgerError;
pub use run::{Audited, Evidence, Tested};
pub use standing::{Proof, Role, Standing};

use orthant_expr::Claim;

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../proofs/", $name)))),*] };
}

/// The name and the text of each file of the paper's ledger.
pub const PAPER: [(&str, &str); 8] = built_in![
    "1-introduction.claims",
    "2-preliminaries.claims",
    "3-hardness.claims",
    "4-likelihood.claims",
    "5-score-matching.claims",
    "a-reduction.claims",
    "b-moments.claims",
    "c-polynomials.claims"
];

/// Statements with distinct ids, none of which needs itself.
#[derive(Debug)]
pub struct Ledger {
    statements: Vec<Statement>,
    /// For each statement, the places of those that it needs.
    needs: Vec<Vec<usize>>,
    /// For each statement, the length of the longest chain of needs below it.
    depths: Vec<usize>,
}

/// A numbered statement.
#[derive(Debug, Default)]
pub struct Statement {
    /// Its number in the paper.
    pub id: String,
    /// A few words that name it.
    pub title: String,
    /// What it says.
    pub says: Option<String>,
    /// Why it is beyond a machine's check, if it is.
    pub assumed: Option<String>,
    /// The textbook facts that join its steps into a proof.
    pub relies_on: Vec<String>,
    /// The statements that its proof uses.
    pub needs: Vec<String>,
    /// The verdict that the ledger records.
    pub recorded: Option<Standing>,
    /// Whether the ledger records a gap.
    pub recorded_proof: Option<Proof>,
    /// Its steps and remarks, in order.
    pub steps: Vec<Step>,
}

/// One thing that the machine decides.
#[derive(Debug)]
pub struct Step {
    /// Its name.
    pub id: String,
    /// What it is to its statement.
    pub role: Role,
    /// What it says, in words.
    pub title: String,
    /// A comment for the reader.
    pub note: Option<String>,
    /// The steps of the same statement that it stands in for.
    pub repairs: Vec<String>,
    /// The verdict that the ledger records.
    pub recorded: Standing,
    /// What is decided.
    pub subject: Subject,
}

/// What a step asserts.
#[derive(Debug)]
pub enum Subject {
    /// A claim for the prover.
    Claim(Box<Claim>),
    /// A check on formulas or on members of the family.
    Grid(Grid),
}

impl Ledger {
    /// The ledger of "Provable benefits of score matching".
    pub fn paper() -> Self {
        Self::read(&PAPER).expect("the built-in ledger is well-formed")
    }

    /// The statements, in order.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The place of the statement that has this id, or a step with it. Letter case counts only
    /// where it tells two ids apart.
    pub fn find(&self, id: &str) -> Option<usize> {
        let by = |same: fn(&str, &str) -> bool| {
            self.statements.iter().position(|statement| {
                same(&statement.id, id) || statement.steps.iter().any(|step| same(&step.id, id))
            })
        };
        by(str::eq).or_else(|| by(str::eq_ignore_ascii_case))
    }
}
