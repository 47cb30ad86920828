//! Products and positive definite systems in plain floats.

use faer::linalg::matmul::matmul;
use faer::linalg::solvers::{Llt, Solve};
use faer::{Accum, Mat, MatRef, Par, Side};
use rayon::prelude::*;

/// The columns of a product that one task forms. It is fixed so that threads cannot change a sum.
const COLUMNS_PER_TASK: usize = 256;

pub(crate) fn product(a: MatRef<f64>, b: MatRef<f64>) -> Mat<f64> {
    let mut result = Mat::zeros(a.nrows(), b.ncols());
    let (mut rest, mut tasks) = (result.as_mut(), Vec::new());
    for first in (0..b.ncols()).step_by(COLUMNS_PER_TASK) {
        let (count, part) = (rest.ncols().min(COLUMNS_PER_TASK), rest);
        let (part, others) = part.split_at_col_mut(count);
        tasks.push((part, b.subcols(first, count)));
        rest = others;
    }
    tasks.into_par_iter().for_each(|(part, b)| matmul(part, Accum::Replace, a, b, 1.0, Par::Seq));
    result
}

/// A positive definite matrix, scaled to a unit diagonal and factored.
pub(crate) struct Factored {
    scale: Vec<f64>,
    factor: Llt<f64>,
    /// An estimate of the scaled matrix's condition number.
    pub condition: f64,
}

impl Factored {
    /// Reads the lower triangle. `None` if floats find the matrix singular.
    pub fn new(mut matrix: Mat<f64>) -> Option<Self> {
        let order = matrix.nrows();
        let scale: Vec<_> = (0..order).map(|i| matrix[(i, i)].sqrt().recip()).collect();
        let mut row_sums = vec![0.0; order];
        for j in 0..order {
            let mut below = 0.0;
            for (i, entry) in matrix.col_as_slice_mut(j).iter_mut().enumerate().skip(j) {
                *entry *= scale[i] * scale[j];
                row_sums[i] += entry.abs();
                below += entry.abs();
            }
            row_sums[j] += below - 1.0;
        }
        if !row_sums.iter().all(|sum| sum.is_finite()) {
            return None;
        }
        let factor = matrix.llt(Side::Lower).ok()?;
        let mut probe = Mat::from_fn(order, 1, |i, _| (i as f64 + 1.0).powi(2).sin());
        for _ in 0..3 {
            probe = factor.solve(&probe / probe.norm_l2());
        }
        let condition = probe.norm_l2() * row_sums.into_iter().fold(0.0, f64::max);
        condition.is_finite().then_some(Self { scale, factor, condition })
    }

    /// The inverse times `right`.
    pub fn solve(&self, mut right: Mat<f64>) -> Mat<f64> {
        let rescale = |matrix: &mut Mat<f64>| {
            for column in matrix.col_iter_mut() {
                column.iter_mut().zip(&self.scale).for_each(|(entry, scale)| *entry *= scale);
            }
        };
        rescale(&mut right);
        self.factor.solve_in_place(&mut right);
        rescale(&mut right);
        right
    }

    /// The inverse times one vector.
    pub fn solve_vector(&self, right: &[f64]) -> Vec<f64> {
        self.solve(Mat::from_fn(right.len(), 1, |i, _| right[i])).col_as_slice(0).to_vec()
    }
}
