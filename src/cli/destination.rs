//! The one rule for writing files.
//!
//! An option that names a file to write has the type [`Destination`], and every `PathBuf` on the
//! command line counts as an input. [`check_all`] compares the two before any command starts, so
//! a new command or option obeys the rule without knowing of it.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use clap::ArgMatches;
use clap::builder::{PathBufValueParser, TypedValueParser};
use same_file::Handle;

use super::console;
use orthant_io::{input, output};

/// A file to write, or `-` for standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    content: Option<Data>,
}

/// The kinds of file that are a user's own work, and that nothing of another kind replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Data {
    Formula,
    Claims,
    Results,
}

impl Data {
    /// The extensions that commands look for in a directory.
    const EXTENSIONS: [&str; 3] = ["cnf", "claims", "jsonl"];
    /// How far into a file a DIMACS header is looked for.
    const HEADER_BYTES: u64 = 1 << 16;

    /// What an existing file holds, going by its name or its header.
    fn of(path: &Path) -> Option<Self> {
        match input::plain_extension(path).as_deref() {
            Some("cnf" | "wcnf" | "dimacs") => Some(Self::Formula),
            Some("claims") => Some(Self::Claims),
            Some("jsonl") => Some(Self::Results),
            _ => {
                let mut start = Vec::new();
                input::open_text(path)
                    .ok()?
                    .take(Self::HEADER_BYTES)
                    .read_to_end(&mut start)
                    .ok()?;
                let is_header = |line: &str| line.split_whitespace().take(2).eq(["p", "cnf"]);
                String::from_utf8_lossy(&start).lines().any(is_header).then_some(Self::Formula)
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Formula => "a formula",
            Self::Claims => "a claim file",
            Self::Results => "a file of results",
        }
    }
}

/// For a page, a table or anything else that can be made again.
impl From<OsString> for Destination {
    fn from(path: OsString) -> Self {
        Self { path: path.into(), content: None }
    }
}

impl Destination {
    /// Parses the destination of a formula, which may replace another.
    pub fn for_formula() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(|path| Self { path, content: Some(Data::Formula) })
    }

    /// Parses the destination of a batch's results. The batch sees to it that none are lost.
    pub fn for_results() -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().map(|path| Self { path, content: Some(Data::Results) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stdout(&self) -> bool {
        // Standard output may be a file that the shell has opened for appending.
        ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| self.path == Path::new(name))
    }

    /// Writes all that `fill` produces or nothing, compressed if the name says so. On standard
    /// output, `fill` is stopped if the reader goes away.
    #[allow(clippy::disallowed_methods)]
    pub fn write<E: Into<anyhow::Error>>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> anyhow::Result<()> {
        let fill = |sink: &mut dyn Write| fill(sink).map_err(Into::into);
        if self.is_stdout() { console::stream(fill) } else { output::write(&self.path, fill) }
    }

    pub fn write_text(&self, text: &str) -> anyhow::Result<()> {
        self.write(|sink| sink.write_all(text.as_bytes()))
    }

    /// Fails if the file at `target` is among `inputs`, under any name, or is data of another kind.
    fn check_replacing(&self, target: &Path, inputs: &[&PathBuf]) -> anyhow::Result<()> {
        let old = Handle::from_path(target)?;
        // Only plain files are opened, since opening a pipe waits for its writer.
        let is_old = |path: &PathBuf| match path == Path::new("-") {
            true => Handle::stdin().is_ok_and(|stdin| stdin == old),
            false => path.is_file() && Handle::from_path(path).is_ok_and(|file| file == old),
        };
        let mut files: Vec<PathBuf> = inputs.iter().copied().cloned().collect();
        // Results are only ever added to, and often lie beside the formulas.
        if self.content != Some(Data::Results) {
            files = Data::EXTENSIONS.iter().flat_map(|kind| input::expand(&files, kind)).collect();
        }
        ensure!(!files.iter().any(is_old), "that would overwrite an input; choose another name");
        match Data::of(target).or_else(|| Data::of(&self.path)) {
            Some(data) if self.content != Some(data) => {
                bail!("that would overwrite {}; remove it, or choose another name", data.name())
            }
            _ => Ok(()),
        }
    }
}

/// Fails now, and not after the work, if a destination on the command line cannot be written, or
/// would replace an input, a user's data or another destination.
pub fn check_all(matches: &ArgMatches) -> anyhow::Result<()> {
    let Some((_, matches)) = matches.subcommand() else { return Ok(()) };
    let inputs: Vec<&PathBuf> = values(matches).collect();
    let mut targets = Vec::new();
    for destination in values::<Destination>(matches).filter(|to| !to.is_stdout()) {
        let path = destination.path();
        let mut check = || {
            ensure!(!path.is_dir(), "it is a directory");
            if path.exists() && !path.is_file() {
                // A device or a pipe, in which nothing is replaced.
                return Ok(());
            }
            let target = output::resolve(path).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => io::Error::other("its directory does not exist"),
                _ => error,
            })?;
            ensure!(!targets.contains(&target), "two options name this file");
            if target.exists() {
                destination.check_replacing(&target, &inputs)?;
            }
            output::check_writable(&target)?;
            targets.push(target);
            Ok(())
        };
        check().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The values of all arguments that have the type `T`.
fn values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> impl Iterator<Item = &T> {
    matches.ids().filter_map(|id| matches.try_get_many(id.as_str()).ok().flatten()).flatten()
}
