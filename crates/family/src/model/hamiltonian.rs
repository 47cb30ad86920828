//! Hamiltonian Monte Carlo, on the way from a Gaussian to a model.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::exponent::Exponent;
use crate::linalg::{Cholesky, symmetric};

/// The steps of one trajectory. At the usual step size they cross about a standard deviation.
const LEAPFROG_STEPS: usize = 4;
/// The step size is steered towards this share of accepted moves.
const ACCEPTANCE: f64 = 0.75;

/// The density exp(−|z|² + `weight`·excess(z)), which is the model's at weight 1.
#[derive(Clone, Copy)]
pub(super) struct Tempered<'a> {
    pub exponent: &'a Exponent,
    pub weight: f64,
}

impl Tempered<'_> {
    /// The model's exponent, less the Gaussian's.
    pub fn excess(&self, z: &[f64]) -> f64 {
        self.exponent.at(z) + dot(z, z)
    }

    fn at(&self, z: &[f64]) -> f64 {
        self.weight * self.excess(z) - dot(z, z)
    }

    fn gradient(&self, z: &[f64]) -> Vec<f64> {
        let mut gradient = self.exponent.gradient(z);
        for (slope, z) in gradient.iter_mut().zip(z) {
            *slope = self.weight * (*slope + 2.0 * z) - 2.0 * z;
        }
        gradient
    }
}

/// A random move that leaves a density as it is.
#[derive(Clone, Debug)]
pub(super) struct Kernel {
    /// The rows of U, where UᵀU is the covariance of the particles. Momentum is in these directions.
    directions: Vec<Vec<f64>>,
    step: f64,
}

impl Kernel {
    /// `None` if the particles have collapsed into a plane.
    pub fn new(particles: &[Vec<f64>], step: f64) -> Option<Self> {
        let vars = particles[0].len();
        let count = particles.len() as f64;
        let mean = |var: usize| particles.iter().map(|z| z[var]).sum::<f64>() / count;
        let means = Vec::from_iter((0..vars).map(mean));
        let covariance = |i: usize, j: usize| {
            particles.iter().map(|z| (z[i] - means[i]) * (z[j] - means[j])).sum::<f64>() / count
        };
        let upper = Cholesky::new(symmetric(vars, covariance))?.into_upper();
        Some(Self { directions: upper.outer_iter().map(|row| row.to_vec()).collect(), step })
    }

    /// A better step size, after this share of the moves was accepted.
    pub fn next_step(&self, accepted: f64) -> f64 {
        self.step * (accepted - ACCEPTANCE).exp()
    }

    /// Proposes a trajectory from `z`, and says whether `z` moved to its end.
    pub fn advance(&self, density: Tempered, z: &mut [f64], random: &mut impl Rng) -> bool {
        // A random size keeps trajectories from closing, and lets some leave a steep tail.
        let step = self.step * random.random_range(0.5..1.5);
        let mut momentum = Vec::from_iter(z.iter().map(|_| random.sample(StandardNormal)));
        let before = density.at(z) - dot(&momentum, &momentum) / 2.0;
        let mut end = z.to_vec();
        self.drift(&mut end, &momentum, step / 2.0);
        for left in (0..LEAPFROG_STEPS).rev() {
            let gradient = density.gradient(&end);
            for (momentum, direction) in momentum.iter_mut().zip(&self.directions) {
                *momentum += step * dot(direction, &gradient);
            }
            self.drift(&mut end, &momentum, if left == 0 { step / 2.0 } else { step });
        }
        let after = density.at(&end) - dot(&momentum, &momentum) / 2.0;
        let is_accepted = random.random::<f64>().ln() < after - before;
        if is_accepted {
            z.copy_from_slice(&end);
        }
        is_accepted
    }

    fn drift(&self, z: &mut [f64], momentum: &[f64], time: f64) {
        for (momentum, direction) in momentum.iter().zip(&self.directions) {
            z.iter_mut().zip(direction).for_each(|(z, along)| *z += time * momentum * along);
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
