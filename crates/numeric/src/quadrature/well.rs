//! The paper's one-dimensional weight.

use malachite::base::num::basic::traits::NegativeOne;

use super::{Integral, IntegralError, LineSampler, integrate};
use crate::budget::Budget;
use crate::number::Rational;

/// The weight exp(−t⁸ − β(1−t²)²) on t ≥ 0, as a function of u = t − 1. Its mass is the paper's I(β).
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_numeric::number::Rational;
/// use orthant_numeric::quadrature::Well;
/// let well = Well::new(&Rational::from(10_000_000));
/// let integral = well.integrate(2, 64, &Budget::unlimited())?;
/// assert!(integral.log_mass.exp().decimals().lo.starts_with("0.000103098074375659"));
/// assert!(integral.moments[2].approximate() < 1.3e-8);
/// # Ok::<(), orthant_numeric::quadrature::IntegralError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Well {
    exponent: Vec<Rational>,
    from: Rational,
    to: Option<Rational>,
}

impl Well {
    /// The well of depth `beta`.
    pub fn new(beta: &Rational) -> Self {
        let exponent = [1, 8, 28, 56, 70, 56, 28, 8, 1].map(|c| Rational::from(-c)).into();
        Self { exponent, from: Rational::NEGATIVE_ONE, to: None }.times(beta, &[0, 0, -4, -4, -1])
    }

    /// This weight on |u| ≤ `radius` alone.
    pub fn cut(self, radius: &Rational) -> Self {
        let to = self.to.into_iter().chain([radius.clone()]).min();
        Self { from: self.from.max(-radius), to, ..self }
    }

    /// This weight times exp(−s(u − u²/2)).
    pub fn tilted(self, s: &Rational) -> Self {
        self.times(&(s >> 1u32), &[0, -2, 1])
    }

    /// The coefficients, in u, of the logarithm of the weight.
    pub fn exponent(&self) -> &[Rational] {
        &self.exponent
    }

    /// The mass, and E uʲ for j ≤ `highest_moment`, as [`integrate`] gives them.
    pub fn integrate(
        &self,
        highest_moment: usize,
        bits: u64,
        budget: &Budget,
    ) -> Result<Integral, IntegralError> {
        integrate(&self.exponent, Some(&self.from), self.to.as_ref(), highest_moment, bits, budget)
    }

    /// Draws u.
    pub fn sampler(&self, budget: &Budget) -> Result<LineSampler, IntegralError> {
        LineSampler::new(&self.exponent, Some(&self.from), self.to.as_ref(), budget)
    }

    fn times(mut self, factor: &Rational, exponent: &[i32]) -> Self {
        for (sum, &c) in self.exponent.iter_mut().zip(exponent) {
            *sum += factor * Rational::from(c);
        }
        self
    }
}
