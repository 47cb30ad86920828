//! Runs Coq's programs.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use orthant_io::cleanup::ScratchFolder;
use orthant_io::process::Process;
use orthant_numeric::budget::{Budget, Limit};
use wait_timeout::ChildExt;

/// How often the deadline is looked at while Coq runs.
const TICK: Duration = Duration::from_millis(100);

/// Why Coq has not confirmed a theorem.
#[derive(Debug, thiserror::Error)]
pub enum CoqError {
    /// Coq is not installed.
    #[error("`{0}` could not be run ({1}); the proofs need Coq 8.16 with Coquelicot and Interval")]
    Missing(&'static str, io::Error),
    /// Coq reported an error, which may be that a library is missing.
    #[error("Coq stopped with an error:\n{0}")]
    Rejected(String),
    /// The theorems rest on something that the libraries do not assume.
    #[error("the theorems assume {0}")]
    Assumption(String),
    /// The time ran out.
    #[error("Coq did not finish")]
    Limit(#[from] Limit),
    /// The folder for the build could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs a program in `folder`, and returns what it prints.
pub fn run(
    program: &'static str,
    arguments: &[&str],
    folder: &Path,
    budget: &Budget,
) -> Result<String, CoqError> {
    // Files, unlike pipes, cannot fill up while we wait.
    let scratch = ScratchFolder::new()?;
    let printed = scratch.path().join("stdout");
    let errors = scratch.path().join("stderr");
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(File::create(&printed)?)
        .stderr(File::create(&errors)?);
    let mut process =
        Process::start(&mut command).map_err(|error| CoqError::Missing(program, error))?;
    loop {
        match process.child.wait_timeout(TICK)? {
            Some(status) if status.success() => return Ok(fs::read_to_string(printed)?),
            Some(_) => return Err(CoqError::Rejected(fs::read_to_string(errors)?.trim().into())),
            None => {}
        }
        budget.check_time()?;
    }
}
