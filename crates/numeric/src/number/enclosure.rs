//! Intervals of any precision: the type of every certified result that is not exact.

use std::ops::{Add, Div, Mul, Neg, Sub};

use malachite::base::num::arithmetic::traits::Abs;
use malachite::base::num::basic::traits::{Infinity, NegativeInfinity, Zero};
use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::{self, Ceiling, Floor, Nearest};

use super::{Float, Interval, Rational, Truth};

/// A closed interval that contains a true value. An operation keeps the larger precision, in bits.
///
/// Binary exponents end at ±2³⁰, past which an end becomes zero or infinite: keep huge values as logs.
///
/// ```
/// use orthant_numeric::number::{Enclosure, Truth};
/// let e = Enclosure::exact(1, 128).exp();
/// assert_eq!(e.below(&Enclosure::exact(3, 128)), Truth::True);
/// assert!(e.decimals().lo.starts_with("2.718281828459045235360287471352"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Enclosure {
    lo: Float,
    hi: Float,
    precision: u64,
}

impl Enclosure {
    /// The reals from `lo` to `hi`, for further work at `precision` bits.
    ///
    /// # Panics
    /// If there are none, or an end is NaN.
    pub fn new(lo: Float, hi: Float, precision: u64) -> Self {
        assert!(
            lo <= hi && lo < Float::INFINITY && hi > Float::NEGATIVE_INFINITY,
            "empty enclosure"
        );
        Self { lo, hi, precision }
    }

    /// The tightest enclosure of an integer or a rational.
    pub fn exact(value: impl Into<Rational>, precision: u64) -> Self {
        Self::rational(&value.into(), precision)
    }

    /// The tightest enclosure of `value`.
    pub fn rational(value: &Rational, precision: u64) -> Self {
        Self::rounded(precision, |mode| {
            Float::from_rational_prec_round_ref(value, precision, mode).0
        })
    }

    /// The same set as `interval`.
    pub fn from_interval(interval: Interval, precision: u64) -> Self {
        Self::new(Float::from(interval.lo()), Float::from(interval.hi()), precision)
    }

    /// Every real number.
    pub fn whole(precision: u64) -> Self {
        Self::new(Float::NEGATIVE_INFINITY, Float::INFINITY, precision)
    }

    /// π.
    pub fn pi(precision: u64) -> Self {
        Self::rounded(precision, |mode| Float::pi_prec_round(precision, mode).0)
    }

    /// The lower end.
    pub fn lo(&self) -> &Float {
        &self.lo
    }

    /// The upper end.
    pub fn hi(&self) -> &Float {
        &self.hi
    }

    /// The bits that operations round to.
    pub fn precision(&self) -> u64 {
        self.precision
    }

    /// The same set, for further work at another precision.
    pub fn with_precision(&self, precision: u64) -> Self {
        Self { precision, ..self.clone() }
    }

    /// The lower end alone, or everything below the upper end if it is infinite.
    pub fn lower(&self) -> Self {
        let hi = if self.lo.is_finite() { &self.lo } else { &self.hi };
        Self { hi: hi.clone(), ..self.clone() }
    }

    /// The upper end alone, or everything above the lower end if it is infinite.
    pub fn upper(&self) -> Self {
        -(-self).lower()
    }

    /// The least [`Interval`] around this.
    pub fn to_interval(&self) -> Interval {
        Interval::new(
            f64::rounding_from(&self.lo, Floor).0,
            f64::rounding_from(&self.hi, Ceiling).0,
        )
    }

    /// A float near the middle, for heuristics and plots.
    pub fn approximate(&self) -> f64 {
        let near = |end| f64::rounding_from(end, Nearest).0.clamp(f64::MIN, f64::MAX);
        near(&self.lo).midpoint(near(&self.hi))
    }

    /// An upper bound on the width.
    pub fn width(&self) -> Float {
        self.hi.sub_prec_round_ref_ref(&self.lo, self.precision, Ceiling).0
    }

    /// Whether both ends are finite.
    pub fn is_finite(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    /// Whether `value` lies inside.
    pub fn contains(&self, value: &Rational) -> bool {
        self.lo <= *value && self.hi >= *value
    }

    /// Whether 0 lies inside.
    pub fn contains_zero(&self) -> bool {
        self.lo <= 0 && self.hi >= 0
    }

    /// The least enclosure that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        self.joined(other, least(&self.lo, &other.lo).clone(), most(&self.hi, &other.hi).clone())
    }

    /// The common part, if any.
    pub fn intersect(&self, other: &Self) -> Option<Self> {
        let (lo, hi) = (most(&self.lo, &other.lo), least(&self.hi, &other.hi));
        (lo <= hi).then(|| self.joined(other, lo.clone(), hi.clone()))
    }

    /// The smaller of the two.
    pub fn min(&self, other: &Self) -> Self {
        self.joined(other, least(&self.lo, &other.lo).clone(), least(&self.hi, &other.hi).clone())
    }

    /// The larger of the two.
    pub fn max(&self, other: &Self) -> Self {
        self.joined(other, most(&self.lo, &other.lo).clone(), most(&self.hi, &other.hi).clone())
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        let (a, b) = ((&self.lo).abs(), (&self.hi).abs());
        let lo = if self.contains_zero() { Float::ZERO } else { least(&a, &b).clone() };
        Self::new(lo, most(&a, &b).clone(), self.precision)
    }

    /// The `exponent`-th power, with 0⁰ = 1.
    pub fn pow(&self, exponent: u64) -> Self {
        let power = |end: &Float, bits, mode| end.pow_u_prec_round_ref(exponent, bits, mode).0;
        if exponent.is_multiple_of(2) {
            self.abs().increasing(power)
        } else {
            self.increasing(power)
        }
    }

    /// The exponential.
    pub fn exp(&self) -> Self {
        self.increasing(|end, bits, mode| end.exp_prec_round_ref(bits, mode).0)
    }

    /// The natural logarithm, for a positive enclosure.
    pub fn ln(&self) -> Option<Self> {
        (self.lo > 0)
            .then(|| self.increasing(|end, bits, mode| end.ln_prec_round_ref(bits, mode).0))
    }

    /// The square root, for an enclosure without negative points.
    pub fn sqrt(&self) -> Option<Self> {
        (self.lo >= 0)
            .then(|| self.increasing(|end, bits, mode| end.sqrt_prec_round_ref(bits, mode).0))
    }

    /// ln(eᵃ + eᵇ) for logarithms a and b of any size.
    pub fn ln_add_exp(&self, other: &Self) -> Self {
        let at = |a: &Float, b: &Float, bits, mode| {
            let (small, large) = (least(a, b), most(a, b));
            if !small.is_finite() || !large.is_finite() {
                return large.clone();
            }
            // Past this gap the smaller term is below the last bit, and exp might underflow.
            let gap = small.sub_prec_round_ref_ref(large, bits, mode).0;
            let excess = if gap < -(bits as i64) {
                Float::from(u8::from(mode == Ceiling)) >> bits
            } else {
                gap.exp_prec_round(bits, mode).0.ln_1_plus_x_prec_round(bits, mode).0
            };
            large.add_prec_round_ref_val(excess, bits, mode).0
        };
        let bits = self.precision.max(other.precision);
        self.joined(
            other,
            at(&self.lo, &other.lo, bits, Floor),
            at(&self.hi, &other.hi, bits, Ceiling),
        )
    }

    /// Whether `self ≤ other`.
    pub fn at_most(&self, other: &Self) -> Truth {
        Truth::from_evidence(self.hi <= other.lo, self.lo > other.hi)
    }

    /// Whether `self < other`.
    pub fn below(&self, other: &Self) -> Truth {
        Truth::from_evidence(self.hi < other.lo, self.lo >= other.hi)
    }

    fn rounded(precision: u64, value: impl Fn(RoundingMode) -> Float) -> Self {
        Self::new(value(Floor), value(Ceiling), precision)
    }

    fn joined(&self, other: &Self, lo: Float, hi: Float) -> Self {
        Self::new(lo, hi, self.precision.max(other.precision))
    }

    fn increasing(&self, f: impl Fn(&Float, u64, RoundingMode) -> Float) -> Self {
        let bits = self.precision;
        Self::new(f(&self.lo, bits, Floor), f(&self.hi, bits, Ceiling), bits)
    }

    /// Applies `f` to the two pairs of ends that give the least and the largest result.
    fn at_ends(
        &self,
        other: &Self,
        [low, high]: [(&Float, &Float); 2],
        f: impl Fn(&Float, &Float, u64, RoundingMode) -> Float,
    ) -> Self {
        let bits = self.precision.max(other.precision);
        Self::new(f(low.0, low.1, bits, Floor), f(high.0, high.1, bits, Ceiling), bits)
    }

    fn sum(&self, other: &Self) -> Self {
        let ends = [(&self.lo, &other.lo), (&self.hi, &other.hi)];
        self.at_ends(other, ends, |a, b, bits, mode| a.add_prec_round_ref_ref(b, bits, mode).0)
    }

    fn difference(&self, other: &Self) -> Self {
        let ends = [(&self.lo, &other.hi), (&self.hi, &other.lo)];
        self.at_ends(other, ends, |a, b, bits, mode| a.sub_prec_round_ref_ref(b, bits, mode).0)
    }

    fn product(&self, other: &Self) -> Self {
        let times = |ends| {
            self.at_ends(other, ends, |a, b, bits, mode| {
                if a.is_zero() || b.is_zero() {
                    Float::ZERO
                } else {
                    a.mul_prec_round_ref_ref(b, bits, mode).0
                }
            })
        };
        let Self { lo, hi, .. } = self;
        if other.lo >= 0 {
            let low = if *lo >= 0 { &other.lo } else { &other.hi };
            let high = if *hi >= 0 { &other.hi } else { &other.lo };
            times([(lo, low), (hi, high)])
        } else if other.hi <= 0 {
            -self.product(&-other)
        } else if *lo >= 0 || *hi <= 0 {
            other.product(self)
        } else {
            times([(lo, &other.hi), (lo, &other.lo)])
                .hull(&times([(hi, &other.lo), (hi, &other.hi)]))
        }
    }

    fn quotient(&self, other: &Self) -> Self {
        if other.contains_zero() {
            return Self::whole(self.precision.max(other.precision));
        }
        if other.hi < 0 {
            return -self.quotient(&-other);
        }
        let low = if self.lo >= 0 { &other.hi } else { &other.lo };
        let high = if self.hi > 0 { &other.lo } else { &other.hi };
        let ends = [(&self.lo, low), (&self.hi, high)];
        self.at_ends(other, ends, |a, b, bits, mode| a.div_prec_round_ref_ref(b, bits, mode).0)
    }
}

fn least<'a>(a: &'a Float, b: &'a Float) -> &'a Float {
    if a <= b { a } else { b }
}

fn most<'a>(a: &'a Float, b: &'a Float) -> &'a Float {
    if a >= b { a } else { b }
}

impl Neg for Enclosure {
    type Output = Enclosure;
    fn neg(self) -> Enclosure {
        Enclosure { lo: -self.hi, hi: -self.lo, precision: self.precision }
    }
}

impl Neg for &Enclosure {
    type Output = Enclosure;
    fn neg(self) -> Enclosure {
        -self.clone()
    }
}

/// Implements an operator for values and references on either side.
macro_rules! operator {
    ($trait:ident, $method:ident, $by_reference:ident) => {
        impl<Other: std::borrow::Borrow<Enclosure>> $trait<Other> for &Enclosure {
            type Output = Enclosure;
            fn $method(self, other: Other) -> Enclosure {
                self.$by_reference(other.borrow())
            }
        }
        impl<Other: std::borrow::Borrow<Enclosure>> $trait<Other> for Enclosure {
            type Output = Enclosure;
            fn $method(self, other: Other) -> Enclosure {
                self.$by_reference(other.borrow())
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, difference);
operator!(Mul, mul, product);
operator!(Div, div, quotient);
