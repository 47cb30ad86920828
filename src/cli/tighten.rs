//! `orthant tighten`.

use std::path::PathBuf;

use super::formulas::FormulaOptions;
use super::{Context, Status};
use crate::audit::tighten::tighten;
use crate::report::tighten::{Finding, TightenReport};

/// Bracket the α and the β at which Lemmas A.4, A.6 and A.7 start to hold for a formula
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant tighten fixtures/tiny.cnf")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    formulas: FormulaOptions,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let loaded = args.formulas.load(&args.file, &budget)?;
    let found = tighten(&loaded.formula, &args.formulas.chosen(&loaded.formula)?, &budget)?;
    let report = TightenReport::new(&loaded.file, &loaded.formula, &found);
    context.print(&report)?;
    let status = Status::undecided_if(report.stopped.is_some() || report.has(Finding::Undecided));
    Ok(if report.has(Finding::FailsAtTheStart) { Status::Refuted } else { status })
}
