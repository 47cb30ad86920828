//! `orthant-verify`.

use std::io::Write;
use std::process::{Command, Stdio};

const REFUTATION: &str = r#"{"format": "orthant-certificate", "version": 1, "content": {"solver": {
    "formula": {"variables": 1, "clauses": [[1], [-1]]}, "answer": {"lrat": "3 0 1 2 0"}}}}"#;

/// The exit code and the output.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orthant-verify"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn prints_the_statement() {
    let line = "-: valid: the formula of 1 variables and 2 clauses is unsatisfiable\n";
    let from_windows = format!("\u{feff}{}\r\n", REFUTATION.replace('\n', "\r\n"));
    assert_eq!(run(&[], REFUTATION), (0, line.into()));
    assert_eq!(run(&["-"], from_windows), (0, line.into()));
}

#[test]
fn says_why_a_file_is_invalid() {
    let with_hole = REFUTATION.replace("1 2 0", "1 0");
    for (input, reason) in [
        (with_hole.as_bytes(), "the hints reach no conflict"),
        (&REFUTATION.as_bytes()[..50], "not a well-formed certificate"),
        (b"", "not a well-formed certificate"),
        (b"\x1f\x8b\x08", "decompress the file"),
    ] {
        let (code, output) = run(&[], input);
        assert_eq!(code, 1);
        assert!(output.starts_with("-: INVALID: ") && output.contains(reason), "{output}");
    }
}

#[test]
fn the_worst_file_decides_the_exit_code() {
    let (code, output) = run(&["Cargo.toml", "-"], REFUTATION);
    assert_eq!((code, output.lines().count()), (1, 2));
    let (code, output) = run(&["no-such-file.json", "Cargo.toml", "-"], REFUTATION);
    assert_eq!((code, output.lines().count()), (2, 3));
}

#[test]
fn a_file_cannot_forge_a_line() {
    let (code, output) = run(&[], r#"{"x\n-: valid: \u001b[2K": 0}"#);
    assert_eq!(code, 1);
    assert!(output.contains("valid") && !output.trim_end().contains(char::is_control), "{output}");
}
