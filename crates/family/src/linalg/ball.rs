//! Matrices of floats, each entry with a radius.

use super::float::{Matrix, product};
use orthant_numeric::number::Interval;

/// Far more than underflow can lose in one entry of a product.
const UNDERFLOW: f64 = 1e-250;

/// The real matrices within a radius of a midpoint, entry by entry.
///
/// An entry whose midpoint or radius is not finite stands for every number.
#[derive(Clone, Debug)]
pub struct BallMatrix {
    pub(super) mid: Matrix,
    pub(super) radius: Matrix,
}

impl BallMatrix {
    pub(crate) fn from_fn(
        rows: usize,
        columns: usize,
        entry: impl Fn(usize, usize) -> Interval,
    ) -> Self {
        let mut ball = Self::point(Matrix::zeros((rows, columns)));
        for (i, j) in ndarray::indices((rows, columns)) {
            let entry = entry(i, j);
            let mid = if entry.width().is_finite() { entry.mid() } else { 0.0 };
            ball.mid[(i, j)] = mid;
            if entry.lo() != entry.hi() {
                ball.radius[(i, j)] = (entry - Interval::point(mid)).magnitude();
            }
        }
        ball
    }

    pub(super) fn point(mid: Matrix) -> Self {
        Self { radius: Matrix::zeros(mid.dim()), mid }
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
        Self { mid: self.mid.t().to_owned(), radius: self.radius.t().to_owned() }
    }

    /// Encloses every product of two members.
    ///
    /// A float dot product of length k errs by at most k·ε·Σ|aᵢbᵢ|, with ε = 2⁻⁵², in any order of
    /// summation and with or without fused operations. The radius is itself such a sum.
    /// With midpoints A and B and radii R and S, a product of members is within |A|·S + R·(|B| + S)
    /// of AB. Eight more roundings than k cover the few operations that join these sums.
    pub(crate) fn times(&self, other: &Self) -> Self {
        let rounding = (self.mid.ncols() + 8) as f64 * f64::EPSILON;
        let size_and_radius = |weight: f64| other.mid.abs() * weight + &other.radius + UNDERFLOW;
        let mut error = product(self.mid.abs().view(), size_and_radius(rounding).view());
        if self.radius.iter().any(|&radius| radius != 0.0) {
            error += &product(self.radius.view(), size_and_radius(1.0).view());
        }
        Self {
            mid: product(self.mid.view(), other.mid.view()),
            radius: error * (1.0 + rounding) + UNDERFLOW,
        }
    }

    /// Encloses `self`·`middle`·`self`ᵀ.
    pub(super) fn around(&self, middle: &Self) -> Self {
        self.times(middle).times(&self.transposed())
    }
}

/// The largest row sum, which bounds the operator norm of a symmetric matrix.
pub(super) fn norm_bound(order: usize, entry: impl Fn(usize, usize) -> Interval) -> f64 {
    let sum = |i| (0..order).map(|j| entry(i, j).abs()).sum::<Interval>().hi();
    (0..order).map(sum).fold(0.0, f64::max)
}
