//! Binary floating-point numbers with directed rounding: the ends of an interval.
//!
//! An operation that takes `bits` and `round` gives a number of about that many bits, which lies on
//! that side of the exact result or equals it. Soundness needs no more, so some are not the nearest.

use std::cmp::Ordering;
use std::ops::{Neg, Not};

use num_bigint::{BigInt, Sign};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Rational;
use Dyadic::{Finite, NegInf, PosInf};
use Round::{Down, Up};

/// Sizes are kept within about 2^±`MAX_MAGNITUDE`, so that a sum of a few exponents fits an `i64`.
const MAX_MAGNITUDE: i64 = 1 << 60;
/// The largest binary exponent that is written out in an exact fraction. It then takes 16 KiB.
const MAX_EXACT_EXPONENT: u64 = 1 << 17;

/// The side on which a rounded result lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Round {
    Down,
    Up,
}

impl Round {
    /// The sign of the numbers that this rounding moves away from zero.
    fn sign(self) -> Sign {
        match self {
            Down => Sign::Minus,
            Up => Sign::Plus,
        }
    }
}

impl Not for Round {
    type Output = Self;
    fn not(self) -> Self {
        match self {
            Down => Up,
            Up => Down,
        }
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

impl From<i64> for Dyadic {
    fn from(value: i64) -> Self {
        Finite(value.into(), 0)
    }
}

/// `value / 2^shift`, rounded to an integer. `>>` gives the floor, and ⌈x⌉ = −⌊−x⌋.
fn shift_right(value: BigInt, shift: u64, round: Round) -> BigInt {
    match round {
        Down => value >> shift,
        Up => -(-value >> shift),
    }
}

/// `value / divisor`, rounded to an integer, for a positive `divisor`.
fn divide(value: BigInt, divisor: &BigInt, round: Round) -> BigInt {
    // `/` rounds towards zero. For a positive integer a, ⌈a/b⌉ = ⌊(a − 1)/b⌋ + 1.
    match (round, value.sign()) {
        (Up, Sign::Plus) => (value - 1) / divisor + 1,
        (Down, Sign::Minus) => (value + 1) / divisor - 1,
        _ => value / divisor,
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
        // A size that is out of range gives way to the next one in range on the side of `round`.
        let magnitude = exponent.saturating_add(mantissa.bits() as i64);
        let may_grow = mantissa.sign() == round.sign();
        let power_of_two = |exponent| Finite(mantissa.signum(), exponent);
        if magnitude > MAX_MAGNITUDE {
            return if may_grow { Self::infinity(round) } else { power_of_two(MAX_MAGNITUDE - 1) };
        }
        if magnitude < -MAX_MAGNITUDE {
            return if may_grow { power_of_two(-MAX_MAGNITUDE) } else { Self::ZERO };
        }
        match mantissa.bits().saturating_sub(bits.into()) {
            0 => Finite(mantissa, exponent),
            excess => Finite(shift_right(mantissa, excess, round), exponent + excess as i64),
        }
    }

    /// The infinity that bounds every number on that side.
    pub(super) fn infinity(round: Round) -> Self {
        match round {
            Down => NegInf,
            Up => PosInf,
        }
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

    /// The least k with |self| < 2^k. For zero it is −2^61 and for an infinity 2^61, which are
    /// beyond those of all other numbers.
    pub fn magnitude(&self) -> i64 {
        match self {
            Finite(mantissa, _) if mantissa.is_zero() => -2 * MAX_MAGNITUDE,
            Finite(mantissa, exponent) => exponent + mantissa.bits() as i64,
            NegInf | PosInf => 2 * MAX_MAGNITUDE,
        }
    }

    /// The exact value, unless it is infinite or too long to write out.
    pub fn to_rational(&self) -> Option<Rational> {
        let Finite(mantissa, exponent) = self else { return None };
        let shift = exponent.unsigned_abs();
        (shift <= MAX_EXACT_EXPONENT).then(|| match exponent {
            0.. => Rational::from_integer(mantissa << shift),
            _ => Rational::new(mantissa.clone(), BigInt::one() << shift),
        })
    }

    /// A float near the value, for choices that do not affect truth.
    pub fn to_f64(&self) -> f64 {
        match self.round(f64::MANTISSA_DIGITS, Down) {
            NegInf => f64::NEG_INFINITY,
            Finite(mantissa, exponent) => {
                mantissa.to_f64().unwrap_or(f64::NAN) * (exponent as f64).exp2()
            }
            PosInf => f64::INFINITY,
        }
    }

    /// The value, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        if self.magnitude() >= i64::from(i64::BITS) {
            return None;
        }
        self.to_rational().filter(Rational::is_integer)?.numer().to_i64()
    }

    /// The same number, with at most `bits` bits.
    pub(super) fn round(&self, bits: u32, round: Round) -> Self {
        self.scale(0, bits, round)
    }

    /// `self · 2^shift`.
    pub(super) fn scale(&self, shift: i64, bits: u32, round: Round) -> Self {
        match self {
            Finite(m, e) => Self::new(m.clone(), e.saturating_add(shift), bits, round),
            infinite => infinite.clone(),
        }
    }

    /// The next integer on that side. An infinity stays as it is.
    pub(super) fn to_integer(&self, round: Round) -> Self {
        match self {
            Finite(m, e) if *e < 0 => {
                // Once all the bits are shifted out, a longer shift gives the same 0 or ±1.
                let shift = e.unsigned_abs().min(m.bits() + 1);
                Finite(shift_right(m.clone(), shift, round), 0)
            }
            integer => integer.clone(),
        }
    }

    /// The sum. That of opposite infinities may be anything, so it is the infinity on that side.
    pub(super) fn add(&self, other: &Self, bits: u32, round: Round) -> Self {
        let [large, small] =
            if self.magnitude() >= other.magnitude() { [self, other] } else { [other, self] };
        let (Finite(m, e), Finite(n, f)) = (large, small) else {
            let are_opposite = !small.is_finite() && small != large;
            return if are_opposite { Self::infinity(round) } else { large.clone() };
        };
        // The exact sum is as long as the gap between the exponents, which may be 2^60 bits. So a
        // term that is smaller than 2^last, which is below the result's last place, is replaced by
        // a bound on the side of `round`: that is ±2^last if the term pulls that way, and else 0.
        let last = (*e).min(large.magnitude() - i64::from(bits)) - 1;
        let is_negligible = n.is_zero() || small.magnitude() <= last;
        if is_negligible && n.sign() == round.sign() {
            Self::new((m << (e - last)) + n.signum(), last, bits, round)
        } else if is_negligible {
            large.round(bits, round)
        } else if e >= f {
            Self::new((m << (e - f)) + n, *f, bits, round)
        } else {
            Self::new((n << (f - e)) + m, *e, bits, round)
        }
    }

    /// The product. Zero times an infinity is zero: an infinite end stands for real numbers without
    /// bound, and zero times each of them is zero.
    pub(super) fn mul(&self, other: &Self, bits: u32, round: Round) -> Self {
        if let (Finite(m, e), Finite(n, f)) = (self, other) {
            return Self::new(m * n, e + f, bits, round);
        }
        match self.sign() * other.sign() {
            Sign::Minus => NegInf,
            Sign::NoSign => Self::ZERO,
            Sign::Plus => PosInf,
        }
    }

    /// The quotient by a positive `divisor`. With an infinity it is the limit, if there is one.
    pub(super) fn div(&self, divisor: &Self, bits: u32, round: Round) -> Self {
        match (self, divisor) {
            (Finite(m, e), Finite(n, f)) if n.is_positive() => {
                // The shift makes the integer quotient at least `bits` long.
                let shift = (u64::from(bits) + n.bits()).saturating_sub(m.bits());
                Self::new(divide(m << shift, n, round), e - f - shift as i64, bits, round)
            }
            (Finite(..), PosInf) => Self::ZERO,
            (NegInf | PosInf, Finite(..)) => self.clone(),
            _ => Self::infinity(round),
        }
    }

    /// The square root of a number that is not negative.
    pub(super) fn sqrt(&self, bits: u32, round: Round) -> Self {
        let Finite(m, e) = self else { return self.clone() };
        // The shift makes the integer root at least `bits` long, and the exponent even.
        let for_length = (2 * u64::from(bits)).saturating_sub(m.bits()) as i64;
        let shift = for_length + (e - for_length).rem_euclid(2);
        let square = m.magnitude() << shift;
        let floor = square.sqrt();
        let root = if round == Down || &floor * &floor == square { floor } else { floor + 1u8 };
        Self::new(root.into(), (e - shift) / 2, bits, round)
    }

    /// Compares the absolute values.
    fn cmp_size(&self, other: &Self) -> Ordering {
        self.magnitude().cmp(&other.magnitude()).then_with(|| match (self, other) {
            (Finite(m, _), _) if m.is_zero() => Ordering::Equal,
            // With equal magnitudes, the exponents differ by less than a mantissa's length.
            (Finite(m, e), Finite(n, f)) if e >= f => (m.magnitude() << (e - f)).cmp(n.magnitude()),
            (Finite(m, e), Finite(n, f)) => m.magnitude().cmp(&(n.magnitude() << (f - e))),
            _ => Ordering::Equal,
        })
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
        self.sign().cmp(&other.sign()).then_with(|| match self.sign() {
            Sign::Minus => other.cmp_size(self),
            Sign::NoSign | Sign::Plus => self.cmp_size(other),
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
