//! `check`, `poly` and `generate` on one formula at a time.

mod common;

use common::{Run, Scratch, orthant, orthant_with};
use orthant::cnf::{Assignment, Cnf, generate};
use serde_json::{Value, json};

const TINY: &str = "fixtures/tiny.cnf";

fn check(formula: impl ToString, options: &[&str]) -> Run {
    orthant_with(formula.to_string(), [&["check", "-", "--json"], options].concat())
}

fn claim<'a>(result: &'a Value, id: &str) -> &'a Value {
    result["claims"].as_array().unwrap().iter().find(|claim| claim["id"] == id).unwrap()
}

fn verdicts(result: &Value) -> [&str; 7] {
    ["roots", "A.2", "4.2", "A.3", "A.4", "A.6", "A.7"]
        .map(|id| claim(result, id)["verdict"].as_str().unwrap())
}

fn ends(enclosure: &Value) -> [f64; 2] {
    ["lo", "hi"].map(|end| enclosure[end].as_str().unwrap().parse().unwrap())
}

#[test]
fn a_result_has_the_documented_fields() {
    let result = orthant(["check", TINY, "--json"]).exits(0).json();
    let beta = (6480.0 * 2.0 * (13.0 * 3.0 * 2f64.sqrt()).ln()).ceil();
    let expected = json!({
        "file": TINY, "n": 3, "m": 2, "alpha": "8", "beta": beta.to_string(), "models": "6",
        "solver": "sat", "partition": "sat", "independent": true,
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(&result[name], value, "{name}"));
    let stats = orthant(["poly", TINY, "--stats", "--json"]).exits(0).json();
    assert_eq!([&result["terms"], &result["theta_max"]], [&stats["terms"], &stats["theta_max"]]);

    // Laplace's method gives I, and Z is nearly Iⁿ for each model.
    let log_well = (std::f64::consts::PI / (4.0 * beta)).ln() / 2.0 - 1.0;
    for (field, value) in [
        ("log_well", log_well),
        ("log_z", 6f64.ln() + 3.0 * log_well),
        ("log_ratio_sat", 6f64.ln() + 5.0),
        ("log_ratio_unsat", 0.75f64.ln() + 8.0),
    ] {
        assert!(ends(&result[field]).iter().all(|end| (end - value).abs() < 1e-2), "{field}");
    }
    assert_eq!(
        verdicts(&result),
        ["holds", "holds", "holds", "holds", "holds", "holds", "not-applicable"]
    );
    orthant(["check", TINY]).exits(0).says("6 models").says("agree").says("A.6");
}

#[test]
fn verdicts_and_counts_match_enumeration() {
    let scratch = Scratch::new();
    let formulas: Vec<_> =
        (0..60).map(|seed| generate::mixed(7, seed % 30, 5, seed as u64)).collect();
    for (i, cnf) in formulas.iter().enumerate() {
        scratch.write(&format!("{i}.cnf"), cnf.to_string());
    }
    let results = orthant(["check", &scratch.path(""), "--json"]).exits(0).lines();
    assert_eq!(results.len(), formulas.len());
    for (cnf, result) in formulas.iter().zip(results) {
        let models =
            (0..128).filter(|&bits| cnf.is_satisfied_by(&Assignment::from_bits(7, bits))).count();
        let verdict = if models == 0 { "unsat" } else { "sat" };
        assert_eq!([&result["solver"], &result["partition"]], [verdict; 2], "{cnf}");
        assert_eq!(result["models"], models.to_string(), "{cnf}");
        assert_eq!(claim(&result, "A.4")["verdict"] == "holds", models > 0, "{cnf}");
        assert_eq!(claim(&result, "A.7")["verdict"] == "holds", models == 1, "{cnf}");
    }
}

#[test]
fn degenerate_formulas_are_decided() {
    for (text, models) in
        [("p cnf 0 0", "1"), ("p cnf 4 0", "16"), ("p cnf 0 1\n0", "0"), ("p cnf 2 1\n0", "0")]
    {
        assert_eq!(check(text, &[]).exits(0).json()["models"], models, "{text}");
    }
}

#[test]
fn broken_polynomials_fail_and_nothing_is_said_of_their_z() {
    let (scratch, cnf) = (Scratch::new(), generate::planted(8, 20, 1));
    let right = check(&cnf, &[]).exits(0).json();
    let weights =
        ["--alpha", right["alpha"].as_str().unwrap(), "--beta", right["beta"].as_str().unwrap()];
    let polynomial = |clauses: &[Vec<i32>]| {
        let arguments = [&["poly", "-", "--json"][..], &weights].concat();
        orthant_with(Cnf::from_dimacs(8, clauses).to_string(), arguments).exits(0).json()
    };
    let audit = |polynomial: &Value| {
        check(&cnf, &["--poly", &scratch.write("f.json", polynomial.to_string())])
    };
    let clauses = cnf.to_dimacs();
    assert_eq!(audit(&polynomial(&clauses)).exits(0).json(), right);

    let (mut flipped, mut changed) = (clauses.clone(), polynomial(&clauses));
    flipped[3][1] *= -1;
    changed["coefficients"]["x1^3"] = "1e-30".into();
    for broken in [polynomial(&flipped), polynomial(&clauses[1..]), changed] {
        let result = audit(&broken).exits(1).json();
        assert_eq!(claim(&result, "roots")["verdict"], "fails");
        assert!(result["log_z"].is_null() && result["partition"] == "unknown");
    }
    audit(&json!({"theta": {"x1": "1"}})).exits(2).says("coefficients");
    audit(&json!({"coefficients": {"y": "1"}})).exits(2).says("f.json");
}

#[test]
fn a_polynomial_with_other_weights_needs_them_named() {
    let scratch = Scratch::new();
    let saved =
        scratch.write("f.json", orthant(["poly", TINY, "--json", "--alpha", "9"]).exits(0).stdout);
    orthant(["check", TINY, "--poly", &saved]).exits(1).says("--alpha 9");
    let result =
        orthant(["check", TINY, "--poly", &saved, "--alpha", "9", "--json"]).exits(0).json();
    assert_eq!(claim(&result, "roots")["verdict"], "holds");
}

#[test]
fn too_small_an_alpha_fails_outside_the_hypotheses() {
    let formula = generate::unique(12, 30, 1).to_string();
    let result = check(&formula, &["--alpha", "1/1000"]).exits(1).json();
    assert_eq!(claim(&result, "A.4")["verdict"], "fails");
    assert_eq!(claim(&result, "A.4")["hypotheses_met"], false);
    orthant_with(&formula, ["check", "-", "--alpha", "1/1000"])
        .says("fails outside the lemma's hypotheses");
    check(&formula, &["--alpha", "n - 12"]).exits(2).says("not positive");
}

#[test]
fn z_decides_without_a_solver() {
    let result =
        check(generate::pigeonhole(4), &["--solver", "none", "--tol", "inf"]).exits(0).json();
    assert_eq!([&result["solver"], &result["partition"]], ["unknown", "unsat"]);
    assert_eq!(result["independent"], true);
}

#[test]
fn limits_leave_a_formula_undecided() {
    let hard = generate::random(2000, 8600, 3, 1);
    for limit in ["--memory=100K", "--memory=1M", "--memory=1G"] {
        let result = check(&hard, &[limit, "--timeout=0.2"]).exits(3).json();
        assert_eq!(result["partition"], "unknown", "{limit:?}");
    }
    check("p cnf 1000000000 1\n1 0\n", &[]).exits(2).says("limit");
}

#[cfg(unix)]
#[test]
fn a_program_is_not_taken_at_its_word() {
    let ask = |cnf: Cnf, script: &str| {
        check(cnf, &["--solver", "sh", "--solver-arg", "-c", "--solver-arg", script])
    };
    let unproved =
        ask(generate::pigeonhole(3), "echo s UNSATISFIABLE").exits(0).says("unchecked").json();
    assert_eq!([&unproved["solver_checked"], &unproved["independent"]], [false, true]);
    let lied_to = ask(generate::unique(9, 20, 1), "echo s UNSATISFIABLE").exits(1).json();
    assert_eq!([&lied_to["partition"], &lied_to["models"]], ["sat", "1"]);
    ask(generate::pigeonhole(3), "echo s SATISFIABLE; echo v 1 0").exits(1);
    for missing in ["/no/such/solver", "sh -c true"] {
        orthant(["check", TINY, "--solver", missing]).exits(2).says(missing).says("--solver-arg");
    }
}

#[test]
fn proofs_are_exported_beside_their_formula() {
    let (scratch, cnf) = (Scratch::new(), generate::pigeonhole(4));
    let file = scratch.write("holes.cnf", format!("c a comment\n{cnf}"));
    orthant(["check", &file, TINY, "--proofs", &scratch.path("out")]).exits(0);
    assert_eq!(scratch.read("out/holes.cnf").parse::<Cnf>().unwrap(), cnf);
    let lrat = scratch.read("out/holes.lrat");
    assert_eq!(orthant_checker::lrat::check(&cnf.to_dimacs(), lrat.as_bytes()), Ok(()));
    assert_eq!(scratch.read("out/holes.drat").lines().last(), Some("0"));
    assert_eq!(std::fs::read_dir(scratch.path("out")).unwrap().count(), 3);
}

#[test]
fn poly_prints_every_format() {
    let print = |options: &[&str]| {
        let arguments = [&["poly", "-", "--alpha", "3", "--beta", "1/2"], options].concat();
        orthant_with("p cnf 1 1\n-1 0\n", arguments).exits(0)
    };
    assert_eq!(print(&[]).stdout, "7/2\n+6*x1\n+2*x1^2\n+1/2*x1^4\n");
    assert_eq!(print(&["--format", "sympy", "--theta"]).stdout, "-6*x1 - 2*x1**2 - 1/2*x1**4\n");
    let result = print(&["--json"]).json();
    assert_eq!(result["coefficients"], json!({"1": "7/2", "x1": "6", "x1^2": "2", "x1^4": "1/2"}));
    assert_eq!([&result["terms"], &result["theta_max"]], [&json!(4), &json!("6")]);
}

#[test]
fn generate_follows_its_seed_and_refuses_what_cannot_be() {
    let generate = |arguments: &str| orthant(["generate"].into_iter().chain(arguments.split(' ')));
    let printed = generate("random --vars 20 --ratio 3 --seed 5").exits(0).stdout;
    assert_eq!(printed.parse::<Cnf>().unwrap(), generate::random(20, 60, 3, 5));
    for arguments in
        ["random -n 1e9", "random -n 2 --width 3", "pigeonhole --holes 1e6", "chain -n 5 -m 2"]
    {
        generate(arguments).exits(2);
    }
}

#[test]
fn a_failure_shows_its_sides_and_its_unmet_hypothesis() {
    let scratch = Scratch::new();
    orthant(["check", TINY, "--alpha", "1/1000", "--html", &scratch.path("page.html")])
        .exits(1)
        .says("Z tells if there is a model");
    // With so small an α all 2³ orthants count, and log 8 = 2.079 is below n − α.
    let page = scratch.read("page.html").replace("&#x2f;", "/");
    for text in [
        "A check fails",
        "tiny.cnf</title>",
        "α = 1/1000",
        "at most 2.0",
        "at least 2.99",
        "α ≥ 8, not 1/1000",
    ] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn the_solver_is_guided_unless_it_is_named() {
    let formula = generate::random(110, 520, 3, 1).to_string();
    for (options, is_guided) in [(&[][..], true), (&["--solver", "varisat"], false)] {
        let result = check(&formula, &[options, &["--tol", "inf"]].concat()).exits(0).json();
        assert_eq!([&result["solver"], &result["solver_name"]], ["unsat", "varisat"]);
        assert_eq!([&result["solver_guided"], &result["solver_checked"]], [is_guided, true]);
    }
}
