//! The inverse of a positive definite matrix, however ill conditioned.
//!
//! A guess Y at the inverse of A's Cholesky factor makes G = YAYᵀ nearly the identity. That one
//! product holds all the cancellation, so it alone may need more than floats. Then A⁻¹ = YᵀG⁻¹Y.

use rayon::prelude::*;

use super::ball::{BallMatrix, norm_bound};
use super::cholesky::Cholesky;
use super::float::Matrix;
use super::symmetric::Symmetric;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval};

/// The arithmetic in which Y is found and G is formed.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    Floats,
    /// That of the matrix's entries. It costs a thousand times more.
    Full,
}

/// A proof that A is positive definite, in the form that its inverse is read from.
pub(crate) struct Whitening {
    guess: Guess,
    /// A bound below 1/2 on ‖G − I‖.
    defect: f64,
    /// YᵀG⁻¹.
    left: BallMatrix,
}

/// The lower triangular Y.
struct Guess {
    rounded: BallMatrix,
    /// Its rows up to the diagonal, as points, where floats are not enough.
    precise: Option<Vec<Vec<Enclosure>>>,
}

fn dot<'a>(a: &[Enclosure], b: impl IntoIterator<Item = &'a Enclosure>) -> Enclosure {
    a.iter().zip(b).fold(Enclosure::exact(0, 2), |sum, (a, b)| sum + a * b)
}

impl Guess {
    fn in_floats(matrix: &Symmetric) -> Option<Self> {
        let factor = Cholesky::new(matrix.to_ball().mid)?;
        let inverse = factor.solve_lower(Matrix::eye(matrix.order()));
        Some(Self { rounded: BallMatrix::point(inverse), precise: None })
    }

    /// Gram–Schmidt in the matrix's own precision. Every value is cut to a point.
    fn in_full(matrix: &Symmetric, budget: &Budget) -> Option<Self> {
        let mut rows: Vec<Vec<Enclosure>> = Vec::new();
        for i in 0..matrix.order() {
            budget.check_time().ok()?;
            let column = || (0..i).map(|k| matrix.get(i, k));
            let overlaps: Vec<_> = rows.par_iter().map(|row| dot(row, column()).lower()).collect();
            let length = (matrix.get(i, i) - dot(&overlaps, &overlaps)).lower().sqrt()?;
            let scale = (Enclosure::exact(1, 2) / length).lower();
            let entry = |k| -dot(&overlaps[k..], rows[k..].iter().map(|row| &row[k])) * &scale;
            let mut row: Vec<_> = (0..i).into_par_iter().map(|k| entry(k).lower()).collect();
            row.push(scale);
            rows.push(row.iter().all(Enclosure::is_finite).then_some(row)?);
        }
        let entry = |i: usize, j| rows[i].get(j).map_or(Interval::ZERO, Enclosure::to_interval);
        let rounded = BallMatrix::from_fn(rows.len(), rows.len(), entry);
        Some(Self { rounded, precise: Some(rows) })
    }

    /// Encloses Y·`matrix`·Yᵀ.
    fn transform(&self, matrix: &Symmetric, budget: &Budget) -> Result<BallMatrix, Limit> {
        budget.check_time()?;
        let Some(rows) = &self.precise else { return Ok(self.rounded.around(&matrix.to_ball())) };
        let half_row = |row: &Vec<Enclosure>| {
            budget.check_time()?;
            let entry = |j| dot(row, (0..row.len()).map(|k| matrix.get(k, j)));
            Ok((0..row.len()).map(entry).collect())
        };
        let half: Vec<Vec<_>> = rows.par_iter().map(half_row).collect::<Result<_, Limit>>()?;
        Ok(Symmetric::from_fn(rows.len(), budget, |i, j| dot(&rows[j], &half[i]))?.to_ball())
    }
}

impl Whitening {
    /// `None` if the entries are too wide to show that `matrix` is positive definite.
    pub fn new(
        matrix: &Symmetric,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let guess = match precision {
            Precision::Floats => Guess::in_floats(matrix),
            Precision::Full => Guess::in_full(matrix, budget),
        };
        let Some(guess) = guess else { return budget.check_time().map(|()| None) };
        let order = matrix.order();
        let white = guess.transform(matrix, budget)?;
        let identity = |i, j| if i == j { Interval::ONE } else { Interval::ZERO };
        let excess = |i, j| white.get(i, j) - identity(i, j);
        let defect = norm_bound(order, excess);
        if defect >= 0.5 {
            return Ok(None);
        }
        // (I + E)⁻¹ = I − E + E²(I + E)⁻¹, and the last factor has norm at most 2.
        let rest = (Interval::point(defect).pow(2) * Interval::point(2.0)).hi();
        let inverse = |i, j| (identity(i, j) - excess(i, j)).widen(rest);
        let left = guess.rounded.transposed().times(&BallMatrix::from_fn(order, order, inverse));
        Ok(Some(Self { guess, defect, left }))
    }

    /// A⁻¹.
    pub fn inverse(&self) -> BallMatrix {
        self.left.times(&self.guess.rounded)
    }

    /// A⁻¹·`middle`·A⁻¹.
    pub fn sandwich(&self, middle: &Symmetric, budget: &Budget) -> Result<BallMatrix, Limit> {
        Ok(self.left.around(&self.guess.transform(middle, budget)?))
    }

    /// The largest value of wᵀ·`top`·w / wᵀAw.
    pub fn largest_ratio(&self, top: &Symmetric, budget: &Budget) -> Result<Interval, Limit> {
        let largest = self.guess.transform(top, budget)?.largest_eigenvalue();
        Ok(largest / Interval::ONE.widen(self.defect))
    }
}
