//! A batch of brackets as one HTML page.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{BracketReport, Finding, Summary, TightenReport};
use crate::report::check::Missing;
use crate::report::html;
use crate::report::plot::{COLOURS, Link, Mark, Plot, Scale, Series};
use crate::report::variant::Variant;
use orthant_numeric::number::{Interval, parse_rational};

/// The page of these results.
pub fn page(reports: &[&TightenReport], missing: &[Missing]) -> String {
    let brackets = reports.iter().flat_map(|report| report.brackets());
    let applicable = brackets.filter(|(.., bracket)| bracket.status != Finding::NotApplicable);
    let columns: BTreeSet<_> = applicable.map(|(parameter, lemma, _)| (parameter, lemma)).collect();
    let describe = |&(parameter, lemma): &(&'static str, &str)| {
        let figure = plot(reports, parameter, lemma);
        json!({ "parameter": parameter, "lemma": lemma, "figure": figure })
    };
    let data = json!({
        "outcome": outcome(reports),
        "variants": Variant::distinct(reports.iter().map(|report| &report.reduction)),
        "summary": Summary::new(reports),
        "columns": columns.iter().map(describe).collect::<Vec<_>>(),
        "rows": reports.iter().map(|report| row(report, &columns)).collect::<Vec<_>>(),
        "missing": missing,
    });
    let template = concat!(
        include_str!("../reduction.html"),
        include_str!("page.html"),
        include_str!("../missing.html")
    );
    html::page("How far α and β can be lowered", template, &data)
}

/// The headline.
fn outcome(reports: &[&TightenReport]) -> Value {
    let on = |finding| {
        let count = reports.iter().filter(|report| report.has(finding)).count();
        (count > 0).then(|| format!("on {count} of {} inputs", reports.len()))
    };
    let room = |wanted: &str| {
        let brackets = reports.iter().flat_map(|report| report.brackets());
        let own = brackets.filter(|&(parameter, _, bracket)| {
            parameter == wanted && bracket.status != Finding::NotApplicable
        });
        let factors = own.map(|(.., bracket)| float(&bracket.paper) / float(&bracket.hi));
        // Rounded down to tenths, since the sentence is a promise.
        let least = factors.filter(|factor| !factor.is_nan()).reduce(f64::min)?;
        Some(format!("{wanted} can be divided by {}", (10.0 * least).floor() / 10.0))
    };
    let (class, text) = match (on(Finding::FailsAtTheStart), on(Finding::Undecided)) {
        (Some(on), _) => ("bad", format!("A conclusion fails at the starting weights {on}.")),
        (_, Some(on)) => {
            ("open", format!("A conclusion is undecided at the starting weights {on}."))
        }
        _ => {
            let rooms = Vec::from_iter(["α", "β"].into_iter().filter_map(room)).join(", or ");
            ("good", format!("On every input, {rooms}, and each lemma's conclusion still holds."))
        }
    };
    json!({ "class": class, "text": text })
}

fn find<'a>(report: &'a TightenReport, parameter: &str, lemma: &str) -> Option<&'a BracketReport> {
    let (.., bracket) = report.brackets().find(|&(p, l, _)| p == parameter && l == lemma)?;
    Some(bracket)
}

fn row(report: &TightenReport, columns: &BTreeSet<(&str, &str)>) -> Value {
    let cell = |bracket: &BracketReport| {
        json!({
            "status": bracket.status,
            "text": bracket.brief(),
            "order": bracket.hi,
            "title": format!("from {}: {bracket}", bracket.paper),
        })
    };
    let cells = columns.iter().map(|(parameter, lemma)| find(report, parameter, lemma).map(cell));
    json!({
        "file": report.file,
        "n": report.n,
        "m": report.m,
        "cells": cells.collect::<Vec<_>>(),
        "stopped": report.stopped.map(|limit| format!("stopped by {limit}")),
    })
}

fn float(number: &str) -> f64 {
    parse_rational(number).map_or(f64::NAN, |exact| Interval::from(&exact).mid())
}

/// One parameter of one lemma against n.
fn plot(reports: &[&TightenReport], parameter: &'static str, lemma: &str) -> String {
    let series = |label: &str, colour: usize, mark| Series {
        label: label.into(),
        colour: COLOURS[colour],
        mark,
        points: Vec::new(),
    };
    let mut starts = series("starting value", 6, Mark::Dashes);
    let mut bracketed = series("bracket", 0, Mark::Dots);
    let mut open_below = series("holds from here up", 2, Mark::Rings);
    let mut failures = series("fails here", 1, Mark::Dots);
    let mut links = Vec::new();
    for (row, report) in (1..).zip(reports) {
        let Some(bracket) = find(report, parameter, lemma) else { continue };
        let n = report.n.max(1) as f64;
        let [lo, hi, start] = [&bracket.lo, &bracket.hi, &bracket.paper].map(|end| float(end));
        let drawn = match bracket.status {
            Finding::Bracketed => Some((&mut bracketed, (n, lo, hi))),
            Finding::HoldsToTheEnd | Finding::UndecidedBelow => {
                Some((&mut open_below, (n, hi, hi)))
            }
            Finding::FailsAtTheStart => Some((&mut failures, (n, lo, lo))),
            Finding::Undecided => None,
            Finding::NotApplicable => continue,
        };
        starts.points.push((n, start, start));
        if let Some((series, point)) = drawn {
            series.points.push(point);
            links.push(Link::to_row(row, &report.file, point));
        }
    }
    let mut series = vec![starts, bracketed, open_below, failures];
    series.retain(|series| !series.points.is_empty());
    Plot { x: ("variables, n", Scale::Log), y: (parameter, Scale::Log), series }
        .to_svg_with_links(&links)
}
