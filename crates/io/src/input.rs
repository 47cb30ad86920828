//! Finding and opening input files.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use walkdir::WalkDir;

const COMPRESSED: [&str; 4] = ["gz", "xz", "bz2", "zst"];

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

/// The file's name without the extension of a compression: `A.CNF` for `in/A.CNF.gz`.
pub fn plain_name(path: &Path) -> &Path {
    let is_compressed = extension(path).is_some_and(|outer| COMPRESSED.contains(&outer.as_str()));
    Path::new(if is_compressed { path.file_stem() } else { path.file_name() }.unwrap_or_default())
}

/// The extension of [`plain_name`] in lower case: `cnf` for `A.CNF.gz`.
pub fn plain_extension(path: &Path) -> Option<String> {
    extension(plain_name(path))
}

/// Opens a file, or standard input for `-`, and decompresses it as its extension says.
///
/// Reading a truncated or damaged archive fails.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    Ok(match extension(path).as_deref() {
        Some("gz") => Box::new(Archive(flate2::read::MultiGzDecoder::new(file))),
        Some("xz") => {
            Box::new(Archive(liblzma::bufread::XzDecoder::new_multi_decoder(BufReader::new(file))))
        }
        Some("bz2") => Box::new(Archive(bzip2::read::MultiBzDecoder::new(file))),
        Some("zst") => Box::new(Archive(zstd::Decoder::new(file)?)),
        _ => Box::new(file),
    })
}

/// Says that a decoder's error is about the archive, which its own message may not.
struct Archive<R>(R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the archive is truncated or damaged: {error}"))
        })
    }
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8. Other bytes pass unchanged.
pub fn text(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// [`open`], then [`text`].
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(text(open(path)?))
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
        let (a, b) = (a.file_name(), b.file_name());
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
    use std::io::Write;

    use super::*;

    fn compress(extension: &str, bytes: &[u8]) -> Vec<u8> {
        let mut packed = Vec::new();
        let mut encoder: Box<dyn Write> = match extension {
            "gz" => Box::new(flate2::write::GzEncoder::new(&mut packed, Default::default())),
            "xz" => Box::new(liblzma::write::XzEncoder::new(&mut packed, 1).auto_finish()),
            "bz2" => Box::new(bzip2::write::BzEncoder::new(&mut packed, Default::default())),
            _ => Box::new(zstd::Encoder::new(&mut packed, 1).unwrap().auto_finish()),
        };
        encoder.write_all(bytes).unwrap();
        drop(encoder);
        packed
    }

    #[test]
    fn archives_give_every_stream_and_fail_when_cut() {
        let folder = tempfile::tempdir().unwrap();
        for extension in COMPRESSED {
            let path = folder.path().join(format!("f.cnf.{}", extension.to_uppercase()));
            let read = |bytes: &[u8]| {
                fs::write(&path, bytes).unwrap();
                io::read_to_string(open_text(&path)?)
            };
            let (first, second) = (compress(extension, b"first "), compress(extension, b"second"));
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
