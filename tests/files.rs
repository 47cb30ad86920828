//! What holds for every command: how files are written, closed pipes, signals and limits.
#![cfg(unix)]

mod common;

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::{Run, Scratch};
use orthant::cnf::generate;

const FORMULA: &str = "p cnf 3 2\n1 -2 0\n2 3 0\n";
const CLAIMS: &str = "claim small: forall real x in [0, 1]: x <= 2\n";
/// Long enough for anything here on a busy machine, and far shorter than a run that is not stopped.
const PATIENCE: Duration = Duration::from_secs(60);

fn wait_until(mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if is_done() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    false
}

/// A process that a failing test does not leave running.
struct Started(Child);

impl Started {
    fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    fn ends(&mut self) -> std::process::ExitStatus {
        assert!(wait_until(|| self.0.try_wait().unwrap().is_some()), "it did not end");
        self.0.wait().unwrap()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

/// Starts a command line after a line of shell, which may set limits or ignore signals.
fn start_after(scratch: &Scratch, prelude: &str, line: &str) -> Started {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prelude}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_orthant")]);
    shell.args(line.split(' ')).current_dir(scratch.path(""));
    Started(
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(),
    )
}

/// Runs a command line that prints little, with at most a gigabyte of data and [`PATIENCE`].
fn run_capped(scratch: &Scratch, line: &str) -> Run {
    let mut started = start_after(scratch, "ulimit -d 1000000", &format!("{line} --jobs 1"));
    let status = started.ends();
    let mut output = std::process::Output { status, stdout: Vec::new(), stderr: Vec::new() };
    started.0.stdout.take().unwrap().read_to_end(&mut output.stdout).unwrap();
    started.0.stderr.take().unwrap().read_to_end(&mut output.stderr).unwrap();
    output.into()
}

fn make_fifo(scratch: &Scratch, name: &str) {
    assert!(Command::new("mkfifo").arg(scratch.path(name)).status().unwrap().success());
}

#[test]
fn no_command_replaces_an_input_under_any_name() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    let commands = [
        (FORMULA, "poly input --output"),
        (FORMULA, "sample input --count 1 --output"),
        (FORMULA, "tighten input --html"),
        (FORMULA, "logz input --resume --output"),
        (CLAIMS, "audit input --html"),
        (CLAIMS, "audit input --errata"),
        ("x1^2", "sample --vars 1 --degree 3 --count 1 --theta-file input --output"),
        ("x1^2", "efficiency --vars 1 --degree 3 --theta-file input --html"),
        (r#"{"coefficients": {}}"#, "check a.cnf --poly input --html"),
        ("", "check a.cnf --baseline input --html"),
        ("", "report input --html"),
    ];
    let input = scratch.write("input", "");
    std::os::unix::fs::symlink("input", scratch.path("soft")).unwrap();
    std::fs::hard_link(&input, scratch.path("hard")).unwrap();
    for (content, command) in commands {
        scratch.write("input", content);
        for name in ["input", "./input", "soft", "hard"] {
            scratch.run(&format!("{command} {name}")).exits(2).says("overwrite an input");
        }
        assert_eq!(scratch.read("input"), content);
    }

    let stdin = std::fs::File::open(&input).unwrap();
    let redirected = scratch.command("audit - --html input").stdin(stdin).output().unwrap();
    Run::from(redirected).exits(2).says("overwrite an input");
    std::fs::create_dir(scratch.path("ledger")).unwrap();
    std::os::unix::fs::symlink("../input", scratch.path("ledger/a.claims")).unwrap();
    scratch.run("audit ledger --html input").exits(2).says("overwrite an input");
}

#[test]
fn formulas_and_claims_are_replaced_by_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    for (name, content) in [("b.cnf", FORMULA), ("bare", FORMULA), ("b.claims", CLAIMS)] {
        scratch.write(name, content);
        for command in ["poly a.cnf", "sample a.cnf --count 1"] {
            scratch.run(&format!("{command} --output {name}")).exits(2).says("would overwrite");
        }
        assert_eq!(scratch.read(name), content);
    }
    scratch.run("generate chain --vars 3 --output b.claims").exits(2);
    scratch.run("generate chain --vars 3 --output b.cnf").exits(0);
    scratch.run("audit b.claims --html same --errata ./same").exits(2).says("two options");
    for _ in 0..2 {
        scratch.run("poly a.cnf --output polynomial.txt").exits(0);
    }
}

#[test]
fn neither_a_read_only_file_nor_the_file_behind_standard_output_is_replaced() {
    let scratch = Scratch::new();
    let path = scratch.write("log", "earlier\n");
    let log = std::fs::File::options().append(true).open(&path).unwrap();
    let mut appending = scratch.command("generate chain --vars 2 --output /dev/stdout");
    Run::from(appending.stdout(log).output().unwrap()).exits(0);
    assert_eq!(scratch.read("log"), "earlier\np cnf 2 0\n");

    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    scratch.run("generate chain --vars 3 --output log").exits(2).says("read-only");
}

#[test]
fn a_name_decides_the_compression() {
    let scratch = Scratch::new();
    scratch.run("generate chain --vars 5 --output f.cnf").exits(0);
    let plain = scratch.run("poly f.cnf").exits(0).stdout;
    for extension in ["gz", "xz", "bz2", "zst"] {
        scratch.run(&format!("generate chain --vars 5 --output f.cnf.{extension}")).exits(0);
        assert_eq!(scratch.run(&format!("poly f.cnf.{extension}")).exits(0).stdout, plain);
    }
    scratch.run("logz f.cnf --output r.jsonl.gz").exits(2).says("cannot be compressed");
    scratch.run("logz f.cnf --output r.jsonl").exits(0);
    scratch.run("report r.jsonl --output r.jsonl.gz").exits(0);
    scratch.run("report r.jsonl.gz").exits(0).says("1 decided");
}

#[test]
fn a_closed_pipe_changes_neither_the_files_nor_the_exit_code() {
    let scratch = Scratch::new();
    let unread = |line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::from(scratch.command(line).stdout(writer).output().unwrap())
    };
    for seed in 0..5 {
        scratch.write(&format!("in/{seed}.cnf"), generate::chain(5, seed).to_string());
    }
    let checked = unread("check in --output r.jsonl --html p.html --certificate out").exits(0);
    assert_eq!(checked.stderr, "");
    assert_eq!(scratch.read("r.jsonl").lines().count(), 5);
    assert!(scratch.read("p.html").contains("4.cnf"));

    scratch.write("out/z.json", "{}");
    unread("verify out").exits(1);
    scratch.write("last.claims", format!("{CLAIMS}claim wrong: 2 <= 1\n"));
    unread("prove --file last.claims").exits(1);
    unread("sample in/0.cnf --count 1e12").exits(0);
}

#[test]
fn a_signal_leaves_no_draft_and_is_ignored_under_nohup() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    scratch.write("out/draws.csv", "old");
    for (name, number) in [("HUP", 1), ("TERM", 15)] {
        let line = "sample a.cnf --count 1e12 --output out/draws.csv --jobs 1";
        let mut started = start_after(&scratch, "trap '' INT", line);
        assert!(wait_until(|| scratch.list("out").len() == 2));
        started.signal("INT");
        started.signal(name);
        // Whatever runs the tests may itself be under nohup.
        started.signal("TERM");
        assert!([Some(number), Some(15)].contains(&started.ends().signal()));
        assert_eq!(scratch.list("out"), ["draws.csv"]);
        assert_eq!(scratch.read("out/draws.csv"), "old");
    }
}

#[test]
fn a_signal_ends_the_solver_and_removes_its_folder() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    make_fifo(&scratch, "alive");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    // The pipe stays open for as long as the solver's child lives, and says if that ends by itself.
    scratch.write("solver", "(/bin/sleep 60; echo survived) > alive &\nwait\n");
    let line = "check a.cnf --solver /bin/sh --solver-arg solver";
    let mut started = start_after(&scratch, "export TMPDIR=\"$PWD/tmp\" PATH=/nowhere", line);
    let alive = std::fs::File::open(scratch.path("alive")).unwrap();
    assert_eq!(scratch.list("tmp").len(), 1);
    started.signal("TERM");
    assert_eq!(started.ends().signal(), Some(15));
    assert_eq!(std::io::read_to_string(alive).unwrap(), "");
    assert!(scratch.list("tmp").is_empty());
}

#[test]
fn what_cannot_fit_the_limits_is_refused_at_once() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    scratch.write("wide.cnf", "p cnf 30000000 1\n1 0\n");
    for weight in ["--beta 1e20000", "--alpha 1e-20000"] {
        run_capped(&scratch, &format!("check a.cnf {weight}")).exits(2).says("limit of 1e1000");
    }
    for line in ["check wide.cnf", "mean wide.cnf", "poly wide.cnf", "generate random --vars 2e7"] {
        run_capped(&scratch, &format!("{line} --memory 64M")).exits(3).says("memory limit");
    }
}

#[test]
fn compressed_text_is_not_read_past_the_limits() {
    let scratch = Scratch::new();
    scratch.write("a.cnf", FORMULA);
    let path = scratch.path("spaces.zst");
    orthant_io::output::write(path.as_ref(), |file| file.write_all(&[b' '; 1 << 20])).unwrap();
    // Archives can be joined: this one holds two gigabytes.
    scratch.write("spaces.zst", std::fs::read(&path).unwrap().repeat(2048));
    for command in ["audit", "prove --file", "fisher --vars 1 --degree 1 --theta-file"] {
        run_capped(&scratch, &format!("{command} spaces.zst --memory 16M"))
            .exits(3)
            .says("memory limit");
    }
    for command in ["audit", "report", "check a.cnf --baseline"] {
        run_capped(&scratch, &format!("{command} spaces.zst")).exits(2).says("limit of");
    }
    for command in ["verify", "check a.cnf --poly", "fit --degree 3"] {
        let run = run_capped(&scratch, &format!("{command} spaces.zst --memory 16M --timeout 1"));
        assert!([2, 3].contains(&run.code), "{command}: {run:?}");
    }
}

#[test]
fn work_that_never_looks_at_its_budget_is_ended_without_a_partial_file() {
    let scratch = Scratch::new();
    let power = "norm --poly (x1+x2+x3+x4+x5+x6+x7+x8+x9)^12 --timeout 0.1";
    assert!([2, 3].contains(&run_capped(&scratch, power).code));
    let line = "generate pigeonhole --holes 400 --output f.cnf.xz --timeout 0.1";
    run_capped(&scratch, line).exits(3).says("time limit");
    assert!(scratch.list("").is_empty());
}

#[test]
fn an_idle_pipe_costs_only_its_own_result() {
    let scratch = Scratch::new();
    scratch.write("in/a.cnf", FORMULA);
    make_fifo(&scratch, "in/b.cnf");
    scratch.write("in/c.cnf", FORMULA);
    run_capped(&scratch, "mean in/b.cnf --timeout 0.1").exits(3).says("time limit");
    run_capped(&scratch, "logz in --timeout 2 --output r.jsonl")
        .exits(3)
        .says("2 decided, 1 undecided");
    assert_eq!(scratch.read("r.jsonl").lines().count(), 3);
}

#[test]
fn a_slow_reader_is_not_a_timeout() {
    let scratch = Scratch::new();
    let mut started = start_after(&scratch, ":", "generate chain --vars 20000 --timeout 0.5");
    std::thread::sleep(Duration::from_secs(2));
    let text = std::io::read_to_string(started.0.stdout.take().unwrap()).unwrap();
    assert!(started.ends().success());
    assert_eq!(text.lines().count(), 19_999);
}

#[test]
fn weighted_formulas_are_refused() {
    let scratch = Scratch::new();
    scratch.write("soft.wcnf", "7 1 -2 0\n4 2 0\n");
    scratch.write("hard.txt", "7 1 -2 0\nh 2 0\n");
    for line in ["soft.wcnf", "soft.wcnf --ignore-header", "hard.txt --ignore-header"] {
        scratch.run(&format!("check {line}")).exits(2).says("this is WCNF");
    }
    // Under another name, nothing but a note can tell weights from literals.
    scratch.write("soft.txt", scratch.read("soft.wcnf"));
    scratch.run("poly soft.txt --ignore-header").exits(0).says("if it is a weight");
    scratch.write("plain.wcnf", FORMULA);
    scratch.run("poly plain.wcnf").exits(0);
}

#[test]
fn the_formula_beside_a_proof_has_no_repeated_literal() {
    let scratch = Scratch::new();
    scratch.write("f.cnf", "p cnf 2 3\n2 1 2 0\n-1 -1 0\n-2 0\n");
    scratch.run("check f.cnf --proofs out").exits(0);
    assert_eq!(scratch.read("out/f.cnf"), "p cnf 2 3\n2 1 0\n-1 0\n-2 0\n");
}
