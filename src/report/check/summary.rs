//! What a batch shows as a whole.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::text::rounded_down;
use super::{ClaimReport, Report, title};
use crate::audit::Verdict;
use crate::report::columns::write_columns;
use orthant_numeric::number::parse_rational;

/// The counts of each outcome, and the least slack of each claim.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    verdicts: String,
    cross_checks: String,
    pub(super) claims: Vec<Tally>,
}

/// One claim over all the inputs.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Tally {
    pub id: String,
    title: &'static str,
    holds: usize,
    fails: usize,
    undecided: usize,
    not_applicable: usize,
    least_slack: String,
    least_at: String,
}

impl Tally {
    fn new(id: &str, reports: &[&Report]) -> Self {
        let all = || reports.iter().filter_map(|report| Some((report.claim(id)?, &report.file)));
        let count = |verdict| all().filter(|(claim, _)| claim.verdict == verdict).count();
        let slack = |claim: &ClaimReport| parse_rational(claim.log10_slack.as_ref()?).ok();
        let with_slack = all().filter_map(|(claim, file)| Some((slack(claim)?, claim, file)));
        let with_slack: Vec<_> = with_slack.collect();
        let least = with_slack.iter().min_by(|a, b| a.0.cmp(&b.0));
        let least_slack = least.and_then(|(_, claim, _)| claim.log10_slack.as_deref());
        let least_at = least.map(|(value, _, file)| {
            match with_slack.iter().filter(|(other, ..)| other == value).count() {
                1 => file.to_string(),
                ties => format!("{file} and {} more", ties - 1),
            }
        });
        Self {
            id: id.into(),
            title: title(id),
            holds: count(Verdict::Holds),
            fails: count(Verdict::Fails),
            undecided: count(Verdict::Undecided),
            not_applicable: count(Verdict::NotApplicable),
            least_slack: least_slack.map(rounded_down).unwrap_or_default(),
            least_at: least_at.unwrap_or_default(),
        }
    }
}

/// `sat (3); unsat (1)`.
fn counted(words: impl Iterator<Item = impl fmt::Display>) -> String {
    let mut counts = BTreeMap::new();
    words.for_each(|word| *counts.entry(word.to_string()).or_insert(0usize) += 1);
    counts.iter().map(|(word, count)| format!("{word} ({count})")).collect::<Vec<_>>().join("; ")
}

impl Summary {
    /// Sums up these results.
    pub fn new(reports: &[&Report]) -> Self {
        let mut ids = Vec::new();
        for claim in reports.iter().flat_map(|report| &report.claims) {
            if !ids.contains(&&claim.id) {
                ids.push(&claim.id);
            }
        }
        Self {
            verdicts: counted(reports.iter().map(|report| report.verdict())),
            cross_checks: counted(reports.iter().map(|report| report.cross_check())),
            claims: ids.into_iter().map(|id| Tally::new(id, reports)).collect(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.claims.is_empty() {
            return Ok(());
        }
        writeln!(f, "verdicts: {}\ncross-check: {}\n", self.verdicts, self.cross_checks)?;
        let head = ["claim", "holds", "fails", "undecided", "n/a", "least log₁₀ slack", "at"];
        let cells = |tally: &Tally| {
            let Tally {
                id, holds, fails, undecided, not_applicable, least_slack, least_at, ..
            } = tally;
            let cells: [&dyn fmt::Display; 7] =
                [id, holds, fails, undecided, not_applicable, least_slack, least_at];
            cells.map(ToString::to_string)
        };
        let rows = std::iter::once(head.map(String::from)).chain(self.claims.iter().map(cells));
        write_columns(f, &rows.collect::<Vec<_>>())
    }
}
