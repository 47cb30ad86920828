//! The checker alone, as a command. It prints the lines and exit codes of `orthant verify`.

#![forbid(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use orthant_checker::certificate::{Certificate, MAX_FILE_BYTES};

const HELP: &str = "\
Replays orthant's certificates, and prints the statement that each establishes.

Usage: orthant-verify [FILE]...

Each FILE is uncompressed JSON in UTF-8. With no FILE, or with -, standard input is read.
The exit code is 2 if some file cannot be read, or else 1 if some file is invalid, or else 0.";

/// The values are exit codes. A run ends with the largest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Valid = 0,
    Invalid = 1,
    Error = 2,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let status = run(&arguments).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn run(arguments: &[OsString]) -> io::Result<Status> {
    match arguments {
        [] => report("-".as_ref()),
        [only] if only == "--help" || only == "-h" => print(HELP).map(|()| Status::Valid),
        [only] if only == "--version" || only == "-V" => {
            print(concat!("orthant-verify ", env!("CARGO_PKG_VERSION"))).map(|()| Status::Valid)
        }
        files => files.iter().try_fold(Status::Valid, |worst, file| Ok(worst.max(report(file)?))),
    }
}

/// Replays one file, and prints one line about it.
fn report(file: &OsStr) -> io::Result<Status> {
    let (status, word, text) = match read(file).map(|bytes| replay(&bytes)) {
        Ok(Ok(statement)) => (Status::Valid, "valid", statement),
        Ok(Err(reason)) => (Status::Invalid, "INVALID", reason),
        Err(error) => (Status::Error, "error", error.to_string()),
    };
    // A rejected file's own text may appear in the reason, and must not pass for a line of ours.
    let line = format!("{}: {word}: {text}", file.display());
    print(&line.replace(char::is_control, " "))?;
    Ok(status)
}

fn read(file: &OsStr) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    if source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!("the text is beyond the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// The statement that is established, or the reason why none is.
fn replay(bytes: &[u8]) -> Result<String, String> {
    let text = str::from_utf8(bytes)
        .map_err(|_| "not UTF-8 text; decompress the file, or save it in that encoding")?;
    // Some editors begin a file with a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    let (certificate, version) = Certificate::from_json_with_version(text)
        .map_err(|error| format!("not a well-formed certificate: {error}"))?;
    match orthant_checker::verify(&certificate) {
        Ok(established) => Ok(established.to_string()),
        Err(invalid) if version == 1 && matches!(certificate, Certificate::Claim(_)) => {
            Err(format!("{invalid}; a claim of version 1 may need `orthant verify --upgrade DIR`"))
        }
        Err(invalid) => Err(invalid.to_string()),
    }
}

/// A reader that goes away, as `head` does, changes nothing: the exit code still covers every file.
fn print(line: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}
