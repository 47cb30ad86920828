//! Maximum likelihood, by Newton's method on the cubature's moments.
//!
//! It works on the centred data x − c, which is modelled by the same family.

use super::FitError;
use super::problem::Problem;
use crate::basis::monomials;
use crate::linalg::{Factored, Matrix, symmetric};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};
use orthant_numeric::quadrature::CubatureError;

/// The accuracies at which moments are tried.
const BITS: [u32; 4] = [22, 34, 82, 160];
const MOST_EVALUATIONS: usize = 400;
const SHORTEST_STEP: f64 = 1e-12;

/// The mean log-likelihood near one φ.
struct Point {
    phi: Vec<f64>,
    value: f64,
    /// The Fisher matrix of T(y).
    fisher: Factored,
    step: Vec<f64>,
    /// gᵀF⁻¹g for the gradient g: twice the gain that the step promises.
    decrement: f64,
    /// As much of the decrement as the moments' widths could explain.
    noise: f64,
}

struct Likelihood<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    /// T(x − c) over T(y).
    scales: Vec<f64>,
    /// The part of a Newton step that was last taken.
    last_length: f64,
    evaluations: usize,
}

fn unsettled() -> FitError {
    FitError::Likelihood("Newton's method did not settle".into())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Likelihood<'_> {
    /// `None` where the Fisher matrix is singular to this accuracy.
    fn at(&self, phi: Vec<f64>, bits: u32) -> Result<Option<Point>, CubatureError> {
        let (family, statistics) = (self.problem.basis.family, self.problem.basis.statistics());
        let term = |j: usize| {
            Some((statistics[j].clone(), Rational::try_from(phi[j] / self.scales[j]).ok()?))
        };
        let Some(theta) = (0..phi.len()).map(term).collect::<Option<Polynomial>>() else {
            return Ok(None);
        };
        let member = family.member(&theta).expect("its terms are the statistics");
        let wanted = monomials(family.vars(), 2 * family.degree());
        let moments = member.moments(wanted, bits, self.budget)?;

        let mean = |j: usize| moments.get(&statistics[j]);
        let covariance = |j: usize, k: usize| {
            let covariance = moments.get(&(&statistics[j] * &statistics[k])) - mean(j) * mean(k);
            covariance.approximate() / (self.scales[j] * self.scales[k])
        };
        let Some(fisher) = Factored::new(symmetric(phi.len(), covariance)) else {
            return Ok(None);
        };
        let observed: Vec<_> = statistics.iter().map(|m| self.problem.moments.mean(m)).collect();
        let gradient: Vec<_> =
            (0..phi.len()).map(|j| observed[j] - mean(j).approximate() / self.scales[j]).collect();
        let inverse = fisher.solve(Matrix::eye(phi.len()));
        let spread =
            |j: usize| mean(j).to_interval().width() / self.scales[j] * inverse[(j, j)].sqrt();
        let step = fisher.solve_vector((&gradient).into()).to_vec();
        Ok(Some(Point {
            value: dot(&phi, &observed) - moments.log_z.approximate(),
            decrement: dot(&gradient, &step),
            noise: (0..phi.len()).map(spread).sum::<f64>().powi(2),
            phi,
            fisher,
            step,
        }))
    }

    /// As [`at`](Self::at), for a point that may be given up if it is hard to integrate.
    fn try_at(&mut self, phi: Vec<f64>, bits: u32) -> Result<Option<Point>, FitError> {
        self.evaluations += 1;
        if self.evaluations > MOST_EVALUATIONS {
            return Err(unsettled());
        }
        match self.at(phi, bits) {
            Err(CubatureError::Stopped(limit)) => Err(limit.into()),
            other => Ok(other.unwrap_or(None)),
        }
    }

    /// Independent coordinates, with a quadratic term where the data is narrower than h.
    fn plain_start(&self) -> Vec<f64> {
        let entry = |(monomial, scale): (&Monomial, &f64)| {
            let [(var, 2)] = monomial.powers().collect::<Vec<_>>()[..] else { return 0.0 };
            let (_, deviation) = self.problem.moments.mean_and_deviation(var);
            (2.0 * scale - 0.5 / deviation.powi(2)).min(0.0)
        };
        self.problem.basis.statistics().iter().zip(&self.scales).map(entry).collect()
    }

    /// The first of the step's halvings that gains a fair part of what it promises.
    fn improve(&mut self, from: &Point, bits: u32) -> Result<Point, FitError> {
        // A long step is where the quadratic model is worst, and the cubature dearest.
        let mut length = from.decrement.sqrt().recip().min(4.0 * self.last_length).min(1.0);
        while length > SHORTEST_STEP {
            let phi = from.phi.iter().zip(&from.step).map(|(phi, by)| phi + length * by).collect();
            // Near the top, the values are too close for the cubature to order them.
            let gains = |to: &Point| {
                to.value >= from.value + 0.1 * length * from.decrement
                    || (from.decrement < 1e-4 && to.decrement < from.decrement / 2.0)
            };
            if let Some(better) = self.try_at(phi, bits)?.filter(gains) {
                self.last_length = length;
                return Ok(better);
            }
            length /= 2.0;
        }
        Err(unsettled())
    }
}

/// The maximising φ, and the Fisher matrix there. The last step has a decrement below `goal`.
pub(super) fn maximise(
    problem: &Problem,
    start: &[f64],
    goal: f64,
    budget: &Budget,
) -> Result<(Vec<f64>, Factored), FitError> {
    let scales = problem.frame.monomial_scales(&problem.basis);
    let mut likelihood = Likelihood { problem, budget, scales, last_length: 1.0, evaluations: 0 };
    let mut start = start.to_vec();
    for bits in BITS.into_iter().filter(|&bits| 0.25f64.powi(bits as i32 - 8) < goal) {
        let mut current = likelihood.try_at(start.clone(), bits)?;
        // Score matching can put a peak where there is no data.
        if current.as_ref().is_none_or(|point| point.decrement > 1.0) {
            let plain = match likelihood.at(likelihood.plain_start(), bits) {
                Err(CubatureError::Stopped(limit)) => return Err(limit.into()),
                other => other.map_err(|error| FitError::Likelihood(error.to_string()))?,
            };
            current = current.into_iter().chain(plain).max_by(|a, b| a.value.total_cmp(&b.value));
        }
        while let Some(point) = current {
            start.clone_from(&point.phi);
            if point.noise > goal.max(point.decrement / 100.0) {
                break;
            } else if point.decrement <= goal {
                let last = point.phi.iter().zip(&point.step).map(|(phi, by)| phi + by);
                return Ok((last.collect(), point.fisher));
            }
            current = Some(likelihood.improve(&point, bits)?);
        }
    }
    Err(unsettled())
}
