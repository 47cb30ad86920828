//! `orthant logz`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::batch::{Batch, Directories, Job, Record};
use super::density::EnergyOptions;
use super::formulas::{FormulaOptions, Loaded};
use super::theta::undecided;
use super::{Context, Status, certificates};
use crate::report::logz::{EnergyLogZReport, LogZReport};
use orthant_numeric::budget::Budget;
use orthant_partition::log_z::{self, Evidence};
use orthant_partition::{Method, PartitionError, Tolerance, anneal};

/// Enclose log Z, the logarithm of the mass of a formula's density or of any energy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant logz fixtures/tiny.cnf\n  \
    orthant logz fixtures/tiny.cnf --alpha 1 --beta 2 --tol 1e-8 --method anneal\n  \
    orthant logz --energy 'x1^4 - x1*x2 + x2^4' --tol 1e-8")]
#[command(mut_arg("paths", |paths| paths.required(false).required_unless_present("any_energy")))]
#[command(mut_group("any_energy", |group| group.conflicts_with_all(FOR_FILES)))]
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
    energy: EnergyOptions,
    #[command(flatten)]
    batch: Batch,
}

/// The options that are about files of formulas.
const FOR_FILES: [&str; 7] =
    ["paths", "certificate", "output", "resume", "shard", "csv", "baseline"];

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

impl From<Choice> for Option<Method> {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Auto | Choice::Anneal => None,
            Choice::Orthants => Some(Method::Orthants),
            Choice::Cubature => Some(Method::Cubature),
        }
    }
}

/// Says why there is no enclosure, if that is for want of means and not for a bad input.
pub fn undecided_if_out_of_reach(error: PartitionError) -> anyhow::Result<Status> {
    match error {
        PartitionError::Cubature(why) => Ok(undecided(why)),
        other => Err(other.into()),
    }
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
    let budget = context.budget();
    if let Some((target, energy)) = args.energy.target(&budget)? {
        anyhow::ensure!(args.method != Choice::Anneal, "the method `anneal` needs a formula");
        return match target.log_z(args.method.into(), &args.tol, &budget) {
            Ok(found) => {
                context.print(&EnergyLogZReport::new(energy, &found))?;
                Ok(Status::undecided_if(found.shortfall.is_some()))
            }
            Err(error) => undecided_if_out_of_reach(error),
        };
    }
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
        let setting = self.formulas.setting(formula)?;
        // Annealing goes first, since the certified methods can use up any time that is left.
        let estimate = (self.method == Choice::Anneal)
            .then(|| anneal::estimate(formula, &setting, seed, budget));
        let method = self.method.into();
        let mut report = match &self.certificate {
            None => {
                let found = log_z::enclose(formula, &setting, method, &self.tol, budget)?;
                LogZReport::new(file, formula, &setting, &found)
            }
            Some(directory) => {
                let (found, Evidence { certificate, lacking }) =
                    log_z::certify((cnf, formula), &setting, method, &self.tol, budget)?;
                let write =
                    |certificate| certificates::write(directory, &loaded.name(), &certificate);
                let written = certificate.map(write).transpose()?;
                LogZReport {
                    certificate: written.map(|path| path.display().to_string()),
                    no_certificate: lacking.map(String::from),
                    ..LogZReport::new(file, formula, &setting, &found)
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
