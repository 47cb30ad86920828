//! The options that choose a SAT solver, and export its proofs.

use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::certificates::write_text;
use orthant_cnf::Cnf;
use orthant_sat::{Proof, Solver};

#[derive(clap::Args)]
pub struct SolverOptions {
    /// varisat, none, or a program that follows the SAT Competition's conventions. Without this
    /// option, varisat may get hints from the search
    #[arg(long, value_name = "SOLVER")]
    solver: Option<PathBuf>,
    /// An argument for that program; may be repeated
    #[arg(long = "solver-arg", value_name = "ARG", allow_hyphen_values = true)]
    arguments: Vec<OsString>,
    /// Write each refutation as DRAT and LRAT, beside the CNF that they refer to
    #[arg(long, value_name = "DIR", aliases = ["proof", "drat", "lrat"])]
    proofs: Option<PathBuf>,
}

impl SolverOptions {
    pub fn solver(&self) -> anyhow::Result<Option<Solver>> {
        let is = |name: &str| self.path().as_os_str().eq_ignore_ascii_case(name);
        if !is("none") && !is("varisat") {
            anyhow::ensure!(
                can_be_found(self.path()),
                "cannot find the solver `{}`; give its name or path alone, and its options with --solver-arg",
                self.name()
            );
            let (path, arguments) = (self.path().to_owned(), self.arguments.clone());
            return Ok(Some(Solver::Program { path, arguments }));
        }
        anyhow::ensure!(self.arguments.is_empty(), "--solver-arg needs --solver PROGRAM");
        anyhow::ensure!(self.proofs.is_none() || !is("none"), "--proofs needs a solver");
        let embedded = if self.solver.is_none() { Solver::Guided } else { Solver::Varisat };
        Ok(is("varisat").then_some(embedded))
    }

    fn path(&self) -> &Path {
        self.solver.as_deref().unwrap_or(Path::new("varisat"))
    }

    pub fn name(&self) -> String {
        self.path().display().to_string()
    }

    pub fn wants_proofs(&self) -> bool {
        self.proofs.is_some()
    }

    /// The options that a result depends on.
    pub fn describe(&self) -> String {
        let arguments = self.arguments.iter().map(|argument| format!(" {argument:?}"));
        let is_unaided = self.solver.as_deref() == Some(Path::new("varisat"));
        let arguments = arguments.chain(is_unaided.then(|| " unaided".into()));
        format!("solver={}{}", self.name(), arguments.collect::<String>())
    }

    pub fn proofs(&self) -> Option<&Path> {
        self.proofs.as_deref()
    }

    /// Writes the formula and its refutation under one name, and returns the three files.
    pub fn export(&self, name: &str, cnf: &Cnf, proof: &Proof) -> io::Result<Vec<PathBuf>> {
        let Some(directory) = &self.proofs else { return Ok(Vec::new()) };
        // Some checkers of LRAT count a repeated literal twice, and so miss that a clause is a unit.
        let cnf = &cnf.without_repeated_literals();
        let formula = write_text(directory, name, "cnf", &cnf.to_string())?;
        // The formula may have been given another name, if its own was taken.
        let name = formula.file_stem().map_or(Path::new(name), Path::new).to_string_lossy();
        let drat = write_text(directory, &name, "drat", &proof.drat(cnf))?;
        let lrat = write_text(directory, &name, "lrat", proof.lrat())?;
        Ok(vec![formula, drat, lrat])
    }
}

/// A mistyped name should not wait for the search on every input.
fn can_be_found(program: &Path) -> bool {
    let exists = |path: PathBuf| path.is_file() || path.with_extension(EXE_EXTENSION).is_file();
    if program.components().count() > 1 {
        return exists(program.into());
    }
    env::var_os("PATH")
        .is_none_or(|all| env::split_paths(&all).any(|folder| exists(folder.join(program))))
}
