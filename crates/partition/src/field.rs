//! What the clauses of one variable do to it, when the others are held still.
//!
//! As a function of x alone, H is a constant plus h₊·φ(x) + h₋·φ(−x), where h₊ sums the
//! products of the other factors over the clauses of the positive literal, and h₋ of the negative.

use orthant_cnf::{Formula, Lit};

/// The indices of each clause's literals. A short clause is padded with 2n, whose factor must be 1.
pub(crate) fn padded_clauses(formula: &Formula) -> Vec<[u32; 3]> {
    let padding = 2 * formula.variables();
    let index = |clause: &[Lit], i: usize| clause.get(i).map_or(padding, |lit| lit.index()) as u32;
    formula.clauses().iter().map(|clause| [0, 1, 2].map(|i| index(clause, i))).collect()
}

/// For each literal, the other literals of each of its clauses.
pub(super) struct Partners {
    starts: Vec<usize>,
    /// Indices of literals. A short clause is padded with the index 2n, whose factor must be 1.
    pairs: Vec<[u32; 2]>,
}

impl Partners {
    pub fn new(formula: &Formula) -> Self {
        let padding = 2 * formula.variables();
        let mut starts = vec![0; padding + 1];
        for literal in formula.clauses().iter().flat_map(|clause| clause.iter()) {
            starts[literal.index()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut pairs = vec![[padding as u32; 2]; starts[padding]];
        for clause in formula.clauses() {
            for literal in clause.iter() {
                starts[literal.index()] -= 1;
                let others = clause.iter().filter(|other| *other != literal);
                for (slot, other) in pairs[starts[literal.index()]].iter_mut().zip(others) {
                    *slot = other.index() as u32;
                }
            }
        }
        Self { starts, pairs }
    }

    /// h₊ or h₋, in each of several states at once, from the factor of every literal.
    #[inline(always)]
    pub fn field<const N: usize>(&self, literal: Lit, factors: &[[f64; N]]) -> [f64; N] {
        let mut sum = [0.0; N];
        for &[a, b] in &self.pairs[self.starts[literal.index()]..self.starts[literal.index() + 1]] {
            let (a, b) = (&factors[a as usize], &factors[b as usize]);
            for lane in 0..N {
                sum[lane] += a[lane] * b[lane];
            }
        }
        sum
    }
}
