//! The refuted claims and their repairs, as Markdown.

use super::{LEGEND, details, tally, witness_text};
use crate::audit::ledger::{Audited, Evidence, Proof, Role, Standing, Tested};

/// A page that starts with `preface`, which is Markdown already.
pub fn errata(preface: &str, audit: &[Audited]) -> String {
    let mut blocks = vec![preface.trim_end().to_string(), tally(audit).join(" ")];
    let row = |&(standing, meaning): &(Standing, &str)| {
        let own = audit.iter().filter(|audited| audited.standing == standing);
        let name = |audited: &Audited| match (plain(&audited.statement.id), audited.proof) {
            (id, Proof::Gap) => format!("**{id}**"),
            (id, Proof::NoGapFound) => id,
        };
        let names: Vec<_> = own.map(name).collect();
        (!names.is_empty()).then(|| format!("\n| {standing} | {meaning} | {} |", names.join(", ")))
    };
    let head =
        "| Verdict | Meaning | Statements (bold: the printed proof has a gap) |\n|---|---|---|";
    blocks.push(head.to_string() + &LEGEND.iter().filter_map(row).collect::<String>());
    for audited in audit.iter().filter(|audited| audited.steps.iter().any(Tested::is_refuted)) {
        let Audited { statement, standing, proof, steps, .. } = audited;
        blocks.push(format!("## {} {}", plain(&statement.id), plain(&statement.title)));
        blocks.extend(statement.says.as_deref().map(plain));
        blocks.push(format!("Statement: {standing}. Proof: {proof}."));
        blocks.extend(steps.iter().filter(|tested| tested.is_finding()).map(item));
    }
    blocks.join("\n\n") + "\n"
}

fn item(tested: &Tested) -> String {
    let Tested { step, standing, evidence } = tested;
    let label = match (&step.repairs[..], step.role) {
        ([], Role::Remark) => "Refuted, as an aside".into(),
        ([], Role::Hypothesis) => "Unmet hypothesis".into(),
        ([], _) => "Refuted".into(),
        (mended, _) => format!("Repair of {}, {standing}", plain(&mended.join(" and "))),
    };
    let mut lines = vec![format!("- **{label}** (`{}`): {}", step.id, plain(&step.title))];
    if let Evidence::Prover(claim, _) = evidence {
        lines.push(format!("`{claim}`"));
    }
    let witness = witness_text(tested).map(|witness| format!("Witness: `{witness}`."));
    let prose = details(tested).into_iter().chain(step.note.clone()).map(|text| plain(&text));
    let prose: Vec<_> = witness.into_iter().chain(prose).collect();
    lines.extend((!prose.is_empty()).then(|| prose.join(" ")));
    lines.join("\\\n  ")
}

/// Text that Markdown shows as it is.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|&~$#".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
