//! Proves or refutes claims.
//!
//! The search chooses steps, and the rules of [`orthant_checker::claim`] give their premises. A claim
//! is decided only when the checker has replayed the whole derivation from its statement.
//!
//! ```
//! use orthant_numeric::budget::Budget;
//! use orthant_claims as claim;
//! use orthant_expr::Claim;
//!
//! let claim = Claim::parse("forall int n >= 1: (1 + 1/n)^n <= e")?;
//! assert_eq!(claim::prove(&claim, &Budget::unlimited()).verdict(), "proved");
//! # Ok::<(), orthant_expr::SyntaxError>(())
//! ```

mod best;
mod cases;
mod cover;
mod decision;
mod derivation;
mod exists;
mod explain;
#[cfg(test)]
mod forward;
mod guess;
#[cfg(test)]
mod logic_tests;
mod moves;
mod outcome;
mod polynomial;
mod precise;
mod quadrature;
mod refute;
#[cfg(test)]
mod rule_tests;
mod search;
mod spell;
#[cfg(test)]
mod tests;
mod universal;
mod write;

pub use best::{Best, best};
pub use explain::{Side, where_defined};
pub use outcome::Outcome;

use self::decision::Decision;
use self::derivation::{Derivation, Progress};
use self::guess::Sampler;
use self::refute::{Effort, Refuter};
use orthant_checker::certificate::Certificate;
use orthant_checker::certificate::claim::{Comparison, Statement};
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Aim, Goal, Term};
use orthant_expr::Claim;
use orthant_numeric::budget::{Budget, Limit};

/// The operations of the kernel that one claim may take.
const MAX_WORK: u64 = 16_000_000;
/// The operations that go into a proof before a thorough search for a counterexample.
const FIRST_WORK: u64 = 1_000_000;
/// The steps of a [`Budget`] that one operation stands for.
const STEPS_PER_OPERATION: u64 = 25;
/// Enough for the deepest search on the deepest expression.
const STACK_BYTES: usize = 64 << 20;

/// Decides `claim` if it can. It gives up on each of the claim's cases after a few seconds' worth of
/// steps, whatever the budget.
pub fn prove(claim: &Claim, budget: &Budget) -> Outcome {
    if claim.unknowns.is_empty() {
        universal::prove(claim, budget)
    } else {
        exists::prove(claim, budget)
    }
}

/// Decides `statement` on a thread with enough stack.
fn search(statement: &Statement, budget: &Budget) -> Decision {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        match builder.spawn_scoped(scope, || decide(statement, budget)) {
            Ok(search) => search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Decision::not_tried(error, Some(Limit::Memory)),
        }
    })
}

fn work_allowed(budget: &Budget) -> u64 {
    MAX_WORK.min(budget.steps() / STEPS_PER_OPERATION)
}

fn decide(statement: &Statement, budget: &Budget) -> Decision {
    let opened = Derivation::new(statement, None, 64)
        .and_then(|rough| Derivation::new(statement, None, precision(&rough.goals)));
    let mut derivation = match opened {
        Ok(derivation) => derivation,
        Err(invalid) => return Decision::not_tried(invalid, None),
    };
    let goals = derivation.goals.clone();
    let mut refuters: Vec<Refuter> =
        goals.iter().map(|goal| Refuter::new(statement, goal, budget)).collect();
    let most = work_allowed(budget);
    let mut failed = false;
    for (effort, allowed) in [
        (Effort::Quick, FIRST_WORK.min(most / 2)),
        (Effort::Thorough, most / 8),
        (Effort::Last, most),
    ] {
        if derivation.work() > most {
            break;
        }
        let open = derivation.hardest().map_or(0, |(index, _)| index);
        let mut unsettled =
            refuters.iter_mut().zip(&goals).skip(open).filter(|(_, goal)| !goal.is_evident());
        if let Some(refutation) = unsettled.find_map(|(refuter, _)| refuter.sample(effort)) {
            return Decision::refuted(statement, refutation);
        }
        let limit = (derivation.work() + allowed).min(most);
        while !failed {
            match derivation.run(limit, budget) {
                Progress::Done(proof) => {
                    let vacuous =
                        goals.last().is_some_and(|goal| is_empty(statement, goal, budget));
                    return Decision::Proved { certificate: Certificate::Claim(proof), vacuous };
                }
                Progress::Suspects(index, points) => {
                    let refuter = refuters.get_mut(index);
                    if let Some(refutation) =
                        refuter.and_then(|r| points.iter().find_map(|point| r.follow_up(point)))
                    {
                        return Decision::refuted(statement, refutation);
                    }
                }
                Progress::Paused => break,
                Progress::Failed => failed = true,
            }
        }
    }
    let limit = budget.check_time().err().or((!failed).then_some(Limit::Steps));
    Decision::undecided(statement, &derivation, limit)
}

/// Enough bits for the numbers that the goals mention, and for their squares.
fn precision(goals: &[Goal]) -> u32 {
    let size = |term: &Term| {
        let numbers = term.parts().iter().map(|part| &part.coefficient);
        numbers.map(|q| q.numer().bits().max(q.denom().bits())).max().unwrap_or(0)
    };
    let mut most = 0;
    for goal in goals {
        let own = if let Aim::Sign(fact) = &goal.aim { size(&fact.term) } else { 0 };
        let inner = goal.atoms().iter().flat_map(|atom| atom.operands().map(size)).max();
        most = most.max(own).max(inner.unwrap_or(0));
    }
    (64 + 2 * most).next_multiple_of(32).min((MAX_BITS / 4).into()) as u32
}

/// Whether the hypotheses are shown to contradict each other.
fn is_empty(statement: &Statement, goal: &Goal, budget: &Budget) -> bool {
    let absurd = Statement {
        conclusion: Comparison("0".into(), ">".into(), "0".into()),
        ..statement.clone()
    };
    let refuted =
        |mut derivation: Derivation| derivation.complete(FIRST_WORK / 4, budget).is_some();
    (goal.domain.empty || Sampler::new(&goal.domain).points(20).is_empty())
        && Derivation::new(&absurd, None, goal.domain.at.bits()).is_ok_and(refuted)
}
