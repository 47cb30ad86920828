//! A batch as one HTML page.

use std::f64::consts::LN_2;

use serde::Serialize;
use serde_json::{Value, json};

use super::text::{abridged, rounded_down, shortened};
use super::{ClaimReport, Report, Satisfiability, Summary};
use crate::audit::Verdict;
use crate::report::html;
use crate::report::plot::{COLOURS, Colour, Mark, Plot, Scale, Series};
use orthant_numeric::number::{Decimals, Interval, parse_rational};

const BLACK: Colour = COLOURS[6];
const GREY: Colour = COLOURS[7];

/// An input that has no result.
#[derive(Clone, Debug, Serialize)]
pub struct Missing<'a> {
    /// Its name.
    pub file: &'a str,
    /// The error, or the limit that stopped it.
    pub reason: &'a str,
}

/// The page of these results.
pub fn page(reports: &[&Report], missing: &[Missing]) -> String {
    let summary = Summary::new(reports);
    let ids: Vec<&str> = summary.claims.iter().map(|tally| &*tally.id).collect();
    let data = json!({
        "summary": summary,
        "thresholds": thresholds(reports).to_svg(),
        "slacks": slacks(reports, &ids).to_svg(),
        "rows": reports.iter().map(|report| row(report, &ids)).collect::<Vec<_>>(),
        "missing": missing,
    });
    let template = concat!(include_str!("page.html"), include_str!("../missing.html"));
    html::page("The reduction from 3-SAT, checked", template, &data)
}

fn row(report: &Report, ids: &[&str]) -> Value {
    let cell = |claim: &ClaimReport| {
        let slack = claim.log10_slack.as_deref().filter(|_| claim.verdict == Verdict::Holds);
        json!({
            "verdict": claim.verdict,
            "slack": slack.map(rounded_down),
            "order": claim.log10_slack.as_deref().unwrap_or_default(),
            "title": claim.detail.clone().unwrap_or_else(|| claim.outcome()),
        })
    };
    json!({
        "file": report.file,
        "n": report.n,
        "m": report.m,
        "solver": report.solver,
        "partition": report.partition,
        "models": report.models.as_deref().map(|count| [count.into(), abridged(count)]),
        "log_z": report.log_z.as_ref().map(|log_z| [log_z.lo.clone(), shortened(log_z)]),
        "claims": ids.iter().map(|id| report.claim(id).map(cell)).collect::<Vec<_>>(),
        "remarks": report.remarks().collect::<Vec<_>>(),
    })
}

fn float(number: &str) -> f64 {
    parse_rational(number).map_or(f64::NAN, |exact| Interval::from(&exact).mid())
}

/// log(Z/Iⁿ), with a place on the axis for each input.
fn thresholds(reports: &[&Report]) -> Plot {
    let mut sorted: Vec<_> = reports.iter().filter(|report| report.log_z.is_some()).collect();
    sorted.sort_by_key(|report| report.n);
    let placed = || (1u32..).map(f64::from).zip(&sorted);
    let threshold = |label: &str, colour, value: fn(f64, f64) -> f64| {
        let heights = placed().map(|(x, report)| (x, value(report.n as f64, float(&report.alpha))));
        let points = heights.flat_map(|(x, y)| [(x - 0.5, y, y), (x + 0.5, y, y)]).collect();
        Series { label: label.into(), colour, mark: Mark::Line, points }
    };
    let enclosures = |verdict: Satisfiability, colour| {
        let point = |(x, report): (f64, &&&Report)| {
            let Decimals { lo, hi } = report.log_z.as_ref()?;
            let wells = report.n as f64 * float(&report.log_well.as_ref()?.lo);
            (report.solver == verdict).then(|| (x, float(lo) - wells, float(hi) - wells))
        };
        let points = placed().filter_map(point).collect();
        Series { label: format!("solver: {verdict}"), colour, mark: Mark::Dots, points }
    };
    Plot {
        x: ("inputs, by increasing n", Scale::Count),
        y: ("log(Z/Iⁿ)", Scale::SignedLog),
        series: vec![
            threshold("A_sat", BLACK, |_, alpha| -1.0 - alpha / 2.0),
            threshold("A_unsat", GREY, |n, alpha| n * LN_2 - alpha),
            enclosures(Satisfiability::Sat, COLOURS[0]),
            enclosures(Satisfiability::Unsat, COLOURS[1]),
            enclosures(Satisfiability::Unknown, COLOURS[3]),
        ],
    }
}

fn slacks(reports: &[&Report], ids: &[&str]) -> Plot {
    let points = |id: &str| {
        let point = |report: &&Report| {
            let slack = float(report.claim(id)?.log10_slack.as_ref()?);
            Some((report.n.max(1) as f64, slack, slack))
        };
        reports.iter().filter_map(point).collect::<Vec<_>>()
    };
    let measured = ids.iter().map(|id| (id, points(id))).filter(|(_, points)| !points.is_empty());
    let series = measured.zip(COLOURS).map(|((id, points), colour)| Series {
        label: id.to_string(),
        colour,
        // A.3 and A.6 have nearly the same slack.
        mark: if *id == "A.3" { Mark::Rings } else { Mark::Dots },
        points,
    });
    Plot {
        x: ("n", Scale::Log), y: ("log₁₀ slack", Scale::SignedLog), series: series.collect()
    }
}
