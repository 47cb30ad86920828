//! The file of `--output`, which keeps every finished result whatever ends the program.
//!
//! It is the one file that is not written in one step. A result is appended in one write as soon
//! as it is known, and at the end the file is replaced by a copy in input order.
#![allow(clippy::disallowed_methods)]

use std::collections::HashMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};

use super::entry::{Entry, Record};
use super::stamp::{Directories, Stamp};
use super::stored::{Stored, is_unfinished};
use crate::cli::Destination;
use orthant_io::{input, output};

pub struct Journal {
    path: PathBuf,
    file: File,
    earlier: Vec<Stored>,
    /// The places in `earlier` of the results for each digest of clauses.
    by_content: HashMap<String, Vec<usize>>,
}

/// Whether a certificate or a proof is a plain file that ends with a whole line, as it was written.
fn is_whole(path: &Path) -> std::io::Result<bool> {
    let mut last = [0];
    // Opening a pipe would wait for its writer.
    if path.is_file() {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last == *b"\n")
}

impl Journal {
    /// Starts a file that must not exist yet.
    pub fn create(output: &Destination) -> anyhow::Result<Self> {
        Self::open(output, File::options().create_new(true))
            .with_context(|| input::name(output.path()))
    }

    /// Continues a file, or starts it.
    pub fn resume(output: &Destination) -> anyhow::Result<Self> {
        Self::open(output, File::options().create(true)).with_context(|| input::name(output.path()))
    }

    fn open(output: &Destination, options: &mut OpenOptions) -> anyhow::Result<Self> {
        let path = output.path();
        if output.is_stdout() || path.metadata().is_ok_and(|existing| !existing.is_file()) {
            bail!("--output needs a plain file; --json prints the results");
        }
        if input::is_compressed(path) {
            bail!(
                "results are added one by one, so the file cannot be compressed until they are in"
            );
        }
        let mut file = match options.read(true).append(true).open(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("the file exists; add --resume to continue it, or choose another name")
            }
            other => other?,
        };
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is writing to this file; give each its own --output");
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let earlier = Stored::read_all(&bytes[..])?;

        // The next result must start a line.
        let whole_lines = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if is_unfinished(&bytes[whole_lines..]) {
            file.set_len(whole_lines as u64)?;
        } else {
            file.write_all(b"\n")?;
        }

        let mut by_content: HashMap<_, Vec<_>> = HashMap::new();
        for (place, stored) in earlier.iter().enumerate() {
            if let Some(content) = stored.batch.as_ref().and_then(|stamp| stamp.content.clone()) {
                by_content.entry(content).or_default().push(place);
            }
        }
        Ok(Self { path: path.into(), file, earlier, by_content })
    }

    /// The latest result for the clauses `content` that a run with the stamp `wanted` need not make
    /// again, and where its files are. Those that the run asks for must still be there.
    pub fn recall<R: Record>(&self, content: &str, wanted: &Stamp) -> Option<(R, Directories)> {
        let recall = |&place: &usize| {
            let stored = &self.earlier[place];
            let stamp = stored.batch.as_ref().filter(|stamp| stamp.answers(wanted))?;
            let record: R = stored.record().ok()?;
            let has_files = wanted.directories == Directories::default()
                || record.files().iter().all(|file| is_whole(file.as_ref()).unwrap_or(false));
            has_files.then(|| (record, stamp.directories.clone()))
        };
        self.by_content.get(content)?.iter().rev().find_map(recall)
    }

    pub fn append<R: Record>(&self, entry: &Entry<R>) -> anyhow::Result<()> {
        (&self.file).write_all(entry.json()?.as_bytes()).with_context(|| input::name(&self.path))
    }

    /// Keeps the earlier results that `entries` do not replace, then `entries`.
    pub fn close<R: Record>(&self, entries: &[Entry<R>]) -> anyhow::Result<()> {
        let Some(stamp) = entries.first().and_then(|entry| entry.stamp.as_ref()) else {
            return Ok(());
        };
        let by_file: HashMap<&str, &Entry<R>> =
            entries.iter().map(|entry| (entry.file.as_str(), entry)).collect();
        let is_replaced = |stored: &Stored| {
            let is_same_question = stored.batch.as_ref().is_some_and(|old| old.asks_as(stamp));
            // A file that can no longer be read does not cost its finished result.
            let is_no_worse = |new: &&Entry<R>| new.record().is_some() || !stored.has_record();
            is_same_question && by_file.get(stored.file.as_str()).is_some_and(is_no_worse)
        };
        output::write(&self.path, |sink| {
            for mut stored in self.earlier.iter().filter(|stored| !is_replaced(stored)).cloned() {
                // A place in another list of inputs would make `report` look for the rest of it.
                if stored.batch.as_ref().and_then(Stamp::list) != stamp.list() {
                    stored.forget_position()?;
                }
                stored.write(sink)?;
            }
            entries.iter().try_for_each(|entry| Ok(sink.write_all(entry.json()?.as_bytes())?))
        })
    }
}
