//! The mass of a model and draws from it where cubature is out of reach, by sequential Monte Carlo.
//!
//! Particles start as draws from exp(−|z|²). In stages, that density is turned into the model's. Each
//! stage weighs the particles by the change, resamples them and moves them, and its mean weight
//! estimates the ratio of the two masses. Independent runs give a standard error.
//!
//! A run's estimate of the mass is unbiased only if its stages and moves do not depend on its own
//! particles. So a pilot run chooses them, and is then discarded.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use ndarray::Array1;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::ModelError;
use super::hamiltonian::{Kernel, Tempered};
use crate::exponent::Exponent;
use crate::fit::{Extent, peaks};
use orthant_numeric::budget::Budget;

/// Together these give log Z to a few hundredths in a dozen variables.
const RUNS: u64 = 8;
const PARTICLES: usize = 1024;
/// A stage goes as far as leaves this effective share of the particles.
const EFFECTIVE_SHARE: f64 = 0.85;
/// A density that takes more stages is a spike, far from where the particles start.
const MOST_STAGES: usize = 200;
/// The trajectories of a particle in each stage, and from a particle to a draw.
const STAGE_MOVES: usize = 2;
const DRAW_MOVES: usize = 4;
/// In standard deviations of the particles.
const FIRST_STEP: f64 = 0.5;
/// With a larger standard error of log Z, the runs have found different modes.
const LARGEST_ERROR: f64 = 0.2;
/// A peak beyond all the particles may have this share of the mass, which is about their error.
const UNREACHED_SHARE: f64 = 0.02;

/// Points whose law is about the model's.
#[derive(Clone, Debug)]
pub(super) struct Particles {
    points: Vec<Vec<f64>>,
    /// The moves of the last stage.
    kernel: Kernel,
    pub log_z: f64,
    pub std_error: f64,
}

/// A density on the way to the model's, and the moves that suit it.
struct Stage {
    weight: f64,
    kernel: Kernel,
}

/// Particles whose law is about `density`, with an estimate of its mass.
struct Run<'a> {
    density: Tempered<'a>,
    points: Vec<Vec<f64>>,
    log_z: f64,
    random: Xoshiro256PlusPlus,
}

impl Particles {
    /// They depend on the exponent alone, so a model gives the same log-densities every time.
    pub fn new(exponent: &Exponent, budget: &Budget) -> Result<Self, ModelError> {
        let mut stages = Run::new(exponent, 0).choose_stages(budget)?;
        let run = |seed| Run::new(exponent, seed).follow(&stages, budget);
        let runs = (1..=RUNS).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?;
        let logs = Array1::from_iter(runs.iter().map(|run| run.log_z));
        let found = Self {
            points: runs.into_iter().flat_map(|run| run.points).collect(),
            kernel: stages.pop().expect("there is a stage").kernel,
            log_z: log_mean_exp(logs.iter().copied()).0,
            std_error: logs.std(1.0) / (RUNS as f64).sqrt(),
        };
        if found.std_error < LARGEST_ERROR && !found.miss_a_peak(exponent, budget)? {
            Ok(found)
        } else {
            Err(ModelError::OutOfReach)
        }
    }

    /// Whether a climb finds a peak with real mass outside the particles' range.
    fn miss_a_peak(&self, exponent: &Exponent, budget: &Budget) -> Result<bool, ModelError> {
        let extent = |var: usize| Extent::of(&self.points.iter().map(|z| z[var]).collect());
        let extents = Vec::from_iter((0..exponent.basis().family.vars()).map(extent));
        let is_inside = |(z, extent): (&f64, &Extent)| (extent.least..=extent.largest).contains(z);
        Ok(peaks::any(exponent, &extents, budget, |peak| {
            !peak.place.iter().zip(&extents).all(is_inside)
                && peak.log_mass.unwrap_or(peak.height) > self.log_z + UNREACHED_SHARE.ln()
        })?)
    }

    /// Each draw is a random particle, moved on until it has little to do with the others.
    pub fn fill(&self, exponent: &Exponent, random: &mut impl Rng, draws: &mut [f64]) {
        for draw in draws.chunks_mut(exponent.basis().family.vars()) {
            draw.copy_from_slice(self.points.choose(random).expect("there are particles"));
            for _ in 0..DRAW_MOVES {
                self.kernel.advance(Tempered { exponent, weight: 1.0 }, draw, random);
            }
        }
    }
}

impl<'a> Run<'a> {
    /// Draws from the Gaussian.
    fn new(exponent: &'a Exponent, seed: u64) -> Self {
        let vars = exponent.basis().family.vars();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut normal = || FRAC_1_SQRT_2 * random.sample::<f64, _>(StandardNormal);
        let point = |_| Vec::from_iter((0..vars).map(|_| normal()));
        let points = Vec::from_iter((0..PARTICLES).map(point));
        let log_z = vars as f64 * PI.ln() / 2.0;
        Self { density: Tempered { exponent, weight: 0.0 }, points, log_z, random }
    }

    /// Goes to the model as the pilot, and suits each stage to its own particles.
    fn choose_stages(mut self, budget: &Budget) -> Result<Vec<Stage>, ModelError> {
        let mut stages = Vec::new();
        let mut step = FIRST_STEP;
        while self.density.weight < 1.0 {
            budget.check_time()?;
            if stages.len() == MOST_STAGES {
                return Err(ModelError::OutOfReach);
            }
            let weight = next_weight(self.density.weight, &self.excesses());
            self.reweigh(weight)?;
            let kernel = Kernel::new(&self.points, step).ok_or(ModelError::OutOfReach)?;
            step = kernel.next_step(self.advance(&kernel));
            stages.push(Stage { weight, kernel });
        }
        Ok(stages)
    }

    /// Goes to the model through the pilot's stages.
    fn follow(mut self, stages: &[Stage], budget: &Budget) -> Result<Self, ModelError> {
        for stage in stages {
            budget.check_time()?;
            self.reweigh(stage.weight)?;
            self.advance(&stage.kernel);
        }
        Ok(self)
    }

    fn excesses(&self) -> Vec<f64> {
        self.points.iter().map(|z| self.density.excess(z)).collect()
    }

    /// Changes to the density of this weight, and resamples the particles to match.
    fn reweigh(&mut self, weight: f64) -> Result<(), ModelError> {
        let rise = weight - self.density.weight;
        let (log_ratio, shares) = log_mean_exp(self.excesses().iter().map(|excess| rise * excess));
        if !log_ratio.is_finite() {
            return Err(ModelError::OutOfReach);
        }
        self.log_z += log_ratio;
        self.density.weight = weight;
        self.points = resample(&self.points, &shares, self.random.random());
        Ok(())
    }

    /// Moves every particle, and returns the share of the moves that was accepted.
    fn advance(&mut self, kernel: &Kernel) -> f64 {
        let mut accepted = 0;
        for z in &mut self.points {
            let moves = (0..STAGE_MOVES).map(|_| kernel.advance(self.density, z, &mut self.random));
            accepted += moves.filter(|&is_accepted| is_accepted).count();
        }
        accepted as f64 / (STAGE_MOVES * PARTICLES) as f64
    }
}

/// The logarithm of the mean of the exponentials, and each one's share of their sum.
fn log_mean_exp(logs: impl Iterator<Item = f64> + Clone) -> (f64, Vec<f64>) {
    let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    let weights = Vec::from_iter(logs.map(|log| (log - top).exp()));
    let sum: f64 = weights.iter().sum();
    (top + (sum / weights.len() as f64).ln(), weights.iter().map(|weight| weight / sum).collect())
}

/// The first of 1 and ever nearer weights at which enough of the particles still count.
fn next_weight(weight: f64, excesses: &[f64]) -> f64 {
    let is_gentle = |next: &f64| {
        let (_, shares) = log_mean_exp(excesses.iter().map(|excess| (next - weight) * excess));
        let effective = 1.0 / shares.iter().map(|share| share * share).sum::<f64>();
        effective >= EFFECTIVE_SHARE * shares.len() as f64
    };
    let nearer = |next: &f64| Some(weight + 0.75 * (next - weight));
    // After a hundred tries the stage is under 1e-12 long, and the run will not finish anyway.
    std::iter::successors(Some(1.0), nearer).take(100).find(is_gentle).unwrap_or(weight)
}

/// Systematic resampling: the points under evenly spaced marks, the first of which is at `offset`.
fn resample(points: &[Vec<f64>], shares: &[f64], offset: f64) -> Vec<Vec<f64>> {
    let add = |sum: &mut f64, share: &f64| {
        *sum += share;
        Some(*sum)
    };
    let ends = Vec::from_iter(shares[..points.len() - 1].iter().scan(0.0, add));
    let marks = (0..points.len()).map(|k| (k as f64 + offset) / points.len() as f64);
    marks.map(|mark| points[ends.partition_point(|&end| end <= mark)].clone()).collect()
}
