//! The options that every command shares, and the way that it ends.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::console;
use crate::audit::Verdict;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, parse_rational};
use orthant_partition::PartitionError;
use orthant_sat as sat;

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
    /// Memory allowed for each input, such as 512M or 2G; a plain number is in MiB
    #[arg(long, global = true, value_name = "SIZE", default_value = "8G", value_parser = bytes, alias = "memory-limit")]
    pub memory: usize,
    /// Seed of the random numbers
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Context {
    /// The limits for one input, counted from now.
    pub fn budget(&self) -> Budget {
        self.budget_within(&Budget::unlimited())
    }

    pub fn budget_within(&self, outer: &Budget) -> Budget {
        outer.with_timeout(self.timeout).with_memory(self.memory)
    }

    /// Prints a result as text, or as JSON with the notes that were given since the last result.
    pub fn print(&self, result: &(impl Serialize + Display)) -> io::Result<()> {
        let result = Noted::new(result);
        let text = match self.json {
            true => serde_json::to_string(&result)?,
            false => console::plain_lines(result.result.to_string().trim_end()),
        };
        console::print(&(text + "\n"))
    }
}

/// A result with the field `notes`.
#[derive(Serialize)]
pub struct Noted<T> {
    #[serde(flatten)]
    result: T,
    notes: Vec<String>,
}

impl<T> Noted<T> {
    /// Adds the notes that were given since the last result.
    pub fn new(result: T) -> Self {
        Self { result, notes: console::take_notes() }
    }
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = parse_rational(text)?;
    anyhow::ensure!(seconds >= 0, "a timeout cannot be negative");
    Ok(Duration::try_from_secs_f64(Interval::from(&seconds).hi()).unwrap_or(Duration::MAX))
}

fn bytes(text: &str) -> anyhow::Result<usize> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let shift: u32 = match text[number.len()..].to_lowercase().as_str() {
        "b" => 0,
        "k" | "kb" | "kib" => 10,
        "" | "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => anyhow::bail!("expected a size such as 512M or 2G"),
    };
    let size = parse_rational(number)? << shift;
    anyhow::ensure!(size > 0, "a memory limit must be positive");
    Ok(Interval::from(&size).hi() as usize)
}

/// How a command ends. A batch ends with the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Holds,
    Undecided,
    Refuted,
    BadInput,
}

impl Status {
    pub fn undecided_if(is_undecided: bool) -> Self {
        if is_undecided { Self::Undecided } else { Self::Holds }
    }

    /// How an error ends its input.
    pub fn of(error: &anyhow::Error) -> Self {
        let is_false_model = |cause: &(dyn std::error::Error + 'static)| {
            matches!(cause.downcast_ref(), Some(sat::Error::FalseModel))
        };
        let is_limit = |cause: &(dyn std::error::Error + 'static)| {
            cause.is::<Limit>() || cause.downcast_ref().and_then(Limit::of_io).is_some()
        };
        if error.chain().any(is_limit) {
            Self::Undecided
        } else if error.chain().any(is_false_model)
            || matches!(error.downcast_ref(), Some(PartitionError::Disagreement { .. }))
        {
            Self::Refuted
        } else {
            Self::BadInput
        }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds | Verdict::NotApplicable => Self::Holds,
            Verdict::Undecided => Self::Undecided,
            Verdict::Fails => Self::Refuted,
        }
    }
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
