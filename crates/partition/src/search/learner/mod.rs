//! Conflict-driven search under assumptions, on one component at a time.
//!
//! It shares nothing with the SAT solver that the result is compared with. Every lemma follows by
//! unit propagation from the clauses and the earlier lemmas, which is what the checker replays.

mod analysis;
mod equivalences;
mod order;
mod watched;

use std::fmt::Write;

use super::Keep;
use super::problem::Problem;
use analysis::Analysis;
use order::Order;
use orthant_cnf::{Lit, Var};
use orthant_numeric::budget::{Limit, Meter};
use watched::{Reference, Watched};

/// A lemma's number, from one.
pub(super) type LemmaId = u32;

/// Lemmas that span at most this many levels are kept for good.
const PRECIOUS_GLUE: u32 = 2;
const CONFLICTS_PER_RESTART: u64 = 30;

pub(super) struct Learner {
    state: Watched,
    order: Order,
    analysis: Analysis,
    /// The clauses in `state` use only one literal of each class of equivalent ones.
    representatives: Vec<Lit>,
    phases: Vec<bool>,
    /// The assumptions that the lowest levels stand for.
    assumed: Vec<Lit>,
    /// The empty clause, once it is a lemma.
    refutation: Option<LemmaId>,
    lemmas: LemmaId,
    /// A line for each lemma, and for each that was dropped.
    pub log: Option<String>,
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    next_reduction: u64,
}

impl Learner {
    pub fn new(problem: &Problem, keep: Keep) -> Self {
        let variables = problem.variables;
        let mut learner = Self {
            state: Watched::new(variables),
            order: Order::new(variables),
            analysis: Analysis::new(variables),
            representatives: equivalences::representatives(problem),
            phases: vec![false; variables],
            assumed: Vec::new(),
            refutation: None,
            lemmas: 0,
            log: (keep == Keep::Proof).then(String::new),
            conflicts: 0,
            restarts: 0,
            next_restart: 0,
            next_reduction: 0,
        };
        problem.all_clauses().for_each(|id| learner.add(problem.clause(id)));
        learner.state.steps += 8 * problem.size();
        learner.schedule_reduction();
        learner
    }

    fn add(&mut self, clause: &[Lit]) {
        let mut merged: smallvec::SmallVec<[Lit; 3]> =
            clause.iter().map(|&l| self.merged(l)).collect();
        merged.sort_unstable();
        merged.dedup();
        if merged.windows(2).any(|pair| pair[0] == !pair[1]) || self.refutation.is_some() {
            return;
        }
        // Propagation crosses an equivalence by itself, but does not see that two literals are one.
        if merged.len() < clause.len() {
            self.note(&merged);
        }
        match (&merged[..], self.state.value(merged[0])) {
            (&[unit], None) => self.state.assign(unit, None),
            ([_], Some(false)) => self.refutation = Some(self.note(&[])),
            ([_], Some(true)) => {}
            _ => _ = self.state.add(&merged, 0, 0),
        }
    }

    fn merged(&self, lit: Lit) -> Lit {
        self.representatives[lit.index()]
    }

    /// Limits decisions to `scope`, which no open clause may leave under the coming assumptions.
    pub fn focus(&mut self, scope: &[Var]) {
        self.state.steps += scope.len() as u64;
        self.order
            .focus(scope.iter().map(|var| self.representatives[var.positive().index()].var()));
    }

    /// Tries `lit` first when its variable is next decided.
    pub fn prefer(&mut self, lit: Lit) {
        let lit = self.merged(lit);
        self.phases[lit.var().index()] = lit.is_positive();
    }

    /// Whether `lit` is known to be true without any assumption.
    pub fn is_fixed(&self, lit: Lit) -> bool {
        let lit = self.merged(lit);
        self.state.value(lit) == Some(true) && self.state.origin(lit.var()).level == 0
    }

    pub fn activity(&self, var: Var) -> f32 {
        self.order.activity(self.merged(var.positive()).var()) as f32
    }

    /// Writes values for `scope`, the variables in focus, that satisfy their clauses under the
    /// assumptions. If there are none, returns a lemma made of negated assumptions.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        scope: &[Var],
        model: &mut [bool],
        meter: &mut Meter,
    ) -> Result<Option<LemmaId>, Limit> {
        let shared = self.assumed.iter().zip(assumptions).take_while(|(a, b)| a == b).count();
        self.backtrack(shared);
        self.assumed.truncate(shared);
        self.assumed.extend_from_slice(&assumptions[shared..]);
        while self.refutation.is_none() {
            if let Some(conflict) = self.state.propagate() {
                self.resolve(conflict);
                continue;
            }
            meter.spend(std::mem::take(&mut self.state.steps) + 2)?;
            if self.conflicts >= self.next_reduction {
                self.reduce();
                let log = self.log.as_ref().map_or(0, String::len);
                meter.budget().check_memory(2 * (self.state.bytes() + log))?;
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(&assumption) = assumptions.get(self.state.level()) {
                if self.state.value(self.merged(assumption)) == Some(false) {
                    return Ok(Some(self.explain(assumption)));
                }
                self.state.decide(self.merged(assumption));
            } else if !self.decide() {
                for var in scope {
                    model[var.index()] =
                        self.state.value(self.merged(var.positive())) == Some(true);
                }
                self.backtrack(assumptions.len().saturating_sub(1));
                return Ok(None);
            }
        }
        Ok(self.refutation)
    }

    fn decide(&mut self) -> bool {
        while let Some(var) = self.order.pop() {
            self.state.steps += 2;
            if self.state.value(var.positive()).is_none() {
                self.state.decide(var.lit(self.phases[var.index()]));
                return true;
            }
        }
        false
    }

    fn backtrack(&mut self, level: usize) {
        self.state.backtrack(level, |lit| {
            self.phases[lit.var().index()] = lit.is_positive();
            self.order.insert(lit.var());
        });
    }

    fn resolve(&mut self, conflict: Reference) {
        if self.state.level() == 0 {
            self.refutation = Some(self.note(&[]));
            return;
        }
        self.conflicts += 1;
        let learnt = self.analysis.learn(&mut self.state, &mut self.order, conflict);
        self.order.decay();
        let mut levels: Vec<_> = learnt.iter().map(|l| self.state.origin(l.var()).level).collect();
        levels.dedup();
        self.backtrack(levels.get(1).copied().unwrap_or(0));
        let lemma = self.note(&learnt);
        let reason =
            (learnt.len() > 1).then(|| self.state.add(&learnt, levels.len() as u32, lemma));
        self.state.assign(learnt[0], reason);
    }

    /// The lemma that `failed` is false under the assumptions that it depends on.
    fn explain(&mut self, failed: Lit) -> LemmaId {
        let var = self.merged(failed).var();
        let levels = self.analysis.decisive_levels(&mut self.state, var);
        let causes = levels.iter().map(|level| self.assumed[level - 1]);
        self.note(&causes.chain([failed]).map(|lit| !lit).collect::<Vec<_>>())
    }

    fn note(&mut self, lemma: &[Lit]) -> LemmaId {
        if let Some(log) = &mut self.log {
            lemma.iter().for_each(|lit| _ = write!(log, "{lit} "));
            log.push_str("0\n");
        }
        self.lemmas += 1;
        self.lemmas
    }

    fn restart(&mut self) {
        self.backtrack(self.assumed.len());
        self.restarts += 1;
        self.next_restart = self.conflicts + CONFLICTS_PER_RESTART * luby(self.restarts);
    }

    /// Drops the worse half of the lemmas that are not precious.
    fn reduce(&mut self) {
        self.backtrack(0);
        let headers = (0..).zip(&self.state.clauses).filter(|(_, h)| h.glue > PRECIOUS_GLUE);
        let mut ranked: Vec<(_, Reference)> =
            headers.map(|(clause, h)| ((!h.is_used, h.glue, h.length), clause)).collect();
        ranked.sort_unstable();
        let mut is_dropped = vec![false; self.state.clauses.len()];
        ranked[ranked.len() / 2..].iter().for_each(|&(_, c)| is_dropped[c as usize] = true);
        self.state.retain(|clause, header| {
            if let Some(log) = self.log.as_mut().filter(|_| is_dropped[clause as usize]) {
                _ = writeln!(log, "d {}", header.lemma);
            }
            !is_dropped[clause as usize]
        });
        self.schedule_reduction();
    }

    fn schedule_reduction(&mut self) {
        let interval = 2000 + 20 * self.conflicts.isqrt() + self.state.clauses.len() as u64 / 50;
        self.next_reduction = self.conflicts + interval;
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, …, from place one.
fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place + 1 - half) }
}
