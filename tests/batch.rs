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

#[test]
fn results_keep_their_order_for_any_number_of_threads() {
    let scratch = formulas();
    scratch.write("in/f3.cnf", "p cnf 1 1\n2 0\n");
    let [one, four] =
        ["1", "4"].map(|jobs| scratch.run(&format!("check in --json --jobs {jobs}")).exits(2));
    assert_eq!(one.stdout, four.stdout);
    assert_eq!(one.lines().len(), 12);
    for (i, result) in (1..).zip(one.lines()) {
        assert_eq!(result["file"], format!("in/f{i}.cnf"));
        assert_eq!(result["error"].is_string(), i == 3);
    }
    scratch.run("check in").exits(2).says("11 decided, 1 with an error").says("least log₁₀ slack");
}

#[test]
fn the_summary_names_the_least_slack() {
    let scratch = formulas();
    let slack = |result: &Value| {
        result["claims"][1]["log10_slack"].as_str().unwrap().parse::<f64>().unwrap()
    };
    let results = scratch.run("check in --json").exits(0).lines();
    let least = results.iter().min_by(|a, b| slack(a).total_cmp(&slack(b))).unwrap();
    let text = scratch.run("check in").exits(0).stdout;
    let row: Vec<_> =
        text.lines().find(|line| line.starts_with("A.2")).unwrap().split_whitespace().collect();
    assert_eq!(row[..5], ["A.2", "12", "0", "0", "0"]);
    assert!((0.999 * slack(least)..=slack(least)).contains(&row[5].parse::<f64>().unwrap()));
    assert_eq!(row[6], least["file"]);
}

#[test]
fn resuming_is_keyed_on_content_and_options() {
    let scratch = formulas();
    scratch.run("check in --output r.jsonl").exits(0);
    let whole = scratch.read("r.jsonl");
    scratch.run("check in --output r.jsonl").exits(2).says("--resume");
    assert_eq!(scratch.read("r.jsonl"), whole);

    let fifth_line_end = whole.match_indices('\n').nth(4).unwrap().0;
    scratch.write("r.jsonl", &whole[..fifth_line_end + 40]);
    scratch.run("check in --output r.jsonl --resume").exits(0).says("skipped 5 of 12");
    assert_eq!(scratch.read("r.jsonl"), whole);

    scratch.write("in/f1.cnf", format!("c the same clauses\n{}", scratch.read("in/f1.cnf")));
    scratch.write("in/f2.cnf", generate::pigeonhole(2).to_string());
    scratch.run("check in --output r.jsonl --resume").exits(0).says("skipped 11 of 12");
    for options in ["--alpha 30", "--tol 1", "--solver none", "--proofs out"] {
        let again = scratch.run(&format!("check in --output r.jsonl --resume {options}"));
        assert!(again.code < 2 && !again.stderr.contains("skipped"), "{options}: {again:?}");
    }
    // Writing proofs changes no result, so those replace the first twelve.
    assert_eq!(scratch.read("r.jsonl").lines().count(), 4 * 12);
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
    scratch.run("check in --output r.jsonl --resume").exits(2).says("another run");
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.run("report r.jsonl").exits(3).says("missing 1 of 13");
    scratch.run("check in --output r.jsonl --resume").exits(0).says("skipped 12 of 12");
}

#[test]
fn an_undecided_input_is_tried_again_under_other_limits() {
    let scratch = formulas();
    scratch.run("check in --output r.jsonl --memory 100B").exits(3).says("12 undecided");
    scratch.run("report r.jsonl").exits(3);
    scratch.run("check in --output r.jsonl --resume").exits(0);
    scratch.run("report r.jsonl").exits(0).says("12 inputs: 12 decided");
}

#[test]
fn a_baseline_fails_on_changed_verdicts_and_disjoint_enclosures() {
    let scratch = formulas();
    scratch.write("old.jsonl", scratch.run("check in --json").exits(0).stdout);
    scratch.run("check in --baseline old.jsonl --tol inf --solver none").exits(0);
    scratch.run("check in --baseline old.jsonl --beta 1e9").exits(1).says("disjoint");
    scratch.write("in/f1.cnf", generate::pigeonhole(2).to_string());
    scratch
        .run("check in --baseline old.jsonl")
        .exits(1)
        .says(r#"partition changed from "sat" to "unsat""#);
    scratch.run("check in --baseline in/f1.cnf").exits(2).says("line 1");
}

#[test]
fn shards_merge_into_the_whole_batch() {
    let scratch = formulas();
    for shard in 1..=3 {
        scratch.run(&format!("check in --shard {shard}/3 --output {shard}.jsonl")).exits(0);
    }
    let whole = scratch.run("check in").exits(0).stdout;
    assert_eq!(scratch.run("report 3.jsonl 1.jsonl 2.jsonl").exits(0).stdout, whole);
    assert_eq!(
        scratch.run("report . 2.jsonl --output all.jsonl").exits(0).says("repeated").stdout,
        whole
    );
    assert_eq!(scratch.run("report all.jsonl").exits(0).stdout, whole);
    scratch.run("report 1.jsonl 3.jsonl").exits(3).says("missing 4 of 12").says("shard 2/3");
    scratch.run("report 1.jsonl --output all.jsonl").exits(2).says("exists");

    scratch
        .write("forged.jsonl", scratch.read("1.jsonl").replace(r#""models":""#, r#""models":"1"#));
    scratch.run("report all.jsonl forged.jsonl").exits(1).says("models changed");
    scratch.run("check in --shard 0/3").exits(2);
}

#[test]
fn report_reads_logz_too_but_does_not_mix_commands() {
    let scratch = formulas();
    let printed = scratch.run("logz in --output z.jsonl").exits(0).stdout;
    assert_eq!(scratch.run("report z.jsonl").exits(0).stdout, printed);
    scratch.run("check in --output c.jsonl --baseline z.jsonl").exits(0);
    scratch.run("report c.jsonl z.jsonl").exits(2).says("different commands");
    for command in ["check", "logz"] {
        let bare = scratch.run(&format!("{command} in --json")).stdout;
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
        let refused = scratch.run(&format!("check in --output r.jsonl {options}")).exits(2);
        assert!(refused.stdout.is_empty(), "{options}");
    }
    assert_eq!(scratch.read("in/f1.cnf"), before);
}

#[test]
fn resuming_makes_the_certificates_that_are_missing() {
    for command in ["check", "logz"] {
        let scratch = formulas();
        let resume = |options: &str| {
            let line = format!("{command} in/f1.cnf in/f2.cnf --output r.jsonl --resume{options}");
            let run = scratch.run(&line).exits(0);
            assert_eq!(scratch.read("r.jsonl").lines().count(), 2);
            run
        };
        resume("");
        assert!(!resume(" --certificate out").stderr.contains("skipped"));
        let certificates = scratch.list("out");
        assert_eq!(certificates.len(), 2);
        resume("").says("skipped 2 of 2");
        std::fs::remove_file(scratch.path(&format!("out/{}", certificates[1]))).unwrap();
        resume(" --certificate out").says("skipped 1 of 2");
        assert_eq!(scratch.list("out"), certificates);
        // What is left of a certificate may be the user's, so the new one gets another name.
        let whole = scratch.read(&format!("out/{}", certificates[0]));
        let whole_copy = || {
            let mut names = scratch.list("out").into_iter().map(|name| format!("out/{name}"));
            names.find(|name| scratch.read(name) == whole).expect("it is there")
        };
        for length in [0, whole.len() / 2] {
            scratch.write(&whole_copy(), &whole[..length]);
            resume(" --certificate out").says("skipped 1 of 2");
            assert!(scratch.read("r.jsonl").contains(&whole_copy()));
        }
    }
}

#[test]
fn resuming_passes_over_the_zeros_that_a_crash_leaves() {
    let scratch = formulas();
    let line = "logz in/f1.cnf in/f2.cnf --output r.jsonl --resume";
    scratch.run(line).exits(0);
    let whole = scratch.read("r.jsonl");
    let first = whole.lines().next().unwrap();
    for end in ["\n\0\0\0", "\n\0\0\0\n", "\0\0\0", "\n{\"file\":\"in/f\0\0\0"] {
        scratch.write("r.jsonl", format!("{first}{end}"));
        scratch.run(line).exits(0).says("skipped 1 of 2");
        assert_eq!(scratch.read("r.jsonl"), whole, "{end:?}");
    }
    scratch.write("r.jsonl", "\0\0someone else's data");
    scratch.run(line).exits(2).says("not a result");
    assert_eq!(scratch.read("r.jsonl"), "\0\0someone else's data");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_distinct() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = formulas();
    std::fs::create_dir(scratch.path("odd")).unwrap();
    for (from, name) in [("in/f1.cnf", b"\xe8.cnf"), ("in/f2.cnf", b"\xe9.cnf")] {
        let to = std::path::Path::new(&scratch.path("odd")).join(std::ffi::OsStr::from_bytes(name));
        std::fs::copy(scratch.path(from), to).unwrap();
    }
    scratch.run("logz odd --output r.jsonl").exits(0).says(r"odd/\xE9.cnf");
    scratch.run("report r.jsonl --baseline r.jsonl").exits(0).says("2 inputs: 2 decided");
}

#[test]
fn a_baseline_says_how_many_of_its_inputs_were_not_run() {
    let scratch = formulas();
    assert_eq!(scratch.run("logz in --output old.jsonl").exits(0).stderr, "");
    scratch
        .run("logz in/f1.cnf in/f2.cnf --baseline old.jsonl")
        .exits(0)
        .says("10 inputs of the baseline were not run");
    assert_eq!(scratch.run("report old.jsonl --baseline old.jsonl").exits(0).stderr, "");
}

#[test]
fn certificates_have_the_same_names_for_any_threads_and_shards() {
    let scratch = Scratch::new();
    for i in 1..=6 {
        // The first takes longest.
        scratch.write(&format!("in/{i}/f.cnf"), generate::random(15 - i, 40, 3, 1).to_string());
    }
    scratch.run("logz in --certificate one --jobs 1").exits(0);
    scratch.run("logz in --certificate many --jobs 3 --shard 2/2").exits(0);
    scratch.run("logz in --certificate many --jobs 3 --shard 1/2").exits(0);
    assert_eq!(scratch.list("one").len(), 6);
    assert_eq!(scratch.list("one"), scratch.list("many"));
    for name in scratch.list("one") {
        assert!(scratch.read(&format!("one/{name}")) == scratch.read(&format!("many/{name}")));
    }
}

#[test]
fn every_json_result_has_its_notes() {
    let scratch = Scratch::new();
    scratch.write("shown.cnf", "p cnf 2 1\nc p show 1 0\n1 2 0\n");
    scratch.write("plain.cnf", "p cnf 2 1\n1 2 0\n");
    let note = "shown.cnf: projection and weight lines are ignored";
    for command in ["check", "logz", "mean", "poly", "poly --stats", "solve"] {
        let run = scratch.run(&format!("{command} shown.cnf --json")).exits(0).says(note);
        assert_eq!(run.json()["notes"], serde_json::json!([note]), "{command}");
    }
    scratch.run("check plain.cnf shown.cnf plain.cnf --output r.jsonl").exits(0);
    let results = scratch.run("report r.jsonl --json").exits(0).lines();
    let count =
        |result: &Value| (result["file"].clone(), result["notes"].as_array().unwrap().len());
    for (file, notes) in results.iter().map(count) {
        assert_eq!(notes, usize::from(file == "shown.cnf"));
    }
}

#[test]
fn tighten_has_all_that_a_batch_has() {
    let scratch = Scratch::new();
    scratch.write("in/a.cnf", "p cnf 1 1\n1 0\n");
    scratch.write("in/b.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    scratch.run("tighten in --shard 1/2 --output 1.jsonl").exits(0);
    let whole =
        scratch.run("tighten in --output 1.jsonl --resume --html p.html --csv t.csv").exits(0);
    let whole = whole.says("skipped 1 of 2").says("2 inputs: 2 decided").says("(in/a.cnf)");
    assert!(scratch.read("t.csv").contains("alpha_A.7_lo"));
    let page = scratch.read("p.html");
    assert!(page.contains("<svg") && page.contains("Lemma A.7: the α"));

    let merged = scratch.run("report 1.jsonl --html q.html --baseline 1.jsonl").exits(0);
    assert_eq!(merged.stdout, whole.stdout);
    assert_eq!(scratch.read("q.html"), page);
    // With the clause twice, half of the α is enough.
    scratch.write("in/a.cnf", "p cnf 1 2\n1 0\n1 0\n");
    scratch.run("tighten in/a.cnf --baseline 1.jsonl").exits(1).says("A.7: α changed");

    scratch.run("mean in").exits(2).says("reads one file");
}
