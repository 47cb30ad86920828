//! Products of powers of variables.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::ops::Mul;
use std::str::FromStr;

use smallvec::SmallVec;

/// The largest degree that is read from text.
const MAX_DEGREE: u64 = 1000;

/// A product of powers of variables. Variable 0 is spelled `x1`.
///
/// Monomials are ordered by degree, then as words: 1, x1, x2, x1^2, x1*x2, x2^2.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Monomial(SmallVec<[(u32, u32); 3]>);

impl Monomial {
    /// The empty product.
    pub fn one() -> Self {
        Self::default()
    }

    /// One variable to a power.
    pub fn power(variable: usize, exponent: u32) -> Self {
        Self::from_powers([(variable, exponent)])
    }

    /// The product with `exponents[i]` on variable i.
    pub fn from_exponents(exponents: &[u32]) -> Self {
        Self::from_powers(exponents.iter().copied().enumerate())
    }

    /// The product of (variable, exponent) pairs, in any order.
    pub fn from_powers(powers: impl IntoIterator<Item = (usize, u32)>) -> Self {
        let present = powers.into_iter().filter(|&(_, exponent)| exponent > 0);
        let mut powers: SmallVec<[(u32, u32); 3]> =
            present.map(|(variable, k)| (variable as u32, k)).collect();
        powers.sort_unstable();
        powers.dedup_by(|next, kept| {
            let is_repeat = next.0 == kept.0;
            kept.1 += if is_repeat { next.1 } else { 0 };
            is_repeat
        });
        Self(powers)
    }

    /// Its variables in ascending order, each with its positive exponent.
    pub fn powers(&self) -> impl ExactSizeIterator<Item = (usize, u32)> + DoubleEndedIterator {
        self.0.iter().map(|&(variable, exponent)| (variable as usize, exponent))
    }

    /// The exponent of one variable.
    pub fn exponent(&self, variable: usize) -> u32 {
        self.powers().find(|&(other, _)| other == variable).map_or(0, |(_, exponent)| exponent)
    }

    /// This monomial with the exponent of one variable replaced.
    pub fn with_exponent(&self, variable: usize, exponent: u32) -> Self {
        let others = self.powers().filter(|&(other, _)| other != variable);
        Self::from_powers(others.chain([(variable, exponent)]))
    }

    /// The sum of the exponents.
    pub fn degree(&self) -> u32 {
        self.0.iter().map(|&(_, exponent)| exponent).sum()
    }

    /// Whether it is the empty product.
    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }
}

impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        let letters = |&(variable, exponent): &(u32, u32)| (variable, Reverse(exponent));
        let as_words = || self.0.iter().map(letters).cmp(other.0.iter().map(letters));
        self.degree().cmp(&other.degree()).then_with(as_words)
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Mul for &Monomial {
    type Output = Monomial;

    fn mul(self, other: Self) -> Monomial {
        Monomial::from_powers(self.powers().chain(other.powers()))
    }
}

/// `x1^2*x3`, or `1`. The alternate form `{:#}` writes powers as Python does: `x1**2*x3`.
impl fmt::Display for Monomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_one() {
            return f.write_str("1");
        }
        let raised = if f.alternate() { "**" } else { "^" };
        for (place, (variable, exponent)) in self.powers().enumerate() {
            f.write_str(if place == 0 { "x" } else { "*x" })?;
            write!(f, "{}", variable + 1)?;
            if exponent > 1 {
                write!(f, "{raised}{exponent}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Monomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// Why a text is not a monomial.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a monomial such as 1, x1 or x1^2*x3, of degree at most {MAX_DEGREE}")]
pub struct MonomialError(String);

impl FromStr for Monomial {
    type Err = MonomialError;

    fn from_str(text: &str) -> Result<Self, MonomialError> {
        let power = |factor: &str| {
            let (name, exponent) = factor.split_once('^').unwrap_or((factor, "1"));
            let number: u32 = name.trim().strip_prefix(['x', 'X'])?.parse().ok()?;
            Some((number.checked_sub(1)? as usize, exponent.trim().parse::<u32>().ok()?))
        };
        if text.trim() == "1" {
            return Ok(Self::one());
        }
        let powers: Option<Vec<_>> = text.replace("**", "^").split('*').map(power).collect();
        powers
            .filter(|powers| powers.iter().map(|&(_, k)| u64::from(k)).sum::<u64>() <= MAX_DEGREE)
            .map(Self::from_powers)
            .ok_or_else(|| MonomialError(text.into()))
    }
}
