//! Matrix products in plain floats.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

/// A dense matrix of floats.
pub(crate) type Matrix = Array2<f64>;

/// The rows of a product that one task forms. It is fixed so that threads cannot change a sum.
const ROWS_PER_TASK: usize = 256;
/// A symmetric product is formed in bands of this many rows. Thinner bands waste less work below
/// the diagonal, and spend more on packing their operands.
const BAND_ROWS: usize = 64;

/// The product `a`·`b`.
///
/// Each entry is the sum of its k products in some order, with or without fused operations.
/// [`BallMatrix`](super::BallMatrix) relies on that. It holds for matrixmultiply, which ndarray
/// calls: that library cuts the classical product into blocks, and scaling by 1 is exact.
pub(crate) fn product(a: ArrayView2<f64>, b: ArrayView2<f64>) -> Matrix {
    let mut result = Matrix::zeros((a.nrows(), b.ncols()));
    let parts = result.axis_chunks_iter_mut(Axis(0), ROWS_PER_TASK);
    let tasks: Vec<_> = parts.zip(a.axis_chunks_iter(Axis(0), ROWS_PER_TASK)).collect();
    tasks.into_par_iter().for_each(|(mut part, a)| general_mat_mul(1.0, &a, &b, 0.0, &mut part));
    result
}

/// Adds `factor`·`a`ᵀ`a` to the upper triangle of `sum`. What it leaves below has no meaning.
pub(crate) fn add_gram(mut sum: ArrayViewMut2<f64>, factor: f64, a: ArrayView2<f64>) {
    for start in (0..a.ncols()).step_by(BAND_ROWS) {
        let end = a.ncols().min(start + BAND_ROWS);
        let left = a.slice(s![.., start..end]);
        let right = a.slice(s![.., start..]);
        general_mat_mul(
            factor,
            &left.t(),
            &right,
            1.0,
            &mut sum.slice_mut(s![start..end, start..]),
        );
    }
}

/// The symmetric matrix with `entry(i, j)` at each i ≤ j.
pub(crate) fn symmetric(order: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut matrix = Matrix::zeros((order, order));
    for i in 0..order {
        for j in i..order {
            matrix[(i, j)] = entry(i, j);
            matrix[(j, i)] = matrix[(i, j)];
        }
    }
    matrix
}

/// The Euclidean norm, without overflow in the squares.
pub(crate) fn norm(vector: ArrayView1<f64>) -> f64 {
    vector.fold(0.0, |norm, &entry| entry.hypot(norm))
}
