//! Runs the commands that the manual and the help show.
//!
//! In a `console` block, a line that starts with `$ ` is run by `sh`. One page's commands run in
//! order, in a scratch copy of `fixtures/`, `proofs/` and `examples/`. A command must exit 0, unless
//! it ends with a comment such as `# exit 1`. The lines shown under it must be among those that it
//! prints, in the same order, and `…` stands for any text.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{Run, Scratch, orthant};
use rayon::prelude::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A command, and the lines that the manual shows under it.
struct Example {
    command: String,
    shown: Vec<String>,
}

fn examples_of(page: &str) -> Vec<Example> {
    let joined = page.replace("\\\n", " ");
    let blocks =
        joined.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("console"));
    let mut examples = Vec::new();
    for line in blocks.flat_map(str::lines).filter(|line| !line.trim().is_empty()) {
        match line.trim_start().strip_prefix("$ ") {
            Some(command) => examples.push(Example { command: command.into(), shown: Vec::new() }),
            None => examples.last_mut().expect("a command comes first").shown.push(line.into()),
        }
    }
    examples
}

/// Whether `shown` is the printed line, where `…` stands for any text.
fn matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == printed };
    let Some(tail) = printed.strip_prefix(start) else { return false };
    (0..=tail.len()).filter_map(|skipped| tail.get(skipped..)).any(|tail| matches(rest, tail))
}

/// The first line that is shown but was not printed after the ones before it.
fn first_missing<'a>(shown: &'a [String], printed: &str) -> Option<&'a String> {
    let mut printed = printed.lines().map(str::trim_end);
    let mut shown = shown.iter().filter(|line| line.trim() != "…");
    shown.find(|line| !printed.any(|candidate| matches(line.trim_end(), candidate)))
}

fn run_in_order(source: &str, examples: &[Example]) {
    let scratch = Scratch::new();
    let folders = ["fixtures", "proofs", "examples"].map(|name| Path::new(ROOT).join(name));
    let folders = folders.iter().filter(|folder| folder.exists());
    assert!(
        Command::new("cp")
            .arg("-R")
            .args(folders)
            .arg(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
    let binary = Path::new(env!("CARGO_BIN_EXE_orthant")).parent().unwrap();
    let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
    for Example { command: line, shown } in examples {
        let expected =
            line.rsplit_once("# exit ").map_or(0, |(_, code)| code[..1].parse().unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1\n{line}")])
            .current_dir(scratch.path(""))
            .env("PATH", &path);
        let run = Run::from(shell.output().unwrap());
        assert_eq!(run.code, expected, "{source}: {line}\n{}", run.stdout);
        assert_eq!(first_missing(shown, &run.stdout), None, "{source}: {line}\n{}", run.stdout);
    }
}

#[test]
fn every_command_in_the_manual_does_what_it_shows() {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> =
        docs.filter(|path| path.extension().is_some_and(|e| e == "md")).collect();
    pages.push(Path::new(ROOT).join("README.md"));
    let run = |page: &Path| {
        let examples = examples_of(&fs::read_to_string(page).unwrap());
        run_in_order(&page.display().to_string(), &examples);
        examples.len()
    };
    assert!(pages.par_iter().map(|page| run(page)).sum::<usize>() > 0);
}

#[test]
fn every_help_has_an_example() {
    let help = orthant(["-h"]).exits(0).stdout;
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|&name| !name.is_empty() && name != "help").collect();
    assert!(names.contains(&"check"));
    for name in names {
        let help = orthant([name, "--help"]).exits(0).stdout;
        let is_example =
            |line: &str| !line.starts_with("Usage:") && line.contains(&format!("orthant {name}"));
        assert!(help.lines().any(is_example), "`orthant {name} --help` has no example");
    }
}
