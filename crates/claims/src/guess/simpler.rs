//! Numbers that read more easily than a given one.

use std::f64::consts::LOG10_2;

use num_traits::Signed;

use super::approx::{Approx, FULL_DIGITS};
use super::program::Program;
use orthant_checker::claim::kernel::{Domain, Term};

/// The integers up to this size are tried first, wherever the number lies.
const MAX_SMALL: i64 = 10;
const DENOMINATORS: [i64; 4] = [2, 3, 4, 10];
/// A fraction with more bits than this is long enough to be worth rounding.
const MAX_SHORT_BITS: u64 = 10;
/// A closed form as short as √2 is only given up for a decimal of fewer digits than this.
const DIGITS_OF_CLOSED_FORM: usize = 4;
/// A rounded number is also tried this many units of its last digit away, to round it the other way.
const NUDGE: f64 = 0.3;

/// Round exponents for a power of ten, in ascending order.
fn round_exponents() -> impl Iterator<Item = i64> {
    let large = (2..=8).flat_map(|k| [1, 2, 3, 5].map(|leading| leading * 10i64.pow(k)));
    let mut all: Vec<i64> = (1..=10).chain([12, 15, 20, 30, 50, 101]).chain(large).collect();
    all.sort_unstable();
    all.into_iter()
}

/// Numbers to try in place of the closed term `value`, the simplest first.
pub fn simpler_numbers(domain: &Domain, value: &Term) -> Vec<Term> {
    let float = Program::new(value).at(&[]);
    let float =
        if float.has_sign() { float } else { domain.range(value).interval.lo().into() }.middle();
    let sign = if float.is_negative() { -1 } else { 1 };
    let mut all: Vec<Term> = (0..=MAX_SMALL).flat_map(|k| [k, -k]).map(Term::int).collect();
    all.extend(DENOMINATORS.map(|q| Term::ratio(sign, q)));
    all.extend(float.floor().to_integer().map(|whole| Term::ratio(2 * whole + 1, 2)));

    let decades = float.log2() * LOG10_2;
    let exponents = round_exponents().take_while(|k| *k as f64 <= decades.abs() + 1.0);
    all.extend(
        exponents
            .map(|k| Term::int(sign) * Term::int(10).raised(if decades < 0.0 { -k } else { k })),
    );

    let most_digits = match value.as_constant() {
        _ if !float.has_sign() => 0,
        Some(q) if q.numer().abs().max(q.denom().clone()).bits() <= MAX_SHORT_BITS => 0,
        None if value.shape().size < DIGITS_OF_CLOSED_FORM => DIGITS_OF_CLOSED_FORM,
        _ => FULL_DIGITS,
    };
    for digits in 1..most_digits {
        let nudge = float.abs() * Approx::from(NUDGE * 10f64.powi(1 - digits as i32));
        all.extend([float, float + nudge, float - nudge].map(|near| near.to_term(digits)));
    }
    all.dedup();
    all
}
