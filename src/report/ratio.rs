//! The result of `ratio`.

use std::fmt;

use serde::Serialize;

use super::logz::{LogZReport, row, shortfall_row};
use orthant_numeric::number::Enclosure;

/// The ratio of two partition functions at one α and β.
#[derive(Clone, Debug, Serialize)]
pub struct RatioReport {
    /// log Z_A − log Z_B.
    pub log_ratio: Enclosure,
    /// The common α.
    pub alpha: String,
    /// The common β.
    pub beta: String,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<String>,
    /// The numerator.
    pub a: LogZReport,
    /// The denominator.
    pub b: LogZReport,
}

impl fmt::Display for RatioReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "A = {}B = {}", self.a, self.b)?;
        writeln!(f, "Their ratio")?;
        row(f, "log(Z_A/Z_B)", &self.log_ratio)?;
        shortfall_row(f, self.shortfall.as_ref())
    }
}
