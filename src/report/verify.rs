//! What `verify` says about one file.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

/// The outcome of replaying one certificate file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It establishes its statement.
    Valid {
        /// The kind of certificate.
        kind: &'static str,
        /// The fact established.
        statement: String,
    },
    /// It establishes nothing, for this reason.
    Invalid(String),
    /// The replay did not end in time.
    Undecided,
    /// The file could not be read.
    Unreadable(String),
}

/// A file's name and its outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verification {
    /// The name as given.
    pub file: String,
    /// The outcome.
    pub outcome: Outcome,
}

const OUT_OF_TIME: &str = "the time limit ended the replay";

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = &self.file;
        match &self.outcome {
            Outcome::Valid { kind, statement } => {
                json!({"file": file, "valid": true, "statement": statement, "kind": kind})
            }
            Outcome::Invalid(reason) => {
                json!({"file": file, "valid": false, "statement": null, "reason": reason})
            }
            Outcome::Undecided => {
                json!({"file": file, "valid": null, "statement": null, "reason": OUT_OF_TIME})
            }
            Outcome::Unreadable(error) => json!({"file": file, "error": error}),
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (word, text) = match &self.outcome {
            Outcome::Valid { statement, .. } => ("valid", statement.as_str()),
            Outcome::Invalid(reason) => ("INVALID", reason.as_str()),
            Outcome::Undecided => ("undecided", OUT_OF_TIME),
            Outcome::Unreadable(error) => ("error", error.as_str()),
        };
        // A rejected file's own text may appear in the reason, and must not pass for a line of ours.
        let line = format!("{}: {word}: {text}", self.file);
        f.write_str(&line.replace(char::is_control, " "))
    }
}
