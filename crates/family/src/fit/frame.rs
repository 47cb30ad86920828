//! The centred and scaled coordinates in which moments are summed.
//!
//! Put y = (x − c)/s. Then θ·T(x) − Σ xᵢ^(d+1) = φ·T(y) − Σ (sᵢyᵢ)^(d+1) + a constant, for a φ that
//! is an affine function of θ. Both estimators commute with that change, so they are solved for φ.

use crate::basis::Basis;
use crate::linalg::Matrix;

/// The map y = (x − `centre`)/`scale`, variable by variable.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Frame {
    /// What is subtracted.
    pub centre: Vec<f64>,
    /// What the difference is divided by.
    pub scale: Vec<f64>,
}

impl Frame {
    /// The means of `rows`, and their largest deviations.
    pub(super) fn around(rows: &[f64], vars: usize) -> Self {
        let column = |var: usize| rows[var..].iter().step_by(vars);
        let count = (rows.len() / vars) as f64;
        // From the first value, so that a constant column gets exactly its value.
        let mean = |var| rows[var] + column(var).map(|x| x - rows[var]).sum::<f64>() / count;
        let centre: Vec<_> = (0..vars).map(mean).collect();
        let spread = |var| column(var).map(|x| (x - centre[var]).abs()).fold(0.0, f64::max);
        Self { scale: (0..vars).map(|var| round_scale(spread(var))).collect(), centre }
    }

    /// The same y, as a function of `outer`'s coordinates.
    pub(super) fn within(&self, outer: &Self) -> Self {
        let vars = || 0..self.centre.len();
        Self {
            centre: vars().map(|i| (self.centre[i] - outer.centre[i]) / outer.scale[i]).collect(),
            scale: vars().map(|i| self.scale[i] / outer.scale[i]).collect(),
        }
    }

    /// The factor Π sᵢ^aᵢ of each statistic.
    pub(super) fn monomial_scales(&self, basis: &Basis) -> Vec<f64> {
        let scale = |(var, power): (usize, u32)| self.scale[var].powi(power as i32);
        basis.statistics().iter().map(|monomial| monomial.powers().map(scale).product()).collect()
    }
}

/// A power of two near `spread`, so that dividing by it is exact.
pub(super) fn round_scale(spread: f64) -> f64 {
    if spread.is_normal() { spread.log2().round().min(1000.0).exp2() } else { 1.0 }
}

/// The affine map from φ to θ.
pub(super) struct Unframe {
    scales: Vec<f64>,
    /// Horner's shift, as steps (to, from, factor) on coefficients.
    steps: Vec<(usize, usize, f64)>,
    /// The coefficients of Σ xᵢ^(d+1) − (xᵢ − cᵢ)^(d+1).
    offset: Vec<f64>,
}

impl Unframe {
    pub fn new(frame: &Frame, basis: &Basis) -> Self {
        let degree = basis.family.degree();
        let mut steps = Vec::new();
        for pass in 0..degree {
            for from in (0..basis.monomials.len()).rev() {
                let due = basis.gradient(from).iter().filter(|by| by.factor > pass && by.lower > 0);
                steps.extend(due.map(|by| (by.var, by.lower - 1, from - 1)));
            }
        }
        steps.sort_by_key(|&(var, ..)| var);
        let steps = steps.into_iter().map(|(var, to, from)| (to, from, -frame.centre[var]));
        let offset = basis.statistics().iter().map(|monomial| {
            let [(var, k)] = monomial.powers().collect::<Vec<_>>()[..] else { return 0.0 };
            let binomial = (1..=k).fold(1.0, |b, j| b * f64::from(degree + 2 - j) / f64::from(j));
            -binomial * (-frame.centre[var]).powi((degree + 1 - k) as i32)
        });
        let scales = frame.monomial_scales(basis);
        Self { scales, steps: steps.collect(), offset: offset.collect() }
    }

    pub fn theta(&self, phi: &[f64]) -> Vec<f64> {
        let mut theta: Vec<_> = phi.iter().zip(&self.scales).map(|(phi, s)| phi / s).collect();
        self.steps.iter().for_each(|&(to, from, factor)| theta[to] += factor * theta[from]);
        theta.iter().zip(&self.offset).map(|(linear, offset)| linear + offset).collect()
    }

    /// Column j is the gradient of θⱼ with respect to φ.
    pub fn gradients(&self) -> Matrix {
        let mut gradients = Matrix::from_diag(
            &self.scales.iter().map(|s| s.recip()).collect::<ndarray::Array1<_>>(),
        );
        for mut row in gradients.rows_mut() {
            let scaled = row.as_slice_mut().expect("rows lie together");
            self.steps.iter().for_each(|&(to, from, factor)| scaled[to] += factor * scaled[from]);
        }
        gradients
    }
}
