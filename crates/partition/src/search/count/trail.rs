//! A partial assignment, closed under unit propagation.

use crate::search::problem::Problem;
use orthant_cnf::{Lit, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    False,
    Free,
    True,
}

pub struct Trail {
    values: Vec<Value>,
    /// The true literals, in order.
    pub literals: Vec<Lit>,
}

impl Trail {
    pub fn new(problem: &Problem) -> Self {
        let mut values = vec![Value::Free; 2 * problem.variables];
        values.extend([Value::False, Value::True]);
        Self { values, literals: Vec::with_capacity(problem.variables) }
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Value {
        self.values[lit.index()]
    }

    #[inline]
    pub fn is_free(&self, var: Var) -> bool {
        self.value(var.positive()) == Value::Free
    }

    /// Makes `lit` true, with all that follows. Returns false at a conflict.
    #[must_use]
    pub fn assign(&mut self, problem: &Problem, lit: Lit) -> bool {
        let mut next = self.literals.len();
        match self.value(lit) {
            Value::Free => self.push(lit),
            value => return value == Value::True,
        }
        while let Some(&lit) = self.literals.get(next) {
            next += 1;
            for occurrence in problem.occurrences(!lit) {
                let [b, c] = occurrence.others;
                match (self.value(b), self.value(c)) {
                    (Value::False, Value::False) => return false,
                    (Value::False, Value::Free) => self.push(c),
                    (Value::Free, Value::False) => self.push(b),
                    _ => {}
                }
            }
        }
        true
    }

    fn push(&mut self, lit: Lit) {
        (self.values[lit.index()], self.values[(!lit).index()]) = (Value::True, Value::False);
        self.literals.push(lit);
    }

    /// Keeps the first `length` literals.
    pub fn truncate(&mut self, length: usize) {
        for lit in self.literals.drain(length..) {
            (self.values[lit.index()], self.values[(!lit).index()]) = (Value::Free, Value::Free);
        }
    }
}
