//! `--coq DIR` and `--check-coq`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rayon::prelude::*;

use super::{Context, certificates, console};
use crate::report::coq::{Export, Opinion};
use orthant_claims::Outcome;
use orthant_coq::{CoqError, Folder, NoScript, Script};
use orthant_expr::Claim;
use orthant_io::cleanup::ScratchFolder;
use orthant_numeric::budget::Budget;

/// A script gets so many times `--timeout`. Coq takes minutes over a sum of squares that is found in a second.
const PATIENCE: u32 = 5;

/// A claim, with its name and its outcome.
pub type Decided<'a> = (&'a str, &'a Claim, &'a Outcome);

/// Writes scripts, and has Coq check them if that is asked for.
pub struct Exporter {
    folder: Folder,
    /// Holds the folder, if the user named none.
    scratch: Option<ScratchFolder>,
    checks: bool,
}

/// What became of one claim, and what there is to say about it.
pub struct Exported {
    export: Export,
    notes: Vec<String>,
}

impl Exported {
    /// Gives the notes, which a result in JSON then repeats.
    pub fn announce(self) -> Export {
        self.notes.iter().for_each(console::note);
        self.export
    }
}

impl Exporter {
    /// `None` if neither option is given.
    pub fn new(directory: Option<&Path>, checks: bool) -> anyhow::Result<Option<Self>> {
        let scratch = (checks && directory.is_none()).then(ScratchFolder::new).transpose()?;
        let Some(path) = directory.or(scratch.as_ref().map(ScratchFolder::path)) else {
            return Ok(None);
        };
        let folder =
            Folder::new(path).with_context(|| format!("cannot write to {}", path.display()))?;
        if checks {
            folder.find_coq()?;
        }
        Ok(Some(Self { folder, scratch, checks }))
    }

    pub fn export(&self, claims: &[Decided], context: &Context) -> anyhow::Result<Vec<Exported>> {
        let translate = |&(name, claim, outcome): &Decided<'_>| {
            (name.to_owned(), orthant_coq::script(claim, outcome, &context.budget()))
        };
        self.export_scripts(&claims.par_iter().map(translate).collect::<Vec<_>>(), context)
    }

    pub fn export_scripts(
        &self,
        scripts: &[(String, Result<Script, NoScript>)],
        context: &Context,
    ) -> anyhow::Result<Vec<Exported>> {
        let mut files = Vec::new();
        for (name, script) in scripts {
            files.push(match script {
                Ok(script) => (name, Ok(self.write(name, script)?)),
                Err(reason) => (name, Err(*reason)),
            });
        }
        if self.checks {
            let written = scripts.iter().flat_map(|(_, script)| script);
            self.folder.prepare(written, rayon::current_num_threads())?;
        }
        let finish = |(name, file): (&String, _)| self.finish(name, file, context);
        files.into_par_iter().with_max_len(1).map(finish).collect()
    }

    fn write(&self, name: &str, script: &Script) -> std::io::Result<PathBuf> {
        certificates::write_text(self.folder.path(), &orthant_coq::module(name), "v", &script.text)
    }

    fn finish(
        &self,
        name: &str,
        file: Result<PathBuf, NoScript>,
        context: &Context,
    ) -> anyhow::Result<Exported> {
        let budget = Budget::unlimited().with_timeout(context.timeout.saturating_mul(PATIENCE));
        let mut notes = Vec::new();
        let opinion = match &file {
            Err(reason) => {
                notes.push(format!("{name} has no Coq script, as {reason}"));
                self.checks.then_some(Opinion::NoScript)
            }
            Ok(_) if !self.checks => None,
            Ok(path) => Some(match self.folder.check(path, &budget) {
                Ok(()) => Opinion::Confirmed,
                Err(CoqError::Limit(_)) => Opinion::Unfinished,
                Err(CoqError::Rejected(message)) => {
                    notes.push(format!("Coq rejects the script of {name}: {message:.500}"));
                    Opinion::Rejected
                }
                Err(error) => return Err(error.into()),
            }),
        };
        let script = file.ok().filter(|_| self.scratch.is_none());
        notes.extend(script.iter().map(|path| format!("wrote {}", path.display())));
        Ok(Exported { export: Export { script, opinion }, notes })
    }
}
