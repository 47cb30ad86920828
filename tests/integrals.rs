//! `logz`, `ratio`, `mean` and `sample`, as a user runs them.

mod common;

use common::{Run, Scratch, orthant, orthant_with};
use serde_json::Value;

const ONE_CLAUSE: &str = "p cnf 3 1\n1 2 -3 0\n";

fn run(input: &str, line: &str) -> Run {
    orthant_with(input, line.split(' '))
}

fn ends(enclosure: &Value) -> [f64; 2] {
    ["lo", "hi"].map(|end| enclosure[end].as_str().unwrap().parse().unwrap())
}

#[track_caller]
fn assert_near(enclosure: &Value, value: f64, distance: f64) {
    assert!(ends(enclosure).iter().all(|end| (end - value).abs() <= distance), "{enclosure}");
}

fn too_wide_for_cubature() -> String {
    run("", "generate random --vars 12 --clauses 60").exits(0).stdout
}

#[test]
fn logz_meets_the_tolerance_and_adds_the_constant_term() {
    let found = run(ONE_CLAUSE, "logz - --alpha 1 --beta 1 --tol 1e-8 --json").exits(0).json();
    assert_near(&found["log_z"], -0.079_055_469, 1e-8);
    assert_near(&found["log_z_theta"], 4.0 - 0.079_055_469, 1e-8);
    assert_eq!(found["method"], "cubature");
}

#[test]
fn unused_variables_cost_nothing() {
    let log_z = |input| {
        let found = run(input, "logz - --alpha 1 --beta 1 --tol 1e-9 --json").exits(0).json();
        ends(&found["log_z"])[0]
    };
    let (all, one) = (log_z("p cnf 1000003 1\n7 99 -1000 0\n"), log_z("p cnf 1 0\n"));
    assert!((all - log_z(ONE_CLAUSE) - 1e6 * one).abs() < 1e-3);
    assert!(log_z("p cnf 0 0\n").abs() < 1e-9);
}

#[test]
fn what_is_out_of_reach_is_undecided_and_still_valid() {
    let (formula, scratch) = (too_wide_for_cubature(), Scratch::new());
    let found = run(&formula, "logz - --alpha 1/50 --beta 1 --method cubature --json").exits(3);
    let [lo, hi] = ends(&found.json()["log_z"]);
    let annealed =
        run(&formula, "logz - --alpha 1/50 --beta 1 --method anneal --tol 99 --json").exits(0);
    let estimate = annealed.json()["estimate"].as_f64().unwrap();
    assert!(lo < estimate && estimate < hi && hi - lo < 10.0, "{annealed:?}");

    let line = format!(
        "sample - --alpha 1 --beta 1 --count 1 --timeout 1/2 --output {}",
        scratch.path("x.csv")
    );
    run(&formula, &line).exits(3).says("nothing was drawn");
    assert!(!std::path::Path::new(&scratch.path("x.csv")).exists());
}

#[test]
fn an_estimate_is_labelled_and_placed() {
    let line = "logz - --alpha 1 --beta 1 --tol 1e-8 --method anneal";
    run(ONE_CLAUSE, line).exits(0).says("not certified").says("outside the certified enclosure");
    let [one, two] =
        [1, 2].map(|jobs| run(ONE_CLAUSE, &format!("{line} --json --jobs {jobs}")).json());
    let [estimate, error] = ["estimate", "std_error"].map(|name| one[name].as_f64().unwrap());
    assert_near(&one["log_z"], estimate, 4.0 * error);
    assert_eq!((&one, &one["method"]), (&two, &"anneal".into()));
}

#[test]
fn a_batch_resumes_with_its_estimates() {
    let scratch = Scratch::new();
    let (file, results) = (scratch.write("a.cnf", ONE_CLAUSE), scratch.path("results.jsonl"));
    let line = ["logz", &file, "--method", "anneal", "--json", "--output", &results, "--resume"];
    assert_eq!(orthant(line).exits(0).stdout, orthant(line).exits(0).stdout);
}

#[test]
fn a_ratio_is_of_the_model_counts_at_one_alpha_and_beta() {
    let found = run(ONE_CLAUSE, "ratio - fixtures/tiny.cnf --tol 1e-3 --json").exits(0).json();
    assert_near(&found["log_ratio"], f64::ln(7.0 / 6.0), 2e-3);
    assert_eq!(found["a"]["beta"], found["b"]["beta"]);
    let same = run("", "ratio fixtures/tiny.cnf fixtures/tiny.cnf --json").exits(0).json();
    assert_near(&same["log_ratio"], 0.0, 0.0);
    run(ONE_CLAUSE, "ratio - -").exits(2);
}

#[test]
fn the_mean_is_near_that_of_the_models() {
    let found = run("p cnf 4 1\n1 2 -4 0\n", "mean - --tol 1e-4 --json").exits(0).json();
    for (index, mean) in [1.0 / 7.0, 1.0 / 7.0, 0.0, -1.0 / 7.0].into_iter().enumerate() {
        assert_near(&found["mean"][index], mean, 1e-3);
    }
}

#[test]
fn draws_depend_on_the_seed_alone() {
    let draws = |options| run(ONE_CLAUSE, &format!("sample - {options}")).exits(0).stdout;
    let all = draws("--count 6e3 --jobs 1");
    assert!(all.starts_with("x1,x2,x3\n") && all.lines().count() == 6001);
    assert!(all == draws("--count 6000 --jobs 2") && all != draws("--count 6000 --seed 2"));
    assert!(all.starts_with(&draws("--count 5")));
    assert_eq!(draws("--count 0"), "x1,x2,x3\n");
}

#[test]
fn a_member_of_the_family_is_drawn_to_npy() {
    let scratch = Scratch::new();
    let path = scratch.path("draws.npy");
    let line =
        format!("sample --vars 1 --degree 1 --theta 3*x1 --count 1e4 --output {path} --json");
    assert_eq!(run("", &line).exits(0).json()["samples"], 10_000);
    let bytes = std::fs::read(path).unwrap();
    let values = bytes[bytes.len() - 80_000..].as_chunks().0.iter().map(|&x| f64::from_le_bytes(x));
    assert!(bytes.starts_with(b"\x93NUMPY") && (values.sum::<f64>() / 1e4 - 1.5).abs() < 0.03);
}

#[test]
fn bad_usage_is_named() {
    for (line, words) in [
        ("logz - --tol 0", "positive"),
        ("mean - --tol -1", "positive"),
        ("sample - --count 1.5", "whole number"),
        ("sample --count 1", "either a formula"),
        ("sample - --vars 2 --degree 3 --count 1", "either a formula"),
        ("sample --vars 2 --degree 3 --alpha 2 --count 1", "need a formula"),
    ] {
        run(ONE_CLAUSE, line).exits(2).says(words);
    }
}

#[test]
fn a_certificate_verifies_and_names_what_it_lacks() {
    let directory = Scratch::new();
    let certified = |options| {
        let line = format!("logz - --json --certificate {} {options}", directory.path(""));
        let found = run(ONE_CLAUSE, &line).exits(0).json();
        orthant(["verify", found["certificate"].as_str().unwrap()]).exits(0);
        assert_eq!(found["models"], "7");
        found["no_certificate"].clone()
    };
    assert_eq!(certified("--tol 0.05"), Value::Null);
    assert_eq!(certified("--tol 1e-12"), "cubature");
}

#[test]
fn an_energy_has_its_log_z_moments_and_draws() {
    // A Gaussian with mean (2/3, 1/3), variances 2/3 and mass 2π/√3·exp(1/3).
    let scratch = Scratch::new();
    scratch.write("e.txt", "x1^2 + x2^2\n - x1*x2 - x1\n");
    for energy in ["--energy x1^2+x2^2-x1*x2-x1", "--energy-file e.txt"] {
        let json = |command| scratch.run(&format!("{command} {energy} --json")).exits(0).json();
        let log_z = (std::f64::consts::TAU / 3f64.sqrt()).ln() + 1.0 / 3.0;
        assert_near(&json("logz --tol 1e-9")["log_z"], log_z, 1e-9);
        let moments = json("mean --squares --tol 1e-6");
        assert_near(&moments["mean"][0], 2.0 / 3.0, 1e-6);
        assert_near(&moments["second_moment"][1], 2.0 / 3.0 + 1.0 / 9.0, 1e-6);
        assert_eq!(json("sample --count 3 --output draws.csv")["n"], 2);
    }
    run("", "logz --energy x1^3").exits(3).says("the mass may be infinite");
    run("", "mean --energy x2^2").exits(2).says("x1 is not in the energy");
    for other in ["--alpha 1", "fixtures/tiny.cnf", "--method orthants"] {
        for command in ["logz", "mean", "sample --count 1"] {
            run("", &format!("{command} --energy x1^2 {other}")).exits(2);
        }
    }
}

#[test]
fn confidence_intervals_go_under_their_own_name() {
    let line = "mean - --alpha 1 --beta 20 --method orthants --tol 0.1 --json";
    let found = run(ONE_CLAUSE, line).exits(3).json();
    let truth = run(ONE_CLAUSE, "mean - --alpha 1 --beta 20 --tol 1e-4 --json").exits(0).json();
    assert_near(&found["mean_likely"][0], ends(&truth["mean"][0])[0], 0.1);
    assert_eq!(found["error_probability"], 1e-6);
    assert!(truth.get("mean_likely").is_none());
}

/// The manual tells users to add the base measure to what `poly` prints.
#[test]
fn the_energy_of_a_formula_is_its_polynomial_plus_the_base() {
    for (options, base) in [("", "x1^8 + x2^8"), (" --literal (1-x)^2/4 --base x^6", "x1^6 + x2^6")]
    {
        let formula = |command: &str| {
            run("p cnf 2 1\n1 -2 0\n", &format!("{command} - --alpha 1/2 --beta 1{options}"))
        };
        let energy = format!("{} + {base}", formula("poly").exits(0).stdout);
        let by_energy = run(&energy, "logz --energy-file - --tol 1e-8 --json").exits(0).json();
        let by_formula = formula("logz --tol 1e-8 --json").exits(0).json();
        assert_near(&by_energy["log_z"], ends(&by_formula["log_z"])[0], 2e-8);
    }
}

#[test]
fn a_variant_is_cross_checked_and_certified() {
    let scratch = Scratch::new();
    scratch.write("sat.cnf", "p cnf 5 3\n1 2 -3 0\n-1 4 0\n3 5 0\n");
    scratch.write("unsat.cnf", "p cnf 5 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n");
    for variant in ["--literal (x-1)^4", "--literal x^2*(x-1)^2 --well (1-x^2)^2*(1+x^2) --base 0"]
    {
        let line = format!("check sat.cnf unsat.cnf {variant} --certificate out --json");
        for (found, verdict) in scratch.run(&line).exits(0).lines().iter().zip(["sat", "unsat"]) {
            assert!(found["partition"] == verdict && found["solver"] == verdict, "{found}");
            let claim =
                |id| found["claims"].as_array().unwrap().iter().find(|c| c["id"] == id).unwrap();
            assert_eq!(claim("roots")["verdict"], "holds");
            assert_eq!(claim("A.2")["verdict"], "not-applicable");
            assert!(
                claim("A.6")["hypotheses_met"] == false && claim("A.6").get("covered_by").is_none()
            );
        }
        scratch.run("verify out").exits(0).says("under the literal factor");
    }

    let certificate: Value =
        serde_json::from_str(&scratch.read(&format!("out/{}", scratch.list("out")[1]))).unwrap();
    for (place, value, reason) in [
        ("floors/1/level", "5", "not above this floor"),
        ("floors/1/price", "0", "not above this floor"),
        ("reduction/literal/0", "-1/1000", "negative somewhere"),
        ("reduction/well/1", "1", "not even"),
        ("reduction/literal/2", "2", "log Z"),
    ] {
        let mut changed = certificate.clone();
        *changed.pointer_mut(&format!("/content/orthants/{place}")).unwrap() = value.into();
        scratch.write("changed.json", changed.to_string());
        scratch.run("verify changed.json").exits(1).says(reason);
    }
}

#[test]
fn every_command_refuses_what_is_not_a_reduction() {
    for command in [
        "check",
        "logz",
        "mean",
        "poly",
        "tighten",
        "solve --via logz",
        "sample --count 1",
        "ratio fixtures/tiny.cnf",
    ] {
        run(ONE_CLAUSE, &format!("{command} - --base -x^8")).exits(2).says("no finite mass");
    }
    run(ONE_CLAUSE, "check - --well x^2*(1-x^2)^2").exits(2).says("stray roots");
}
