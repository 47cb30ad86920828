//! Writing certificates, and files that go with them, to a directory.

use std::io;
use std::path::{Path, PathBuf};

use orthant_checker::certificate::Certificate;
use orthant_io::output;

/// The most characters of a name that go into a file's name.
pub const MAX_STEM: usize = 100;

/// `name` as the stem of a file: short, in ASCII, and neither hidden nor like an option.
pub fn safe_stem(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
    let stem: String =
        name.trim_start_matches(['.', '-']).chars().take(MAX_STEM).map(safe).collect();
    if stem.is_empty() { "result".into() } else { stem }
}

/// Writes `certificate` to `directory/NAME.KIND.json`, as [`write_text`] does.
pub fn write(directory: &Path, name: &str, certificate: &Certificate) -> io::Result<PathBuf> {
    write_text(directory, name, &format!("{}.json", certificate.kind()), &certificate.to_json())
}

/// Writes `text` whole to `directory/NAME.EXTENSION`, and makes the directory if need be. A file with
/// other content is never replaced: the name then ends in `_2`, `_3` and so on.
pub fn write_text(
    directory: &Path,
    name: &str,
    extension: &str,
    text: &str,
) -> io::Result<PathBuf> {
    let stem = safe_stem(name);
    let attempt = || {
        std::fs::create_dir_all(directory)?;
        let mut path = directory.join(format!("{stem}.{extension}"));
        let mut copy = 1;
        while !output::write_new(&path, text.as_bytes())? {
            copy += 1;
            path = directory.join(format!("{stem}_{copy}.{extension}"));
        }
        Ok(path)
    };
    attempt().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", directory.display()))
    })
}

#[cfg(test)]
mod tests {
    use super::write_text;

    #[test]
    fn stays_in_the_directory_and_loses_nothing() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("new");
        let write = |text| write_text(&directory, "../a b", "txt", text).unwrap();
        assert_eq!(write("one"), directory.join("_a_b.txt"));
        assert_eq!(write("two"), directory.join("_a_b_2.txt"));
        assert_eq!(write("one"), directory.join("_a_b.txt"));
        assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 2);
    }
}
