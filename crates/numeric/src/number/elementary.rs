//! `exp` and `ln` on `f64`, with proven errors. The standard library promises none.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};
use std::sync::LazyLock;

use super::Interval;

/// [`exp_near`] is accurate for arguments up to this absolute value.
pub const EXP_RANGE: f64 = 708.0;

/// A bound on the relative error of [`exp_near`]: 8u, where u = 2⁻⁵³.
pub const EXP_RELATIVE_ERROR: f64 = 4.0 * f64::EPSILON;

/// ln 2 to 32 bits, so that its product with an exponent is exact, and the rest of it.
const LN_2_HEAD: f64 = f64::from_bits(0x3FE6_2E42_FEE0_0000);
const LN_2_TAIL: f64 = f64::from_bits(0x3DEA_39EF_3579_3C76);

const INVERSE_FACTORIALS: [f64; 14] = {
    let (mut table, mut factorial, mut k) = ([1.0; 14], 1.0, 1);
    while k < table.len() {
        factorial *= k as f64;
        table[k] = 1.0 / factorial;
        k += 1;
    }
    table
};

/// eˣ within [`EXP_RELATIVE_ERROR`], for |x| ≤ [`EXP_RANGE`]. It has no branch, so loops vectorise.
///
/// Write x = k ln 2 + r with |r| < 0.347. The head is subtracted exactly, so r errs by 0.26u. The
/// series leaves out 0.09u of eʳ. Horner's rule and the rounded coefficients err by at most
/// Σ (2i+2)u|r|ⁱ/i! < 3.9u, which is 5.5u of eʳ. Scaling by 2ᵏ is exact.
#[inline(always)]
pub fn exp_near(x: f64) -> f64 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = x * LOG2_E + ROUNDER;
    let k = rounded - ROUNDER;
    let r = (x - k * LN_2_HEAD) - k * LN_2_TAIL;
    let series =
        INVERSE_FACTORIALS[..13].iter().rfold(INVERSE_FACTORIALS[13], |sum, c| sum * r + c);
    series * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

fn exp_of_end(x: f64) -> Interval {
    if x == 0.0 {
        return Interval::ONE;
    }
    let near = Interval::point(exp_near(x.clamp(-EXP_RANGE, EXP_RANGE)));
    let value = near / Interval::ONE.widen(EXP_RELATIVE_ERROR);
    let lo = if x < -EXP_RANGE { 0.0 } else { value.lo() };
    let hi = if x > EXP_RANGE { f64::INFINITY } else { value.hi() };
    Interval::new(lo, hi)
}

/// For x = 2ᵉm with m near 1, ln x = e ln 2 + 2 artanh s, where s = (m−1)/(m+1) and s² < 0.03.
fn ln_of_end(x: f64) -> Interval {
    /// 2/(2k + 1). After twelve terms, the rest is below the last place.
    static COEFFICIENTS: LazyLock<[Interval; 12]> = LazyLock::new(|| {
        std::array::from_fn(|k| Interval::point(2.0) / Interval::from(2 * k as u64 + 1))
    });
    let ln_2 = Interval::new(LN_2, LN_2.next_up());
    if x == f64::INFINITY {
        return Interval::new(EXP_RANGE, x);
    }
    if x < f64::MIN_POSITIVE {
        return ln_of_end(x / f64::EPSILON) - Interval::point(52.0) * ln_2;
    }
    let exponent = (x.to_bits() >> 52) as f64 - 1023.0;
    let mantissa = f64::from_bits(x.to_bits() << 12 >> 12 | 1f64.to_bits());
    let (exponent, mantissa) =
        if mantissa > SQRT_2 { (exponent + 1.0, mantissa / 2.0) } else { (exponent, mantissa) };
    let m = Interval::point(mantissa);
    let s = (m - Interval::ONE) / (m + Interval::ONE);
    let square = s.pow(2);
    let rest = Interval::new(0.0, 1.0);
    let series = COEFFICIENTS.iter().rfold(rest, |sum, &coefficient| sum * square + coefficient);
    Interval::point(exponent) * ln_2 + s * series
}

impl Interval {
    /// The exponential. It is tight for arguments within ±708.
    pub fn exp(self) -> Self {
        Self::new(exp_of_end(self.lo()).lo(), exp_of_end(self.hi()).hi())
    }

    /// The natural logarithm, for a positive interval.
    pub fn ln(self) -> Option<Self> {
        (self.lo() > 0.0).then(|| Self::new(ln_of_end(self.lo()).lo(), ln_of_end(self.hi()).hi()))
    }
}
