//! The clauses that a refutation has added and not deleted.

use std::ops::Not;

use super::Fault;
use crate::hash::IntegerMap;
use crate::invalid::require;

/// The number that the proof gives a clause.
pub type ClauseId = u64;

/// Twice the variable's index in order of appearance, plus one if it is negated. Memory thus
/// follows the length of the input, whatever numbers it uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal(usize);

impl Literal {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Not for Literal {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Default)]
pub struct Database {
    variables: IntegerMap<u64, usize>,
    clauses: IntegerMap<ClauseId, Box<[Literal]>>,
    /// For each literal, every clause that holds it, and perhaps some that were deleted.
    /// Only RAT steps need this, so the first of them builds it.
    occurrences: Option<Occurrences>,
}

type Occurrences = IntegerMap<Literal, Vec<ClauseId>>;

fn record(occurrences: &mut Occurrences, id: ClauseId, clause: &[Literal]) {
    for &literal in clause {
        occurrences.entry(literal).or_default().push(id);
    }
}

impl Database {
    /// The literal with this DIMACS number.
    pub fn literal(&mut self, number: i64) -> Literal {
        let next = self.variables.len();
        let variable = *self.variables.entry(number.unsigned_abs()).or_insert(next);
        Literal(2 * variable + usize::from(number < 0))
    }

    pub fn variables(&self) -> usize {
        self.variables.len()
    }

    pub fn get(&self, id: ClauseId) -> Result<&[Literal], Fault> {
        match self.clauses.get(&id) {
            Some(clause) => Ok(clause),
            None => Err(Fault::NoSuchClause(id)),
        }
    }

    pub fn add(&mut self, id: ClauseId, clause: Box<[Literal]>) -> Result<(), Fault> {
        if let Some(occurrences) = &mut self.occurrences {
            record(occurrences, id, &clause);
        }
        require(self.clauses.insert(id, clause).is_none(), Fault::NumberInUse(id))
    }

    pub fn delete(&mut self, id: ClauseId) {
        self.clauses.remove(&id);
    }

    /// All the clauses that hold `literal`, in ascending order.
    pub fn holding(&mut self, literal: Literal) -> Vec<ClauseId> {
        let occurrences = self.occurrences.get_or_insert_with(|| {
            let mut occurrences = Occurrences::default();
            self.clauses.iter().for_each(|(&id, clause)| record(&mut occurrences, id, clause));
            occurrences
        });
        let ids = occurrences.entry(literal).or_default();
        ids.retain(|id| self.clauses.get(id).is_some_and(|clause| clause.contains(&literal)));
        ids.sort_unstable();
        ids.clone()
    }
}
