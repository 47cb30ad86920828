//! A weight on the half-line, seen from the point 1.

use malachite::base::num::basic::traits::NegativeOne;

use super::{Integral, IntegralError, LineSampler, integrate};
use crate::budget::Budget;
use crate::number::Rational;
use crate::univariate::Univariate;

/// A weight exp(−energy) on t ≥ 0, as a function of u = t − 1, in which a spike at 1 loses no digits.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_numeric::quadrature::Well;
/// use orthant_numeric::univariate::Univariate;
/// let well = Well::new(&Univariate::from_integers(&[0, 0, 1_000_000]));
/// let integral = well.integrate(2, 64, &Budget::unlimited())?;
/// assert!(integral.log_mass.exp().decimals().lo.starts_with("0.001772453850905516"));
/// # Ok::<(), orthant_numeric::quadrature::IntegralError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Well {
    exponent: Univariate,
    from: Rational,
    to: Option<Rational>,
}

impl Well {
    /// The weight whose `energy` is this polynomial in u.
    pub fn new(energy: &Univariate) -> Self {
        Self { exponent: -energy, from: Rational::NEGATIVE_ONE, to: None }
    }

    /// This weight on |u| ≤ `radius` alone.
    pub fn cut(self, radius: &Rational) -> Self {
        let to = self.to.into_iter().chain([radius.clone()]).min();
        Self { from: self.from.max(-radius), to, ..self }
    }

    /// This weight on u ≥ `from` alone.
    pub fn beyond(self, from: &Rational) -> Self {
        Self { from: self.from.max(from.clone()), ..self }
    }

    /// The coefficients, in u, of the logarithm of the weight.
    pub fn exponent(&self) -> &[Rational] {
        self.exponent.coefficients()
    }

    /// The mass, and E uʲ for j ≤ `highest_moment`, as [`integrate`] gives them.
    pub fn integrate(
        &self,
        highest_moment: usize,
        bits: u64,
        budget: &Budget,
    ) -> Result<Integral, IntegralError> {
        integrate(self.exponent(), Some(&self.from), self.to.as_ref(), highest_moment, bits, budget)
    }

    /// Draws u.
    pub fn sampler(&self, budget: &Budget) -> Result<LineSampler, IntegralError> {
        LineSampler::new(self.exponent(), Some(&self.from), self.to.as_ref(), budget)
    }
}
