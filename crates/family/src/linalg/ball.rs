//! Matrices of floats, each entry with a radius.

use faer::{Mat, MatRef};

use super::product;
use orthant_numeric::number::Interval;

/// Far more than underflow can lose in one entry of a product.
const UNDERFLOW: f64 = 1e-250;

/// The real matrices within a radius of a midpoint, entry by entry.
///
/// An entry whose midpoint or radius is not finite stands for every number.
#[derive(Clone, Debug)]
pub struct BallMatrix {
    pub(super) mid: Mat<f64>,
    pub(super) radius: Mat<f64>,
}

fn entrywise(shape: MatRef<f64>, entry: impl Fn(usize, usize) -> f64) -> Mat<f64> {
    Mat::from_fn(shape.nrows(), shape.ncols(), entry)
}

impl BallMatrix {
    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        entry: impl Fn(usize, usize) -> Interval,
    ) -> Self {
        let mut ball = Self::point(Mat::zeros(rows, columns));
        for (i, j) in (0..columns).flat_map(|j| (0..rows).map(move |i| (i, j))) {
            let entry = entry(i, j);
            let mid = if entry.width().is_finite() { entry.mid() } else { 0.0 };
            ball.mid[(i, j)] = mid;
            if entry.lo() != entry.hi() {
                ball.radius[(i, j)] = (entry - Interval::point(mid)).magnitude();
            }
        }
        ball
    }

    pub(super) fn point(mid: Mat<f64>) -> Self {
        Self { radius: Mat::zeros(mid.nrows(), mid.ncols()), mid }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.mid.nrows()
    }

    /// The entry in row `i` and column `j`, from 0.
    pub fn get(&self, i: usize, j: usize) -> Interval {
        match (self.mid[(i, j)], self.radius[(i, j)]) {
            (mid, 0.0) if mid.is_finite() => Interval::point(mid),
            (mid, radius) if (mid + radius).is_finite() => Interval::point(mid).widen(radius),
            _ => Interval::WHOLE,
        }
    }

    /// The sum of the diagonal.
    pub fn trace(&self) -> Interval {
        (0..self.rows()).map(|i| self.get(i, i)).sum()
    }

    pub(super) fn transposed(&self) -> Self {
        Self { mid: self.mid.transpose().to_owned(), radius: self.radius.transpose().to_owned() }
    }

    /// Encloses every product of two members.
    ///
    /// A float dot product of length k errs by at most k·ε·Σ|aᵢbᵢ|, with ε = 2⁻⁵², in any order of
    /// summation and with or without fused operations. The radius is itself such a sum.
    pub(crate) fn times(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        let rounding = (a.mid.ncols() + 8) as f64 * f64::EPSILON;
        let a_size = entrywise(a.mid.as_ref(), |i, j| a.mid[(i, j)].abs());
        let b_plus_radius = |weight: f64| {
            entrywise(b.mid.as_ref(), |i, j| {
                weight * b.mid[(i, j)].abs() + b.radius[(i, j)] + UNDERFLOW
            })
        };
        let mut error = product(a_size.as_ref(), b_plus_radius(rounding).as_ref());
        if a.radius.col_iter().any(|column| column.iter().any(|&radius| radius != 0.0)) {
            error += product(a.radius.as_ref(), b_plus_radius(1.0).as_ref());
        }
        Self {
            mid: product(a.mid.as_ref(), b.mid.as_ref()),
            radius: entrywise(error.as_ref(), |i, j| error[(i, j)] * (1.0 + rounding) + UNDERFLOW),
        }
    }

    /// Encloses `self`·`middle`·`self`ᵀ.
    pub(super) fn around(&self, middle: &Self) -> Self {
        self.times(middle).times(&self.transposed())
    }
}

/// The largest row sum, which bounds the operator norm of a symmetric matrix.
pub(super) fn norm_bound(order: usize, entry: impl Fn(usize, usize) -> Interval) -> f64 {
    // Columns lie together in memory, and their sums are the rows'.
    let sum = |j| (0..order).map(|i| entry(i, j).abs()).sum::<Interval>().hi();
    (0..order).map(sum).fold(0.0, f64::max)
}
