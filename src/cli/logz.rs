//! `orthant logz`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::batch::{Batch, Directories, Job, Record};
use super::formulas::{FormulaOptions, Loaded};
use super::{Context, Status, certificates};
use crate::report::logz::LogZReport;
use orthant_numeric::budget::Budget;
use orthant_partition::log_z::{self, Evidence};
use orthant_partition::{Method, Tolerance, anneal};

/// Enclose log Z, the logarithm of a formula's partition function
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant logz fixtures/tiny.cnf\n  \
    orthant logz fixtures/tiny.cnf --alpha 1 --beta 2 --tol 1e-8 --method anneal")]
pub struct Args {
    /// The width to narrow the enclosure to, or inf
    #[arg(long, value_name = "T", default_value = "0.05", allow_hyphen_values = true)]
    tol: Tolerance,
    /// How to find it
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: Choice,
    /// Write a certificate of the orthant sum for each input, which `verify` checks
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten)]
    batch: Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Choice {
    /// The certified methods in turn, until --tol is met
    Auto,
    /// A sum over the orthants, which also counts the models: for narrow wells
    Orthants,
    /// Variable elimination: for small treewidth, with variational bounds beyond it
    Cubature,
    /// An estimate by annealing, which is not certified, beside what `auto` gives
    Anneal,
}

/// The option of the commands that have certified methods alone.
#[derive(Clone, Copy, ValueEnum)]
pub enum Certified {
    /// Whichever suits the formula
    Auto,
    /// Over the orthants: for narrow wells
    Orthants,
    /// By variable elimination: for small treewidth
    Cubature,
}

impl From<Certified> for Option<Method> {
    fn from(choice: Certified) -> Self {
        match choice {
            Certified::Auto => None,
            Certified::Orthants => Some(Method::Orthants),
            Certified::Cubature => Some(Method::Cubature),
        }
    }
}

impl Record for LogZReport {
    fn status(&self) -> Status {
        Status::undecided_if(self.shortfall.is_some() || self.no_estimate.is_some())
    }

    fn line(&self) -> String {
        self.line()
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let job = Job {
        formulas: &args.formulas,
        options: format!("tol={} method={:?}", args.tol, args.method).to_lowercase(),
        directories: Directories::new(args.certificate.as_deref(), None),
        html: None,
    };
    let work = |loaded: &Loaded, budget: &Budget| args.report(loaded, context.seed, budget);
    args.batch.run(context, job, work)
}

impl Args {
    fn report(&self, loaded: &Loaded, seed: u64, budget: &Budget) -> anyhow::Result<LogZReport> {
        let Loaded { file, cnf, formula, .. } = loaded;
        let parameters = self.formulas.parameters(formula)?;
        // Annealing goes first, since the certified methods can use up any time that is left.
        let estimate = (self.method == Choice::Anneal)
            .then(|| anneal::estimate(formula, &parameters, seed, budget));
        let method = match self.method {
            Choice::Auto | Choice::Anneal => None,
            Choice::Orthants => Some(Method::Orthants),
            Choice::Cubature => Some(Method::Cubature),
        };
        let mut report = match &self.certificate {
            None => {
                let found = log_z::enclose(formula, &parameters, method, &self.tol, budget)?;
                LogZReport::new(file, formula, &parameters, &found)
            }
            Some(directory) => {
                let (found, Evidence { certificate, lacking }) =
                    log_z::certify((cnf, formula), &parameters, method, &self.tol, budget)?;
                let write =
                    |certificate| certificates::write(directory, &loaded.name(), &certificate);
                let written = certificate.map(write).transpose()?;
                LogZReport {
                    certificate: written.map(|path| path.display().to_string()),
                    no_certificate: lacking.map(String::from),
                    ..LogZReport::new(file, formula, &parameters, &found)
                }
            }
        };
        match estimate {
            Some(Ok(estimate)) => report.add_estimate(estimate),
            Some(Err(why)) => report.no_estimate = Some(why.to_string()),
            None => {}
        }
        Ok(report)
    }
}
