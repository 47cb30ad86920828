//! A truth value for every variable.

use super::{Lit, Var};

/// A truth value for every variable: a vertex of the cube, with true at +1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment(Vec<bool>);

impl Assignment {
    /// Gives variable i the value of bit i.
    pub fn from_bits(variables: usize, bits: u64) -> Self {
        (0..variables).map(|i| i < 64 && bits >> i & 1 == 1).collect()
    }

    /// The values, by variable.
    pub fn values(&self) -> &[bool] {
        &self.0
    }

    /// The number of variables.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no variables.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of one variable.
    #[inline]
    pub fn value(&self, var: Var) -> bool {
        self.0[var.index()]
    }

    /// Whether `lit` is true.
    #[inline]
    pub fn satisfies(&self, lit: Lit) -> bool {
        self.value(lit.var()) == lit.is_positive()
    }

    /// The true literal of each variable.
    pub fn literals(&self) -> impl Iterator<Item = Lit> {
        self.0.iter().enumerate().map(|(i, &value)| Var::new(i).lit(value))
    }

    /// The true literals, as DIMACS numbers.
    pub fn to_dimacs(&self) -> Vec<i32> {
        self.literals().map(Lit::to_dimacs).collect()
    }

    pub(super) fn push(&mut self, value: bool) {
        self.0.push(value);
    }
}

impl From<Vec<bool>> for Assignment {
    fn from(values: Vec<bool>) -> Self {
        Self(values)
    }
}

impl FromIterator<bool> for Assignment {
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
