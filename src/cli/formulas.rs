//! The options of every command that reads a formula.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context as _, bail};

use super::console;
use orthant_cnf::dimacs::{self, Header};
use orthant_cnf::{Cnf, Formula};
use orthant_expr::parse_univariate;
use orthant_io::input;
use orthant_numeric::budget::Budget;
use orthant_numeric::univariate::Univariate;
use orthant_partition::reduction::{
    Chosen, Overrides, Parameters, Reduction, ReductionError, Setting, SizeExpression,
};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct FormulaOptions {
    /// α, as an expression in n and m [default: 2*(n+1)]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    alpha: Option<SizeExpression>,
    /// β, as an expression in n and m [default: ceil(6480*m*log(13*n*sqrt(m)))]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    beta: Option<SizeExpression>,
    /// The factor of a positive literal, a polynomial in x [default: (x-1)^2]
    #[arg(long, value_name = "POLY", allow_hyphen_values = true, value_parser = parse_univariate)]
    literal: Option<Univariate>,
    /// The well that β multiplies, an even polynomial in x [default: (1-x^2)^2]
    #[arg(long, value_name = "POLY", allow_hyphen_values = true, value_parser = parse_univariate)]
    well: Option<Univariate>,
    /// The energy of the base measure, an even polynomial in x [default: x^8]
    #[arg(long, value_name = "POLY", allow_hyphen_values = true, value_parser = parse_univariate)]
    base: Option<Univariate>,
    /// Checked once, and shared by all the inputs.
    #[arg(skip)]
    reduction: OnceLock<Result<Reduction, ReductionError>>,
    /// Read a file whose header's counts are wrong, or that has no header
    #[arg(long)]
    ignore_header: bool,
}

/// One input, as read and in 3-CNF form.
pub struct Loaded {
    pub file: String,
    pub cnf: Cnf,
    pub formula: Formula,
    stem: String,
}

impl Loaded {
    /// What the files about this input are called.
    pub fn name(&self) -> String {
        self.stem.clone()
    }

    /// The same input, with another [`name`](Self::name).
    pub fn named(self, stem: &str) -> Self {
        Self { stem: stem.into(), ..self }
    }
}

/// A file's name without its directory and extensions.
pub fn stem_of(path: &Path) -> String {
    match input::plain_name(path).file_stem() {
        Some(stem) if path != Path::new("-") => stem.to_string_lossy().into(),
        _ => "stdin".into(),
    }
}

impl FormulaOptions {
    /// The options that mean nothing without a formula.
    pub const IDS: [&str; 6] = ["alpha", "beta", "literal", "well", "base", "ignore_header"];

    /// Reads one input and gives its notes. An error names the file.
    pub fn load(&self, path: &Path, budget: &Budget) -> anyhow::Result<Loaded> {
        let file = input::name(path);
        let dimacs::Parsed { cnf, notes } = self.parse(path, budget).context(file.clone())?;
        notes.iter().for_each(|note| console::note(format!("{file}: {note}")));
        Ok(Loaded { file, formula: Formula::from(&cnf), cnf, stem: stem_of(path) })
    }

    fn parse(&self, path: &Path, budget: &Budget) -> anyhow::Result<dimacs::Parsed> {
        if path != Path::new("-") && path.is_dir() {
            // A directory with no formula expands to itself.
            if input::expand(&[path.into()], "cnf") == [path] {
                bail!("a directory in which no *.cnf file was found");
            }
            bail!("this command reads one file; `check`, `logz` and `tighten` take directories");
        }
        let header = if self.ignore_header { Header::Ignore } else { Header::Trust };
        match dimacs::read_path(path, header, budget) {
            Err(dimacs::Error::Limit(limit)) => Err(limit).context("reading stopped"),
            other => Ok(other?),
        }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { alpha: self.alpha.clone(), beta: self.beta.clone() }
    }

    /// The user's α and β for this formula, where there are any.
    pub fn chosen(&self, formula: &Formula) -> anyhow::Result<Chosen> {
        Ok(self.overrides().resolve(formula.variables(), formula.clauses().len())?)
    }

    /// The paper's reduction, with the user's polynomials where there are any.
    pub fn reduction(&self) -> anyhow::Result<Reduction> {
        let new = || Reduction::new(self.literal.clone(), self.well.clone(), self.base.clone());
        self.reduction.get_or_init(new).clone().context("this is not a reduction")
    }

    /// That reduction, at the user's α and β for this formula, or else the paper's.
    pub fn setting(&self, formula: &Formula) -> anyhow::Result<Setting> {
        let paper = Parameters::paper(formula.variables(), formula.clauses().len());
        Ok(Setting::new(&self.reduction()?, self.chosen(formula)?.or(paper)))
    }

    /// The options that a result depends on, given the formula.
    pub(super) fn describe(&self) -> String {
        let given = [("alpha", &self.alpha), ("beta", &self.beta)].into_iter();
        let weights =
            given.filter_map(|(name, value)| Some(format!("{name}={} ", value.as_ref()?)));
        let given =
            [("literal", &self.literal), ("well", &self.well), ("base", &self.base)].into_iter();
        let compact = |polynomial: &Univariate| polynomial.to_string().replace(' ', "");
        let polynomials =
            given.filter_map(|(name, value)| Some(format!("{name}={} ", compact(value.as_ref()?))));
        weights.chain(polynomials).collect()
    }
}
