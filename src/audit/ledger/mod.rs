//! A paper's statements and the steps of their proofs, as claim files, and the verdict on each.
//!
//! `read` and `link` turn the files into a [`Ledger`]. `run` decides each step, and `judge` draws a
//! statement's verdict from those. `formal` has Coq check the theorems that the statements name.
//!
//! ```
//! use orthant::audit::ledger::{Ledger, Proof, Standing};
//! use orthant::budget::Budget;
//!
//! let ledger = Ledger::paper();
//! let report = ledger.audit(&[ledger.find("C.1").unwrap()], Budget::unlimited);
//! assert_eq!((report[0].standing, report[0].proof), (Standing::Refuted, Proof::Gap));
//! ```

mod defects;
mod fields;
mod formal;
mod grid;
mod judge;
mod link;
mod read;
mod run;
mod statement;
#[cfg(test)]
mod tests;
mod verdicts;
mod words;

pub use defects::{Defect, defects};
pub use formal::Theorems;
pub use grid::{Grid, Trial};
pub use link::Ledger;
pub use orthant_coq::CoqError;
pub use read::{LedgerError, PAPER};
pub use statement::{Finding, Statement, Step, Subject};
pub use verdicts::{Audited, Evidence, Obstacle, Tested};
pub use words::{Kind, Proof, Role, Severity, Standing};
