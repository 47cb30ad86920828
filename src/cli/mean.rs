//! `orthant mean`.

use std::path::PathBuf;

use super::formulas::FormulaOptions;
use super::logz::Certified;
use super::{Context, Status};
use crate::report::logz::Subject;
use crate::report::mean::MeanReport;
use orthant_partition::Tolerance;
use orthant_partition::mean::{self, Means};

/// Enclose the mean E[x_i] of a formula's distribution, for every variable
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant mean fixtures/tiny.cnf --alpha 1 --beta 2 --tol 1e-8")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: PathBuf,
    /// The width to narrow each enclosure to, or inf
    #[arg(long, value_name = "T", default_value = "0.05", allow_hyphen_values = true)]
    tol: Tolerance,
    /// How to find them
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let loaded = args.formulas.load(&args.file, &budget)?;
    let parameters = args.formulas.parameters(&loaded.formula)?;
    let Means { means, method, shortfall } =
        mean::enclose(&loaded.formula, &parameters, args.method.into(), &args.tol, &budget)?;
    context.print(&MeanReport {
        subject: Subject::new(&loaded.file, &loaded.formula, &parameters),
        mean: means,
        method,
        shortfall: shortfall.map(|why| why.to_string()),
    })?;
    Ok(Status::undecided_if(shortfall.is_some()))
}
