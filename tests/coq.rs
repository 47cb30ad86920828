//! The scripts for Coq, as far as they can be tested without it. `.ci/checks/coq.py` compiles them.

mod common;

use common::{Scratch, orthant, orthant_with};

/// The theorem of a claim's script, on one line.
fn theorem(claim: &str) -> String {
    let scratch = Scratch::new();
    orthant(["prove", claim, "--coq", &scratch.path("")]);
    let script = scratch.read("claim.v");
    let (_, rest) = script.split_once("Theorem claim :").unwrap();
    let (theorem, _) = rest.split_once(".\nProof.").unwrap();
    theorem.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_theorem_says_that_the_sides_are_defined() {
    for (claim, expected) in [
        ("forall x > -1: log(1 + x) <= x", r"forall x : R, x > -1 -> 0 < 1 + x /\ ln (1 + x) <= x"),
        (
            "forall int n >= 1: (1 + 1/n)^n > 0",
            r"forall n : R, integer n -> n >= 1 -> n <> 0 /\ has_power (1 + 1 / n) n /\ power (1 + 1 / n) n > 0",
        ),
        (
            "forall int n >= 1: sum(k, 1, n, 1/k) >= 0",
            r"forall n : R, integer n -> n >= 1 -> integer n /\ (forall k, integer k -> 1 <= k <= n -> k <> 0) /\ sum 1 n (fun k => 1 / k) >= 0",
        ),
        (
            "integral(x, 0, inf, exp(-x)) > 0",
            r"integrable 0 p_infty (fun x => exp (- x)) /\ integral 0 p_infty (fun x => exp (- x)) > 0",
        ),
        ("forall x where sqrt(x) > 1: x > 1", "forall x : R, 0 <= x -> sqrt x > 1 -> x > 1"),
        ("forall x: x <= 0 or 1/x > 0", r"forall x : R, ((x <= 0) \/ (x <> 0 /\ 1 / x > 0))"),
    ] {
        assert_eq!(theorem(claim), expected);
    }
}

#[test]
fn a_refutation_states_the_negation_of_the_whole_claim() {
    assert_eq!(
        theorem("forall x >= 0: x/x == 1"),
        r"~ (forall x : R, x >= 0 -> x <> 0 /\ x / x = 1)"
    );
}

#[test]
fn signs_and_powers_keep_their_order() {
    let expected =
        "forall x : R, x > 0 -> x <> 0 /\\ - x ^ 2 - (x - (- x) ^ 2) < (x ^ 2) ^ 3 * / x ^ 2";
    assert_eq!(theorem("forall x > 0: -x^2 - (x - (-x)^2) < (x^2)^3*x^-2"), expected);
}

#[test]
fn no_variable_hides_a_function_or_another_variable() {
    let theorem = theorem("forall power > 0, real power' > 0: power^power' > 0");
    assert!(theorem.starts_with("forall power' power'' : R,"), "{theorem}");
    assert!(theorem.ends_with("power power' power'' > 0"), "{theorem}");
}

#[test]
fn the_folder_has_all_that_make_needs() {
    let scratch = Scratch::new();
    let ledger = "claim 1.a: forall x: x^2 >= 0\nclaim OrthantRules: 1 < 2";
    let run = orthant_with(ledger, ["audit", "-", "--json", "--coq", &scratch.path("")]).exits(0);
    assert_eq!(run.lines()[0]["steps"][0]["coq"], scratch.path("claim_1_a.v"));
    assert!(scratch.read("claim_1_a.v").contains("Require Import OrthantRules"));
    assert!(scratch.read("OrthantRules.v").contains("Lemma rule_factor"));
    assert!(scratch.read("Makefile").contains("coqc"));
    // A comparison of numbers needs no library.
    assert!(!scratch.read("claim_OrthantRules.v").contains("Orthant"));
}

#[test]
fn a_makefile_of_the_users_is_neither_lost_nor_taken_for_ours() {
    for name in ["Makefile", "makefile", "GNUmakefile"] {
        let scratch = Scratch::new();
        std::fs::write(scratch.path(name), "all:\n").unwrap();
        orthant(["prove", "1 < 2", "--coq", &scratch.path("")]).exits(2).says("another Makefile");
        assert_eq!(scratch.read(name), "all:\n");
    }
}

#[test]
fn a_missing_script_is_null_and_has_a_note() {
    let scratch = Scratch::new();
    let claim = "exists real C: forall real x: x <= C";
    let run = orthant(["prove", claim, "--json", "--coq", &scratch.path("")]).exits(1);
    assert!(run.lines()[0]["coq"].is_null());
    run.says("no Coq script");
}
