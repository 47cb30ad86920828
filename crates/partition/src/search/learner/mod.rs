//! Conflict-driven search under assumptions, on one component at a time.
//!
//! It shares nothing with the SAT solver that the result is compared with. Every lemma follows by
//! unit propagation from the clauses and the earlier lemmas, which is what the checker replays.

mod analysis;
mod citations;
mod database;
mod order;
mod restarts;

use std::sync::Arc;

use super::problem::Problem;
use super::propagator::{Conflict, Propagator, Reason, Value};
use analysis::Analysis;
use database::Database;
use order::Order;
use orthant_cnf::{LemmaId, Lemmas, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};
use restarts::Restarts;

/// The conflicts between two reductions are this many, plus a multiple of the root of their total.
const LEAST_REDUCTION_INTERVAL: u64 = 500;
const REDUCTION_INTERVAL_GROWTH: u64 = 6;
/// Shortening lemmas gets one step for this many of the search.
const STEPS_PER_VIVIFYING_STEP: u64 = 5;

/// The answer to one question.
pub enum Outcome {
    /// The variables in focus have values that satisfy their clauses.
    Model,
    /// There are none, by this lemma of negated assumptions.
    Refuted(LemmaId),
}

pub struct Learner {
    state: Propagator,
    order: Order,
    analysis: Analysis,
    database: Database,
    restarts: Restarts,
    /// Each variable's last value, which a decision repeats.
    phases: Vec<bool>,
    /// Until there is a model, stable periods return to the longest trail without a conflict.
    target: Option<Target>,
    /// The assumptions that the lowest levels stand for, one each.
    assumed: Vec<Lit>,
    /// The empty clause, once it is a lemma.
    refutation: Option<LemmaId>,
    next_reduction: u64,
    steps_since_reduction: u64,
}

struct Target {
    phases: Vec<Option<bool>>,
    length: usize,
}

impl Learner {
    /// A learner that appends its lemmas to `log`, if there is one.
    pub fn new(problem: &Arc<Problem>, log: Option<Lemmas>) -> Self {
        let variables = problem.variables;
        let mut learner = Self {
            state: Propagator::new(problem.clone()),
            order: Order::new(variables),
            analysis: Analysis::new(variables),
            database: Database::new(log),
            restarts: Restarts::default(),
            phases: vec![false; variables],
            target: Some(Target { phases: vec![None; variables], length: 0 }),
            assumed: Vec::new(),
            refutation: None,
            next_reduction: LEAST_REDUCTION_INTERVAL,
            steps_since_reduction: 0,
        };
        if let Err(conflict) = learner.state.assign_unit_clauses() {
            learner.resolve(conflict);
        }
        learner.state.steps += 2 * problem.size();
        learner
    }

    /// Limits decisions to `scope`, which no open clause may leave under the coming assumptions.
    pub fn focus(&mut self, scope: &[Var]) {
        self.order.focus(scope);
    }

    /// Tries `lit` first when its variable is next decided.
    pub fn prefer(&mut self, lit: Lit) {
        self.phases[lit.var().index()] = lit.is_positive();
    }

    /// Makes the next search try `model` first.
    pub fn steer_to(&mut self, model: impl Iterator<Item = Lit>) {
        self.backtrack(0);
        self.target = None;
        model.for_each(|lit| self.prefer(lit));
    }

    /// The literals that are known to be true without any assumption.
    pub fn units(&self) -> &[Lit] {
        &self.state.trail.literals[..self.state.trail.length_at(0)]
    }

    /// Whether `lit` is among those.
    pub fn is_unit(&self, lit: Lit) -> bool {
        let trail = &self.state.trail;
        trail.value(lit) == Value::True && trail.origin(lit.var()).level == 0
    }

    pub fn activity(&self, var: Var) -> f32 {
        self.order.activity(var) as f32
    }

    /// All lemmas, under the numbers that the answers gave.
    pub fn into_log(self) -> Option<Lemmas> {
        self.database.log
    }

    /// The lemmas that the units, or the refutation of the whole problem, rest on.
    pub fn into_trimmed_log(self) -> Option<Lemmas> {
        self.database.trimmed_log()
    }

    /// Looks for values of the variables in focus that satisfy their clauses under the
    /// assumptions, and writes them into `model`. After a limit, another call goes on.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        model: &mut [bool],
        meter: &mut Meter,
    ) -> Result<Outcome, Limit> {
        if self.assumed != assumptions {
            let shared = self.assumed.iter().zip(assumptions).take_while(|(a, b)| a == b).count();
            self.backtrack(shared);
            self.assumed.truncate(shared);
            self.assumed.extend_from_slice(&assumptions[shared..]);
        }
        loop {
            if let Some(empty_clause) = self.refutation {
                return Ok(Outcome::Refuted(empty_clause));
            }
            let outcome = self.state.propagate();
            self.database.note_units(&self.state);
            if let Err(conflict) = outcome {
                self.resolve(conflict);
                continue;
            }
            self.steps_since_reduction += self.state.steps;
            meter.spend(std::mem::take(&mut self.state.steps) + 1)?;
            let trail = &self.state.trail;
            if self.restarts.conflicts >= self.next_reduction {
                self.reduce();
                meter.budget().check_memory(2 * (self.state.bytes() + self.database.bytes()))?;
            } else if self.restarts.is_due() {
                self.restart();
            } else if let Some(&assumption) = assumptions.get(trail.level()) {
                if trail.value(assumption) == Value::False {
                    return Ok(Outcome::Refuted(self.explain(assumption)));
                }
                self.decide(assumption);
            } else if let Some(var) = self.order.next(|var| trail.is_free(var)) {
                self.decide(var.lit(self.phase(var)));
            } else {
                self.finish(model);
                return Ok(Outcome::Model);
            }
        }
    }

    fn phase(&self, var: Var) -> bool {
        let target = self.target.as_ref().filter(|_| self.restarts.is_stable());
        target.and_then(|target| target.phases[var.index()]).unwrap_or(self.phases[var.index()])
    }

    /// Opens a level, which stays empty if `lit` is true already.
    fn decide(&mut self, lit: Lit) {
        self.state.trail.open_level();
        if self.state.trail.is_free(lit.var()) {
            self.state.trail.assign(lit, Reason::Given);
        }
    }

    fn finish(&mut self, model: &mut [bool]) {
        for var in self.order.scope() {
            model[var.index()] = self.state.trail.value(var.positive()) == Value::True;
        }
        self.state.steps += self.order.scope().len() as u64 / 4;
        self.target = None;
        self.order.drop_heap();
        self.backtrack(self.assumed.len());
    }

    fn backtrack(&mut self, level: usize) {
        self.state.backtrack(level, |lit| {
            self.phases[lit.var().index()] = lit.is_positive();
            self.order.release(lit.var());
        });
    }

    /// Learns a lemma from a conflict, and goes back to where that lemma implies a literal.
    fn resolve(&mut self, conflict: Conflict) {
        if self.state.trail.level() == 0 {
            self.database.cite(&self.state, conflict.reason.clause().as_slice());
            self.refutation = Some(self.database.note(&[]));
            return;
        }
        self.update_target();
        self.state.steps += self.analysis.learn(&self.state, conflict) + self.order.rank();
        self.order.bump(&self.analysis.involved);
        self.database.note_uses(&self.state, &mut self.analysis);
        self.database.cite(&self.state, &self.analysis.used);
        self.database.cite(&self.state, &self.analysis.cited);

        let learnt = std::mem::take(&mut self.analysis.learnt);
        let glue = self.analysis.glue(&self.state, &learnt[1..]);
        self.restarts.note_conflict(glue);
        let level = learnt.get(1).map_or(0, |lit| self.state.trail.origin(lit.var()).level);
        self.backtrack(level as usize);
        let reason = self.database.add(&mut self.state, &learnt, glue);
        self.state.trail.assign(learnt[0], reason);
        self.analysis.learnt = learnt;
    }

    fn update_target(&mut self) {
        let Some(target) = &mut self.target else { return };
        let trail = &self.state.trail;
        let consistent = &trail.literals[..trail.length_at(trail.level() - 1)];
        if !self.restarts.is_stable() {
            target.length = 0;
        } else if consistent.len() > target.length {
            target.length = consistent.len();
            for lit in consistent {
                target.phases[lit.var().index()] = Some(lit.is_positive());
            }
        }
    }

    /// The lemma that `failed` is false under the assumptions that it depends on.
    fn explain(&mut self, failed: Lit) -> LemmaId {
        if self.database.log.is_none() {
            return 0;
        }
        // The steps are not counted, so that keeping a proof does not change the search.
        let steps = self.state.steps;
        let mut lemma = self.analysis.blame(&mut self.state, &[failed]);
        self.state.steps = steps;
        lemma.push(!failed);
        self.database.cite(&self.state, &self.analysis.cited);
        self.database.note(&lemma)
    }

    /// Keeps the assumptions, and the decisions that would be made again anyway.
    fn restart(&mut self) {
        self.restarts.note_restart();
        let trail = &self.state.trail;
        let Some(next) = self.order.next(|var| trail.is_free(var)) else { return };
        let decision = |level: usize| trail.literals[trail.length_at(level)].var();
        let mut levels = self.assumed.len()..trail.level();
        if let Some(level) = levels.find(|&level| !self.order.precedes(decision(level), next)) {
            self.backtrack(level);
        }
    }

    fn reduce(&mut self) {
        self.backtrack(0);
        self.database.reduce(&mut self.state);
        let steps = std::mem::take(&mut self.steps_since_reduction) / STEPS_PER_VIVIFYING_STEP;
        self.database.vivify(&mut self.state, &mut self.analysis, steps);
        let conflicts = self.restarts.conflicts;
        self.next_reduction =
            conflicts + LEAST_REDUCTION_INTERVAL + REDUCTION_INTERVAL_GROWTH * conflicts.isqrt();
    }
}
