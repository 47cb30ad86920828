//! The file of `--output`, which keeps every finished result whatever ends the program.
//!
//! A result is appended in one write as soon as it is known. At the end the file is replaced, in
//! one step, by a copy in input order.
#![allow(clippy::disallowed_methods)]

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};

use super::entry::Stored;
use super::stamp::Stamp;
use super::{Entry, Record};
use crate::cli::Status;
use orthant_io::{input, output};

pub struct Journal {
    path: PathBuf,
    file: File,
    earlier: Vec<Stored>,
    by_content: HashMap<String, Vec<usize>>,
}

impl Journal {
    pub fn open(path: &Path, resume: bool) -> anyhow::Result<Self> {
        Self::lock_and_read(path, resume).with_context(|| path.display().to_string())
    }

    fn lock_and_read(path: &Path, resume: bool) -> anyhow::Result<Self> {
        if path == Path::new("-") || path.metadata().is_ok_and(|existing| !existing.is_file()) {
            bail!("--output needs a plain file; --json prints the results");
        }
        if input::is_compressed(path) {
            bail!("results are added one by one, so this file cannot be compressed");
        }
        let mut options = File::options();
        let mut file =
            match options.read(true).append(true).create(true).create_new(!resume).open(path) {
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
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if serde_json::from_slice::<serde_json::Value>(&bytes[whole..]).is_ok() {
            file.write_all(b"\n")?;
        } else {
            file.set_len(whole as u64)?;
        }
        let mut by_content: HashMap<_, Vec<_>> = HashMap::new();
        for (place, stored) in earlier.iter().enumerate() {
            if let Some(content) = stored.batch.as_ref().and_then(|stamp| stamp.content.clone()) {
                by_content.entry(content).or_default().push(place);
            }
        }
        Ok(Self { path: path.into(), file, earlier, by_content })
    }

    /// An earlier result for the same clauses and options, under the name `file`. An undecided one
    /// counts only if it had the same limits.
    pub fn recall<R: Record>(&self, wanted: &Stamp, file: &str) -> Option<R> {
        self.by_content.get(wanted.content.as_ref()?)?.iter().rev().find_map(|&place| {
            let Stored { fields, batch: Some(stamp), .. } = &self.earlier[place] else {
                return None;
            };
            let is_same = (&stamp.command, &stamp.options) == (&wanted.command, &wanted.options);
            let is_final = stamp.status != Status::Undecided || stamp.limits == wanted.limits;
            let mut fields = (is_same && is_final).then(|| fields.clone())?;
            fields.insert("file".into(), file.into());
            R::deserialize(fields).ok()
        })
    }

    pub fn append<R: Record>(&self, entry: &Entry<R>) -> anyhow::Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        (&self.file).write_all(line.as_bytes()).with_context(|| self.path.display().to_string())
    }

    /// Keeps the earlier results that `entries` do not replace, then `entries`.
    pub fn close<R: Record>(mut self, entries: &[Entry<R>]) -> anyhow::Result<()> {
        let Some(stamp) = entries.first().and_then(|entry| entry.stamp.as_ref()) else {
            return Ok(());
        };
        // A file that can no longer be read does not cost its finished result.
        let has_result = |stored: &Stored| {
            !["error", "undecided"].iter().any(|&name| stored.fields.contains_key(name))
        };
        let redone: HashMap<&str, bool> =
            entries.iter().map(|entry| (&*entry.file, entry.record().is_some())).collect();
        self.earlier.retain(|stored| {
            let (file, command, options) = stored.key();
            let is_redone = (command, options) == (&stamp.command, &stamp.options)
                && redone.get(file).is_some_and(|&is_done| is_done || !has_result(stored));
            !is_redone
        });
        // A place in another list of inputs would make `report` look for the rest of that list.
        let list = stamp.position.as_ref().map(|position| &position.list);
        for stamp in self.earlier.iter_mut().filter_map(|stored| stored.batch.as_mut()) {
            stamp.position.take_if(|position| Some(&position.list) != list);
        }
        output::write(&self.path, |sink| {
            Stored::write_all(&self.earlier, sink)?;
            entries
                .iter()
                .try_for_each(|entry| Ok(writeln!(sink, "{}", serde_json::to_string(entry)?)?))
        })
    }
}
