//! What `sample` says about its draws.

use std::fmt;

use serde::Serialize;

use super::subject::Described;
use orthant_numeric::number::{Enclosure, Interval};
use orthant_partition::sample::Sampler;

/// The description of a set of draws.
#[derive(Clone, Debug, Serialize)]
pub struct SampleReport {
    #[serde(flatten)]
    source: Described,
    samples: u64,
    seed: u64,
    method: String,
    /// `None` if nothing bounds it.
    total_variation: Option<String>,
}

impl SampleReport {
    /// The report on `samples` draws of `sampler`.
    pub fn new(source: Described, sampler: &Sampler, samples: u64, seed: u64) -> Self {
        let bound = Enclosure::from_interval(Interval::point(sampler.total_variation()), 53);
        let total_variation = Some(bound.decimals_with(2).hi);
        Self { source, samples, seed, method: sampler.method().to_string(), total_variation }
    }

    /// The report on draws from a fitted model by sequential Monte Carlo.
    pub fn approximate(source: Described, samples: u64, seed: u64) -> Self {
        Self { source, samples, seed, method: "monte-carlo".into(), total_variation: None }
    }
}

impl fmt::Display for SampleReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { source, samples, method, total_variation, .. } = self;
        let Some(total_variation) = total_variation else {
            return write!(
                f,
                "{source}; {samples} approximate draws by Monte Carlo, not certified"
            );
        };
        write!(f, "{source}; {samples} independent draws by {method}, ")?;
        write!(f, "each within total variation {total_variation} of the true law")
    }
}
