//! Binary floating-point numbers with directed rounding: the ends of an interval.

use std::cmp::Ordering;
use std::ops::{Neg, Not};

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, ToPrimitive, Zero};

use super::Rational;

/// Sizes beyond 2^±`MAX_MAGNITUDE` are rounded to that size, to zero or to infinity.
const MAX_MAGNITUDE: i64 = 1 << 60;
/// The largest binary exponent that is written out in an exact fraction.
const MAX_EXACT_EXPONENT: u64 = 1 << 17;

/// The side on which a rounded result lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Round {
    Down,
    Up,
}

impl Not for Round {
    type Output = Self;
    fn not(self) -> Self {
        if self == Self::Down { Self::Up } else { Self::Down }
    }
}

/// An integer times a power of two, or an infinity. Comparison is by value.
#[derive(Clone, Debug)]
pub enum Dyadic {
    /// Below every real number.
    NegInf,
    /// The mantissa and the exponent.
    Finite(BigInt, i64),
    /// Above every real number.
    PosInf,
}

use Dyadic::{Finite, NegInf, PosInf};

impl From<i64> for Dyadic {
    fn from(value: i64) -> Self {
        Finite(value.into(), 0)
    }
}

/// `value / 2^shift`, rounded to an integer.
fn shift_right(value: BigInt, shift: u64, round: Round) -> BigInt {
    match round {
        Round::Down => value >> shift,
        Round::Up => -(-value >> shift),
    }
}

impl Dyadic {
    /// The number 0.
    pub const ZERO: Self = Finite(BigInt::ZERO, 0);

    /// `mantissa · 2^exponent`, rounded to `bits` bits.
    pub(super) fn new(mantissa: BigInt, exponent: i64, bits: u32, round: Round) -> Self {
        if mantissa.is_zero() {
            return Self::ZERO;
        }
        let magnitude = exponent.saturating_add(mantissa.bits() as i64);
        if !(-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&magnitude) {
            let away_from_zero = mantissa.is_positive() == (round == Round::Up);
            return match (magnitude > 0, away_from_zero) {
                (true, true) => Self::infinity(round),
                (true, false) => Finite(mantissa.signum(), MAX_MAGNITUDE - 1),
                (false, true) => Finite(mantissa.signum(), -MAX_MAGNITUDE),
                (false, false) => Self::ZERO,
            };
        }
        match mantissa.bits().saturating_sub(bits.into()) {
            0 => Finite(mantissa, exponent),
            excess => Finite(shift_right(mantissa, excess, round), exponent + excess as i64),
        }
    }

    /// The infinity that bounds every number on that side.
    pub(super) fn infinity(round: Round) -> Self {
        if round == Round::Up { PosInf } else { NegInf }
    }

    /// The sign.
    pub fn sign(&self) -> Sign {
        match self {
            NegInf => Sign::Minus,
            Finite(mantissa, _) => mantissa.sign(),
            PosInf => Sign::Plus,
        }
    }

    /// Whether this is a real number.
    pub fn is_finite(&self) -> bool {
        matches!(self, Finite(..))
    }

    /// The least k with |self| < 2^k. It is ±2^61 for the infinities and for zero.
    pub fn magnitude(&self) -> i64 {
        match self {
            Finite(mantissa, _) if mantissa.is_zero() => -2 * MAX_MAGNITUDE,
            Finite(mantissa, exponent) => exponent + mantissa.bits() as i64,
            _ => 2 * MAX_MAGNITUDE,
        }
    }

    /// The exact value, unless it is infinite or too long to write out.
    pub fn to_rational(&self) -> Option<Rational> {
        let Finite(mantissa, exponent) = self else { return None };
        let shift = exponent.unsigned_abs();
        (shift <= MAX_EXACT_EXPONENT).then(|| match exponent {
            0.. => Rational::from_integer(mantissa << shift),
            _ => Rational::new(mantissa.clone(), BigInt::from(1) << shift),
        })
    }

    /// A float near the value, for choices that do not affect truth.
    pub fn to_f64(&self) -> f64 {
        match self.scale(0, 53, Round::Down) {
            NegInf => f64::NEG_INFINITY,
            Finite(mantissa, exponent) => {
                mantissa.to_f64().unwrap_or(f64::NAN) * (exponent as f64).exp2()
            }
            PosInf => f64::INFINITY,
        }
    }

    /// The value, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        let exact = (self.magnitude() < 64).then(|| self.to_rational())??;
        exact.is_integer().then(|| exact.numer().to_i64())?
    }

    /// `self · 2^shift`.
    pub(super) fn scale(&self, shift: i64, bits: u32, round: Round) -> Self {
        match self {
            Finite(m, e) => Self::new(m.clone(), e.saturating_add(shift), bits, round),
            infinite => infinite.clone(),
        }
    }

    /// The next integer on that side.
    pub(super) fn to_integer(&self, round: Round) -> Self {
        match self {
            Finite(m, e) if *e < 0 => {
                Finite(shift_right(m.clone(), e.unsigned_abs().min(m.bits() + 1), round), 0)
            }
            integer => integer.clone(),
        }
    }

    pub(super) fn add(&self, other: &Self, bits: u32, round: Round) -> Self {
        let (large, small) =
            if self.magnitude() >= other.magnitude() { (self, other) } else { (other, self) };
        let (Finite(m, e), Finite(n, f)) = (large, small) else {
            return if small.is_finite() || small == large {
                large.clone()
            } else {
                Self::infinity(round)
            };
        };
        // A term below the last place is replaced by 0 or ±2^last, which keeps the shifts short.
        let last = (*e).min(large.magnitude() - i64::from(bits)) - 1;
        let pulls = n.sign() == if round == Round::Up { Sign::Plus } else { Sign::Minus };
        if n.is_zero() || (small.magnitude() <= last && !pulls) {
            Self::new(m.clone(), *e, bits, round)
        } else if small.magnitude() <= last {
            Self::new((m << (e - last)) + n.signum(), last, bits, round)
        } else if e >= f {
            Self::new((m << (e - f)) + n, *f, bits, round)
        } else {
            Self::new((n << (f - e)) + m, *e, bits, round)
        }
    }

    /// The product. Zero times an infinity is zero, as the ends of intervals of real numbers require.
    pub(super) fn mul(&self, other: &Self, bits: u32, round: Round) -> Self {
        match (self, other, self.sign() * other.sign()) {
            (Finite(m, e), Finite(n, f), _) => Self::new(m * n, e + f, bits, round),
            (.., Sign::Minus) => NegInf,
            (.., Sign::NoSign) => Self::ZERO,
            (.., Sign::Plus) => PosInf,
        }
    }

    /// The quotient by a positive `divisor`.
    pub(super) fn div(&self, divisor: &Self, bits: u32, round: Round) -> Self {
        match (self, divisor) {
            (Finite(m, e), Finite(n, f)) if n.is_positive() => {
                let shift = (u64::from(bits) + n.bits()).saturating_sub(m.bits());
                let scaled = m << shift;
                // Integer division truncates towards zero.
                let quotient = match (round, m.is_positive()) {
                    (Round::Up, true) => (scaled - 1) / n + 1,
                    (Round::Down, false) if !m.is_zero() => (scaled + 1) / n - 1,
                    _ => scaled / n,
                };
                Self::new(quotient, e - f - shift as i64, bits, round)
            }
            (Finite(..), PosInf) => Self::ZERO,
            (NegInf | PosInf, Finite(..)) => self.clone(),
            _ => Self::infinity(round),
        }
    }

    /// The square root of a number that is not negative.
    pub(super) fn sqrt(&self, bits: u32, round: Round) -> Self {
        let Finite(m, e) = self else { return self.clone() };
        let shift = (2 * u64::from(bits)).saturating_sub(m.bits()) as i64;
        let shift = shift + ((e - shift) & 1);
        let scaled = m.magnitude() << shift;
        let mut root = scaled.sqrt();
        if round == Round::Up && &root * &root != scaled {
            root += 1u8;
        }
        Self::new(root.into(), (e - shift) / 2, bits, round)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;
    fn neg(self) -> Dyadic {
        match self {
            NegInf => PosInf,
            Finite(mantissa, exponent) => Finite(-mantissa, *exponent),
            PosInf => NegInf,
        }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = self.magnitude().cmp(&other.magnitude());
        let by_size = if self.sign() == Sign::Minus { by_size.reverse() } else { by_size };
        self.sign().cmp(&other.sign()).then(by_size).then_with(|| match (self, other) {
            (Finite(m, _), _) if m.is_zero() => Ordering::Equal,
            (Finite(m, e), Finite(n, f)) if e >= f => (m << (e - f)).cmp(n),
            (Finite(m, e), Finite(n, f)) => m.cmp(&(n << (f - e))),
            _ => Ordering::Equal,
        })
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Dyadic {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Dyadic {}
