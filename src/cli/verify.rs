//! `orthant verify`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::coq::Exporter;
use super::{Context, Status, certificates, console};
use crate::audit::verify::{self, Outcome, Subject};
use crate::limits::in_order;
use crate::report::verify::Verification;
use orthant_checker::certificate::Certificate;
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
    /// Write each valid certificate to this directory, in the current version of the format
    #[arg(long, value_name = "DIR")]
    upgrade: Option<PathBuf>,
    /// Write a Coq script of each valid certificate of a claim to this directory
    #[arg(long, value_name = "DIR")]
    coq: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let header = if args.ignore_header { Header::Ignore } else { Header::Trust };
    let read = |path| read_subject(path, header, &context.budget());
    let subject = args.formula.as_deref().map(read).transpose()?;
    let paths = input::expand(&args.paths, "json");
    let exporter = Exporter::new(args.coq.as_deref(), false)?;
    let task = |index: usize, budget: &Budget| {
        let (outcome, valid) = replay(&paths[index], subject.as_ref(), budget);
        let translate = |certificate| orthant_coq::script_of(certificate, budget);
        let script = valid.as_ref().filter(|_| exporter.is_some()).map(translate);
        (outcome, valid.filter(|_| args.upgrade.is_some()), script)
    };
    context.for_each(paths.len(), task, |results| {
        let mut worst = Status::Holds;
        for (path, result) in paths.iter().zip(in_order(results)) {
            let (outcome, valid, script) =
                result.unwrap_or_else(|error| (given_up(&error), None, None));
            if let Some((directory, certificate)) = args.upgrade.as_deref().zip(valid) {
                write_again(directory, path, &certificate)?;
            }
            if let Some((exporter, script)) = exporter.as_ref().zip(script) {
                for exported in
                    exporter.export_scripts(&[(stem(path, "claim"), script)], context)?
                {
                    exported.announce();
                }
            }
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

/// The outcome of one file, and its certificate if that is valid.
fn replay(
    path: &Path,
    subject: Option<&Subject>,
    budget: &Budget,
) -> (Outcome, Option<Certificate>) {
    if path.is_dir() {
        let reason = "no certificate (*.json) was found in this directory";
        return (Outcome::Unreadable(reason.into()), None);
    }
    let certificate = match verify::read(path, budget) {
        Ok(certificate) => certificate,
        Err(outcome) => return (outcome, None),
    };
    match verify::verify(&certificate, subject, budget) {
        valid @ Outcome::Valid { .. } => (valid, Some(certificate)),
        other => (other, None),
    }
}

/// The NAME of a file `NAME.KIND.json`.
fn stem(path: &Path, kind: &str) -> String {
    let stem = input::plain_name(path).file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(&format!(".{kind}")).unwrap_or(&stem).into()
}

/// Writes the certificate that was read from `path`, under the same name.
fn write_again(directory: &Path, path: &Path, certificate: &Certificate) -> io::Result<()> {
    let written = certificates::write(directory, &stem(path, certificate.kind()), certificate)?;
    console::note(format!("wrote {}", written.display()));
    Ok(())
}

/// The outcome of a replay that did not return.
fn given_up(error: &anyhow::Error) -> Outcome {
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
