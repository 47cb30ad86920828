//! Writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes what `fill` produces to `path`, or to standard output for `-`.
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
    if path == Path::new("-") {
        return buffered(io::stdout().lock(), fill);
    }
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return buffered(File::create(path).map_err(named)?, fill);
    }
    // Renaming onto a symbolic link would replace the link and not its target.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(named)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".orthant-")
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))
        .map_err(named)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions()).map_err(named)?;
    }
    let value = buffered(draft.as_file_mut(), fill)?;
    draft.persist(&target).map_err(|failure| named(failure.error))?;
    Ok(value)
}

fn buffered<T, E: From<io::Error>>(
    sink: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let mut sink = BufWriter::with_capacity(1 << 16, sink);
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
