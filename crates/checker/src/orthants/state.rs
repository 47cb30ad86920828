//! A partial assignment, with all that a bound on the cost forces.
//!
//! A clause is *hard* once violating it as well would pass the bound. If a hard clause has one free
//! literal left and no true one, every extension within the bound makes that literal true, so the
//! state does too. Thus the state has the same extensions within the bound as its decisions have.
//!
//! Unless the state is closed, `violated` holds exactly the clauses whose literals are all false.

use super::form::{ClauseId, Cost, Lit, Var, cost};

/// The numbers are such that two literals add up to 2 or more just if one is true or both are free.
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
        both.map(|occurrence| occurrence.clause).filter(|&id| self.is_open(id))
    }

    /// Whether a clause is neither satisfied nor violated.
    fn is_open(&self, id: ClauseId) -> bool {
        let is_true = |lit: &Lit| self.values[lit.index()] == Value::True;
        !self.is_violated[id] && !self.clauses[id].iter().any(is_true)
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
            for place in 0..self.occurrences[falsified.index()].len() {
                let Occurrence { clause, others } = self.occurrences[falsified.index()][place];
                let [first, second] = others.map(|lit| self.values[lit.index()] as u8);
                // A clause with a true literal, or with two free ones, forces nothing.
                if first + second < 2 {
                    self.look_at(clause);
                }
            }
            if self.cost > cost_before {
                self.look_at_every_clause();
            }
        }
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
        if !self.is_open(id) {
            return;
        }
        let mut free = self.clauses[id].iter().filter(|&&lit| self.is_free(lit));
        match (free.next(), free.next()) {
            (None, _) => {
                self.is_violated[id] = true;
                self.violated.push(id);
                self.cost += cost(&self.clauses[id]);
            }
            (Some(&last), None) if self.is_hard(id) => self.make_true(last),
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
