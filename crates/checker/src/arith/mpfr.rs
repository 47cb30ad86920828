//! Compares the arithmetic with MPFR's, which rounds each function correctly to either side.

use std::cmp::Ordering;

use num_bigint::BigInt;
use quickcheck::{Arbitrary, Gen};
use rug::float::{Constant, Round};
use rug::ops::{
    AddAssignRound, AssignRound, DivAssignRound, MulAssignRound, PowAssignRound, SubAssignRound,
};
use rug::{Float, Integer};

use super::{Dyadic, Interval, Precision};

const CASES: usize = 3000;
/// MPFR works with this many more bits than the interval, so that the interval's ends are exact.
const SPARE_BITS: u32 = 64;
/// The width allowed for a function of exact numbers, as a number of its last bits.
const LOST_BITS: i64 = 4;

fn below(limit: u32, source: &mut Gen) -> u32 {
    u32::arbitrary(source) % limit
}

/// Mostly few bits, where a rounding to the wrong side is most likely to show.
fn precision(source: &mut Gen) -> Precision {
    let most = *source.choose(&[8, 64, 64, 600]).unwrap();
    Precision::new(2 + below(most, source)).unwrap()
}

/// An exact number, which may be zero, next to 1, next to a power of two, tiny or huge.
fn point(at: Precision, source: &mut Gen) -> Interval {
    let words = (0..=below(12, source)).map(|_| u64::arbitrary(source));
    let long = words.fold(BigInt::ZERO, |long, word| (long << 64) + word);
    let fraction = at.integer(&long).scale(-(long.bits() as i64));
    let spread = *source.choose(&[2, 8, 70, 2000]).unwrap();
    let shift = i64::from(below(2 * spread, source)) - i64::from(spread);
    let small = fraction.scale(-shift.abs());
    let size = match below(8, source) {
        0 => at.int(below(5, source).into()),
        1 => at.int(1) + small,
        2 => at.int(1) - small,
        3 => (at.int(1) - small).scale(shift),
        _ => fraction.scale(shift),
    };
    if bool::arbitrary(source) { size.lower() } else { -size.lower() }
}

fn exactly(end: &Dyadic) -> Float {
    let Dyadic::Finite(mantissa, exponent) = end else { return Float::with_val(2, end.to_f64()) };
    let integer: Integer = mantissa.to_string().parse().unwrap();
    Float::with_val(mantissa.bits() as u32 + 1, integer) << i32::try_from(*exponent).unwrap()
}

/// Asserts that `ours` holds the value that `operation` makes of the lower end of `x`.
#[track_caller]
fn contains(ours: &Interval, x: &Interval, operation: impl Fn(&mut Float, Round) -> Ordering) {
    let [lo, hi] = [Round::Down, Round::Up].map(|round| {
        let mut value = Float::with_val(x.precision().bits() + SPARE_BITS, exactly(x.lo()));
        operation(&mut value, round);
        value
    });
    let is_inside = exactly(ours.lo()) <= lo && hi <= exactly(ours.hi());
    assert!(is_inside, "at {x:?}, {ours:?} does not hold [{lo}, {hi}]");
}

/// Like [`contains`], and `ours` is also narrow.
#[track_caller]
fn agrees(ours: &Interval, x: &Interval, operation: impl Fn(&mut Float, Round) -> Ordering) {
    contains(ours, x, operation);
    let width = ours.upper() - ours.lower();
    let allowed = ours.magnitude() - i64::from(ours.precision().bits()) + LOST_BITS;
    assert!(width.is_nonpositive() || width.magnitude() <= allowed, "at {x:?}, {ours:?} is wide");
}

#[test]
fn algebra() {
    let source = &mut Gen::from_size_and_seed(100, 1);
    for _ in 0..CASES {
        let at = precision(source);
        let x = point(at, source);
        let y = point(at, source);
        let other = exactly(y.lo());
        agrees(&(&x + &y), &x, |it, round| it.add_assign_round(&other, round));
        agrees(&(&x - &y), &x, |it, round| it.sub_assign_round(&other, round));
        agrees(&(&x * &y), &x, |it, round| it.mul_assign_round(&other, round));
        if !y.contains_zero() {
            agrees(&x.div(&y).unwrap(), &x, |it, round| it.div_assign_round(&other, round));
        }
        let n = below(300, source);
        agrees(&x.powi(n.into()), &x, |it, round| it.pow_assign_round(n, round));
    }
}

#[test]
fn functions() {
    let source = &mut Gen::from_size_and_seed(100, 2);
    for _ in 0..CASES {
        let at = precision(source);
        let x = point(at, source);
        let y = point(at, source);
        // The limits on the sizes keep each result within MPFR's range of exponents.
        if x.magnitude() < 28 {
            agrees(&x.exp(), &x, Float::exp_round);
        }
        if x.is_positive() {
            agrees(&x.sqrt().unwrap(), &x, Float::sqrt_round);
            agrees(&x.log().unwrap(), &x, Float::ln_round);
        }
        if x.is_positive() && y.magnitude() < 16 {
            let exponent = exactly(y.lo());
            agrees(&x.pow(&y).unwrap(), &x, |it, round| it.pow_assign_round(&exponent, round));
        }
    }
}

#[test]
fn trigonometry() {
    let source = &mut Gen::from_size_and_seed(100, 4);
    for _ in 0..CASES / 4 {
        let at = precision(source);
        let x = point(at, source);
        // Next to a zero of the sine, the result may have few correct bits.
        contains(&x.sin(), &x, Float::sin_round);
        contains(&x.cos(), &x, Float::cos_round);
        agrees(&x.atan(), &x, Float::atan_round);

        // On a wide interval, an extreme may lie between the ends.
        let ends = [(); 2].map(|()| point(at, source));
        let wide = x.hull(&ends[0]).hull(&ends[1]);
        contains(&wide.sin(), &x, Float::sin_round);
        contains(&wide.cos(), &x, Float::cos_round);
        contains(&wide.atan(), &x, Float::atan_round);
    }
}

#[test]
fn pi() {
    for bits in (2..300).chain([4096]) {
        let at = Precision::new(bits).unwrap();
        agrees(&at.pi(), &at.int(0), |it, round| it.assign_round(Constant::Pi, round));
    }
}

#[test]
fn decimals() {
    let source = &mut Gen::from_size_and_seed(100, 3);
    for _ in 0..CASES {
        let at = precision(source);
        let x = point(at, source);
        let printed = x.to_enclosure(below(60, source) as usize);
        let read =
            |text: &str, it: &mut Float, round| it.assign_round(Float::parse(text).unwrap(), round);
        // Rounded inward, the printed ends still hold the number.
        let mut end = Float::new(at.bits() + SPARE_BITS);
        read(&printed.lo, &mut end, Round::Up);
        assert!(end <= exactly(x.lo()), "{printed}");
        read(&printed.hi, &mut end, Round::Down);
        assert!(end >= exactly(x.lo()), "{printed}");
        agrees(&at.parse(&printed.lo).unwrap(), &x, |it, round| read(&printed.lo, it, round));
    }
}
