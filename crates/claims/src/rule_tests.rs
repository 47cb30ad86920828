//! For each rule, a use that is accepted, and near misses that are rejected at the right step and for
//! the right reason.

use crate::goals;
use crate::write::statement;
use orthant_checker::certificate::claim::{Claim, Method};
use orthant_checker::claim::Fault::{self, Step as At};
use orthant_checker::claim::Reason::*;
use orthant_checker::claim::kernel::{Approach, Guide, Term};
use orthant_checker::claim::{Expected, Identity, verify};
use orthant_checker::{Interrupt, arith};
use orthant_expr::Case;

/// `steps` are in JSON, separated by semicolons. A bare word is a step without arguments.
fn certificate(claim: &str, witness: &str, steps: &str) -> Claim {
    let step = |text: &str| {
        serde_json::from_str(text).or_else(|_| serde_json::from_str(&format!("{text:?}")))
    };
    let steps = steps.split(';').map(str::trim).filter(|text| !text.is_empty());
    let statement = statement(&Case::parse(claim).unwrap());
    let blank = goals::blank(&statement, serde_json::from_str(witness).unwrap(), 64);
    Claim { steps: steps.map(|text| step(text).unwrap()).collect(), ..blank }
}

/// The search supplies the plans for limits, so that a near miss does not fail merely for want of one.
fn replay(claim: &str, witness: &str, steps: &str) -> Result<(), Fault> {
    let mut certificate = certificate(claim, witness, steps);
    goals::replay(&mut certificate)?;
    verify(&certificate, &Interrupt::NEVER).map(drop)
}

/// The steps must settle `right`, and give each near miss its fault. Lists what does not.
fn table(witness: &str, steps: &str, right: &str, misses: &[(&str, Fault)]) -> Vec<String> {
    let expected = misses.iter().map(|(claim, fault)| (*claim, Err(fault.clone())));
    let wrong = |(claim, expected)| {
        let found = replay(claim, witness, steps);
        (found != expected).then(|| format!("{claim}: {found:?}"))
    };
    expected.chain([(right, Ok(()))]).filter_map(wrong).collect()
}

/// Steps, the claim that they prove, and its near misses.
type Table<'a> = (&'a str, &'a str, &'a [(&'a str, Fault)]);

fn proofs(tables: &[Table]) {
    let faults =
        tables.iter().flat_map(|(steps, right, misses)| table("null", steps, right, misses));
    assert_eq!(faults.collect::<Vec<_>>(), Vec::<String>::new());
}

#[test]
fn ranges_and_definedness() {
    proofs(&[
        (
            "bound",
            "forall real x in [0, 1]: x*exp(x) <= 3",
            &[
                ("forall real x in [0, 1]: x*exp(x) <= 2.718", At(1, RangeTooWide)),
                ("forall real x in [0, 1]: x > 0", At(1, RangeTooWide)),
                ("forall real x in [-1, 1]: x/x >= 1", At(1, RangeTooWide)),
                ("forall real x >= 0: 0*log(x) >= 0", At(1, RangeTooWide)),
                ("forall real x: sqrt(x)^2 >= x", At(1, RangeTooWide)),
                ("forall real x < 0, real y: x^y <= abs(x^y)", At(1, RangeTooWide)),
                ("forall real x >= 1: factorial(x) >= 0", At(1, RangeTooWide)),
                ("forall real x > 1/2: x >= 1", At(1, RangeTooWide)),
                ("forall real x >= 0: x == 0", At(1, RangeTooWide)),
                ("forall real x <= 0: x == 0", Fault::OpenGoals(1)),
            ],
        ),
        ("bound; bound", "1 + 1 == 2", &[("1 < 2", At(2, NoGoal))]),
        (
            r#"{"taylor": 2}"#,
            "forall real x in [0.4, 0.6]: x - x^2 <= 0.251",
            &[
                ("forall real x in [0.4, 0.6]: x - x^2 <= 0.2499", At(1, TaylorTooWide)),
                (
                    "forall real x in [0, 1]: sqrt(x) <= 0.9",
                    At(1, Arithmetic(arith::Fault::Division)),
                ),
                ("forall real x in [-1, 1]: abs(x) <= 0.9", At(1, TaylorTooWide)),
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
                ("forall real x: sqrt(x^2) <= x", At(2, RangeTooWide)),
                (
                    "forall real x < 0, real y < 0: sqrt(x*y) <= -sqrt(-x)*sqrt(-y)",
                    At(2, RangeTooWide),
                ),
            ],
        ),
        (
            r#"{"split": "$0"}; bound; {"simplify": {"expand": false}}; bound"#,
            "forall real x: abs(x) + x >= 0",
            &[
                ("forall real x: abs(x) + x > 0", At(2, RangeTooWide)),
                ("forall real x: abs(x) + 2*x >= 0", At(4, RangeTooWide)),
            ],
        ),
        (
            r#"{"contradict": 0}; {"simplify": {"expand": true}}; bound"#,
            "forall real x where (x + 1)^2 < 2*x: 0 > 1",
            &[
                ("forall real x where (x + 1)^2 <= 2*x + 1: 0 > 1", At(3, RangeTooWide)),
                ("0 > 1", At(1, NoSuchHypothesis)),
            ],
        ),
        (
            r#"{"sum": ["$0 $1 ~ + 2 ^"]}; bound"#,
            "forall real x, real y: x^2 + y^2 >= 2*x*y",
            &[
                ("forall real x, real y: x^2 + y^2 >= 2.0001*x*y", At(1, NotEqual(Identity::Sum))),
                ("forall real x, real y: x^2 + y^2 > 2*x*y", At(2, RangeTooWide)),
            ],
        ),
        (
            r#"{"sum": []}"#,
            "forall real x: (x + 1)^2 >= x^2 + 2*x + 1",
            &[("0 > 0", At(1, EmptySum))],
        ),
        (
            r#"{"factor": "$0"}; bound; bound"#,
            "forall real x in [0, 1]: x >= x^2",
            &[
                ("forall real x in [-1, 1]: x >= x^2", At(2, RangeTooWide)),
                ("forall real x in [0, 1]: x > x^2", At(2, RangeTooWide)),
                ("forall real x in [0, 1]: x >= 1/2", At(2, RangeTooWide)),
            ],
        ),
        (
            r#"{"compare": {"by": "square", "left": "$0", "right": "$0 2 ^ sqrt"}}; bound"#,
            "forall real x >= 0: x >= abs(x)",
            &[
                ("forall real x: x >= abs(x)", At(2, RangeTooWide)),
                ("forall real x >= 0: x >= 2*abs(x)", At(1, NotEqual(Identity::Difference))),
            ],
        ),
        (
            r#"{"compare": {"by": "log", "left": "$0 2 ^", "right": "$0"}}; bound"#,
            "forall real x >= 1: x^2 >= x",
            &[
                ("forall real x >= 0: x^2 >= x", At(2, RangeTooWide)),
                ("forall real x >= 1: x^2 > x", At(2, RangeTooWide)),
            ],
        ),
        (
            r#"{"compare": {"by": "exp", "left": "$0 log", "right": "1"}}; bound"#,
            "forall real x >= 3: log(x) >= 1",
            &[("forall real x >= 2.7: log(x) >= 1", At(2, RangeTooWide))],
        ),
        (
            r#"{"replace": {"variable": 0, "value": "$1"}}; bound"#,
            "forall real x, real y where x == y: exp(x) >= exp(y)",
            &[("forall real x, real y where x <= y: exp(x) >= exp(y)", At(2, RangeTooWide))],
        ),
        (
            r#"{"change": {"variable": 0, "new": "$0 2 ^", "old": "$0 sqrt"}}; bound"#,
            "forall real x >= 0: x >= 0",
            &[("forall real x: x >= 0", At(1, NotEqual(Identity::RoundTrip)))],
        ),
        (
            r#"{"divide": {"variable": 0, "by": 2}}; bound"#,
            "forall int n: n - 2*floor(n/2) <= 1",
            &[
                ("forall real n: n - 2*floor(n/2) <= 1", At(1, NotInteger)),
                ("forall int n: n - 2*floor(n/2) < 1", At(2, RangeTooWide)),
            ],
        ),
        (
            r#"{"name": 1}; bound"#,
            "forall real x: floor(x) > x - 1",
            &[
                ("forall real x: floor(x) < x", At(2, RangeTooWide)),
                ("forall real x: exp(x) > x - 1", At(1, WrongAtom(Expected::FloorOrFactorial))),
                ("forall int n >= 0: factorial(n) >= 2", At(2, RangeTooWide)),
                ("0 > 1", At(1, NoSuchAtom)),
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
                ("forall real x >= 0: exp(x) > 1 + x", At(2, RangeTooWide)),
                ("forall real x >= 0: exp(x) >= 1 + 1.001*x", At(3, RangeTooWide)),
                ("forall real x >= -1: x >= 0", At(2, RangeTooWide)),
                ("forall real x >= 2: 1/(1 - x) >= 0", At(2, RangeTooWide)),
                ("forall real x >= 0: floor(x) >= x", At(1, MayJump)),
            ],
        ),
        (
            &monotone(zero, false, true),
            "forall real x > 0: exp(x^2) > 1",
            &[
                ("forall real x >= 0: exp(x) > 1 + x", At(2, RangeTooWide)),
                ("forall real x > 0: 0 > 0", At(3, RangeTooWide)),
            ],
        ),
        (
            &monotone(infinity, true, false),
            "forall real x >= 1: 1/x + exp(-x) >= 0",
            &[
                ("forall real x >= 1: 1/x >= 1e-100", At(2, RangeTooWide)),
                ("forall real x >= 1: -log(x) >= 0", At(1, NoLimit)),
            ],
        ),
        (
            r#"{"concave": {"variable": 0, "low": "0", "high": "1"}}; bound; bound; bound"#,
            "forall real x in [0, 1]: x >= x^2",
            &[
                ("forall real x in [0, 1]: x^2 >= x", At(4, RangeTooWide)),
                ("forall real x in [0, 2]: x >= x^2", At(2, RangeTooWide)),
                ("forall real x in [0, 1]: x >= 2*x^2", At(3, RangeTooWide)),
                ("forall real x in [0, 1]: abs(2*x - 1) >= 1", At(4, RangeTooWide)),
            ],
        ),
        (
            r#"{"induct": {"variable": 0, "from": "0"}}; bound; {"simplify": {"expand": true}}; bound"#,
            "forall int n >= 0: n^2 >= n",
            &[
                ("forall real n >= 0: n^2 >= n", At(1, NotInteger)),
                ("forall int n >= 1: n^2 > n", At(2, RangeTooWide)),
                ("forall int n >= 0: n^2 >= 2*n", At(4, RangeTooWide)),
                ("forall int n >= -1: n >= 0", At(2, RangeTooWide)),
            ],
        ),
    ]);
    let closed = replay("forall real x: 0 > 0", "null", &monotone(infinity, false, false));
    assert_eq!(closed, Err(At(1, ClosedAtInfinity)));
}

#[test]
fn sums() {
    proofs(&[
        (
            r#"{"cut": {"atom": 1, "at": "1"}}; bound"#,
            "forall int n >= 1: sum(k, 1, n, 1/k) >= 1",
            &[
                ("forall int n >= 0: sum(k, 1, n, 1/k) >= 1", At(2, RangeTooWide)),
                ("forall int n >= 1: sum(k, 1, n, 1/k) > 1", At(2, RangeTooWide)),
                ("forall int n >= 1: exp(n) >= 3", At(1, WrongAtom(Expected::Binder))),
            ],
        ),
        (
            r#"{"primitive": {"atom": 1, "primitive": "$1 2 ^", "side": "equal"}}; bound"#,
            "forall int n >= 0: sum(k, 1, n, 2*k - 1) >= n^2",
            &[
                (
                    "forall int n >= 0: sum(k, 1, n, 2*k - 2) >= n^2",
                    At(1, NotEqual(Identity::Slope)),
                ),
                ("forall int n: sum(k, 1, n, 2*k - 1) >= n^2", At(2, RangeTooWide)),
            ],
        ),
        (
            r#"{"binomial": {"atom": 4, "scale": "$0 factorial -1 ^", "a": "1", "b": "1"}}; {"sum": []}"#,
            "forall int n >= 1: sum(k, 0, n, binom(n, k)) >= 2^n",
            &[
                (
                    "forall int n >= 1: sum(k, 1, n, binom(n, k)) >= 2^n",
                    At(1, WrongAtom(Expected::SumFromZero)),
                ),
                (
                    "forall int n >= 1: sum(k, 0, n, binom(n, k)/(k + 1)) >= 2^n",
                    At(1, NotEqual(Identity::Body)),
                ),
            ],
        ),
        (
            r#"{"merge": 1}; bound"#,
            "forall int n >= 2: sum(k, 2, n, k) + sum(k, 2, n, 1 - k) >= 0",
            &[(
                "forall int n >= 2: sum(k, 3, n, k) + sum(k, 2, n, 1 - k) >= 0",
                At(2, RangeTooWide),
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
                ("integral(x, 0, 1, 1/x) > 0", At(1, MayDiverge)),
                ("integral(x, 2, inf, 1/(x*log(x))) > 0", At(1, MayDiverge)),
                ("integral(x, 0, 1, (exp(x) - 1)/x^2) >= 0", At(1, MayDiverge)),
                ("forall real a >= 0: integral(x, 0, inf, exp(-a*x)) > 0", At(1, MayDiverge)),
                ("integral(x, -1, 1, 1/x^2) > 0", At(1, GoalIsInequality)),
                ("integral(x, 1, inf, floor(x)) > 0", At(1, MayJump)),
            ],
        ),
        (
            &unit,
            "integral(x, 0, 1, exp(x)) <= 1.7183",
            &[
                ("integral(x, 0, 1, exp(x)) <= 1.71828", At(3, RangeTooWide)),
                ("integral(x, 0, 2, exp(x)) <= 1.7183", At(3, RangeTooWide)),
                ("integral(x, 0, 1/2, exp(x)) >= 1.7", At(3, RangeTooWide)),
                ("integral(x, 0, 1/2, 1 - 2*x) <= 0.1", At(2, PiecePassesLimit)),
            ],
        ),
        (
            &tail,
            "integral(x, 1, inf, 1/x^2) <= 1",
            &[
                ("integral(x, 1, inf, 1/x^1.5) <= 1", At(3, RangeTooWide)),
                ("integral(x, 1, inf, 1/x^2) <= 0.99", At(5, RangeTooWide)),
            ],
        ),
        (
            r#"converge; {"primitive": {"atom": 0, "primitive": "$0", "side": "above"}}; bound; bound"#,
            "integral(x, 0, 1, exp(-x^2)) <= 1",
            &[
                ("integral(x, 0, 1, exp(x^2)) <= 1", At(3, RangeTooWide)),
                ("integral(x, 0, 1, exp(-x^2)) >= 1", At(4, RangeTooWide)),
                ("integral(x, 0, inf, exp(-x^2)) <= 1/2", At(2, NoLimit)),
            ],
        ),
        (
            r#"converge; {"gamma": {"atom": 0, "power": "2", "rate": "1", "degree": "1"}}; bound"#,
            "integral(x, 0, inf, x^2*exp(-x)) >= 2",
            &[
                (
                    "integral(x, 1, inf, x^2*exp(-x)) >= 2",
                    At(2, WrongAtom(Expected::IntegralOverHalfLine)),
                ),
                ("integral(x, 0, inf, x*exp(-x)) >= 2", At(2, NotEqual(Identity::Body))),
            ],
        ),
        (
            r#"converge; {"rescale": {"atom": 0, "shift": "0", "scale": "-2", "body": "2 $0 * ~ exp"}}; bound"#,
            "integral(x, 0, 1, exp(x)) >= 1",
            &[
                ("integral(x, 0, 1, exp(-x)) >= 1", At(2, NotEqual(Identity::Body))),
                ("integral(x, 0, 1, exp(x)) >= 2", At(3, RangeTooWide)),
            ],
        ),
        (
            r#"converge; {"distribute": 0}; converge; converge; bound"#,
            "integral(x, 1, inf, 1/x^2 + 1/x^3) >= 0",
            &[("integral(x, 1, inf, 1/x - 1/(x + 1)) >= 0", At(3, MayDiverge))],
        ),
        (
            r#"converge; {"estimate": {"atom": 0, "body": "1", "upper": true}}; bound; converge; bound"#,
            "integral(x, 0, 1, exp(-x)) <= 1",
            &[
                ("integral(x, 0, 1, exp(x)) <= 1", At(3, RangeTooWide)),
                ("integral(x, 0, inf, exp(-x)) <= 1/2", At(4, MayDiverge)),
            ],
        ),
    ]);
    for pieces in [
        r#"[["0", "range"], ["1", "range"]]"#,
        r#"[["1", "range"], ["0", "range"], [null, "range"]]"#,
    ] {
        let error = replay("integral(x, 0, 2, x) <= 1", "null", &quadrature(pieces)).unwrap_err();
        assert_eq!(error, At(2, PiecesOutOfOrder));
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
                ("forall real x >= 1: x^2 >= x", At(1, RangeTooWide)),
                ("forall int x >= 0: x^2 >= x", At(1, RangeTooWide)),
                ("forall real x: x^2 >= 1/4", At(1, RangeTooWide)),
                ("forall real x: 2*x == 1", At(1, RangeTooWide)),
                ("forall real x where 1/(2*x - 1) > 0: x > 1/2", At(1, RangeTooWide)),
                ("forall real x, real y: x >= y", Fault::Statement(IncompleteWitness)),
            ],
        ),
        table(
            r#"{"values": ["0"]}"#,
            "bound",
            "forall real x: x/x >= 1",
            &[("forall real x: x^x >= 1", At(1, RangeTooWide))],
        ),
        table(
            &probed(r#"{"indices": ["70"]}"#),
            "bound",
            "sum(k, 1, 100, 1/(k - 70)^2) >= 0",
            &[("sum(k, 1, 69, 1/(k - 70)^2) >= 0", At(1, RangeTooWide))],
        ),
        table(
            &probed(r#"{"stretch": ["-1", "-1/2"]}"#),
            "bound",
            "integral(x, -1, 1, sqrt(x)) >= 0",
            &[("integral(x, 0, 1, sqrt(x)) >= 0", At(1, RangeTooWide))],
        ),
        table(
            &probed(r#"{"pole": {"upper": false, "at": "0"}}"#),
            "bound",
            "integral(x, 0, 1, 1/x) >= 0",
            &[
                ("integral(x, 0, 1, 1/sqrt(x)) >= 0", At(1, RangeTooWide)),
                ("integral(x, 1, 2, 1/x) >= 0", At(1, RangeTooWide)),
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
        let statement = statement(&Case::parse(&claim).unwrap());
        let goal = goals::open(&goals::blank(&statement, None, 64)).unwrap().pop().unwrap();
        goal.apply(&serde_json::from_str(steps).unwrap()).unwrap().len()
    };
    assert_eq!(premises("a"), 2);
    for body in ["sqrt(a)", "1/0", "sum(j, 1, 99, log(j + a))", "integral(x, 0, 1, 1/x)"] {
        assert!(premises(body) > 2, "{body}");
    }
}

#[test]
fn series() {
    proofs(&[
        (
            "converge; bound",
            "sum(k, 1, inf, 1/k^2) > 0",
            &[
                ("sum(k, 1, inf, 1/k) > 0", At(1, MayDiverge)),
                ("sum(k, 2, inf, 1/(k*log(k))) > 0", At(1, MayDiverge)),
                ("sum(k, 1, inf, (-1)^k/k) < 1", At(1, MayDiverge)),
                ("sum(k, 0, inf, 1/k^2) > 0", At(1, GoalIsInequality)),
                ("forall real x in (0, 1]: sum(k, 0, inf, x^k) > 0", At(1, MayDiverge)),
                ("sum(k, 1, inf, k^k/factorial(k)) > 0", At(1, MayDiverge)),
            ],
        ),
        (
            r#"converge; {"exponential": {"atom": 1, "scale": "1", "x": "2"}}; bound"#,
            "sum(k, 0, inf, 2^k/factorial(k)) >= exp(2)",
            &[
                (
                    "sum(k, 1, inf, 2^k/factorial(k)) >= exp(2)",
                    At(2, WrongAtom(Expected::SeriesFromZero)),
                ),
                ("sum(k, 0, inf, 2^k/factorial(k + 1)) >= exp(2)", At(2, NotEqual(Identity::Body))),
            ],
        ),
        (
            r#"converge; {"primitive": {"atom": 0, "primitive": "$0 1 + -1 ^ ~", "side": "equal"}}; bound"#,
            "sum(k, 1, inf, 1/(k*(k + 1))) <= 1",
            &[
                ("sum(k, 1, inf, 1/(k*(k + 1))) < 1", At(3, RangeTooWide)),
                ("sum(k, 1, inf, 1/k^2) <= 1", At(2, NotEqual(Identity::Slope))),
            ],
        ),
    ]);
}

#[test]
fn a_moving_limit_of_integration() {
    let to_zero = r#"{"monotone": {"variable": 0, "end": {"upper": false, "at": "0"}, "open": false, "strictly": false}}"#;
    proofs(&[(
        &format!("converge; {to_zero}; converge; converge; bound; bound"),
        "forall real x >= 0: integral(t, 0, x, exp(-t^2)) <= x",
        &[
            ("forall real x >= 0: integral(t, 0, x, exp(t^2)) <= x", At(6, RangeTooWide)),
            ("forall real x >= 0: integral(t, 0, 1, exp(-x*t^2)) <= 1", At(2, MayJump)),
            ("forall real x in [0, 9]: integral(t, 0, x, floor(t)) <= 0", At(2, MayJump)),
            // The integral is log 2 for every x > 0, and 0 at x = 0.
            ("forall real x > 0: integral(t, x, 2*x, 1/t) <= 0", At(4, GoalIsInequality)),
        ],
    )]);
}

#[test]
fn trigonometric_functions() {
    proofs(&[(
        "bound",
        "forall real x in [0, pi]: sin(x) + cos(pi/3) + atan(1) >= 1/2 + pi/4",
        &[
            ("forall real x in [0, pi]: sin(x) > 0", At(1, RangeTooWide)),
            ("forall real x in [0, 3.1416]: sin(x) >= 0", At(1, RangeTooWide)),
            ("forall real x in [1, 2]: sin(x) < 1", At(1, RangeTooWide)),
            ("forall real x: cos(x + pi/2) >= sin(x)", At(1, RangeTooWide)),
            ("forall real x: atan(x) <= 1.57", At(1, RangeTooWide)),
        ],
    )]);
}

#[test]
fn the_checker_does_not_search_for_a_limit() {
    let mut proof =
        certificate("0*integral(x, 0, 1, (exp(x) - 1)/x) >= 0", "null", "converge; bound");
    let verdict = |proof: &Claim| verify(proof, &Interrupt::NEVER).map(drop);
    assert_eq!(verdict(&proof), Err(At(1, MayDiverge)));
    goals::replay(&mut proof).unwrap();
    assert!(proof.limits.concat().iter().any(|(_, method)| *method == Method::LHopital));
    assert_eq!(verdict(&proof), Ok(()));
    proof.statement =
        statement(&Case::parse("0*integral(x, 0, 1, (exp(x) - 1)/x^2) >= 0").unwrap());
    assert_eq!(verdict(&proof), Err(At(1, MayDiverge)));
}

#[test]
fn l_hopital_needs_a_term_that_stays_smooth() {
    struct Plain;
    impl Guide for Plain {
        fn method(&mut self, _: &Approach, _: &Term) -> Method {
            Method::Leading
        }
    }
    let applies = |wave: &str| {
        let claim = format!("forall real y >= 2: exp(1/y) - 1 + {wave}/y^4 >= 0");
        let goal = goals::open(&certificate(&claim, "null", "")).unwrap().pop().unwrap();
        let approach = Approach { domain: goal.domain.clone(), y: 0 };
        approach.by(&Method::LHopital, goals::subject(&goal), &mut Plain).is_some()
    };
    assert!(applies("(2 + sin(y))^(3/2)"));
    assert!(!applies("(1 + sin(y))^(3/2)"));
    assert!(!applies("abs(sin(y))^3"));
}

#[test]
fn a_power_of_a_logarithm_has_a_limit() {
    proofs(&[(
        r#"converge; {"primitive": {"atom": 0, "side": "equal",
            "primitive": "$0 $0 log 2 ^ * 2 $0 * $0 log * ~ + 2 $0 * +"}}; bound"#,
        "integral(x, 0, 1, log(x)^2) <= 2",
        &[
            ("integral(x, 0, 1, log(x)^2) < 2", At(3, RangeTooWide)),
            ("integral(x, 0, 2, log(x)^2) <= 2.188", At(3, RangeTooWide)),
            ("integral(x, 0, 1, log(x)^2/x) <= 2", At(1, MayDiverge)),
        ],
    )]);
}

#[test]
fn an_interrupt_stops_the_replay() {
    let proof = certificate("sum(k, 1, 50000, log(k)) > 0", "null", "bound");
    assert!(matches!(verify(&proof, &Interrupt::when(&|| true)), Err(Fault::Interrupted(_))));
}
