//! One-dimensional integrals of u^j exp(p(u)), for a polynomial p.

use serde::{Deserialize, Serialize};

use super::Enclosure;

/// A range of integration, cut into panels.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Panels {
    /// The ends of the panels: exact numbers, strictly increasing.
    pub cuts: Vec<String>,
    /// Whether the range goes on from the first cut to −∞.
    pub left_tail: bool,
    /// Whether the range goes on from the last cut to +∞.
    pub right_tail: bool,
}

/// States an enclosure of ∫ u^j exp(p(u)) du over the panels, for j = 0, 1, ….
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Integral {
    /// The exact coefficients of p, from the constant upward.
    pub exponent: Vec<String>,
    /// The range and its panels.
    pub panels: Panels,
    /// The precision of the replay.
    pub bits: u32,
    /// The stated enclosures.
    pub moments: Vec<Enclosure>,
}
