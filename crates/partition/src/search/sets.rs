//! One guided count for each set of clauses within the bound: the search for structured formulas.

use std::sync::Arc;

use super::count::Counter;
use super::problem::{ClauseId, Cost, Problem};
use super::{Engine, Evidence, Keep, Leaf, Level};
use orthant_cnf::Assignment;
use orthant_numeric::budget::{Limit, Meter};

pub(super) struct Sets {
    problem: Arc<Problem>,
    bound: Cost,
    keep: Keep,
    /// The set being counted. Sets come in lexicographic order.
    set: Vec<ClauseId>,
    counter: Option<Counter>,
    leaves: Vec<Leaf>,
    /// The lemmas behind each leaf.
    logs: Vec<String>,
    bytes: usize,
}

impl Sets {
    pub fn new(problem: &Arc<Problem>, bound: Cost, keep: Keep) -> Self {
        let (set, leaves, logs) = Default::default();
        Self { problem: problem.clone(), bound, keep, set, counter: None, leaves, logs, bytes: 0 }
    }

    /// Moves to the next set, if there is one.
    fn next_set(&mut self) -> bool {
        let mut from = self.set.last().map_or(0, |last| last + 1);
        loop {
            let slack = self.bound - self.set.iter().map(|&id| self.problem.cost(id)).sum::<Cost>();
            let mut later = from..self.problem.all_clauses().end;
            if let Some(id) = later.find(|&id| self.problem.cost(id) <= slack) {
                self.set.push(id);
                return true;
            }
            let Some(last) = self.set.pop() else { return false };
            from = last + 1;
        }
    }
}

impl Engine for Sets {
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit> {
        loop {
            let working = 4 * Problem::bytes(self.problem.variables, self.problem.triples.len());
            meter.budget().check_memory(working + 2 * self.bytes)?;
            meter.spend(if self.counter.is_none() { 2 * self.problem.size() } else { 0 })?;
            let fresh = || Counter::guided(self.problem.violating(&self.set), self.keep);
            let circuit = self.counter.get_or_insert_with(fresh).count(meter)?;
            let log = self.counter.take().and_then(|counter| counter.guide?.learner.log);
            if log.is_some() || *circuit.count() > 0 {
                self.bytes += circuit.bytes() + log.as_ref().map_or(0, String::len);
                self.leaves.push(Leaf { violated: self.set.clone(), circuit });
                self.logs.extend(log);
            }
            if !self.next_set() {
                let evidence = match self.keep {
                    Keep::Proof => Evidence::Sets(std::mem::take(&mut self.logs)),
                    Keep::Orthants => Evidence::None,
                };
                return Ok(Level { leaves: std::mem::take(&mut self.leaves), evidence });
            }
        }
    }

    fn found(&self) -> Vec<Assignment> {
        let guide = self.counter.as_ref().and_then(|counter| counter.guide.as_ref());
        guide.map_or(Vec::new(), |guide| guide.found.clone())
    }
}
