//! Maximum likelihood, by Newton's method on the moments that some integration rule gives.

use ndarray::{Array1, ArrayView1};

use super::error::FitError;
use super::problem::Problem;
use crate::basis::monomials;
use crate::exponent::Exponent;
use crate::linalg::{Factored, Matrix, symmetric};
use orthant_numeric::budget::Budget;
use orthant_numeric::poly::Monomial;
use orthant_numeric::quadrature::CubatureError;

/// The accuracies at which the cubature is tried, in bits.
const BITS: [i32; 4] = [22, 34, 82, 160];
/// About this many bits of the moments are lost to the Fisher matrix's condition.
const LOST_BITS: i32 = 8;
/// Ten to fifty are usual. A fit that needs more is creeping after a faint bump far from the data.
const MOST_EVALUATIONS: usize = 400;
/// A line search gives up at this part of a Newton step.
const SHORTEST_STEP: f64 = 1e-12;
/// A step may be this many times as long as the last one that succeeded.
const STEP_GROWTH: f64 = 4.0;
/// The part of its promised gain that a step must deliver (Armijo's rule).
const FAIR_GAIN: f64 = 0.1;
/// Below this decrement, the values are too close for an integration rule to order them.
const NEAR_THE_TOP: f64 = 1e-4;
/// Steps are trusted while the moments' errors explain at most this part of the decrement.
const TOLERATED_NOISE: f64 = 0.01;

/// What Newton's method needs of a density: log Z, and the first two moments of T.
pub(crate) struct Integrals {
    pub log_z: f64,
    pub means: Array1<f64>,
    /// How far each mean may be off.
    pub errors: Array1<f64>,
    pub covariance: Matrix,
}

/// A way to integrate.
pub(crate) type Rule<'a> = &'a dyn Fn(&Exponent) -> Result<Integrals, CubatureError>;

/// The mean log-likelihood, less the penalty, near one φ.
pub(crate) struct Point {
    pub phi: Array1<f64>,
    value: f64,
    /// The Fisher matrix of T(y).
    pub fisher: Matrix,
    /// The negative Hessian H: the Fisher matrix, and the penalty's curvature.
    pub curvature: Factored,
    step: Array1<f64>,
    /// gᵀH⁻¹g for the gradient g: twice the gain that the step promises.
    decrement: f64,
    /// As much of the decrement as the moments' errors could explain.
    noise: f64,
}

/// Where Newton's method ended.
enum Climb {
    Top(Box<Point>),
    /// The rule is too coarse to go on from here.
    TooNoisy(Array1<f64>),
}

struct Newton<'a> {
    problem: &'a Problem<'a>,
    rule: Rule<'a>,
    /// The mean of T(y) over the data.
    observed: Array1<f64>,
    /// The part of a Newton step that was last taken.
    last_length: f64,
    evaluations: usize,
    /// Why the rule refused a point since the last step, if it did.
    refusal: Option<CubatureError>,
}

impl<'a> Newton<'a> {
    fn new(problem: &'a Problem, rule: Rule<'a>) -> Self {
        let summary = problem.summary;
        let observed = summary.basis.statistics().iter().map(|m| summary.mean(m)).collect();
        Self { problem, rule, observed, last_length: 1.0, evaluations: 0, refusal: None }
    }

    fn failure(&self) -> FitError {
        self.refusal.map_or(FitError::Unsettled, FitError::Cubature)
    }

    /// `None` where the density is hard to integrate, or its Fisher matrix is singular.
    fn at(&mut self, phi: Array1<f64>) -> Result<Option<Point>, FitError> {
        self.evaluations += 1;
        if self.evaluations > MOST_EVALUATIONS {
            return Err(self.failure());
        }
        let Ok(exponent) = self.problem.exponent(phi.view()) else { return Ok(None) };
        match (self.rule)(&exponent) {
            Ok(integrals) => Ok(self.point(phi, integrals)),
            Err(CubatureError::Stopped(limit)) => Err(limit.into()),
            Err(refusal) => {
                self.refusal = Some(refusal);
                Ok(None)
            }
        }
    }

    fn point(&self, phi: Array1<f64>, integrals: Integrals) -> Option<Point> {
        let problem = self.problem;
        // The integrals are of T(z), and T(y) = T(z)/scales.
        let scales = &problem.unframe.scales;
        let fisher = integrals.covariance / scales / scales.view().insert_axis(ndarray::Axis(1));
        let curvature = problem.factor_with_penalty(fisher.clone())?;
        let gradient =
            &self.observed - integrals.means / scales - problem.penalty_gradient(phi.view());
        let step = curvature.solve_vector(gradient.view());
        let mut noise = 0.0;
        if integrals.errors.iter().any(|&error| error > 0.0) {
            let sensitivities = curvature.solve(Matrix::eye(phi.len())).diag().sqrt();
            noise = (integrals.errors / scales).dot(&sensitivities).powi(2);
        }
        let value = phi.dot(&self.observed) - integrals.log_z - problem.penalty(phi.view());
        Some(Point { decrement: gradient.dot(&step), value, noise, phi, fisher, curvature, step })
    }

    /// Independent coordinates, with a quadratic term where the data is narrower than h.
    fn plain_start(&self) -> Array1<f64> {
        let summary = self.problem.summary;
        let entry = |(monomial, scale): (&Monomial, &f64)| {
            let [(var, 2)] = monomial.powers().collect::<Vec<_>>()[..] else { return 0.0 };
            // h alone is about as wide as exp(−2z²).
            (2.0 * scale - 0.5 / summary.deviation(var).powi(2)).min(0.0)
        };
        summary.basis.statistics().iter().zip(&self.problem.unframe.scales).map(entry).collect()
    }

    /// The first of the step's halvings that gains a fair part of what it promises.
    fn improve(&mut self, from: &Point) -> Result<Point, FitError> {
        self.refusal = None;
        // A long step is where the quadratic model is worst, and the cubature dearest.
        let mut length = from.decrement.sqrt().recip().min(STEP_GROWTH * self.last_length).min(1.0);
        while length > SHORTEST_STEP {
            let gains = |to: &Point| {
                to.value >= from.value + FAIR_GAIN * length * from.decrement
                    || (from.decrement < NEAR_THE_TOP && to.decrement < from.decrement / 2.0)
            };
            if let Some(better) = self.at(&from.phi + &from.step * length)?.filter(gains) {
                self.last_length = length;
                return Ok(better);
            }
            length /= 2.0;
        }
        Err(self.failure())
    }

    /// Climbs from `start` until the decrement is at most `goal`, and takes that last step too.
    fn climb(&mut self, start: Array1<f64>, goal: f64) -> Result<Climb, FitError> {
        let mut best = self.at(start.clone())?;
        // Score matching can put a peak where there is no data.
        if best.as_ref().is_none_or(|point| point.decrement > 1.0) {
            let plain = self.at(self.plain_start())?;
            best = best.into_iter().chain(plain).max_by(|a, b| a.value.total_cmp(&b.value));
        }
        let Some(mut point) = best else {
            return self.refusal.map_or(Ok(Climb::TooNoisy(start)), |_| Err(self.failure()));
        };
        while point.noise <= goal.max(TOLERATED_NOISE * point.decrement) {
            if point.decrement <= goal {
                point.phi += &point.step;
                return Ok(Climb::Top(Box::new(point)));
            }
            point = self.improve(&point)?;
        }
        Ok(Climb::TooNoisy(point.phi))
    }
}

/// A decrement at which the estimate is within a tenth of its statistical error.
pub(crate) fn statistical_goal(problem: &Problem) -> f64 {
    0.01 / problem.summary.rows as f64
}

/// The maximum under one fixed rule.
pub(crate) fn maximise_by(
    rule: Rule,
    problem: &Problem,
    start: ArrayView1<f64>,
    goal: f64,
) -> Result<Point, FitError> {
    match Newton::new(problem, rule).climb(start.to_owned(), goal)? {
        Climb::Top(point) => Ok(*point),
        Climb::TooNoisy(_) => Err(FitError::Unsettled),
    }
}

/// The maximum by certified cubature, which is made finer whenever its errors get in the way.
pub(crate) fn maximise(
    problem: &Problem,
    start: ArrayView1<f64>,
    goal: f64,
    budget: &Budget,
) -> Result<Point, FitError> {
    let mut start = start.to_owned();
    // The decrement is quadratic in the errors of the moments.
    for bits in BITS.into_iter().filter(|bits| 0.25f64.powi(bits - LOST_BITS) < goal) {
        let rule = |exponent: &Exponent| by_cubature(exponent, bits as u32, budget);
        match Newton::new(problem, &rule).climb(start, goal)? {
            Climb::Top(point) => return Ok(*point),
            Climb::TooNoisy(reached) => start = reached,
        }
    }
    Err(FitError::Unsettled)
}

fn by_cubature(
    exponent: &Exponent,
    bits: u32,
    budget: &Budget,
) -> Result<Integrals, CubatureError> {
    let family = exponent.basis().family;
    let statistics = exponent.basis().statistics();
    let moments =
        exponent.member().moments(monomials(family.vars(), 2 * family.degree()), bits, budget)?;
    let means: Vec<_> = statistics.iter().map(|monomial| moments.get(monomial)).collect();
    // The difference is taken before rounding, since it cancels.
    let covariance = |j: usize, k: usize| {
        (moments.get(&(&statistics[j] * &statistics[k])) - means[j] * means[k]).approximate()
    };
    Ok(Integrals {
        log_z: moments.log_z.approximate(),
        means: means.iter().map(|mean| mean.approximate()).collect(),
        errors: means.iter().map(|mean| mean.to_interval().width()).collect(),
        covariance: symmetric(statistics.len(), covariance),
    })
}
