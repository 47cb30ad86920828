//! What must not outlive the program: drafts of files, scratch folders and other programs.
//!
//! Each is removed when its owner is dropped. A program that ends without unwinding, as on a
//! signal, calls [`sweep_and`] instead.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Undo = Box<dyn FnOnce() + Send>;

struct Pending {
    next_key: u64,
    undos: BTreeMap<u64, Undo>,
}

static PENDING: Mutex<Pending> = Mutex::new(Pending { next_key: 0, undos: BTreeMap::new() });

fn pending() -> MutexGuard<'static, Pending> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Undoes something when it is dropped, or when the program is swept.
pub(crate) struct Guard(u64);

impl Guard {
    /// Calls `make`, which returns a value and the way to undo what it did. No sweep can come
    /// between making a thing and knowing how to remove it.
    pub fn new<T, U: FnOnce() + Send + 'static>(
        make: impl FnOnce() -> io::Result<(T, U)>,
    ) -> io::Result<(T, Self)> {
        let mut pending = pending();
        let (value, undo) = make()?;
        let key = pending.next_key;
        pending.next_key += 1;
        pending.undos.insert(key, Box::new(undo));
        Ok((value, Self(key)))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // The lock is held meanwhile, so that a sweep cannot end the program half-way.
        let mut pending = pending();
        if let Some(undo) = pending.undos.remove(&self.0) {
            undo();
        }
    }
}

/// A temporary folder, which is removed with all that it holds.
pub struct ScratchFolder {
    path: PathBuf,
    _removal: Guard,
}

impl ScratchFolder {
    /// Makes one in the system's place for temporary files.
    pub fn new() -> io::Result<Self> {
        let (path, _removal) = Guard::new(|| {
            let folder = tempfile::Builder::new().prefix("orthant-").tempdir()?;
            Ok((folder.path().to_owned(), move || drop(folder)))
        })?;
        Ok(Self { path, _removal })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Undoes everything, newest first, and calls `end`, before which nothing new can be made.
pub fn sweep_and<T>(end: impl FnOnce() -> T) -> T {
    let mut pending = pending();
    while let Some((_, undo)) = pending.undos.pop_last() {
        undo();
    }
    end()
}
