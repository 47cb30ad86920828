//! What `--coq` and `--check-coq` add to a claim's result.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// What Coq says of a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Opinion {
    /// It accepts the theorem.
    Confirmed,
    /// It does not accept the proof, which says nothing against the theorem.
    Rejected,
    /// The time ran out.
    Unfinished,
    /// There was nothing to check.
    NoScript,
}

/// A claim's way through Coq.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    /// The script that was written.
    pub script: Option<PathBuf>,
    /// `None` if Coq was not asked.
    pub opinion: Option<Opinion>,
}

/// Those of a ledger's claims, by their names.
pub type Exports<'a> = BTreeMap<&'a str, Export>;

/// A line for each verdict that Coq was asked about, and their count.
pub fn opinions(exports: &Exports) -> String {
    let asked: Vec<_> = exports.iter().filter_map(|(id, own)| Some((id, own.opinion?))).collect();
    if asked.is_empty() {
        return String::new();
    }
    let lines: String = asked.iter().map(|(id, opinion)| format!("{id}: {opinion}\n")).collect();
    let confirmed = asked.iter().filter(|(_, opinion)| *opinion == Opinion::Confirmed).count();
    format!("\n{lines}Coq confirms {confirmed} of {} verdicts.\n", asked.len())
}

impl Export {
    /// Whether Coq was asked, and has not confirmed the verdict.
    pub fn is_in_doubt(&self) -> bool {
        self.opinion.is_some_and(|opinion| opinion != Opinion::Confirmed)
    }
}

impl Serialize for Export {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("coq", &self.script.as_deref().map(Path::to_string_lossy))?;
        fields.serialize_entry("coq_verdict", &self.opinion)?;
        fields.end()
    }
}

impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Confirmed => "confirmed by Coq",
            Self::Rejected => "NOT confirmed by Coq, which rejects the script",
            Self::Unfinished => "NOT confirmed by Coq, which did not finish; raise --timeout",
            Self::NoScript => "NOT confirmed by Coq, as there is no script",
        })
    }
}
