//! The field `batch` of a stored result: what `--resume` and `report` need to know about it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::shard::Shard;
use crate::cli::Status;
use crate::limits::Limits;
use orthant_cnf::Cnf;
use orthant_io::input;

/// The version of results files that this release writes. It reads all up to this one.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub format: u32,
    pub command: String,
    /// The options that the result depends on.
    pub options: String,
    /// The limits, on which only an undecided result depends.
    pub limits: String,
    #[serde(flatten)]
    pub directories: Directories,
    /// A digest of the clauses, if they could be read.
    pub content: Option<String>,
    pub status: Status,
    pub position: Option<Position>,
}

impl Stamp {
    pub fn new(command: &str, options: &str, directories: Directories, limits: Limits) -> Self {
        Self {
            format: FORMAT,
            command: command.into(),
            options: options.into(),
            limits: format!("timeout={} memory={}", limits.timeout.as_secs_f64(), limits.memory),
            directories,
            content: None,
            status: Status::Undecided,
            position: None,
        }
    }

    /// Moves the directories out of `options`, where version 0.1 wrote them as
    /// `… proofs=DIR poly=… certificate=DIR seed=N`.
    pub fn upgrade(&mut self) {
        let mut extract = |start: &str, followers: &[&str]| {
            let (before, rest) = self.options.split_once(start)?;
            let end = followers.iter().find_map(|follower| rest.rfind(follower))?;
            let directory = rest[..end].to_owned();
            self.options = format!("{before}{}", &rest[end..]);
            Some(directory)
        };
        if self.directories == Directories::default() {
            self.directories.certificate = extract(" certificate=", &[" seed="]);
            self.directories.proofs = extract(" proofs=", &[" poly=", " seed="]);
        }
    }

    /// Whether the two runs ask the same about a formula.
    pub fn asks_as(&self, other: &Self) -> bool {
        self.command == other.command && self.options == other.options
    }

    /// Whether a result with this stamp is all that a run with the stamp `wanted` would give.
    pub fn answers(&self, wanted: &Self) -> bool {
        let is_final = self.status != Status::Undecided || self.limits == wanted.limits;
        self.asks_as(wanted) && is_final && self.directories.include(&wanted.directories)
    }

    /// The digest of the batch's list of inputs.
    pub fn list(&self) -> Option<&str> {
        Some(&self.position.as_ref()?.list)
    }
}

/// Where a run writes files about each input. The result itself does not depend on them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directories {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    certificate: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    proofs: Option<String>,
}

impl Directories {
    pub fn new(certificate: Option<&Path>, proofs: Option<&Path>) -> Self {
        Self { certificate: certificate.map(input::name), proofs: proofs.map(input::name) }
    }

    fn include(&self, wanted: &Self) -> bool {
        let has = |own: &Option<String>, wanted: &Option<String>| wanted.is_none() || own == wanted;
        has(&self.certificate, &wanted.certificate) && has(&self.proofs, &wanted.proofs)
    }
}

/// An input's place in the whole batch, over all shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// A digest of the inputs' names, without their directories.
    pub list: String,
    /// From one.
    pub index: usize,
    pub inputs: usize,
    pub shards: NonZeroUsize,
}

impl Position {
    pub fn of_each(paths: &[PathBuf], shard: Option<Shard>) -> Vec<Self> {
        let mut names = Sha256::new();
        for path in paths {
            names.update(path.file_name().unwrap_or_default().as_encoded_bytes());
            names.update("/");
        }
        let list = hex(&names.finalize()[..8]);
        let inputs = paths.len();
        let shards =
            shard.and_then(|shard| NonZeroUsize::new(shard.count)).unwrap_or(NonZeroUsize::MIN);
        (1..=inputs).map(|index| Self { list: list.clone(), index, inputs, shards }).collect()
    }
}

/// SHA-256 of the number of variables and the clauses, each ended by 0, as 32-bit little-endian
/// integers. Comments, spacing and compression do not change it.
pub fn digest_of(cnf: &Cnf) -> String {
    let mut digest = Sha256::new_with_prefix((cnf.variables() as u32).to_le_bytes());
    for clause in cnf.clauses() {
        clause.iter().for_each(|lit| digest.update(lit.to_dimacs().to_le_bytes()));
        digest.update([0; 4]);
    }
    hex(&digest.finalize())
}

/// SHA-256 of a text.
pub fn digest_of_text(text: &str) -> String {
    hex(&Sha256::digest(text))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directories_among_the_options_of_an_old_stamp_are_moved_out() {
        let old = r#"{"format":1,"command":"check","limits":"","content":null,"status":"holds","position":null,
            "options":"tol=1 solver=varisat proofs=my proofs poly=ab certificate=out seed=1"}"#;
        let mut stamp: Stamp = serde_json::from_str(old).unwrap();
        stamp.upgrade();
        assert_eq!(stamp.options, "tol=1 solver=varisat poly=ab seed=1");
        assert_eq!(
            stamp.directories,
            Directories::new(Some("out".as_ref()), Some("my proofs".as_ref()))
        );
    }
}
