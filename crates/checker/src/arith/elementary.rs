//! Powers, roots, exp, log and π.
//!
//! Each function is built from steps that increase with their operands, so rounding every step to
//! one side puts the result on that side. Where a step decreases, as 1/x and −x do, its operand is
//! rounded to the other side. The numbers of bits affect only the width of a result.

use num_bigint::Sign;

use super::dyadic::Round::{Down, Up};
use super::dyadic::{Dyadic, Round};
use super::{Fault, Interval, Precision};
use crate::invalid::require;

/// Bits for the rounding errors of a series, which has fewer than 2^18 terms of three steps each.
const GUARD: u32 = 24;
/// x^y multiplies the relative error of x by y. These bits cover every y that fits an `i64`.
const POWER_GUARD: i64 = 64;
/// For x ≥ 2^`MAX_ARGUMENT`, exp(x) may be beyond the largest finite number.
const MAX_ARGUMENT: i64 = 59;

/// Sums the series whose k-th term after `first` is the one before times x·a/b, where
/// `(a, b) = ratio(k)`.
///
/// **Premises.** `first` is not negative, and each factor x·a/b lies in [0, 1/2].
///
/// **Why.** No term is negative, so a partial sum is a lower bound. All the terms after one add up
/// to at most that one, so adding the last term twice gives an upper bound.
fn series(
    first: Dyadic,
    x: &Dyadic,
    ratio: impl Fn(i64) -> (i64, i64),
    bits: u32,
    round: Round,
) -> Dyadic {
    let mut sum = first.clone();
    let mut term = first;
    for (a, b) in (1..).map(ratio) {
        let last_place = sum.magnitude() - i64::from(bits);
        if term.sign() == Sign::NoSign || term.magnitude() < last_place {
            break;
        }
        term = term.mul(x, bits, round);
        term = term.mul(&a.into(), bits, round);
        term = term.div(&b.into(), bits, round);
        sum = sum.add(&term, bits, round);
    }
    match round {
        Down => sum,
        Up => sum.add(&term, bits, Up),
    }
}

/// exp(x) = exp(x/2^k)^(2^k), with Taylor's series for the small argument.
fn exp(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    if x.sign() == Sign::Minus {
        let reciprocal = exp(&-x, bits + GUARD, !round);
        return Dyadic::from(1).div(&reciprocal, bits, round);
    }
    if x.magnitude() > MAX_ARGUMENT {
        // exp(x) ≥ 2^x ≥ 2^(2^MAX_ARGUMENT).
        return match round {
            Down => Dyadic::Finite(1.into(), 1 << MAX_ARGUMENT),
            Up => Dyadic::PosInf,
        };
    }
    // The small argument is at most 2^−√bits, and so at most 1/2, as the series needs. That size
    // makes the terms about as many as the squarings.
    let halvings = (x.magnitude() + i64::from(bits.isqrt())).max(0);
    // Each squaring doubles the relative error.
    let work = bits + GUARD + halvings as u32;
    let small = x.scale(-halvings, work, round);
    let mut y = series(1.into(), &small, |k| (1, k), work, round);
    for _ in 0..halvings {
        y = y.mul(&y, work, round);
    }
    y.round(bits, round)
}

/// log(x) = 2^k·log(y), where y is the 2^k-th root of x. With z = (y − 1)/(y + 1),
/// log(y) = 2·(z + z³/3 + z⁵/5 + …). The logarithm of 0 is −∞.
fn log(x: &Dyadic, bits: u32, round: Round) -> Dyadic {
    let one = Dyadic::from(1);
    if x.sign() != Sign::Plus {
        return Dyadic::NegInf;
    }
    if !x.is_finite() {
        return Dyadic::PosInf;
    }
    if *x < one {
        // x may be within 2^−bits of 1, and then only the second half of these bits counts.
        let reciprocal = one.div(x, 2 * bits + GUARD, !round);
        return -&log(&reciprocal, bits, !round);
    }
    // Roots are taken until y − 1 < 2^−closeness. Then z² < 1/2, as the series needs. A root costs
    // as much as several terms, so there are fewer roots than √bits.
    let closeness = bits.isqrt() / 3 + 1;
    // That many bits cancel in y − 1.
    let work = bits + GUARD + closeness;
    let minus_one = |y: &Dyadic| y.add(&-&one, work, round);
    let mut y = x.clone();
    let mut roots = 0;
    while minus_one(&y).magnitude() > -i64::from(closeness) {
        y = y.sqrt(work, round);
        roots += 1;
    }
    // No rounding takes y below 1, so z ≥ 0.
    let z = minus_one(&y).div(&y.add(&one, work, !round), work, round);
    let square = z.mul(&z, work, round);
    let half_log = series(z, &square, |k| (2 * k - 1, 2 * k + 1), work, round);
    half_log.scale(roots + 1, bits, round)
}

/// x^n by repeated squaring, for x ≥ 0 or an odd n.
fn power(x: &Dyadic, n: u64, bits: u32, round: Round) -> Dyadic {
    if x.sign() == Sign::Minus {
        return -&power(&-x, n, bits, !round);
    }
    let length = u64::BITS - n.leading_zeros();
    // Each bit of n doubles the relative error, and adds up to two roundings.
    let work = bits + length + 2;
    let mut y = Dyadic::from(1);
    for bit in (0..length).rev() {
        y = y.mul(&y, work, round);
        if n >> bit & 1 == 1 {
            y = y.mul(x, work, round);
        }
    }
    y.round(bits, round)
}

impl Precision {
    /// Encloses π = 2·(1 + 1/3 + (1·2)/(3·5) + …). Each factor k/(2k + 1) is below 1/2.
    pub fn pi(self) -> Interval {
        let work = self.bits() + GUARD;
        let end = |round| series(2.into(), &1.into(), |k| (k, 2 * k + 1), work, round);
        self.round(&self.span(end(Down), end(Up)))
    }

    /// Encloses Euler's number.
    pub fn e(self) -> Interval {
        self.int(1).exp()
    }
}

impl Interval {
    /// A function that increases takes its extremes at the ends.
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
        require(self.is_positive(), Fault::Logarithm)?;
        Ok(self.increasing(log))
    }

    /// Encloses √x, where no x is negative.
    pub fn sqrt(&self) -> Result<Self, Fault> {
        require(self.is_nonnegative(), Fault::SquareRoot)?;
        Ok(self.increasing(Dyadic::sqrt))
    }

    /// Encloses x².
    #[must_use]
    pub fn square(&self) -> Self {
        self.abs().increasing(|x, bits, round| x.mul(x, bits, round))
    }

    /// Encloses x^n, with 0^0 = 1. An odd power increases with x, and an even one with |x|.
    #[must_use]
    pub fn powi(&self, n: u64) -> Self {
        let base = if n.is_multiple_of(2) { &self.abs() } else { self };
        base.increasing(|x, bits, round| power(x, n, bits, round))
    }

    /// Encloses x^y, with 0^0 = 1. One of these must hold of all the members:
    ///
    /// - y is one integer, and x ≠ 0 if that is negative;
    /// - x > 0;
    /// - x ≥ 0 and y ≥ 0.
    pub fn pow(&self, exponent: &Self) -> Result<Self, Fault> {
        let at = self.precision().max(exponent.precision());
        let base = at.plus(POWER_GUARD).round(self);
        if exponent.lo() == exponent.hi()
            && let Some(n) = exponent.lo().to_i64()
        {
            let base = if n < 0 { base.recip()? } else { base };
            return Ok(at.round(&base.powi(n.unsigned_abs())));
        }
        let is_defined = self.is_positive() || (self.is_nonnegative() && exponent.is_nonnegative());
        require(is_defined, Fault::Power)?;
        if self.is_nonpositive() {
            // x is 0, so the power is 0, or 1 where y is 0.
            let largest = if exponent.contains_zero() { 1 } else { 0 };
            return Ok(at.int(0).hull(&at.int(largest)));
        }
        // If x reaches 0, its logarithm reaches −∞. The result then reaches 0 for y > 0, and it is
        // exp(0) = 1 for y = 0. Those are the values of 0^y.
        let logarithm = base.increasing(log) * exponent;
        Ok(at.round(&logarithm.exp()))
    }
}
