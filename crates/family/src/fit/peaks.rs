//! A search for the modes of a density. It may miss a narrow one.

use std::f64::consts::TAU;

use ndarray::Array1;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::problem::Extent;
use crate::exponent::{Derivatives, Exponent};
use crate::linalg::{Cholesky, Matrix};
use orthant_numeric::budget::{Budget, Limit};

/// Random rays for each variable after the first, beside the axes.
const RAYS_PER_VARIABLE: usize = 8;
/// Where climbs start along each ray, in standard deviations: within the data, just beyond it, and
/// far enough out that the terms of highest degree choose the way.
const STARTS: [f64; 3] = [1.0, 4.0, 16.0];
/// One more climb starts at the ray's highest point, among this many that each lie `RAY_RATIO`
/// times as far out as the last. They reach a million standard deviations.
const RAY_POINTS: i32 = 52;
const RAY_RATIO: f64 = 1.3;
/// Newton's method comes in from far out by a fixed factor a step, so it needs some dozens.
const MOST_STEPS: usize = 150;
/// A climb ends when a step promises less than this, in log-density.
const SMALL_GAIN: f64 = 1e-4;
/// The least damping, relative to the curvature, and the factor by which it moves.
const LEAST_DAMPING: f64 = 1e-3;
const DAMPING_RATIO: f64 = 4.0;

/// Where a climb ended. Many climbs may end at one peak.
pub(crate) struct Peak {
    pub place: Vec<f64>,
    pub height: f64,
    /// Laplace's estimate of log ∫ exp(f) around it. `None` if the climb stalled off a peak.
    pub log_mass: Option<f64>,
}

/// The ends of all the climbs.
pub(super) fn search(
    exponent: &Exponent,
    data: &[Extent],
    budget: &Budget,
) -> Result<Vec<Peak>, Limit> {
    climbs(exponent, data, budget).collect()
}

/// Whether some climb ends at such a peak. The search stops at the first.
pub(crate) fn any(
    exponent: &Exponent,
    data: &[Extent],
    budget: &Budget,
    is_wanted: impl Fn(&Peak) -> bool + Sync,
) -> Result<bool, Limit> {
    let ends_search = |peak: &Result<Peak, Limit>| peak.as_ref().map_or(true, &is_wanted);
    Ok(climbs(exponent, data, budget).find_any(ends_search).transpose()?.is_some())
}

/// Climbs from points along many rays from the data's mean.
fn climbs(
    exponent: &Exponent,
    data: &[Extent],
    budget: &Budget,
) -> impl ParallelIterator<Item = Result<Peak, Limit>> {
    let mean: Array1<_> = data.iter().map(|extent| extent.mean).collect();
    let units: Array1<_> = data.iter().map(|extent| extent.deviation).collect();
    let along = move |direction: Array1<f64>| {
        let point = |distance: f64| (&mean + &direction * &units * distance).to_vec();
        let ray = (0..RAY_POINTS).map(|k| point(RAY_RATIO.powi(k))).map(|z| (exponent.at(&z), z));
        let highest = ray.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, z)| z);
        let from = |start| budget.check_time().map(|()| climb(exponent, start, &units));
        Vec::from_iter(STARTS.into_iter().map(point).chain(highest).map(from))
    };
    directions(data.len()).into_par_iter().flat_map_iter(along)
}

/// The axes and some random directions, both ways.
fn directions(vars: usize) -> Vec<Array1<f64>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut directions: Vec<_> =
        Matrix::eye(vars).outer_iter().map(|axis| axis.to_owned()).collect();
    for _ in 0..RAYS_PER_VARIABLE / 2 * (vars - 1) {
        directions.push((0..vars).map(|_| random.random_range(-1.0..1.0)).collect());
    }
    directions.into_iter().flat_map(|direction| [-&direction, direction]).collect()
}

/// Newton's method, damped as Levenberg's is, with distances in `units`.
fn climb(exponent: &Exponent, mut place: Vec<f64>, units: &Array1<f64>) -> Peak {
    let metric = Matrix::from_diag(&units.powi(-2));
    let mut height = exponent.at(&place);
    let mut here = exponent.derivatives(&place);
    let mut damping = 0.0;
    for _ in 0..MOST_STEPS {
        let Derivatives { gradient, hessian } = &here;
        let bend = (&hessian.diag() * units * units).fold(1.0, |most, entry| entry.abs().max(most));
        if let Some(factor) = Cholesky::new(&metric * (damping * bend) - hessian) {
            let step = factor.solve_vector(gradient.clone());
            if step.dot(gradient) < SMALL_GAIN.max(height.abs() * 1e3 * f64::EPSILON) {
                break;
            }
            let next: Vec<_> = place.iter().zip(&step).map(|(z, by)| z + by).collect();
            let next_height = exponent.at(&next);
            if next_height > height {
                here = exponent.derivatives(&next);
                height = next_height;
                place = next;
                damping /= DAMPING_RATIO;
                continue;
            }
        }
        damping = LEAST_DAMPING.max(damping * DAMPING_RATIO);
    }
    // ∫ exp(−zᵀUᵀUz/2) = Π √(2π)/Uᵢᵢ.
    let log_width = |factor: Cholesky| (TAU.sqrt() / &factor.into_upper().diag()).ln().sum();
    let log_mass = Cholesky::new(-here.hessian).map(|factor| height + log_width(factor));
    Peak { place, height, log_mass }
}
