//! `solve` and `tighten`.

mod common;

use common::{orthant, orthant_with};
use serde_json::json;

const UNIQUE: &str = "p cnf 4 5\n1 2 3 4 0\n-1 0\n-2 0\n-3 4 0\n-3 -4 0\n";
const UNSAT: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";

#[test]
fn every_route_finds_the_model_in_the_original_variables() {
    for via in ["logz", "mean", "sample"] {
        let found = orthant_with(UNIQUE, ["solve", "-", "--via", via, "--json"]).exits(0).json();
        assert_eq!(found["model"], json!([-1, -2, -3, 4]));
        assert_eq!([&found["verdict"], &found["solver"]], ["sat", "sat"]);
        assert_eq!(found["certified"], true);
    }
}

#[test]
fn only_the_partition_function_certifies_that_there_is_no_model() {
    let solve = |via| orthant_with(UNSAT, ["solve", "-", "--via", via, "--draws", "10", "--json"]);
    let (by_z, by_samples) = (solve("logz").exits(0).json(), solve("sample").exits(0).json());
    assert_eq!([&by_z["verdict"], &by_samples["verdict"]], ["unsat", "unsat"]);
    assert_eq!([&by_z["certified"], &by_samples["certified"]], [true, false]);
    assert!((1.0 / 1024.0..1e-3).contains(&by_samples["error_probability"].as_f64().unwrap()));
    solve("mean").exits(3).says("needs a unique model");
}

#[test]
fn the_mean_says_when_there_are_several_models() {
    orthant(["solve", "fixtures/tiny.cnf", "--via", "mean"]).exits(3).says("has several");
}

#[test]
fn brackets_hold_the_thresholds_of_independent_unit_clauses() {
    let found = orthant_with("p cnf 2 2\n1 0\n2 0\n", ["tighten", "-", "--json"]).exits(0).json();
    // With narrow wells each variable is true with odds exp(4α).
    let half_of_the_mass = (1.0 + 2f64.sqrt()).ln() / 4.0;
    for (id, threshold) in [("A.4", half_of_the_mass), ("A.7", 0.05f64.atanh() / 2.0)] {
        let end = |end: &str| found["alpha"][id][end].as_str().unwrap().parse::<f64>().unwrap();
        assert!(end("lo") < 1.001 * threshold && 0.999 * threshold < end("hi"), "{found}");
        assert!(end("hi") < 1.1 * end("lo"), "{found}");
    }
    assert_eq!(found["alpha"]["A.4"]["paper"], "6");
    orthant_with(UNSAT, ["tighten", "-"]).exits(0).says("the end of the range searched");
}
