//! A statement's verdicts, from those on its steps and on the statements that it needs.

use super::statement::Statement;
use super::verdicts::{Audited, Obstacle, Tested};
use super::words::{Proof, Role, Standing};

/// The first standing whose condition the statement meets, or else what keeps it undecided.
pub fn standing<'a>(
    statement: &Statement,
    steps: &[Tested<'a>],
    needs: &[&Audited<'a>],
) -> Result<Standing, Vec<Obstacle<'a>>> {
    if with_role(steps, &[Role::Statement, Role::Instance]).any(Tested::is_refuted) {
        return Ok(Standing::Refuted);
    }
    let mut obstacles = Vec::new();
    if let Some(own) = with_role(steps, &[Role::Statement]).next() {
        match short_of_proved(own) {
            None => return Ok(Standing::Proved),
            // A statement about nothing is a mistake in the ledger, which no other evidence excuses.
            Some(empty @ Obstacle::EmptyDomain(_)) => return Err(vec![empty]),
            Some(obstacle) => obstacles.push(obstacle),
        }
    }
    if statement.assumed.is_some() {
        return Ok(Standing::Assumed);
    }

    let has_step = with_role(steps, &[Role::Step]).next().is_some();
    match (has_step, statement.relies_on.is_empty()) {
        (true, false) => match short_of_derived(steps, needs) {
            none if none.is_empty() => return Ok(Standing::Derived),
            some => obstacles.extend(some),
        },
        (true, true) => obstacles.push(Obstacle::NoRelies),
        (false, false) => obstacles.push(Obstacle::NoStep),
        (false, true) => {}
    }

    if with_role(steps, &[Role::Instance]).next().is_some() {
        match short_of_checked(steps) {
            none if none.is_empty() => return Ok(Standing::Checked),
            some => obstacles.extend(some),
        }
    }
    Err(if obstacles.is_empty() { vec![Obstacle::NoEvidence] } else { obstacles })
}

/// A false statement has no proof, however slight its defect.
pub fn proof(standing: Standing, steps: &[Tested]) -> Proof {
    if standing == Standing::Refuted || steps.iter().any(Tested::is_gap) {
        Proof::Gap
    } else {
        Proof::NoGapFound
    }
}

fn with_role<'s, 'a>(
    steps: &'s [Tested<'a>],
    roles: &'s [Role],
) -> impl Iterator<Item = &'s Tested<'a>> {
    steps.iter().filter(|tested| roles.contains(&tested.step.role))
}

/// Why the step is not known to hold on a domain that has a point.
fn short_of_proved<'a>(tested: &Tested<'a>) -> Option<Obstacle<'a>> {
    match tested.standing {
        _ if tested.is_vacuous() => Some(Obstacle::EmptyDomain(tested.step)),
        Standing::Proved => None,
        Standing::Checked => Some(Obstacle::OnlyChecked(tested.step)),
        Standing::Refuted => Some(Obstacle::Unrepaired(tested.step)),
        _ => Some(Obstacle::Undecided(tested.step)),
    }
}

/// A derivation needs each line proved or repaired, and each premise true for all parameters.
fn short_of_derived<'a>(steps: &[Tested<'a>], needs: &[&Audited<'a>]) -> Vec<Obstacle<'a>> {
    let lines = with_role(steps, &[Role::Step, Role::Hypothesis])
        .filter(|line| !is_repaired(line, steps))
        .filter_map(short_of_proved);
    let premises = needs
        .iter()
        .filter(|needed| !matches!(needed.standing, Standing::Proved | Standing::Derived))
        .map(|needed| Obstacle::Needs(&needed.statement.id, needed.standing));
    lines.chain(premises).collect()
}

/// The repairs of a line are the parts of one argument, so all of them must be proved.
fn is_repaired(line: &Tested, steps: &[Tested]) -> bool {
    let mut repairs =
        with_role(steps, &[Role::Repair]).filter(|repair| repair.mends(line)).peekable();
    line.is_refuted()
        && repairs.peek().is_some()
        && repairs.all(|repair| short_of_proved(repair).is_none())
}

fn short_of_checked<'a>(steps: &[Tested<'a>]) -> Vec<Obstacle<'a>> {
    with_role(steps, &[Role::Instance])
        .filter(|instance| instance.standing != Standing::Checked)
        .filter_map(short_of_proved)
        .collect()
}
