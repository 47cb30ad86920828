//! The audit on a terminal.

use std::fmt::{self, Display, Formatter};

use super::{details, tally, witness_text};
use crate::audit::ledger::{Audited, Evidence, Role, Tested};

/// A line for each statement, the totals, and every verdict that is not the recorded one.
pub struct Summary<'a>(pub &'a [Audited<'a>]);

/// One statement in full.
pub struct Explanation<'a>(pub &'a Audited<'a>);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let width = self.0.iter().map(|a| a.statement.id.chars().count()).fold(2, usize::max);
        writeln!(f, "{:width$}  statement  proof         steps  refuted", "id")?;
        for Audited { statement, standing, proof, steps, .. } in self.0 {
            let steps = || steps.iter().filter(|tested| tested.step.role != Role::Remark);
            let (all, refuted) = (steps().count(), steps().filter(|t| t.is_refuted()).count());
            let (id, title) = (&statement.id, &statement.title);
            let line =
                format!("{id:width$}  {standing:9}  {proof:12}  {all:5}  {refuted:7}  {title}");
            writeln!(f, "{}", line.trim_end())?;
        }
        writeln!(f, "\n{}", tally(self.0).join("\n"))?;
        if self.0.iter().all(Audited::is_as_recorded) {
            return writeln!(
                f,
                "Every verdict is the recorded one. `--only ID` explains an entry."
            );
        }
        self.0.iter().try_for_each(|audited| surprises(audited, f))
    }
}

fn surprises(audited: &Audited, f: &mut Formatter) -> fmt::Result {
    let Audited { statement, standing, proof, steps, .. } = audited;
    let mut changed = steps.iter().filter(|tested| !tested.is_as_recorded()).peekable();
    let is_told_below = changed.peek().is_some_and(|tested| tested.step.role == Role::Statement);
    if !audited.stands_as_recorded() && !is_told_below {
        let words = [
            statement.recorded.map(|s| s.to_string()),
            statement.recorded_proof.map(|p| p.to_string()),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        let recorded = if words.is_empty() { "no verdict".into() } else { words.join(", ") };
        writeln!(
            f,
            "CHANGED: {} is {standing}, {proof}; the ledger records {recorded}",
            statement.id
        )?;
    }
    changed.try_for_each(|tested| {
        let Tested { step, standing, .. } = tested;
        let place = witness_text(tested).map_or(String::new(), |witness| format!(" at {witness}"));
        writeln!(
            f,
            "CHANGED: {} is {standing}{place}; the ledger records {}",
            step.id, step.recorded
        )
    })
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Audited { statement, standing, proof, steps, .. } = self.0;
        writeln!(f, "{}", format!("{}  {}", statement.id, statement.title).trim_end())?;
        statement.says.iter().try_for_each(|says| writeln!(f, "  {says}"))?;
        writeln!(f, "  statement: {standing}\n  proof:     {proof}")?;
        statement.assumed.iter().try_for_each(|why| writeln!(f, "  assumed:   {why}"))?;
        if !statement.needs.is_empty() {
            writeln!(f, "  needs:     {}", statement.needs.join(", "))?;
        }
        statement.relies_on.iter().try_for_each(|fact| writeln!(f, "  relies on: {fact}"))?;
        for tested in steps {
            let Tested { step, standing, evidence } = tested;
            write!(f, "\n{standing:9}  {} {}", step.role, step.id)?;
            if !step.repairs.is_empty() {
                write!(f, ", in place of {}", step.repairs.join(" and "))?;
            }
            writeln!(f)?;
            let claim = match evidence {
                Evidence::Prover(claim, _) => Some(claim.to_string()),
                Evidence::Trials(_) => None,
            };
            let title = (!step.title.is_empty()).then(|| step.title.clone());
            let witness = witness_text(tested).map(|witness| format!("Witness: {witness}."));
            let lines = [title, claim, witness].into_iter().flatten().chain(details(tested));
            lines.chain(step.note.clone()).try_for_each(|line| writeln!(f, "{:11}{line}", ""))?;
        }
        if !self.0.is_as_recorded() {
            writeln!(f)?;
        }
        surprises(self.0, f)
    }
}
