//! The field `batch` of a stored result: what `--resume` and `report` need to know about it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::shard::Shard;
use crate::cli::{Context, Status};
use orthant_cnf::Cnf;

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
    /// A digest of the clauses, if they could be read.
    pub content: Option<String>,
    pub status: Status,
    pub position: Option<Position>,
}

impl Stamp {
    pub fn new(command: &str, options: &str, context: &Context) -> Self {
        Self {
            format: FORMAT,
            command: command.into(),
            options: options.into(),
            limits: format!("timeout={} memory={}", context.timeout.as_secs_f64(), context.memory),
            content: None,
            status: Status::Undecided,
            position: None,
        }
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
        let (list, inputs) = (hex(&names.finalize()[..8]), paths.len());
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
