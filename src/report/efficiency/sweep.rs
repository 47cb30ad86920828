//! Both estimators' time and error against the number of variables.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::{ESTIMATORS, dots_with_bars};
use crate::report::family::{abridged, significant};
use crate::report::plot::{COLOURS, Mark, Plot, Scale, Series};
use crate::report::{Shown, html};
use orthant_family::{Cost, Dimension, Sweep};

const TITLES: [&str; 5] =
    ["n", "score: seconds", "score: error", "likelihood: seconds", "likelihood: error"];
/// Moves each estimator's dots a little along the axis, so that their bars do not overlap.
const SIDE_BY_SIDE: [f64; 2] = [-0.05, 0.05];

impl Serialize for Shown<'_, Sweep> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = json!({
            "degree": self.0.member.family().degree(),
            "theta": self.0.member.theta(),
            "samples": self.0.design.samples,
            "sweep": self.0.dimensions,
            "mle_end": self.0.likelihood_end,
            "shortfall": self.0.shortfall,
        });
        report.serialize(serializer)
    }
}

impl fmt::Display for Shown<'_, Sweep> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Sweep { member, design, .. } = self.0;
        writeln!(
            f,
            "d = {}, θ·T = {}, N = {}",
            member.family().degree(),
            abridged(member.theta()),
            design.samples
        )?;
        writeln!(f, "Time of one fit, and mean of N·‖θ̂ − θ‖² ± its standard error\n")?;
        for [n, a, b, c, d] in [TITLES.map(String::from)].into_iter().chain(rows(self.0)) {
            writeln!(f, "{}", format!("{n:>3}  {a:16}{b:22}{c:21}{d}").trim_end())?;
        }
        writeln!(f, "\n{}", conclusion(self.0))?;
        self.0.likelihood_end.iter().try_for_each(|end| writeln!(f, "The comparison ends {end}."))
    }
}

fn costs(at: &Dimension) -> [Option<&Cost>; 2] {
    [Some(&at.score), at.mle.as_ref()]
}

fn rows(sweep: &Sweep) -> Vec<[String; 5]> {
    let row = |at: &Dimension| {
        let cells = |cost: &Cost| [significant(cost.seconds, 2), Shown(&cost.error).to_string()];
        let [[a, b], [c, d]] = costs(at).map(|cost| cost.map(cells).unwrap_or_default());
        [at.n.to_string(), a, b, c, d]
    };
    sweep.dimensions.iter().map(row).collect()
}

/// Compares the estimators at the last n where both gave an estimate.
fn conclusion(sweep: &Sweep) -> String {
    let compare = |at: &Dimension| {
        let score = &at.score;
        let likelihood = at.mle.as_ref()?;
        let time = significant(likelihood.seconds / score.seconds, 2);
        let error = significant(score.error.mean? / likelihood.error.mean?, 3);
        Some(format!(
            "At n = {}, maximum likelihood took {time} times as long as score matching, \
             whose mean squared error was {error} times as large.",
            at.n
        ))
    };
    let none =
        || "At no n did both estimators give an estimate, so nothing can be compared.".into();
    sweep.dimensions.iter().rev().find_map(compare).unwrap_or_else(none)
}

/// The HTML report: time beside error, against n.
pub fn sweep_page(sweep: &Sweep) -> String {
    let mut times = Vec::new();
    let mut errors = Vec::new();
    for (estimator, name) in ESTIMATORS.into_iter().enumerate() {
        let measured =
            || sweep.dimensions.iter().filter_map(|at| Some((at.n as f64, costs(at)[estimator]?)));
        let points: Vec<_> = measured().map(|(n, cost)| (n, cost.seconds, cost.seconds)).collect();
        for (label, mark) in [("", Mark::Line), (name, Mark::Dots)] {
            times.push(Series {
                label: label.into(),
                colour: COLOURS[estimator],
                mark,
                points: points.clone(),
            });
        }
        let placed = measured().map(|(n, cost)| (n + SIDE_BY_SIDE[estimator], 1.0, &cost.error));
        errors.extend(dots_with_bars(estimator, placed));
    }
    let plot = |label, series| {
        Plot { x: ("variables, n", Scale::Count), y: (label, Scale::Log), series }.to_svg()
    };
    let data = json!({
        "conclusion": conclusion(sweep),
        "likelihood_end": sweep.likelihood_end,
        "shortfall": sweep.shortfall,
        "degree": sweep.member.family().degree(),
        "theta": abridged(sweep.member.theta()),
        "samples": sweep.design.samples,
        "repeats": sweep.design.repeats,
        "has_estimates": sweep.dimensions.iter().any(|at| at.score.error.mean.is_some()),
        "time_plot": plot("seconds", times),
        "error_plot": plot("N × mean squared error", errors),
        "titles": TITLES,
        "rows": rows(sweep),
    });
    html::page("Time and error as the variables grow", include_str!("sweep.html"), &data)
}
