//! The three polynomials of the density, and lower bounds on the factor of a false literal.

use std::fmt;

use num_traits::{One, Signed, Zero};

use super::Fault;
use super::polynomial::Polynomial;
use crate::arith::{Rational, parse};
use crate::certificate::orthants as format;
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};

/// These limits keep Sturm's method quick. They are above those of the main crate.
const MAX_COEFFICIENTS: usize = 25;
const MAX_BITS: u64 = 1200;

/// The density is exp(−Σ base(xᵢ) − β Σ well(xᵢ) − αH), where H has the factor literal(±xᵢ) for ±i.
///
/// The bounds need no more of it than this: `well` and `base` are even, and `literal` and `well` are
/// never negative. That the mass is finite is shown when each well is integrated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reduction {
    /// φ.
    pub literal: Polynomial,
    /// g.
    pub well: Polynomial,
    /// The energy of the base measure.
    pub base: Polynomial,
}

/// φ(−t) + `price`·g(t) ≥ `level` for all t ≥ 0, and neither number is negative.
pub struct Floor {
    pub level: Rational,
    pub price: Rational,
}

impl Reduction {
    /// (x − 1)², (1 − x²)² and x⁸.
    fn paper() -> Self {
        Self {
            literal: Polynomial::of_integers(&[1, -2, 1]),
            well: Polynomial::of_integers(&[1, 0, -2, 0, 1]),
            base: Polynomial::of_integers(&[0, 0, 0, 0, 0, 0, 0, 0, 1]),
        }
    }

    /// Whether all three polynomials are the paper's.
    pub fn is_paper(&self) -> bool {
        *self == Self::paper()
    }

    pub(super) fn read(given: Option<&format::Reduction>) -> Result<Self, Invalid> {
        let Some(given) = given else { return Ok(Self::paper()) };
        let polynomial = |texts: &[String]| {
            require(texts.len() <= MAX_COEFFICIENTS, Fault::PolynomialTooLarge)?;
            let coefficients = texts.iter().map(|text| short_number(text));
            Ok::<_, Invalid>(Polynomial::new(coefficients.collect::<Result<Vec<_>, _>>()?))
        };
        let literal = polynomial(&given.literal)?;
        let well = polynomial(&given.well)?;
        let base = polynomial(&given.base)?;
        require(well.mirrored() == well && base.mirrored() == base, Fault::NotEven)?;
        let signed = [&literal, &literal.mirrored(), &well];
        require(signed.iter().all(|p| p.is_nonnegative_from_zero()), Fault::Negative)?;
        Ok(Self { literal, well, base })
    }

    /// The certificate's floors, after one that needs no proof: φ ≥ 0, or (1 + t)² ≥ 1 for the paper.
    pub(super) fn floors(
        &self,
        given: &[format::Floor],
        interrupt: &Interrupt,
    ) -> Result<Vec<Floor>, Invalid> {
        let level = if self.is_paper() { Rational::one() } else { Rational::zero() };
        let mut floors = vec![Floor { level, price: Rational::zero() }];
        for (number, floor) in (1u64..).zip(given) {
            interrupt.poll()?;
            floors.push(self.floor(floor).at(|| format!("floor {number}"))?);
        }
        Ok(floors)
    }

    fn floor(&self, given: &format::Floor) -> Result<Floor, Invalid> {
        let level = short_number(&given.level)?;
        let price = short_number(&given.price)?;
        let one = Polynomial::of_integers(&[1]);
        let margin = self.literal.mirrored().plus(&price, &self.well).plus(&-&level, &one);
        let holds =
            !level.is_negative() && !price.is_negative() && margin.is_nonnegative_from_zero();
        require(holds, Fault::NotAFloor)?;
        Ok(Floor { level, price })
    }
}

fn short_number(text: &str) -> Result<Rational, Invalid> {
    let number = parse(text)?;
    require(number.numer().bits() + number.denom().bits() <= MAX_BITS, Fault::PolynomialTooLarge)?;
    Ok(number)
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { literal, well, base } = self;
        write!(f, "the literal factor {literal}, the well {well} and the base {base}")
    }
}
