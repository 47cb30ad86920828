//! The exponent f(z) = θ·T(z) − Σ zᵢ^(d+1) of a member, in plain floats.

use std::sync::Arc;

use ndarray::Array1;

use crate::basis::Basis;
use crate::linalg::Matrix;
use crate::member::Member;
use orthant_numeric::number::Rational;

#[derive(Clone, Debug)]
pub(crate) struct Exponent {
    basis: Arc<Basis>,
    /// A finite number for each statistic.
    theta: Vec<f64>,
}

/// The exponent near one point.
pub(crate) struct Derivatives {
    pub gradient: Array1<f64>,
    pub hessian: Matrix,
}

impl Exponent {
    /// `None` unless θ is finite.
    pub fn new(basis: &Arc<Basis>, theta: Vec<f64>) -> Option<Self> {
        assert_eq!(theta.len(), basis.statistics().len());
        theta.iter().all(|entry| entry.is_finite()).then(|| Self { basis: basis.clone(), theta })
    }

    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    pub fn theta(&self) -> &[f64] {
        &self.theta
    }

    /// The same density, with each float as the rational that it is.
    pub fn member(&self) -> Member {
        let exact = self.theta.iter().map(|&entry| Rational::try_from(entry).expect("θ is finite"));
        let theta = self.basis.statistics().iter().cloned().zip(exact).collect();
        self.basis.family.member(&theta).expect("its terms are the statistics")
    }

    /// f(z). Far out, where the powers overflow, the base measure wins.
    pub fn at(&self, z: &[f64]) -> f64 {
        let monomials = self.basis.evaluate(z);
        let linear: f64 = self.theta.iter().zip(&monomials[1..]).map(|(theta, t)| theta * t).sum();
        let value = linear - z.iter().map(|z| z.powi(self.base_degree())).sum::<f64>();
        if value.is_finite() { value } else { f64::NEG_INFINITY }
    }

    pub fn derivatives(&self, z: &[f64]) -> Derivatives {
        let monomials = self.basis.evaluate(z);
        let power = self.base_degree();
        let base_slope = |z: &f64| -f64::from(power) * z.powi(power - 1);
        let base_bend = |z: &f64| -f64::from(power * (power - 1)) * z.powi(power - 2);
        let mut gradient: Array1<_> = z.iter().map(base_slope).collect();
        let mut hessian = Matrix::from_diag(&z.iter().map(base_bend).collect::<Array1<_>>());
        for (index, theta) in (1..).zip(&self.theta) {
            for first in self.basis.gradient(index) {
                let factor = theta * f64::from(first.factor);
                gradient[first.var] += factor * monomials[first.lower];
                for second in self.basis.gradient(first.lower) {
                    hessian[(first.var, second.var)] +=
                        factor * f64::from(second.factor) * monomials[second.lower];
                }
            }
        }
        Derivatives { gradient, hessian }
    }

    fn base_degree(&self) -> i32 {
        self.basis.family.degree() as i32 + 1
    }
}

impl PartialEq for Exponent {
    fn eq(&self, other: &Self) -> bool {
        self.basis.family == other.basis.family && self.theta == other.theta
    }
}
