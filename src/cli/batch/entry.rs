//! What became of one input, and its line of JSON.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context as _;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::Record;
use super::stamp::{FORMAT, Stamp};
use crate::cli::Status;
use orthant_io::input;

pub enum Outcome<R> {
    Done(R),
    /// A limit struck before there was a result.
    Stopped(String),
    Failed(String),
}

pub struct Entry<R> {
    pub file: String,
    pub outcome: Outcome<R>,
    pub status: Status,
    pub(super) stamp: Option<Stamp>,
    pub(super) shows_stamp: bool,
}

impl<R: Record> Entry<R> {
    pub(super) fn new(
        path: &Path,
        result: anyhow::Result<R>,
        stamp: Stamp,
        shows_stamp: bool,
    ) -> Self {
        let (status, outcome) = match result {
            Ok(record) => (record.status(), Outcome::Done(record)),
            Err(error) => match (Status::of(&error), format!("{error:#}")) {
                (Status::Undecided, reason) => (Status::Undecided, Outcome::Stopped(reason)),
                (status, reason) => (status, Outcome::Failed(reason)),
            },
        };
        let stamp = Some(Stamp { status, ..stamp });
        Self { file: path.display().to_string(), outcome, status, stamp, shows_stamp }
    }

    pub fn record(&self) -> Option<&R> {
        if let Outcome::Done(record) = &self.outcome { Some(record) } else { None }
    }

    pub(super) fn to_stored(&self) -> Stored {
        let mut fields: Map<_, _> =
            serde_json::to_value(self).and_then(serde_json::from_value).expect("it is an object");
        fields.shift_remove("batch");
        Stored { file: self.file.clone(), fields, batch: self.stamp.clone() }
    }
}

#[derive(Serialize)]
struct Stamped<'a, T> {
    #[serde(flatten)]
    fields: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<&'a Stamp>,
}

impl<R: Record> Serialize for Entry<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let batch = self.stamp.as_ref().filter(|_| self.shows_stamp);
        let mut fields = vec![("file", self.file.as_str())];
        match &self.outcome {
            Outcome::Done(record) => {
                return Stamped { fields: record, batch }.serialize(serializer);
            }
            Outcome::Failed(reason) => fields.push(("error", reason)),
            Outcome::Stopped(reason) => {
                fields.extend(R::VERDICTS.iter().map(|&name| (name, "unknown")));
                fields.push(("undecided", reason));
            }
        }
        let fields: Map<_, _> =
            fields.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
        Stamped { fields, batch }.serialize(serializer)
    }
}

/// A line of a results file, of any command.
#[derive(Clone)]
pub struct Stored {
    pub file: String,
    /// All but `batch`.
    pub fields: Map<String, Value>,
    pub batch: Option<Stamp>,
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stamped { fields: &self.fields, batch: self.batch.as_ref() }.serialize(serializer)
    }
}

impl Stored {
    fn parse(line: &[u8]) -> anyhow::Result<Self> {
        let mut fields: Map<_, _> =
            serde_json::from_slice(line).ok().context("not a JSON object")?;
        let file = fields.get("file").and_then(Value::as_str).context("no field `file`")?.into();
        let batch = fields.shift_remove("batch");
        let format = batch.as_ref().and_then(|batch| batch["format"].as_u64()).unwrap_or(0);
        anyhow::ensure!(format <= u64::from(FORMAT), "format {format} needs a later release");
        Ok(Self { file, fields, batch: batch.map(Stamp::deserialize).transpose()? })
    }

    /// Reads every line. One that a killed run left unfinished, at the very end, is passed over.
    pub fn read_all(source: impl Read) -> anyhow::Result<Vec<Self>> {
        let (mut source, mut line) = (BufReader::new(input::text(source)), Vec::new());
        let mut all = Vec::new();
        for number in 1.. {
            line.clear();
            if source.read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let is_torn =
                !line.ends_with(b"\n") && line.iter().zip(br#"{"file":""#).all(|(a, b)| a == b);
            match Self::parse(&line) {
                Ok(stored) => all.push(stored),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) if is_torn && serde_json::from_slice::<Value>(&line).is_err() => {}
                Err(error) => return Err(error.context(format!("line {number} is not a result"))),
            }
        }
        Ok(all)
    }

    pub fn read_file(path: &Path) -> anyhow::Result<Vec<Self>> {
        let read = || Self::read_all(input::open(path)?);
        read().with_context(|| path.display().to_string())
    }

    pub fn write_all<'a>(
        all: impl IntoIterator<Item = &'a Self>,
        sink: &mut dyn io::Write,
    ) -> io::Result<()> {
        all.into_iter().try_for_each(|stored| writeln!(sink, "{}", serde_json::to_string(stored)?))
    }

    /// Stored results with the same key are about the same thing.
    pub fn key(&self) -> (&str, &str, &str) {
        let (command, options) =
            self.batch.as_ref().map(|stamp| (&*stamp.command, &*stamp.options)).unwrap_or_default();
        (&self.file, command, options)
    }

    pub fn into_entry<R: Record>(self) -> anyhow::Result<Entry<R>> {
        let text = |name: &str| self.fields.get(name).and_then(Value::as_str).map(String::from);
        let stamped = self.batch.as_ref().map(|stamp| stamp.status);
        let (status, outcome) = match (text("error"), text("undecided")) {
            (Some(reason), _) => (stamped.unwrap_or(Status::BadInput), Outcome::Failed(reason)),
            (_, Some(reason)) => (Status::Undecided, Outcome::Stopped(reason)),
            _ => {
                let record = R::deserialize(&self.fields);
                let record = record.with_context(|| format!("the result for {}", self.file))?;
                (record.status().max(stamped.unwrap_or(Status::Holds)), Outcome::Done(record))
            }
        };
        Ok(Entry { file: self.file, outcome, status, stamp: self.batch, shows_stamp: true })
    }
}
