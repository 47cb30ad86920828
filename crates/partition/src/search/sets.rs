//! One count for each set of clauses within the bound: the search for structured formulas.

use std::sync::Arc;

use super::level::{Engine, Evidence, Keep, Leaf, Level};
use super::pace::Backlog;
use super::pipeline::{Counted, Pipeline, Variables};
use super::problem::{ClauseId, Cost, Problem};
use orthant_cnf::{Assignment, Hint, Lemmas};
use orthant_numeric::budget::{Limit, Meter};

/// A learner, a counter and a simplifier may each hold about as much as the problem.
const COPIES_OF_THE_PROBLEM: usize = 4;
/// After a fair start, the sets must have passed one in this many of the clauses.
const LEAST_PROMISING_SHARE: ClauseId = 16;

pub struct Sets {
    problem: Arc<Problem>,
    bound: Cost,
    variables: Variables,
    keep: Keep,
    /// The set being counted. Sets come in lexicographic order.
    set: Vec<ClauseId>,
    pipeline: Option<Pipeline>,
    level: Level,
    /// The lemmas behind each leaf.
    logs: Vec<Lemmas>,
    bytes: usize,
}

impl Sets {
    /// Variables can only be eliminated at cost zero, where there is one set.
    pub fn new(problem: &Arc<Problem>, bound: Cost, variables: Variables, keep: Keep) -> Self {
        Self {
            problem: problem.clone(),
            bound,
            variables: if bound == 0 { variables } else { Variables::All },
            keep,
            set: Vec::new(),
            pipeline: None,
            level: Level::default(),
            logs: Vec::new(),
            bytes: 0,
        }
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

    fn start(&self, meter: &mut Meter) -> Pipeline {
        meter.charge(2 * self.problem.size());
        let problem = match self.set[..] {
            [] => self.problem.clone(),
            _ => Arc::new(self.problem.violating(&self.set)),
        };
        Pipeline::new(problem, self.variables, self.keep)
    }

    fn take_in(&mut self, Counted { circuit, mut lemmas, is_refuted, simplification }: Counted) {
        let is_proving = self.keep == Keep::Proof;
        if is_refuted && self.bound == 0 {
            let hint = if is_proving { lemmas.clone() } else { lemmas.take() };
            self.level.refutation =
                hint.map(|lemmas| Hint::Lemmas { definitions: Vec::new(), lemmas });
        }
        self.level.simplification = simplification;
        if is_proving || *circuit.count() > 0 {
            let log = is_proving.then(|| lemmas.unwrap_or_default());
            self.bytes += circuit.bytes() + log.as_ref().map_or(0, Lemmas::bytes);
            self.level.leaves.push(Leaf { violated: self.set.clone(), circuit });
            self.logs.extend(log);
        }
    }
}

impl Engine for Sets {
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit> {
        loop {
            let working = COPIES_OF_THE_PROBLEM * Problem::bytes(self.problem.size() as usize);
            meter.budget().check_memory(working + 2 * self.bytes)?;
            meter.spend(0)?;
            let pipeline = self.pipeline.take().unwrap_or_else(|| self.start(meter));
            let counted = self.pipeline.insert(pipeline).advance(meter)?;
            self.pipeline = None;
            self.take_in(counted);
            if !self.next_set() {
                if self.keep == Keep::Proof {
                    self.level.evidence = Evidence::Sets(std::mem::take(&mut self.logs));
                }
                return Ok(std::mem::take(&mut self.level));
            }
        }
    }

    fn take_found(&mut self) -> Vec<Assignment> {
        self.pipeline.as_mut().map_or(Vec::new(), Pipeline::take_found)
    }

    fn suggest(&mut self, model: &Assignment) {
        self.pipeline.iter_mut().for_each(|pipeline| pipeline.suggest(model));
    }

    fn is_promising(&self) -> bool {
        match self.set.first() {
            Some(&first) => first >= self.problem.all_clauses().end / LEAST_PROMISING_SHARE,
            None => self.pipeline.as_ref().is_some_and(Pipeline::is_promising),
        }
    }

    /// The clauses that have not yet been the first of a set, or else the first set's own cases.
    /// Those are nested, but the cache can make the outer ones as quick as the inner.
    fn backlog(&self) -> Option<Backlog> {
        let units = match self.set.first() {
            Some(&first) => (self.problem.all_clauses().end - 1 - first) as usize,
            None => self.pipeline.as_ref()?.untouched_cases()?,
        };
        Some(Backlog::Flat(units))
    }
}
