//! `orthant prove`, as a user runs it.

mod common;

use common::{Scratch, orthant, orthant_with};
use serde_json::json;

#[test]
fn decides_the_lines_of_the_appendix() {
    let thresholds = "forall int n >= 1, real a >= 2*(n+1): 2^n*exp(-a) <= (2/e)^n*exp(-1-a/2)";
    assert_eq!(orthant(["prove", thresholds]).exits(0).stdout, "proved\n");
    let beta =
        "forall int n >= 1, int m >= 1: 6480*m*log(13*n*sqrt(m)) >= 40*162*m*log(4*n*sqrt(162*m))";
    assert_eq!(
        orthant(["prove", "--json", beta]).exits(1).json()["witness"],
        json!({"n": "1", "m": "1"})
    );
    let well =
        "forall real b >= 160*log(8): integral(x, 0, inf, exp(-x^8-b*(1-x^2)^2)) <= 1/sqrt(b)";
    orthant(["prove", well]).exits(0);

    let best =
        orthant(["prove", "--json", "--best", "c", &beta.replace("13", "c")]).exits(0).json();
    let end = |name: &str| best["best"][name].as_str().unwrap().parse::<f64>().unwrap();
    assert!(
        end("lo") < 4.0 * 162f64.sqrt()
            && 4.0 * 162f64.sqrt() < end("hi")
            && end("hi") - end("lo") < 1e-7
    );
}

#[test]
fn witnesses_are_simple_and_exact() {
    for (claim, witness, undefined) in [
        ("-1 > 0", json!({}), false),
        ("forall real x in [-1, 1]: x/x >= 1", json!({"x": "0"}), true),
        ("forall real x in [0, 1]: 1/(3*x - 1)^2 > 0", json!({"x": "1/3"}), true),
        ("forall real x > 0: (x^2 - 2)^2 > 0", json!({"x": "sqrt(2)"}), false),
        ("forall int n >= 0: 2^n >= n^2", json!({"n": "3"}), false),
        ("forall int n >= 1: n^2 <= 1000000", json!({"n": "1001"}), false),
    ] {
        let result = orthant(["prove", "--json", claim]).exits(1).json();
        assert_eq!(
            (&result["witness"], &result["undefined"]),
            (&witness, &json!(undefined)),
            "{claim}"
        );
    }
}

#[test]
fn says_what_went_wrong() {
    orthant(["prove", "forall real x: 1/2x <= 1"]).exits(2).says("column 16").says("`1/(2*x)`");
    orthant(["prove", &"(".repeat(5000)]).exits(2).says("nested beyond");
    orthant(["prove", "--best", "c", "1 < 2"]).exits(2).says("no claim mentions `c`");
    orthant(["prove", "--file", "missing.claims"]).exits(2).says("missing.claims");
    orthant(["prove", "forall int n in (0, 1): 1 < 0"]).exits(0).says("warning: the domain");
    let nested =
        (0..12).fold("1".to_string(), |limit, _| format!("integral(x, 0, {limit}, exp(-x^2))"));
    orthant(["prove", &(nested + " < 1")]).exits(3).says("nested too deeply");
    let hard = "forall int a >= 1, int b >= 1, int c >= 1: (a^3 + b^3 - c^3)^2 > 0";
    orthant(["prove", "--timeout", "0.2", hard]).exits(3).says("the time limit").says("a in [");
}

#[test]
fn a_file_gives_verdicts_and_certificates() {
    let scratch = Scratch::new();
    let text = "let c = 3\nclaim first: forall real x > 0: log(x) <= x/c\nclaim second: pi > c\n";
    let lines = orthant_with(
        text,
        ["prove", "--json", "--file", "-", "--certificate", &scratch.path("out")],
    )
    .exits(1)
    .lines();
    assert_eq!((&lines[0]["verdict"], &lines[1]["id"]), (&json!("refuted"), &json!("second")));
    orthant(["verify", &scratch.path("out")]).exits(0).says("false at x = 2").says("pi > 3");
    let forged = scratch
        .write("forged.json", scratch.read("out/second.claim.json").replace("\"3\"", "\"4\""));
    orthant(["verify", &forged]).exits(1).says("step 1");
    orthant_with(text, ["prove", "--file", "-", "--best", "c"])
        .exits(0)
        .says("[2.71828182")
        .says("[3.14159265");
}

#[test]
fn best_says_when_a_limit_stopped_it() {
    let claim = "forall int a >= 1, int b >= 1, int k >= 1: (a^3 + b^3 - k^3)^2 > c";
    let arguments = ["prove", "--timeout", "0.05", "--best", "c", claim];
    orthant(arguments).exits(3).says("the time limit was reached");
}

#[test]
fn shows_how_a_claim_was_read() {
    let typed = r"\frac{x}{1+x} \le \ln(1+x) \le x \quad \text{for } x > -1";
    let canonical = "forall real x > -1: x/(1 + x) <= log(1 + x) and log(1 + x) <= x";
    assert_eq!(
        orthant(["prove", typed]).exits(0).stdout,
        format!("proved\n  read as: {canonical}\n")
    );
    let scratch = Scratch::new();
    let run = orthant(["prove", "--json", typed, "--certificate", &scratch.path("out")]);
    assert_eq!(run.exits(0).json()["read_as"], canonical);
    let verified = orthant(["verify", &scratch.path("out")]).exits(0);
    verified.says(": x/(1 + x) <= log(1 + x)").says(": log(1 + x) <= x");
}

#[test]
fn a_refutation_says_why() {
    for (claim, words) in [
        ("forall int n >= 0: 2^n >= n^2", "at n = 3: the left side is 8, and the right side is 9"),
        ("1 < 2 < pi < 3", "`pi < 3`: the left side is between 3.141592 and 3.141593"),
        ("erf(1) > 1", "the left side is about 0.84270"),
        ("forall x: x/x = 1", "undefined at x = 0: `0/0` has no value; the claim holds wherever"),
        ("forall x in [0, 1]: log(x) >= -9", "; the claim is also false at x ="),
    ] {
        orthant(["prove", claim]).exits(1).says(words);
    }
}

#[test]
fn a_long_claim_is_refused_before_it_fills_the_memory() {
    let long = "1 + ".repeat(20_000) + "1 > 0";
    for memory in ["2M", "6M"] {
        orthant_with(&*long, ["prove", "--memory", memory, "--file", "-"])
            .exits(3)
            .says("memory limit");
    }
    orthant_with(&*long, ["prove", "--file", "-"]).exits(0);
}

#[test]
fn a_guarded_side_hides_no_point_where_the_claim_is_false() {
    let claim = "forall x in [-1, 1]: (x >= 0 => x*log(x) <= 0) and (x < 0 => x > 5)";
    let run = orthant(["prove", claim]).exits(1);
    assert!(!run.stdout.contains("holds wherever"), "{}", run.stdout);
}
