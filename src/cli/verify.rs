//! `orthant verify`.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::Context as _;
use rayon::prelude::*;

use super::{Context, Status};
use crate::report::verify::{Outcome, Verification};
use orthant_checker as checker;
use orthant_checker::certificate::{self, Certificate};
use orthant_cnf::Formula;
use orthant_cnf::dimacs::{self, Header};
use orthant_io::input;

/// The largest certificate read, after decompression.
const MAX_BYTES: u64 = 1 << 31;
const STACK_BYTES: usize = 64 << 20;
/// Files replayed side by side, before their lines are printed.
const FILES_AT_ONCE: usize = 64;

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

/// A formula up to the order of its clauses, repeated literals, and the order within short clauses.
#[derive(PartialEq)]
struct Canonical(usize, Vec<Vec<i32>>);

impl Canonical {
    fn new(variables: usize, mut clauses: Vec<Vec<i32>>) -> Self {
        for clause in &mut clauses {
            let mut seen = HashSet::new();
            clause.retain(|&literal| seen.insert(literal));
            // A wider clause is split in the order of its literals, on which Z then depends.
            if clause.len() <= 3 {
                clause.sort_unstable();
            }
        }
        clauses.sort_unstable();
        Self(variables, clauses)
    }
}

/// The formula that certificates must be about: as it was read, and in 3-CNF form.
struct Subject([Canonical; 2]);

impl Subject {
    fn read(path: &Path, header: Header, context: &Context) -> anyhow::Result<Self> {
        let cnf = dimacs::read(input::open(path)?, header, &context.budget())?.cnf;
        let formula = Formula::from(&cnf);
        Ok(Self([
            Canonical::new(cnf.variables(), cnf.to_dimacs()),
            Canonical::new(formula.variables(), formula.to_dimacs()),
        ]))
    }

    fn is(&self, formula: &certificate::Formula) -> bool {
        self.0.contains(&Canonical::new(formula.variables as usize, formula.clauses.clone()))
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let header = if args.ignore_header { Header::Ignore } else { Header::Trust };
    let read = |path: &Path| {
        Subject::read(path, header, context).with_context(|| path.display().to_string())
    };
    let subject = args.formula.as_deref().map(read).transpose()?.map(Arc::new);
    let mut status = Status::Holds;
    for paths in input::expand(&args.paths, "json").chunks(FILES_AT_ONCE) {
        let verify = |path: &PathBuf| Verification {
            file: path.display().to_string(),
            outcome: within_time(path, subject.clone(), context)
                .unwrap_or_else(|error| Outcome::Unreadable(error.to_string())),
        };
        for verification in paths.par_iter().map(verify).collect::<Vec<_>>() {
            context.print(&verification)?;
            status = status.max(match verification.outcome {
                Outcome::Valid { .. } => Status::Holds,
                Outcome::Invalid(_) => Status::Refuted,
                Outcome::Undecided => Status::Undecided,
                Outcome::Unreadable(_) => Status::BadInput,
            });
        }
    }
    Ok(status)
}

/// The checker knows no clock, so it runs on a thread that is left behind at the deadline.
fn within_time(
    path: &Path,
    subject: Option<Arc<Subject>>,
    context: &Context,
) -> io::Result<Outcome> {
    if path.is_dir() {
        return Err(io::Error::other("no certificate (*.json) was found in this directory"));
    }
    let mut bytes = Vec::new();
    if input::open_text(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("a certificate is limited to {MAX_BYTES} bytes")));
    }
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        sender.send(
            replay(bytes, subject.as_deref())
                .unwrap_or_else(|error| Outcome::Invalid(format!("{error:#}"))),
        )
    })?;
    Ok(match receiver.recv_timeout(context.timeout) {
        Ok(outcome) => outcome,
        Err(mpsc::RecvTimeoutError::Timeout) => Outcome::Undecided,
        Err(mpsc::RecvTimeoutError::Disconnected) => {
            Outcome::Invalid("the replay broke off".into())
        }
    })
}

fn replay(bytes: Vec<u8>, subject: Option<&Subject>) -> anyhow::Result<Outcome> {
    let certificate = Certificate::from_json(&String::from_utf8(bytes)?)
        .context("not a well-formed certificate")?;
    if let Some(subject) = subject {
        let formula = certificate.formula().context("this certificate is not about a formula")?;
        anyhow::ensure!(subject.is(formula), "this certificate is about another formula");
    }
    Ok(Outcome::Valid {
        kind: certificate.kind(),
        statement: checker::verify(&certificate)?.to_string(),
    })
}
