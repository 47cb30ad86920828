//! `orthant solve`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::formulas::FormulaOptions;
use super::solvers::SolverOptions;
use super::{Context, Status};
use crate::audit::check::Satisfiability;
use crate::audit::solve::{Route, solve_under};
use crate::report::logz::Subject;
use crate::report::solve::SolveReport;
use orthant_sat::{self as sat, Answer};

/// Solve a formula through log Z, the mean or samples, as the paper's hardness proofs do
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant solve fixtures/tiny.cnf --via logz")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: PathBuf,
    /// The oracle
    #[arg(long, value_enum, default_value = "logz", ignore_case = true)]
    via: Via,
    /// The samples to try before calling the formula unsatisfiable
    #[arg(long, value_name = "K", default_value = "64", alias = "count")]
    draws: NonZeroUsize,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten)]
    solvers: SolverOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Via {
    /// Ratios of partition functions (Theorem 3.4)
    Logz,
    /// The signs of the mean, for a formula with one model (Theorem 3.5)
    Mean,
    /// The signs of samples (Theorem A.5)
    Sample,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let (budget, solver) = (context.budget(), args.solvers.solver()?);
    let loaded = args.formulas.load(&args.file, &budget)?;
    let route = match args.via {
        Via::Logz => Route::Logz,
        Via::Mean => Route::Mean,
        Via::Sample => Route::Sample { draws: args.draws.get(), seed: context.seed },
    };
    let solution = solve_under(
        &args.formulas.reduction()?,
        &loaded.formula,
        route,
        &args.formulas.chosen(&loaded.formula)?,
        &budget,
    );
    let ask = |solver| sat::solve(&loaded.cnf, &solver, args.solvers.wants_proofs(), &budget);
    let answer = solver.map(ask).transpose()?;
    if let Some(Answer::Unsat(Some(proof))) = &answer {
        args.solvers.export(&loaded.name(), &loaded.cnf, proof)?;
    }

    let subject = Subject::new(&loaded.file, &loaded.formula, &solution.setting);
    let by_solver = answer.as_ref().map_or(Satisfiability::Unknown, Satisfiability::from);
    let report = SolveReport::new(subject, route, solution, by_solver);
    context.print(&report)?;
    let status = Status::undecided_if(report.verdict == Satisfiability::Unknown);
    Ok(if report.disagrees() { Status::Refuted } else { status })
}
