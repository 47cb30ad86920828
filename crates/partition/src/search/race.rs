//! Lets two engines work on one level, the likelier one with most of the steps.
//!
//! Shares are counted in steps, and the favourite wins ties, so the winner does not depend on
//! the threads.

use std::sync::Arc;

use super::level::{Engine, Keep, Level};
use super::pipeline::Variables;
use super::problem::{Cost, Problem};
use super::sets::Sets;
use super::tree::Tree;
use orthant_cnf::Assignment;
use orthant_numeric::budget::{Budget, Limit};

/// The rival's first steps, which settle most small structured formulas.
const RIVAL_HEAD_START: u64 = 1 << 16;
/// The favourite's steps for each of the rival's. Where the tree is the right engine at all, it
/// is a thousand times faster. Where it is the favourite, it nearly always wins, except that wide
/// clauses are seldom random.
const STEPS_PER_RIVAL_TREE_STEP: u64 = 8;
const STEPS_PER_RIVAL_SETS_STEP: u64 = 16;
const STEPS_PER_RIVAL_SETS_STEP_IF_WIDE: u64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tree,
    Sets,
}

struct Runner {
    kind: Kind,
    /// The limit instead, once it has met one that more steps do not lift.
    engine: Result<Box<dyn Engine>, Limit>,
    granted: u64,
    spent: u64,
}

impl Runner {
    fn run(&mut self, steps: u64, budget: &Budget) -> Option<(Kind, Level)> {
        self.granted = self.granted.saturating_add(steps);
        let mut meter = budget.with_steps_exactly(self.granted.checked_sub(self.spent)?).meter();
        let outcome = self.engine.as_mut().ok()?.advance(&mut meter);
        self.spent += meter.spent();
        if let Err(limit @ (Limit::Memory | Limit::Depth)) = outcome {
            self.engine = Err(limit);
        }
        Some((self.kind, outcome.ok()?))
    }
}

pub struct Race {
    favourite: Runner,
    rival: Runner,
    steps_per_rival_step: u64,
}

impl Race {
    pub fn new(
        problem: &Arc<Problem>,
        bound: Cost,
        variables: Variables,
        keep: Keep,
        favourite: Kind,
    ) -> Self {
        let runner = |kind, engine| Runner { kind, engine, granted: 0, spent: 0 };
        let tree = Tree::new(problem, bound, keep).ok_or(Limit::Memory);
        let tree = runner(Kind::Tree, tree.map(|tree| Box::new(tree) as _));
        let sets = runner(Kind::Sets, Ok(Box::new(Sets::new(problem, bound, variables, keep))));
        let (favourite, rival, steps_per_rival_step) = match favourite {
            Kind::Sets => (sets, tree, STEPS_PER_RIVAL_TREE_STEP),
            Kind::Tree if problem.wide.is_empty() => (tree, sets, STEPS_PER_RIVAL_SETS_STEP),
            Kind::Tree => (tree, sets, STEPS_PER_RIVAL_SETS_STEP_IF_WIDE),
        };
        let rival = Runner { granted: RIVAL_HEAD_START, ..rival };
        Self { favourite, rival, steps_per_rival_step }
    }

    /// Runs for about `steps`, and returns the level with its winner if it is complete.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Option<(Kind, Level)>, Limit> {
        let Self { favourite, rival, steps_per_rival_step } = self;
        let share = match (&favourite.engine, &rival.engine) {
            (Err(Limit::Memory), Err(limit)) | (Err(limit), Err(_)) => return Err(*limit),
            (Err(_), _) => steps,
            _ => steps / *steps_per_rival_step,
        };
        let (rival_budget, cancellation) = budget.cancellable();
        let mut lead = || favourite.run(steps, budget).inspect(|_| cancellation.cancel());
        // Most small formulas are done in the first turn, before the rival is worth a thread.
        if rival.spent == 0 {
            return Ok(lead().or_else(|| rival.run(share, budget)));
        }
        let (first, second) = rayon::join(lead, || rival.run(share, &rival_budget));
        Ok(first.or(second))
    }

    /// The engines that are still running.
    fn engines(&mut self) -> impl Iterator<Item = &mut Box<dyn Engine>> {
        [&mut self.favourite, &mut self.rival].into_iter().flat_map(|runner| &mut runner.engine)
    }

    pub fn take_found(&mut self) -> Vec<Assignment> {
        self.engines().flat_map(|engine| engine.take_found()).collect()
    }

    pub fn suggest(&mut self, model: &Assignment) {
        self.engines().for_each(|engine| engine.suggest(model));
    }

    /// Whether the engine with most of the steps looks like completing the level.
    pub fn is_promising(&self) -> bool {
        let leader = self.favourite.engine.as_ref().or(self.rival.engine.as_ref());
        leader.is_ok_and(|engine| engine.is_promising())
    }

    /// The steps that the engines have taken.
    pub fn steps(&self) -> u64 {
        self.favourite.spent + self.rival.spent
    }

    pub fn has_gone_too_deep(&self) -> bool {
        [&self.favourite, &self.rival].iter().any(|r| matches!(r.engine, Err(Limit::Depth)))
    }
}
