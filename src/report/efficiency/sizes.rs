//! Both estimators' error against the number of rows.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::{ESTIMATORS, dots_with_bars};
use crate::report::family::{abridged, printable, significant};
use crate::report::plot::{COLOURS, Mark, Plot, Scale, Series};
use crate::report::{Shown, html};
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

impl fmt::Display for Shown<'_, Efficiency> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}, θ·T = {}", self.0.member.family(), abridged(self.0.member.theta()))?;
        writeln!(f, "Mean of N·‖θ̂ − θ‖² over {} repeats, ± its standard error\n", self.0.repeats)?;
        writeln!(f, "{:>10}  {:30}maximum likelihood", "N", "score matching")?;
        for [samples, score, likelihood] in rows(self.0) {
            writeln!(f, "{samples:>10}  {score:29} {likelihood}")?;
        }
        writeln!(f, "\n{}", conclusion(self.0))?;
        writeln!(f, "The limits, tr Γ and tr F⁻¹, are certified. The means are estimates.")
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

fn errors(size: &Size) -> [&ScaledError; 2] {
    [&size.score, &size.mle]
}

/// A sentence on each estimator and N where fits failed.
pub fn failures(outcome: &Efficiency) -> Vec<String> {
    let mut sentences = Vec::new();
    for size in &outcome.sizes {
        for (name, error) in ESTIMATORS.into_iter().zip(errors(size)) {
            let ScaledError { failures, reason: Some(reason), .. } = error else { continue };
            let samples = size.samples;
            let repeats = outcome.repeats;
            sentences.push(format!(
                "at N = {samples}, {failures} of {repeats} fits by {name} failed ({reason})"
            ));
        }
    }
    sentences
}

/// What the limits say, and whether the measurements at the largest N bear them out.
fn conclusion(outcome: &Efficiency) -> String {
    let limits = [outcome.score_trace, outcome.likelihood_trace];
    let in_the_limit = significant((limits[0] / limits[1]).mid(), 3);
    let compare = |size: &Size| {
        let ratio = significant(size.score.mean? / size.mle.mean?, 3);
        let is_near = |by: usize| {
            let error = errors(size)[by];
            Some(limits[by].widen(2.0 * error.std_error?).contains(error.mean?))
        };
        let agreement = match is_near(0).zip(is_near(1)) {
            Some((true, true)) => {
                ", and both errors are within two standard errors of their limits"
            }
            Some(_) => ", and not both errors are within two standard errors of their limits",
            None => "",
        };
        Some(format!("At N = {} the measured ratio is {ratio}{agreement}.", size.samples))
    };
    let none =
        || "At no N did both estimators give an estimate, so the ratio was not measured.".into();
    let measured = outcome.sizes.iter().rev().find_map(compare).unwrap_or_else(none);
    format!(
        "In the limit, score matching has {in_the_limit} times the mean squared error of maximum likelihood. {measured}"
    )
}

/// Both estimators and their limits against N, with N·‖θ̂ − θ‖² multiplied by `factor(N)`.
fn plot(outcome: &Efficiency, label: &'static str, factor: fn(f64) -> f64) -> String {
    let limits = [("from tr Γ", outcome.score_trace), ("from tr F⁻¹", outcome.likelihood_trace)];
    let sizes = || outcome.sizes.iter().map(|size| (size.samples as f64, size));
    let mut series = Vec::new();
    for (estimator, (name, limit)) in limits.into_iter().enumerate() {
        let placed = sizes()
            .map(|(n, size)| (n * SIDE_BY_SIDE[estimator], factor(n), errors(size)[estimator]));
        series.extend(dots_with_bars(estimator, placed));
        let points =
            sizes().map(|(n, _)| (n, limit.lo() * factor(n), limit.hi() * factor(n))).collect();
        let mark = if outcome.sizes.len() > 1 { Mark::Line } else { Mark::Dashes };
        series.push(Series { label: name.into(), colour: COLOURS[estimator], mark, points });
    }
    Plot { x: ("samples, N", Scale::Log), y: (label, Scale::Log), series }.to_svg()
}

/// The HTML report: the error against N.
pub fn page(outcome: &Efficiency) -> String {
    let data = json!({
        "conclusion": conclusion(outcome),
        "failures": failures(outcome),
        "has_estimates": outcome.sizes.iter().flat_map(errors).any(|error| error.mean.is_some()),
        "family": outcome.member.family().to_string(),
        "theta": abridged(outcome.member.theta()),
        "repeats": outcome.repeats,
        "shortfall": outcome.shortfall,
        "error_plot": plot(outcome, "mean squared error", f64::recip),
        "scaled_plot": plot(outcome, "N × mean squared error", |_| 1.0),
        "rows": rows(outcome),
    });
    html::page("Score matching against maximum likelihood", include_str!("sizes.html"), &data)
}
