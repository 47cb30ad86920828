//! Intervals that also know when a value is not zero, so that x > 0 gives 1/x > 0.
//!
//! An operation encloses its result wherever that is defined. Definedness is a goal of its own.

use std::ops::{Add, Mul, Neg};

use num_traits::{Signed, Zero};

use super::term::{Exponent, rational};
use crate::arith::{Dyadic, Interval, Precision};

/// The members of `interval`, without 0 if `nonzero`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub interval: Interval,
    pub nonzero: bool,
}

impl From<Interval> for Range {
    fn from(interval: Interval) -> Self {
        Self { nonzero: !interval.contains_zero(), interval }
    }
}

/// The numbers between two ends, or all numbers if there are none.
pub fn span(at: Precision, lo: &Dyadic, hi: &Dyadic) -> Interval {
    at.between(lo.clone(), hi.clone()).unwrap_or_else(|_| at.entire())
}

impl Interval {
    /// The differences of two members, so that the upper end is the width.
    pub fn spread(&self) -> Self {
        self + &-self
    }

    /// Whether no two members have opposite signs.
    pub fn has_one_sign(&self) -> bool {
        self.is_nonnegative() || self.is_nonpositive()
    }

    /// Whether there is only one member.
    pub fn is_point(&self) -> bool {
        self.lo() == self.hi()
    }
}

impl Range {
    /// The numbers ≥ 0.
    pub fn nonnegatives(at: Precision) -> Self {
        span(at, &Dyadic::ZERO, &Dyadic::PosInf).into()
    }

    /// The numbers > 0.
    pub fn positives(at: Precision) -> Self {
        Self::nonnegatives(at).without_zero()
    }

    /// The same range, for a value that is known not to be zero.
    pub fn without_zero(self) -> Self {
        Self { nonzero: true, ..self }
    }

    /// The range `image` of a function of this value that is zero only at zero.
    pub fn mapped(&self, image: Interval) -> Self {
        Self { nonzero: self.nonzero || !image.contains_zero(), interval: image }
    }

    pub fn is_nonnegative(&self) -> bool {
        self.interval.is_nonnegative()
    }

    pub fn is_nonpositive(&self) -> bool {
        self.interval.is_nonpositive()
    }

    pub fn is_positive(&self) -> bool {
        self.is_nonnegative() && self.nonzero
    }

    pub fn is_negative(&self) -> bool {
        self.is_nonpositive() && self.nonzero
    }

    /// The common values, if there are any.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        let mut met = Self::from(self.interval.intersect(&other.interval)?);
        met.nonzero |= self.nonzero || other.nonzero;
        let only_zero = met.is_nonnegative() && met.is_nonpositive();
        (!(only_zero && met.nonzero)).then_some(met)
    }

    /// The values of either.
    pub fn hull(&self, other: &Self) -> Self {
        let mut hull = Self::from(self.interval.hull(&other.interval));
        hull.nonzero |= self.nonzero && other.nonzero;
        hull
    }

    /// Also the values in between, as for a mean.
    pub fn filled(&self) -> Self {
        Self { nonzero: self.nonzero && self.interval.has_one_sign(), ..self.clone() }
    }

    /// The values that are not negative, if there are any.
    pub fn nonnegative_part(&self) -> Option<Self> {
        self.meet(&Self::nonnegatives(self.interval.precision()))
    }

    pub fn exp(&self) -> Self {
        Self::from(self.interval.exp()).without_zero()
    }

    /// The logarithms of the positive values.
    pub fn log(&self) -> Self {
        let at = self.interval.precision();
        let unbounded_below = |_| match self.interval.upper().log() {
            Ok(top) => span(at, &Dyadic::NegInf, top.hi()),
            Err(_) => at.entire(),
        };
        self.interval.log().unwrap_or_else(unbounded_below).into()
    }

    /// The reciprocals of the values other than zero.
    pub fn recip(&self) -> Self {
        if self.is_nonpositive() && !self.is_nonnegative() {
            return -&(-self).recip();
        }
        let at = self.interval.precision();
        let reaching_zero = |_| match self.interval.upper().recip() {
            _ if !self.is_nonnegative() => at.entire(),
            Ok(least) => span(at, least.lo(), &Dyadic::PosInf),
            Err(_) => Self::nonnegatives(at).interval,
        };
        Self::from(self.interval.recip().unwrap_or_else(reaching_zero)).without_zero()
    }

    /// The q-th powers of the values that have one.
    pub fn power(&self, q: Exponent) -> Self {
        let at = self.interval.precision();
        if q.is_zero() {
            return at.int(1).into();
        }
        let times = q.numer().unsigned_abs();
        let power = match (q.denom(), self.nonnegative_part()) {
            (1, _) if times == 1 => Ok(self.interval.clone()),
            (1, _) => Ok(self.interval.powi(times)),
            (2, Some(base)) => base.interval.sqrt().map(|root| root.powi(times)),
            (_, Some(base)) => base.interval.pow(&at.rational(&rational(q.abs()))),
            (_, None) => Ok(at.entire()),
        };
        let power = self.mapped(power.unwrap_or_else(|_| at.entire()));
        if q.is_negative() { power.recip() } else { power }
    }
}

impl Neg for &Range {
    type Output = Range;
    fn neg(self) -> Range {
        Range { interval: -&self.interval, nonzero: self.nonzero }
    }
}

impl Add for &Range {
    type Output = Range;
    fn add(self, other: Self) -> Range {
        let cannot_cancel = (self.is_nonnegative() && other.is_nonnegative())
            || (self.is_nonpositive() && other.is_nonpositive());
        let mut sum = Range::from(&self.interval + &other.interval);
        sum.nonzero |= cannot_cancel && (self.nonzero || other.nonzero);
        sum
    }
}

impl Mul for &Range {
    type Output = Range;
    fn mul(self, other: Self) -> Range {
        let mut product = Range::from(&self.interval * &other.interval);
        product.nonzero |= self.nonzero && other.nonzero;
        product
    }
}
