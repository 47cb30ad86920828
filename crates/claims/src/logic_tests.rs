//! Connectives, `exists`, and the functions that are defined by a formula.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;

use crate::{Outcome, prove};
use orthant_expr::{Claim, Expr, Formula, Relation};
use orthant_numeric::budget::Budget;

fn outcome(text: &str) -> Outcome {
    let outcome = prove(&Claim::parse(text).unwrap(), &Budget::unlimited().with_steps(25_000_000));
    for certificate in outcome.certificates() {
        orthant_checker::verify(certificate).unwrap();
    }
    outcome
}

fn assert_verdicts(verdict: &str, claims: &[&str]) {
    let wrong: Vec<_> = claims.iter().filter(|claim| outcome(claim).verdict() != verdict).collect();
    assert!(wrong.is_empty(), "not {verdict}: {wrong:#?}");
}

fn formula(dice: &mut Dice, depth: u32) -> String {
    if depth == 0 {
        let side = ["n", "n^2", "2/n", "1 - n", "0", "1"];
        let [left, right] = [(); 2].map(|()| side.choose(dice).unwrap());
        return format!("{left} {} {right}", ["<", "<=", "==", ">="].choose(dice).unwrap());
    }
    let [first, second] = [(); 2].map(|()| {
        let depth = dice.random_range(0..depth);
        formula(dice, depth)
    });
    format!("({first} {} {second})", ["and", "or", "or", "=>"].choose(dice).unwrap())
}

fn holds(formula: &Formula, n: &Expr) -> bool {
    match formula {
        Formula::Compare(comparison) => {
            let gap = comparison.left.clone().minus(comparison.right.clone());
            gap.substitute(&[("n", n)]).exact().is_some_and(|gap| match comparison.relation {
                Relation::Lt => gap < 0,
                Relation::Le => gap <= 0,
                Relation::Eq => gap == 0,
                Relation::Ne => gap != 0,
                Relation::Ge => gap >= 0,
                Relation::Gt => gap > 0,
            })
        }
        Formula::And(parts) => parts.iter().all(|part| holds(part, n)),
        Formula::Or(parts) => parts.iter().any(|part| holds(part, n)),
        Formula::Implies(premise, conclusion) => !holds(premise, n) || holds(conclusion, n),
    }
}

#[test]
fn connectives_agree_with_trying_every_point() {
    let dice = &mut Dice::seed_from_u64(1);
    let mut verdicts = Vec::new();
    for _ in 0..150 {
        let text =
            format!("forall int n in [-2, 2] where {}: {}", formula(dice, 1), formula(dice, 2));
        let claim = Claim::parse(&text).unwrap();
        let in_domain = |n: &Expr| claim.conditions.iter().all(|condition| holds(condition, n));
        let domain: Vec<_> = (-2..=2).map(Expr::from).filter(in_domain).collect();
        let outcome = outcome(&text);
        match &outcome {
            Outcome::Proved { vacuous, .. } => {
                assert!(domain.iter().all(|n| holds(&claim.conclusion, n)), "{text}");
                assert!(!vacuous || domain.is_empty() || text.contains("=>"), "{text}");
            }
            Outcome::Refuted { witness, .. } => {
                assert!(
                    in_domain(&witness[0].1) && !holds(&claim.conclusion, &witness[0].1),
                    "{text}"
                );
            }
            Outcome::Undecided { .. } => {}
        }
        verdicts.push(outcome.verdict());
    }
    let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    assert!(count("proved") > 30 && count("refuted") > 30, "{verdicts:?}");
}

#[test]
fn a_disjunct_need_only_be_defined_where_the_others_fail() {
    assert_verdicts("proved", &["forall x: log(x) < x or x <= 0", "forall x: x > 0 => log(x) < x"]);
    assert_verdicts("refuted", &["forall x: log(x) < x or x < 0"]);
    // Negating the first comparison must not drop the points where it is undefined.
    assert_verdicts("undecided", &["forall x: log(x) >= 0 or log(x) < 0"]);
}

#[test]
fn an_inequation_leaves_out_only_equality() {
    assert_verdicts("proved", &["forall x != 0: exp(x) > 1 + x"]);
    assert_verdicts("refuted", &["forall x != 0: x > 0", "forall x != 0: x < 0"]);
}

#[test]
fn exists_is_decided_with_witnesses() {
    let Outcome::Proved { witness, .. } = outcome("exists int N: forall int n >= N: n^2 > 1000n")
    else {
        panic!()
    };
    assert!(witness[0].1.exact().unwrap() > 1000);
    assert_verdicts(
        "proved",
        &[
            "exists C, int N: forall int n >= N: n^2 + 50 <= C n^2",
            "exists c in (0, 1): forall x in [0, 1]: c x^2 <= x/7",
            "exists x > 0: x^2 = 2",
            "exists c: forall x in [1, 2]: |x - c - 35| <= 1/2",
        ],
    );
    assert_verdicts(
        "refuted",
        &[
            "exists C: forall x > 0: x <= C",
            "exists c > 0: forall x > 0: c <= x",
            "exists C <= 1: forall x in [0, 2]: x <= C",
            "exists int n: 0 < n < 1",
        ],
    );
}

#[test]
fn a_formula_is_defined_exactly_where_its_function_is() {
    assert_verdicts(
        "proved",
        &[
            "forall p in [0, 1]: entropy(p) >= 0",
            "kl(0, 0) = 0",
            "forall int n >= 1: prod(k, 1, n, 1 + 1/k) >= 1",
            "prod(k, 1, 3, k - 5) = -24",
            "forall int n >= 1: gamma(n + 1) = n!",
            "gamma(-1/2) < -3",
            "forall t >= 0: Phi(-t) <= exp(-t^2/2)/2",
        ],
    );
    assert_verdicts(
        "refuted",
        &[
            "xlogx(-2) < 100",
            "forall q in [0, 1]: kl(1/2, q) >= 0",
            "forall x >= 0 where xlogx(x) <= 0: x > 0",
            "forall int n >= 1: prod(k, 1, n, 3 - k) > 0",
            "gamma(-1) < 100",
        ],
    );
    assert_ne!(outcome("forall int n >= 1: prod(k, 1, n, 3 - k) >= 0").verdict(), "refuted");
}
