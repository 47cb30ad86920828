//! The result of `mean`.

use std::fmt;

use serde::Serialize;

use super::logz::{row, shortfall_row};
use super::subject::Described;
use orthant_numeric::number::Enclosure;
use orthant_partition::{FoundMoments, Likely, Method};

/// The first moments of one distribution.
#[derive(Clone, Debug, Serialize)]
pub struct MeanReport {
    /// The distribution.
    #[serde(flatten)]
    pub subject: Described,
    /// E xᵢ for each variable.
    pub mean: Vec<Enclosure>,
    /// E xᵢ² for each variable, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_moment: Option<Vec<Enclosure>>,
    /// The method that they are mostly due to.
    pub method: Method,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<String>,
    /// Confidence intervals, if there are any.
    #[serde(flatten)]
    pub likely: Option<LikelyReport>,
}

/// Intervals from exact draws, which are not certified.
#[derive(Clone, Debug, Serialize)]
pub struct LikelyReport {
    /// For each E xᵢ.
    pub mean_likely: Vec<Enclosure>,
    /// For each E xᵢ², if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_moment_likely: Option<Vec<Enclosure>>,
    /// At least the chance that any of them misses its value.
    pub error_probability: f64,
    /// The number of draws.
    pub samples: u64,
}

impl MeanReport {
    /// The report on what was `found` for `subject`.
    pub fn new(subject: Described, FoundMoments { certified, likely }: FoundMoments) -> Self {
        Self {
            subject,
            mean: certified.means,
            second_moment: certified.second_moments,
            method: certified.method,
            shortfall: certified.shortfall.map(|why| why.to_string()),
            likely: likely.map(|likely| LikelyReport {
                mean_likely: likely.means,
                second_moment_likely: likely.second_moments,
                error_probability: Likely::ERROR_PROBABILITY,
                samples: likely.draws,
            }),
        }
    }
}

fn moment_rows(
    f: &mut fmt::Formatter,
    means: &[Enclosure],
    squares: &Option<Vec<Enclosure>>,
) -> fmt::Result {
    (1..).zip(means).try_for_each(|(i, mean)| row(f, &format!("E[x{i}]"), mean))?;
    (1..)
        .zip(squares.iter().flatten())
        .try_for_each(|(i, square)| row(f, &format!("E[x{i}²]"), square))
}

impl fmt::Display for MeanReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.subject)?;
        moment_rows(f, &self.mean, &self.second_moment)?;
        row(f, "certified by", self.method)?;
        shortfall_row(f, self.shortfall.as_ref())?;
        let Some(likely) = &self.likely else { return Ok(()) };
        let LikelyReport { samples, error_probability, .. } = likely;
        writeln!(
            f,
            "Likely, but not certified: from {samples} exact draws, all of these hold \
             except with probability {error_probability:e}"
        )?;
        moment_rows(f, &likely.mean_likely, &likely.second_moment_likely)
    }
}
