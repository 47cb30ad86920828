//! The audit on a terminal.

use std::fmt::{self, Display, Formatter};

use super::tally::tally;
use super::{evidence, wording};
use crate::audit::ledger::{Audited, Proof, Role, Tested, defects};
use crate::report::columns::write_columns;

/// The main findings, a line for each statement, the totals, and every unexpected verdict.
pub struct Summary<'a>(pub &'a [Audited<'a>]);

/// One statement in full.
pub struct Explanation<'a>(pub &'a Audited<'a>);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let audit = self.0;
        write_headlines(audit, f)?;
        write_table(audit, f)?;
        writeln!(f, "\n{}", tally(audit).join("\n"))?;
        if audit.iter().all(Audited::is_as_recorded) {
            return writeln!(
                f,
                "Every verdict is the expected one. `--only ID` explains an entry."
            );
        }
        audit.iter().try_for_each(|audited| write_surprises(audited, f))
    }
}

fn write_headlines(audit: &[Audited], f: &mut Formatter) -> fmt::Result {
    let defects = defects(audit);
    let headlines: Vec<_> =
        defects.iter().filter_map(|own| own.finding().headline.as_ref()).collect();
    if headlines.is_empty() {
        return Ok(());
    }
    writeln!(f, "The main findings:")?;
    headlines.iter().try_for_each(|headline| writeln!(f, "- {headline}"))?;
    writeln!(f)
}

fn write_table(audit: &[Audited], f: &mut Formatter) -> fmt::Result {
    let head = ["id", "statement", "proof", "own defect", "Coq theorem", ""].map(String::from);
    let row = |audited: &Audited| {
        let proof = match audited.proof {
            Proof::NoGapFound if audited.rests_on_gap() => "rests-on-gap".into(),
            proof => proof.to_string(),
        };
        [
            audited.statement.id.clone(),
            audited.standing.to_string(),
            proof,
            audited.severity().map(|severity| severity.to_string()).unwrap_or_default(),
            audited.statement.formal.clone().unwrap_or_default(),
            wording::title(audited),
        ]
    };
    write_columns(f, &Vec::from_iter(std::iter::once(head).chain(audit.iter().map(row))))
}

/// A line for each verdict that is not the expected one.
fn write_surprises(audited: &Audited, f: &mut Formatter) -> fmt::Result {
    let statement = audited.statement;
    let steps: Vec<_> = audited.steps.iter().filter(|tested| !tested.is_as_recorded()).collect();
    // A statement's own claim has the statement's id, so one line serves for both.
    let is_told_below = steps.iter().any(|tested| tested.step.role == Role::Statement);
    if !audited.stands_as_recorded() && !is_told_below {
        let standing = statement.recorded.map(|standing| standing.to_string());
        let proof = statement.recorded_proof.map(|proof| proof.to_string());
        let recorded = standing.into_iter().chain(proof).reduce(|first, next| first + ", " + &next);
        let found = format!("{} is {}, {}", statement.id, audited.standing, audited.proof);
        write_surprise(&found, recorded, f)?;
    }
    for tested in steps {
        let mut found = format!("{} is {}", tested.step.id, tested.standing);
        if let Some(witness) = evidence::witness_text(tested) {
            found += &format!(" at {witness}");
        }
        if tested.is_vacuous() {
            found += ", with an empty domain";
        }
        write_surprise(&found, tested.step.recorded, f)?;
    }
    Ok(())
}

fn write_surprise(found: &str, recorded: Option<impl Display>, f: &mut Formatter) -> fmt::Result {
    match recorded {
        Some(recorded) => writeln!(f, "CHANGED: {found}; the ledger records {recorded}"),
        None => writeln!(f, "NOT SHOWN TRUE: {found}"),
    }
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let audited = self.0;
        let statement = audited.statement;
        writeln!(f, "{}", format!("{}  {}", statement.id, wording::title(audited)).trim_end())?;
        if let Some(says) = &statement.says {
            writeln!(f, "  {says}")?;
        }
        let standing = audited.standing;
        write_fields(f, "statement", [format!("{standing}: {}", wording::standing(standing))])?;
        write_fields(f, "because", &audited.obstacles)?;
        write_fields(f, "assumed", &statement.assumed)?;
        write_fields(f, "theorem", wording::formal(audited))?;
        write_fields(f, "proof", [audited.proof])?;
        write_fields(f, "gaps below", listed(&audited.gaps_below))?;
        write_fields(f, "needs", listed(&statement.needs))?;
        write_fields(f, "used by", listed(&audited.used_by))?;
        write_fields(f, "relies on", &statement.relies_on)?;
        write_fields(f, "caveat", &statement.caveats)?;
        audited.steps.iter().try_for_each(|tested| write_step(tested, f))?;
        if !audited.is_as_recorded() {
            writeln!(f)?;
        }
        write_surprises(audited, f)
    }
}

fn write_fields(
    f: &mut Formatter,
    name: &str,
    values: impl IntoIterator<Item = impl Display>,
) -> fmt::Result {
    values.into_iter().try_for_each(|value| writeln!(f, "  {:12}{value}", format!("{name}:")))
}

fn listed(ids: &[impl std::borrow::Borrow<str>]) -> Option<String> {
    (!ids.is_empty()).then(|| ids.join(", "))
}

fn write_step(tested: &Tested, f: &mut Formatter) -> fmt::Result {
    let step = tested.step;
    write!(f, "\n{:9}  {} {}", tested.standing, step.role, step.id)?;
    if !step.repairs.is_empty() {
        write!(f, ", in place of {}", step.repairs.join(", "))?;
    }
    writeln!(f)?;

    let mut lines = Vec::from_iter((!step.title.is_empty()).then(|| step.title.clone()));
    lines.extend(evidence::claim(tested).map(ToString::to_string));
    lines.extend(evidence::witness_text(tested).map(|witness| format!("Witness: {witness}.")));
    lines.extend(evidence::details(tested));
    if let Some(finding) = tested.finding() {
        lines.extend(finding.severity.map(|severity| format!("Severity: {severity}.")));
        lines.extend(finding.printed.iter().map(|printed| format!("Printed: {printed}")));
        lines.extend(finding.same_as.iter().map(|id| format!("The same defect as {id}.")));
        lines.extend(finding.correction.iter().map(|text| format!("Correction: {text}")));
    }
    lines.extend(step.note.clone());
    lines.iter().try_for_each(|line| writeln!(f, "{:11}{line}", ""))
}
