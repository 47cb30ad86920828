//! Finds every assignment up to a cost, with the clauses that it violates.
//!
//! None of this depends on α or β, and none of it sees a SAT solver. Cost is raised one level at a
//! time. Two engines race for each level: `tree` suits random formulas and `sets` structured ones.

mod census;
mod circuit;
mod count;
mod learner;
mod problem;
mod race;
mod record;
mod sets;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::sync::Arc;

pub use census::Census;
pub use census::Group;
use circuit::Circuit;
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::{Budget, Limit, Meter};
use problem::{ClauseId, Problem};
pub use problem::{Cost, cost_of};
use race::{Kind, Race};
use walk::Walk;

const FIRST_TURN_STEPS: u64 = 200_000;
/// Beyond this size a problem leaves the processor's caches, and a step takes longer.
const CACHED_SIZE: u64 = 500_000;

/// How much of its work a search remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The assignments found.
    Orthants,
    /// Also why there are no others, for a certificate.
    Proof,
}

/// Assignments that all violate the same clauses.
struct Leaf {
    violated: Vec<ClauseId>,
    circuit: Circuit,
}

/// Why a level's leaves hold all its assignments.
enum Evidence {
    /// None was kept.
    None,
    Tree(Vec<tree::Step>),
    /// The lemmas behind each leaf.
    Sets(Vec<String>),
    /// The caller has a refutation.
    NoModel,
}

/// All the assignments up to one cost.
struct Level {
    leaves: Vec<Leaf>,
    evidence: Evidence,
}

trait Engine: Send + Sync {
    /// Works until the level is complete. After a limit, another call goes on.
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit>;

    /// A few of the assignments found so far.
    fn found(&self) -> Vec<Assignment>;
}

/// A search that can be stopped by a budget and taken up again.
///
/// ```
/// use orthant_partition::search::{Keep, Search};
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
///
/// let (formula, budget) = (Formula::from_dimacs(3, [[1, 2, -3]]), Budget::unlimited());
/// let mut search = Search::new(&formula, Keep::Orthants, &budget)?;
/// search.count(&mut budget.meter())?;
/// assert_eq!(search.census().models(), Some(7u8.into()));
/// # Ok::<(), orthant_numeric::budget::Limit>(())
/// ```
pub struct Search<'a> {
    formula: &'a Formula,
    problem: Arc<Problem>,
    keep: Keep,
    census: Census,
    favourite: Kind,
    is_mostly_ternary: bool,
    /// The work on the next level, and the steps of its next turn.
    race: Option<(Race, u64)>,
    walk: Option<Walk>,
}

impl<'a> Search<'a> {
    /// A search that knows nothing yet.
    pub fn new(formula: &'a Formula, keep: Keep, budget: &Budget) -> Result<Self, Limit> {
        let clauses = formula.clauses();
        budget.check_memory(Problem::bytes(formula.variables(), clauses.len()))?;
        let proper = clauses.iter().map(|clause| &clause[..]).filter(|clause| !clause.is_empty());
        let problem = Arc::new(Problem::new(formula.variables(), proper));
        let [_, _, binary, ternary] = problem.widths();
        let is_mostly_ternary = ternary >= 4 * binary;
        let is_like_random = is_mostly_ternary && ternary >= 3 * formula.variables();
        Ok(Self {
            formula,
            keep,
            census: Census::new(clauses.len() - problem.triples.len()),
            favourite: if is_like_random { Kind::Tree } else { Kind::Sets },
            is_mostly_ternary,
            race: None,
            walk: None,
            problem,
        })
    }

    /// The formula.
    pub fn formula(&self) -> &'a Formula {
        self.formula
    }

    /// What is known so far.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Searches until it is known whether there is a model.
    pub fn decide(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        self.run_until(|census| census.is_satisfiable().is_some(), meter)
    }

    /// Searches until it is known whether there is no model, one, or more.
    pub fn settle(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        self.run_until(|census| census.has_unique_model().is_some(), meter)
    }

    /// Searches until the models are counted.
    pub fn count(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        self.run_until(|census| census.models().is_some(), meter)
    }

    /// Completes the next level of cost, if there is one.
    pub fn deepen(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let next = self.census.unlisted_cost;
        self.run_until(|census| next.is_none() || census.unlisted_cost != next, meter)
    }

    /// Takes in an assignment of all n variables that was found elsewhere.
    pub fn accept(&mut self, assignment: Assignment) {
        self.census.notice(&self.problem, assignment);
    }

    /// Takes the caller's word, which must rest on a checked refutation, that there is no model.
    pub fn accept_no_model(&mut self) {
        if self.census.is_satisfiable().is_none() {
            self.complete(0, Level { leaves: Vec::new(), evidence: Evidence::NoModel });
        }
    }

    fn run_until(
        &mut self,
        is_done: impl Fn(&Census) -> bool,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        while !is_done(&self.census) {
            meter.budget().check_time()?;
            meter.spend(1)?;
            let Some(bound) = self.census.unlisted_cost else { break };
            self.take_turn(bound, meter)?;
        }
        Ok(())
    }

    fn take_turn(&mut self, bound: Cost, meter: &mut Meter) -> Result<(), Limit> {
        let (race, turn) = self.race.get_or_insert_with(|| {
            let race = Race::new(&self.problem, bound, self.keep, self.favourite);
            (race, FIRST_TURN_STEPS.max(4 * self.problem.size()))
        });
        let steps = meter.left().clamp(1, *turn);
        *turn = turn.saturating_mul(2);
        meter.charge(steps);

        // On a random formula too large for the tree, only local search stands a chance.
        let wants_witness = self.census.witness.as_ref().is_none_or(|known| known.cost > bound);
        let is_walk_first = wants_witness && self.is_mostly_ternary && !race.has_tree();
        let slowdown = (1 + self.problem.size() / CACHED_SIZE).min(5);
        let outcome =
            race.run(steps / slowdown / if is_walk_first { 4 } else { 1 }, meter.budget());
        if let Ok(Some((winner, level))) = outcome {
            self.favourite = winner;
            self.complete(bound, level);
        } else {
            race.found().into_iter().for_each(|found| self.census.notice(&self.problem, found));
            if wants_witness {
                self.walk(if is_walk_first { steps } else { steps / 32 }, meter.budget());
            }
            outcome?;
        }
        if self.census.witness.is_none() {
            self.walk(self.problem.size() * 16, meter.budget());
        }
        Ok(())
    }

    fn complete(&mut self, bound: Cost, level: Level) {
        self.census.complete(&self.problem, bound, level);
        self.race = None;
    }

    fn walk(&mut self, steps: u64, budget: &Budget) {
        let walk = self.walk.get_or_insert_with(|| Walk::new(&self.problem));
        let goal = self.census.unlisted_cost.unwrap_or(Cost::MAX);
        let best = walk.run(&self.problem, goal, &mut budget.with_steps_exactly(steps).meter());
        self.accept(best);
    }
}
