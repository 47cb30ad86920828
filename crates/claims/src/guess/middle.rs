//! Short numbers at which to cut a range.

use num_traits::{One, Signed, Zero};

use orthant_checker::arith::{Interval, Rational};

/// log₂ of the largest number at which a range is cut.
pub const MAX_CUT_MAGNITUDE: i64 = 4_000;
/// A range whose ends differ by more than so many powers of two is cut on a logarithmic scale.
const MAX_LINEAR_SPAN: i64 = 4;
/// A cut is a multiple of the width divided by about 2 to this power, which keeps it short.
const GRID_BITS: i64 = 4;

fn power_of_two(k: i64) -> Rational {
    let k = k.clamp(-2 * MAX_CUT_MAGNITUDE, 2 * MAX_CUT_MAGNITUDE);
    Rational::from_integer(2.into()).pow(k as i32)
}

/// The last integer of the lower half.
pub fn of_integers(range: &Interval) -> Rational {
    if range.is_nonpositive() && !range.is_point() {
        return -of_integers(&-range) - Rational::one();
    }
    of_reals(range).floor()
}

/// A short number that halves the range, on a logarithmic scale if it spans many sizes.
pub fn of_reals(range: &Interval) -> Rational {
    let low = range.lo().magnitude();
    let high = range.hi().magnitude();
    match (range.lo().to_rational(), range.hi().to_rational()) {
        (Some(a), Some(b)) if a == b => a,
        _ if range.is_nonpositive() => -of_reals(&-range),
        (Some(a), Some(b))
            if a.is_negative() || high - if a.is_zero() { 0 } else { low } <= MAX_LINEAR_SPAN =>
        {
            let unit = power_of_two(range.spread().magnitude() - GRID_BITS);
            ((a + b) / &unit * power_of_two(-1)).round() * unit
        }
        _ if !range.is_nonnegative() => Rational::zero(),
        (_, Some(_)) if range.is_positive() => power_of_two((low + high) / 2),
        (_, Some(_)) => power_of_two(high / 2),
        _ if low < 1 => Rational::one(),
        // Towards infinity, each cut has half as many digits again as the one before.
        _ => power_of_two(low + low / 2 + 1),
    }
}
