//! The audit's totals, as sentences.

use super::wording::{self, counted};
use crate::audit::ledger::{Audited, Defect, Kind, Proof, Severity, Standing, defects};

/// The defects, the statements and the claims, each counted once.
pub fn tally(audit: &[Audited]) -> Vec<String> {
    let mut sentences = Vec::from_iter(count_defects(&defects(audit)));
    for &kind in Kind::ALL {
        let own: Vec<_> = audit.iter().filter(|audited| audited.statement.kind == kind).collect();
        if !own.is_empty() {
            let standings: Vec<_> = own.iter().map(|audited| audited.standing).collect();
            sentences.push(count_standings(&kind.to_string(), &standings));
        }
    }
    // A refuted statement is counted above, and not again as a proof.
    let has_gap = |own: &&Audited| own.proof == Proof::Gap && own.standing != Standing::Refuted;
    let gaps = audit.iter().filter(has_gap).count();
    if gaps > 0 {
        sentences
            .push(format!("{} with a gap, beside the refuted statements.", counted(gaps, "proof")));
    }
    let claims: Vec<_> =
        audit.iter().flat_map(|own| &own.steps).map(|step| step.standing).collect();
    sentences.push(count_standings("claim", &claims));
    if audit.iter().any(|audited| audited.standing == Standing::Derived) {
        sentences
            .push(format!("For a derived statement, {}.", wording::standing(Standing::Derived)));
    }
    sentences.extend(count_theorems(audit));
    sentences
}

fn count_defects(defects: &[Defect]) -> Option<String> {
    let share = |&severity: &Severity| {
        let count = defects.iter().filter(|own| own.finding().severity == Some(severity)).count();
        (count > 0).then(|| match severity {
            Severity::Result => format!("{count} in a result"),
            Severity::Proof => format!("{count} in a proof"),
            Severity::Typo | Severity::Quibble => counted(count, &severity.to_string()),
        })
    };
    let shares = Severity::ALL.iter().filter_map(share).collect();
    (!defects.is_empty()).then(|| sentence(counted(defects.len(), "distinct defect"), shares))
}

fn count_standings(noun: &str, standings: &[Standing]) -> String {
    let share = |standing: &Standing| {
        let count = standings.iter().filter(|&own| own == standing).count();
        (count > 0).then(|| format!("{count} {standing}"))
    };
    sentence(counted(standings.len(), noun), Standing::ALL.iter().filter_map(share).collect())
}

fn count_theorems(audit: &[Audited]) -> Option<String> {
    let named = audit.iter().filter(|audited| audited.statement.formal.is_some()).count();
    let checked = audit.iter().filter(|audited| audited.formal_checked).count();
    match (named, checked) {
        (0, _) => None,
        (_, 0) => Some(format!(
            "Entries that name a Coq theorem: {named}. Coq was not run, so no verdict here rests \
             on one."
        )),
        _ => Some(format!("Entries whose theorem Coq checked in this run: {checked}.")),
    }
}

fn sentence(total: String, shares: Vec<String>) -> String {
    if shares.is_empty() { format!("{total}.") } else { format!("{total}: {}.", shares.join(", ")) }
}
