//! The command line: arguments, batches, progress and exit codes. No mathematics.
//!
//! A command prints through [`console`], and writes files through a [`Destination`] or
//! [`certificates`]. The lints below leave it no other way.
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::print_stdout, clippy::print_stderr)
)]

mod audit;
mod batch;
mod certificates;
mod check;
mod completions;
mod console;
mod context;
mod coq;
mod density;
mod destination;
mod efficiency;
mod evaluate;
mod exit;
mod fisher;
mod fit;
mod formulas;
mod generate;
mod logz;
mod mean;
mod norm;
mod poly;
mod prove;
mod ratio;
mod report;
mod sample;
mod solve;
mod solvers;
mod status;
mod tables;
mod theta;
mod tighten;
mod verify;
mod whole;

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, FromArgMatches, Parser};

use context::Context;
use destination::Destination;
use status::Status;

#[derive(Parser)]
#[command(version, about, after_help = "Example:\n  orthant check fixtures/tiny.cnf")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

/// Each command's help is the doc comment of its `Args`.
#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Poly(poly::Args),
    Logz(logz::Args),
    Ratio(ratio::Args),
    Mean(mean::Args),
    Sample(sample::Args),
    Solve(solve::Args),
    Tighten(tighten::Args),
    Generate(generate::Args),
    Norm(norm::Args),
    Fisher(fisher::Args),
    Fit(fit::Args),
    Evaluate(evaluate::Args),
    Efficiency(efficiency::Args),
    Prove(prove::Args),
    Audit(audit::Args),
    Verify(verify::Args),
    Report(report::Args),
    Completions(completions::Args),
}

fn run(matches: &clap::ArgMatches) -> anyhow::Result<Status> {
    let Cli { command, context } = Cli::from_arg_matches(matches)?;
    #[cfg(unix)]
    exit::on_signal()?;
    destination::check_all(matches)?;
    crate::limits::thread_pool(context.jobs.map_or(0, usize::from)).build_global()?;
    // The clock starts now, for whatever a command does before it takes a budget.
    drop(context.budget());
    exit::on_overrun()?;
    // The pool's threads have the stacks that the library needs.
    rayon::scope(|_| dispatch(command, context))
}

fn dispatch(command: Command, context: Context) -> anyhow::Result<Status> {
    match command {
        Command::Check(args) => check::run(args, &context),
        Command::Poly(args) => poly::run(args, &context),
        Command::Logz(args) => logz::run(args, &context),
        Command::Ratio(args) => ratio::run(args, &context),
        Command::Mean(args) => mean::run(args, &context),
        Command::Sample(args) => sample::run(args, &context),
        Command::Solve(args) => solve::run(args, &context),
        Command::Tighten(args) => tighten::run(args, &context),
        Command::Generate(args) => generate::run(args, &context),
        Command::Norm(args) => norm::run(args, &context),
        Command::Fisher(args) => fisher::run(args, &context),
        Command::Fit(args) => fit::run(args, &context),
        Command::Evaluate(args) => evaluate::run(args, &context),
        Command::Efficiency(args) => efficiency::run(args, &context),
        Command::Prove(args) => prove::run(args, &context),
        Command::Audit(args) => audit::run(args, &context),
        Command::Verify(args) => verify::run(args, &context),
        Command::Report(args) => report::run(args, &context),
        Command::Completions(args) => completions::run(args, &context),
    }
}

/// `--csv` takes the next argument only if that is a .csv file, since otherwise it is an input.
fn arguments(given: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let is_csv = |next: &OsString| {
        Path::new(next).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
    };
    let mut given = given.into_iter().peekable();
    std::iter::from_fn(|| {
        let mut argument = given.next()?;
        if let Some(file) = given.next_if(|next| argument == "--csv" && is_csv(next)) {
            argument.extend(["=".into(), file]);
        }
        Some(argument)
    })
    .collect()
}

/// Runs the program on a command line, which starts with its name.
pub fn main(command_line: impl IntoIterator<Item = OsString>) -> ! {
    exit::with(run(&Cli::command().get_matches_from(arguments(command_line))))
}
