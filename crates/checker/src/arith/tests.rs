use num_traits::{Signed, Zero};
use quickcheck::{Arbitrary, Gen};

use super::*;

fn at(bits: u32) -> Precision {
    Precision::new(bits).unwrap()
}

fn fraction(source: &mut Gen) -> Rational {
    let (numerator, denominator) =
        (i32::arbitrary(source) >> (u8::arbitrary(source) % 32), u16::arbitrary(source));
    let power = Rational::from_integer(2.into())
        .pow(i32::from(i8::arbitrary(source)) * i32::from(u8::arbitrary(source) % 2));
    Rational::new(numerator.into(), (i32::from(denominator) + 1).into()) * power
}

fn holds(interval: &Interval, value: &Rational) -> bool {
    interval.lo().to_rational().unwrap() <= *value && *value <= interval.hi().to_rational().unwrap()
}

fn is_tight(interval: &Interval, lost_bits: i64) -> bool {
    let width = interval.upper() - interval.lower();
    width.is_nonpositive()
        || width.magnitude()
            <= interval.magnitude() - i64::from(interval.precision().bits()) + lost_bits
}

#[test]
fn algebra_contains_the_exact_result_at_every_corner() {
    let source = &mut Gen::from_size_and_seed(100, 1);
    for _ in 0..400 {
        let at = at(2 + u32::arbitrary(source) % 90);
        let [a, b, c, d] = [(); 4].map(|()| fraction(source));
        let (x, y) =
            (at.rational(&a).hull(&at.rational(&b)), at.rational(&c).hull(&at.rational(&d)));
        for (p, q) in [(&a, &c), (&a, &d), (&b, &c), (&b, &d)] {
            assert!(
                holds(&(&x + &y), &(p + q))
                    && holds(&(&x - &y), &(p - q))
                    && holds(&(&x * &y), &(p * q))
            );
            assert!(x.div(&y).map_or(y.contains_zero(), |quotient| holds(&quotient, &(p / q))));
            assert!(
                holds(&x.min(&y), p.min(q))
                    && holds(&x.max(&y), p.max(q))
                    && holds(&x.abs(), &p.abs())
            );
            assert!(
                holds(&x.floor(), &p.floor())
                    && holds(&x.ceil(), &p.ceil())
                    && holds(&x.square(), &(p * p))
            );
            assert!((0..6).all(|n| holds(&x.powi(n), &p.pow(n as i32))));
        }
    }
}

#[test]
fn functions_are_tight_and_invert_each_other() {
    let source = &mut Gen::from_size_and_seed(100, 2);
    for _ in 0..300 {
        let at = at(8 + u32::arbitrary(source) % 200);
        let exact = fraction(source).abs();
        if exact.is_zero() {
            continue;
        }
        let x = at.rational(&exact).lower();
        let (root, log) = (x.sqrt().unwrap(), x.log().unwrap());
        assert!(is_tight(&root, 2) && is_tight(&log, 3), "{x}");
        // At a much higher precision, the ends themselves must lie on the right sides.
        let fine = |end: Interval| at.plus(600).round(&end);
        assert!(fine(root.lower()).square().le(&x) && x.le(&fine(root.upper()).square()));
        assert!(fine(log.lower()).exp().le(&x) && x.le(&fine(log.upper()).exp()), "{x}");
        for y in [&x, &-&x].into_iter().filter(|y| y.magnitude() < 50) {
            let exp = y.exp();
            assert!(is_tight(&exp, 3), "{y}");
            assert!(
                fine(exp.lower()).log().unwrap().le(y) && y.le(&fine(exp.upper()).log().unwrap()),
                "{y}"
            );
        }
    }
}

#[test]
fn constants_have_their_known_digits() {
    let at = at(200);
    let half = at.parse("1/2").unwrap();
    for (value, digits) in [
        (at.pi(), "3.14159265358979323846264338327950288419716939937510"),
        (at.e(), "2.71828182845904523536028747135266249775724709369995"),
        (at.int(2).log().unwrap(), "0.69314718055994530941723212145817656807550013436025"),
        (at.int(2).pow(&half).unwrap(), "1.41421356237309504880168872420969807856967187537694"),
    ] {
        assert!(
            value.to_enclosure(56).lo.starts_with(digits)
                && value.to_enclosure(56).hi.starts_with(digits),
            "{value:.56}"
        );
    }
}

#[test]
fn exact_results_stay_exact() {
    let at = at(30);
    assert_eq!(at.int(0).exp(), at.int(1));
    assert_eq!(at.int(1).log(), Ok(at.int(0)));
    assert_eq!(at.int(81).sqrt(), Ok(at.int(9)));
    assert_eq!(at.int(-6).div(&at.int(3)), Ok(at.int(-2)));
    assert_eq!(at.int(-2).pow(&at.int(-3)), at.parse("-0.125"));
    assert_eq!(at.int(0).pow(&at.int(0)), Ok(at.int(1)));
    assert_eq!(at.int(0).pow(&at.pi()), Ok(at.int(0)));
    assert_eq!(at.int(0) * at.entire(), at.int(0));
}

#[test]
fn undefined_operations_are_errors() {
    let at = at(30);
    let (around, from_zero) = (at.int(-1).hull(&at.int(1)), at.int(0).hull(&at.int(1)));
    assert!(around.sqrt().is_err() && from_zero.log().is_err() && from_zero.recip().is_err());
    assert!(
        around.pow(&at.pi()).is_err()
            && from_zero.pow(&-at.pi()).is_err()
            && from_zero.pow(&at.int(-1)).is_err()
    );
    assert_eq!(from_zero.pow(&from_zero), Ok(from_zero));
}

#[test]
fn extreme_sizes_saturate_outward() {
    let at = at(64);
    let huge = at.parse("1e100").unwrap().exp();
    assert!(at.parse("1e1000000000").unwrap().lt(&huge) && !huge.is_bounded());
    let tiny = at.parse("-1e100").unwrap().exp();
    assert!(tiny.is_nonnegative() && tiny.contains_zero() && !tiny.is_nonpositive());
    let squared = (0..200).fold(at.int(3), |x, _| x.square());
    assert!(squared.is_positive() && !squared.is_bounded() && squared.log().unwrap().is_positive());
    assert!(!(at.int(1) + squared.recip().unwrap()).le(&at.int(1)));
    assert_eq!(
        at.int(-1_000_000_000).exp().to_enclosure(6).to_string(),
        "[1.24953e-434294482, 1.24954e-434294482]"
    );
    assert_eq!(at.entire().exp().to_string(), "[0, inf]");
}

#[test]
fn reading_is_strict() {
    for (text, value) in [
        ("-3/6", (-1, 2)),
        ("0.25", (1, 4)),
        ("1.5e+2", (150, 1)),
        ("3p-2", (3, 4)),
        ("12e-1", (6, 5)),
    ] {
        assert_eq!(parse(text), Ok(Rational::new(value.0.into(), value.1.into())));
    }
    for text in [
        "",
        "-",
        "+1",
        "--1",
        "1.",
        ".5",
        "1/0",
        "1/-2",
        "1_0",
        " 1",
        "1e",
        "0x10",
        "inf",
        "1.5/2",
        "1e99999999",
    ] {
        assert!(parse(text).is_err(), "{text:?}");
    }
}

#[test]
fn printing_is_outward() {
    let source = &mut Gen::from_size_and_seed(100, 3);
    for digits in (0..500).map(|case| case % 40) {
        let value = at(150).rational(&fraction(source));
        let printed = value.to_enclosure(digits);
        assert!(parse(&printed.lo).unwrap() <= value.lo().to_rational().unwrap(), "{printed}");
        assert!(parse(&printed.hi).unwrap() >= value.hi().to_rational().unwrap(), "{printed}");
    }
    let third = at(64).parse("-1/3").unwrap();
    assert_eq!(format!("{third:.3}"), "[-0.334, -0.333]");
    assert!(third.within(&third.to_enclosure(5)).is_ok());
    assert!(third.within(&at(64).parse("-0.3").unwrap().to_enclosure(5)).is_err());
}
