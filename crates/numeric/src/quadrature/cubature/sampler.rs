//! Independent draws from a density.
//!
//! A grid point is drawn by its weight, against the elimination order. Then each variable in turn is
//! drawn anew from its exact law given the others. That swaps its grid for the line, and changes the
//! law of the others only by the relative error of its rule. So the errors of the cubature add up to a
//! bound on the total variation.

use rand::Rng;

use super::arithmetic::Single;
use super::conditional::{Conditional, Scratch, choose};
use super::plan::{Plan, check_bytes};
use super::step::{Step, eliminate};
use super::{CubatureError, Density};
use crate::budget::Budget;
use crate::number::vectorized;

/// The accuracy of the rule, in bits: the best that fits the budget.
const ACCURACIES: [u32; 3] = [30, 20, 10];

/// Draws from the distribution of a [`Density`].
pub struct GridSampler {
    /// Each with its variable and its scope, in the order of elimination.
    steps: Vec<(usize, Vec<usize>, Step<f64>)>,
    conditionals: Vec<Conditional>,
    total_variation: f64,
}

impl Density {
    /// Prepares independent draws, at about the cost of integrating.
    ///
    /// ```
    /// use orthant_numeric::budget::Budget;
    /// use orthant_numeric::poly::Polynomial;
    /// use orthant_numeric::quadrature::Density;
    /// use rand::SeedableRng;
    /// let density = Density::new(&-Polynomial::variable(0).pow(4), 1);
    /// let sampler = density.sampler(&Budget::unlimited())?;
    /// let mut draws = [0.0; 100];
    /// sampler.fill(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1), &mut draws);
    /// assert!(sampler.total_variation() < 1e-8 && draws.iter().all(|x| x.abs() < 3.0));
    /// # Ok::<(), orthant_numeric::quadrature::CubatureError>(())
    /// ```
    pub fn sampler(&self, budget: &Budget) -> Result<GridSampler, CubatureError> {
        let plan = |bits| {
            let plan = Plan::new(self, &[], bits, budget)?;
            check_bytes(plan.bytes_of_all_steps(16.0), budget).map(|()| plan)
        };
        let mut plans = ACCURACIES.into_iter().map(plan);
        let plan = plans.find(|plan| !matches!(plan, Err(CubatureError::TooCostly)));
        let plan = plan.unwrap_or(Err(CubatureError::TooCostly))?;
        let total_variation = 2.0 * plan.error(Single::BITS)?;
        if total_variation > GridSampler::MOST_TOTAL_VARIATION {
            return Err(CubatureError::TooSteep);
        }
        let mut steps = Vec::new();
        eliminate(&Single, &plan, budget, |step| {
            let bucket = &plan.buckets[steps.len()];
            steps.push((bucket.variable, bucket.scope.clone(), step));
        })?;
        let conditionals = Conditional::all(&plan, budget)?;
        Ok(GridSampler { steps, conditionals, total_variation })
    }
}

impl GridSampler {
    /// No draws are made with a larger bound on the total variation.
    pub const MOST_TOTAL_VARIATION: f64 = 0.01;

    /// The number of coordinates of a draw.
    pub fn variables(&self) -> usize {
        self.conditionals.len()
    }

    /// A bound on the total variation between one draw and the density, the rounding of the draw aside.
    pub fn total_variation(&self) -> f64 {
        self.total_variation
    }

    /// Fills `draws` with whole draws, one after another.
    pub fn fill(&self, random: &mut impl Rng, draws: &mut [f64]) {
        let mut rows: Vec<_> = self.steps.iter().map(|(_, _, step)| step.row()).collect();
        let (mut nodes, mut weights) = (vec![0; self.variables()], Vec::new());
        let mut scratch = Scratch::default();
        vectorized(
            #[inline(always)]
            || {
                for point in draws.chunks_exact_mut(self.variables().max(1)) {
                    for ((variable, scope, step), row) in self.steps.iter().zip(&mut rows).rev() {
                        // A step with an empty scope has the same weights every time.
                        if !scope.is_empty() || row.window.is_empty() {
                            row.point.iter_mut().zip(scope).for_each(|(node, &v)| *node = nodes[v]);
                            step.weigh(&Single, row);
                        }
                        step.times_children(&Single, row, std::iter::repeat(0), &mut weights);
                        nodes[*variable] = row.window.start + choose(random, &weights);
                        point[*variable] =
                            self.conditionals[*variable].cells.places[nodes[*variable]].0;
                    }
                    for (variable, conditional) in self.conditionals.iter().enumerate() {
                        point[variable] = conditional.draw(random, point, &mut scratch);
                    }
                }
            },
        );
    }
}
