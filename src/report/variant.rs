//! A variant of the reduction, as results name it.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use orthant_partition::reduction::Reduction;

/// The three polynomials, multiplied out, in the spelling that the options read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    /// The factor of a positive literal.
    pub literal: String,
    /// The well.
    pub well: String,
    /// The energy of the base measure.
    pub base: String,
}

impl Variant {
    /// `None` for the paper's reduction.
    pub fn of(reduction: &Reduction) -> Option<Self> {
        (!reduction.is_paper()).then(|| Self {
            literal: reduction.literal().to_string(),
            well: reduction.well().to_string(),
            base: reduction.base().to_string(),
        })
    }

    /// The variants that the results of a batch have, each once.
    pub(super) fn distinct<'a>(all: impl Iterator<Item = &'a Option<Self>>) -> BTreeSet<String> {
        all.flatten().map(Self::to_string).collect()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "literal = {}, well = {}, base = {}", self.literal, self.well, self.base)
    }
}
