//! `orthant mean`.

use std::path::PathBuf;

use super::density::EnergyOptions;
use super::formulas::FormulaOptions;
use super::logz::{Certified, undecided_if_out_of_reach};
use super::{Context, Status};
use crate::report::mean::MeanReport;
use orthant_partition::Tolerance;
use orthant_partition::mean::Moments;

/// Enclose the mean E[x_i] of every variable, under a formula's density or any energy
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  orthant mean fixtures/tiny.cnf --alpha 1 --beta 2 --tol 1e-8\n  \
    orthant mean --energy 'x1^4 - x1*x2 + x2^4 + x1' --squares"
)]
pub struct Args {
    /// A DIMACS file, or - for standard input
    #[arg(required_unless_present = "any_energy", conflicts_with = "any_energy")]
    file: Option<PathBuf>,
    /// Also enclose each E[x_i^2]
    #[arg(long)]
    squares: bool,
    /// The width to narrow each enclosure to, or inf
    #[arg(long, value_name = "T", default_value = "0.05", allow_hyphen_values = true)]
    tol: Tolerance,
    /// How to find them
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten)]
    energy: EnergyOptions,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let (target, subject) =
        args.energy.or_formula(args.file.as_deref(), &args.formulas, &budget)?;
    let moments = if args.squares { Moments::MeansAndSquares } else { Moments::Means };
    let report = match target.moments(moments, args.method.into(), &args.tol, context.seed, &budget)
    {
        Ok(found) => MeanReport::new(subject, found),
        Err(error) => return undecided_if_out_of_reach(error),
    };
    context.print(&report)?;
    Ok(Status::undecided_if(report.shortfall.is_some()))
}
