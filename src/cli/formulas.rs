//! The options of every command that reads a formula.

use std::path::Path;

use anyhow::Context as _;

use super::console;
use orthant_cnf::dimacs::{self, Header, Note};
use orthant_cnf::{Cnf, Formula};
use orthant_io::input;
use orthant_numeric::budget::Budget;
use orthant_partition::reduction::{Chosen, Overrides, Parameters, SizeExpression};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct FormulaOptions {
    /// α, as an expression in n and m [default: 2*(n+1)]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    alpha: Option<SizeExpression>,
    /// β, as an expression in n and m [default: ceil(6480*m*log(13*n*sqrt(m)))]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    beta: Option<SizeExpression>,
    /// Read a file whose header's counts are wrong, or that has no header
    #[arg(long)]
    ignore_header: bool,
}

/// One input, as read and in 3-CNF form.
pub struct Loaded {
    pub file: String,
    pub cnf: Cnf,
    pub formula: Formula,
    pub notes: Vec<Note>,
}

impl Loaded {
    /// The file's name without its directory and extensions, to name what is written about it.
    pub fn name(&self) -> String {
        match input::plain_name(Path::new(&self.file)).file_stem() {
            Some(stem) if self.file != "-" => stem.to_string_lossy().into(),
            _ => "stdin".into(),
        }
    }
}

impl FormulaOptions {
    /// Reads one input and prints its notes. An error names the file.
    pub fn load(&self, path: &Path, budget: &Budget) -> anyhow::Result<Loaded> {
        let loaded = self.read(path, budget).with_context(|| path.display().to_string())?;
        loaded.notes.iter().for_each(|note| console::note(format!("{}: {note}", loaded.file)));
        Ok(loaded)
    }

    pub(super) fn read(&self, path: &Path, budget: &Budget) -> anyhow::Result<Loaded> {
        let header = if self.ignore_header { Header::Ignore } else { Header::Trust };
        let dimacs::Parsed { cnf, notes } = match dimacs::read(input::open(path)?, header, budget) {
            Err(dimacs::Error::Limit(limit)) => return Err(limit).context("reading stopped"),
            Err(_) if path != Path::new("-") && path.is_dir() => {
                anyhow::bail!("a directory in which no *.cnf file was found")
            }
            other => other?,
        };
        Ok(Loaded { file: path.display().to_string(), formula: Formula::from(&cnf), cnf, notes })
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { alpha: self.alpha.clone(), beta: self.beta.clone() }
    }

    /// The user's α and β for this formula, where there are any.
    pub fn chosen(&self, formula: &Formula) -> anyhow::Result<Chosen> {
        Ok(self.overrides().resolve(formula.variables(), formula.clauses().len())?)
    }

    /// The user's α and β for this formula, or else the paper's.
    pub fn parameters(&self, formula: &Formula) -> anyhow::Result<Parameters> {
        let paper = Parameters::paper(formula.variables(), formula.clauses().len());
        Ok(self.chosen(formula)?.or(paper))
    }

    /// The options that a result depends on, given the formula.
    pub(super) fn describe(&self) -> String {
        let given = [("alpha", &self.alpha), ("beta", &self.beta)].into_iter();
        given.filter_map(|(name, value)| Some(format!("{name}={} ", value.as_ref()?))).collect()
    }
}
