//! What `sample` says about its draws.

use std::fmt;

use serde::Serialize;

use super::logz::Subject;
use orthant_numeric::number::{Enclosure, Interval};
use orthant_partition::Method;
use orthant_partition::sample::Sampler;

/// The description of a set of draws.
#[derive(Clone, Debug, Serialize)]
pub struct SampleReport {
    #[serde(flatten)]
    source: Source,
    samples: u64,
    seed: u64,
    method: Method,
    total_variation: String,
}

/// What was drawn from.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Source {
    /// A formula's distribution.
    Formula(Subject),
    /// A member of the family.
    Member {
        /// The number of variables.
        n: usize,
        /// The degree.
        degree: u32,
    },
}

impl SampleReport {
    /// The report on `samples` draws of `sampler`.
    pub fn new(source: Source, sampler: &Sampler, samples: u64, seed: u64) -> Self {
        let bound = Enclosure::from_interval(Interval::point(sampler.total_variation()), 53);
        let total_variation = bound.decimals_with(2).hi;
        Self { source, samples, seed, method: sampler.method(), total_variation }
    }
}

impl fmt::Display for SampleReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { source, samples, method, total_variation, .. } = self;
        match source {
            Source::Formula(subject) => write!(f, "{subject}")?,
            Source::Member { n, degree } => write!(f, "n = {n}, d = {degree}")?,
        }
        write!(f, "; {samples} independent draws by {method}, ")?;
        write!(f, "each within total variation {total_variation} of the true law")
    }
}
