//! Containment and tightness of every operation, against exact arithmetic, `Float` and MPFR.

use malachite::base::num::arithmetic::traits::Pow;
use malachite::base::num::basic::traits::{Infinity, Zero};
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};

use super::*;

fn holds(property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 7)).tests(2000).quickcheck(property);
}

/// A float of moderate size, now and then 0 or a small integer.
#[derive(Clone, Copy, Debug)]
struct Moderate(f64);

impl Arbitrary for Moderate {
    fn arbitrary(g: &mut Gen) -> Self {
        Self(match u8::arbitrary(g) % 8 {
            0 => f64::from(i8::arbitrary(g) % 3),
            _ => i64::arbitrary(g) as f64 * 2f64.powi(i32::from(u8::arbitrary(g) % 40) - 93),
        })
    }
}

type Ends = (Moderate, Moderate);

fn interval((Moderate(a), Moderate(b)): Ends) -> Interval {
    Interval::new(a.min(b), a.max(b))
}

fn exact(x: f64) -> Rational {
    Rational::try_from(x).unwrap()
}

fn ends(x: Interval) -> [Rational; 2] {
    [exact(x.lo()), exact(x.hi())]
}

/// Whether `result` holds all `values`, and exceeds their range by at most 2^-`bits` of each end.
fn is_tight(result: &Enclosure, values: &[Rational], bits: u64) -> bool {
    let (least, most) = (values.iter().min().unwrap(), values.iter().max().unwrap());
    let slack = |end: &Rational| if *end < 0 { -end >> bits } else { end >> bits };
    values.iter().all(|value| result.contains(value))
        && *result.lo() >= least - slack(least)
        && *result.hi() <= most + slack(most)
}

fn wide(x: Interval) -> Enclosure {
    Enclosure::from_interval(x, 70)
}

#[test]
fn arithmetic_is_tight_around_the_exact_range() {
    holds(
        (|a, b| {
            let (a, b) = (interval(a), interval(b));
            let agree = |quick: Interval, precise, f: fn(&Rational, &Rational) -> Rational| {
                let range: Vec<_> =
                    ends(a).iter().flat_map(|x| ends(b).map(|y| f(x, &y))).collect();
                is_tight(&wide(quick), &range, 51) && is_tight(&precise, &range, 69)
            };
            agree(a + b, wide(a) + wide(b), |x, y| x + y)
                && agree(a - b, wide(a) - wide(b), |x, y| x - y)
                && agree(a * b, wide(a) * wide(b), |x, y| x * y)
                && agree(a.min(b), wide(a).min(&wide(b)), |x, y| x.min(y).clone())
                && agree(a.max(b), wide(a).max(&wide(b)), |x, y| x.max(y).clone())
                && if b.contains(0.0) {
                    a / b == Interval::WHOLE && wide(a) / wide(b) == Enclosure::whole(70)
                } else {
                    agree(a / b, wide(a) / wide(b), |x, y| x / y)
                }
        }) as fn(Ends, Ends) -> bool,
    );
}

#[test]
fn powers_are_tight_around_the_exact_range() {
    holds(
        (|a, exponent| {
            let (a, exponent) = (interval(a), u64::from(exponent % 9));
            let zero = a.contains(0.0).then_some(Rational::ZERO);
            let range: Vec<_> = ends(a).into_iter().chain(zero).map(|x| x.pow(exponent)).collect();
            is_tight(&wide(a.pow(exponent)), &range, 47)
                && is_tight(&wide(a).pow(exponent), &range, 69)
        }) as fn(Ends, u8) -> bool,
    );
}

fn encloses_tightly(quick: Option<Interval>, precise: Option<Enclosure>) -> bool {
    match (quick, precise) {
        (Some(quick), Some(precise)) => {
            let range = [precise.lo(), precise.hi()].map(|end| Rational::try_from(end).unwrap());
            is_tight(&wide(quick), &range, 48)
        }
        (quick, precise) => quick.is_none() && precise.is_none(),
    }
}

#[test]
fn elementary_functions_agree_with_high_precision() {
    holds(
        (|a| {
            let a = interval(a);
            let precise = Enclosure::from_interval(a, 120);
            (a.magnitude() > EXP_RANGE || encloses_tightly(Some(a.exp()), Some(precise.exp())))
                && encloses_tightly(a.ln(), precise.ln())
                && encloses_tightly(a.abs().ln(), precise.abs().ln())
                && encloses_tightly(a.sqrt(), precise.sqrt())
        }) as fn(Ends) -> bool,
    );
}

#[test]
fn extreme_ends_stay_enclosed() {
    let tiny = f64::from_bits(1);
    let values =
        [0.0, tiny, 1e-310, 1e-200, 1.0, 707.9, 709.0, 746.0, 1e200, f64::MAX, f64::INFINITY];
    let points: Vec<f64> = values.iter().flat_map(|&x| [x, -x]).collect();
    let intervals: Vec<_> = points
        .iter()
        .flat_map(|&a| points.iter().map(move |&b| (a, b)))
        .filter(|&(a, b)| a < b || a == b && a.is_finite())
        .map(|(a, b)| Interval::new(a, b))
        .collect();
    let covers = |quick: Interval, precise: Enclosure| quick.hull(precise.to_interval()) == quick;
    for &a in &intervals {
        assert!(covers(a.exp(), wide(a).exp()) && covers(a.pow(3), wide(a).pow(3)), "{a:?}");
        assert!(a.ln().zip(wide(a).ln()).is_none_or(|(quick, precise)| covers(quick, precise)));
        for &b in intervals.iter().step_by(3) {
            assert!(covers(a + b, wide(a) + wide(b)), "{a:?} + {b:?}");
            assert!(covers(a * b, wide(a) * wide(b)), "{a:?} * {b:?}");
            assert!(covers(a / b, wide(a) / wide(b)), "{a:?} / {b:?}");
        }
    }
}

#[test]
fn underflow_and_overflow_round_outward() {
    let small = Enclosure::exact(-10i64.pow(10), 64).exp();
    assert!(*small.lo() == 0 && *small.hi() > 0 && *(&small * &small).hi() > 0);
    assert!(*small.pow(5).hi() > 0 && small.decimals().hi.contains("e-3232284"));
    let large = Enclosure::exact(10i64.pow(10), 64).exp();
    assert!(large.lo().is_finite() && *large.hi() == Float::INFINITY);
    assert!((&large * &large).lo().is_finite() && (&large + &large).lo().is_finite());
    assert_eq!(large.decimals().hi, "inf");
}

#[test]
fn sums_in_log_space_hold_terms_of_any_size() {
    holds(
        (|a, b| {
            let (a, b) = (wide(interval(a)), wide(interval(b)));
            let plain = (a.with_precision(200).exp() + b.with_precision(200).exp()).ln().unwrap();
            let sum = a.ln_add_exp(&b);
            sum.hull(&plain).width() <= plain.width() + Float::from(1e-15)
                && *sum.lo() <= plain.lo() + Float::from(1e-50)
                && *sum.hi() >= plain.hi() - Float::from(1e-50)
        }) as fn(Ends, Ends) -> bool,
    );
    let huge = Enclosure::exact(-10i64.pow(15), 100);
    assert!(huge.ln_add_exp(&huge).decimals().lo.starts_with("-999999999999999.30685281"));
}

#[test]
fn printed_ends_enclose_and_are_close() {
    holds(
        (|a, digits, shift| {
            let digits = u64::from(digits % 25) + 1;
            let a =
                wide(interval(a)) * Enclosure::exact(Rational::from(3).pow(i64::from(shift)), 70);
            let (lo, hi) = a.decimals_with(digits).ends().unwrap();
            let printed = Enclosure::exact(lo, 300).hull(&Enclosure::exact(hi, 300));
            let range = [a.lo(), a.hi()].map(|end| Rational::try_from(end).unwrap());
            is_tight(&printed, &range, 3 * (digits - 1))
        }) as fn(Ends, u8, i8) -> bool,
    );
}

#[test]
fn numbers_are_spelled_and_read_as_expected() {
    let spell = |text| format!("{:.4}", Enclosure::rational(&parse_rational(text).unwrap(), 64));
    assert_eq!(spell("-1/3"), "[-0.3334, -0.3333]");
    assert_eq!(spell("1.25E2"), "[125, 125]");
    assert_eq!(spell("0"), "[0, 0]");
    assert_eq!(spell("123456"), "[123400, 123500]");
    assert_eq!(spell("2e-9/3"), "[6.666e-10, 6.667e-10]");
    for bad in ["", ".", "1/0", "1e", "--1", "1e999999999", "0x10", "1,5", "nan"] {
        assert!(parse_rational(bad).is_err(), "{bad}");
    }
}

#[cfg(feature = "mpfr")]
#[test]
fn operations_agree_with_mpfr() {
    use rug::float::Round::{Down, Up};
    use rug::ops::{
        AddAssignRound, DivAssignRound, MulAssignRound, PowAssignRound, SubAssignRound,
    };

    holds(
        (|Moderate(a), Moderate(b), bits| {
            let bits = u32::from(bits) + 53;
            let (x, y) = (Interval::point(a), Interval::point(b));
            let [p, q] = [x, y].map(|z| Enclosure::from_interval(z, bits.into()));
            let agree =
                |quick: Interval, precise: Enclosure, f: &dyn Fn(&mut rug::Float, _) -> _| {
                    let [lo, hi] = [Down, Up].map(|round| {
                        let mut value = rug::Float::with_val(bits, a);
                        let _: std::cmp::Ordering = f(&mut value, round);
                        let (mantissa, exponent) = value.to_integer_exp().unwrap();
                        parse_rational(&mantissa.to_string()).unwrap() << exponent
                    });
                    let is_inside = quick.lo() <= lo && quick.hi() >= hi;
                    is_inside && *precise.lo() == lo && *precise.hi() == hi
                };
            agree(x + y, &p + &q, &|v, round| v.add_assign_round(b, round))
                && agree(x - y, &p - &q, &|v, round| v.sub_assign_round(b, round))
                && agree(x * y, &p * &q, &|v, round| v.mul_assign_round(b, round))
                && (b == 0.0 || agree(x / y, &p / &q, &|v, round| v.div_assign_round(b, round)))
                && agree(x.pow(7), p.pow(7), &|v, round| v.pow_assign_round(7, round))
                && agree(x.exp(), p.exp(), &|v, round| v.exp_round(round))
                && (a <= 0.0
                    || agree(x.ln().unwrap(), p.ln().unwrap(), &|v, round| v.ln_round(round))
                        && agree(x.sqrt().unwrap(), p.sqrt().unwrap(), &|v, round| {
                            v.sqrt_round(round)
                        }))
        }) as fn(Moderate, Moderate, u8) -> bool,
    );
}
