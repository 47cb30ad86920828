//! A formula exactly as its file has it.

use std::collections::HashSet;
use std::fmt;

use super::{Assignment, Lit};

/// Clauses of any width, with their repeated literals and tautologies.
///
/// It displays as DIMACS, and parses from it.
///
/// ```
/// use orthant_cnf::Cnf;
///
/// let cnf: Cnf = "p cnf 3 2\n1 -2 0\n2 3 0\n".parse()?;
/// assert_eq!(cnf, Cnf::from_dimacs(3, [[1, -2], [2, 3]]));
/// # Ok::<(), orthant_cnf::dimacs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cnf {
    variables: usize,
    literals: Vec<Lit>,
    /// Where each clause starts in `literals`, and where the last one ends.
    bounds: Vec<usize>,
}

impl Cnf {
    /// A formula with no clauses.
    pub fn new(variables: usize) -> Self {
        Self { variables, literals: Vec::new(), bounds: vec![0] }
    }

    /// A formula from clauses of non-zero DIMACS numbers.
    pub fn from_dimacs(variables: usize, clauses: impl IntoIterator<Item: AsRef<[i32]>>) -> Self {
        let mut cnf = Self::new(variables);
        for clause in clauses {
            cnf.push(&clause.as_ref().iter().map(|&n| Lit::from_dimacs(n)).collect::<Vec<_>>());
        }
        cnf
    }

    /// Adds a clause, and any variable that it brings.
    pub fn push(&mut self, clause: &[Lit]) {
        for &lit in clause {
            self.variables = self.variables.max(lit.var().index() + 1);
            self.literals.push(lit);
        }
        self.bounds.push(self.literals.len());
    }

    pub(super) fn pop(&mut self) {
        self.bounds.pop();
        self.literals.truncate(self.bounds[self.len()]);
    }

    /// The number of variables, used or not.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The number of clauses.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether there are no clauses.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The total length of the clauses.
    pub fn literal_count(&self) -> usize {
        self.literals.len()
    }

    /// The clauses, in order.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[Lit]> + DoubleEndedIterator {
        self.bounds.windows(2).map(|bounds| &self.literals[bounds[0]..bounds[1]])
    }

    /// Whether `assignment` covers every variable and makes every clause true.
    pub fn is_satisfied_by(&self, assignment: &Assignment) -> bool {
        assignment.len() >= self.variables
            && self.clauses().all(|clause| clause.iter().any(|&lit| assignment.satisfies(lit)))
    }

    /// The same clauses, each with the first copy of every literal.
    pub fn without_repeated_literals(&self) -> Self {
        let mut cnf = Self::new(self.variables);
        for clause in self.clauses() {
            let mut seen = HashSet::new();
            cnf.push(&clause.iter().copied().filter(|&lit| seen.insert(lit)).collect::<Vec<_>>());
        }
        cnf
    }

    /// The clauses, as DIMACS numbers.
    pub fn to_dimacs(&self) -> Vec<Vec<i32>> {
        self.clauses().map(|clause| clause.iter().map(|lit| lit.to_dimacs()).collect()).collect()
    }
}

impl fmt::Display for Cnf {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "p cnf {} {}", self.variables, self.len())?;
        for clause in self.clauses() {
            clause.iter().try_for_each(|lit| write!(f, "{lit} "))?;
            f.write_str("0\n")?;
        }
        Ok(())
    }
}
