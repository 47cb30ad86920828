//! ∫ uʲ exp(p(u)) du between rational or infinite limits.

mod cover;
mod sampler;
mod series;
#[cfg(test)]
mod tests;

use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::num::logic::traits::SignificantBits;

use crate::budget::{Budget, Limit};
use crate::number::{Decimals, Enclosure, Rational};
use cover::Cover;
use orthant_checker::certificate::{self, integral::Panels};
pub use sampler::LineSampler;

/// Bits beyond those asked for, which absorb the errors of the estimates and of the sums.
const GUARD_BITS: u64 = 10;

/// The mass of exp(p) on a range, and the moments of the distribution that it defines.
#[derive(Clone, Debug)]
pub struct Integral {
    /// log ∫ exp(p).
    pub log_mass: Enclosure,
    /// E uʲ for j = 0, 1, …
    pub moments: Vec<Enclosure>,
    exponent: Vec<Rational>,
    cuts: Vec<Rational>,
    tails: (bool, bool),
    bits: u64,
}

impl Integral {
    /// The pieces of the range: all that the checker needs to repeat the work without search.
    pub fn panels(&self) -> Panels {
        let cuts = self.cuts.iter().map(Rational::to_string).collect();
        Panels { cuts, left_tail: self.tails.0, right_tail: self.tails.1 }
    }

    /// A certificate of each ∫ uʲ exp(p), with a few bits to spare. There is none if one overflows.
    pub fn certificate(&self) -> Option<certificate::integral::Integral> {
        let mass = self.log_mass.exp();
        let stated = |moment: &Enclosure| {
            let integral = moment * &mass;
            let spare = integral.width() << 4u32;
            let integral = &integral + Enclosure::new(-&spare, spare, self.bits);
            let Decimals { lo, hi } = integral.decimals();
            integral.is_finite().then_some(certificate::Enclosure { lo, hi })
        };
        Some(certificate::integral::Integral {
            exponent: self.exponent.iter().map(Rational::to_string).collect(),
            panels: self.panels(),
            bits: u32::try_from(self.bits + 4 * GUARD_BITS).ok()?,
            moments: self.moments.iter().map(stated).collect::<Option<_>>()?,
        })
    }
}

/// Why an integral has no enclosure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IntegralError {
    /// The integrand does not vanish at an infinite limit.
    #[error("the integral diverges")]
    Divergent,
    /// There is no mass to take the logarithm of.
    #[error("the lower limit is not below the upper limit")]
    EmptyRange,
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

/// Integrates exp(p), where p has the ascending coefficients `exponent`. A limit of `None` is infinite.
///
/// The logarithm of the mass has a width of about 2^−`bits`, and E uʲ, for j ≤ `highest_moment`, of
/// about 2^−`bits`·E|u|ʲ. Peaks are found by bisection, so one of width w costs log(1/w) steps.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_numeric::number::Rational;
/// use orthant_numeric::quadrature::integrate;
/// let gaussian = [0, 0, -1].map(Rational::from);
/// let integral = integrate(&gaussian, None, None, 2, 64, &Budget::unlimited())?;
/// assert!(integral.log_mass.exp().decimals().lo.starts_with("1.772453850905516"));
/// assert!(integral.moments[2].contains(&Rational::from_signeds(1, 2)));
/// # Ok::<(), orthant_numeric::quadrature::IntegralError>(())
/// ```
pub fn integrate(
    exponent: &[Rational],
    from: Option<&Rational>,
    to: Option<&Rational>,
    highest_moment: usize,
    bits: u64,
    budget: &Budget,
) -> Result<Integral, IntegralError> {
    check_range(exponent, from, to)?;
    let (target, precision) = (bits + GUARD_BITS, bits + 2 * GUARD_BITS);
    let mut meter = budget.meter();
    let cover = Cover::find(exponent, from, to, highest_moment, target, &mut meter)?;

    let left_out = |j| {
        let bound = cover.left_out(j);
        Enclosure::new(-&bound, bound, precision)
    };
    let mut sums: Vec<_> = (0..=highest_moment).map(left_out).collect();
    for cell in &cover.cells {
        let height = cell.coefficient(0) - Rational::from(&cover.top);
        let unit = cover.bits_needed(cell, &height, target);
        let scale = series::exp(&height, precision);
        let moments = series::moments(cell, highest_moment, unit, precision, &mut meter)?;
        for (sum, moment) in sums.iter_mut().zip(moments) {
            *sum = &*sum + moment * &scale;
        }
    }

    let log_mass = sums[0].ln().ok_or(Limit::Steps)?;
    let top = Enclosure::exact(&cover.top, precision + cover.top.significant_bits() + 32);
    let mut moments: Vec<_> = sums.iter().map(|sum| sum / &sums[0]).collect();
    moments[0] = Enclosure::exact(Rational::ONE, precision);
    Ok(Integral {
        log_mass: log_mass + top,
        moments,
        exponent: exponent.to_vec(),
        cuts: cover.cuts.into_iter().collect(),
        tails: (from.is_none(), to.is_none()),
        bits,
    })
}

fn check_range(
    p: &[Rational],
    from: Option<&Rational>,
    to: Option<&Rational>,
) -> Result<(), IntegralError> {
    let degree = p.iter().rposition(|c| *c != Rational::ZERO).unwrap_or(0);
    let falls_right = degree > 0 && p[degree] < 0;
    let falls_left = degree > 0 && falls_right == degree.is_multiple_of(2);
    match (from, to) {
        (Some(from), Some(to)) if from >= to => Err(IntegralError::EmptyRange),
        (None, _) if !falls_left => Err(IntegralError::Divergent),
        (_, None) if !falls_right => Err(IntegralError::Divergent),
        _ => Ok(()),
    }
}
