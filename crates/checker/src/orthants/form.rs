//! The 3-CNF form of a formula, which F_C is built from.

use std::collections::HashSet;
use std::ops::Not;

use super::Fault;
use crate::certificate::Formula;
use crate::hash::IntegerMap;

/// A variable's place among those that occur, in order of appearance.
pub type Var = usize;
/// A clause's place in its list.
pub type ClauseId = usize;
/// A sum of 4ᵏ over violated clauses, where k is a clause's width.
pub type Cost = u64;

/// Twice a variable, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lit(usize);

impl Lit {
    pub fn positive(var: Var) -> Self {
        Self(2 * var)
    }

    pub fn var(self) -> Var {
        self.0 / 2
    }

    /// The place in a table with two entries for each variable.
    pub fn index(self) -> usize {
        self.0
    }
}

impl Not for Lit {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// 4ᵏ, the value of H_C at a corner that violates a clause of width k.
pub fn cost_of_width(width: usize) -> Cost {
    1 << (2 * width)
}

/// Wider clauses than the form's are only searched at bound zero, where any positive cost will do.
pub fn cost(clause: &[Lit]) -> Cost {
    cost_of_width(clause.len().min(3))
}

/// Every clause has at most three literals, on distinct variables. The bounds rely on both.
pub struct Form {
    /// n, with the variables that do not occur.
    pub variables: u64,
    /// The clauses that are not empty.
    pub clauses: Vec<Vec<Lit>>,
    /// The number of clauses of each width.
    pub widths: [u64; 4],
    /// For each DIMACS variable that occurs. Memory thus follows the clauses, and not n.
    places: IntegerMap<u64, Var>,
}

impl Form {
    /// Drops repeated literals, and the clauses that hold a literal and its negation. Then splits
    /// each wide clause.
    pub fn of(formula: &Formula) -> Self {
        let mut form = Self {
            variables: formula.variables.into(),
            clauses: Vec::new(),
            widths: [0; 4],
            places: IntegerMap::default(),
        };
        for clause in &formula.clauses {
            let mut seen = HashSet::new();
            let literals = clause.iter().map(|&literal| i64::from(literal));
            let distinct: Vec<_> = literals.filter(|&literal| seen.insert(literal)).collect();
            if !distinct.iter().any(|literal| seen.contains(&-literal)) {
                form.split(distinct);
            }
        }
        form
    }

    /// While a clause is too wide, its first two literals a and b give way to a new y ⇔ a ∨ b. The
    /// old variables determine y, so the number of models stays the same.
    fn split(&mut self, mut clause: Vec<i64>) {
        let surplus = clause.len().saturating_sub(3);
        for i in 0..surplus {
            self.variables += 1;
            let y = self.variables as i64;
            let a = clause[i];
            let b = clause[i + 1];
            self.push(&[-y, a, b]);
            self.push(&[y, -a]);
            self.push(&[y, -b]);
            clause[i + 1] = y;
        }
        self.push(&clause[surplus..]);
    }

    fn push(&mut self, numbers: &[i64]) {
        self.widths[numbers.len()] += 1;
        let mut clause = Vec::new();
        for &number in numbers {
            let next = self.places.len();
            let var = *self.places.entry(number.unsigned_abs()).or_insert(next);
            clause.push(signed(var, number));
        }
        if !clause.is_empty() {
            self.clauses.push(clause);
        }
    }

    /// The literal with this DIMACS number.
    pub fn literal(&self, number: i64) -> Result<Lit, Fault> {
        match self.places.get(&number.unsigned_abs()) {
            Some(&var) => Ok(signed(var, number)),
            None => Err(Fault::InNoClause(number)),
        }
    }

    /// The number of variables that occur.
    pub fn occurring(&self) -> usize {
        self.places.len()
    }

    /// The number of variables that are in no clause.
    pub fn unused(&self) -> u64 {
        self.variables - self.occurring() as u64
    }

    /// m.
    pub fn clause_count(&self) -> u64 {
        self.widths.iter().sum()
    }

    /// The number of empty clauses, which every assignment violates.
    pub fn empty_clauses(&self) -> u64 {
        self.widths[0]
    }

    pub fn cost_of(&self, clauses: &[ClauseId]) -> Cost {
        clauses.iter().map(|&id| cost(&self.clauses[id])).sum()
    }

    /// The least cost above `bound` that a set of clauses can have; `None` if there is none.
    pub fn next_cost(&self, bound: Cost) -> Option<Cost> {
        let [_, units, binaries, ternaries] = self.widths;
        let [unit, binary, ternary] = [1, 2, 3].map(cost_of_width);
        let target = bound.checked_add(1)?;
        let mut least = None;
        for t in 0..=ternaries.min(target.div_ceil(ternary)) {
            // Four units cost as much as one binary clause. So it is best to take as many binary
            // clauses as fit and to top up with units, or to take one binary clause more.
            let fitting = target.saturating_sub(t * ternary) / binary;
            for b in [fitting.min(binaries), (fitting + 1).min(binaries)] {
                let sum = t * ternary + b * binary;
                let u = target.saturating_sub(sum).div_ceil(unit);
                if u <= units {
                    least = least.into_iter().chain([sum + u * unit]).min();
                }
            }
        }
        least
    }
}

fn signed(var: Var, number: i64) -> Lit {
    if number < 0 { !Lit::positive(var) } else { Lit::positive(var) }
}
