//! The audit as one HTML page.

use std::collections::BTreeSet;

use serde::Serialize;

use super::graph::{self, Graph};
use super::json::{Entry, Line};
use super::tally::tally;
use super::{evidence, wording};
use crate::audit::ledger::{Audited, Defect, Severity, Standing, Tested, defects};
use crate::report::{html, mathml};

#[derive(Serialize)]
struct Page<'a> {
    introduction: Option<&'a str>,
    headlines: Vec<Headline<'a>>,
    tally: Vec<String>,
    groups: Vec<Group<'a>>,
    legend: Vec<(Standing, &'static str)>,
    graphs: Vec<Graph<'a>>,
    sections: Vec<Section<'a>>,
    /// The ids that a link may lead to. With `--only`, the others are not on the page.
    targets: BTreeSet<&'a str>,
}

#[derive(Serialize)]
struct Headline<'a> {
    id: &'a str,
    text: &'a str,
}

/// The defects of one severity.
#[derive(Serialize)]
struct Group<'a> {
    severity: Option<Severity>,
    heading: &'static str,
    meaning: Option<&'static str>,
    cards: Vec<Card<'a>>,
}

/// One defect.
#[derive(Serialize)]
struct Card<'a> {
    owner: &'a str,
    owner_title: &'a str,
    used_by: &'a [&'a str],
    refuted: Line<'a>,
    repeats: Vec<&'a str>,
    repairs: Vec<&'a str>,
}

/// One statement.
#[derive(Serialize)]
struct Section<'a> {
    entry: Entry<'a>,
    title: String,
    formal: Option<String>,
    steps: Vec<Typeset<'a>>,
}

/// One step. `claim` and `witness` are markup.
#[derive(Serialize)]
struct Typeset<'a> {
    line: Line<'a>,
    claim: Option<String>,
    witness: String,
    /// The record that the verdict contradicts.
    changed_from: Option<Standing>,
}

/// The findings by severity, the graph of the statements, and every claim typeset.
pub fn page(title: &str, introduction: Option<&str>, audit: &[Audited]) -> String {
    let defects = defects(audit);
    let groups = defects.chunk_by(|a, b| a.finding().severity == b.finding().severity);
    let statement_ids = audit.iter().map(|audited| audited.statement.id.as_str());
    let step_ids = audit.iter().flat_map(|audited| &audited.steps).map(|tested| &*tested.step.id);
    let data = Page {
        introduction,
        headlines: defects.iter().filter_map(headline).collect(),
        tally: tally(audit),
        groups: groups.map(group).collect(),
        legend: Standing::ALL.iter().map(|&own| (own, wording::standing(own))).collect(),
        graphs: graph::graphs(audit),
        sections: audit.iter().map(section).collect(),
        targets: statement_ids.chain(step_ids).collect(),
    };
    let template = concat!(
        "<style>\n",
        include_str!("page.css"),
        "</style>\n",
        include_str!("page.html"),
        "<script>\n",
        include_str!("page.js"),
        "</script>\n"
    );
    html::page(title, template, &data)
}

fn headline<'a>(defect: &Defect<'_, 'a>) -> Option<Headline<'a>> {
    Some(Headline { id: &defect.refuted.step.id, text: defect.finding().headline.as_ref()? })
}

fn group<'a>(defects: &[Defect<'a, 'a>]) -> Group<'a> {
    let ids = |steps: &[&'a Tested]| steps.iter().map(|tested| tested.step.id.as_str()).collect();
    let card = |defect: &Defect<'a, 'a>| Card {
        owner: &defect.owner.statement.id,
        owner_title: &defect.owner.statement.title,
        used_by: &defect.owner.used_by,
        refuted: Line::new(defect.refuted),
        repeats: ids(&defect.repeats),
        repairs: ids(&defect.repairs),
    };
    let severity = defects[0].finding().severity;
    Group {
        severity,
        heading: wording::severity_heading(severity),
        meaning: severity.map(wording::severity),
        cards: defects.iter().map(card).collect(),
    }
}

fn section<'a>(audited: &'a Audited) -> Section<'a> {
    Section {
        entry: Entry::new(audited),
        title: wording::title(audited),
        formal: wording::formal(audited),
        steps: audited.steps.iter().map(typeset).collect(),
    }
}

fn typeset<'a>(tested: &'a Tested) -> Typeset<'a> {
    let values = evidence::witness(tested).unwrap_or_default().iter();
    let values: Vec<_> = values.map(|(name, value)| mathml::assignment(name, value)).collect();
    Typeset {
        line: Line::new(tested),
        claim: evidence::claim(tested).map(mathml::claim),
        witness: values.join(", "),
        changed_from: tested.step.recorded.filter(|_| !tested.is_as_recorded()),
    }
}
