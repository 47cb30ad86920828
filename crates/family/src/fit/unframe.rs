//! The way back from the centred and scaled coordinates in which moments are summed.
//!
//! Put y = (x − c)/s. Then θ·T(x) − Σ xᵢ^(d+1) = φ·T(y) − Σ (sᵢyᵢ)^(d+1) + a constant, for a φ that
//! is an affine function of θ. Both estimators commute with that change, so they are solved for φ.

use ndarray::{Array1, ArrayView1, ArrayViewMut1};

use crate::basis::{Basis, monomial_at};
use crate::frame::Frame;
use crate::linalg::Matrix;
use orthant_numeric::poly::Monomial;

/// The affine map from φ to θ.
pub(super) struct Unframe {
    /// The factor Π sᵢ^aᵢ of each statistic.
    pub scales: Array1<f64>,
    /// Horner's shift by c, in one variable after another.
    steps: Vec<Step>,
    /// θ at φ = 0: the coefficients of Σ xᵢ^(d+1) − (xᵢ − cᵢ)^(d+1).
    pub offset: Array1<f64>,
}

/// Adds `factor` times one coefficient to another.
struct Step {
    var: usize,
    from: usize,
    to: usize,
    factor: f64,
}

impl Unframe {
    pub fn new(frame: &Frame, basis: &Basis) -> Self {
        let degree = basis.family.degree();
        let mut steps = Vec::new();
        // Pass k carries each power above k down by one, from the top. Indices into the basis are
        // one more than those into θ, which has no constant.
        for pass in 0..degree {
            for from in (1..basis.monomials.len()).rev() {
                for by in basis.gradient(from).iter().filter(|by| by.factor > pass && by.lower > 0)
                {
                    steps.push(Step {
                        var: by.var,
                        from: from - 1,
                        to: by.lower - 1,
                        factor: -frame.centre[by.var],
                    });
                }
            }
        }
        steps.sort_by_key(|step| step.var);
        let offset = |monomial: &Monomial| {
            let [(var, k)] = monomial.powers().collect::<Vec<_>>()[..] else { return 0.0 };
            let binomial = (1..=k).fold(1.0, |b, j| b * f64::from(degree + 2 - j) / f64::from(j));
            -binomial * (-frame.centre[var]).powi((degree + 1 - k) as i32)
        };
        let statistics = basis.statistics().iter();
        Self {
            scales: statistics
                .clone()
                .map(|monomial| monomial_at(monomial, &frame.scale))
                .collect(),
            steps,
            offset: statistics.map(offset).collect(),
        }
    }

    pub fn theta(&self, phi: ArrayView1<f64>) -> Array1<f64> {
        let mut theta = &phi / &self.scales;
        self.shift(theta.as_slice_mut().expect("it is contiguous"));
        theta + &self.offset
    }

    /// Row i holds the derivatives of θ with respect to φᵢ.
    pub fn jacobian(&self) -> Matrix {
        let mut jacobian = Matrix::from_diag(&self.scales.recip());
        for mut row in jacobian.rows_mut() {
            self.shift(row.as_slice_mut().expect("it is contiguous"));
        }
        jacobian
    }

    /// The gradient with respect to φ of a function whose gradient with respect to θ is given.
    ///
    /// That is the Jacobian times it, but the shift's steps, transposed, are far fewer than its entries.
    pub fn pull_back(&self, mut gradient: ArrayViewMut1<f64>) {
        let entries = gradient.as_slice_mut().expect("it is contiguous");
        for step in self.steps.iter().rev() {
            entries[step.from] += step.factor * entries[step.to];
        }
        gradient /= &self.scales;
    }

    fn shift(&self, coefficients: &mut [f64]) {
        for step in &self.steps {
            coefficients[step.to] += step.factor * coefficients[step.from];
        }
    }
}
