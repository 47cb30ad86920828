//! The 3-CNF form of a formula, which has the same number of models.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Assignment, Cnf, Lit, Var};

/// At most three literals, of distinct variables in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clause {
    literals: [Lit; 3],
    width: u8,
}

impl Clause {
    fn new(distinct: &[Lit]) -> Self {
        let mut literals = [Lit::default(); 3];
        literals[..distinct.len()].copy_from_slice(distinct);
        literals[..distinct.len()].sort_unstable();
        Self { literals, width: distinct.len() as u8 }
    }

    /// Whether one of its literals is true.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        self.iter().any(|&lit| assignment.satisfies(lit))
    }
}

impl Deref for Clause {
    type Target = [Lit];

    #[inline]
    fn deref(&self) -> &[Lit] {
        &self.literals[..usize::from(self.width)]
    }
}

impl fmt::Debug for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// What it took to bring a formula into 3-CNF form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Repeats of a literal within its clause.
    pub merged_literals: usize,
    /// Clauses with both a literal and its negation.
    pub dropped_tautologies: usize,
    /// Clauses of more than three literals.
    pub split_clauses: usize,
    /// Variables that the splitting brought.
    pub added_variables: usize,
}

/// A formula in 3-CNF form.
///
/// Repeated literals merge, tautologies are dropped and duplicate clauses stay. In a clause of more
/// than three literals, a new variable y ↔ a ∨ b replaces the first two until three remain. The
/// new variables come after the original ones, which determine them.
///
/// ```
/// use orthant_cnf::Formula;
///
/// let formula = Formula::from_dimacs(4, [[1, 2, 3, 4]]);
/// assert_eq!((formula.variables(), formula.clauses().len()), (5, 4));
/// assert_eq!(formula.models_by_enumeration().count(), 15);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    original_variables: usize,
    clauses: Vec<Clause>,
    /// The two literals that each added variable stands for.
    definitions: Vec<[Lit; 2]>,
    changes: Changes,
}

impl From<&Cnf> for Formula {
    fn from(cnf: &Cnf) -> Self {
        let mut formula = Self {
            original_variables: cnf.variables(),
            clauses: Vec::with_capacity(cnf.len()),
            definitions: Vec::new(),
            changes: Changes::default(),
        };
        cnf.clauses().for_each(|clause| formula.push(clause));
        formula
    }
}

impl Formula {
    /// The 3-CNF form of clauses of non-zero DIMACS numbers.
    pub fn from_dimacs(variables: usize, clauses: impl IntoIterator<Item: AsRef<[i32]>>) -> Self {
        Self::from(&Cnf::from_dimacs(variables, clauses))
    }

    /// n, which includes the added variables.
    pub fn variables(&self) -> usize {
        self.original_variables + self.definitions.len()
    }

    /// The number of variables before splitting.
    pub fn original_variables(&self) -> usize {
        self.original_variables
    }

    /// The m clauses.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// For each added variable in turn, the two literals whose disjunction it stands for.
    pub fn definitions(&self) -> &[[Lit; 2]] {
        &self.definitions
    }

    /// How it differs from the formula that it was made from.
    pub fn changes(&self) -> Changes {
        self.changes
    }

    /// This formula with one more clause.
    ///
    /// # Panics
    /// If the clause has a variable that the formula lacks.
    pub fn with_clause(&self, clause: &[Lit]) -> Self {
        assert!(clause.iter().all(|lit| lit.var().index() < self.variables()));
        let mut formula = self.clone();
        formula.push(clause);
        formula
    }

    /// Whether `assignment` covers every variable and makes every clause true.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        assignment.len() >= self.variables()
            && self.clauses.iter().all(|clause| clause.is_satisfied_by(assignment))
    }

    /// Gives the added variables the values that the original ones force.
    pub fn extend(&self, original: &Assignment) -> Assignment {
        let mut assignment = self.restrict(original);
        for &[a, b] in &self.definitions {
            assignment.push(assignment.satisfies(a) || assignment.satisfies(b));
        }
        assignment
    }

    /// The values of the original variables alone.
    pub fn restrict(&self, assignment: &Assignment) -> Assignment {
        assignment.values()[..self.original_variables].to_vec().into()
    }

    /// The models, found by trying all 2ⁿ assignments: a reference for tests.
    ///
    /// # Panics
    /// If n is 64 or more.
    pub fn models_by_enumeration(&self) -> impl Iterator<Item = Assignment> {
        assert!(self.variables() < 64, "too many variables to enumerate");
        (0..1 << self.variables())
            .map(|bits| Assignment::from_bits(self.variables(), bits))
            .filter(|assignment| self.is_satisfied_by(assignment))
    }

    /// The same clauses, as a plain [`Cnf`].
    pub fn to_cnf(&self) -> Cnf {
        let mut cnf = Cnf::new(self.variables());
        self.clauses.iter().for_each(|clause| cnf.push(clause));
        cnf
    }

    /// The clauses, as DIMACS numbers.
    pub fn to_dimacs(&self) -> Vec<Vec<i32>> {
        self.to_cnf().to_dimacs()
    }

    fn push(&mut self, clause: &[Lit]) {
        if clause.len() <= 3 {
            let sorted = Clause::new(clause);
            if sorted.windows(2).all(|pair| pair[0].var() != pair[1].var()) {
                return self.clauses.push(sorted);
            }
        }
        let Some(distinct) = distinct_literals(clause) else {
            self.changes.dropped_tautologies += 1;
            return;
        };
        self.changes.merged_literals += clause.len() - distinct.len();
        self.split(distinct);
    }

    fn split(&mut self, mut literals: Vec<Lit>) {
        let surplus = literals.len().saturating_sub(3);
        for i in 0..surplus {
            // y ↔ a ∨ b takes the place of b, and so is the next round's a.
            let [a, b] = [literals[i], literals[i + 1]];
            let y = Var::new(self.variables()).positive();
            self.definitions.push([a, b]);
            self.clauses.extend([&[!y, a, b][..], &[y, !a], &[y, !b]].map(Clause::new));
            literals[i + 1] = y;
        }
        self.clauses.push(Clause::new(&literals[surplus..]));
        self.changes.split_clauses += usize::from(surplus > 0);
        self.changes.added_variables += surplus;
    }
}

/// The first occurrence of each literal, or `None` for a tautology.
fn distinct_literals(clause: &[Lit]) -> Option<Vec<Lit>> {
    let mut placed: Vec<(Lit, usize)> = clause.iter().copied().zip(0..).collect();
    placed.sort_unstable();
    placed.dedup_by_key(|&mut (lit, _)| lit);
    if placed.windows(2).any(|pair| pair[0].0 == !pair[1].0) {
        return None;
    }
    placed.sort_unstable_by_key(|&(_, place)| place);
    Some(placed.into_iter().map(|(lit, _)| lit).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate;

    #[test]
    fn wide_clauses_split_in_file_order() {
        let formula = Formula::from_dimacs(5, [[5, -1, 5, 3, 2, 4]]);
        let expected: [&[i32]; 7] =
            [&[-1, 5, -6], &[-5, 6], &[1, 6], &[3, 6, -7], &[-6, 7], &[-3, 7], &[2, 4, 7]];
        assert_eq!(formula.to_dimacs(), expected);
        let changes = formula.changes();
        assert_eq!((changes.merged_literals, changes.split_clauses), (1, 1));
    }

    #[test]
    fn tautologies_go_and_duplicates_stay() {
        let formula = Formula::from_dimacs(2, [&[1, -1][..], &[2, 2], &[2], &[], &[1, 2, 1, -2]]);
        assert_eq!(formula.to_dimacs(), [vec![2], vec![2], vec![]]);
        assert_eq!(formula.changes().dropped_tautologies, 2);
    }

    #[test]
    fn models_are_the_extensions_of_the_original_models() {
        for seed in 0..100 {
            let cnf = generate::mixed(6, 1 + seed as usize % 4, 6, seed);
            let formula = Formula::from(&cnf);
            let original = (0..64).map(|bits| Assignment::from_bits(6, bits));
            let mut extended: Vec<_> =
                original.filter(|v| cnf.is_satisfied_by(v)).map(|v| formula.extend(&v)).collect();
            let mut models: Vec<_> = formula.models_by_enumeration().collect();
            extended.sort();
            models.sort();
            assert_eq!(models, extended, "{cnf}");
        }
    }
}
