//! Local search for a cheap assignment.
//!
//! On random formulas it is probSAT's random walk. On structured ones it is a greedy descent that
//! escapes local minima by weighting the violated clauses, as in PAWS.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::problem::{ClauseId, Cost, Problem};
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::budget::Meter;

/// Flips that break more clauses than this are all equally unlikely.
const MAX_BREAKS: usize = 31;
/// The descent looks at no more violated clauses than this for its next flip.
const MAX_CLAUSES_PER_LOOK: usize = 24;
/// How often the descent takes a flip that gains nothing, as in PAWS.
const SIDEWAYS_PERCENT: u32 = 15;
/// The raises of the weights between two lowerings. Graph colouring wants few and planning many,
/// so they take turns.
const RAISES_PER_LOWERING: [u64; 4] = [4, 10, 4, 50];
const RAISES_PER_TURN: u64 = 20_000;
/// Each time that the walk leaves a model, it goes this many times as far as before. It may have
/// fallen back into the same one.
const ESCAPE_GROWTH: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    RandomWalk,
    Weighting,
}

#[derive(Clone, Copy)]
struct ClauseState {
    true_literals: u32,
    /// The exclusive or of their variables, which names the variable when there is just one.
    witnesses: u32,
    weight: i32,
    /// Its place in `violated`, if it is there.
    place: u32,
}

pub struct Walk {
    problem: Arc<Problem>,
    strategy: Strategy,
    values: Vec<bool>,
    clauses: Vec<ClauseState>,
    violated: Vec<ClauseId>,
    /// For each variable, the weight of the clauses that flipping it would violate.
    breaks: Vec<i32>,
    /// Likewise for those that it would satisfy. Only weighting keeps this up to date.
    makes: Vec<i32>,
    /// The clauses whose weight is above one.
    heavy: Vec<ClauseId>,
    raises: u64,
    /// The random flips with which it last left a model.
    escape_flips: usize,
    cost: Cost,
    best: Vec<bool>,
    best_cost: Cost,
    /// The variables flipped since `best` was last brought up to date, each once.
    flipped: Vec<Var>,
    is_flipped: Vec<bool>,
    /// The odds of a flip in the random walk, by the number of clauses that it breaks.
    odds: [f32; MAX_BREAKS + 1],
    random: Xoshiro256PlusPlus,
    steps: u64,
}

/// The odds that Balint and Schöning found best for random formulas of each width.
fn odds(problem: &Problem) -> [f32; MAX_BREAKS + 1] {
    let literals = 3 * problem.triples.len() + problem.wide.item_count();
    let width = literals as f32 / problem.all_clauses().len() as f32;
    std::array::from_fn(|breaks| match width.round() as usize {
        ..=3 => (0.9 + breaks as f32).powf(-2.06),
        4 => 2.85f32.powi(-(breaks as i32)),
        5 => 3.7f32.powi(-(breaks as i32)),
        _ => 5.4f32.powi(-(breaks as i32)),
    })
}

impl Walk {
    /// Starts with each variable at its more frequent sign.
    pub fn new(problem: &Arc<Problem>, strategy: Strategy) -> Self {
        let frequency = |lit: Lit| problem.occurrences().get(lit.index()).len();
        let majority = |var: Var| frequency(var.positive()) > frequency(var.negative());
        let values: Vec<_> = problem.all_variables().map(majority).collect();
        let mut walk = Self {
            problem: problem.clone(),
            strategy,
            best: values.clone(),
            values,
            clauses: Vec::with_capacity(problem.all_clauses().len()),
            violated: Vec::new(),
            breaks: vec![0; problem.variables],
            makes: vec![0; problem.variables],
            heavy: Vec::new(),
            raises: 0,
            escape_flips: 1,
            cost: 0,
            best_cost: 0,
            flipped: Vec::new(),
            is_flipped: vec![false; problem.variables],
            odds: odds(problem),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            steps: 0,
        };
        for id in problem.all_clauses() {
            let mut state = ClauseState { true_literals: 0, witnesses: 0, weight: 1, place: 0 };
            let is_true = |lit: &&Lit| walk.values[lit.var().index()] == lit.is_positive();
            for lit in problem.clause(id).iter().filter(is_true) {
                state.true_literals += 1;
                state.witnesses ^= lit.var().index() as u32;
            }
            walk.clauses.push(state);
            match state.true_literals {
                0 => walk.violate(problem, id),
                1 => walk.breaks[state.witnesses as usize] += 1,
                _ => {}
            }
        }
        walk.best_cost = walk.cost;
        walk
    }

    pub fn best_cost(&self) -> Cost {
        self.best_cost
    }

    pub fn best(&self) -> Assignment {
        self.best.clone().into()
    }

    /// Forgets the model that it has reached and steps away from it, so as to find another.
    pub fn leave_model(&mut self) {
        let problem = self.problem.clone();
        self.escape_flips = problem.variables.min(ESCAPE_GROWTH * self.escape_flips);
        for _ in 0..self.escape_flips {
            let var = Var::new(self.random.random_range(0..problem.variables));
            self.best_cost = Cost::MAX;
            self.flip(&problem, var);
        }
    }

    /// Walks until the cost is down to `goal` or the meter stops.
    pub fn run(&mut self, goal: Cost, meter: &mut Meter) {
        let problem = self.problem.clone();
        while self.best_cost > goal && meter.spend(std::mem::take(&mut self.steps)).is_ok() {
            let choice = match self.strategy {
                Strategy::RandomWalk => Some(self.draw(&problem)),
                Strategy::Weighting => self.steepest(&problem),
            };
            match choice {
                Some(var) => self.flip(&problem, var),
                None => self.raise_weights(&problem),
            }
        }
    }

    /// A variable of a random violated clause, the likelier the less it breaks.
    fn draw(&mut self, problem: &Problem) -> Var {
        let clause =
            problem.clause(self.violated[self.random.random_range(0..self.violated.len())]);
        let odds = |lit: &Lit| self.odds[MAX_BREAKS.min(self.breaks[lit.var().index()] as usize)];
        let mut left = clause.iter().map(odds).sum::<f32>() * self.random.random::<f32>();
        let passed = clause[1..].iter().filter(|lit| {
            left -= odds(lit);
            left >= 0.0
        });
        self.steps += clause.len() as u64 / 2;
        clause[(passed.count() + 1) % clause.len()].var()
    }

    /// The flip that gains most weight, if it gains any.
    fn steepest(&mut self, problem: &Problem) -> Option<Var> {
        let start = self.random.random_range(0..self.violated.len());
        let (before, after) = self.violated.split_at(start);
        let looked_at = after.iter().chain(before).take(MAX_CLAUSES_PER_LOOK);
        let mut best = (i32::MIN, Var::default());
        let mut ties = 0;
        let mut literals = 0;
        for var in looked_at.flat_map(|&id| problem.clause(id)).map(|lit| lit.var()) {
            let gain = self.makes[var.index()] - self.breaks[var.index()];
            literals += 1;
            if gain >= best.0 {
                ties = if gain == best.0 { ties + 1 } else { 1 };
                if ties == 1 || self.random.random_ratio(1, ties) {
                    best = (gain, var);
                }
            }
        }
        self.steps += 2 + literals / 4;
        let (gain, var) = best;
        (gain > 0 || (gain == 0 && self.random.random_ratio(SIDEWAYS_PERCENT, 100))).then_some(var)
    }

    fn raise_weights(&mut self, problem: &Problem) {
        for place in 0..self.violated.len() {
            let id = self.violated[place];
            self.heavy.extend((self.clauses[id as usize].weight == 1).then_some(id));
            self.reweigh(problem, id, 1);
        }
        self.raises += 1;
        let turn = (self.raises / RAISES_PER_TURN) as usize % RAISES_PER_LOWERING.len();
        if self.raises.is_multiple_of(RAISES_PER_LOWERING[turn]) {
            let mut heavy = std::mem::take(&mut self.heavy);
            heavy.iter().for_each(|&id| self.reweigh(problem, id, -1));
            heavy.retain(|&id| self.clauses[id as usize].weight > 1);
            self.heavy = heavy;
        }
    }

    fn reweigh(&mut self, problem: &Problem, id: ClauseId, change: i32) {
        let state = &mut self.clauses[id as usize];
        state.weight += change;
        self.steps += 1;
        match state.true_literals {
            0 => self.add_makes(problem, id, change),
            1 => self.breaks[state.witnesses as usize] += change,
            _ => {}
        }
    }

    #[inline(always)]
    fn add_makes(&mut self, problem: &Problem, id: ClauseId, weight: i32) {
        if self.strategy == Strategy::Weighting {
            let clause = problem.clause(id);
            clause.iter().for_each(|lit| self.makes[lit.var().index()] += weight);
            self.steps += clause.len() as u64 / 8;
        }
    }

    #[inline(always)]
    fn violate(&mut self, problem: &Problem, id: ClauseId) {
        self.clauses[id as usize].place = self.violated.len() as u32;
        self.violated.push(id);
        self.cost += problem.cost(id);
        self.add_makes(problem, id, self.clauses[id as usize].weight);
    }

    #[inline(always)]
    fn satisfy(&mut self, problem: &Problem, id: ClauseId) {
        let ClauseState { place, weight, .. } = self.clauses[id as usize];
        self.clauses[self.violated[self.violated.len() - 1] as usize].place = place;
        self.violated.swap_remove(place as usize);
        self.cost -= problem.cost(id);
        self.add_makes(problem, id, -weight);
    }

    fn flip(&mut self, problem: &Problem, var: Var) {
        let index = var.index();
        self.values[index] ^= true;
        let now_true = var.lit(self.values[index]);
        let gaining = problem.occurrences().get(now_true.index());
        let losing = problem.occurrences().get((!now_true).index());
        self.steps += 4 + (gaining.len() + losing.len()) as u64 / 4;
        for &id in gaining {
            let state = &mut self.clauses[id as usize];
            // A former only witness is relieved. This is written without a branch, which would be
            // taken at random.
            let had_one = state.true_literals == 1;
            let relieved = if had_one { state.witnesses as usize } else { index };
            self.breaks[relieved] -= i32::from(had_one) * state.weight;
            state.true_literals += 1;
            state.witnesses ^= index as u32;
            if state.true_literals == 1 {
                self.breaks[index] += state.weight;
                self.satisfy(problem, id);
            }
        }
        for &id in losing {
            let state = &mut self.clauses[id as usize];
            state.true_literals -= 1;
            state.witnesses ^= index as u32;
            let has_one = state.true_literals == 1;
            let burdened = if has_one { state.witnesses as usize } else { index };
            self.breaks[burdened] += i32::from(has_one) * state.weight;
            if state.true_literals == 0 {
                self.breaks[index] -= state.weight;
                self.violate(problem, id);
            }
        }
        self.note_flip(var);
    }

    fn note_flip(&mut self, var: Var) {
        if !std::mem::replace(&mut self.is_flipped[var.index()], true) {
            self.flipped.push(var);
        }
        if self.cost < self.best_cost {
            self.best_cost = self.cost;
            for var in self.flipped.drain(..) {
                self.is_flipped[var.index()] = false;
                self.best[var.index()] = self.values[var.index()];
            }
        }
    }
}
