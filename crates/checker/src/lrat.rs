//! Checks a refutation in the textual LRAT format.
//!
//! The formula's clauses have the numbers 1, 2, … in order. A line `id literals 0 hints 0` adds a
//! clause, and `id d ids 0` deletes some. Every added clause keeps a satisfiable formula satisfiable,
//! so the empty clause shows that it was not.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;

use super::{Context, Invalid, ensure};

/// Accepts only if `proof` derives the empty clause from `clauses`, or `clauses` holds it already.
pub fn check(clauses: &[Vec<i32>], proof: impl BufRead) -> Result<(), Invalid> {
    if clauses.iter().any(Vec::is_empty) {
        return Ok(());
    }
    let mut state = State::default();
    for (id, clause) in (1..).zip(clauses) {
        let clause = state
            .intern(clause.iter().map(|&literal| literal.into()))
            .at(|| format!("clause {id}"))?;
        state.clauses.insert(id, clause);
    }
    for (number, line) in (1u64..).zip(proof.lines()) {
        let line = line.map_err(|error| Invalid::new(error.to_string()));
        if line.and_then(|line| state.step(&line)).at(|| format!("proof line {number}"))? {
            return Ok(());
        }
    }
    Err(Invalid::new("the proof ends before the empty clause"))
}

/// Twice the variable's index in order of appearance, plus one if negated. Memory thus follows the
/// length of the input, whatever numbers it uses.
type Literal = usize;

#[derive(Default)]
struct State {
    variables: HashMap<u64, usize>,
    clauses: HashMap<u64, Vec<Literal>>,
    assignment: Assignment,
}

#[derive(Default)]
struct Assignment {
    is_true: Vec<bool>,
    trail: Vec<Literal>,
}

impl Assignment {
    /// Makes the literals false, and tells whether one of them was true.
    fn falsify(&mut self, literals: impl IntoIterator<Item = Literal>) -> bool {
        literals.into_iter().any(|literal| {
            self.is_true[literal] || {
                if !std::mem::replace(&mut self.is_true[literal ^ 1], true) {
                    self.trail.push(literal ^ 1);
                }
                false
            }
        })
    }

    fn undo_to(&mut self, length: usize) {
        for literal in self.trail.drain(length..) {
            self.is_true[literal] = false;
        }
    }

    /// Propagates the hinted unit clauses, and tells whether one of them is false.
    fn conflicts(
        &mut self,
        hints: &[i64],
        clauses: &HashMap<u64, Vec<Literal>>,
    ) -> Result<bool, Invalid> {
        for hint in hints {
            let clause = clauses.get(&hint.unsigned_abs());
            let clause =
                clause.ok_or_else(|| Invalid::new(format!("there is no clause {hint}")))?;
            let mut open = clause.iter().filter(|&&literal| !self.is_true[literal ^ 1]);
            let Some(&unit) = open.next() else { return Ok(true) };
            ensure(open.all(|&literal| literal == unit), || {
                format!("clause {hint} is not a unit")
            })?;
            self.falsify([unit ^ 1]);
        }
        Ok(false)
    }
}

impl State {
    fn intern(&mut self, literals: impl Iterator<Item = i64>) -> Result<Vec<Literal>, Invalid> {
        let clause = literals.map(|literal| {
            ensure(literal != 0, || "0 is not a literal".into())?;
            let next = self.variables.len();
            Ok(2 * *self.variables.entry(literal.unsigned_abs()).or_insert(next)
                + usize::from(literal < 0))
        });
        let clause = clause.collect();
        self.assignment.is_true.resize(2 * self.variables.len(), false);
        clause
    }

    /// Carries out one line, and tells whether it added the empty clause.
    fn step(&mut self, line: &str) -> Result<bool, Invalid> {
        let mut words = line.split_ascii_whitespace().peekable();
        let Some(id) = words.next().filter(|&word| word != "c") else { return Ok(false) };
        let deletes = words.next_if_eq(&"d").is_some();
        let malformed = || Invalid::new("expected `id literals 0 hints 0` or `id d ids 0`");
        let id: u64 = id.parse().map_err(|_| malformed())?;
        let numbers: Vec<i64> =
            words.map(str::parse).collect::<Result<_, _>>().map_err(|_| malformed())?;
        match (deletes, &numbers.split(|&number| number == 0).collect::<Vec<_>>()[..]) {
            (true, [ids, []]) => {
                for id in *ids {
                    self.clauses.remove(&id.unsigned_abs());
                }
                Ok(false)
            }
            (false, [literals, hints, []]) => {
                let clause = self.intern(literals.iter().copied())?;
                self.justify(&clause, hints)?;
                self.assignment.undo_to(0);
                ensure(self.clauses.insert(id, clause).is_none(), || {
                    format!("clause {id} exists already")
                })?;
                Ok(literals.is_empty())
            }
            _ => Err(malformed()),
        }
    }

    /// The clause follows by unit propagation, or else each of its resolvents on its first literal does.
    fn justify(&mut self, clause: &[Literal], hints: &[i64]) -> Result<(), Invalid> {
        let Self { clauses, assignment, .. } = self;
        let (common, cases) =
            hints.split_at(hints.iter().position(|&hint| hint < 0).unwrap_or(hints.len()));
        if assignment.falsify(clause.iter().copied()) || assignment.conflicts(common, clauses)? {
            return Ok(());
        }
        let opposite =
            clause.first().ok_or_else(|| Invalid::new("the hints reach no conflict"))? ^ 1;
        let cases: HashMap<u64, &[i64]> = cases
            .chunk_by(|_, &next| next > 0)
            .map(|case| (case[0].unsigned_abs(), &case[1..]))
            .collect();
        let length = assignment.trail.len();
        let mut open = HashSet::new();
        for (&id, other) in clauses.iter().filter(|(_, other)| other.contains(&opposite)) {
            let rest = other.iter().copied().filter(|&literal| literal != opposite);
            let hints = cases.get(&id).copied().unwrap_or_default();
            if !assignment.falsify(rest) && assignment.conflicts(hints, clauses) != Ok(true) {
                open.insert(id);
            }
            assignment.undo_to(length);
        }
        match open.iter().min() {
            Some(id) => Err(Invalid::new(format!(
                "the hints reach no conflict, nor for the resolvent with clause {id}"
            ))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    fn run(proof: &str) -> Result<(), String> {
        let clauses = [vec![1, 2], vec![1, -2], vec![-1, 2], vec![-1, -2]];
        check(&clauses, proof.as_bytes()).map_err(|invalid| invalid.to_string())
    }

    #[test]
    fn accepts_propagation_deletion_and_definitions() {
        assert_eq!(run("5 1 0 1 2 0\r\n\n5 d 1 2 0\n6 0 5 3 4 0\n"), Ok(()));
        assert_eq!(
            run("5 9000000000 1 0 0\n6 -9000000000 -1 0 -5 0\n7 1 0 1 2 0\n8 0 7 3 4 0"),
            Ok(())
        );
        assert_eq!(run("5 1 0 -3 1 -4 2 0\n6 0 5 3 4 0"), Ok(()));
        assert_eq!(check(&[vec![1], vec![]], &b""[..]), Ok(()));
    }

    #[test]
    fn rejects_near_misses() {
        for (proof, reason) in [
            ("", "ends before the empty clause"),
            ("5 1 0 1 2 0", "ends before the empty clause"),
            ("5 0 0", "line 1: the hints reach no conflict"),
            ("5 0 1 0", "clause 1 is not a unit"),
            ("5 1 0 1 2 0\n6 0 5 3 0", "line 2: the hints reach no conflict"),
            ("5 1 0 1 7 0", "there is no clause 7"),
            ("4 d 2 0\n5 1 0 1 2 0", "there is no clause 2"),
            ("4 1 0 1 2 0", "clause 4 exists already"),
            ("5 1 0 -3 1 0", "resolvent with clause 4"),
            ("5 3 0 0\n6 -3 0 0", "resolvent with clause 5"),
            ("5 1 0 1 2", "expected"),
            ("5 1 0 1 2 0 3", "expected"),
            ("5 x 0 1 2 0", "expected"),
        ] {
            let error = run(proof).unwrap_err();
            assert!(error.contains(reason), "{proof:?}: {error}");
        }
    }
}
