use super::*;
use crate::{Reason, arith};

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn replay(p: &str, cuts: &str, tails: [bool; 2], at: Precision) -> Vec<Interval> {
    let p: Vec<_> = words(p).iter().map(|c| at.plus(100).parse(c).unwrap()).collect();
    moments(
        &p,
        &Panels { cuts: words(cuts), left_tail: tails[0], right_tail: tails[1] },
        4,
        at,
        &Interrupt::NEVER,
    )
    .unwrap()
}

fn agree(found: &Interval, expected: &Interval, bits: i64) {
    let error = found - expected;
    assert!(
        error.contains_zero() && error.magnitude() < expected.magnitude() - bits,
        "{found} is not {expected}"
    );
}

#[test]
fn gaussian_moments_match_their_closed_forms() {
    // exp(−(u − 1)²) has mean 1 and variance 1/2.
    let at = Precision::new(100).unwrap();
    let found = replay("-1 2 -1", "-20 -9 -5 -2 0 1/3 2 4 7 11", [true, true], at);
    for (found, factor) in found.iter().zip(["1", "1", "3/2", "5/2"]) {
        agree(found, &(at.pi().sqrt().unwrap() * at.parse(factor).unwrap()), 90);
    }
}

#[test]
fn poor_panels_only_widen_the_result() {
    let at = Precision::new(60).unwrap();
    let root_pi = at.pi().sqrt().unwrap();
    for cuts in ["0 2", "-1000 1000", "0.99 1.01", "-3 50"] {
        for (found, factor) in
            replay("-1 2 -1", cuts, [true, true], at).iter().zip(["1", "1", "3/2", "5/2"])
        {
            assert!(found.contains(&(&root_pi * at.parse(factor).unwrap())), "{cuts}: {found}");
        }
    }
}

#[test]
fn constant_and_linear_exponents() {
    let at = Precision::new(60).unwrap();
    agree(&replay("0", "-1 2", [false, false], at)[3], &at.parse("15/4").unwrap(), 55);
    agree(&replay("0 -1", "0 10 30 70", [false, true], at)[3], &at.int(6), 40);
}

#[test]
fn rejects_near_misses() {
    let good = Integral {
        exponent: words("0 0 -1"),
        panels: Panels { cuts: words("0 2 4 6"), left_tail: false, right_tail: true },
        bits: 50,
        moments: vec![Enclosure { lo: "0.8862269254".into(), hi: "0.8862269255".into() }],
    };
    let run = |certificate: &Integral| verify(certificate, &Interrupt::NEVER);
    assert!(run(&good).unwrap().to_string().starts_with("integral(u, 0, inf, "));
    type Change = fn(&mut Integral);
    let rejection = |change: Change| {
        let mut bad = good.clone();
        change(&mut bad);
        run(&bad).unwrap_err()
    };
    let changes: [(Change, Fault); 8] = [
        (|c| c.moments.clear(), Fault::Moments),
        (|c| c.exponent.clear(), Fault::Coefficients),
        (|c| c.panels.cuts = words("0 4 2 6"), Fault::Unordered),
        (|c| c.panels.cuts.clear(), Fault::Cuts),
        (|c| c.panels.left_tail = true, Fault::NotFalling),
        (|c| c.exponent.push("1e-30".into()), Fault::AboveTangent),
        (|c| c.exponent = words("0"), Fault::NotFalling),
        (|c| c.bits = 60_000, Fault::Precision),
    ];
    for (change, fault) in changes {
        assert_eq!(rejection(change).reason(), &fault.into());
    }
    let too_narrow: [Change; 2] =
        [|c| c.moments[0].lo = "0.88622692546".into(), |c| c.panels.cuts = words("0 2")];
    for invalid in too_narrow.map(rejection) {
        assert!(matches!(invalid.reason(), Reason::Arithmetic(arith::Fault::NotInside { .. })));
    }
}

#[test]
fn the_series_contains_the_truth_when_it_is_starved_of_bits() {
    // ∫ exp(c·t) dt = (exp(c) − exp(−c))/c, for each c in a coefficient's interval.
    let fine = Precision::new(400).unwrap();
    for (lo, hi) in [("1/3", "1/3"), ("-37.7", "-37.7"), ("150.1", "150.1"), ("2", "2.01")] {
        let ends = [lo, hi].map(|end| fine.parse(end).unwrap());
        for bits in [2, 3, 10, 60] {
            let at = Precision::new(bits).unwrap();
            let found = series::moments(&[ends[0].hull(&ends[1])], 1, at, &Interrupt::NEVER);
            for c in &ends {
                let exact = (c.exp() - (-c).exp()).div(c).unwrap();
                assert!(found.as_ref().unwrap()[0].contains(&exact), "{lo} at {bits} bits");
            }
        }
    }
}
