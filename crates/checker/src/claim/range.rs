//! Intervals that also know when a value is not zero.
//!
//! An operation encloses its result wherever that is defined. Definedness is a goal of its own.

use std::ops::{Add, Mul, Neg};

use num_traits::{Signed, Zero};

use super::term::{Exponent, rational};
use crate::arith::{Dyadic, Interval, Precision};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub interval: Interval,
    pub nonzero: bool,
}

impl From<Interval> for Range {
    fn from(interval: Interval) -> Self {
        Self::new(interval, false)
    }
}

fn span(at: Precision, lo: &Dyadic, hi: &Dyadic) -> Interval {
    at.between(lo.clone(), hi.clone()).unwrap_or_else(|_| at.entire())
}

impl Interval {
    /// The differences of two members, so that the upper end is the width.
    pub fn spread(&self) -> Self {
        self + &-self
    }
}

impl Range {
    pub fn new(interval: Interval, nonzero: bool) -> Self {
        Self { nonzero: nonzero || !interval.contains_zero(), interval }
    }

    /// The numbers from 0 up, without 0 if `strict`.
    pub fn upwards(at: Precision, strict: bool) -> Self {
        Self::new(span(at, &Dyadic::ZERO, &Dyadic::PosInf), strict)
    }

    pub fn shows(&self, strict: bool) -> bool {
        self.interval.is_nonnegative() && (self.nonzero || !strict)
    }

    /// The common values, if there are any.
    pub fn meet(&self, other: &Self) -> Option<Self> {
        let met =
            Self::new(self.interval.intersect(&other.interval)?, self.nonzero | other.nonzero);
        (!(met.nonzero && met.interval.is_nonnegative() && met.interval.is_nonpositive()))
            .then_some(met)
    }

    pub fn hull(&self, other: &Self) -> Self {
        Self::new(self.interval.hull(&other.interval), self.nonzero && other.nonzero)
    }

    /// Also the values in between, as for a mean.
    pub fn filled(&self) -> Self {
        let signed = self.interval.is_nonnegative() || self.interval.is_nonpositive();
        Self::new(self.interval.clone(), self.nonzero && signed)
    }

    /// The values that are not negative, if there are any.
    pub fn nonnegative(&self) -> Option<Self> {
        self.meet(&Self::upwards(self.interval.precision(), false))
    }

    pub fn abs(&self) -> Self {
        Self::new(self.interval.abs(), self.nonzero)
    }

    pub fn exp(&self) -> Self {
        Self::new(self.interval.exp(), true)
    }

    pub fn log(&self) -> Self {
        let (x, at) = (&self.interval, self.interval.precision());
        let above = |_| match x.upper().log() {
            Ok(top) => span(at, &Dyadic::NegInf, top.hi()),
            Err(_) => at.entire(),
        };
        x.log().unwrap_or_else(above).into()
    }

    fn recip(&self) -> Self {
        let (x, at) = (&self.interval, self.interval.precision());
        if x.is_nonpositive() && !x.is_nonnegative() {
            return -&(-self).recip();
        }
        let touching = |_| match x.upper().recip() {
            _ if !x.is_nonnegative() => at.entire(),
            Ok(least) => span(at, least.lo(), &Dyadic::PosInf),
            Err(_) => Self::upwards(at, true).interval,
        };
        Self::new(x.recip().unwrap_or_else(touching), true)
    }

    pub fn power(&self, q: Exponent) -> Self {
        let (at, times) = (self.interval.precision(), q.numer().unsigned_abs());
        if q.is_zero() {
            return at.int(1).into();
        }
        let size = match (q.denom(), self.nonnegative()) {
            (1, _) if times == 1 => Ok(self.interval.clone()),
            (1, _) => Ok(self.interval.powi(times)),
            (2, Some(base)) => base.interval.sqrt().map(|root| root.powi(times)),
            (_, Some(base)) => base.interval.pow(&at.rational(&rational(q.abs()))),
            (_, None) => Ok(at.entire()),
        };
        let size = Self::new(size.unwrap_or_else(|_| at.entire()), self.nonzero);
        if q.is_negative() { size.recip() } else { size }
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
        let (a, b) = (&self.interval, &other.interval);
        let alike = (a.is_nonnegative() && b.is_nonnegative())
            || (a.is_nonpositive() && b.is_nonpositive());
        Range::new(a + b, alike && (self.nonzero || other.nonzero))
    }
}

impl Mul for &Range {
    type Output = Range;
    fn mul(self, other: Self) -> Range {
        Range::new(&self.interval * &other.interval, self.nonzero && other.nonzero)
    }
}
