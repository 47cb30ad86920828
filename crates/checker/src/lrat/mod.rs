//! Checks a refutation in the textual LRAT format.
//!
//! The formula's clauses have the numbers 1, 2, … in order. A line `id literals 0 hints 0` adds a
//! clause, and `id d ids 0` deletes some. Both keep a satisfiable formula satisfiable, so reaching
//! the empty clause shows that the formula was not.

mod assignment;
mod database;
#[cfg(test)]
mod tests;

use std::io::BufRead;

use crate::hash::IntegerMap;
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};
use assignment::{Assignment, Outcome};
use database::{ClauseId, Database, Literal};

/// Why a line of a refutation is rejected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The text could not be read.
    #[error("{0}")]
    Unreadable(String),
    /// The line has neither form.
    #[error("expected `id literals 0 hints 0` or `id d ids 0`")]
    Malformed,
    /// A clause of the formula holds 0.
    #[error("0 is not a literal")]
    ZeroLiteral,
    /// A hint names a clause that was never added, or was deleted.
    #[error("there is no clause {0}")]
    NoSuchClause(u64),
    /// A new clause takes a number that is in use.
    #[error("clause {0} exists already")]
    NumberInUse(u64),
    /// A hinted clause has two literals that are not false.
    #[error("clause {0} is not a unit")]
    NotAUnit(u64),
    /// The empty clause does not follow from its hints.
    #[error("the hints reach no conflict")]
    NoConflict,
    /// Neither a clause nor this resolvent of it follows from its hints.
    #[error("the hints reach no conflict, nor for the resolvent with clause {0}")]
    Resolvent(u64),
    /// No line adds the empty clause.
    #[error("the proof ends before the empty clause")]
    Unfinished,
}

/// Accepts only if `proof` derives the empty clause from `clauses`, or `clauses` holds it already.
pub fn check(clauses: &[Vec<i32>], proof: impl BufRead) -> Result<(), Invalid> {
    check_until(clauses, proof, &Interrupt::NEVER)
}

/// Like [`check`], but gives up when `interrupt` says so.
pub fn check_until(
    clauses: &[Vec<i32>],
    mut proof: impl BufRead,
    interrupt: &Interrupt,
) -> Result<(), Invalid> {
    if clauses.iter().any(Vec::is_empty) {
        return Ok(());
    }
    let mut replay = Replay::default();
    for (id, clause) in (1..).zip(clauses) {
        require(!clause.contains(&0), Fault::ZeroLiteral).at(|| format!("clause {id}"))?;
        let clause = replay.intern(clause.iter().map(|&literal| literal.into()));
        replay.database.add(id, clause)?;
    }

    let mut text = String::new();
    let mut numbers = Vec::new();
    for line_number in 1u64.. {
        interrupt.poll()?;
        let place = || format!("proof line {line_number}");
        text.clear();
        let length = proof.read_line(&mut text);
        if length.map_err(|error| Fault::Unreadable(error.to_string())).at(place)? == 0 {
            break;
        }
        match Line::parse(&text, &mut numbers).at(place)? {
            Line::Comment => {}
            Line::Delete(ids) => {
                ids.iter().for_each(|id| replay.database.delete(id.unsigned_abs()))
            }
            Line::Add { id, literals, hints } => {
                replay.add(id, literals, hints).at(place)?;
                if literals.is_empty() {
                    return Ok(());
                }
            }
        }
    }
    Err(Fault::Unfinished.into())
}

enum Line<'a> {
    Comment,
    Delete(&'a [i64]),
    Add { id: ClauseId, literals: &'a [i64], hints: &'a [i64] },
}

impl<'a> Line<'a> {
    /// `numbers` is scratch space, which the result borrows.
    fn parse(text: &str, numbers: &'a mut Vec<i64>) -> Result<Self, Fault> {
        let mut words = text.split_ascii_whitespace().peekable();
        let id = match words.next() {
            None | Some("c") => return Ok(Self::Comment),
            Some(id) => id.parse().map_err(|_| Fault::Malformed)?,
        };
        let is_deletion = words.next_if_eq(&"d").is_some();
        numbers.clear();
        for word in words {
            numbers.push(word.parse().map_err(|_| Fault::Malformed)?);
        }
        let mut lists = numbers.split(|&number| number == 0);
        match [(); 4].map(|()| lists.next()) {
            [Some(ids), Some([]), None, _] if is_deletion => Ok(Self::Delete(ids)),
            [Some(literals), Some(hints), Some([]), None] if !is_deletion => {
                Ok(Self::Add { id, literals, hints })
            }
            _ => Err(Fault::Malformed),
        }
    }
}

/// Between two lines of the proof, the assignment is empty.
#[derive(Default)]
struct Replay {
    database: Database,
    assignment: Assignment,
}

impl Replay {
    fn intern(&mut self, literals: impl Iterator<Item = i64>) -> Box<[Literal]> {
        let clause = literals.map(|literal| self.database.literal(literal)).collect();
        self.assignment.make_room(self.database.variables());
        clause
    }

    /// Adds a clause that is RUP, or else RAT on its first literal.
    ///
    /// **RUP.** If making the clause false leads to a conflict by unit propagation, then every model
    /// of the database satisfies the clause. The hints before the first negative one are the units.
    fn add(&mut self, id: ClauseId, literals: &[i64], hints: &[i64]) -> Result<(), Fault> {
        let clause = self.intern(literals.iter().copied());
        let first_case = hints.iter().position(|&hint| hint < 0).unwrap_or(hints.len());
        let (units, cases) = hints.split_at(first_case);
        if self.assignment.refute(clause.iter().copied(), units, &self.database)? == Outcome::Open {
            let pivot = *clause.first().ok_or(Fault::NoConflict)?;
            self.check_resolvents(pivot, cases)?;
        }
        self.assignment.undo_to(0);
        self.database.add(id, clause)
    }

    /// **RAT.** The new clause is false under the assignment. For every clause D that holds ¬pivot,
    /// making the rest of D false as well must lead to a conflict. The hints `-D units…` give it.
    ///
    /// Then a model of the database that violates the new clause satisfies the rest of each D. So
    /// flipping the pivot in it breaks no clause, and satisfies the new one.
    fn check_resolvents(&mut self, pivot: Literal, cases: &[i64]) -> Result<(), Fault> {
        let units_of: IntegerMap<ClauseId, &[i64]> = cases
            .chunk_by(|_, &next| next > 0)
            .map(|case| (case[0].unsigned_abs(), &case[1..]))
            .collect();
        let assigned = self.assignment.len();
        for id in self.database.holding(!pivot) {
            let rest = self.database.get(id)?.iter().copied().filter(|&literal| literal != !pivot);
            let units = units_of.get(&id).copied().unwrap_or_default();
            let outcome = self.assignment.refute(rest, units, &self.database);
            require(outcome == Ok(Outcome::Conflict), Fault::Resolvent(id))?;
            self.assignment.undo_to(assigned);
        }
        Ok(())
    }
}
