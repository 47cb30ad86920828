//! A density to test a sampler on, with its ground truth.

mod evaluate;
mod shear;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::likely::{self, Likely};
use crate::log_z::{self, LogZ};
use crate::mean::{self, Means, Moments};
use crate::method::{Method, PartitionError};
use crate::narrowing::{Narrowing, Quantity, SHORT_STEPS, most_of};
use crate::reduction::Setting;
use crate::sample::{SampleError, Sampler};
use crate::search::{Keep, Search};
use crate::tolerance::Tolerance;
use evaluate::Evaluator;
use orthant_cnf::Formula;
use orthant_numeric::budget::Budget;
use orthant_numeric::poly::Polynomial;
use orthant_numeric::quadrature::{CubatureError, Density};
pub(crate) use shear::Shear;

/// The density exp(−energy) on ℝⁿ, where the energy is a formula's or any polynomial.
///
/// It gives its logarithm and gradient in plain floats, certified log Z and moments, and exact draws.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_partition::Target;
/// let target = Target::from_energy(orthant_expr::parse_polynomial("x1^2 + x2^2 - x1*x2")?)?;
/// assert_eq!(target.log_prob(&[1.0, 2.0]), [-3.0]);
/// assert_eq!(target.grad(&[1.0, 2.0]), [0.0, -3.0]);
/// // Z = 2π/√3
/// let found = target.log_z(None, &"1e-8".parse()?, &Budget::unlimited())?;
/// assert!(found.log_z.decimals().lo.starts_with("1.2885709"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Target {
    source: Source,
    evaluator: std::sync::OnceLock<Evaluator>,
    dim: usize,
}

/// What a [`Target`] was made from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A formula under a reduction.
    Formula(Formula, Setting),
    /// The energy itself.
    Energy(Polynomial),
}

/// Why a polynomial is not the energy of a density.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnergyError {
    /// It is a constant.
    #[error("the energy has no variable")]
    Constant,
    /// It lacks the variable with this number, counted from 1.
    #[error(
        "x{0} is not in the energy, so the mass is infinite; number the variables from x1 without gaps"
    )]
    MissingVariable(usize),
}

/// The moments of a [`Target`].
#[derive(Clone, Debug)]
pub struct FoundMoments {
    /// The certified enclosures.
    pub certified: Means,
    /// Confidence intervals, where the enclosures miss the tolerance but draws can be made by orthants.
    pub likely: Option<Likely>,
}

impl Target {
    /// The density of `formula`.
    pub fn from_formula(formula: Formula, setting: impl Into<Setting>) -> Self {
        let dim = formula.variables();
        Self {
            source: Source::Formula(formula, setting.into()),
            evaluator: Default::default(),
            dim,
        }
    }

    /// The density exp(−`energy`). Whether its mass is finite is settled when that is needed.
    pub fn from_energy(energy: Polynomial) -> Result<Self, EnergyError> {
        let powers = energy.terms().flat_map(|(monomial, _)| monomial.powers());
        let variables: BTreeSet<_> = powers.map(|(variable, _)| variable).collect();
        if let Some((missing, _)) = variables.iter().enumerate().find(|(place, v)| place != *v) {
            return Err(EnergyError::MissingVariable(missing + 1));
        } else if variables.is_empty() {
            return Err(EnergyError::Constant);
        }
        Ok(Self {
            source: Source::Energy(energy),
            evaluator: Default::default(),
            dim: variables.len(),
        })
    }

    /// What it was made from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// n, the number of variables.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// Minus the energy at each of `points`, which has `dim` coordinates for one after another.
    ///
    /// # Panics
    /// If the last point is incomplete.
    pub fn log_prob(&self, points: &[f64]) -> Vec<f64> {
        let mut logs = vec![0.0; points.len().checked_div(self.dim).unwrap_or(0)];
        self.evaluate(points, &mut logs, None);
        logs
    }

    /// The gradient of [`Self::log_prob`] at each point, laid out as `points` is.
    pub fn grad(&self, points: &[f64]) -> Vec<f64> {
        self.log_prob_and_grad(points).1
    }

    /// [`Self::log_prob`] and [`Self::grad`], for the cost of the second.
    pub fn log_prob_and_grad(&self, points: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut logs = vec![0.0; points.len().checked_div(self.dim).unwrap_or(0)];
        let mut gradients = vec![0.0; points.len()];
        self.evaluate(points, &mut logs, Some(&mut gradients));
        (logs, gradients)
    }

    fn evaluate(&self, points: &[f64], logs: &mut [f64], gradients: Option<&mut [f64]>) {
        assert_eq!(points.len(), logs.len() * self.dim, "each point has {} coordinates", self.dim);
        let evaluator = self.evaluator.get_or_init(|| match &self.source {
            Source::Formula(formula, setting) => Evaluator::of_formula(formula, setting),
            Source::Energy(energy) => Evaluator::of_energy(energy),
        });
        evaluator.run(points, logs, gradients);
    }

    /// Encloses log Z by one `method`, or by as many as it takes to meet `tolerance`.
    pub fn log_z(
        &self,
        method: Option<Method>,
        tolerance: &Tolerance,
        budget: &Budget,
    ) -> Result<LogZ, PartitionError> {
        match &self.source {
            Source::Formula(formula, setting) => {
                log_z::enclose(formula, setting, method, tolerance, budget)
            }
            Source::Energy(energy) => Ok(LogZ::of(
                self.by_cubature(energy, Quantity::LogZ, method, tolerance, budget)?,
                None,
            )),
        }
    }

    /// Encloses the `moments` likewise. `seed` is for the draws behind any confidence intervals.
    pub fn moments(
        &self,
        moments: Moments,
        method: Option<Method>,
        tolerance: &Tolerance,
        seed: u64,
        budget: &Budget,
    ) -> Result<FoundMoments, PartitionError> {
        let (formula, setting) = match &self.source {
            Source::Formula(formula, setting) => (formula, setting),
            Source::Energy(energy) => {
                let quantity = Quantity::Moments { highest: moments.highest() };
                let narrowing = self.by_cubature(energy, quantity, method, tolerance, budget)?;
                return Ok(FoundMoments { certified: Means::of(narrowing, moments), likely: None });
            }
        };
        let mut search = Search::new(formula, Keep::Orthants, budget);
        let certified = mean::narrow(
            formula,
            &mut search,
            setting,
            moments,
            method,
            tolerance,
            &most_of(budget),
        )?;
        // Draws on a grid would be less accurate than the cubature on that grid.
        let wants_draws = certified.shortfall.is_some() && method != Some(Method::Cubature);
        let likely = search.as_mut().ok().filter(|_| wants_draws).and_then(|search| {
            let quick = budget.with_steps(SHORT_STEPS);
            let sampler = Sampler::new(search, setting, Some(Method::Orthants), &quick).ok()?;
            let log_total = sampler.log_total_if_quick()?;
            likely::intervals(&sampler, setting, log_total, moments, tolerance, seed, budget).ok()
        });
        Ok(FoundMoments { certified, likely })
    }

    /// Prepares independent draws by `method`, or by whichever suits, and hands the sampler to `work`.
    pub fn with_sampler<R>(
        &self,
        method: Option<Method>,
        budget: &Budget,
        work: impl FnOnce(&Sampler) -> R,
    ) -> Result<R, SampleError> {
        match &self.source {
            Source::Formula(formula, setting) => {
                let mut search = Search::new(formula, Keep::Orthants, budget)?;
                Ok(work(&Sampler::new(&mut search, setting, method, budget)?))
            }
            Source::Energy(_) if method == Some(Method::Orthants) => Err(SampleError::NoOrthants),
            Source::Energy(energy) => {
                let sampler = |density: &Density, shear: Shear| {
                    Ok(Sampler::sheared(density.sampler(budget)?, shear))
                };
                Ok(work(&self.plain_or_sheared::<_, SampleError>(energy, budget, sampler)?))
            }
        }
    }

    /// `count` independent draws, one after another. They depend on `seed`, and not on the threads.
    pub fn sample(
        &self,
        count: usize,
        seed: u64,
        budget: &Budget,
    ) -> Result<Vec<f64>, SampleError> {
        self.with_sampler(None, budget, |sampler| sampler.draws(seed, count, budget))?
            .map_err(SampleError::Stopped)
    }

    /// Tries `work` on the density as it is, and if that fails, with its squares completed.
    fn plain_or_sheared<R, E: From<CubatureError>>(
        &self,
        energy: &Polynomial,
        budget: &Budget,
        work: impl Fn(&Density, Shear) -> Result<R, E>,
    ) -> Result<R, E> {
        work(&self.density(energy, budget)?, Shear::default()).or_else(|error| {
            let mut energy = energy.clone();
            match Shear::complete(&mut energy, &mut budget.with_steps(SHORT_STEPS).meter()) {
                Ok(shear) if !shear.is_empty() => work(&self.density(&energy, budget)?, shear),
                _ => Err(error),
            }
        })
    }

    fn density(&self, energy: &Polynomial, budget: &Budget) -> Result<Density, CubatureError> {
        budget.check_memory(Density::bytes(self.dim, energy.len()))?;
        Ok(Density::new(&-energy, self.dim))
    }

    /// An energy has no other method, so without any cubature there is no result.
    fn by_cubature<'t>(
        &self,
        energy: &Polynomial,
        quantity: Quantity,
        method: Option<Method>,
        tolerance: &'t Tolerance,
        budget: &Budget,
    ) -> Result<Narrowing<'t>, PartitionError> {
        if let Some(other) = method.filter(|&method| method != Method::Cubature) {
            return Err(PartitionError::NeedsFormula(other));
        }
        self.plain_or_sheared(energy, budget, |density, shear| {
            let cubature = |bits, budget: &Budget| match quantity {
                Quantity::LogZ => Ok(vec![density.integrate(&[], bits, budget)?.log_z]),
                Quantity::Moments { highest } => shear.moments(density, highest, bits, budget),
            };
            let mut narrowing = Narrowing::new(quantity, self.dim, tolerance, budget)?;
            narrowing.by_cubature(cubature, SHORT_STEPS, budget)?;
            match narrowing.by_cubature(cubature, u64::MAX, budget)? {
                Some(error) if !narrowing.values[0].is_finite() => Err(error.into()),
                _ => Ok(narrowing),
            }
        })
    }
}
