//! Symmetric matrices of enclosures.

use rayon::prelude::*;

use super::ball::BallMatrix;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Enclosure;

/// A symmetric matrix, each entry enclosed in multiple precision.
#[derive(Clone, Debug)]
pub struct Symmetric {
    /// Row i up to the diagonal.
    rows: Vec<Vec<Enclosure>>,
}

impl Symmetric {
    /// Calls `entry(i, j)` for j ≤ i, in threads.
    pub(crate) fn from_fn(
        order: usize,
        budget: &Budget,
        entry: impl Fn(usize, usize) -> Enclosure + Sync,
    ) -> Result<Self, Limit> {
        let row = |i| budget.check_time().map(|()| (0..=i).map(|j| entry(i, j)).collect());
        Ok(Self { rows: (0..order).into_par_iter().map(row).collect::<Result<_, _>>()? })
    }

    /// The number of rows.
    pub fn order(&self) -> usize {
        self.rows.len()
    }

    /// The entry in row `i` and column `j`, from 0.
    pub fn get(&self, i: usize, j: usize) -> &Enclosure {
        &self.rows[i.max(j)][i.min(j)]
    }

    /// The same matrix, rounded outward to floats.
    pub fn to_ball(&self) -> BallMatrix {
        let round = |row: &Vec<Enclosure>| row.iter().map(Enclosure::to_interval).collect();
        let rows: Vec<Vec<_>> = self.rows.par_iter().map(round).collect();
        BallMatrix::from_fn(self.order(), self.order(), |i, j| rows[i.max(j)][i.min(j)])
    }
}
