//! The Fisher matrix of one member, and the efficiency of both estimators there, certified.

mod matrices;
mod smoothness;
mod spectrum;
#[cfg(test)]
mod tests;

pub use smoothness::Smoothness;
pub use spectrum::Spectrum;

use super::basis::{Basis, monomials};
use super::{FamilyError, Member, Moments};
use crate::budget::{Budget, Limit};
use crate::linalg::Symmetric;
use crate::number::{Enclosure, Rational};
use crate::poly::Monomial;
use crate::quadrature::CubatureError;
use matrices::Matrices;
use smoothness::Integrands;

const MOST_STATISTICS: usize = 2000;
/// Past this order, linear algebra in multiple precision would take minutes.
const MOST_STATISTICS_IN_FULL: usize = 130;
/// The accuracies at which moments are tried. The first two are the cubature's quick tiers.
const BITS: [u32; 5] = [34, 82, 160, 320, 640];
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
/// use orthant::budget::Budget;
/// use orthant::family::{Family, Fisher, parse_polynomial};
///
/// let member = Family::new(2, 3)?.member(&parse_polynomial("x1*x2")?)?;
/// let spectrum = Fisher::new(&member, 1e-8, &Budget::unlimited())?.spectrum;
/// // Score matching needs more samples than maximum likelihood, by less than half.
/// let ratio = spectrum.score_trace / spectrum.likelihood_trace;
/// assert!(1.0 < ratio.lo() && ratio.hi() < 1.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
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
    /// What kept the spectrum wider than was asked, if it is.
    pub shortfall: Option<String>,
}

impl Fisher {
    /// Raises the precision until the spectrum's relative width is at most `tolerance`. If a limit
    /// strikes first, the result is the narrowest found.
    pub fn new(member: &Member, tolerance: f64, budget: &Budget) -> Result<Self, FisherError> {
        let basis = Basis::new(member.family(), MOST_STATISTICS)?;
        let bytes = BYTES_PER_ENTRY * basis.monomials.len().pow(2);
        budget.check_memory(bytes).map_err(CubatureError::from)?;
        let integrands = Integrands::new(&basis);
        // Half, so that the printed ends meet it too.
        let tolerance = tolerance / 2.0;
        let attempt = |bits| Self::at(member, &basis, &integrands, bits, tolerance, budget);
        let mut best = attempt(BITS[0])?;
        let mut obstacle = "the matrices are too ill conditioned".to_owned();
        let tiers =
            if basis.statistics().len() <= MOST_STATISTICS_IN_FULL { BITS.len() } else { 2 };
        for &bits in &BITS[1..tiers] {
            let width = best.spectrum.relative_width();
            if width <= tolerance {
                break;
            }
            match attempt(bits) {
                Ok(next) if next.spectrum.relative_width() <= width / 2.0 => best = next,
                Ok(_) => {
                    obstacle = "the last steps are in 53-bit floats".to_owned();
                    break;
                }
                Err(error) => {
                    obstacle = error.to_string();
                    break;
                }
            }
        }
        best.shortfall = (best.spectrum.relative_width() > tolerance).then_some(obstacle);
        Ok(best)
    }

    fn at(
        member: &Member,
        basis: &Basis,
        integrands: &Integrands,
        bits: u32,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<Self, CubatureError> {
        let (vars, degree) = (basis.family.vars(), basis.family.degree());
        let powers =
            (0..vars).flat_map(|var| (1..=4 * degree).map(move |k| Monomial::power(var, k)));
        let mixed = monomials(vars, matrices::moment_degree(degree));
        let moments =
            member.moments(powers.chain(mixed).chain(integrands.monomials()), bits, budget)?;
        let matrices = Matrices::new(member, basis, &moments, budget)?;

        let mut spectrum = Spectrum::new(&matrices, false, budget)?;
        let in_full = bits > BITS[0] && basis.statistics().len() <= MOST_STATISTICS_IN_FULL;
        if in_full && spectrum.relative_width() > tolerance {
            spectrum = Spectrum::new(&matrices, true, budget)?;
        }
        let mut matrix = matrices.fisher;
        if degree == 1 {
            spectrum.make_gaussian();
            matrix = half_identity(vars, budget)?;
        }
        Ok(Self {
            member: member.clone(),
            statistics: basis.statistics().to_vec(),
            smoothness: integrands.means(&moments),
            moments,
            matrix,
            spectrum,
            shortfall: None,
        })
    }
}

fn half_identity(order: usize, budget: &Budget) -> Result<Symmetric, Limit> {
    let entry = |j, k| Enclosure::exact(Rational::from_unsigneds(u8::from(j == k), 2), 64);
    Symmetric::from_fn(order, budget, entry)
}
