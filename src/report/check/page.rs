//! A batch as one HTML page.

use std::f64::consts::LN_2;

use serde::Serialize;
use serde_json::{Value, json};

use super::text::{abridged, rounded_down, shortened};
use super::{ClaimReport, CrossCheck, Report, Satisfiability, Summary, title};
use crate::audit::Verdict;
use crate::report::html;
use crate::report::plot::{COLOURS, Colour, Link, Mark, Plot, Scale, Series};
use crate::report::variant::Variant;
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
        "outcome": outcome(reports),
        "options": options(reports),
        "variants": Variant::distinct(reports.iter().map(|report| &report.reduction)),
        "failures": (1..).zip(reports).flat_map(|(row, r)| failures(row, r)).collect::<Vec<_>>(),
        "summary": summary,
        "thresholds": thresholds(reports),
        "slacks": slacks(reports, &ids),
        "rows": reports.iter().map(|report| row(report, &ids)).collect::<Vec<_>>(),
        "missing": missing,
    });
    let template = concat!(
        include_str!("../reduction.html"),
        include_str!("page.html"),
        include_str!("../missing.html")
    );
    html::page("The reduction from 3-SAT, checked", template, &data)
}

/// The headline.
fn outcome(reports: &[&Report]) -> Value {
    let is_undecided = |report: &Report| {
        matches!(report.cross_check(), CrossCheck::Undecided | CrossCheck::SolverUndecided)
            || report.claims.iter().any(|claim| claim.verdict == Verdict::Undecided)
    };
    let failing = reports.iter().filter(|report| !failures(0, report).is_empty()).count();
    let undecided = reports.iter().filter(|report| is_undecided(report)).count();
    let on = |count: usize| match reports {
        [only] => format!("on {}", only.file),
        _ => format!("on {count} of {} inputs", reports.len()),
    };
    let (class, text) = if failing > 0 {
        ("bad", format!("A check fails {}.", on(failing)))
    } else if undecided > 0 {
        ("open", format!("Nothing fails, but something is undecided {}.", on(undecided)))
    } else {
        ("good", format!("Every claim that applies holds {}.", on(reports.len())))
    };
    json!({ "class": class, "text": text })
}

/// The weights and the solver, as far as all inputs share them.
fn options(reports: &[&Report]) -> String {
    let shared = |name: &str, value: fn(&Report) -> &str| match reports {
        [first, rest @ ..] if rest.iter().all(|report| value(report) == value(first)) => {
            format!("{name} = {}", abridged(value(first)))
        }
        _ => format!("{name} depends on the input"),
    };
    let alpha = shared("α", |report| &report.alpha);
    let beta = shared("β", |report| &report.beta);
    let solver = shared("solver", |report| report.solver_name.as_deref().unwrap_or("none"));
    format!("{alpha}, {beta}, {solver}")
}

/// What fails for the input in this row of the table, and why.
fn failures(row: usize, report: &Report) -> Vec<Value> {
    let failing = report.claims.iter().filter(|claim| claim.verdict == Verdict::Fails);
    let claims = failing.map(|claim| {
        let what = format!("{} ({}) fails", claim.id, title(&claim.id));
        (what, claim.detail.clone().unwrap_or_default())
    });
    let disagreement = report.disagree.then(|| {
        let why = format!("Z says {}, and the solver {}.", report.partition, report.solver);
        (CrossCheck::Disagree.to_string(), why)
    });
    let entry = |(what, why)| json!({ "row": row, "file": report.file, "what": what, "why": why });
    disagreement.into_iter().chain(claims).map(entry).collect()
}

fn row(report: &Report, ids: &[&str]) -> Value {
    let cell = |claim: &ClaimReport| {
        let slack = claim.log10_slack.as_deref().filter(|_| claim.verdict == Verdict::Holds);
        json!({
            "verdict": claim.verdict,
            "slack": slack.map(rounded_down),
            "is_unpromised": claim.verdict == Verdict::Holds && !claim.hypotheses_met,
            "order": claim.log10_slack.as_deref().unwrap_or_default(),
        })
    };
    json!({
        "file": report.file,
        "n": report.n,
        "m": report.m,
        "alpha": abridged(&report.alpha),
        "beta": abridged(&report.beta),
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

/// The plot of log(Z/Iⁿ), with a place on the axis for each input.
fn thresholds(reports: &[&Report]) -> String {
    let mut sorted: Vec<_> = (1..).zip(reports).filter(|(_, r)| r.log_z.is_some()).collect();
    sorted.sort_by_key(|(_, report)| report.n);
    let placed = || (1u32..).map(f64::from).zip(&sorted).map(|(x, &(row, r))| (x, row, *r));
    let threshold = |label: &str, colour, value: fn(f64, f64) -> f64| {
        let heights = placed().map(|(x, _, r)| (x, value(r.n as f64, float(&r.alpha))));
        let points = heights.flat_map(|(x, y)| [(x - 0.5, y, y), (x + 0.5, y, y)]).collect();
        Series { label: label.into(), colour, mark: Mark::Line, points }
    };
    let dot = |(x, row, report): (f64, usize, &Report)| {
        let Decimals { lo, hi } = report.log_z.as_ref()?;
        let wells = report.n as f64 * float(&report.log_well.as_ref()?.lo);
        Some((
            report.solver,
            Link::to_row(row, &report.file, (x, float(lo) - wells, float(hi) - wells)),
        ))
    };
    let (verdicts, links): (Vec<_>, Vec<_>) = placed().filter_map(dot).unzip();
    let enclosures = |verdict: Satisfiability, colour| {
        let own = verdicts.iter().zip(&links).filter(|&(&other, _)| other == verdict);
        let points = own.map(|(_, link)| link.point).collect();
        Series { label: format!("solver: {verdict}"), colour, mark: Mark::Dots, points }
    };
    let plot = Plot {
        x: ("inputs, by increasing n", Scale::Count),
        y: ("log(Z/Iⁿ)", Scale::SignedLog),
        series: vec![
            threshold("n − α", BLACK, |n, alpha| n - alpha),
            threshold("n log 2 − α", GREY, |n, alpha| n * LN_2 - alpha),
            enclosures(Satisfiability::Sat, COLOURS[0]),
            enclosures(Satisfiability::Unsat, COLOURS[1]),
            enclosures(Satisfiability::Unknown, COLOURS[3]),
        ],
    };
    plot.to_svg_with_links(&links)
}

/// The plot of each claim's slack against n.
fn slacks(reports: &[&Report], ids: &[&str]) -> String {
    let dots = |id: &str| {
        let dot = |(row, report): (usize, &&Report)| {
            let slack = float(report.claim(id)?.log10_slack.as_ref()?);
            Some(Link::to_row(row, &report.file, (report.n.max(1) as f64, slack, slack)))
        };
        (1..).zip(reports).filter_map(dot).collect::<Vec<_>>()
    };
    let measured = ids.iter().map(|id| (id, dots(id))).filter(|(_, dots)| !dots.is_empty());
    let measured: Vec<_> = measured.collect();
    let series = measured.iter().zip(COLOURS).map(|((id, dots), colour)| Series {
        label: id.to_string(),
        colour,
        // A.3 and A.6 have nearly the same slack.
        mark: if **id == "A.3" { Mark::Rings } else { Mark::Dots },
        points: dots.iter().map(|dot| dot.point).collect(),
    });
    let plot = Plot {
        x: ("variables, n", Scale::Log),
        y: ("log₁₀ slack", Scale::SignedLog),
        series: series.collect(),
    };
    plot.to_svg_with_links(&measured.into_iter().flat_map(|(_, dots)| dots).collect::<Vec<_>>())
}
