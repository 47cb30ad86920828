//! The largest eigenvalue, certified without isolating it, so that it may be repeated.

use faer::linalg::solvers::{Llt, Solve};
use faer::{Mat, Side};

use super::ball::{BallMatrix, norm_bound};
use orthant_numeric::number::Interval;

impl BallMatrix {
    /// Encloses the largest eigenvalue of every symmetric member S.
    ///
    /// For any t and L, S = tI − LLᵀ + E has no eigenvalue above t + ‖E‖. A Rayleigh quotient
    /// bounds it from below.
    pub(crate) fn largest_eigenvalue(&self) -> Interval {
        let order = self.rows();
        let Some((shift, factor)) = self.factor_just_above() else { return Interval::WHOLE };
        let root = Self::point(factor.L().to_owned());
        let square = root.times(&root.transposed());
        let shift_at = |i, j| if i == j { shift } else { Interval::ZERO };
        let error = norm_bound(order, |i, j| self.get(i, j) + square.get(i, j) - shift_at(i, j));

        let mut vector = Mat::from_fn(order, 1, |i, _| (i as f64 + 1.0).sin());
        for _ in 0..4 {
            vector = factor.solve(&vector);
            vector /= vector.norm_max();
        }
        let row = Self::point(vector).transposed();
        let quotient = row.around(self).get(0, 0) / row.times(&row.transposed()).get(0, 0);
        Interval::new(quotient.lo(), shift.widen(error).hi())
    }

    /// A guess t at the eigenvalue, just large enough for floats to factor tI − S.
    fn factor_just_above(&self) -> Option<(Interval, Llt<f64>)> {
        let order = self.rows();
        if !self.mid.is_all_finite() {
            return None;
        }
        let eigenvalues = self.mid.self_adjoint_eigenvalues(Side::Lower).ok()?;
        let (least, largest) = (*eigenvalues.first()?, *eigenvalues.last()?);
        let size = largest.abs().max(least.abs()).max(f64::MIN_POSITIVE);
        (1..12).find_map(|attempt| {
            let shift = largest + size * f64::EPSILON * 16f64.powi(attempt);
            let shifted = Mat::<f64>::identity(order, order) * shift - &self.mid;
            let factor = shifted.llt(Side::Lower).ok().filter(|_| shift.is_finite())?;
            Some((Interval::point(shift), factor))
        })
    }
}
