//! The options that every command shares.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Context as _;
use serde::Serialize;

use super::console::{self, WATCHDOG};
use super::exit;
use super::status::Status;
use crate::limits::{self, Limits};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, parse_rational};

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
    pub fn limits(&self) -> Limits {
        Limits { timeout: self.timeout, memory: self.memory }
    }

    /// The limits for one input, counted from now. The program is ended if it overruns them.
    pub fn budget(&self) -> Budget {
        WATCHDOG.budget(self.limits())
    }

    /// Runs `task` on `0..count` side by side, each with a budget of its own, and lets `consume` take
    /// each index and result as they come. A task that overruns its limits has an error as its
    /// result, and is not waited for. This must be the last thing that a command does.
    pub fn for_each<T: Send>(
        &self,
        count: usize,
        task: impl Fn(usize, &Budget) -> T + Sync,
        consume: impl FnOnce(
            &mut dyn Iterator<Item = (usize, anyhow::Result<T>)>,
        ) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let _pause = WATCHDOG.pause();
        let explain = |(index, result): (usize, io::Result<T>)| match result {
            Err(error) if Limit::of_io(&error).is_some() => (index, Err(error).context("given up")),
            other => (index, other.map_err(Into::into)),
        };
        limits::for_each(count, self.limits(), task, |results| {
            let mut outcome = consume(&mut results.by_ref().map(explain));
            if let skipped @ 1.. = results.skipped() {
                console::error(format!(
                    "{skipped} of {count} inputs were not started, because an earlier one \
                     could not be stopped within --memory"
                ));
                outcome = outcome.map(|status| status.max(Status::Undecided));
            }
            if results.has_stragglers() { exit::with(outcome) } else { outcome }
        })?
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
