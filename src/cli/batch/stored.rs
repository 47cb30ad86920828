//! Reads files of results.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::entry::{Entry, Outcome, Record};
use super::facts::{Facts, Kind};
use super::stamp::{FORMAT, Stamp};
use crate::cli::{Status, console};
use crate::report::check::Report;
use crate::report::logz::LogZReport;
use crate::report::tighten::TightenReport;
use orthant_io::input;

/// The most text from the end of one result to the end of the next. The longest number of models
/// has 15 million digits.
const MAX_LINE_BYTES: usize = 32 << 20;
/// How every line that a batch writes begins.
const LINE_START: &[u8] = br#"{"file":""#;

/// A line of a results file, of any command.
#[derive(Clone, Deserialize)]
pub struct Stored {
    pub file: String,
    pub batch: Option<Stamp>,
    error: Option<String>,
    undecided: Option<String>,
    #[serde(default)]
    notes: Vec<String>,
    /// The line itself, so that copying it keeps even the fields that this release does not know.
    #[serde(skip)]
    text: String,
}

impl Stored {
    fn parse(line: &[u8]) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            batch: Option<Version>,
        }
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        ensure!(line.starts_with(b"{"), "not a JSON object");
        let text = str::from_utf8(line)?;
        // The version goes first, since nothing else need have its present form.
        if let Some(Version { format }) = serde_json::from_str::<Versioned>(text)?.batch {
            ensure!(format <= FORMAT, "format {format} needs a later release");
        }
        let mut stored: Self = serde_json::from_str(text)?;
        stored.text = text.into();
        stored.batch.iter_mut().for_each(Stamp::upgrade);
        Ok(stored)
    }

    /// Reads every line, and passes over what a killed run or a crashed machine left unfinished.
    pub fn read_all(source: impl Read) -> anyhow::Result<Vec<Self>> {
        let mut source = BufReader::new(input::text(source)).take(MAX_LINE_BYTES as u64);
        let mut line = Vec::new();
        let mut all = Vec::new();
        for number in 1u64.. {
            line.clear();
            if source.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let mebibytes = MAX_LINE_BYTES >> 20;
            ensure!(
                source.limit() > 0,
                "line {number}: no result within the limit of {mebibytes} MiB"
            );
            if is_unfinished(&line) {
                continue;
            }
            let stored = Self::parse(trimmed(&line));
            all.push(stored.with_context(|| format!("line {number} is not a result"))?);
            source.set_limit(MAX_LINE_BYTES as u64);
            // The limit on time is for each result, since they may be coming from a long batch.
            console::WATCHDOG.rewind();
        }
        Ok(all)
    }

    pub fn read_file(path: &Path) -> anyhow::Result<Vec<Self>> {
        let read = || {
            let is_directory = path != Path::new("-") && path.is_dir();
            ensure!(!is_directory, "a directory, where a file of results (*.jsonl) is needed");
            Self::read_all(input::open(path)?)
        };
        read().with_context(|| input::name(path))
    }

    pub fn write(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        writeln!(sink, "{}", self.text)
    }

    /// Takes the result out of the list of inputs that it was made in.
    pub fn forget_position(&mut self) -> serde_json::Result<()> {
        if self.batch.as_mut().and_then(|stamp| stamp.position.take()).is_some() {
            let mut fields: serde_json::Value = serde_json::from_str(&self.text)?;
            fields["batch"]["position"].take();
            self.text = fields.to_string();
        }
        Ok(())
    }

    /// The options that it was made with, as far as they are known.
    pub fn options(&self) -> &str {
        self.batch.as_ref().map_or("", |stamp| &stamp.options)
    }

    /// Whether it is a result, and not just the reason for having none.
    pub fn has_record(&self) -> bool {
        self.error.is_none() && self.undecided.is_none()
    }

    pub fn record<R: DeserializeOwned>(&self) -> serde_json::Result<R> {
        serde_json::from_str(&self.text)
    }

    /// Whether the command that makes `R` wrote it, or could have.
    pub fn is_of<R: Kind + DeserializeOwned>(&self) -> bool {
        match &self.batch {
            Some(stamp) => stamp.command == R::COMMAND,
            None => !self.has_record() || self.record::<R>().is_ok(),
        }
    }

    /// What it has established, whichever command wrote it.
    pub fn facts(&self) -> anyhow::Result<Facts> {
        let facts = if !self.has_record() {
            Ok(Facts::default())
        } else if self.is_of::<Report>() {
            self.record().map(|record: Report| record.facts())
        } else if self.is_of::<LogZReport>() {
            self.record().map(|record: LogZReport| record.facts())
        } else {
            self.record().map(|record: TightenReport| record.facts())
        };
        facts.with_context(|| {
            format!("the line for {} is no result of `check`, `logz` or `tighten`", self.file)
        })
    }

    pub fn into_entry<R: Record>(self) -> anyhow::Result<Entry<R>> {
        let stamped = self.batch.as_ref().map(|stamp| stamp.status);
        let (status, outcome) = match (&self.error, &self.undecided) {
            (Some(reason), _) => {
                (stamped.unwrap_or(Status::BadInput), Outcome::Failed(reason.clone()))
            }
            (_, Some(reason)) => (Status::Undecided, Outcome::Stopped(reason.clone())),
            _ => {
                let record: R =
                    self.record().with_context(|| format!("the result for {}", self.file))?;
                (record.status().max(stamped.unwrap_or(Status::Holds)), Outcome::Done(record))
            }
        };
        let Self { file, notes, batch, .. } = self;
        Ok(Entry { file, outcome, notes, status, stamp: batch, shows_stamp: true })
    }
}

/// A line without its spaces, and without the zero bytes that a file system leaves where it had
/// made room for data that never came.
fn trimmed(line: &[u8]) -> &[u8] {
    let is_text = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
    let end = line.iter().rposition(is_text).map_or(0, |last| last + 1);
    &line[line.iter().position(is_text).unwrap_or(0)..end]
}

/// Whether a line is blank, or is the start of a result whose end was never written.
pub fn is_unfinished(line: &[u8]) -> bool {
    let text = trimmed(line);
    let was_cut = !line.ends_with(b"\n") || line.contains(&0);
    let starts_result = text.iter().zip(LINE_START).all(|(a, b)| a == b);
    text.is_empty()
        || was_cut && starts_result && serde_json::from_slice::<IgnoredAny>(text).is_err()
}
