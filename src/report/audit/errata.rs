//! The defects and their repairs, as Markdown.

use super::tally::tally;
use super::{evidence, wording};
use crate::audit::ledger::{Audited, Defect, Proof, Standing, Tested, defects};

/// A line break within an item of a list.
const NEW_LINE: &str = "\\\n  ";

/// A page that starts with `preface`, which is Markdown already.
pub fn errata(preface: &str, audit: &[Audited]) -> String {
    let defects = defects(audit);
    let mut blocks = vec![preface.trim_end().to_string()];
    let headlines = defects.iter().filter_map(|defect| defect.finding().headline.as_deref());
    blocks.extend(section("The main findings", "", headlines.map(plain)));
    blocks.extend(section("Totals", "", tally(audit).iter().map(|sentence| plain(sentence))));

    for group in defects.chunk_by(|a, b| a.finding().severity == b.finding().severity) {
        let severity = group[0].finding().severity;
        blocks.push(format!("## {}", wording::severity_heading(severity)));
        blocks.extend(severity.map(|severity| wording::severity(severity).to_string()));
        blocks.extend(group.iter().flat_map(describe));
    }

    let caveats =
        audit.iter().flat_map(|own| own.statement.caveats.iter().map(|text| about(own, text)));
    blocks.extend(section("Caveats", "No machine checks these remarks.", caveats));
    let obstacles = audit.iter().flat_map(|own| {
        own.obstacles.iter().map(|obstacle| about(own, &format!("Undecided, as {obstacle}.")))
    });
    blocks.extend(section("Undecided statements", "", obstacles));

    blocks.extend(["## Every statement".into(), statements(audit), legend(audit)]);
    blocks.join("\n\n") + "\n"
}

/// A heading, an introduction and a list, or nothing if the list is empty.
fn section(heading: &str, introduction: &str, items: impl Iterator<Item = String>) -> Vec<String> {
    let list = bullets(items);
    if list.is_empty() {
        return Vec::new();
    }
    let blocks = [format!("## {heading}"), introduction.into(), list];
    blocks.into_iter().filter(|block| !block.is_empty()).collect()
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn about(audited: &Audited, text: &str) -> String {
    format!("**{}.** {}", plain(&audited.statement.id), plain(text))
}

fn describe(defect: &Defect) -> Vec<String> {
    let statement = defect.owner.statement;
    let finding = defect.finding();
    let owner = plain(format!("{} {}", statement.id, statement.title).trim_end());
    let mut blocks = vec![format!("### {owner} (`{}`)", defect.refuted.step.id)];
    blocks.extend(finding.printed.iter().map(|text| format!("**Printed.** {}", plain(text))));
    blocks.extend(finding.correction.iter().map(|text| format!("**Correction.** {}", plain(text))));

    let repeats = defect.repeats.iter().map(|tested| {
        let item = item("Refuted by the same defect", tested);
        match &tested.step.finding.printed {
            Some(own) if Some(own) != finding.printed.as_ref() => {
                format!("{item}{NEW_LINE}Printed: {}", plain(own))
            }
            _ => item,
        }
    });
    let repairs = defect.repairs.iter().map(|tested| {
        item(&format!("{}, {}", wording::mending(tested.step), tested.standing), tested)
    });
    let refuted = std::iter::once(item("Refuted", defect.refuted));
    blocks.push(bullets(refuted.chain(repeats).chain(repairs)));
    blocks
}

fn item(label: &str, tested: &Tested) -> String {
    let step = tested.step;
    let mut lines = vec![format!("{label} (`{}`): {}", step.id, plain(&step.title))];
    lines.extend(evidence::claim(tested).map(|claim| format!("`{claim}`")));

    let mut prose =
        Vec::from_iter(evidence::witness_text(tested).map(|at| format!("Witness: `{at}`.")));
    prose.extend(evidence::details(tested).iter().chain(&step.note).map(|text| plain(text)));
    if !prose.is_empty() {
        lines.push(prose.join(" "));
    }
    lines.join(NEW_LINE)
}

fn statements(audit: &[Audited]) -> String {
    let mut table =
        "| Statement | Verdict | Printed proof | Coq theorem |\n|---|---|---|---|".to_string();
    for audited in audit {
        let name = plain(&format!("{} {}", audited.statement.id, wording::title(audited)));
        let mut proof = match (audited.proof, audited.severity()) {
            (_, Some(severity)) if audited.standing == Standing::Refuted => {
                format!("gap ({severity})")
            }
            (Proof::Gap, _) => "gap".into(),
            (Proof::NoGapFound, _) => "no gap found".into(),
        };
        if audited.rests_on_gap() {
            proof += &format!("; rests on a gap in {}", plain(&audited.gaps_below.join(", ")));
        }
        let formal = plain(audited.statement.formal.as_deref().unwrap_or_default());
        table += &format!("\n| {name} | {} | {proof} | {formal} |", audited.standing);
    }
    table
}

fn legend(audit: &[Audited]) -> String {
    let is_used = |standing: &&Standing| audit.iter().any(|audited| audited.standing == **standing);
    let meaning = |standing: &Standing| format!("`{standing}`: {}.", wording::standing(*standing));
    let rests = "A proof rests on a gap if it uses a statement that has one, directly or not.";
    let rests = audit.iter().any(Audited::rests_on_gap).then(|| rests.to_string());
    bullets(Standing::ALL.iter().filter(is_used).map(meaning).chain(rests))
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
