//! The result of `efficiency`.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::Shown;
use super::family::{abridged, printable, significant};
use super::html;
use super::plot::{COLOURS, Mark, Plot, Scale, Series};
use orthant_family::{Efficiency, ScaledError, Size};

/// Moves each estimator's dots a little along the axis, so that their bars do not overlap.
const SIDE_BY_SIDE: [f64; 2] = [0.98, 1.02];

impl Serialize for Shown<'_, Efficiency> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = json!({
            "n": self.0.member.family().vars(),
            "degree": self.0.member.family().degree(),
            "theta": self.0.member.theta(),
            "repeats": self.0.repeats,
            "score_trace": printable(self.0.score_trace),
            "mle_trace": printable(self.0.likelihood_trace),
            "sizes": self.0.sizes,
            "shortfall": self.0.shortfall,
        });
        report.serialize(serializer)
    }
}

impl fmt::Display for Shown<'_, ScaledError> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.0.mean.map_or("no estimate".into(), |mean| significant(mean, 4));
        text.extend(self.0.std_error.map(|error| format!(" ± {}", significant(error, 2))));
        text.extend((self.0.failures > 0).then(|| format!(" ({} failed)", self.0.failures)));
        f.pad(&text)
    }
}

impl fmt::Display for Shown<'_, Efficiency> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}, θ·T = {}", self.0.member.family(), abridged(self.0.member.theta()))?;
        writeln!(f, "Mean of N·‖θ̂ − θ‖² over {} repeats, ± its standard error\n", self.0.repeats)?;
        writeln!(f, "{:>10}  {:30}maximum likelihood", "N", "score matching")?;
        for [samples, score, likelihood] in rows(self.0) {
            writeln!(f, "{samples:>10}  {score:29} {likelihood}")?;
        }
        writeln!(f, "\nThe limits, tr Γ and tr F⁻¹, are certified. The means are estimates.")
    }
}

/// N and both estimators' errors, and last their limits.
fn rows(outcome: &Efficiency) -> Vec<[String; 3]> {
    let row = |at: &Size| {
        [at.samples.to_string(), Shown(&at.score).to_string(), Shown(&at.mle).to_string()]
    };
    let [score, likelihood] = [outcome.score_trace, outcome.likelihood_trace].map(printable);
    let limits = ["limit".into(), format!("{score:.7}"), format!("{likelihood:.7}")];
    outcome.sizes.iter().map(row).chain([limits]).collect()
}

/// Both estimators and their limits against N, with N·‖θ̂ − θ‖² multiplied by `factor(N)`.
fn plot(outcome: &Efficiency, label: &'static str, factor: fn(f64) -> f64) -> String {
    let estimators = [
        ("score matching", "from tr Γ", outcome.score_trace),
        ("maximum likelihood", "from tr F⁻¹", outcome.likelihood_trace),
    ];
    let mut series = Vec::new();
    for (which, (name, limit_name, limit)) in estimators.into_iter().enumerate() {
        let (mut dots, mut line) = (Vec::new(), Vec::new());
        for size in &outcome.sizes {
            let (samples, error) = (size.samples as f64, [size.score, size.mle][which]);
            let point = |x, lo, hi| (x, lo * factor(samples), hi * factor(samples));
            line.push(point(samples, limit.lo(), limit.hi()));
            // The bar is symmetric on the logarithmic axis, so that the dot stays at the mean.
            dots.extend(error.mean.map(|mean| {
                let reach = (2.0 * error.std_error.unwrap_or(0.0) / mean).exp();
                point(samples * SIDE_BY_SIDE[which], mean / reach, mean * reach)
            }));
        }
        let level = if line.len() > 1 { Mark::Line } else { Mark::Dashes };
        for (label, mark, points) in [(name, Mark::Dots, dots), (limit_name, level, line)] {
            series.push(Series { label: label.into(), colour: COLOURS[which], mark, points });
        }
    }
    Plot { x: ("samples, N", Scale::Log), y: (label, Scale::Log), series }.to_svg()
}

/// The HTML report: the error against N.
pub fn page(outcome: &Efficiency) -> String {
    let data = json!({
        "family": outcome.member.family().to_string(),
        "theta": abridged(outcome.member.theta()),
        "repeats": outcome.repeats,
        "shortfall": outcome.shortfall,
        "error_plot": plot(outcome, "mean squared error", f64::recip),
        "scaled_plot": plot(outcome, "N × mean squared error", |_| 1.0),
        "rows": rows(outcome),
    });
    html::page("Score matching against maximum likelihood", include_str!("efficiency.html"), &data)
}
