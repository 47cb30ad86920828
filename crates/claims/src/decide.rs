//! Decides one statement, by turns of looking for a counterexample and for a proof.

use crate::decision::Decision;
use crate::derivation::{Derivation, Progress};
use crate::goals::{self, LEAST_BITS};
use crate::guess::Sampler;
use crate::refute::{Effort, Refuter};
use crate::work;
use orthant_checker::certificate::Certificate;
use orthant_checker::certificate::claim::{Comparison, Statement};
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Goal, Term};
use orthant_numeric::budget::{Budget, Limit};

/// The work on a proof before a thorough search for a counterexample. Most true claims need less.
const FIRST_WORK: u64 = 1_000_000;
/// The work for showing that a proved claim has no point, which only earns a warning.
const WORK_ON_EMPTINESS: u64 = 250_000;
/// A domain in which none of so many points is found may be empty.
const POINTS_FOR_EMPTINESS: usize = 20;
/// The highest precision to start from, which leaves room to raise it.
const MAX_FIRST_BITS: u32 = MAX_BITS / 4;

pub fn decide(statement: &Statement, budget: &Budget) -> Decision {
    work::on_own_thread(budget, || take_turns(statement, budget))
        .unwrap_or_else(|error| Decision::not_tried(error, Some(Limit::Memory)))
}

fn take_turns(statement: &Statement, budget: &Budget) -> Decision {
    let opened = Derivation::new(statement, None, LEAST_BITS)
        .and_then(|rough| Derivation::new(statement, None, precision(&rough.goals)));
    let mut derivation = match opened {
        Ok(derivation) => derivation,
        Err(reason) => return Decision::not_tried(reason, budget.check_time().err()),
    };
    let goals = derivation.goals.clone();
    let mut refuters: Vec<_> = goals.iter().map(|goal| Refuter::new(statement, goal)).collect();
    let most = work::allowed();
    let turns = [
        (Effort::Quick, FIRST_WORK.min(most / 2)),
        (Effort::Thorough, most / 8),
        (Effort::Last, most),
    ];
    let mut failed = false;
    for (effort, share) in turns {
        if work::done() > most || work::is_late() {
            break;
        }
        let proved = derivation.hardest().map_or(0, |(index, _)| index);
        let unproved = refuters.iter_mut().zip(&goals).skip(proved);
        let mut doubtful = unproved.filter(|(_, goal)| goals::closing_step(goal).is_none());
        if let Some(refutation) = doubtful.find_map(|(refuter, _)| refuter.sample(effort)) {
            return Decision::refuted(statement, refutation);
        }
        let limit = (work::done() + share).min(most);
        while !failed {
            match derivation.run(limit) {
                Progress::Done(proof) => {
                    let vacuous = goals.last().is_some_and(|goal| is_vacuous(statement, goal));
                    return Decision::Proved { certificate: Certificate::Claim(*proof), vacuous };
                }
                Progress::Suspects(index, points) => {
                    let follow_up =
                        |refuter: &mut Refuter| points.iter().find_map(|p| refuter.follow_up(p));
                    if let Some(refutation) = refuters.get_mut(index).and_then(follow_up) {
                        return Decision::refuted(statement, refutation);
                    }
                }
                Progress::Paused => break,
                Progress::Failed => failed = true,
            }
        }
    }
    let limit = budget.check_time().err().or((!failed).then_some(Limit::Steps));
    // The description takes a few evaluations, which the deadline would leave without an answer.
    work::with_grace(|| Decision::undecided(statement, &derivation, limit))
}

/// Enough bits for the numbers that the goals mention, and for their squares.
fn precision(goals: &[Goal]) -> u32 {
    let longest = |term: &Term| {
        let numbers = term.parts().iter().map(|part| &part.coefficient);
        numbers.map(|q| q.numer().bits().max(q.denom().bits())).max().unwrap_or(0)
    };
    let mut most = 0;
    for goal in goals {
        let atoms = goal.atoms();
        let terms = atoms.iter().flat_map(|atom| atom.operands()).chain([goals::subject(goal)]);
        most = terms.map(longest).fold(most, u64::max);
    }
    (u64::from(LEAST_BITS) + 2 * most).next_multiple_of(32).min(MAX_FIRST_BITS.into()) as u32
}

/// Whether the hypotheses are shown to contradict each other.
fn is_vacuous(statement: &Statement, goal: &Goal) -> bool {
    if !goal.domain.empty && !Sampler::new(&goal.domain).points(POINTS_FOR_EMPTINESS).is_empty() {
        return false;
    }
    let conclusion = Comparison("0".into(), ">".into(), "0".into());
    let absurd = Statement { conclusion, ..statement.clone() };
    Derivation::new(&absurd, None, goal.domain.at.bits())
        .is_ok_and(|mut derivation| derivation.complete(WORK_ON_EMPTINESS).is_some())
}
