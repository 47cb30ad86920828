//! Writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::cleanup::Guard;
use crate::compression::Compression;

/// As much as a pipe holds on Linux.
const BUFFER_BYTES: usize = 1 << 16;

/// Writes what `fill` produces to `path`, compressed if the extension says so.
///
/// A file appears, or is replaced, only once `fill` has succeeded. Devices and pipes are written
/// in place.
pub fn write<T, E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    };
    let encode = |file: &File| match Compression::of(path) {
        Some(compression) => compression.encode(file, |sink| buffered(sink, fill)),
        None => buffered(file, fill),
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return encode(&File::create(path).map_err(named)?);
    }
    let target = resolve(path).map_err(named)?;
    let draft = Draft::new(target.parent().unwrap_or(&target)).map_err(named)?;
    if let Some(metadata) = existing {
        draft.file.set_permissions(metadata.permissions()).map_err(named)?;
    }
    let value = encode(&draft.file)?;
    fs::rename(&draft.path, &target).map_err(named)?;
    Ok(value)
}

/// Writes `bytes` whole to `path` unless a file is there, and tells whether `path` now holds them.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    if fs::symlink_metadata(path).is_err() {
        let mut draft = Draft::new(path.parent().unwrap_or(path))?;
        draft.file.write_all(bytes)?;
        match tempfile::TempPath::try_from_path(&draft.path)?.persist_noclobber(path) {
            Ok(()) => return Ok(true),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(failure) => return Err(failure.error),
        }
    }
    let is_as_long = |old: fs::Metadata| old.is_file() && old.len() == bytes.len() as u64;
    Ok(fs::metadata(path).is_ok_and(is_as_long) && fs::read(path).is_ok_and(|old| old == bytes))
}

/// Fails if [`write`] could not make or replace the file at the [resolved](resolve) `target`.
pub fn check_writable(target: &Path) -> io::Result<()> {
    // Renaming would replace a file that its owner has protected.
    if fs::metadata(target).is_ok_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    Draft::new(target.parent().unwrap_or(target)).map(drop)
}

/// The absolute path that writing to `path` fills, with every symbolic link followed. The file
/// need not exist, but its directory must.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let (directory, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            match fs::read_link(&path) {
                Ok(target) => resolve(&directory.join(target)),
                Err(_) => Ok(fs::canonicalize(directory)?.join(name)),
            }
        }
        other => other,
    }
}

/// A hidden file, which is removed unless it has been renamed.
struct Draft {
    file: File,
    path: PathBuf,
    _removal: Guard,
}

impl Draft {
    fn new(directory: &Path) -> io::Result<Self> {
        let ((file, path), _removal) = Guard::new(|| {
            // `make_in` leaves the permissions to the umask, as for any other file.
            let create = |path: &Path| File::create_new(path);
            let draft = tempfile::Builder::new().prefix(".orthant-").make_in(directory, create)?;
            let (file, path) = draft.into_parts();
            Ok(((file, path.to_path_buf()), move || drop(path)))
        })?;
        Ok(Self { file, path, _removal })
    }
}

/// Lets `fill` write to `sink` through a buffer, and empties the buffer.
pub fn buffered<T, E: From<io::Error>>(
    sink: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, sink);
    let value = fill(&mut sink)?;
    sink.flush()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        write(&path, |file| file.write_all(b"old")).unwrap();
        let failed = write(&path, |file| {
            file.write_all(&[0; 1 << 17])?;
            Err::<(), _>(io::Error::other("interrupted"))
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
