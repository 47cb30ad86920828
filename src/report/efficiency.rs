//! The result of `efficiency`.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::fisher::{abridged, printable};
use super::fit::significant;
use crate::family::{Efficiency, ScaledError};

impl Serialize for Efficiency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = json!({
            "n": self.member.family().vars(),
            "degree": self.member.family().degree(),
            "theta": self.member.theta(),
            "repeats": self.repeats,
            "score_trace": printable(self.score_trace),
            "mle_trace": printable(self.likelihood_trace),
            "sizes": self.sizes,
            "shortfall": self.shortfall,
        });
        report.serialize(serializer)
    }
}

impl fmt::Display for ScaledError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.mean.map_or("no estimate".into(), |mean| significant(mean, 4));
        text.extend(self.std_error.map(|error| format!(" ± {}", significant(error, 2))));
        text.extend((self.failures > 0).then(|| format!(" ({} failed)", self.failures)));
        f.pad(&text)
    }
}

impl fmt::Display for Efficiency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}, θ·T = {}", self.member.family(), abridged(self.member.theta()))?;
        writeln!(f, "Mean of N·‖θ̂ − θ‖² over {} repeats, ± its standard error\n", self.repeats)?;
        writeln!(f, "{:>10}  {:30}maximum likelihood", "N", "score matching")?;
        for size in &self.sizes {
            writeln!(f, "{:>10}  {:29} {}", size.samples, size.score, size.mle)?;
        }
        let [score, likelihood] = [self.score_trace, self.likelihood_trace].map(printable);
        writeln!(f, "{:>10}  {score:29.7} {likelihood:.7}", "limit")?;
        writeln!(f, "\nThe limits, tr Γ and tr F⁻¹, are certified. The means are estimates.")
    }
}
