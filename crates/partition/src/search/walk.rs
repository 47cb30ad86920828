//! Local search for a cheap assignment: probSAT's random walk over violated clauses.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::problem::{ClauseId, Cost, Occurrence, Problem};
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::budget::Meter;

pub(super) struct Walk {
    /// For each literal, the padding included.
    is_true: Vec<bool>,
    violated: Vec<ClauseId>,
    /// Where each violated clause is in `violated`.
    places: Vec<u32>,
    cost: Cost,
    best: Vec<bool>,
    best_cost: Cost,
    /// The variables flipped since `best` was last brought up to date, each once.
    flipped: Vec<Var>,
    is_flipped: Vec<bool>,
    /// The odds of a flip, by the number of clauses that it breaks.
    odds: [f64; 32],
    random: Xoshiro256PlusPlus,
}

impl Walk {
    /// Starts with each variable at its more frequent sign.
    pub fn new(problem: &Problem) -> Self {
        let frequency = |lit| problem.occurrences(lit).len();
        let majority = |var: Var| frequency(var.positive()) > frequency(var.negative());
        let best: Vec<_> = problem.all_variables().map(majority).collect();
        let mut walk = Self {
            is_true: best.iter().chain([&false]).flat_map(|&value| [value, !value]).collect(),
            violated: Vec::new(),
            places: vec![0; problem.triples.len()],
            cost: 0,
            best,
            best_cost: 0,
            flipped: Vec::new(),
            is_flipped: vec![false; problem.variables],
            odds: std::array::from_fn(|broken| (0.9 + broken as f64).powi(-2)),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
        };
        for id in problem.all_clauses() {
            if !problem.clause(id).iter().any(|lit| walk.is_true[lit.index()]) {
                walk.violate(problem, id);
            }
        }
        walk.best_cost = walk.cost;
        walk
    }

    /// Walks until the cost is down to `goal` or the meter stops, and returns the best so far.
    pub fn run(&mut self, problem: &Problem, goal: Cost, meter: &mut Meter) -> Assignment {
        while self.best_cost > goal {
            let clause = self.violated[self.random.random_range(0..self.violated.len())];
            let (mut total, mut sums, mut visited) = (0.0, [f64::INFINITY; 3], 0);
            for (sum, &lit) in sums.iter_mut().zip(problem.clause(clause)) {
                let at_risk = problem.occurrences(!lit);
                let broken = at_risk.iter().filter(|&clause| self.is_alone(clause)).count();
                total += self.odds[broken.min(self.odds.len() - 1)];
                (*sum, visited) = (total, visited + at_risk.len());
            }
            if meter.spend(5 + visited as u64 / 4).is_err() {
                break;
            }
            let drawn = total * self.random.random::<f64>();
            let choice = sums.iter().filter(|&&sum| sum < drawn).count();
            self.make_true(problem, problem.clause(clause)[choice]);
        }
        self.best.clone().into()
    }

    /// Whether the clause's other literals are both false.
    #[inline]
    fn is_alone(&self, Occurrence { others: [b, c], .. }: &Occurrence) -> bool {
        !(self.is_true[b.index()] | self.is_true[c.index()])
    }

    fn violate(&mut self, problem: &Problem, clause: ClauseId) {
        self.places[clause as usize] = self.violated.len() as u32;
        self.violated.push(clause);
        self.cost += problem.cost(clause);
    }

    fn satisfy(&mut self, problem: &Problem, clause: ClauseId) {
        let place = self.places[clause as usize];
        self.places[self.violated[self.violated.len() - 1] as usize] = place;
        self.violated.swap_remove(place as usize);
        self.cost -= problem.cost(clause);
    }

    fn make_true(&mut self, problem: &Problem, lit: Lit) {
        (self.is_true[lit.index()], self.is_true[(!lit).index()]) = (true, false);
        for occurrence in problem.occurrences(lit) {
            if self.is_alone(occurrence) {
                self.satisfy(problem, occurrence.clause);
            }
        }
        for occurrence in problem.occurrences(!lit) {
            if self.is_alone(occurrence) {
                self.violate(problem, occurrence.clause);
            }
        }
        if !std::mem::replace(&mut self.is_flipped[lit.var().index()], true) {
            self.flipped.push(lit.var());
        }
        if self.cost < self.best_cost {
            self.best_cost = self.cost;
            for var in self.flipped.drain(..) {
                self.is_flipped[var.index()] = false;
                self.best[var.index()] = self.is_true[var.positive().index()];
            }
        }
    }
}
