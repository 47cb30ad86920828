//! A SAT solver's answer.

use serde::{Deserialize, Serialize};

use super::Formula;

/// States that a formula is satisfiable, or that it is not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solver {
    /// The clauses that the solver was given, in order.
    pub formula: Formula,
    /// The evidence.
    pub answer: Answer,
}

/// The evidence for a solver's verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// DIMACS literals that satisfy every clause.
    Model(Vec<i32>),
    /// A refutation in the textual LRAT format.
    Lrat(String),
}
