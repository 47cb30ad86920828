use super::*;
use crate::certificate::Enclosure;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn replay(p: &str, cuts: &str, tails: [bool; 2], at: Precision) -> Vec<Interval> {
    let p: Vec<_> = words(p).iter().map(|c| at.plus(100).parse(c).unwrap()).collect();
    moments(&p, &Panels { cuts: words(cuts), left_tail: tails[0], right_tail: tails[1] }, 4, at)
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
    assert!(verify(&good).unwrap().starts_with("integral(u, 0, inf, "));
    type Change = fn(&mut Integral);
    let changes: [(Change, &str); 9] = [
        (|c| c.moments[0].lo = "0.88622692546".into(), "moment 0: the replay gives"),
        (|c| c.moments.clear(), "no moment"),
        (|c| c.panels.cuts = words("0 2"), "not inside the stated"),
        (|c| c.panels.cuts = words("0 4 2 6"), "do not increase"),
        (|c| c.panels.cuts.clear(), "cuts"),
        (|c| c.panels.left_tail = true, "left tail: the exponent may not be falling"),
        (|c| c.exponent.push("1e-30".into()), "right tail: the exponent may rise"),
        (|c| c.exponent = words("0"), "right tail: the exponent may not be falling"),
        (|c| c.bits = 60_000, "limited to"),
    ];
    for (change, reason) in changes {
        let mut bad = good.clone();
        change(&mut bad);
        let error = verify(&bad).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
