//! The largest eigenvalue, certified without isolating it, so that it may be repeated.

use ndarray::{Array1, Axis};

use super::ball::{BallMatrix, norm_bound};
use super::cholesky::{Cholesky, generic_vector};
use super::float::{Matrix, norm};
use orthant_numeric::number::Interval;

/// How near a guess tries to come, relative to the matrix. Factoring fails by rounding much nearer.
const MARGIN: f64 = 16.0 * f64::EPSILON;
/// Steps of inverse iteration after each factorisation, which costs far more than they do.
const STEPS: usize = 8;
/// More shifts than bisection alone would need. About five are usual.
const MOST_SHIFTS: usize = 100;

impl BallMatrix {
    /// Encloses the largest eigenvalue of every symmetric member S.
    ///
    /// For any t and U, S = tI − UᵀU + E has no eigenvalue above t + ‖E‖. For any v, the Rayleigh
    /// quotient vᵀSv/vᵀv bounds it from below. So a poor guess at t, U or v only costs width.
    pub(crate) fn largest_eigenvalue(&self) -> Interval {
        let Some(guess) = Guess::new(&self.mid) else { return Interval::WHOLE };
        let shift = Interval::point(guess.shift);
        let root = Self::point(guess.factor.into_upper());
        let square = root.transposed().times(&root);
        let shift_at = |i, j| if i == j { shift } else { Interval::ZERO };
        let error = |i, j| self.get(i, j) + square.get(i, j) - shift_at(i, j);
        let ceiling = shift.widen(norm_bound(self.rows(), error));

        let row = Self::point(guess.vector.insert_axis(Axis(0)));
        let quotient = row.around(self).get(0, 0) / row.times(&row.transposed()).get(0, 0);
        Interval::new(quotient.lo(), ceiling.hi())
    }
}

/// A shift t just above the largest eigenvalue of S, the factor of tI − S, and an eigenvector.
struct Guess {
    shift: f64,
    factor: Cholesky,
    vector: Array1<f64>,
}

impl Guess {
    /// tI − S factors just when t is above the eigenvalue, so t could be found by bisection.
    /// Inverse iteration with the last factor proposes a much better next shift.
    fn new(matrix: &Matrix) -> Option<Self> {
        if matrix.is_empty() || !matrix.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let order = matrix.nrows();
        let largest_entry = matrix.fold(f64::MIN_POSITIVE, |most, entry| most.max(entry.abs()));
        let factor_at = |shift: f64| Cholesky::new(Matrix::eye(order) * shift - matrix);
        // No eigenvalue exceeds the order times the largest entry.
        let shift = Some((order + 1) as f64 * largest_entry).filter(|shift| shift.is_finite())?;
        let mut guess = Self { shift, factor: factor_at(shift)?, vector: generic_vector(order) };
        let mut too_low = -shift;
        let mut last_failed_step = 0.0;
        for _ in 0..MOST_SHIFTS {
            guess.factor.inverse_iteration(&mut guess.vector, STEPS);
            let image = matrix.dot(&guess.vector);
            let quotient = image.dot(&guess.vector);
            let residual = norm((image - &guess.vector * quotient).view());
            too_low = too_low.max(quotient);
            let margin = MARGIN * largest_entry.max(too_low.abs());
            let gap = guess.shift - too_low;
            if gap <= 2.0 * margin {
                break;
            }
            // Some eigenvalue is within the residual of the quotient, and it is usually the largest.
            let step = residual.max(margin).max(16.0 * last_failed_step).min(gap / 2.0);
            if let Some(factor) = factor_at(too_low + step) {
                guess = Self { shift: too_low + step, factor, ..guess };
                last_failed_step = 0.0;
            } else {
                too_low += step;
                last_failed_step = step;
            }
        }
        Some(guess)
    }
}
