//! The monomials that each step of the elimination carries.
//!
//! A step sums each distinct restriction of a monomial to the variables already gone, once. Column 0 is 1.

use std::collections::BTreeMap;

use crate::elimination::Bucket;
use crate::poly::Monomial;

/// The columns of one step, grouped by the column that they take from each child.
pub(super) struct Columns {
    /// For each choice from the children: the exponents of the step's variable, each with its column.
    pub groups: BTreeMap<Vec<usize>, BTreeMap<u32, usize>>,
    pub len: usize,
    /// The index and the column of each monomial that is not 1 here.
    pub monomials: Vec<(usize, usize)>,
}

impl Columns {
    pub fn of_each(buckets: &[Bucket], monomials: &[Monomial]) -> Vec<Self> {
        let mut exponents = vec![Vec::new(); buckets.len()];
        for (index, monomial) in monomials.iter().enumerate() {
            for (variable, exponent) in monomial.powers() {
                exponents[variable].push((index, exponent));
            }
        }
        let mut steps: Vec<Self> = Vec::new();
        for bucket in buckets {
            let one = || (vec![0; bucket.children.len()], 0);
            let mut keys = BTreeMap::new();
            for &(index, exponent) in &exponents[bucket.variable] {
                keys.entry(index).or_insert_with(one).1 = exponent;
            }
            for (place, &child) in bucket.children.iter().enumerate() {
                for (index, column) in std::mem::take(&mut steps[child].monomials) {
                    keys.entry(index).or_insert_with(one).0[place] = column;
                }
            }
            let mut step = Self { groups: BTreeMap::new(), len: 0, monomials: Vec::new() };
            step.column(one());
            step.monomials =
                keys.into_iter().map(|(index, key)| (index, step.column(key))).collect();
            steps.push(step);
        }
        steps
    }

    pub fn highest_exponent(&self) -> u32 {
        self.groups.values().flat_map(BTreeMap::keys).copied().max().unwrap_or(0)
    }

    fn column(&mut self, (choice, exponent): (Vec<usize>, u32)) -> usize {
        let column = *self.groups.entry(choice).or_default().entry(exponent).or_insert(self.len);
        self.len = self.len.max(column + 1);
        column
    }
}
