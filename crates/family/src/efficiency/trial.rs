//! One sample from a known θ, fitted both ways.

use std::time::Instant;

use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use crate::basis::monomials;
use crate::fit::{
    FitError, FitOptions, Method, Problem, Solution, Summary, maximise, statistical_goal,
};
use crate::member::{Family, Member};
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Interval;
use orthant_numeric::quadrature::{CubatureError, GridSampler};

/// The draws between two looks at the clock.
const BATCH_ROWS: usize = 4096;

/// A statistical estimate of the mean of N·‖θ̂ − θ‖².
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScaledError {
    /// The mean over the repeats that gave an estimate.
    pub mean: Option<f64>,
    /// The standard error of that mean, from two repeats up.
    pub std_error: Option<f64>,
    /// The repeats that gave no estimate.
    pub failures: usize,
    /// Why the first of them gave none.
    pub reason: Option<String>,
}

impl ScaledError {
    pub(super) fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Self {
        let values: Vec<_> =
            outcomes.clone().filter_map(|outcome| outcome.error.as_ref().ok()).collect();
        let mut failures = outcomes.filter_map(|outcome| outcome.error.as_ref().err());
        let count = values.len() as f64;
        let mean = values.iter().copied().sum::<f64>() / count;
        let variance = values.iter().map(|&x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Self {
            mean: (count >= 1.0).then_some(mean),
            std_error: (count >= 2.0).then(|| (variance / count).sqrt()),
            failures: failures.clone().count(),
            reason: failures.next().map(FitError::to_string),
        }
    }
}

/// One estimator on one sample.
pub(super) struct Outcome {
    /// N·‖θ̂ − θ‖².
    pub error: Result<f64, FitError>,
    pub seconds: f64,
}

pub(super) struct Trial {
    family: Family,
    sampler: GridSampler,
    theta: Vec<f64>,
}

impl Trial {
    /// The family must be small enough to fit.
    pub fn new(member: &Member, budget: &Budget) -> Result<Self, CubatureError> {
        let family = member.family();
        let coefficient = |monomial| Interval::from(&member.theta().coefficient(monomial)).mid();
        let theta =
            monomials(family.vars(), family.degree())[1..].iter().map(coefficient).collect();
        Ok(Self { family, sampler: member.density().sampler(budget)?, theta })
    }

    pub fn draw(
        &self,
        size: usize,
        random: &mut Xoshiro256PlusPlus,
        budget: &Budget,
    ) -> Result<Vec<f64>, Limit> {
        let mut rows = vec![0.0; size * self.family.vars()];
        for part in rows.chunks_mut(BATCH_ROWS * self.family.vars()) {
            budget.check_time()?;
            self.sampler.fill(random, part);
        }
        Ok(rows)
    }

    /// Fits `rows`. The likelihood is maximised to within a small part of its statistical error.
    pub fn fit(&self, rows: &[f64], method: Method, budget: &Budget) -> Result<Outcome, Limit> {
        let start = Instant::now();
        let options = FitOptions { method, errors: false, ..FitOptions::new(self.family.degree()) };
        let table = Table::from_rows(rows, self.family.vars());
        let error = Summary::new(&table, &options, budget).and_then(|summary| {
            let problem = Problem::new(&summary, &options)?;
            let mut phi = Solution::new(&problem)?.phi;
            if method == Method::Likelihood {
                phi = maximise(&problem, phi.view(), statistical_goal(&problem), budget)?.phi;
            }
            let squares = (problem.theta(phi.view()) - ndarray::aview1(&self.theta)).pow2().sum();
            Some(summary.rows as f64 * squares)
                .filter(|error| error.is_finite())
                .ok_or(FitError::OutOfRange)
        });
        match error {
            Err(FitError::Stopped(limit)) => Err(limit),
            error => Ok(Outcome { error, seconds: start.elapsed().as_secs_f64() }),
        }
    }
}
