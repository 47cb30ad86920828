//! A partial assignment, with all that a bound on the cost forces.
//!
//! A clause is *hard* once violating it as well would pass the bound. If a hard clause has one free
//! literal left and no true one, every extension within the bound makes that literal true, so the
//! state does too. Thus the state has the same extensions within the bound as its decisions have.
//!
//! Unless the state is closed, `violated` holds exactly the clauses whose literals are all false.

use super::form::{ClauseId, Cost, Lit, Var, cost};

/// Some literals add up to 0 just if all are false, and to 1 just if one is free and the rest false.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    False = 0,
    Free = 1,
    True = 2,
}

/// A clause, as seen from one of its literals.
#[derive(Clone, Copy)]
struct Occurrence {
    clause: ClauseId,
    /// Two of its other literals. In a shorter clause, the literal itself fills the places.
    others: [Lit; 2],
}

pub struct State<'a> {
    clauses: &'a [Vec<Lit>],
    /// By literal.
    occurrences: Vec<Vec<Occurrence>>,
    /// By literal.
    values: Vec<Value>,
    trail: Vec<Lit>,
    is_violated: Vec<bool>,
    violated: Vec<ClauseId>,
    /// The cost of `violated`.
    cost: Cost,
    bound: Cost,
    /// Scratch space, with a place for every clause.
    suspects: Vec<ClauseId>,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    assigned: usize,
    violated: usize,
}

impl<'a> State<'a> {
    /// No clause may be empty, or hold a variable twice.
    pub fn new(variables: usize, clauses: &'a [Vec<Lit>], bound: Cost) -> Self {
        let mut occurrences = vec![Vec::new(); 2 * variables];
        for (id, clause) in clauses.iter().enumerate() {
            for &lit in clause {
                let mut others = clause.iter().copied().filter(|&other| other != lit);
                let others = [(); 2].map(|()| others.next().unwrap_or(lit));
                occurrences[lit.index()].push(Occurrence { clause: id, others });
            }
        }
        let mut state = Self {
            clauses,
            occurrences,
            values: vec![Value::Free; 2 * variables],
            trail: Vec::new(),
            is_violated: vec![false; clauses.len()],
            violated: Vec::new(),
            cost: 0,
            bound,
            suspects: vec![0; clauses.len()],
        };
        state.look_at_every_clause();
        state.propagate(0);
        state
    }

    pub fn clause(&self, id: ClauseId) -> &'a [Lit] {
        &self.clauses[id]
    }

    pub fn violated(&self) -> &[ClauseId] {
        &self.violated
    }

    fn is_true(&self, lit: Lit) -> bool {
        self.values[lit.index()] == Value::True
    }

    pub fn is_false(&self, lit: Lit) -> bool {
        self.values[lit.index()] == Value::False
    }

    pub fn is_free(&self, lit: Lit) -> bool {
        self.values[lit.index()] == Value::Free
    }

    /// Whether every extension costs more than the bound.
    pub fn is_closed(&self) -> bool {
        self.cost > self.bound
    }

    /// Whether no extension within the bound violates a further clause.
    pub fn is_hard_throughout(&self) -> bool {
        (0..self.clauses.len()).all(|id| self.is_hard(id) || !self.is_open(id))
    }

    /// The clauses of a free variable that are not satisfied.
    pub fn open_clauses(&self, var: Var) -> impl Iterator<Item = ClauseId> {
        let lit = Lit::positive(var);
        let both = self.occurrences[lit.index()].iter().chain(&self.occurrences[(!lit).index()]);
        // Most satisfied clauses are known by the two literals that are at hand.
        let may_be_open =
            both.filter(|it| !self.is_true(it.others[0]) & !self.is_true(it.others[1]));
        may_be_open.map(|occurrence| occurrence.clause).filter(|&id| self.is_open(id))
    }

    /// Whether a clause is neither satisfied nor violated.
    fn is_open(&self, id: ClauseId) -> bool {
        !self.is_violated[id] && !self.clauses[id].iter().any(|&lit| self.is_true(lit))
    }

    fn is_hard(&self, id: ClauseId) -> bool {
        self.cost + cost(&self.clauses[id]) > self.bound
    }

    /// Makes a free literal true, with all that follows.
    pub fn assign(&mut self, lit: Lit) {
        let next = self.trail.len();
        self.make_true(lit);
        self.propagate(next);
    }

    fn make_true(&mut self, lit: Lit) {
        self.values[lit.index()] = Value::True;
        self.values[(!lit).index()] = Value::False;
        self.trail.push(lit);
    }

    /// Looks at the clauses that have lost a literal through the trail from `next` on.
    fn propagate(&mut self, mut next: usize) {
        while !self.is_closed() && next < self.trail.len() {
            let falsified = !self.trail[next];
            next += 1;
            let cost_before = self.cost;
            for place in 0..self.find_suspects(falsified) {
                self.look_at(self.suspects[place]);
            }
            if self.cost > cost_before {
                self.look_at_every_clause();
            }
        }
    }

    /// Puts first in `suspects` the clauses of a false literal that may now be units or violated, and
    /// returns their number. A clause with a true literal, or with two free ones, is neither.
    fn find_suspects(&mut self, falsified: Lit) -> usize {
        let mut found = 0;
        for &Occurrence { clause, others } in &self.occurrences[falsified.index()] {
            let [first, second] = others.map(|lit| self.values[lit.index()] as u8);
            // Every clause is written, and only a suspect is kept. An `if` here would often be
            // mispredicted, and this loop is where a replay spends its time.
            self.suspects[found] = clause;
            found += usize::from(first + second < 2);
        }
        found
    }

    /// A higher cost makes more clauses hard, so this goes on until the cost stays the same.
    fn look_at_every_clause(&mut self) {
        while !self.is_closed() {
            let cost_before = self.cost;
            (0..self.clauses.len()).for_each(|id| self.look_at(id));
            if self.cost == cost_before {
                break;
            }
        }
    }

    /// Records the clause if it is violated, and satisfies it if it is a hard unit.
    fn look_at(&mut self, id: ClauseId) {
        let clause = self.clause(id);
        let mut sum = 0;
        let mut free = clause[0];
        for &lit in clause {
            sum += self.values[lit.index()] as usize;
            free = if self.is_free(lit) { lit } else { free };
        }
        match sum {
            0 if !self.is_violated[id] => {
                self.is_violated[id] = true;
                self.violated.push(id);
                self.cost += cost(clause);
            }
            1 if self.is_hard(id) => self.make_true(free),
            _ => {}
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { assigned: self.trail.len(), violated: self.violated.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        for lit in self.trail.drain(mark.assigned..) {
            self.values[lit.index()] = Value::Free;
            self.values[(!lit).index()] = Value::Free;
        }
        for id in self.violated.drain(mark.violated..) {
            self.is_violated[id] = false;
            self.cost -= cost(&self.clauses[id]);
        }
    }
}
