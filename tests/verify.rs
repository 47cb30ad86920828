//! `orthant verify`.

mod common;

use std::fs;

use common::{Scratch, orthant, orthant_with};
use orthant::audit::verify::{Outcome, verify};
use orthant::budget::{Budget, Limit};
use orthant::certificate::solver::{Answer, Solver};
use orthant::certificate::{Certificate, Formula};
use orthant::checker;
use orthant_io::{input, output};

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
    let whole = fs::read_to_string("fixtures/certificates/solver-lrat.json").unwrap();
    orthant_with(&whole, ["verify", "-"]).exits(0).says("is unsatisfiable");
    orthant_with(&whole[..whole.len() / 2], ["verify", "-"]).exits(1).says("not a well-formed");
    let later = whole.replace("\"version\":1", "\"version\":99");
    orthant_with(later, ["verify", "-"]).exits(1).says("unknown format version 99");
    orthant(["verify", "no-such-file.json"]).exits(2);
}

/// A refutation whose replay takes many steps: every line derives the clause x again.
fn long_refutation(lines: usize) -> String {
    let mut proof: String = (3..lines).map(|id| format!("{id} 1 0 1 0\n")).collect();
    proof += &format!("{lines} 0 1 2 0");
    let formula = Formula { variables: 1, clauses: vec![vec![1], vec![-1]] };
    Certificate::Solver(Solver { formula, answer: Answer::Lrat(proof) }).to_json()
}

#[test]
fn a_spent_budget_stops_the_replay_of_every_kind() {
    for path in input::expand(&["fixtures/certificates".into()], "json") {
        let certificate = Certificate::from_json(&fs::read_to_string(&path).unwrap()).unwrap();
        let (budget, cancellation) = Budget::unlimited().cancellable();
        cancellation.stop_at(Limit::Memory);
        let outcome = verify(&certificate, None, &budget);
        // A model is checked in one pass over the formula, which needs no stopping.
        let is_model =
            matches!(certificate, Certificate::Solver(Solver { answer: Answer::Model(_), .. }));
        let is_stopped = matches!(outcome, Outcome::Undecided(Limit::Memory));
        assert!(is_stopped || is_model, "{path:?}: {outcome:?}");
    }
}

#[test]
fn a_replay_that_runs_out_of_time_is_undecided() {
    let text = long_refutation(1000);
    orthant_with(&text, ["verify", "-"]).exits(0);
    let late = orthant_with(&text, ["verify", "-", "--timeout", "0", "--json"]).exits(3).json();
    assert!(late["valid"].is_null());
    assert_eq!(late["reason"], "the time limit ended the replay");
}

#[test]
fn a_file_that_outgrows_the_memory_is_undecided_and_the_next_is_replayed() {
    let scratch = Scratch::new();
    let path = scratch.path("spaces.json.zst");
    output::write(path.as_ref(), |file| file.write_all(&vec![b' '; 1 << 20])).unwrap();
    // Frames of zstd may follow one another, so this is 1.5 GiB of spaces.
    fs::write(&path, fs::read(&path).unwrap().repeat(1536)).unwrap();
    let next = "fixtures/certificates/solver-lrat.json";
    let lines = orthant(["verify", &path, next, "--memory", "64M", "--json"]).exits(3).lines();
    assert_eq!(lines[0]["reason"], "the memory limit ended the replay");
    assert_eq!(lines[1]["valid"], true);
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let text = long_refutation(3).replace(",", ",\r\n");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        orthant_with(bytes, ["verify", "-"]).exits(0);
    }
    orthant_with(b"{\"\xe9\"", ["verify", "-"]).exits(1).says("not UTF-8");
}

#[test]
fn a_claim_of_version_1_is_upgraded_and_one_of_version_2_is_not() {
    let path = "fixtures/claims/version-1/limit.json";
    let old = fs::read_to_string(path).unwrap();
    let replay = |text: &str| checker::verify(&Certificate::from_json(text).unwrap());
    assert!(replay(&old).is_err(), "the fixture needs no upgrade");

    let scratch = Scratch::new();
    let run = orthant(["verify", path, "Cargo.toml", "--upgrade", &scratch.path("new")]).exits(1);
    assert_eq!(scratch.list("new"), ["limit.claim.json"]);
    let statement = replay(&scratch.read("new/limit.claim.json")).unwrap();
    run.says(&format!("valid: {statement}"));

    let relabelled = old.replace("\"version\":1", "\"version\":2");
    orthant_with(relabelled, ["verify", "-"]).exits(1).says("INVALID: step");
}
