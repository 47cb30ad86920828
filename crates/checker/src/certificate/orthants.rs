//! The sum over orthants. Its rules are in `docs/partition.md`.

use serde::{Deserialize, Serialize};

use super::integral::Panels;
use super::solver::Answer;
use super::{Enclosure, Formula};

/// States bounds on log Z for the 3-CNF form of a formula, and verdicts on the lemmas.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orthants {
    /// The clauses as read. The checker brings them into 3-CNF form itself.
    pub formula: Formula,
    /// The reduction that every statement is about, unless it is the paper's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Reduction>,
    /// The α of `log_z`.
    pub alpha: String,
    /// The β of `log_z`.
    pub beta: String,
    /// The stated bounds.
    pub log_z: Enclosure,
    /// The stated number of models.
    pub models: Option<String>,
    /// The stated verdicts.
    pub lemmas: Vec<Lemma>,
    /// The solver's answer for `formula`.
    pub solver: Option<Answer>,
    /// Every assignment up to some cost.
    pub census: Option<Census>,
    /// Assignments that bound Z from below.
    pub witness: Option<Witness>,
    /// The one-dimensional integrals that the bounds use.
    pub wells: Vec<Well>,
    /// The lower bounds on a false literal's factor that they use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub floors: Vec<Floor>,
}

/// Three polynomials in x, each as its ascending coefficients.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reduction {
    /// φ, the factor of a positive literal. A negative one has φ(−x).
    pub literal: Vec<String>,
    /// g, which β multiplies.
    pub well: Vec<String>,
    /// The energy of the base measure.
    pub base: Vec<String>,
}

/// States that φ(−t) + `price`·g(t) ≥ `level` for all t ≥ 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Floor {
    /// κ.
    pub level: String,
    /// μ.
    pub price: String,
}

/// States that a lemma's conclusion is true of the formula, or that it is false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lemma {
    /// `A.3`, `A.4`, `A.6` or `A.7`.
    pub id: String,
    /// The α that it is stated at.
    pub alpha: String,
    /// The β that it is stated at.
    pub beta: String,
    /// Whether it is true.
    pub holds: bool,
}

/// A search for all the assignments whose cost, empty clauses apart, is at most `bound`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Census {
    /// A violated clause of width k costs 4ᵏ.
    pub bound: u64,
    /// At bound zero, other clauses that the search is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simplification: Option<Simplification>,
    /// The search.
    pub evidence: Evidence,
}

/// Clauses and gates that together are equivalent to the 3-CNF form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Simplification {
    /// Clauses of any width, without the gates' outputs.
    pub clauses: Vec<Vec<i32>>,
    /// Each gate comes before those that read its output.
    pub gates: Vec<Gate>,
    /// Lemmas of the 3-CNF form, after which the clauses and the gates follow by unit propagation.
    pub forward: String,
    /// Lemmas of the clauses and the gates, after which the 3-CNF form follows likewise.
    pub backward: String,
}

/// A literal, and the literals that it is a function of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    /// True just if all inputs are.
    And(i32, Vec<i32>),
    /// The second input if the first is true, and otherwise the third.
    Ite(i32, [i32; 3]),
}

/// The form of a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// A tree of case splits, with counts at its leaves.
    Tree(String),
    /// One count for each set of clauses within the bound, in lexicographic order.
    Sets(Vec<Count>),
    /// The solver's refutation, at bound zero.
    Solver,
}

/// The assignments that violate exactly one set of clauses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// Clauses that follow by unit propagation, each ended by 0. `d K` drops the K-th.
    pub lemmas: String,
    /// The count; empty if the lemmas reach the empty clause.
    pub steps: String,
}

/// All the assignments that extend some literals, which settle every clause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Witness {
    /// DIMACS literals of the 3-CNF form.
    pub literals: Vec<i32>,
}

/// The weight exp(−base(t) − βg(t) − s(u − u²/2)), as a function of u = t − 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Well {
    /// β.
    pub beta: String,
    /// s.
    pub tilt: String,
    /// From −1 to ∞, or from −r to r for a ball.
    pub panels: Panels,
}
