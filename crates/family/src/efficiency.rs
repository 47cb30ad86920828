//! Theorems 1.2 and 1.3 as an experiment: N·‖θ̂ − θ‖² for both estimators, beside its limit.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Serialize;

use super::fit::both_estimates;
use super::{Family, Fisher, FisherError, Member};
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Interval;
use orthant_numeric::quadrature::{CubatureError, GridSampler};

/// The relative width of the predictions.
const TOLERANCE: f64 = 1e-6;

/// Which samples to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    /// The values of N.
    pub sizes: Vec<usize>,
    /// The independent samples of each size.
    pub repeats: usize,
    /// The seed of the random numbers.
    pub seed: u64,
}

impl Design {
    /// Fewer but larger samples for a larger family, whose likelihood is hard to maximise on few rows.
    pub fn for_family(family: Family, seed: u64) -> Self {
        let (sizes, repeats) = match u32::try_from(&family.dimension()) {
            Ok(..=10) => ([100, 1000, 10_000], 200),
            Ok(..=30) => ([1000, 10_000, 100_000], 40),
            _ => ([10_000, 30_000, 100_000], 40),
        };
        Self { sizes: sizes.into(), repeats, seed }
    }
}

/// A statistical estimate of the mean of N·‖θ̂ − θ‖².
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ScaledError {
    /// The mean over the repeats that gave an estimate.
    pub mean: Option<f64>,
    /// The standard error of that mean, from two repeats up.
    pub std_error: Option<f64>,
    /// The repeats that gave no estimate.
    pub failures: usize,
}

impl ScaledError {
    fn of(outcomes: impl ExactSizeIterator<Item = Option<f64>>) -> Self {
        let (repeats, values) = (outcomes.len(), outcomes.flatten().collect::<Vec<_>>());
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Self {
            mean: (count >= 1.0).then_some(mean),
            std_error: (count >= 2.0).then(|| (variance / count).sqrt()),
            failures: repeats - values.len(),
        }
    }
}

/// Both estimators at one N.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Size {
    /// N.
    pub samples: usize,
    /// Score matching.
    pub score: ScaledError,
    /// Maximum likelihood.
    pub mle: ScaledError,
}

/// The outcome of the experiment.
///
/// ```
/// use orthant_family::{Design, Efficiency, Family};
/// use orthant_numeric::budget::Budget;
/// use orthant_numeric::poly::Polynomial;
///
/// let member = Family::new(1, 3)?.member(&Polynomial::zero())?;
/// let design = Design { sizes: vec![2000], repeats: 50, seed: 1 };
/// let outcome = Efficiency::measure(&member, &design, &Budget::unlimited())?;
/// let ratio = outcome.sizes[0].score.mean.unwrap() / outcome.score_trace.mid();
/// assert!(0.5 < ratio && ratio < 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Efficiency {
    /// The density drawn from.
    pub member: Member,
    /// tr Γ, certified: the limit for score matching.
    pub score_trace: Interval,
    /// tr F⁻¹, certified: the limit for maximum likelihood.
    pub likelihood_trace: Interval,
    /// The measurements.
    pub sizes: Vec<Size>,
    /// The repeats that were finished.
    pub repeats: usize,
    /// What left the repeats fewer, or the traces wider, than they should be.
    pub shortfall: Option<String>,
}

impl Efficiency {
    /// Draws every sample and fits it both ways. The result does not depend on the threads.
    pub fn measure(member: &Member, design: &Design, budget: &Budget) -> Result<Self, FisherError> {
        let fisher = Fisher::new(member, TOLERANCE, budget)?;
        let coefficient = |m| Interval::from(&member.theta().coefficient(m)).mid();
        let trial = Trial {
            sampler: member.density().sampler(budget)?,
            theta: fisher.statistics.iter().map(coefficient).collect(),
            degree: member.family().degree(),
        };
        let threads = rayon::current_num_threads();
        let largest = design.sizes.iter().max().map_or(0, |size| size * member.family().vars());
        budget.check_memory(largest * size_of::<f64>() * threads).map_err(CubatureError::from)?;

        let mut source = Xoshiro256PlusPlus::seed_from_u64(design.seed);
        let (mut rounds, mut shortfall) = (Vec::<Vec<[Option<f64>; 2]>>::new(), fisher.shortfall);
        'waves: while rounds.len() < design.repeats {
            let wave = (design.repeats - rounds.len()).min(4 * threads);
            let streams: Vec<_> =
                (0..wave).map(|_| Xoshiro256PlusPlus::from_rng(&mut source)).collect();
            let round = |mut random| {
                design.sizes.iter().map(|&size| trial.run(size, &mut random, budget)).collect()
            };
            // Only the rounds before the first unfinished one count, so that slow samples are not
            // left out in favour of quick ones.
            for round in streams.into_par_iter().map(round).collect::<Vec<Result<_, Limit>>>() {
                match round {
                    Ok(round) => rounds.push(round),
                    Err(limit) => {
                        let done = rounds.len();
                        shortfall = Some(format!("stopped by {limit} after {done} repeats"));
                        break 'waves;
                    }
                }
            }
        }
        let size = |(at, &samples): (usize, &usize)| {
            let [score, mle] = [0, 1].map(|by| ScaledError::of(rounds.iter().map(|r| r[at][by])));
            Size { samples, score, mle }
        };
        Ok(Self {
            member: member.clone(),
            score_trace: fisher.spectrum.score_trace,
            likelihood_trace: fisher.spectrum.likelihood_trace,
            sizes: design.sizes.iter().enumerate().map(size).collect(),
            repeats: rounds.len(),
            shortfall,
        })
    }
}

struct Trial {
    sampler: GridSampler,
    theta: Vec<f64>,
    degree: u32,
}

impl Trial {
    /// N·‖θ̂ − θ‖² for score matching and for maximum likelihood, on one fresh sample.
    fn run(
        &self,
        size: usize,
        random: &mut Xoshiro256PlusPlus,
        budget: &Budget,
    ) -> Result<[Option<f64>; 2], Limit> {
        let vars = self.sampler.variables();
        let mut rows = vec![0.0; size * vars];
        for part in rows.chunks_mut(4096 * vars) {
            budget.check_time()?;
            self.sampler.fill(random, part);
        }
        let error = |estimate: Vec<f64>| {
            let squares = estimate.iter().zip(&self.theta).map(|(a, b)| (a - b).powi(2));
            Some(size as f64 * squares.sum::<f64>()).filter(|error| error.is_finite())
        };
        let estimates = both_estimates(&Table::from_rows(&rows, vars), self.degree, budget)?;
        Ok(estimates.map(|estimate| estimate.and_then(error)))
    }
}
