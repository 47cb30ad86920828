//! The Fisher matrix of one member, and the efficiency of both estimators there, certified.

mod matrices;
mod smoothness;
mod spectrum;
#[cfg(test)]
mod tests;

pub use smoothness::Smoothness;
pub use spectrum::Spectrum;

use crate::basis::{Basis, monomials};
use crate::linalg::{Precision, Symmetric};
use crate::member::{FamilyError, Member};
use crate::moments::Moments;
use matrices::Matrices;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::poly::Monomial;
use orthant_numeric::quadrature::CubatureError;
use smoothness::Integrands;

/// At this order the matrices take 2 GB.
const MOST_STATISTICS: usize = 2000;
/// Past this order, linear algebra in multiple precision would take minutes.
const MOST_STATISTICS_IN_FULL: usize = 130;
/// The accuracies of moments up to which the cubature works in floats, and in pairs of floats.
const QUICK_BITS: [u32; 2] = [34, 82];
/// The cubature allows 800 bits, and needs some of them for itself.
const MOST_BITS: u32 = 700;
/// The relative width that is enough for a quantity that only a claim needs.
const ROUGH: f64 = 0.01;
/// What one entry of the matrices takes, over all of them.
const BYTES_PER_ENTRY: usize = 500;

/// Why nothing was enclosed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FisherError {
    /// The family is too large.
    #[error(transparent)]
    Family(#[from] FamilyError),
    /// The moments are out of reach, or the budget ran out.
    #[error(transparent)]
    Cubature(#[from] CubatureError),
}

/// Certified quantities of one member.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_family::{Family, Fisher, parse_polynomial};
///
/// let member = Family::new(2, 3)?.member(&parse_polynomial("x1*x2")?)?;
/// let spectrum = Fisher::new(&member, 1e-8, &Budget::unlimited())?.spectrum;
/// // Score matching needs more samples than maximum likelihood, by less than half.
/// let ratio = spectrum.score_trace / spectrum.likelihood_trace;
/// assert!(1.0 < ratio.lo() && ratio.hi() < 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fisher {
    /// The density.
    pub member: Member,
    /// T.
    pub statistics: Vec<Monomial>,
    /// log Z_θ, every moment of degree at most 2d, and each E xᵢ^ℓ with ℓ ≤ 4d.
    pub moments: Moments,
    /// Cov T.
    pub matrix: Symmetric,
    /// Eigenvalues and covariances.
    pub spectrum: Spectrum,
    /// Means of T's derivatives.
    pub smoothness: Smoothness,
    /// What kept the enclosures wider than was asked, if they are.
    pub shortfall: Option<String>,
}

impl Fisher {
    /// Raises the precision until log Z_θ and the eigenvalues, norms and traces have a relative
    /// width of at most `tolerance`. If a limit strikes first, the result is the narrowest found.
    pub fn new(member: &Member, tolerance: f64, budget: &Budget) -> Result<Self, FisherError> {
        let basis = Basis::new(member.family(), MOST_STATISTICS)?;
        let bytes = BYTES_PER_ENTRY * basis.monomials.len().pow(2);
        budget.check_memory(bytes).map_err(CubatureError::from)?;
        let integrands = Integrands::new(&basis);
        // Half, so that the printed ends meet it too.
        let tolerance = tolerance / 2.0;
        let attempt = |bits| Self::at(member, &basis, &integrands, bits, tolerance, budget);
        let most_bits = if Self::fits_in_full(&basis) { MOST_BITS } else { QUICK_BITS[1] };
        let mut best = attempt(QUICK_BITS[0])?;
        let mut bits = QUICK_BITS[0];
        let obstacle = loop {
            let excess = best.excess(tolerance);
            if excess <= 1.0 {
                return Ok(best);
            } else if bits == most_bits {
                break "the matrices are too ill conditioned".to_owned();
            }
            // Once they are bounded, the widths halve with each bit.
            bits = match excess.is_finite() {
                true => bits + excess.log2() as u32 + 8,
                false => QUICK_BITS[1].max(bits * 8 / 5),
            }
            .min(most_bits);
            match attempt(bits) {
                Ok(next) if next.excess(tolerance) <= excess / 2.0 => best = next,
                Ok(_) => break "the last steps are in 53-bit floats".to_owned(),
                Err(error) => break error.to_string(),
            }
        };
        best.shortfall = (best.relative_width() > tolerance).then_some(obstacle);
        Ok(best)
    }

    fn fits_in_full(basis: &Basis) -> bool {
        basis.statistics().len() <= MOST_STATISTICS_IN_FULL
    }

    /// The largest relative width among log Z_θ and the spectrum's eigenvalues, norms and traces.
    fn relative_width(&self) -> f64 {
        let log_z = relative_width(self.moments.log_z.to_interval().abs());
        self.spectrum.headlines().map(relative_width).into_iter().fold(log_z, f64::max)
    }

    /// The factor by which the widths are still too large.
    fn excess(&self, tolerance: f64) -> f64 {
        let rough = relative_width(self.spectrum.least_mean_square) / tolerance.max(ROUGH);
        // An infinite width over an infinite tolerance is NaN, which `max` passes over.
        (self.relative_width() / tolerance).max(rough).max(0.0)
    }

    fn at(
        member: &Member,
        basis: &Basis,
        integrands: &Integrands,
        bits: u32,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<Self, CubatureError> {
        let vars = basis.family.vars();
        let degree = basis.family.degree();
        let powers =
            (0..vars).flat_map(|var| (1..=4 * degree).map(move |k| Monomial::power(var, k)));
        let mixed = monomials(vars, matrices::moment_degree(degree));
        let moments =
            member.moments(powers.chain(mixed).chain(integrands.monomials()), bits, budget)?;
        let matrices = Matrices::new(member, basis, &moments, budget)?;

        let spectrum = |precision| {
            let spectrum = Spectrum::new(&matrices, precision, budget)?;
            Ok::<_, Limit>(if degree == 1 { spectrum.made_gaussian() } else { spectrum })
        };
        let mut fisher = Self {
            member: member.clone(),
            statistics: basis.statistics().to_vec(),
            smoothness: integrands.means(&moments),
            moments,
            matrix: if degree == 1 {
                half_identity(vars, budget)?
            } else {
                matrices.fisher.clone()
            },
            spectrum: spectrum(Precision::Floats)?,
            shortfall: None,
        };
        if bits > QUICK_BITS[0] && Self::fits_in_full(basis) && fisher.excess(tolerance) > 1.0 {
            fisher.spectrum = spectrum(Precision::Full)?;
        }
        Ok(fisher)
    }
}

fn relative_width(value: Interval) -> f64 {
    if value.lo() > 0.0 { value.width() / value.lo() } else { f64::INFINITY }
}

fn half_identity(order: usize, budget: &Budget) -> Result<Symmetric, Limit> {
    let entry = |j, k| Enclosure::exact(Rational::from_unsigneds(u8::from(j == k), 2), 64);
    Symmetric::from_fn(order, budget, entry)
}
