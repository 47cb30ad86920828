//! Finding and opening input files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::{DirEntry, WalkDir};

use crate::compression::Compression;
use orthant_numeric::budget::Budget;

/// The most text in a file of claims, which is some hundreds of thousands of them.
pub const MAX_CLAIMS_BYTES: usize = 64 << 20;
/// The most text in a file that holds a polynomial or a fitted model: tens of millions of terms.
pub const MAX_POLYNOMIAL_BYTES: usize = 1 << 30;

/// Whether the file's extension names a compression.
pub fn is_compressed(path: &Path) -> bool {
    Compression::of(path).is_some()
}

/// A path as text. A byte that is not UTF-8 is spelled like `\xE9`, so that two paths stay two.
pub fn name(path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    name
}

/// The file's name without the extension of a compression: `A.CNF` for `in/A.CNF.gz`.
pub fn plain_name(path: &Path) -> &Path {
    let name = if is_compressed(path) { path.file_stem() } else { path.file_name() };
    Path::new(name.unwrap_or_default())
}

/// The extension of [`plain_name`] in lower case: `cnf` for `A.CNF.gz`.
pub fn plain_extension(path: &Path) -> Option<String> {
    Some(plain_name(path).extension()?.to_string_lossy().to_lowercase())
}

/// Opens a file, or standard input for `-`, and decompresses it as its extension says.
///
/// Reading a truncated or damaged archive fails.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    Ok(match Compression::of(path) {
        Some(compression) => Box::new(compression.decoder(file)?),
        None => Box::new(file),
    })
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8. Other bytes pass unchanged.
pub fn text(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// [`open`], then [`text`].
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(text(open(path)?))
}

/// The whole of [`open_text`], which may have at most `most_bytes` once it is decompressed.
///
/// The text may take half of the budget's memory, since its reader will make something of it. If
/// the budget stops the reading, `Limit::of_io` finds the limit in the error.
pub fn read_text(path: &Path, most_bytes: usize, budget: &Budget) -> io::Result<String> {
    /// How much is read between two looks at the limits.
    const PIECE_BYTES: u64 = 1 << 20;
    let mut source = open_text(path)?;
    let mut bytes = Vec::new();
    while source.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)? as u64 == PIECE_BYTES
        && bytes.len() <= most_bytes
    {
        budget.check_time()?;
        budget.check_memory(2 * bytes.len())?;
    }
    if bytes.len() > most_bytes {
        let message = format!("the text is beyond the limit of {} MiB", most_bytes >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        let message = format!("line {line} is not UTF-8; save the file in that encoding");
        io::Error::new(io::ErrorKind::InvalidData, message)
    })
}

/// Replaces each directory by the files below it that have `extension`, in natural order.
///
/// What cannot be listed stays in the result, as does a directory with no such file, so that
/// opening it reports the fault.
pub fn expand(paths: &[PathBuf], extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        let start = files.len();
        if path != Path::new("-") && path.is_dir() {
            files.extend(files_below(path, extension));
        }
        if files.len() == start {
            files.push(path.clone());
        }
    }
    files
}

fn files_below(directory: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(directory).follow_links(true).sort_by(|a, b| {
        let [a, b] = [a, b].map(DirEntry::file_name);
        natural_order(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
    });
    let is_wanted = move |path: &Path| plain_extension(path).as_deref() == Some(extension);
    walk.into_iter().filter_map(move |entry| match entry {
        Ok(entry) => {
            (!entry.file_type().is_dir() && is_wanted(entry.path())).then(|| entry.into_path())
        }
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => error.path().filter(|path| path.is_dir() || is_wanted(path)).map(Into::into),
    })
}

/// Compares runs of digits by their value, leading zeros or not: `f-02` comes before `f-010`.
fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    /// Each run of digits and each other byte, as its kind, its length and its digits.
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
            (if piece[0].is_ascii_digit() { b'0' } else { piece[0] }, digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::output;
    use orthant_numeric::budget::Limit;

    #[test]
    fn reading_stops_at_the_stated_limit_and_at_the_budget() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("spaces.zst");
        output::write(&path, |file| file.write_all(&vec![b' '; 5 << 20])).unwrap();
        let unlimited = Budget::unlimited();
        assert_eq!(read_text(&path, 5 << 20, &unlimited).unwrap().len(), 5 << 20);
        let too_long = read_text(&path, 4 << 20, &unlimited).unwrap_err();
        assert!(too_long.to_string().contains("limit of 4 MiB"));
        let stopped = read_text(&path, 5 << 20, &unlimited.with_memory(4 << 20)).unwrap_err();
        assert_eq!(Limit::of_io(&stopped), Some(Limit::Memory));
    }

    #[test]
    fn archives_give_every_stream_and_fail_when_cut() {
        let folder = tempfile::tempdir().unwrap();
        for extension in ["gz", "xz", "bz2", "zst"] {
            let path = folder.path().join(format!("f.cnf.{}", extension.to_uppercase()));
            let read = |bytes: &[u8]| {
                fs::write(&path, bytes).unwrap();
                io::read_to_string(open_text(&path)?)
            };
            let [first, second] = ["first ", "second"].map(|text| {
                output::write(&path, |file| file.write_all(text.as_bytes())).unwrap();
                fs::read(&path).unwrap()
            });
            let both = [&first[..], &second].concat();
            assert_eq!(read(&both).unwrap(), "first second");
            for length in (1..both.len()).filter(|&length| length != first.len()) {
                assert!(read(&both[..length]).is_err(), "{extension} cut at {length}");
            }
        }
    }

    #[test]
    fn directories_expand_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = ["a/f-01.cnf", "a/f-02.CNF.gz", "a/f-9.cnf", "a/f-010.cnf", "b.cnf"];
        fs::create_dir(folder.path().join("a")).unwrap();
        for name in wanted.iter().chain(&["a/notes.txt", "a/data.gz"]) {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let roots = [folder.path().into()];
        assert_eq!(expand(&roots, "cnf"), wanted.map(|name| folder.path().join(name)));
        assert_eq!(expand(&roots, "json"), roots);
    }
}
