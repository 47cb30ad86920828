//! Score matching in closed form: θ̂ = −mean\[JJᵀ]⁻¹·mean\[ΔT + J∇log h].
//!
//! In the frame, ∂/∂xᵢ = ∂/∂yᵢ / sᵢ, so variable i enters every sum with the weight 1/sᵢ².

use std::iter::Sum;
use std::ops::Mul;

use ndarray::{Array1, ArrayView2, ArrayViewMut2};

use super::FitError;
use super::frame::Frame;
use super::moments::{Moments, sum_chunks};
use super::plan::Plan;
use crate::basis::{Basis, Derivative};
use crate::linalg::{Factored, Matrix, add_gram, symmetric};
use orthant_io::table::Table;
use orthant_numeric::budget::Budget;
use orthant_numeric::number::vectorized;
use orthant_numeric::poly::Monomial;

/// The rows whose scores are formed at once.
const BLOCK_ROWS: usize = 264;

/// The linear system for φ, in floats or in rationals.
pub(super) struct System<'a, T, Mean> {
    basis: &'a Basis,
    mean: Mean,
    /// The lower triangle of the means of products of monomials of degree below d.
    gram: Vec<Vec<T>>,
    /// For each variable, its weight and the coefficient of yᵢ^d in −∂log h/∂yᵢ.
    variables: Vec<(T, T)>,
}

impl<'a, T, Mean> System<'a, T, Mean>
where
    T: Sum + From<i32> + for<'t> Mul<&'t T, Output = T>,
    Mean: Fn(&Monomial) -> T,
{
    pub fn new(basis: &'a Basis, variables: Vec<(T, T)>, mean: Mean) -> Self {
        let lower = basis.lower();
        let row = |a: usize| lower[..=a].iter().map(|b| mean(&(&lower[a] * b))).collect();
        Self { basis, gram: (0..lower.len()).map(row).collect(), mean, variables }
    }

    /// An entry of mean\[JJᵀ].
    pub fn matrix(&self, j: usize, k: usize) -> T {
        let term = |(a, b): (&Derivative, &Derivative)| {
            let product = &self.gram[a.lower.max(b.lower)][a.lower.min(b.lower)];
            T::from((a.factor * b.factor) as i32) * &self.variables[a.var].0 * product
        };
        self.basis.gradient_pairs(1 + j, 1 + k).map(term).sum()
    }

    /// An entry of −mean\[ΔT + J∇log h].
    pub fn right_side(&self, j: usize) -> T {
        let term = |first: &Derivative| {
            let (weight, pull) = &self.variables[first.var];
            let top = Monomial::power(first.var, self.basis.family.degree());
            let mean = (self.mean)(&(&self.basis.monomials[first.lower] * &top));
            let base = T::from(first.factor as i32) * pull * &mean;
            let second = self.basis.twice(first);
            let laplacian = second.map(|by| T::from(-(by.factor as i32)) * &self.gram[by.lower][0]);
            laplacian.into_iter().chain([base]).sum::<T>() * weight
        };
        self.basis.gradient(1 + j).iter().map(term).sum()
    }
}

/// The solution in floats, with what its errors need.
pub(super) struct Solution {
    pub phi: Vec<f64>,
    pub matrix: Factored,
    variables: Vec<(f64, f64)>,
}

impl Solution {
    /// `frame` gives y in terms of the variables that are modelled. `None` if singular.
    pub fn new(basis: &Basis, moments: &Moments, frame: &Frame) -> Option<Self> {
        let (order, power) = (basis.statistics().len(), basis.family.degree() as i32 + 1);
        let variable = |scale: &f64| (scale.powi(-2), f64::from(power) * scale.powi(power));
        let system = System::new(basis, frame.scale.iter().map(variable).collect(), |monomial| {
            moments.mean(monomial)
        });
        let matrix = Factored::new(symmetric(order, |j, k| system.matrix(j, k)))?;
        let right_side: Array1<_> = (0..order).map(|j| system.right_side(j)).collect();
        Some(Self {
            phi: matrix.solve_vector(right_side.view()).to_vec(),
            matrix,
            variables: system.variables,
        })
    }

    /// The second pass: the mean of uuᵀ, where u = ΔT + J∇log p at the solution.
    pub fn score_covariance(
        &self,
        table: &Table,
        (basis, plan, frame): (&Basis, &Plan, &Frame),
        budget: &Budget,
    ) -> Result<Matrix, FitError> {
        let order = self.phi.len();
        let sum = |(): &(), rows: &[f64]| {
            let mut sums = vec![0.0; order * order];
            let [mut values, mut slopes, mut scores] =
                [plan.table.len(), plan.vars, order].map(|count| vec![0.0; count * BLOCK_ROWS]);
            for block in rows.chunks(BLOCK_ROWS * plan.vars) {
                budget.check_time()?;
                vectorized(
                    #[inline(always)]
                    || {
                        plan.evaluate(frame, block, &mut values, BLOCK_ROWS);
                        self.scores(basis, &values, &mut slopes, &mut scores);
                    },
                );
                let u =
                    ArrayView2::from_shape((order, BLOCK_ROWS), &scores).expect("a whole block");
                let sums = ArrayViewMut2::from_shape((order, order), &mut sums).expect("a square");
                add_gram(sums, 1.0, u.t());
            }
            Ok(sums)
        };
        let (totals, ()) = sum_chunks(table, order * order, budget, |_| (), sum)?;
        let total = |j: usize, k: usize| totals.sums[j.min(k) * order + j.max(k)];
        Ok(symmetric(order, |j, k| total(j, k) / totals.rows as f64))
    }

    /// Fills `slopes` with ∂log p/∂yᵢ and `scores` with u, for one block of the plan's `values`.
    #[inline(always)]
    fn scores(&self, basis: &Basis, values: &[f64], slopes: &mut [f64], scores: &mut [f64]) {
        let values = values.as_chunks::<BLOCK_ROWS>().0;
        let slopes = slopes.as_chunks_mut::<BLOCK_ROWS>().0;
        let tops = &values[values.len() - slopes.len()..];
        for ((slope, top), (_, pull)) in slopes.iter_mut().zip(tops).zip(&self.variables) {
            slope.iter_mut().zip(top).for_each(|(slope, top)| *slope = -pull * top);
        }
        for (index, phi) in (1..).zip(&self.phi) {
            for by in basis.gradient(index) {
                let factor = phi * f64::from(by.factor);
                for (slope, y) in slopes[by.var].iter_mut().zip(&values[by.lower]) {
                    *slope += factor * y;
                }
            }
        }
        for (index, score) in (1..).zip(scores.as_chunks_mut::<BLOCK_ROWS>().0) {
            score.fill(0.0);
            for first in basis.gradient(index) {
                let second = basis.twice(first).unwrap_or(Derivative { factor: 0, ..*first });
                let weight = self.variables[first.var].0;
                let [once, twice] = [first, &second].map(|by| weight * f64::from(by.factor));
                let terms = values[first.lower].iter().zip(&slopes[first.var]);
                for ((u, (y, slope)), z) in score.iter_mut().zip(terms).zip(&values[second.lower]) {
                    *u += once * y * slope + twice * z;
                }
            }
        }
    }
}
