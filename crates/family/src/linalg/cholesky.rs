//! Positive definite systems in plain floats. Nothing here is trusted: certified code uses a
//! factor only as a guess, and bounds its error afterwards.
//!
//! Both algorithms halve the matrix, so that nearly all of their work is in matrix products.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};

use super::float::{Matrix, add_gram, norm};

/// Up to this order, substitution row by row is quicker than setting up a product.
const SMALL_ORDER: usize = 8;
/// Steps of inverse iteration behind a condition number, of which only the magnitude matters.
const CONDITION_STEPS: usize = 3;

/// The factorisation A = UᵀU, with U upper triangular.
pub(crate) struct Cholesky {
    upper: Matrix,
}

impl Cholesky {
    /// Reads the upper triangle. `None` if floats find that the matrix is not positive definite.
    pub fn new(mut matrix: Matrix) -> Option<Self> {
        factor(matrix.view_mut())?;
        for (i, mut row) in matrix.rows_mut().into_iter().enumerate() {
            row.slice_mut(s![..i]).fill(0.0);
        }
        Some(Self { upper: matrix })
    }

    /// U.
    pub fn into_upper(self) -> Matrix {
        self.upper
    }

    /// U⁻ᵀ·`right`.
    pub fn solve_lower(&self, mut right: Matrix) -> Matrix {
        substitute(self.upper.t(), right.view_mut());
        right
    }

    /// A⁻¹·`right`.
    pub fn solve(&self, right: Matrix) -> Matrix {
        let mut right = self.solve_lower(right);
        // With its rows and columns reversed, U is lower triangular.
        substitute(self.upper.slice(s![..;-1, ..;-1]), right.slice_mut(s![..;-1, ..]));
        right
    }

    /// A⁻¹·`right`, for one vector. It reads U by rows only, which lie together in memory.
    pub fn solve_vector(&self, mut right: Array1<f64>) -> Array1<f64> {
        for (i, row) in self.upper.rows().into_iter().enumerate() {
            right[i] /= row[i];
            let known = right[i];
            right.slice_mut(s![i + 1..]).scaled_add(-known, &row.slice(s![i + 1..]));
        }
        for (i, row) in self.upper.outer_iter().enumerate().rev() {
            let later = row.slice(s![i + 1..]).dot(&right.slice(s![i + 1..]));
            right[i] = (right[i] - later) / row[i];
        }
        right
    }

    /// Turns `vector` towards the least eigenvector of A, and leaves it with length 1. The result
    /// estimates ‖A⁻¹‖.
    pub fn inverse_iteration(&self, vector: &mut Array1<f64>, steps: usize) -> f64 {
        let mut growth = 0.0;
        for _ in 0..steps {
            *vector = self.solve_vector(std::mem::take(vector));
            growth = norm(vector.view());
            *vector /= growth;
        }
        growth
    }
}

/// A vector with no pattern, which is unlikely to be orthogonal to an eigenvector.
pub(super) fn generic_vector(order: usize) -> Array1<f64> {
    (1..=order).map(|i| (i as f64).powi(2).sin()).collect()
}

/// Replaces the upper triangle of `matrix` by U.
fn factor(mut matrix: ArrayViewMut2<f64>) -> Option<()> {
    if matrix.nrows() <= 1 {
        matrix.mapv_inplace(f64::sqrt);
        return matrix.iter().all(|&pivot| pivot > 0.0).then_some(());
    }
    let half = matrix.nrows() / 2;
    let (top, bottom) = matrix.split_at(Axis(0), half);
    let (mut first, mut beside) = top.split_at(Axis(1), half);
    let (_, mut last) = bottom.split_at(Axis(1), half);
    factor(first.view_mut())?;
    substitute(first.t(), beside.view_mut());
    add_gram(last.view_mut(), -1.0, beside.view());
    factor(last)
}

/// Replaces `right` by L⁻¹·`right`, where L is the lower triangle of `lower`.
fn substitute(lower: ArrayView2<f64>, mut right: ArrayViewMut2<f64>) {
    if lower.nrows() <= SMALL_ORDER {
        for i in 0..lower.nrows() {
            let (known, mut rest) = right.view_mut().split_at(Axis(0), i);
            let mut row = rest.row_mut(0);
            for (k, earlier) in known.outer_iter().enumerate() {
                row.scaled_add(-lower[(i, k)], &earlier);
            }
            row /= lower[(i, i)];
        }
        return;
    }
    let half = lower.nrows() / 2;
    let (mut top, mut bottom) = right.split_at(Axis(0), half);
    substitute(lower.slice(s![..half, ..half]), top.view_mut());
    general_mat_mul(-1.0, &lower.slice(s![half.., ..half]), &top, 1.0, &mut bottom);
    substitute(lower.slice(s![half.., half..]), bottom);
}

/// A positive definite matrix, scaled to a unit diagonal and factored.
pub(crate) struct Factored {
    scale: Array1<f64>,
    factor: Cholesky,
    condition: f64,
}

impl Factored {
    /// Factors a symmetric matrix. `None` if floats find it singular.
    pub fn new(mut matrix: Matrix) -> Option<Self> {
        let scale = matrix.diag().mapv(|entry| entry.sqrt().recip());
        matrix *= &scale;
        matrix *= &scale.view().insert_axis(Axis(1));
        let row_sums = matrix.map_axis(Axis(1), |row| row.fold(0.0, |sum, x| sum + x.abs()));
        if !row_sums.iter().all(|sum| sum.is_finite()) {
            return None;
        }
        let factor = Cholesky::new(matrix)?;
        let inverse_norm =
            factor.inverse_iteration(&mut generic_vector(scale.len()), CONDITION_STEPS);
        let condition = inverse_norm * row_sums.into_iter().fold(0.0, f64::max);
        condition.is_finite().then_some(Self { scale, factor, condition })
    }

    /// An estimate of the scaled matrix's condition number.
    pub fn condition(&self) -> f64 {
        self.condition
    }

    /// The inverse times `right`.
    pub fn solve(&self, right: Matrix) -> Matrix {
        let scale = self.scale.view().insert_axis(Axis(1));
        self.factor.solve(right * scale) * scale
    }

    /// The inverse times one vector.
    pub fn solve_vector(&self, right: ArrayView1<f64>) -> Array1<f64> {
        self.factor.solve_vector(&right * &self.scale) * &self.scale
    }
}
