//! `orthant verify`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::{Context, Status};
use crate::audit::verify::{Outcome, Subject, verify_file};
use crate::limits::in_order;
use crate::report::verify::Verification;
use orthant_cnf::dimacs::{self, Header};
use orthant_io::input;
use orthant_numeric::budget::{Budget, Limit};

/// Replay certificates, with no search, and print what each establishes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  orthant check fixtures/tiny.cnf --certificate out\n  orthant verify out --formula fixtures/tiny.cnf"
)]
pub struct Args {
    /// Certificates, directories of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept only certificates about the formula in this DIMACS file
    #[arg(long, value_name = "FILE")]
    formula: Option<PathBuf>,
    /// Read that formula even if its header's counts are wrong
    #[arg(long, requires = "formula")]
    ignore_header: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let header = if args.ignore_header { Header::Ignore } else { Header::Trust };
    let read = |path| read_subject(path, header, &context.budget());
    let subject = args.formula.as_deref().map(read).transpose()?;
    let paths = input::expand(&args.paths, "json");
    let replay = |index: usize, budget: &Budget| {
        let path = &paths[index];
        if path.is_dir() {
            let reason = "no certificate (*.json) was found in this directory";
            return Outcome::Unreadable(reason.into());
        }
        verify_file(path, subject.as_ref(), budget)
    };
    context.for_each(paths.len(), replay, |results| {
        let mut worst = Status::Holds;
        for (path, result) in paths.iter().zip(in_order(results)) {
            let outcome = result.unwrap_or_else(given_up);
            worst = worst.max(status(&outcome));
            context.print(&Verification { file: input::name(path), outcome })?;
        }
        Ok(worst)
    })
}

fn read_subject(path: &Path, header: Header, budget: &Budget) -> anyhow::Result<Subject> {
    let parsed = dimacs::read_path(path, header, budget).with_context(|| input::name(path))?;
    Ok(Subject::new(&parsed.cnf))
}

/// The outcome of a replay that did not return.
fn given_up(error: anyhow::Error) -> Outcome {
    match error.downcast_ref::<io::Error>().and_then(Limit::of_io) {
        Some(limit) => Outcome::Undecided(limit),
        None => Outcome::Unreadable(error.to_string()),
    }
}

fn status(outcome: &Outcome) -> Status {
    match outcome {
        Outcome::Valid { .. } => Status::Holds,
        Outcome::Invalid(_) => Status::Refuted,
        Outcome::Undecided(_) => Status::Undecided,
        Outcome::Unreadable(_) => Status::BadInput,
    }
}
