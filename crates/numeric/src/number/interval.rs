//! Intervals with `f64` ends, for inner loops.
//!
//! IEEE 754 rounds `+ - * /` and `sqrt` to the nearest float, so the next float outward is a bound.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::{Ceiling, Floor};

use super::{Rational, Truth};

/// A closed interval of reals with `f64` ends.
///
/// ```
/// use orthant_numeric::number::Interval;
/// let third = Interval::ONE / Interval::point(3.0);
/// assert!((third + third + third).contains(1.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    lo: f64,
    hi: f64,
}

impl Interval {
    /// Exactly 0.
    pub const ZERO: Self = Self::point(0.0);
    /// Exactly 1.
    pub const ONE: Self = Self::point(1.0);
    /// Every real number.
    pub const WHOLE: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    /// The reals from `lo` to `hi`.
    ///
    /// # Panics
    /// If there are none, or an end is NaN.
    pub const fn new(lo: f64, hi: f64) -> Self {
        assert!(lo <= hi && lo < f64::INFINITY && hi > f64::NEG_INFINITY, "empty interval");
        Self { lo, hi }
    }

    /// Exactly the finite float `x`.
    pub const fn point(x: f64) -> Self {
        Self::new(x, x)
    }

    /// The lower end.
    pub fn lo(self) -> f64 {
        self.lo
    }

    /// The upper end.
    pub fn hi(self) -> f64 {
        self.hi
    }

    /// A finite point near the middle.
    pub fn mid(self) -> f64 {
        self.lo.max(f64::MIN).midpoint(self.hi.min(f64::MAX))
    }

    /// An upper bound on the width.
    pub fn width(self) -> f64 {
        sum_up(self.hi, -self.lo)
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> f64 {
        self.hi.max(-self.lo)
    }

    /// Whether `x` lies inside.
    pub fn contains(self, x: f64) -> bool {
        self.lo <= x && x <= self.hi
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// The common part, if any.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (lo, hi) = (self.lo.max(other.lo), self.hi.min(other.hi));
        (lo <= hi).then_some(Self { lo, hi })
    }

    /// This interval, with `radius` more on each side.
    pub fn widen(self, radius: f64) -> Self {
        self + Self::new(-radius, radius)
    }

    /// The smaller of the two.
    pub fn min(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.min(other.hi) }
    }

    /// The larger of the two.
    pub fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }

    /// The absolute value.
    pub fn abs(self) -> Self {
        Self { lo: self.lo.max(-self.hi).max(0.0), hi: self.magnitude() }
    }

    /// The `exponent`-th power, with 0⁰ = 1.
    pub fn pow(self, exponent: u64) -> Self {
        let base = if exponent.is_multiple_of(2) { self.abs() } else { self };
        let power = |end: f64| {
            let factor = Self { lo: end, hi: end };
            (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, |power, bit| {
                if exponent >> bit & 1 == 1 { power * power * factor } else { power * power }
            })
        };
        Self { lo: power(base.lo).lo, hi: power(base.hi).hi }
    }

    /// The square root, for an interval without negative points.
    pub fn sqrt(self) -> Option<Self> {
        let hi = if self.hi == 0.0 { 0.0 } else { self.hi.sqrt().next_up() };
        (self.lo >= 0.0).then(|| Self { lo: self.lo.sqrt().next_down().max(0.0), hi })
    }

    /// Whether `self ≤ other`.
    pub fn at_most(self, other: Self) -> Truth {
        Truth::from_evidence(self.hi <= other.lo, self.lo > other.hi)
    }

    /// Whether `self < other`.
    pub fn below(self, other: Self) -> Truth {
        Truth::from_evidence(self.hi < other.lo, self.lo >= other.hi)
    }

    /// The range of an operation that is monotone in each operand, from its bound at the corners.
    #[inline]
    fn corners(self, other: Self, up: impl Fn(f64, f64) -> f64) -> Self {
        let most = |x: Self| {
            up(x.lo, other.lo)
                .max(up(x.lo, other.hi))
                .max(up(x.hi, other.lo).max(up(x.hi, other.hi)))
        };
        Self { lo: -most(-self), hi: most(self) }
    }
}

/// Rounds up only if the sum was rounded down, which Knuth's two-sum tells exactly.
#[inline]
fn sum_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let part = sum - a;
    let error = (a - (sum - part)) + (b - part);
    if error <= 0.0 { sum } else { sum.next_up() }
}

/// An upper bound on a rounded product or quotient. One that underflowed from below stays at zero.
#[inline]
fn step_up(rounded: f64) -> f64 {
    if rounded == 0.0 && rounded.is_sign_negative() { 0.0 } else { rounded.next_up() }
}

#[inline]
fn product_up(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { step_up(a * b) }
}

#[inline]
fn quotient_up(a: f64, b: f64) -> f64 {
    if a == 0.0 || b.is_infinite() { 0.0 } else { step_up(a / b) }
}

impl From<&Rational> for Interval {
    fn from(exact: &Rational) -> Self {
        Self::new(f64::rounding_from(exact, Floor).0, f64::rounding_from(exact, Ceiling).0)
    }
}

impl From<u64> for Interval {
    fn from(exact: u64) -> Self {
        Self::new(f64::rounding_from(exact, Floor).0, f64::rounding_from(exact, Ceiling).0)
    }
}

impl Neg for Interval {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { lo: -self.hi, hi: -self.lo }
    }
}

impl Add for Interval {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { lo: -sum_up(-self.lo, -other.lo), hi: sum_up(self.hi, other.hi) }
    }
}

impl Sub for Interval {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.lo >= 0.0 && other.lo >= 0.0 {
            return Self { lo: -product_up(-self.lo, other.lo), hi: product_up(self.hi, other.hi) };
        }
        self.corners(other, product_up)
    }
}

impl Div for Interval {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        if other.contains(0.0) { Self::WHOLE } else { self.corners(other, quotient_up) }
    }
}

impl AddAssign for Interval {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Interval {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Interval {
    #[inline]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl Sum for Interval {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
