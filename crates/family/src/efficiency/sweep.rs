//! The paper's point as an experiment: as n grows, the two estimators stay about equally accurate,
//! while the cost of maximum likelihood explodes.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use super::trial::{Outcome, ScaledError, Trial};
use crate::basis::{Basis, MOST_FITTED_STATISTICS};
use crate::fit::Method;
use crate::member::{Family, FamilyError, Member};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::quadrature::CubatureError;

/// The part of the remaining time that maximum likelihood may take at one n.
const LIKELIHOOD_SHARE: f64 = 0.5;

/// Which samples to draw at each n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SweepDesign {
    /// N.
    pub samples: usize,
    /// The independent samples at each n.
    pub repeats: usize,
    /// The seed of the random numbers.
    pub seed: u64,
}

/// One estimator's error and time at one n.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cost {
    /// The mean of N·‖θ̂ − θ‖².
    #[serde(flatten)]
    pub error: ScaledError,
    /// The median wall time of a fit, which other programs disturb less than the mean.
    pub seconds: f64,
    /// The repeats that were finished.
    pub repeats: usize,
}

impl Cost {
    fn of(outcomes: &[Outcome]) -> Option<Self> {
        let repeats = Some(outcomes.len()).filter(|&repeats| repeats > 0)?;
        let mut times: Vec<_> = outcomes.iter().map(|outcome| outcome.seconds).collect();
        times.sort_by(f64::total_cmp);
        let seconds = times[repeats / 2];
        Some(Self { error: ScaledError::of(outcomes.iter()), seconds, repeats })
    }
}

/// Both estimators at one n.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dimension {
    /// The number of variables.
    pub n: usize,
    /// Score matching.
    pub score: Cost,
    /// Maximum likelihood, as far as it goes.
    pub mle: Option<Cost>,
}

/// Both estimators at n = 1, 2, ….
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The density at the largest n. A smaller n keeps the terms in its own variables.
    pub member: Member,
    /// The samples.
    pub design: SweepDesign,
    /// The measurements.
    pub dimensions: Vec<Dimension>,
    /// Why maximum likelihood went no further, if it did not reach the end.
    pub likelihood_end: Option<String>,
    /// Why the sweep itself ended early, if it did.
    pub shortfall: Option<String>,
}

impl Sweep {
    /// Fits one sample at a time, so that each fit has all threads and can be timed.
    pub fn measure(
        member: &Member,
        design: SweepDesign,
        budget: &Budget,
    ) -> Result<Self, FamilyError> {
        let family = member.family();
        Basis::new(family, MOST_FITTED_STATISTICS)?;
        let mut sweep = Self {
            member: member.clone(),
            design,
            dimensions: Vec::new(),
            likelihood_end: None,
            shortfall: None,
        };
        for n in 1..=family.vars() {
            let terms = member.theta().terms().filter(|(m, _)| m.powers().all(|(var, _)| var < n));
            let theta = terms.map(|(monomial, value)| (monomial.clone(), value.clone())).collect();
            if let Err(reason) =
                sweep.add(&Family::new(n, family.degree())?.member(&theta)?, budget)
            {
                sweep.shortfall = Some(format!("at n = {n}, {reason}"));
                break;
            }
        }
        Ok(sweep)
    }

    fn add(&mut self, member: &Member, budget: &Budget) -> Result<(), CubatureError> {
        let SweepDesign { samples, repeats, seed } = self.design;
        let n = member.family().vars();
        budget.check_memory(samples.saturating_mul(n * size_of::<f64>()))?;
        let trial = Trial::new(member, budget)?;
        let share = budget.time_left().map(|left| left.mul_f64(LIKELIHOOD_SHARE));
        let likelihood_budget = share.map_or(budget.clone(), |time| budget.with_timeout(time));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut by_score = Vec::new();
        let mut by_likelihood = Vec::new();
        let mut limit: Option<Limit> = None;
        for _ in 0..repeats.max(1) {
            let rows = trial.draw(samples, &mut random, budget)?;
            by_score.push(trial.fit(&rows, Method::Score, budget)?);
            if self.likelihood_end.is_none() && limit.is_none() {
                match trial.fit(&rows, Method::Likelihood, &likelihood_budget) {
                    Ok(outcome) => by_likelihood.push(outcome),
                    Err(reached) => limit = Some(reached),
                }
            }
        }
        let cost = Cost::of(&by_likelihood);
        let failure = cost
            .as_ref()
            .filter(|cost| cost.error.mean.is_none())
            .and_then(|cost| cost.error.reason.clone());
        if let Some(reason) = failure.or(limit.map(|limit| {
            format!(
                "maximum likelihood was stopped by {limit} after {} of {repeats} repeats",
                by_likelihood.len()
            )
        })) {
            self.likelihood_end = Some(format!("at n = {n}, where {reason}"));
        }
        let score = Cost::of(&by_score).expect("there was a repeat");
        self.dimensions.push(Dimension {
            n,
            score,
            mle: cost.filter(|cost| cost.error.mean.is_some()),
        });
        Ok(())
    }
}
