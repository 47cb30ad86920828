//! The exponent f(z) = θ·T(z) − Σ zᵢ^(d+1) of a member, in plain floats.

use std::sync::{Arc, OnceLock};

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
    derived: OnceLock<Derived>,
}

/// The derivatives of θ·T as polynomials, for the climbs and trajectories that need thousands of them.
///
/// Each has a row for every monomial of low enough degree, with its coefficient in every entry.
#[derive(Clone, Debug)]
struct Derived {
    gradient: Vec<f64>,
    hessian: Vec<f64>,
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
        let is_finite = theta.iter().all(|entry| entry.is_finite());
        is_finite.then(|| Self { basis: basis.clone(), theta, derived: OnceLock::new() })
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

    /// ∇f(z).
    pub fn gradient(&self, z: &[f64]) -> Vec<f64> {
        let power = self.base_degree();
        let mut gradient = Vec::from_iter(z.iter().map(|z| -f64::from(power) * z.powi(power - 1)));
        self.add_terms(&self.derived().gradient, z, &mut gradient);
        gradient
    }

    pub fn derivatives(&self, z: &[f64]) -> Derivatives {
        let power = self.base_degree();
        let vars = z.len();
        let mut hessian = vec![0.0; vars * vars];
        for (var, z) in z.iter().enumerate() {
            hessian[var * vars + var] = -f64::from(power * (power - 1)) * z.powi(power - 2);
        }
        self.add_terms(&self.derived().hessian, z, &mut hessian);
        let hessian = Matrix::from_shape_vec((vars, vars), hessian).expect("it is square");
        Derivatives { gradient: self.gradient(z).into(), hessian }
    }

    /// Adds to `sums` each row of `coefficients`, times the value at `z` of that row's monomial.
    fn add_terms(&self, coefficients: &[f64], z: &[f64], sums: &mut [f64]) {
        let rows = coefficients.chunks_exact(sums.len());
        let monomials = self.basis.evaluate_first(rows.len(), z);
        for (row, value) in rows.zip(monomials) {
            sums.iter_mut().zip(row).for_each(|(sum, coefficient)| *sum += coefficient * value);
        }
    }

    fn derived(&self) -> &Derived {
        self.derived.get_or_init(|| {
            let Basis { family, monomials, .. } = &*self.basis;
            let vars = family.vars();
            let rows = |order| monomials.partition_point(|m| m.degree() + order <= family.degree());
            let mut gradient = vec![0.0; rows(1) * vars];
            let mut hessian = vec![0.0; rows(2) * vars * vars];
            for (index, theta) in (1..).zip(&self.theta) {
                for first in self.basis.gradient(index) {
                    let factor = theta * f64::from(first.factor);
                    gradient[first.lower * vars + first.var] = factor;
                    for second in self.basis.gradient(first.lower) {
                        hessian[(second.lower * vars + first.var) * vars + second.var] =
                            factor * f64::from(second.factor);
                    }
                }
            }
            Derived { gradient, hessian }
        })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::member::Family;

    #[test]
    fn derivatives_match_differences() {
        for (vars, degree) in [(1, 1), (3, 1), (3, 3), (2, 7)] {
            let basis = Arc::new(Basis::new(Family::new(vars, degree).unwrap(), 100).unwrap());
            let theta = (1..basis.monomials.len()).map(|k| (k as f64).sin()).collect();
            let f = Exponent::new(&basis, theta).unwrap();
            let z = &[0.7, -0.4, 0.9][..vars];
            let Derivatives { gradient, hessian } = f.derivatives(z);
            for var in 0..vars {
                let [below, above] = [-1e-5, 1e-5].map(|by| {
                    let mut moved = z.to_vec();
                    moved[var] += by;
                    moved
                });
                let is_slope = |rise: f64, slope: f64| (rise / 2e-5 - slope).abs() < 1e-6;
                assert!(is_slope(f.at(&above) - f.at(&below), gradient[var]));
                let rise = |other: usize| f.gradient(&above)[other] - f.gradient(&below)[other];
                assert!((0..vars).all(|other| is_slope(rise(other), hessian[(var, other)])));
            }
        }
    }
}
