//! Unit propagation along the hints of a refutation.

use super::Fault;
use super::database::{Database, Literal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// No model of the database extends the assumptions.
    Conflict,
    /// Nothing is shown.
    Open,
}

/// A set of true literals that never holds a literal and its negation.
#[derive(Default)]
pub struct Assignment {
    is_true: Vec<bool>,
    trail: Vec<Literal>,
}

impl Assignment {
    pub fn make_room(&mut self, variables: usize) {
        self.is_true.resize(2 * variables, false);
    }

    pub fn len(&self) -> usize {
        self.trail.len()
    }

    pub fn undo_to(&mut self, length: usize) {
        for literal in self.trail.drain(length..) {
            self.is_true[literal.index()] = false;
        }
    }

    /// Assumes that `literals` are false, and then that each hinted clause in turn is true.
    /// A hinted clause may have at most one literal that is not false.
    pub fn refute(
        &mut self,
        literals: impl Iterator<Item = Literal>,
        hints: &[i64],
        database: &Database,
    ) -> Result<Outcome, Fault> {
        for literal in literals {
            if self.is_false(!literal) {
                return Ok(Outcome::Conflict);
            }
            self.make_true(!literal);
        }
        for id in hints.iter().map(|hint| hint.unsigned_abs()) {
            let mut open = database.get(id)?.iter().filter(|&&literal| !self.is_false(literal));
            let Some(&unit) = open.next() else { return Ok(Outcome::Conflict) };
            if open.any(|&literal| literal != unit) {
                return Err(Fault::NotAUnit(id));
            }
            self.make_true(unit);
        }
        Ok(Outcome::Open)
    }

    fn is_false(&self, literal: Literal) -> bool {
        self.is_true[(!literal).index()]
    }

    /// The literal must not be false.
    fn make_true(&mut self, literal: Literal) {
        if !self.is_true[literal.index()] {
            self.is_true[literal.index()] = true;
            self.trail.push(literal);
        }
    }
}
