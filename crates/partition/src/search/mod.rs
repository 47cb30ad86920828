//! Finds every assignment up to a cost, with the clauses that it violates.
//!
//! None of this depends on α or β, and none of it sees a SAT solver. Cost is raised one level at a
//! time. Two engines race for each level: `tree` suits random formulas and `sets` structured ones.
//! `docs/search.md` describes them.

mod census;
mod circuit;
mod count;
mod gates;
mod learner;
mod level;
mod lists;
mod pace;
mod pipeline;
mod problem;
mod propagator;
mod race;
mod record;
mod sets;
mod shape;
mod simplify;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::sync::Arc;
use std::time::Instant;

use census::Witness;
pub use census::{Census, Group};
use gates::Simplification;
pub use level::Keep;
use level::{Evidence, Level};
use orthant_checker::{Interrupt, lrat};
use orthant_cnf::{Assignment, Cnf, Formula, Hint, Lemmas, Lit};
use orthant_numeric::budget::{Budget, Limit, Meter};
use pace::Pace;
use pipeline::{FEW_VARIABLES, Variables};
use problem::Problem;
pub use problem::{Cost, cost_of};
use race::{Kind, Race};
use shape::Shape;
use walk::{Strategy, Walk};

/// Turns double from two milliseconds to forty. A question is only looked at between turns.
const FIRST_TURN_STEPS: u64 = 200_000;
const LONGEST_TURN_STEPS: u64 = 4_000_000;
/// A turn is worth at least this many passes over the problem.
const LEAST_TURN_PASSES: u64 = 4;
/// For each multiple of this size, a problem misses the processor's caches more and a step takes
/// longer, up to a limit.
const CACHED_SIZE: u64 = 500_000;
const MOST_SLOWDOWN: u64 = 5;
/// The passes of local search for a cheap assignment, where there is no model.
const WITNESS_PASSES: u64 = 128;
/// The steps after which it is judged whether a level is promising: about a tenth of a second.
const FAIR_START_STEPS: u64 = 10_000_000;
/// On any formula but random 3-SAT, success is hard to foresee. All promising levels together then
/// get only this many steps.
const UNCERTAIN_STEPS: u64 = 30_000_000;
/// The first level with violated clauses takes about as many steps as the models did, for every so
/// many clauses of the formula. Later levels grow by about half as much as the one before.
const CLAUSES_PER_GROWTH: u64 = 4;
/// A 3-CNF form up to this size is searched beside the clauses as read.
const SMALL_FORM_SIZE: u64 = 5000;

/// How long a search works on a level that its meter may not pay for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Persistence {
    /// Until the meter stops it, or its pace shows that it will miss the deadline by far.
    ToTheLimit,
    /// Only while the level looks within reach. Part of a level gains nothing.
    WhilePromising,
}

/// A proof that was not shown, within the budget, to leave this formula without a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the proof is not accepted as a refutation of the formula")]
pub struct NoRefutation;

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
    /// The 3-CNF form, in which costs are measured.
    form: Arc<Problem>,
    /// The clauses as read, while the models are sought there and some are wide.
    unsplit: Option<Simplification>,
    variables: Variables,
    keep: Keep,
    persistence: Persistence,
    /// The steps since that was set.
    persisted: u64,
    shape: Shape,
    favourite: Kind,
    census: Census,
    refutation: Option<Hint>,
    /// The work on the next level.
    attempt: Option<Attempt>,
    /// What the last level took, and a guess at the next.
    steps_of_last_level: u64,
    forecast: u64,
    walk: Option<Walk>,
}

struct Attempt {
    race: Race,
    next_turn: u64,
    steps: u64,
    pace: Pace,
}

impl<'a> Search<'a> {
    /// A search that knows nothing yet.
    pub fn new(formula: &'a Formula, keep: Keep, budget: &Budget) -> Result<Self, Limit> {
        let clauses = formula.clauses();
        budget.check_memory(Problem::bytes(formula.variables() + clauses.len()))?;
        let proper = clauses.iter().map(|clause| &clause[..]).filter(|clause| !clause.is_empty());
        let form = Arc::new(Problem::new(formula.variables(), proper));
        let unsplit = Simplification::unsplit(formula);
        let shape = Shape::of(unsplit.as_ref().map_or(&form, |unsplit| &unsplit.problem));
        let is_random = matches!(shape, Shape::Random | Shape::LargeRandom);
        Ok(Self {
            formula,
            census: Census::new(clauses.len() - form.triples.len()),
            form,
            unsplit,
            variables: Variables::Essential,
            keep,
            persistence: Persistence::ToTheLimit,
            persisted: 0,
            shape,
            favourite: if is_random { Kind::Tree } else { Kind::Sets },
            refutation: None,
            attempt: None,
            steps_of_last_level: 0,
            forecast: 0,
            walk: None,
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

    /// What a solver of the clauses as read could make of the search: a model, or the refutation
    /// if one was kept. The refutation is handed over once.
    pub fn take_hint(&mut self) -> Option<Hint> {
        let model = self.census.model().map(|model| Hint::Model(self.formula.restrict(model)));
        model.or_else(|| self.refutation.take())
    }

    /// Sets how long later calls work on a level. At first they work to the limit.
    pub fn set_persistence(&mut self, persistence: Persistence) {
        self.persistence = persistence;
        self.persisted = 0;
    }

    /// Counts on the 3-CNF form with all its variables from now on. That is slower, but each
    /// variable's share of the models can then be read off. Any other count of them is forgotten.
    pub fn keep_all_variables(&mut self) {
        if self.census.simplification.is_some() && self.census.model().is_some() {
            self.census.reopen();
        }
        if self.variables == Variables::Essential && !self.census.is_counted() {
            self.attempt = None;
            self.walk = None;
        }
        self.variables = Variables::All;
        self.unsplit = None;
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
    ///
    /// # Panics
    /// If it has another number of variables.
    pub fn accept(&mut self, assignment: Assignment) {
        assert_eq!(assignment.len(), self.form.variables, "the assignment has n variables");
        let had_model = self.census.model().is_some();
        self.census.notice(&self.form, assignment);
        if let (Some(model), Some(attempt)) = (self.census.model(), &mut self.attempt)
            && !had_model
        {
            attempt.race.suggest(model);
        }
    }

    /// Takes in that there is no model, once the certificate checker has accepted `proof`, in
    /// textual LRAT, as a refutation of the clauses that the formula was made from.
    pub fn accept_refutation(
        &mut self,
        cnf: &Cnf,
        proof: &str,
        budget: &Budget,
    ) -> Result<(), NoRefutation> {
        if Formula::from(cnf) != *self.formula {
            return Err(NoRefutation);
        }
        let is_late = || budget.check_time().is_err();
        lrat::check_until(&cnf.to_dimacs(), proof.as_bytes(), &Interrupt::when(&is_late))
            .map_err(|_| NoRefutation)?;
        if self.census.is_satisfiable().is_none() {
            self.unsplit = None;
            self.complete(0, Level { evidence: Evidence::Solver, ..Level::default() });
        }
        Ok(())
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
            if self.persistence == Persistence::WhilePromising && !self.is_promising(meter) {
                return Err(Limit::Steps);
            } else if self.is_waiting_in_vain(meter.budget()) {
                return Err(Limit::Time);
            }
            self.take_turn(bound, meter)?;
        }
        Ok(())
    }

    /// Until it is known whether there is no model, one, or more, any turn may bring the answer.
    fn is_waiting_in_vain(&self, budget: &Budget) -> bool {
        let timed = self.attempt.as_ref().zip(budget.time_left());
        timed.is_some_and(|(attempt, time_left)| attempt.pace.is_too_slow(time_left))
            && self.census.has_unique_model().is_some()
    }

    fn is_promising(&self, meter: &Meter) -> bool {
        let is_random_3_sat = self.shape == Shape::Random && self.formula.definitions().is_empty();
        let allowed = if is_random_3_sat { u64::MAX } else { UNCERTAIN_STEPS };
        let left = meter.left().min(allowed.saturating_sub(self.persisted));
        match &self.attempt {
            _ if left == 0 => false,
            None => self.forecast <= left,
            Some(attempt) => attempt.steps < FAIR_START_STEPS || attempt.race.is_promising(),
        }
    }

    fn revise_forecast(&mut self, steps: u64) {
        let most = self.form.triples.len() as u64 / CLAUSES_PER_GROWTH;
        let last_growth = steps.checked_div(self.steps_of_last_level);
        self.forecast =
            steps.saturating_mul(last_growth.map_or(most, |last| most.min(1 + last / 2)));
        self.steps_of_last_level = steps;
    }

    /// The problem that the next level is sought in.
    fn problem(&self) -> &Arc<Problem> {
        self.unsplit.as_ref().map_or(&self.form, |unsplit| &unsplit.problem)
    }

    fn begin(&self, bound: Cost) -> Attempt {
        let problem = self.problem();
        let keep = if bound > 0 && self.keep != Keep::Proof { Keep::Orthants } else { self.keep };
        // With so few variables the tree's lanes would stay nearly empty.
        let is_tiny = bound == 0 && problem.variables <= FEW_VARIABLES;
        let favourite = if is_tiny { Kind::Sets } else { self.favourite };
        let mut race = Race::new(problem, bound, self.variables, keep, favourite);
        if self.unsplit.is_some() && self.form.size() <= SMALL_FORM_SIZE {
            race.enter_form(&self.form, keep);
        }
        Attempt { race, next_turn: FIRST_TURN_STEPS, steps: 0, pace: Pace::default() }
    }

    /// Gives the engines a turn, and local search its share of one.
    fn take_turn(&mut self, bound: Cost, meter: &mut Meter) -> Result<(), Limit> {
        let mut attempt = self.attempt.take().unwrap_or_else(|| self.begin(bound));
        let size = self.problem().size();
        let steps = meter.left().clamp(1, attempt.next_turn.max(LEAST_TURN_PASSES * size));
        attempt.next_turn = LONGEST_TURN_STEPS.min(2 * attempt.next_turn);
        meter.charge(steps);

        let walk_steps =
            if self.wants_assignments(bound) { self.share_of_the_walk(bound, steps) } else { 0 };
        let slowdown = MOST_SLOWDOWN.min(1 + size / CACHED_SIZE);
        let start = Instant::now();
        let outcome = attempt.race.run((steps - walk_steps) / slowdown, meter.budget());
        attempt.pace.note(start.elapsed(), attempt.race.backlog());
        attempt.steps += steps;
        self.persisted += steps;
        if let Ok(Some((winner, mut level))) = outcome {
            self.revise_forecast(attempt.race.steps_of(winner));
            if winner == Kind::SetsOnTheForm {
                self.unsplit = None;
            }
            if self.unsplit.is_none() {
                level.refutation = level.refutation.map(|hint| extended(hint, self.formula));
            }
            if self.problem().variables > FEW_VARIABLES {
                self.favourite = winner;
            }
            self.complete(bound, level);
            self.find_a_witness(meter.budget());
            return Ok(());
        }

        let found = attempt.race.take_found();
        let has_gone_too_deep = attempt.race.has_gone_too_deep();
        self.attempt = Some(attempt);
        found.into_iter().for_each(|found| self.accept_own(found));
        if walk_steps > 0 && self.wants_assignments(bound) {
            self.walk(bound, walk_steps, meter.budget());
        }
        // Branching along one very wide clause nests as deep as it is wide. Split, it can be halved.
        if has_gone_too_deep && bound == 0 && self.variables == Variables::Essential {
            self.keep_all_variables();
            return Ok(());
        }
        outcome.map(|_| ())
    }

    /// Whether an assignment within the bound would be news: the first, or a second model.
    fn wants_assignments(&self, bound: Cost) -> bool {
        let has_none = self.census.witness.as_ref().is_none_or(|known| known.cost > bound);
        has_none || self.census.has_unique_model().is_none()
    }

    fn share_of_the_walk(&self, bound: Cost, steps: u64) -> u64 {
        match self.shape {
            // Only local search stands a chance here.
            Shape::LargeRandom if bound == 0 => steps - steps / 8,
            // Where it works on a structured formula, it is often the only thing that does.
            Shape::Structured | Shape::Loose if bound == 0 => steps / 6,
            _ => steps / 32,
        }
    }

    fn complete(&mut self, bound: Cost, mut level: Level) {
        if let Some(unsplit) = self.unsplit.take() {
            level.simplification = Some(unsplit.followed_by(level.simplification));
        }
        if bound == 0 {
            self.refutation = level.refutation.take();
            self.walk = None;
        }
        self.census.complete(&self.form, bound, level);
        self.attempt = None;
    }

    /// Takes in an assignment from an engine, and a neighbour that shows it not to be the
    /// only model. The 3-CNF form hides those, since its added variables change along.
    fn accept_own(&mut self, assignment: Assignment) {
        let is_unsplit = assignment.len() < self.form.variables;
        let Some(unsplit) = self.unsplit.as_ref().filter(|_| is_unsplit) else {
            return self.accept(assignment);
        };
        let neighbour = Witness::neighbour(&unsplit.problem, &assignment);
        self.accept(self.formula.extend(&assignment));
        if let Some(neighbour) = neighbour.filter(|_| self.census.has_unique_model().is_none()) {
            self.accept(self.formula.extend(&neighbour));
        }
    }

    /// Without a model, a cheap assignment is what bounds Z from below.
    fn find_a_witness(&mut self, budget: &Budget) {
        if let (Some(goal), []) = (self.census.unlisted_cost, &self.census.groups[..]) {
            let steps = LONGEST_TURN_STEPS.min(WITNESS_PASSES * self.form.size());
            self.walk(goal, steps, budget);
        }
    }

    fn walk(&mut self, goal: Cost, steps: u64, budget: &Budget) {
        let is_structured = goal == 0 && self.shape == Shape::Structured;
        let strategy = if is_structured { Strategy::Weighting } else { Strategy::RandomWalk };
        let mut walk = self.walk.take().unwrap_or_else(|| Walk::new(self.problem(), strategy));
        walk.run(goal, &mut budget.with_steps_exactly(steps).meter());
        let known = self.census.witness.as_ref().map_or(Cost::MAX, |witness| witness.cost);
        if walk.best_cost() < known || walk.best_cost() == 0 {
            self.accept_own(walk.best());
        }
        if walk.best_cost() == 0 {
            walk.leave_model();
        }
        self.walk = Some(walk);
    }
}

/// Makes a refutation of the 3-CNF form into one of the clauses as read. It defines the added
/// variables, and then derives the last piece of each wide clause.
fn extended(hint: Hint, formula: &Formula) -> Hint {
    let Hint::Lemmas { lemmas: of_the_form, .. } = hint else { return hint };
    let is_added =
        |lit: &Lit| lit.is_positive() && lit.var().index() >= formula.original_variables();
    let last_pieces = formula.clauses().iter().filter(|c| c.get(2).is_some_and(is_added));
    let mut lemmas = Lemmas::default();
    last_pieces.for_each(|piece| _ = lemmas.add(piece));
    lemmas.append(&of_the_form);
    Hint::Lemmas { definitions: formula.definitions().to_vec(), lemmas }
}
