//! Theorems 1.2 and 1.3 as an experiment: N·‖θ̂ − θ‖² for both estimators, beside its limit.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Serialize;

use super::trial::{Outcome, ScaledError, Trial};
use crate::fisher::{Fisher, FisherError};
use crate::fit::Method;
use crate::member::{Family, Member};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Interval;
use orthant_numeric::quadrature::CubatureError;

/// The repeats that start together, for each thread. Several even out their speeds.
const REPEATS_PER_THREAD: usize = 4;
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

/// Both estimators at one N.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
#[non_exhaustive]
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
        let trial = Trial::new(member, budget)?;
        let threads = rayon::current_num_threads();
        let largest = design.sizes.iter().max().map_or(0, |size| size * member.family().vars());
        budget.check_memory(largest * size_of::<f64>() * threads).map_err(CubatureError::from)?;

        let mut source = Xoshiro256PlusPlus::seed_from_u64(design.seed);
        let both_ways = |size, random: &mut _| -> Result<[Outcome; 2], Limit> {
            let rows = trial.draw(size, random, budget)?;
            Ok([
                trial.fit(&rows, Method::Score, budget)?,
                trial.fit(&rows, Method::Likelihood, budget)?,
            ])
        };
        let mut rounds: Vec<Vec<_>> = Vec::new();
        let mut shortfall = fisher.shortfall;
        'waves: while rounds.len() < design.repeats {
            let wave = (design.repeats - rounds.len()).min(REPEATS_PER_THREAD * threads);
            let streams: Vec<_> =
                (0..wave).map(|_| Xoshiro256PlusPlus::from_rng(&mut source)).collect();
            let round = |mut random| {
                design.sizes.iter().map(|&size| both_ways(size, &mut random)).collect()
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
            let [score, mle] = [0, 1].map(|by| ScaledError::of(rounds.iter().map(|r| &r[at][by])));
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
