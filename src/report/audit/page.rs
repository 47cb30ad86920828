//! The audit as one HTML page.

use serde::Serialize;
use serde_json::json;

use super::graph::Graph;
use super::{Entry, LEGEND, Line, details, tally, witness};
use crate::audit::ledger::{Audited, Evidence, Tested};
use crate::report::{html, mathml};

#[derive(Serialize)]
struct Typeset {
    claim: Option<String>,
    witness: String,
    details: Vec<String>,
}

impl Typeset {
    fn new(tested: &Tested) -> Self {
        let values = witness(tested).unwrap_or_default().iter();
        let values: Vec<_> = values.map(|(name, value)| mathml::assignment(name, value)).collect();
        let claim = match &tested.evidence {
            Evidence::Prover(claim, _) => Some(mathml::claim(claim)),
            Evidence::Trials(_) => None,
        };
        Self { claim, witness: values.join(", "), details: details(tested) }
    }
}

/// The graph of the statements, and every claim with its witness and its repair.
pub fn page(title: &str, audit: &[Audited]) -> String {
    let entries = audit.iter().map(|audited| {
        let lines = audited.steps.iter().map(|tested| (Line::new(tested), Typeset::new(tested)));
        (Entry::new(audited), lines.collect::<Vec<_>>())
    });
    let data = json!({
        "summary": tally(audit).join(" "),
        "legend": LEGEND,
        "graph": Graph::new(audit),
        "entries": entries.collect::<Vec<_>>(),
    });
    html::page(title, include_str!("page.html"), &data)
}
