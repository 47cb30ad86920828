//! Score matching in floats, and the second pass that its standard errors take.

use ndarray::{Array1, ArrayView2, ArrayViewMut2};

use super::diagnosis::{self, is_solvable};
use super::error::{Degeneracy, FitError};
use super::pass;
use super::problem::Problem;
use super::summary::Summary;
use super::system::{System, Variable};
use crate::basis::{Basis, Derivative};
use crate::linalg::{Factored, Matrix, add_gram, symmetric};
use orthant_io::table::Table;
use orthant_numeric::budget::Budget;
use orthant_numeric::number::vectorized;

/// The rows whose scores are formed at once. Not a power of two, to spread them over the cache.
const BLOCK_ROWS: usize = 264;

/// The solution, with what its errors need.
pub(crate) struct Solution {
    pub phi: Array1<f64>,
    /// mean\[JJᵀ], and the penalty's curvature.
    pub curvature: Factored,
    variables: Vec<Variable<f64>>,
}

impl Solution {
    pub fn new(problem: &Problem) -> Result<Self, Degeneracy> {
        let summary = problem.summary;
        let order = summary.basis.statistics().len();
        let power = problem.options.degree as i32 + 1;
        let variable =
            |s: &f64| Variable { weight: s.powi(-2), pull: f64::from(power) * s.powi(power) };
        let variables: Vec<_> = problem.frame.scale.iter().map(variable).collect();
        let system = System::new(&summary.basis, &variables, |monomial| summary.mean(monomial));
        let curvature = problem.factor_with_penalty(symmetric(order, |j, k| system.matrix(j, k)));
        let curvature = curvature.filter(is_solvable).ok_or_else(|| diagnosis::cause(summary))?;
        let right_side = Array1::from_shape_fn(order, |j| system.right_side(j));
        let right_side = right_side - problem.penalty_gradient(Array1::zeros(order).view());
        Ok(Self { phi: curvature.solve_vector(right_side.view()), curvature, variables })
    }

    /// The covariance of u = ΔT + J∇log p, which is the gradient of one row's loss at the solution.
    pub fn gradient_covariance(
        &self,
        problem: &Problem,
        table: &Table,
        budget: &Budget,
    ) -> Result<Matrix, FitError> {
        let Summary { basis, plan, frame, .. } = problem.summary;
        let order = self.phi.len();
        let sum = |rows: &[f64]| {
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
        let products = pass::means(table, order * order, budget, |_| (), sum)?.values;
        // At the solution the mean of u cancels the penalty's gradient.
        let mean = problem.penalty_gradient(self.phi.view());
        Ok(symmetric(order, |j, k| products[j * order + k] - mean[j] * mean[k]))
    }

    /// Fills `slopes` with ∂log p/∂yᵢ and `scores` with u, for one block of the plan's `values`.
    #[inline(always)]
    fn scores(&self, basis: &Basis, values: &[f64], slopes: &mut [f64], scores: &mut [f64]) {
        let values = values.as_chunks::<BLOCK_ROWS>().0;
        let slopes = slopes.as_chunks_mut::<BLOCK_ROWS>().0;
        let tops = &values[values.len() - slopes.len()..];
        for ((slope, top), Variable { pull, .. }) in
            slopes.iter_mut().zip(tops).zip(&self.variables)
        {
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
                let weight = self.variables[first.var].weight;
                let [once, twice] = [first, &second].map(|by| weight * f64::from(by.factor));
                let terms = values[first.lower].iter().zip(&slopes[first.var]);
                for ((u, (y, slope)), z) in score.iter_mut().zip(terms).zip(&values[second.lower]) {
                    *u += once * y * slope + twice * z;
                }
            }
        }
    }
}
