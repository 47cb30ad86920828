//! Lets several engines work on one level, the likelier one with most of the steps.
//!
//! Shares are counted in steps, and the favourite wins ties, so the winner does not depend on
//! the threads.

use std::sync::Arc;

use super::level::{Engine, Keep, Level};
use super::pace::Backlog;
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
/// The 3-CNF form is only tried on small formulas, where this costs little.
const STEPS_PER_STEP_ON_THE_FORM: u64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tree,
    Sets,
    /// Sets on the 3-CNF form, while the others are on the clauses as read.
    SetsOnTheForm,
}

struct Runner {
    kind: Kind,
    /// The limit instead, once it has met one that more steps do not lift.
    engine: Result<Box<dyn Engine>, Limit>,
    /// The favourite's steps for each of its own.
    divisor: u64,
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
    /// The favourite comes first.
    runners: Vec<Runner>,
}

impl Race {
    pub fn new(
        problem: &Arc<Problem>,
        bound: Cost,
        variables: Variables,
        keep: Keep,
        favourite: Kind,
    ) -> Self {
        let tree = Tree::new(problem, bound, keep).ok_or(Limit::Memory);
        let tree = tree.map(|tree| Box::new(tree) as _);
        let sets = Ok(Box::new(Sets::new(problem, bound, variables, keep)) as _);
        let mut race = Self { runners: Vec::new() };
        if favourite == Kind::Tree {
            race.enter(Kind::Tree, tree, 1);
            let divisor = match problem.wide.is_empty() {
                true => STEPS_PER_RIVAL_SETS_STEP,
                false => STEPS_PER_RIVAL_SETS_STEP_IF_WIDE,
            };
            race.enter(Kind::Sets, sets, divisor);
        } else {
            race.enter(Kind::Sets, sets, 1);
            race.enter(Kind::Tree, tree, STEPS_PER_RIVAL_TREE_STEP);
        }
        race
    }

    /// Also seeks the models in the 3-CNF form. Its added variables name the beginnings of the wide
    /// clauses, which makes some refutations far shorter, as of the pigeonhole principle.
    pub fn enter_form(&mut self, form: &Arc<Problem>, keep: Keep) {
        let sets = Box::new(Sets::new(form, 0, Variables::All, keep));
        self.enter(Kind::SetsOnTheForm, Ok(sets), STEPS_PER_STEP_ON_THE_FORM);
    }

    fn enter(&mut self, kind: Kind, engine: Result<Box<dyn Engine>, Limit>, divisor: u64) {
        let granted = if self.runners.is_empty() { 0 } else { RIVAL_HEAD_START };
        self.runners.push(Runner { kind, engine, divisor, granted, spent: 0 });
    }

    /// Runs for about `steps`, and returns the level with its winner if it is complete.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Option<(Kind, Level)>, Limit> {
        // The first that is still running leads. If none is, a lack of memory is the weaker reason,
        // since the tree gives it for every large problem.
        let Some(place) = self.runners.iter().position(|runner| runner.engine.is_ok()) else {
            return Err(if self.has_gone_too_deep() { Limit::Depth } else { Limit::Memory });
        };
        let (leader, rivals) = self.runners[place..].split_first_mut().expect("there is a leader");
        let is_first_turn = leader.spent == 0;
        let (rival_budget, cancellation) = budget.cancellable();
        let mut lead = || leader.run(steps, budget).inspect(|_| cancellation.cancel());
        let mut follow =
            || rivals.iter_mut().find_map(|rival| rival.run(steps / rival.divisor, &rival_budget));
        // Most small formulas are done in the first turn, before the rivals are worth a thread.
        if is_first_turn {
            return Ok(lead().or_else(&mut follow));
        }
        let (first, second) = rayon::join(lead, follow);
        Ok(first.or(second))
    }

    /// The engines that are still running.
    fn engines(&mut self) -> impl Iterator<Item = &mut Box<dyn Engine>> {
        self.runners.iter_mut().flat_map(|runner| &mut runner.engine)
    }

    pub fn take_found(&mut self) -> Vec<Assignment> {
        self.engines().flat_map(|engine| engine.take_found()).collect()
    }

    pub fn suggest(&mut self, model: &Assignment) {
        self.engines().for_each(|engine| engine.suggest(model));
    }

    /// The engine with most of the steps.
    fn leader(&self) -> Option<&dyn Engine> {
        self.runners.iter().find_map(|runner| runner.engine.as_deref().ok())
    }

    /// Whether the leader looks like completing the level.
    pub fn is_promising(&self) -> bool {
        self.leader().is_some_and(Engine::is_promising)
    }

    /// That of the leader.
    pub fn backlog(&self) -> Option<Backlog> {
        self.leader()?.backlog()
    }

    /// The steps that one engine has taken.
    pub fn steps_of(&self, kind: Kind) -> u64 {
        self.runners.iter().filter(|runner| runner.kind == kind).map(|runner| runner.spent).sum()
    }

    pub fn has_gone_too_deep(&self) -> bool {
        self.runners.iter().any(|runner| matches!(runner.engine, Err(Limit::Depth)))
    }
}
