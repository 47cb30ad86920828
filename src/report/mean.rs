//! The result of `mean`.

use std::fmt;

use serde::Serialize;

use super::logz::{Subject, row, shortfall_row};
use orthant_numeric::number::Enclosure;
use orthant_partition::Method;

/// The mean of one formula's distribution.
#[derive(Clone, Debug, Serialize)]
pub struct MeanReport {
    /// The distribution.
    #[serde(flatten)]
    pub subject: Subject,
    /// E xᵢ for each variable.
    pub mean: Vec<Enclosure>,
    /// The method that they are mostly due to.
    pub method: Method,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<String>,
}

impl fmt::Display for MeanReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.subject)?;
        for (number, mean) in (1..).zip(&self.mean) {
            row(f, &format!("E[x{number}]"), mean)?;
        }
        row(f, "certified by", self.method)?;
        shortfall_row(f, self.shortfall.as_ref())
    }
}
