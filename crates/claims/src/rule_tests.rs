//! For each rule, a use that is accepted, and near misses that are rejected for the right reason.

use crate::write::statement;
use orthant_checker::certificate::claim::Claim;
use orthant_checker::claim::verify;

/// `steps` are in JSON, separated by semicolons. A bare word is a step without arguments.
fn replay(claim: &str, witness: &str, steps: &str) -> Result<String, String> {
    let step = |text: &str| {
        serde_json::from_str(text).or_else(|_| serde_json::from_str(&format!("{text:?}")))
    };
    verify(&Claim {
        statement: statement(&orthant_expr::Case::parse(claim).unwrap()),
        witness: serde_json::from_str(witness).unwrap(),
        bits: 64,
        steps: steps
            .split(';')
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(|text| step(text).unwrap())
            .collect(),
    })
    .map_err(|invalid| invalid.to_string())
}

/// The steps settle `right`. For each near miss, they are rejected with a message that has those words.
fn table(witness: &str, steps: &str, right: &str, misses: &[(&str, &str)]) -> Vec<String> {
    let accepted = replay(right, witness, steps).err().map(|error| format!("{right}: {error}"));
    let wrong = |(claim, reason): &(&str, &str)| match replay(claim, witness, steps) {
        Err(error) if error.contains(reason) => None,
        other => Some(format!("{claim}: {other:?}")),
    };
    accepted.into_iter().chain(misses.iter().filter_map(wrong)).collect()
}

/// Steps, the claim that they prove, and its near misses.
type Table<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)]);

fn proofs(tables: &[Table]) {
    let faults: Vec<_> = tables
        .iter()
        .flat_map(|(steps, right, misses)| table("null", steps, right, misses))
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn ranges_and_definedness() {
    proofs(&[
        (
            "bound",
            "forall real x in [0, 1]: x*exp(x) <= 3",
            &[
                ("forall real x in [0, 1]: x*exp(x) <= 2.718", "step 1: the range"),
                ("forall real x in [0, 1]: x > 0", "step 1: the range"),
                ("forall real x in [-1, 1]: x/x >= 1", "step 1: the range"),
                ("forall real x >= 0: 0*log(x) >= 0", "step 1: the range"),
                ("forall real x: sqrt(x)^2 >= x", "step 1: the range"),
                ("forall real x < 0, real y: x^y <= abs(x^y)", "step 1: the range"),
                ("forall real x >= 1: factorial(x) >= 0", "step 1: the range"),
                ("forall real x > 1/2: x >= 1", "step 1: the range"),
                ("forall real x >= 0: x == 0", "step 1: the range"),
                ("forall real x <= 0: x == 0", "leave 1 of the goals open"),
            ],
        ),
        ("bound; bound", "1 + 1 == 2", &[("1 < 2", "step 2: no goal is left")]),
        (
            r#"{"taylor": 2}"#,
            "forall real x in [0.4, 0.6]: x - x^2 <= 0.251",
            &[
                ("forall real x in [0.4, 0.6]: x - x^2 <= 0.2499", "the Taylor form"),
                ("forall real x in [0, 1]: sqrt(x) <= 0.9", "a divisor may be zero"),
                ("forall real x in [-1, 1]: abs(x) <= 0.9", "the Taylor form"),
            ],
        ),
    ]);
}

#[test]
fn cases_and_rewriting() {
    proofs(&[
        (
            r#"{"simplify": {"expand": true}}; bound"#,
            "forall real x: (x + 1)^2 >= 2*x",
            &[
                ("forall real x: sqrt(x^2) <= x", "step 2: the range"),
                (
                    "forall real x < 0, real y < 0: sqrt(x*y) <= -sqrt(-x)*sqrt(-y)",
                    "step 2: the range",
                ),
            ],
        ),
        (
            r#"{"split": "$0"}; bound; {"simplify": {"expand": false}}; bound"#,
            "forall real x: abs(x) + x >= 0",
            &[
                ("forall real x: abs(x) + x > 0", "step 2: the range"),
                ("forall real x: abs(x) + 2*x >= 0", "step 4: the range"),
            ],
        ),
        (
            r#"{"contradict": 0}; {"simplify": {"expand": true}}; bound"#,
            "forall real x where (x + 1)^2 < 2*x: 0 > 1",
            &[
                ("forall real x where (x + 1)^2 <= 2*x + 1: 0 > 1", "step 3: the range"),
                ("0 > 1", "no such hypothesis"),
            ],
        ),
        (
            r#"{"sum": ["$0 $1 ~ + 2 ^"]}; bound"#,
            "forall real x, real y: x^2 + y^2 >= 2*x*y",
            &[
                ("forall real x, real y: x^2 + y^2 >= 2.0001*x*y", "the sum is not shown"),
                ("forall real x, real y: x^2 + y^2 > 2*x*y", "step 2: the range"),
            ],
        ),
        (
            r#"{"sum": []}"#,
            "forall real x: (x + 1)^2 >= x^2 + 2*x + 1",
            &[("0 > 0", "an empty sum")],
        ),
        (
            r#"{"factor": "$0"}; bound; bound"#,
            "forall real x in [0, 1]: x >= x^2",
            &[
                ("forall real x in [-1, 1]: x >= x^2", "step 2: the range"),
                ("forall real x in [0, 1]: x > x^2", "step 2: the range"),
                ("forall real x in [0, 1]: x >= 1/2", "step 2: the range"),
            ],
        ),
        (
            r#"{"compare": {"by": "square", "left": "$0", "right": "$0 2 ^ sqrt"}}; bound"#,
            "forall real x >= 0: x >= abs(x)",
            &[
                ("forall real x: x >= abs(x)", "step 2: the range"),
                ("forall real x >= 0: x >= 2*abs(x)", "the difference is not shown"),
            ],
        ),
        (
            r#"{"compare": {"by": "log", "left": "$0 2 ^", "right": "$0"}}; bound"#,
            "forall real x >= 1: x^2 >= x",
            &[
                ("forall real x >= 0: x^2 >= x", "step 2: the range"),
                ("forall real x >= 1: x^2 > x", "step 2: the range"),
            ],
        ),
        (
            r#"{"compare": {"by": "exp", "left": "$0 log", "right": "1"}}; bound"#,
            "forall real x >= 3: log(x) >= 1",
            &[("forall real x >= 2.7: log(x) >= 1", "step 2: the range")],
        ),
        (
            r#"{"replace": {"variable": 0, "value": "$1"}}; bound"#,
            "forall real x, real y where x == y: exp(x) >= exp(y)",
            &[("forall real x, real y where x <= y: exp(x) >= exp(y)", "step 2: the range")],
        ),
        (
            r#"{"change": {"variable": 0, "new": "$0 2 ^", "old": "$0 sqrt"}}; bound"#,
            "forall real x >= 0: x >= 0",
            &[("forall real x: x >= 0", "changed and changed back")],
        ),
        (
            r#"{"divide": {"variable": 0, "by": 2}}; bound"#,
            "forall int n: n - 2*floor(n/2) <= 1",
            &[
                ("forall real n: n - 2*floor(n/2) <= 1", "division needs an integer"),
                ("forall int n: n - 2*floor(n/2) < 1", "step 2: the range"),
            ],
        ),
        (
            r#"{"name": 1}; bound"#,
            "forall real x: floor(x) > x - 1",
            &[
                ("forall real x: floor(x) < x", "step 2: the range"),
                ("forall real x: exp(x) > x - 1", "neither a floor nor a factorial"),
                ("forall int n >= 0: factorial(n) >= 2", "step 2: the range"),
                ("0 > 1", "no such atom"),
            ],
        ),
    ]);
}

#[test]
fn moving_a_variable() {
    let monotone = |end: &str, open, strictly| {
        format!(
            r#"{{"monotone": {{"variable": 0, "end": {end}, "open": {open}, "strictly": {strictly}}}}}; bound; bound"#
        )
    };
    let (zero, infinity) = (r#"{"upper": false, "at": "0"}"#, r#"{"upper": true, "at": null}"#);
    proofs(&[
        (
            &monotone(zero, false, false),
            "forall real x >= 0: exp(x) >= 1 + x",
            &[
                ("forall real x >= 0: exp(x) > 1 + x", "step 2: the range"),
                ("forall real x >= 0: exp(x) >= 1 + 1.001*x", "step 3: the range"),
                ("forall real x >= -1: x >= 0", "step 2: the range"),
                ("forall real x >= 2: 1/(1 - x) >= 0", "step 2: the range"),
                ("forall real x >= 0: floor(x) >= x", "the term may jump"),
            ],
        ),
        (
            &monotone(zero, false, true),
            "forall real x > 0: exp(x^2) > 1",
            &[
                ("forall real x >= 0: exp(x) > 1 + x", "step 2: the range"),
                ("forall real x > 0: 0 > 0", "step 3: the range"),
            ],
        ),
        (
            &monotone(infinity, true, false),
            "forall real x >= 1: 1/x + exp(-x) >= 0",
            &[
                ("forall real x >= 1: 1/x >= 1e-100", "step 2: the range"),
                ("forall real x >= 1: -log(x) >= 0", "no limit is shown"),
            ],
        ),
        (
            r#"{"concave": {"variable": 0, "low": "0", "high": "1"}}; bound; bound; bound"#,
            "forall real x in [0, 1]: x >= x^2",
            &[
                ("forall real x in [0, 1]: x^2 >= x", "step 4: the range"),
                ("forall real x in [0, 2]: x >= x^2", "step 2: the range"),
                ("forall real x in [0, 1]: x >= 2*x^2", "step 3: the range"),
                ("forall real x in [0, 1]: abs(2*x - 1) >= 1", "step 4: the range"),
            ],
        ),
        (
            r#"{"induct": {"variable": 0, "from": "0"}}; bound; {"simplify": {"expand": true}}; bound"#,
            "forall int n >= 0: n^2 >= n",
            &[
                ("forall real n >= 0: n^2 >= n", "induction needs integers"),
                ("forall int n >= 1: n^2 > n", "step 2: the range"),
                ("forall int n >= 0: n^2 >= 2*n", "step 4: the range"),
                ("forall int n >= -1: n >= 0", "step 2: the range"),
            ],
        ),
    ]);
    let closed = replay("forall real x: 0 > 0", "null", &monotone(infinity, false, false));
    assert!(closed.unwrap_err().contains("infinity is an open end"));
}

#[test]
fn sums() {
    proofs(&[
        (
            r#"{"cut": {"atom": 1, "at": "1"}}; bound"#,
            "forall int n >= 1: sum(k, 1, n, 1/k) >= 1",
            &[
                ("forall int n >= 0: sum(k, 1, n, 1/k) >= 1", "step 2: the range"),
                ("forall int n >= 1: sum(k, 1, n, 1/k) > 1", "step 2: the range"),
                ("forall int n >= 1: exp(n) >= 3", "neither a sum nor an integral"),
            ],
        ),
        (
            r#"{"primitive": {"atom": 1, "primitive": "$1 2 ^", "side": "equal"}}; bound"#,
            "forall int n >= 0: sum(k, 1, n, 2*k - 1) >= n^2",
            &[
                ("forall int n >= 0: sum(k, 1, n, 2*k - 2) >= n^2", "the primitive's slope"),
                ("forall int n: sum(k, 1, n, 2*k - 1) >= n^2", "step 2: the range"),
            ],
        ),
        (
            r#"{"binomial": {"atom": 4, "scale": "$0 factorial -1 ^", "a": "1", "b": "1"}}; {"sum": []}"#,
            "forall int n >= 1: sum(k, 0, n, binom(n, k)) >= 2^n",
            &[
                ("forall int n >= 1: sum(k, 1, n, binom(n, k)) >= 2^n", "not a sum from 0"),
                ("forall int n >= 1: sum(k, 0, n, binom(n, k)/(k + 1)) >= 2^n", "the summand"),
            ],
        ),
        (
            r#"{"merge": 1}; bound"#,
            "forall int n >= 2: sum(k, 2, n, k) + sum(k, 2, n, 1 - k) >= 0",
            &[(
                "forall int n >= 2: sum(k, 3, n, k) + sum(k, 2, n, 1 - k) >= 0",
                "step 2: the range",
            )],
        ),
    ]);
}

#[test]
fn integrals() {
    let quadrature = |pieces: &str| {
        format!(r#"converge; {{"quadrature": {{"atom": 0, "pieces": {pieces}}}}}; bound"#)
    };
    let unit = quadrature(r#"[["0", "range"], ["1", {"taylor": 12}], [null, "range"]]"#);
    let tail =
        quadrature(r#"[["1", "range"], [null, {"majorant": "$0 -1 ^ ~"}]]"#) + "; bound; bound";
    proofs(&[
        (
            "converge; bound",
            "integral(x, 0, 1, 1/sqrt(x)) > 0",
            &[
                ("integral(x, 0, 1, 1/x) > 0", "the growth at an end"),
                ("integral(x, 2, inf, 1/(x*log(x))) > 0", "the growth at an end"),
                ("integral(x, 0, 1, (exp(x) - 1)/x^2) >= 0", "the growth at an end"),
                ("forall real a >= 0: integral(x, 0, inf, exp(-a*x)) > 0", "the growth at an end"),
                ("integral(x, -1, 1, 1/x^2) > 0", "step 1: the goal is an inequality"),
                ("integral(x, 1, inf, floor(x)) > 0", "the integrand may jump"),
            ],
        ),
        (
            &unit,
            "integral(x, 0, 1, exp(x)) <= 1.7183",
            &[
                ("integral(x, 0, 1, exp(x)) <= 1.71828", "step 3: the range"),
                ("integral(x, 0, 2, exp(x)) <= 1.7183", "step 3: the range"),
                ("integral(x, 0, 1/2, exp(x)) >= 1.7", "step 3: the range"),
                ("integral(x, 0, 1/2, 1 - 2*x) <= 0.1", "piece 2: the piece may pass a limit"),
            ],
        ),
        (
            &tail,
            "integral(x, 1, inf, 1/x^2) <= 1",
            &[
                ("integral(x, 1, inf, 1/x^1.5) <= 1", "step 3: the range"),
                ("integral(x, 1, inf, 1/x^2) <= 0.99", "step 5: the range"),
            ],
        ),
        (
            r#"converge; {"primitive": {"atom": 0, "primitive": "$0", "side": "above"}}; bound; bound"#,
            "integral(x, 0, 1, exp(-x^2)) <= 1",
            &[
                ("integral(x, 0, 1, exp(x^2)) <= 1", "step 3: the range"),
                ("integral(x, 0, 1, exp(-x^2)) >= 1", "step 4: the range"),
                ("integral(x, 0, inf, exp(-x^2)) <= 1/2", "no limit is shown"),
            ],
        ),
        (
            r#"converge; {"gamma": {"atom": 0, "power": "2", "rate": "1", "degree": "1"}}; bound"#,
            "integral(x, 0, inf, x^2*exp(-x)) >= 2",
            &[
                ("integral(x, 1, inf, x^2*exp(-x)) >= 2", "not from 0 to infinity"),
                ("integral(x, 0, inf, x*exp(-x)) >= 2", "the integrand is not shown"),
            ],
        ),
        (
            r#"converge; {"rescale": {"atom": 0, "shift": "0", "scale": "-2", "body": "2 $0 * ~ exp"}}; bound"#,
            "integral(x, 0, 1, exp(x)) >= 1",
            &[
                ("integral(x, 0, 1, exp(-x)) >= 1", "the new integrand"),
                ("integral(x, 0, 1, exp(x)) >= 2", "step 3: the range"),
            ],
        ),
        (
            r#"converge; {"distribute": 0}; converge; converge; bound"#,
            "integral(x, 1, inf, 1/x^2 + 1/x^3) >= 0",
            &[("integral(x, 1, inf, 1/x - 1/(x + 1)) >= 0", "step 3: the growth at an end")],
        ),
        (
            r#"converge; {"estimate": {"atom": 0, "body": "1", "upper": true}}; bound; converge; bound"#,
            "integral(x, 0, 1, exp(-x)) <= 1",
            &[
                ("integral(x, 0, 1, exp(x)) <= 1", "step 3: the range"),
                ("integral(x, 0, inf, exp(-x)) <= 1/2", "step 4: the growth at an end"),
            ],
        ),
    ]);
    for pieces in [
        r#"[["0", "range"], ["1", "range"]]"#,
        r#"[["1", "range"], ["0", "range"], [null, "range"]]"#,
    ] {
        let error = replay("integral(x, 0, 2, x) <= 1", "null", &quadrature(pieces)).unwrap_err();
        assert!(error.contains("do not cover the line"), "{error}");
    }
}

#[test]
fn witnesses() {
    let probed = |probe: &str| format!(r#"{{"values": [], "probe": {probe}}}"#);
    let faults = [
        table(
            r#"{"values": ["1/2"]}"#,
            "bound",
            "forall real x >= 0: x^2 >= x",
            &[
                ("forall real x >= 1: x^2 >= x", "step 1: the range"),
                ("forall int x >= 0: x^2 >= x", "step 1: the range"),
                ("forall real x: x^2 >= 1/4", "step 1: the range"),
                ("forall real x: 2*x == 1", "step 1: the range"),
                ("forall real x where 1/(2*x - 1) > 0: x > 1/2", "step 1: the range"),
                ("forall real x, real y: x >= y", "one value for each"),
            ],
        ),
        table(
            r#"{"values": ["0"]}"#,
            "bound",
            "forall real x: x/x >= 1",
            &[("forall real x: x^x >= 1", "step 1: the range")],
        ),
        table(
            &probed(r#"{"indices": ["70"]}"#),
            "bound",
            "sum(k, 1, 100, 1/(k - 70)^2) >= 0",
            &[("sum(k, 1, 69, 1/(k - 70)^2) >= 0", "step 1: the range")],
        ),
        table(
            &probed(r#"{"stretch": ["-1", "-1/2"]}"#),
            "bound",
            "integral(x, -1, 1, sqrt(x)) >= 0",
            &[("integral(x, 0, 1, sqrt(x)) >= 0", "step 1: the range")],
        ),
        table(
            &probed(r#"{"pole": {"upper": false, "at": "0"}}"#),
            "bound",
            "integral(x, 0, 1, 1/x) >= 0",
            &[
                ("integral(x, 0, 1, 1/sqrt(x)) >= 0", "step 1: the range"),
                ("integral(x, 1, 2, 1/x) >= 0", "step 1: the range"),
            ],
        ),
    ]
    .concat();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn induction_asks_for_the_terms_of_a_sum_that_was_empty() {
    let steps = r#"{"induct": {"variable": 0, "from": "0"}}"#;
    let premises = |body: &str| {
        let claim = format!("forall int n >= 0, real a >= -n: sum(k, n, 0, k + {body}) >= 0");
        let statement = statement(&orthant_expr::Case::parse(&claim).unwrap());
        let goal = orthant_checker::claim::open(&statement, None, 64).unwrap().pop().unwrap();
        goal.apply(&serde_json::from_str(steps).unwrap()).unwrap().len()
    };
    assert_eq!(premises("a"), 2);
    for body in ["sqrt(a)", "1/0", "sum(j, 1, 99, log(j + a))", "integral(x, 0, 1, 1/x)"] {
        assert!(premises(body) > 2, "{body}");
    }
}
