//! `orthant ratio`.

use std::path::{Path, PathBuf};

use super::formulas::{FormulaOptions, Loaded};
use super::logz::Certified;
use super::{Context, Status};
use crate::report::logz::LogZReport;
use crate::report::ratio::RatioReport;
use orthant_partition::Tolerance;
use orthant_partition::log_z::{self, LogRatio};
use orthant_partition::reduction::{Parameters, Setting};

/// Enclose log(Z_A/Z_B) for two formulas at one α and β
///
/// In α and β, n is the larger of the two formulas' numbers of variables, and m of clauses.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  orthant generate chain --vars 3 | orthant ratio fixtures/tiny.cnf -"
)]
pub struct Args {
    /// The numerator's DIMACS file, or - for standard input
    a: PathBuf,
    /// The denominator's
    b: PathBuf,
    /// The width to narrow the enclosure to, or inf
    #[arg(long, value_name = "T", default_value = "0.05", allow_hyphen_values = true)]
    tol: Tolerance,
    /// How to find each log Z
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    anyhow::ensure!(
        args.a != Path::new("-") || args.b != args.a,
        "only one of the formulas can come from standard input"
    );
    let budget = context.budget();
    let load = |path| args.formulas.load(path, &budget);
    let (a, b) = (load(&args.a)?, load(&args.b)?);
    let n = a.formula.variables().max(b.formula.variables());
    let m = a.formula.clauses().len().max(b.formula.clauses().len());
    let parameters = args.formulas.overrides().resolve(n, m)?.or(Parameters::paper(n, m));
    let setting = Setting::new(&args.formulas.reduction()?, parameters);
    // The first formula may take half of the time, and the second all that is left.
    let share = std::cell::Cell::new(context.timeout / 2);
    let next_budget = || budget.with_timeout(share.replace(context.timeout));
    let LogRatio { log_ratio, terms, shortfall } = log_z::ratio(
        [&a.formula, &b.formula],
        &setting,
        args.method.into(),
        &args.tol,
        next_budget,
    )?;
    let report = |Loaded { file, formula, .. }: &Loaded, term| LogZReport {
        shortfall: None,
        ..LogZReport::new(file, formula, &setting, term)
    };
    context.print(&RatioReport {
        log_ratio,
        alpha: setting.alpha().to_string(),
        beta: setting.beta().to_string(),
        shortfall: shortfall.map(|why| why.to_string()),
        a: report(&a, &terms[0]),
        b: report(&b, &terms[1]),
    })?;
    Ok(Status::undecided_if(shortfall.is_some()))
}
