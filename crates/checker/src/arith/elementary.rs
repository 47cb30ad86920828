//! Powers, roots, exp, log and π.
//!
//! Each function is increasing and is built from increasing steps on positive numbers, so rounding
//! every step to one side puts the result on that side.

use num_bigint::Sign;

use super::dyadic::Round::{Down, Up};
use super::dyadic::{Dyadic, Round};
use super::{Fault, Interval, Precision};

/// Bits carried beyond the precision asked for.
const GUARD: u32 = 24;
/// exp(x) for x above 2^`MAX_ARGUMENT` is only bounded below.
const MAX_ARGUMENT: i64 = 59;

/// Sums the series whose k-th term is the one before times `x · a/b`, where `(a, b) = ratio(k)`.
/// That factor must lie in [0, 1/2], so that all the terms after one add up to at most that one.
fn series(
    first: Dyadic,
    x: &Dyadic,
    ratio: impl Fn(i64) -> (i64, i64),
    bits: u32,
    round: Round,
) -> Dyadic {
    let (mut sum, mut term) = (first.clone(), first);
    for (a, b) in (1..).map(ratio) {
        if term.sign() == Sign::NoSign || term.magnitude() < sum.magnitude() - i64::from(bits) {
            break;
        }
        term = term.mul(x, bits, round).mul(&a.into(), bits, round).div(&b.into(), bits, round);
        sum = sum.add(&term, bits, round);
    }
    if round == Up { sum.add(&term, bits, Up) } else { sum }
}

/// exp(x) = exp(x/2^k)^(2^k), with Taylor's series for the small argument.
fn exp(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    if x.sign() == Sign::Minus {
        return Dyadic::from(1).div(&exp(&-x, bits + GUARD, !round), bits, round);
    }
    if x.magnitude() > MAX_ARGUMENT {
        return if round == Up {
            Dyadic::PosInf
        } else {
            Dyadic::Finite(1.into(), 1 << MAX_ARGUMENT)
        };
    }
    let halvings = (x.magnitude() + i64::from(bits.isqrt())).max(0);
    let work = bits + GUARD + halvings as u32;
    let small = series(1.into(), &x.scale(-halvings, work, round), |k| (1, k), work, round);
    (0..halvings).fold(small, |y, _| y.mul(&y, work, round)).scale(0, bits, round)
}

/// log(x) = 2^(k+1) atanh((y − 1)/(y + 1)), where y is the 2^k-th root of x.
fn log(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    let one = Dyadic::from(1);
    if x.sign() != Sign::Plus {
        return Dyadic::NegInf;
    }
    if !x.is_finite() {
        return Dyadic::PosInf;
    }
    if *x < one {
        return -&log(&one.div(x, 2 * bits + GUARD, !round), bits, !round);
    }
    let closeness = bits.isqrt() / 3 + 1;
    let work = bits + GUARD + closeness;
    let above_one = |y: &Dyadic| y.add(&-&one, work, round);
    let (mut y, mut roots) = (x.clone(), 0);
    while above_one(&y).magnitude() > -i64::from(closeness) {
        (y, roots) = (y.sqrt(work, round), roots + 1);
    }
    let z = above_one(&y).div(&y.add(&one, work, !round), work, round);
    let square = z.mul(&z, work, round);
    series(z, &square, |k| (2 * k - 1, 2 * k + 1), work, round).scale(roots + 1, bits, round)
}

/// x^n, for x ≥ 0 or an odd n.
fn power(x: &Dyadic, n: u64, bits: u32, round: Round) -> Dyadic {
    if x.sign() == Sign::Minus {
        return -&power(&-x, n, bits, !round);
    }
    let length = u64::BITS - n.leading_zeros();
    let work = bits + length + 2;
    let step = |y: Dyadic, bit: u32| {
        let square = y.mul(&y, work, round);
        if n >> bit & 1 == 1 { square.mul(x, work, round) } else { square }
    };
    (0..length).rev().fold(1.into(), step).scale(0, bits, round)
}

impl Precision {
    /// Encloses π = 2 Σ k!/(2k + 1)!!.
    pub fn pi(self) -> Interval {
        let end =
            |round| series(2.into(), &1.into(), |k| (k, 2 * k + 1), self.bits() + GUARD, round);
        self.round(&self.span(end(Down), end(Up)))
    }

    /// Encloses Euler's number.
    pub fn e(self) -> Interval {
        self.int(1).exp()
    }
}

impl Interval {
    fn increasing(&self, function: impl Fn(&Dyadic, u32, Round) -> Dyadic) -> Self {
        let at = self.precision();
        at.span(function(self.lo(), at.bits(), Down), function(self.hi(), at.bits(), Up))
    }

    /// Encloses exp(x).
    #[must_use]
    pub fn exp(&self) -> Self {
        self.increasing(exp)
    }

    /// Encloses the natural logarithm, where every x is positive.
    pub fn log(&self) -> Result<Self, Fault> {
        if !self.is_positive() {
            return Err(Fault::Logarithm);
        }
        Ok(self.increasing(log))
    }

    /// Encloses √x, where no x is negative.
    pub fn sqrt(&self) -> Result<Self, Fault> {
        if !self.is_nonnegative() {
            return Err(Fault::SquareRoot);
        }
        Ok(self.increasing(Dyadic::sqrt))
    }

    /// Encloses x².
    #[must_use]
    pub fn square(&self) -> Self {
        self.abs().increasing(|x, bits, round| x.mul(x, bits, round))
    }

    /// Encloses x^n, with 0^0 = 1.
    #[must_use]
    pub fn powi(&self, n: u64) -> Self {
        let base = if n.is_multiple_of(2) { &self.abs() } else { self };
        base.increasing(|x, bits, round| power(x, n, bits, round))
    }

    /// Encloses x^y, where x > 0, or x ≥ 0 and y ≥ 0, or y is one integer (not negative if x may be 0).
    pub fn pow(&self, exponent: &Self) -> Result<Self, Fault> {
        let at = self.precision().max(exponent.precision());
        if let Some(n) = exponent.lo().to_i64().filter(|_| exponent.lo() == exponent.hi()) {
            let base = at.plus(64).round(self);
            return Ok(at.round(&if n < 0 { base.recip()? } else { base }.powi(n.unsigned_abs())));
        }
        let defined = self.is_positive() || (self.is_nonnegative() && exponent.is_nonnegative());
        if !defined {
            return Err(Fault::Power);
        }
        if self.is_nonpositive() {
            return Ok(at.int(0).hull(&at.int(exponent.contains_zero().into())));
        }
        // The logarithm of a lower end 0 is −∞, which gives the limits 0^y = 0 and 0^0 = 1.
        Ok(at.round(&(at.plus(64).round(self).increasing(log) * exponent).exp()))
    }
}
