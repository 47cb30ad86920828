//! A batch of brackets as one HTML page.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{BracketReport, Finding, Summary, TightenReport};
use crate::report::check::Missing;
use crate::report::html;
use crate::report::plot::{COLOURS, Mark, Plot, Scale, Series};
use orthant_numeric::number::{Interval, parse_rational};

/// The page of these results.
pub fn page(reports: &[&TightenReport], missing: &[Missing]) -> String {
    let brackets = reports.iter().flat_map(|report| report.brackets());
    let applicable = brackets.filter(|(.., bracket)| bracket.status != Finding::NotApplicable);
    let columns: BTreeSet<_> = applicable.map(|(parameter, lemma, _)| (parameter, lemma)).collect();
    let describe = |&(parameter, lemma): &(&'static str, &str)| {
        let figure = plot(reports, parameter, lemma).to_svg();
        json!({ "parameter": parameter, "lemma": lemma, "figure": figure })
    };
    let data = json!({
        "summary": Summary::new(reports),
        "columns": columns.iter().map(describe).collect::<Vec<_>>(),
        "rows": reports.iter().map(|report| row(report, &columns)).collect::<Vec<_>>(),
        "missing": missing,
    });
    let template = concat!(include_str!("page.html"), include_str!("../missing.html"));
    html::page("How far α and β can be lowered", template, &data)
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
fn plot(reports: &[&TightenReport], parameter: &'static str, lemma: &str) -> Plot {
    let series = |label: &str, colour: usize, mark| Series {
        label: label.into(),
        colour: COLOURS[colour],
        mark,
        points: Vec::new(),
    };
    let mut starts = series("the paper's value", 6, Mark::Dashes);
    let mut bracketed = series("bracket", 0, Mark::Dots);
    let mut open_below = series("holds from here up", 2, Mark::Rings);
    let mut failures = series("fails here", 1, Mark::Dots);
    for report in reports {
        let Some(bracket) = find(report, parameter, lemma) else { continue };
        let n = report.n.max(1) as f64;
        let [lo, hi, start] = [&bracket.lo, &bracket.hi, &bracket.paper].map(|end| float(end));
        match bracket.status {
            Finding::Bracketed => bracketed.points.push((n, lo, hi)),
            Finding::HoldsToTheEnd | Finding::UndecidedBelow => open_below.points.push((n, hi, hi)),
            Finding::FailsAtTheStart => failures.points.push((n, lo, lo)),
            Finding::Undecided => {}
            Finding::NotApplicable => continue,
        }
        starts.points.push((n, start, start));
    }
    let mut series = vec![starts, bracketed, open_below, failures];
    series.retain(|series| !series.points.is_empty());
    Plot { x: ("n", Scale::Log), y: (parameter, Scale::Log), series }
}
