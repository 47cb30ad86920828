//! A folder of scripts, with the library and the Makefile that they need.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use orthant_io::output;
use orthant_numeric::budget::Budget;

use crate::Script;
use crate::run::{CoqError, run};

/// The name and the text of each file of the library.
const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
const MAKEFILE: &str = include_str!("../library/Makefile");
/// The name of each file of the library starts with this, and that of no script does.
pub const PREFIX: &str = "Orthant";

/// A folder that has the library in it.
pub struct Folder(PathBuf);

/// The name of a claim's script, without `.v`. Coq takes it as an identifier.
pub fn module(claim: &str) -> String {
    let name = claim.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_library = name.to_lowercase().starts_with(&PREFIX.to_lowercase());
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_word && !is_library { name } else { format!("claim_{name}") }
}

impl Folder {
    /// Writes the library and the Makefile. A file that is right already is left, so that it is not
    /// compiled again. One of an older release is replaced, but a Makefile of the user's own is an error.
    pub fn new(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let heading = MAKEFILE.lines().next().unwrap_or_default();
        let is_foreign =
            |name| fs::read(path.join(name)).is_ok_and(|old| !old.starts_with(heading.as_bytes()));
        // `make` would take either of the first two in place of ours.
        if ["GNUmakefile", "makefile", "Makefile"].into_iter().any(is_foreign) {
            return Err(io::Error::other("it has another Makefile; choose a folder without one"));
        }
        for (name, text) in LIBRARY.iter().chain([&("Makefile", MAKEFILE)]) {
            let file = path.join(name);
            if !fs::read(&file).is_ok_and(|old| old == text.as_bytes()) {
                output::write(&file, |out| out.write_all(text.as_bytes()))?;
            }
        }
        Ok(Self(path.into()))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Compiles the part of the library that the scripts need, on so many threads.
    pub fn prepare<'a>(
        &self,
        scripts: impl Iterator<Item = &'a Script>,
        threads: usize,
    ) -> Result<(), CoqError> {
        let imports: BTreeSet<_> = scripts.flat_map(|script| &script.imports).collect();
        if imports.is_empty() {
            return Ok(());
        }
        let mut arguments = vec![format!("--jobs={threads}")];
        arguments.extend(imports.iter().map(|name| format!("{name}.vo")));
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        run("make", &arguments, &self.0, &Budget::unlimited()).map(drop)
    }

    /// Fails unless Coq is installed.
    pub fn find_coq(&self) -> Result<(), CoqError> {
        run("coqc", &["--version"], &self.0, &Budget::unlimited()).map(drop)
    }

    /// Has Coq check a script of this folder, once the library is prepared for it.
    pub fn check(&self, script: &Path, budget: &Budget) -> Result<(), CoqError> {
        let name = script.file_name().unwrap_or_default().to_string_lossy();
        run("coqc", &["-q", "-noglob", &name], &self.0, budget).map(drop)
    }
}
