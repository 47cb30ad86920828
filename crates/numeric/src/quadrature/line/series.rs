//! The Taylor series of exp(q) on one cell, in fixed point, where q(s) = p(centre + radius·s) − p(centre).
//!
//! Since f = exp(q) has f′ = q′f, its coefficients follow from k fₖ = Σ j qⱼ fₖ₋ⱼ. Each is rounded toward
//! zero until deg q of them in a row vanish, after which the recurrence holds exactly. So the polynomial g
//! of N terms has g′ − q′g = r, where ∫|r| ≤ N units, and |g(s) − f(s)| ≤ |∫₀ˢ exp(q(s) − q(t)) r(t) dt|
//! ≤ N·exp(rise) units. Rounding q itself adds at most deg q·exp(rise) units.

use malachite::base::num::arithmetic::traits::{
    Abs, AddMulAssign, Ceiling as _, PowerOf2, ShrRoundAssign,
};
use malachite::base::num::basic::traits::{One, Zero};
use malachite::base::num::conversion::traits::SaturatingFrom;
use malachite::base::num::logic::traits::SignificantBits;
use malachite::base::rounding_modes::RoundingMode::{Ceiling, Down, Floor};

use crate::budget::{Limit, Meter};
use crate::number::{Enclosure, Float, Integer, Rational};
use crate::quadrature::cell::{Cell, over_common_denominator};

/// ∫ uʲ exp(p(u) − p(centre)) du over the cell for j ≤ `highest`, with the exponential good to 2^−`bits`.
pub(super) fn moments(
    cell: &Cell,
    highest: usize,
    bits: u64,
    precision: u64,
    meter: &mut Meter,
) -> Result<Vec<Enclosure>, Limit> {
    let rise_bits = (u64::saturating_from(&cell.rise()) * 145).div_ceil(100);
    let unit = bits + rise_bits + u64::from((bits + 64).ilog2()) + 4;
    let series = coefficients(cell, unit, meter)?;

    // Half of ∫ sⁱ g over [−1, 1]. Each division errs by less than a unit.
    let mut halves = Vec::new();
    for i in 0..=highest {
        meter.spend(series.len() as u64 * (1 + unit / 512))?;
        let even = series.iter().enumerate().skip(i % 2).step_by(2);
        halves.push(even.map(|(k, f)| f / Integer::from(k + i + 1)).sum::<Integer>());
    }
    let mut error = Integer::from(2 * series.len() + cell.degree()) << rise_bits;

    let (place, denominator) = over_common_denominator([&cell.centre, &cell.radius]);
    let reach = Integer::from(place[0].unsigned_abs_ref()) + &place[1];
    let denominator = Enclosure::exact(denominator, precision);
    let mut scale = Enclosure::exact(&cell.radius >> (unit - 1), precision);
    let mut moments = Vec::new();
    while let Some(half) = halves.first() {
        let end = |value, mode| Float::from_integer_prec_round(value, precision, mode).0;
        let (lo, hi) = (end(half - &error, Floor), end(half + &error, Ceiling));
        moments.push(Enclosure::new(lo, hi, precision) * &scale);
        // Multiplies every integrand by u = centre + radius·s.
        halves = halves.windows(2).map(|m| &m[0] * &place[0] + &m[1] * &place[1]).collect();
        error *= &reach;
        scale = scale / &denominator;
    }
    Ok(moments)
}

/// eˣ by halving, a short series and squaring. The library's own computes ln 2 anew for every call.
pub(super) fn exp(x: &Rational, precision: u64) -> Enclosure {
    const SMALL_BITS: u64 = 16;
    let halvings = x.abs().ceiling().significant_bits() + SMALL_BITS;
    let bits = precision + halvings + 8;
    let (small, one) = (Enclosure::exact(x >> halvings, bits), Enclosure::exact(1, bits));
    // Lagrange's remainder is the next term times some eᶻ, which is between 0 and 2.
    let remainder = Enclosure::new(Float::ZERO, Float::from(2), bits);
    let series = (1..=bits.div_ceil(SMALL_BITS)).rev().fold(remainder, |sum, k| {
        sum * &small / Enclosure::new(Float::from(k), Float::from(k), bits) + &one
    });
    (0..halvings).fold(series, |power, _| &power * &power).with_precision(precision)
}

fn coefficients(cell: &Cell, unit: u64, meter: &mut Meter) -> Result<Vec<Integer>, Limit> {
    let degree = cell.degree();
    let slope: Vec<_> =
        (1..=degree).map(|j| cell.fixed_point(j, unit) * Integer::from(j)).collect();
    let mut series = vec![Integer::power_of_2(unit)];
    let mut k = Integer::ZERO;
    while series.iter().rev().take(degree).any(|f| *f != 0) {
        meter.spend(degree as u64 * (3 + (unit / 256).pow(2)))?;
        let mut sum = Integer::ZERO;
        for (q, f) in slope.iter().zip(series.iter().rev()) {
            sum.add_mul_assign(q, f);
        }
        sum.shr_round_assign(unit, Down);
        k += Integer::ONE;
        series.push(sum / &k);
    }
    Ok(series)
}
