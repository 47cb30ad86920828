//! The certified methods, and the ways in which they fall short.

use std::fmt;

use serde::{Deserialize, Serialize};

use orthant_numeric::budget::Limit;
use orthant_numeric::quadrature::CubatureError;

/// A way to certified bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// A sum over the orthants, for narrow wells.
    Orthants,
    /// Variable elimination, for formulas of small treewidth.
    Cubature,
    /// Loose bounds that hold for every formula.
    Variational,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why an enclosure is wider than was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    /// More of this might narrow it.
    #[error("stopped by {0}")]
    Stopped(Limit),
    /// The wells are too wide for the orthant sum, and too many variables interact for cubature.
    #[error("no narrower bounds are within reach for this density")]
    OutOfReach,
}

/// Why there is no enclosure.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PartitionError {
    /// Two certified results contradict each other, which is a fault in this library.
    #[error("two methods disagree: {method} gives {new}, and those before it {old}")]
    Disagreement {
        /// The last method.
        method: Method,
        /// Its result.
        new: String,
        /// What was known before.
        old: String,
    },
    /// An energy is beyond cubature, which is its only method.
    #[error(transparent)]
    Cubature(#[from] CubatureError),
    /// This method was asked for, and the density is not a formula's.
    #[error("the method `{0}` needs a formula")]
    NeedsFormula(Method),
    /// Not even the well was integrated.
    #[error("there are no bounds")]
    Stopped(#[from] Limit),
}
