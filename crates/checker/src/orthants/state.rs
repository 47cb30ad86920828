//! A partial assignment, with all that a bound on the cost forces.

use super::form::{Lit, cost};

pub struct State<'a> {
    pub clauses: &'a [Vec<Lit>],
    /// The clauses of each literal.
    pub occurrences: Vec<Vec<usize>>,
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    is_violated: Vec<bool>,
    pub violated: Vec<usize>,
    cost: u64,
    bound: u64,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize, usize);

impl<'a> State<'a> {
    pub fn new(variables: usize, clauses: &'a [Vec<Lit>], bound: u64) -> Self {
        let mut occurrences = vec![Vec::new(); 2 * variables];
        for (id, clause) in clauses.iter().enumerate() {
            clause.iter().for_each(|&lit| occurrences[lit].push(id));
        }
        let (is_true, is_violated) = (vec![false; 2 * variables], vec![false; clauses.len()]);
        let (trail, violated) = Default::default();
        let mut state =
            Self { clauses, occurrences, is_true, trail, is_violated, violated, cost: 0, bound };
        state.propagate(0, true);
        state
    }

    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true[lit ^ 1]
    }

    pub fn is_free(&self, lit: Lit) -> bool {
        !self.is_true[lit] && !self.is_false(lit)
    }

    /// Whether every extension costs more than the bound.
    pub fn is_closed(&self) -> bool {
        self.cost > self.bound
    }

    /// Whether a clause is neither satisfied nor violated.
    pub fn is_open(&self, id: usize) -> bool {
        !self.is_violated[id] && !self.clauses[id].iter().any(|&lit| self.is_true[lit])
    }

    /// Whether violating this clause as well would pass the bound.
    pub fn is_hard(&self, id: usize) -> bool {
        self.cost + cost(&self.clauses[id]) > self.bound
    }

    /// Makes a free literal true, with all that follows.
    pub fn assign(&mut self, lit: Lit) {
        self.push(lit);
        self.propagate(self.trail.len() - 1, false);
    }

    fn push(&mut self, lit: Lit) {
        self.is_true[lit] = true;
        self.trail.push(lit);
    }

    /// A higher cost makes more clauses hard, so then all of them get another look.
    fn propagate(&mut self, mut next: usize, mut look_at_all: bool) {
        while !self.is_closed() && (look_at_all || next < self.trail.len()) {
            let before = self.cost;
            if look_at_all {
                (0..self.clauses.len()).for_each(|id| self.look_at(id));
            } else {
                let falsified = self.trail[next] ^ 1;
                (0..self.occurrences[falsified].len())
                    .for_each(|i| self.look_at(self.occurrences[falsified][i]));
                next += 1;
            }
            look_at_all = self.cost > before;
        }
    }

    fn look_at(&mut self, id: usize) {
        if !self.is_open(id) {
            return;
        }
        let mut free = self.clauses[id].iter().filter(|&&lit| !self.is_false(lit));
        match (free.next(), free.next()) {
            (None, _) => {
                self.is_violated[id] = true;
                self.violated.push(id);
                self.cost += cost(&self.clauses[id]);
            }
            (Some(&last), None) if self.is_hard(id) => self.push(last),
            _ => {}
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len(), self.violated.len())
    }

    pub fn undo(&mut self, Mark(assigned, violated): Mark) {
        self.trail.drain(assigned..).for_each(|lit| self.is_true[lit] = false);
        for id in self.violated.drain(violated..) {
            self.is_violated[id] = false;
            self.cost -= cost(&self.clauses[id]);
        }
    }
}
