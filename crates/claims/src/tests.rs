use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::*;
use orthant_checker::certificate::Certificate;
use orthant_expr::{self as expr, Case, ClaimFile, Expr, Relation, Value, ValueError};
use orthant_numeric::number::{Rational, Truth};

fn decide_briefly(claim: &Claim) -> Outcome {
    prove(claim, &Budget::unlimited().with_steps(2_500_000))
}

/// The truth of the conclusion at a point, by the arithmetic of [`orthant_expr`], which the prover does not use.
fn truth(claim: &Claim, point: &[(&str, Rational)]) -> Truth {
    let expr::Comparison { left, relation, right } = claim.conclusion.comparisons()[0];
    let gap = Expr::Add(vec![right.clone(), Expr::Neg(left.clone().into())]);
    let (gap, zero) = match gap.evaluate(point, 256) {
        Ok(value) => (value.enclosure(256), Value::Exact(0.into()).enclosure(256)),
        Err(ValueError::Undefined(_)) => return Truth::False,
        Err(_) => return Truth::Undecided,
    };
    match relation {
        Relation::Le => zero.at_most(&gap),
        Relation::Lt => zero.below(&gap),
        Relation::Ge => gap.at_most(&zero),
        Relation::Gt => gap.below(&zero),
        Relation::Eq => Truth::from_evidence(gap == zero, !gap.contains_zero()),
        Relation::Ne => Truth::from_evidence(!gap.contains_zero(), gap == zero),
    }
}

fn pick<'a>(random: &mut impl RngExt, options: &[&'a str]) -> &'a str {
    options[random.random_range(0..options.len())]
}

fn expression(random: &mut impl RngExt, depth: u32) -> String {
    if depth == 0 || random.random_bool(0.15) {
        return pick(random, &["x", "x", "x", "n", "n", "0", "1", "2", "(1/2)", "e"]).into();
    }
    let form = pick(
        random,
        &[
            "(A + B)",
            "(A + B)",
            "(A - B)",
            "(A - B)",
            "(A*B)",
            "(A*B)",
            "(A/B)",
            "(A^2)",
            "(A^3)",
            "(A^B)",
            "(A^n)",
            "exp(A)",
            "log(A)",
            "sqrt(A)",
            "abs(A)",
            "min(A, B)",
            "max(A, B)",
            "floor(A)",
            "ceil(A)",
            "factorial(n)",
            "binom(n, floor(A))",
            "sum(k, 1, n, A/k)",
        ],
    );
    form.replace('A', &expression(random, depth - 1)).replace('B', &expression(random, depth - 1))
}

#[test]
fn random_claims_agree_with_evaluation_at_points() {
    let cases = std::env::var("ORTHANT_RANDOM_CLAIMS").map_or(200, |count| count.parse().unwrap());
    let verdict = |seed: u64| {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (x_from, n_from) = (random.random_range(-2..3), random.random_range(-1..3));
        let x_range = if random.random_bool(0.5) {
            format!(">= {x_from}")
        } else {
            format!("in [{x_from}, {x_from} + 3]")
        };
        let (left, right) = (expression(random, 3), expression(random, 2));
        // Related sides make close calls.
        let right =
            pick(random, &["R", "R", "L + R", "L*R"]).replace('L', &left).replace('R', &right);
        let relation = pick(random, &["<=", "<", ">=", ">", "<=", "=="]);
        let text = format!("forall real x {x_range}, int n >= {n_from}: {left} {relation} {right}");
        let claim = Claim::parse(&text).unwrap();
        let outcome = decide_briefly(&claim);
        match &outcome {
            Outcome::Proved { .. } => {
                for (i, j) in (0..=12).flat_map(|i| [0, 1, 2, 3, 8].map(|j| (i, j))) {
                    let point = [
                        ("x", Rational::from_signeds(4 * x_from + i, 4)),
                        ("n", (n_from + j).into()),
                    ];
                    assert_ne!(truth(&claim, &point), Truth::False, "{text} at {point:?}");
                }
            }
            Outcome::Refuted { witness, .. } => {
                if let [Some(x), Some(n)] = [0, 1].map(|i| witness[i].1.exact()) {
                    assert!(
                        x >= x_from && n >= n_from && *n.denominator_ref() == 1u32,
                        "{text}: {outcome:?}"
                    );
                    assert_ne!(
                        truth(&claim, &[("x", x), ("n", n)]),
                        Truth::True,
                        "{text}: {outcome:?}"
                    );
                }
            }
            Outcome::Undecided { .. } => {}
        }
        outcome.verdict()
    };
    let verdicts: Vec<_> = (0..cases).into_par_iter().map(verdict).collect();
    let share = |wanted| {
        verdicts.iter().filter(|verdict| **verdict == wanted).count() as f64 / cases as f64
    };
    assert!(
        share("proved") > 0.1 && share("undecided") < 0.1,
        "{} {}",
        share("proved"),
        share("undecided")
    );
}

#[test]
fn a_constant_pushed_past_its_sharp_value_is_refuted() {
    for (text, sharp) in [
        ("forall int n >= 1, int m >= 1: log(c*n*sqrt(m)) >= log(4*n*sqrt(162*m))", "4*sqrt(162)"),
        ("forall int n >= 1: (1 + 1/n)^n <= c", "e"),
        ("forall real x > 0: log(x) <= c*sqrt(x)", "2/e"),
        ("forall real x >= 0: log(1 + x) >= x - c*x^2", "1/2"),
        ("forall real x, real y: (x + y)^2 <= c*(x^2 + y^2)", "2"),
        ("forall real b > 0: integral(x, 0, inf, exp(-b*x^2)) <= c/sqrt(b)", "sqrt(pi)/2"),
    ] {
        for (push, verdict) in [("0", "proved"), ("1e-3", "refuted"), ("1e-30", "refuted")] {
            let value = Expr::parse(&format!("{sharp} - {push}"), &[]).unwrap();
            let claim = Claim::parse_with(text, &["c"]).unwrap().with_constant("c", &value);
            assert_eq!(prove(&claim, &Budget::unlimited()).verdict(), verdict, "{claim}");
        }
    }
}

#[test]
fn a_growing_integrand_diverges_only_if_it_keeps_its_sign() {
    let verdict = |body: &str| {
        let text = format!("abs(integral(t, 1, inf, {body})) >= 0");
        decide_briefly(&Claim::parse(&text).unwrap()).verdict()
    };
    assert_eq!(verdict("1/atan(exp(-t))"), "refuted");
    // With u = exp(3t), this is about (−1)^⌊u⌋ / u^(2/3), whose integral converges.
    assert_ne!(verdict("1/atan(exp(-t)*(-1)^floor(exp(3*t)))"), "refuted");
    assert_ne!(verdict("1/sin(exp(-t)*(-1)^floor(exp(3*t)))"), "refuted");
}

/// The search never tries a step on a goal that looks false, so this is what tests the rules on those.
#[test]
fn a_proof_does_not_carry_over_to_a_false_neighbour() {
    let entries =
        ClaimFile::parse(include_str!("../../../fixtures/claims/true.claims")).unwrap().entries;
    let check = |claim: Claim| {
        let Outcome::Proved { mut certificates, .. } = decide_briefly(&claim) else { return 0 };
        let Some(Certificate::Claim(mut proof)) = certificates.pop() else { return 0 };
        let text = claim.to_string();
        let changes = [
            ("<=", "<"),
            (">=", ">"),
            (" > ", " >= "),
            ("int ", "real "),
            (">= 1", ">= 0"),
            (">= 0", ">= -1"),
            ("[0", "[-1"),
            ("2", "3"),
            ("1", "2"),
            (" + ", " - "),
        ];
        let mutants = changes.iter().flat_map(|(old, new)| {
            text.match_indices(old)
                .map(|(at, _)| [&text[..at], new, &text[at + old.len()..]].concat())
                .collect::<Vec<_>>()
        });
        let mut accepted = 0;
        for mutant in mutants.filter_map(|text| Case::parse(&text).ok()) {
            proof.statement = write::statement(&mutant);
            if goals::replay(&mut proof).is_ok() {
                let mutant = Claim::from(mutant);
                assert_ne!(decide_briefly(&mutant).verdict(), "refuted", "{mutant}");
                accepted += 1;
            }
        }
        accepted
    };
    let accepted: usize =
        entries.into_par_iter().step_by(5).filter_map(|entry| entry.claim).map(check).sum();
    assert!(accepted > 10);
}
