//! A formula and its reduction, as Python gives them.

use std::path::PathBuf;

use anyhow::Context;
use orthant::budget::Budget;
use orthant::cnf::dimacs::{self, Header};
use orthant::cnf::{Cnf, Formula};
use orthant::expr::parse_univariate;
use orthant::reduction::{Chosen, Overrides, Reduction};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// The contents of a file, or its path.
#[derive(FromPyObject)]
pub enum Source {
    Contents(PyBackedBytes),
    Path(PathBuf),
}

/// A formula in DIMACS, and the name that results give it.
#[derive(FromPyObject)]
pub struct Dimacs {
    pub name: String,
    source: Source,
    ignore_header: bool,
}

impl Dimacs {
    /// The clauses, and the notes on how they were read.
    pub fn read(&self, budget: &Budget) -> anyhow::Result<(Cnf, Vec<String>)> {
        let header = if self.ignore_header { Header::Ignore } else { Header::Trust };
        let parsed = match &self.source {
            Source::Contents(bytes) => dimacs::read(&bytes[..], header, budget),
            Source::Path(path) => dimacs::read_path(path, header, budget),
        };
        let parsed = parsed.with_context(|| self.name.clone())?;
        let notes = parsed.notes.iter().map(|note| format!("{}: {note}", self.name));
        Ok((parsed.cnf, notes.collect()))
    }
}

/// The user's replacements for the paper's weights and polynomials.
#[derive(FromPyObject)]
pub struct Variation {
    alpha: Option<String>,
    beta: Option<String>,
    literal: Option<String>,
    well: Option<String>,
    base: Option<String>,
}

impl Variation {
    pub fn weights(&self, formula: &Formula) -> anyhow::Result<Chosen> {
        let parse = |text: &Option<String>| text.as_deref().map(str::parse).transpose();
        let overrides = Overrides {
            alpha: parse(&self.alpha).context("alpha")?,
            beta: parse(&self.beta).context("beta")?,
        };
        Ok(overrides.resolve(formula.variables(), formula.clauses().len())?)
    }

    pub fn reduction(&self) -> anyhow::Result<Reduction> {
        let parse = |text: &Option<String>| text.as_deref().map(parse_univariate).transpose();
        let literal = parse(&self.literal).context("literal")?;
        let well = parse(&self.well).context("well")?;
        let base = parse(&self.base).context("base")?;
        Reduction::new(literal, well, base).context("this is not a reduction")
    }
}
