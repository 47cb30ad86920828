//! Lets two engines work on one level, the likelier one with most of the steps.
//!
//! Shares are counted in steps, and the favourite wins ties, so the winner does not depend on
//! the threads.

use std::sync::Arc;

use super::problem::{Cost, Problem};
use super::sets::Sets;
use super::tree::Tree;
use super::{Engine, Keep, Level};
use orthant_cnf::Assignment;
use orthant_numeric::budget::{Budget, Limit};

/// The rival's first steps, which settle most small structured formulas.
const RIVAL_HEAD_START: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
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

pub(super) struct Race {
    favourite: Runner,
    rival: Runner,
}

impl Race {
    pub fn new(problem: &Arc<Problem>, bound: Cost, keep: Keep, favourite: Kind) -> Self {
        let runner = |kind, engine| Runner { kind, engine, granted: 0, spent: 0 };
        let tree = Tree::new(problem, bound, keep).ok_or(Limit::Memory);
        let tree = runner(Kind::Tree, tree.map(|tree| Box::new(tree) as _));
        let sets = runner(Kind::Sets, Ok(Box::new(Sets::new(problem, bound, keep))));
        let (favourite, rival) = if favourite == Kind::Tree { (tree, sets) } else { (sets, tree) };
        Self { favourite, rival: Runner { granted: RIVAL_HEAD_START, ..rival } }
    }

    pub fn has_tree(&self) -> bool {
        [&self.favourite, &self.rival].iter().any(|r| r.kind == Kind::Tree && r.engine.is_ok())
    }

    /// Runs for about `steps`, and returns the level with its winner if it is complete.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Option<(Kind, Level)>, Limit> {
        let Self { favourite, rival } = self;
        let share = match (&favourite.engine, &rival.engine) {
            (Err(Limit::Memory), Err(limit)) | (Err(limit), Err(_)) => return Err(*limit),
            (Err(_), _) => steps,
            // The tree is a thousand times faster where it is the right engine at all.
            _ if rival.kind == Kind::Tree => steps / 4,
            _ => steps / 16,
        };
        let (rival_budget, cancellation) = budget.cancellable();
        let lead = || favourite.run(steps, budget).inspect(|_| cancellation.cancel());
        // Most small formulas are done in the first turn, before the rival is worth a thread.
        let (first, second) = if rival.spent == 0 {
            ({ lead }(), rival.run(share, &rival_budget))
        } else {
            rayon::join(lead, || rival.run(share, &rival_budget))
        };
        Ok(first.or(second))
    }

    pub fn found(&self) -> Vec<Assignment> {
        let engines = [&self.favourite, &self.rival].into_iter().flat_map(|runner| &runner.engine);
        engines.flat_map(|engine| engine.found()).collect()
    }
}
