//! Many formulas at once: order, results files, baselines, shards and reports.

mod common;

use std::process::Stdio;

use common::{Run, Scratch, command, orthant};
use orthant::cnf::generate;
use serde_json::Value;

/// A directory of satisfiable and unsatisfiable formulas, `in/f1.cnf` to `in/f12.cnf`.
fn formulas() -> Scratch {
    let scratch = Scratch::new();
    for i in 1..=12 {
        scratch
            .write(&format!("in/f{i}.cnf"), generate::random(12, 8 * i, 3, i as u64).to_string());
    }
    scratch
}

/// Runs a command line in the scratch directory.
fn run(scratch: &Scratch, line: &str) -> Run {
    command(line.split(' ')).current_dir(scratch.path("")).output().unwrap().into()
}

#[test]
fn results_keep_their_order_for_any_number_of_threads() {
    let scratch = formulas();
    scratch.write("in/f3.cnf", "p cnf 1 1\n2 0\n");
    let [one, four] =
        ["1", "4"].map(|jobs| run(&scratch, &format!("check in --json --jobs {jobs}")).exits(2));
    assert_eq!(one.stdout, four.stdout);
    assert_eq!(one.lines().len(), 12);
    for (i, result) in (1..).zip(one.lines()) {
        assert_eq!(result["file"], format!("in/f{i}.cnf"));
        assert_eq!(result["error"].is_string(), i == 3);
    }
    run(&scratch, "check in")
        .exits(2)
        .says("11 decided, 1 with an error")
        .says("least log₁₀ slack");
}

#[test]
fn the_summary_names_the_least_slack() {
    let scratch = formulas();
    let slack = |result: &Value| {
        result["claims"][1]["log10_slack"].as_str().unwrap().parse::<f64>().unwrap()
    };
    let results = run(&scratch, "check in --json").exits(0).lines();
    let least = results.iter().min_by(|a, b| slack(a).total_cmp(&slack(b))).unwrap();
    let text = run(&scratch, "check in").exits(0).stdout;
    let row: Vec<_> =
        text.lines().find(|line| line.starts_with("A.2")).unwrap().split_whitespace().collect();
    assert_eq!(row[..5], ["A.2", "12", "0", "0", "0"]);
    assert!((0.999 * slack(least)..=slack(least)).contains(&row[5].parse::<f64>().unwrap()));
    assert_eq!(row[6], least["file"]);
}

#[test]
fn resuming_is_keyed_on_content_and_options() {
    let scratch = formulas();
    run(&scratch, "check in --output r.jsonl").exits(0);
    let whole = scratch.read("r.jsonl");
    run(&scratch, "check in --output r.jsonl").exits(2).says("--resume");
    assert_eq!(scratch.read("r.jsonl"), whole);

    let fifth_line_end = whole.match_indices('\n').nth(4).unwrap().0;
    scratch.write("r.jsonl", &whole[..fifth_line_end + 40]);
    run(&scratch, "check in --output r.jsonl --resume").exits(0).says("skipped 5 of 12");
    assert_eq!(scratch.read("r.jsonl"), whole);

    scratch.write("in/f1.cnf", format!("c the same clauses\n{}", scratch.read("in/f1.cnf")));
    scratch.write("in/f2.cnf", generate::pigeonhole(2).to_string());
    run(&scratch, "check in --output r.jsonl --resume").exits(0).says("skipped 11 of 12");
    for options in ["--alpha 30", "--tol 1", "--solver none", "--proofs out"] {
        let again = run(&scratch, &format!("check in --output r.jsonl --resume {options}"));
        assert!(again.code < 2 && !again.stderr.contains("skipped"), "{options}: {again:?}");
    }
    assert_eq!(scratch.read("r.jsonl").lines().count(), 5 * 12);
}

#[test]
fn finished_results_survive_a_kill() {
    let scratch = formulas();
    // The last input is a pipe that never ends.
    let mut running = command(["check", "in", "-", "--output", "r.jsonl"]);
    let mut child = running
        .current_dir(scratch.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut printed =
        std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    assert!(printed.nth(11).is_some());
    run(&scratch, "check in --output r.jsonl --resume").exits(2).says("another run");
    child.kill().unwrap();
    child.wait().unwrap();
    run(&scratch, "report r.jsonl").exits(3).says("missing 1 of 13");
    run(&scratch, "check in --output r.jsonl --resume").exits(0).says("skipped 12 of 12");
}

#[test]
fn an_undecided_input_is_tried_again_under_other_limits() {
    let scratch = formulas();
    run(&scratch, "check in --output r.jsonl --memory 100B").exits(3).says("12 undecided");
    run(&scratch, "report r.jsonl").exits(3);
    run(&scratch, "check in --output r.jsonl --resume").exits(0);
    run(&scratch, "report r.jsonl").exits(0).says("12 inputs: 12 decided");
}

#[test]
fn a_baseline_fails_on_changed_verdicts_and_disjoint_enclosures() {
    let scratch = formulas();
    scratch.write("old.jsonl", run(&scratch, "check in --json").exits(0).stdout);
    run(&scratch, "check in --baseline old.jsonl --tol inf --solver none").exits(0);
    run(&scratch, "check in --baseline old.jsonl --beta 1e9").exits(1).says("disjoint");
    scratch.write("in/f1.cnf", generate::pigeonhole(2).to_string());
    run(&scratch, "check in --baseline old.jsonl")
        .exits(1)
        .says(r#"partition changed from "sat" to "unsat""#);
    run(&scratch, "check in --baseline in/f1.cnf").exits(2).says("line 1");
}

#[test]
fn shards_merge_into_the_whole_batch() {
    let scratch = formulas();
    for shard in 1..=3 {
        run(&scratch, &format!("check in --shard {shard}/3 --output {shard}.jsonl")).exits(0);
    }
    let whole = run(&scratch, "check in").exits(0).stdout;
    assert_eq!(run(&scratch, "report 3.jsonl 1.jsonl 2.jsonl").exits(0).stdout, whole);
    assert_eq!(
        run(&scratch, "report . 2.jsonl --output all.jsonl").exits(0).says("repeated").stdout,
        whole
    );
    assert_eq!(run(&scratch, "report all.jsonl").exits(0).stdout, whole);
    run(&scratch, "report 1.jsonl 3.jsonl").exits(3).says("missing 4 of 12").says("shard 2/3");
    run(&scratch, "report 1.jsonl --output all.jsonl").exits(2).says("exists");

    scratch
        .write("forged.jsonl", scratch.read("1.jsonl").replace(r#""models":""#, r#""models":"1"#));
    run(&scratch, "report all.jsonl forged.jsonl").exits(1).says("models changed");
    run(&scratch, "check in --shard 0/3").exits(2);
}

#[test]
fn report_reads_logz_too_but_does_not_mix_commands() {
    let scratch = formulas();
    let printed = run(&scratch, "logz in --output z.jsonl").exits(0).stdout;
    assert_eq!(run(&scratch, "report z.jsonl").exits(0).stdout, printed);
    run(&scratch, "check in --output c.jsonl --baseline z.jsonl").exits(0);
    run(&scratch, "report c.jsonl z.jsonl").exits(2).says("different commands");
    for command in ["check", "logz"] {
        let bare = run(&scratch, &format!("{command} in --json")).stdout;
        assert_eq!(common::orthant_with(&bare, ["report", "-", "--json"]).exits(0).stdout, bare);
    }
}

#[test]
fn the_first_format_of_results_still_opens() {
    orthant(["report", "fixtures/results-1.jsonl"]).exits(0).says("6 models");
    orthant(["check", "fixtures/tiny.cnf", "--baseline", "fixtures/results-1.jsonl"]).exits(0);
    let later = std::fs::read_to_string("fixtures/results-1.jsonl")
        .unwrap()
        .replace(r#""format":1"#, r#""format":2"#);
    common::orthant_with(later, ["report", "-"]).exits(2).says("later release");
}

#[cfg(unix)]
#[test]
fn file_names_stay_text_everywhere() {
    let scratch = Scratch::new();
    let names = ["=1+1.cnf", "<img src=x>\u{1b}[2J.cnf"];
    names.iter().for_each(|name| drop(scratch.write(name, include_str!("../fixtures/tiny.cnf"))));
    for names in [[names[1], names[0]], names] {
        let mut check =
            command([&["check", "--html", "r.html", "--csv", "r.csv"][..], &names].concat());
        let run = Run::from(check.current_dir(scratch.path("")).output().unwrap()).exits(0);
        assert!(!run.stdout.contains('\u{1b}'));
    }
    assert!(scratch.read("r.csv").contains("\n'=1+1.cnf,"));
    let page = scratch.read("r.html");
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
}

#[test]
fn a_report_replaces_no_data_and_is_refused_before_the_work() {
    let scratch = formulas();
    let before = scratch.read("in/f1.cnf");
    for options in ["--html in/f1.cnf", "--csv=in/f1.cnf", "--html r.jsonl", "--html no/page.html"]
    {
        let refused = run(&scratch, &format!("check in --output r.jsonl {options}")).exits(2);
        assert!(refused.stdout.is_empty(), "{options}");
    }
    assert_eq!(scratch.read("in/f1.cnf"), before);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (scratch, (reader, writer)) = (formulas(), std::io::pipe().unwrap());
    drop(reader);
    let output = command(["check", &scratch.path("in")]).stdout(writer).output().unwrap();
    assert_eq!(Run::from(output).exits(0).stderr, "");
}
