//! Intervals of real numbers and their algebraic operations.

use std::cmp;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};

use super::dyadic::Dyadic;
use super::dyadic::Round::{Down, Up};
use super::{Fault, Rational};
use crate::invalid::require;

/// The most bits that a certificate may ask for. That is about 20,000 digits.
pub(super) const MAX_BITS: u32 = 1 << 16;

/// A number of bits, and the source of intervals whose ends have that many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precision(u32);

impl Precision {
    /// Rejects more than 65,536 bits, and fewer than 2.
    pub fn new(bits: u32) -> Result<Self, Fault> {
        require((2..=MAX_BITS).contains(&bits), Fault::Precision(bits))?;
        Ok(Self(bits))
    }

    /// The number of bits.
    pub fn bits(self) -> u32 {
        self.0
    }

    /// This precision with `guard` more bits, if that is positive. Guards may be stacked on each
    /// other, so the total is capped at twice the largest precision.
    #[must_use]
    pub fn plus(self, guard: i64) -> Self {
        let guard = guard.clamp(0, MAX_BITS.into()) as u32;
        Self((self.0 + guard).min(2 * MAX_BITS))
    }

    /// Encloses an integer.
    pub fn int(self, value: i64) -> Interval {
        self.integer(&value.into())
    }

    /// Encloses an integer of any size.
    pub fn integer(self, value: &BigInt) -> Interval {
        let end = |round| Dyadic::new(value.clone(), 0, self.0, round);
        self.span(end(Down), end(Up))
    }

    /// Encloses a fraction.
    pub fn rational(self, value: &Rational) -> Interval {
        let numerator = Dyadic::Finite(value.numer().clone(), 0);
        // `Rational` keeps this positive.
        let denominator = Dyadic::Finite(value.denom().clone(), 0);
        let end = |round| numerator.div(&denominator, self.0, round);
        self.span(end(Down), end(Up))
    }

    /// The real numbers from `lo` to `hi`. There must be one.
    pub fn between(self, lo: Dyadic, hi: Dyadic) -> Result<Interval, Fault> {
        require(lo <= hi && lo != Dyadic::PosInf && hi != Dyadic::NegInf, Fault::Empty)?;
        Ok(self.round(&self.span(lo, hi)))
    }

    /// Every real number.
    pub fn entire(self) -> Interval {
        self.span(Dyadic::NegInf, Dyadic::PosInf)
    }

    /// Encloses `value` at this precision, which later operations on it then use.
    pub fn round(self, value: &Interval) -> Interval {
        self.span(value.lo.round(self.0, Down), value.hi.round(self.0, Up))
    }

    /// The caller shows that a real number lies from `lo` to `hi`.
    pub(super) fn span(self, lo: Dyadic, hi: Dyadic) -> Interval {
        debug_assert!(lo <= hi);
        Interval { lo, hi, precision: self }
    }
}

/// The real numbers between two ends, never none. An operation rounds outward, to the greater
/// precision of its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    /// Never +∞, and at most `hi`.
    lo: Dyadic,
    /// Never −∞.
    hi: Dyadic,
    precision: Precision,
}

impl Interval {
    /// The lower end.
    pub fn lo(&self) -> &Dyadic {
        &self.lo
    }

    /// The upper end.
    pub fn hi(&self) -> &Dyadic {
        &self.hi
    }

    /// The precision of operations on this interval.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The lower end alone, or the whole interval if that end is infinite.
    #[must_use]
    pub fn lower(&self) -> Self {
        self.end(&self.lo)
    }

    /// The upper end alone, or the whole interval if that end is infinite.
    #[must_use]
    pub fn upper(&self) -> Self {
        self.end(&self.hi)
    }

    fn end(&self, end: &Dyadic) -> Self {
        if end.is_finite() { self.precision.span(end.clone(), end.clone()) } else { self.clone() }
    }

    /// The precision of an operation on both.
    fn joint(&self, other: &Self) -> Precision {
        self.precision.max(other.precision)
    }

    /// Whether both ends are finite.
    pub fn is_bounded(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    /// Whether every member is above zero.
    pub fn is_positive(&self) -> bool {
        self.lo.sign() == Sign::Plus
    }

    /// Whether every member is below zero.
    pub fn is_negative(&self) -> bool {
        self.hi.sign() == Sign::Minus
    }

    /// Whether no member is below zero.
    pub fn is_nonnegative(&self) -> bool {
        self.lo.sign() != Sign::Minus
    }

    /// Whether no member is above zero.
    pub fn is_nonpositive(&self) -> bool {
        self.hi.sign() != Sign::Plus
    }

    /// Whether zero is a member.
    pub fn contains_zero(&self) -> bool {
        !self.is_positive() && !self.is_negative()
    }

    /// Whether every member of `other` is a member.
    pub fn contains(&self, other: &Self) -> bool {
        self.lo <= other.lo && other.hi <= self.hi
    }

    /// Whether every member is at most every member of `other`. `false` proves nothing.
    pub fn le(&self, other: &Self) -> bool {
        self.hi <= other.lo
    }

    /// Whether every member is below every member of `other`. `false` proves nothing.
    pub fn lt(&self, other: &Self) -> bool {
        self.hi < other.lo
    }

    /// A k with |x| < 2^k for every member x of a bounded interval.
    pub fn magnitude(&self) -> i64 {
        self.lo.magnitude().max(self.hi.magnitude())
    }

    /// The least interval that contains both.
    #[must_use]
    pub fn hull(&self, other: &Self) -> Self {
        let lo = cmp::min(&self.lo, &other.lo);
        let hi = cmp::max(&self.hi, &other.hi);
        self.joint(other).span(lo.clone(), hi.clone())
    }

    /// The common members, if there are any.
    pub fn intersect(&self, other: &Self) -> Option<Self> {
        let lo = cmp::max(&self.lo, &other.lo);
        let hi = cmp::min(&self.hi, &other.hi);
        (lo <= hi).then(|| self.joint(other).span(lo.clone(), hi.clone()))
    }

    /// Encloses min(x, y).
    #[must_use]
    pub fn min(&self, other: &Self) -> Self {
        let lo = cmp::min(&self.lo, &other.lo);
        let hi = cmp::min(&self.hi, &other.hi);
        self.joint(other).span(lo.clone(), hi.clone())
    }

    /// Encloses max(x, y) = −min(−x, −y).
    #[must_use]
    pub fn max(&self, other: &Self) -> Self {
        -(-self).min(&-other)
    }

    /// Encloses |x|, which is max(x, −x) and is never negative.
    #[must_use]
    pub fn abs(&self) -> Self {
        let larger = self.max(&-self);
        self.precision.span(larger.lo.max(Dyadic::ZERO), larger.hi)
    }

    /// Encloses ⌊x⌋.
    #[must_use]
    pub fn floor(&self) -> Self {
        self.precision.span(self.lo.to_integer(Down), self.hi.to_integer(Down))
    }

    /// Encloses ⌈x⌉ = −⌊−x⌋.
    #[must_use]
    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// Encloses x · 2^shift.
    #[must_use]
    pub fn scale(&self, shift: i64) -> Self {
        let bits = self.precision.0;
        self.precision.span(self.lo.scale(shift, bits, Down), self.hi.scale(shift, bits, Up))
    }

    /// Encloses x / y, where no y is zero.
    pub fn div(&self, divisor: &Self) -> Result<Self, Fault> {
        require(!divisor.contains_zero(), Fault::Division)?;
        if divisor.is_negative() {
            return (-self).div(&-divisor);
        }
        let at = self.joint(divisor);
        // For y > 0 the quotient rises with x. It falls with y if x ≥ 0, and rises with y if x ≤ 0.
        let for_lo = if self.is_nonnegative() { &divisor.hi } else { &divisor.lo };
        let for_hi = if self.is_nonpositive() { &divisor.hi } else { &divisor.lo };
        Ok(at.span(self.lo.div(for_lo, at.0, Down), self.hi.div(for_hi, at.0, Up)))
    }

    /// Encloses 1 / x, where no x is zero.
    pub fn recip(&self) -> Result<Self, Fault> {
        self.precision.int(1).div(self)
    }
}

impl Neg for &Interval {
    type Output = Interval;
    fn neg(self) -> Interval {
        self.precision.span(-&self.hi, -&self.lo)
    }
}

impl Neg for Interval {
    type Output = Interval;
    fn neg(self) -> Interval {
        -&self
    }
}

impl Add for &Interval {
    type Output = Interval;
    fn add(self, other: Self) -> Interval {
        let at = self.joint(other);
        at.span(self.lo.add(&other.lo, at.0, Down), self.hi.add(&other.hi, at.0, Up))
    }
}

impl Sub for &Interval {
    type Output = Interval;
    fn sub(self, other: Self) -> Interval {
        self + &-other
    }
}

impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: Self) -> Interval {
        let at = self.joint(other);
        // For a fixed x, the sign of x tells which end of `other` gives the extreme product.
        let least = |x: &Dyadic| {
            x.mul(if x.sign() == Sign::Minus { &other.hi } else { &other.lo }, at.0, Down)
        };
        let most = |x: &Dyadic| {
            x.mul(if x.sign() == Sign::Minus { &other.lo } else { &other.hi }, at.0, Up)
        };
        // The product is linear in x, so its extremes are at the ends of `self`. It rises with x if
        // no y is negative, and falls with x if no y is positive.
        if other.is_nonnegative() {
            at.span(least(&self.lo), most(&self.hi))
        } else if other.is_nonpositive() {
            at.span(least(&self.hi), most(&self.lo))
        } else {
            let lo = cmp::min(least(&self.lo), least(&self.hi));
            let hi = cmp::max(most(&self.lo), most(&self.hi));
            at.span(lo, hi)
        }
    }
}

/// Extends an operator on two references to owned operands.
macro_rules! by_value {
    ($($operator:ident $method:ident),*) => {$(
        by_value!($operator $method: Interval, Interval; Interval, &Interval; &Interval, Interval);
    )*};
    ($operator:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl $operator<$right> for $left {
            type Output = Interval;
            fn $method(self, other: $right) -> Interval {
                <&Interval as $operator>::$method(&self, &other)
            }
        }
    )*};
}

by_value!(Add add, Sub sub, Mul mul);
