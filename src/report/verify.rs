//! What `verify` says about one file.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::audit::verify::Outcome;
use orthant_numeric::budget::Limit;

/// A file's name and its outcome.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The name as given.
    pub file: String,
    /// The outcome.
    pub outcome: Outcome,
}

fn ended_by(limit: Limit) -> String {
    format!("{limit} ended the replay")
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = &self.file;
        match &self.outcome {
            Outcome::Valid { kind, statement } => {
                json!({"file": file, "valid": true, "statement": statement.to_string(), "kind": kind})
            }
            Outcome::Invalid(reason) => {
                json!({"file": file, "valid": false, "statement": null, "reason": reason})
            }
            Outcome::Undecided(limit) => {
                json!({"file": file, "valid": null, "statement": null, "reason": ended_by(*limit)})
            }
            Outcome::Unreadable(error) => json!({"file": file, "error": error}),
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (word, text) = match &self.outcome {
            Outcome::Valid { statement, .. } => ("valid", statement.to_string()),
            Outcome::Invalid(reason) => ("INVALID", reason.clone()),
            Outcome::Undecided(limit) => ("undecided", ended_by(*limit)),
            Outcome::Unreadable(error) => ("error", error.clone()),
        };
        // A rejected file's own text may appear in the reason, and must not pass for a line of ours.
        let line = format!("{}: {word}: {text}", self.file);
        f.write_str(&line.replace(char::is_control, " "))
    }
}
