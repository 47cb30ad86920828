//! The sharp constant of Lemma 4.2.

use serde::{Deserialize, Serialize};

use super::Enclosure;

/// Bounds on the largest ‖f‖²_mon / E f², and a positive vector that shows them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Norm {
    /// n.
    pub variables: u64,
    /// d.
    pub degree: u32,
    /// The bounds.
    pub sharp: Enclosure,
    /// One entry for each monomial up to a permutation of the variables, in any order.
    pub vector: Vec<Entry>,
}

/// The vector's value on the monomials with these exponents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Positive, in descending order.
    pub exponents: Vec<u32>,
    /// A positive integer.
    pub value: String,
}
