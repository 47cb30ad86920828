//! What became of one input, and its line of JSON.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::facts::Kind;
use super::stamp::Stamp;
use crate::cli::Status;
use crate::report::check::Missing;

/// Makes a page of the results, and of the inputs that have none.
pub type Page<R> = fn(&[&R], &[Missing]) -> String;

/// One input's result. It has a field `file`, and displays as the table for a lone input.
pub trait Record: Kind + Serialize + DeserializeOwned + Display + Send {
    /// The fields that read `unknown` when a limit stops the input before there is a result.
    const VERDICTS: &[&str] = &[];
    /// The page of a batch, if the command has one.
    const PAGE: Option<Page<Self>> = None;

    fn status(&self) -> Status;

    /// What follows the file's name in a batch.
    fn line(&self) -> String;

    /// What follows the count of inputs at the end of a batch.
    fn summary(_records: &[&Self]) -> String {
        String::new()
    }
}

pub enum Outcome<R> {
    Done(R),
    /// A limit struck before there was a result.
    Stopped(String),
    Failed(String),
}

pub struct Entry<R> {
    pub file: String,
    pub outcome: Outcome<R>,
    pub notes: Vec<String>,
    pub status: Status,
    /// `None` for a result that was read from the output of `--json`.
    pub stamp: Option<Stamp>,
    /// Whether the JSON has the stamp.
    pub shows_stamp: bool,
}

impl<R: Record> Entry<R> {
    pub fn new(file: &str, result: anyhow::Result<R>, notes: Vec<String>, stamp: Stamp) -> Self {
        let status = result.as_ref().map_or_else(Status::of, R::status);
        let outcome = match result {
            Ok(record) => Outcome::Done(record),
            Err(error) => {
                // An error in reading starts with the file's name, which an entry has anyway.
                let causes = error.chain().map(ToString::to_string);
                let reason =
                    causes.skip_while(|cause| cause == file).collect::<Vec<_>>().join(": ");
                match status {
                    Status::Undecided => Outcome::Stopped(reason),
                    _ => Outcome::Failed(reason),
                }
            }
        };
        let stamp = Some(Stamp { status, ..stamp });
        Self { file: file.into(), outcome, notes, status, stamp, shows_stamp: true }
    }

    pub fn record(&self) -> Option<&R> {
        if let Outcome::Done(record) = &self.outcome { Some(record) } else { None }
    }

    /// Why there is no result, if there is none.
    pub fn missing(&self) -> Option<Missing<'_>> {
        match &self.outcome {
            Outcome::Done(_) => None,
            Outcome::Stopped(reason) | Outcome::Failed(reason) => {
                Some(Missing { file: &self.file, reason })
            }
        }
    }

    /// Its line of JSON, with the line end.
    pub fn json(&self) -> serde_json::Result<String> {
        let batch = self.stamp.as_ref().filter(|_| self.shows_stamp);
        Ok(serde_json::to_string(&Row { batch, ..self.row() })? + "\n")
    }

    /// Its fields, without the stamp.
    pub fn row(&self) -> Row<'_, R> {
        Row { fields: Fields(self), notes: &self.notes, batch: None }
    }
}

#[derive(Serialize)]
#[serde(bound = "R: Record")]
pub struct Row<'a, R> {
    #[serde(flatten)]
    fields: Fields<'a, R>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<&'a Stamp>,
}

/// The record's fields, or else the file's name and the reason that there is no record.
struct Fields<'a, R>(&'a Entry<R>);

impl<R: Record> Serialize for Fields<'_, R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (unknown, name, reason) = match &self.0.outcome {
            Outcome::Done(record) => return record.serialize(serializer),
            Outcome::Stopped(reason) => (R::VERDICTS, "undecided", reason),
            Outcome::Failed(reason) => (&[][..], "error", reason),
        };
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("file", &self.0.file)?;
        for verdict in unknown {
            fields.serialize_entry(verdict, "unknown")?;
        }
        fields.serialize_entry(name, reason)?;
        fields.end()
    }
}
