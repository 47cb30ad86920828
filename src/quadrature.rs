//! Certified integrals of exp(polynomial).

pub use orthant_numeric::quadrature::{
    Cubature, CubatureError, Density, GridSampler, Integral, IntegralError, integrate,
};

use orthant_numeric::budget::Budget;
use orthant_numeric::number::Rational;
use orthant_partition::reduction::{Parameters, Setting};

/// The paper's weight exp(−t⁸ − β(1−t²)²) on t ≥ 0, whose mass is I(β).
///
/// ```
/// use orthant::{budget::Budget, number::Rational, quadrature::Well};
///
/// let well = Well::new(&Rational::from(10_000_000));
/// let integral = well.integrate(2, 64, &Budget::unlimited())?;
/// assert!(integral.log_mass.exp().decimals().lo.starts_with("0.000103098074375659"));
/// # Ok::<(), orthant::quadrature::IntegralError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Well(orthant_numeric::quadrature::Well);

impl Well {
    /// The well of depth `beta`.
    ///
    /// # Panics
    /// If `beta` is not positive.
    pub fn new(beta: &Rational) -> Self {
        // The well does not depend on α.
        Self(Setting::from(&Parameters::new(1, beta.clone())).well())
    }

    /// The mass to about `bits` bits, and the means of (t − 1)ʲ for j ≤ `highest_moment`.
    pub fn integrate(
        &self,
        highest_moment: usize,
        bits: u64,
        budget: &Budget,
    ) -> Result<Integral, IntegralError> {
        self.0.integrate(highest_moment, bits, budget)
    }
}
