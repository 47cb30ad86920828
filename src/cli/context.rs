//! The options that every command shares, and the way that it ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use serde::Serialize;

use crate::budget::Budget;
use crate::number::{Interval, parse_rational};

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Context {
    /// Print one JSON object per line
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Time allowed for each input
    #[arg(long, global = true, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
    /// Seed of the random numbers
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Context {
    /// The limits for one input, counted from now.
    pub fn budget(&self) -> Budget {
        Budget::unlimited().with_timeout(self.timeout)
    }

    /// Prints a result as JSON or as text, with a final newline.
    pub fn print(&self, result: &(impl Serialize + Display)) -> io::Result<()> {
        let line = if self.json { serde_json::to_string(result)? } else { result.to_string() };
        writeln!(io::stdout().lock(), "{}", line.trim_end())
    }
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = parse_rational(text)?;
    anyhow::ensure!(seconds >= 0, "a timeout cannot be negative");
    Ok(Duration::try_from_secs_f64(Interval::from(&seconds).hi()).unwrap_or(Duration::MAX))
}

/// How a command ends. A batch ends with the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Holds,
    Undecided,
    Refuted,
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Holds => 0,
            Status::Refuted => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
        })
    }
}
