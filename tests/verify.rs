//! `orthant verify`.

mod common;

use common::{Scratch, orthant, orthant_with};

#[test]
fn a_certificate_is_tied_to_the_formulas_that_have_its_z() {
    let scratch = Scratch::new();
    let cnf = |clauses: &str| format!("p cnf 4 3\n{clauses}\n");
    let own = scratch.write("own.cnf", cnf("1 2 3 4 0\n-1 -2 0\n3 0"));
    let folder = scratch.path("out");
    orthant(["check", &own, "--certificate", &folder]).exits(0);
    for (clauses, code) in [
        ("3 3 0\n-2 -1 0\n1 2 1 3 4 0", 0),
        ("3 4 1 2 0\n-1 -2 0\n3 0", 1),
        ("1 2 3 4 0\n-1 2 0\n3 0", 1),
    ] {
        let other = scratch.write("other.cnf", cnf(clauses));
        let run = orthant(["verify", &folder, "--formula", &other]).exits(code);
        assert_eq!(run.stdout.contains("about another formula"), code == 1);
    }
}

#[test]
fn a_broken_file_is_invalid_and_a_missing_one_is_bad_input() {
    let whole = std::fs::read_to_string("fixtures/certificates/solver-lrat.json").unwrap();
    orthant_with(&whole, ["verify", "-"]).exits(0).says("is unsatisfiable");
    orthant_with(&whole[..whole.len() / 2], ["verify", "-"]).exits(1).says("not a well-formed");
    let later = whole.replace("\"version\":1", "\"version\":2");
    orthant_with(later, ["verify", "-"]).exits(1).says("unknown format version 2");
    orthant(["verify", "no-such-file.json"]).exits(2);
}
