//! The sentences that explain a verdict, which every form of the report shares.

use crate::audit::ledger::{Audited, Kind, Role, Severity, Standing, Step};

/// What a statement's verdict does and does not establish.
pub fn standing(standing: Standing) -> &'static str {
    match standing {
        Standing::Proved => "true for all parameters, by the machine alone",
        Standing::Derived => {
            "its inequalities are proved for all parameters, or are false and have proved repairs, \
             but the reasoning that joins them is unchecked"
        }
        Standing::Checked => "true on the listed instances, and no more",
        Standing::Refuted => "false as printed, with a certified witness",
        Standing::Assumed => "cited, or about complexity classes or limits",
        Standing::Undecided => "neither shown nor refuted",
    }
}

/// The heading above the defects of one severity.
pub fn severity_heading(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Result) => "Defects that change a result",
        Some(Severity::Proof) => "Gaps in a proof",
        Some(Severity::Typo) => "Typos",
        Some(Severity::Quibble) => "Quibbles",
        None => "Refuted claims",
    }
}

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Result => "These change what a reader would compute or cite.",
        Severity::Proof => "The statement stands, but its printed proof needs a further argument.",
        Severity::Typo => "The correction is evident, and changes nothing else.",
        Severity::Quibble => "These are false only on a literal reading that nobody intends.",
    }
}

/// The statement's title, which says so if it is not one of the paper's results.
pub fn title(audited: &Audited) -> String {
    let title = &audited.statement.title;
    match audited.statement.kind {
        Kind::Statement => title.clone(),
        Kind::Definition => format!("{title} (a definition)"),
        Kind::Addition => format!("{title} (not in the paper)"),
    }
}

/// The name of the statement's Coq theorem, and whether Coq has checked it.
pub fn formal(audited: &Audited) -> Option<String> {
    let name = audited.statement.formal.as_ref()?;
    Some(match audited.formal_checked {
        true => format!("{name}, which Coq checked in this run"),
        false => format!("{name} (Coq was not run)"),
    })
}

/// What a step that stands in for another one is.
pub fn mending(step: &Step) -> &'static str {
    match step.role {
        Role::Repair => "Repair",
        Role::Example => "The correction on one case",
        _ => "Remark",
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
