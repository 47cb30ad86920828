//! `orthant check`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::batch::{Batch, Directories, Job, Page, Record, digest_of_text};
use super::formulas::{FormulaOptions, Loaded};
use super::solvers::SolverOptions;
use super::{Context, Destination, Status, certificates};
use crate::audit::check::{Options, check};
use crate::report::check::{self as report, CrossCheck, Report, Summary};
use orthant_numeric::budget::Budget;
use orthant_partition::Tolerance;
use orthant_partition::reduction::SavedPolynomial;
use orthant_sat::Answer;

/// Audit the paper's reduction from 3-SAT on DIMACS files
///
/// Expands F_C exactly, asks a SAT solver, encloses the partition function Z with a search of its
/// own, and decides Lemmas 4.2, A.2, A.3, A.4, A.6 and A.7. The verdict from Z must be the solver's.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orthant check fixtures/tiny.cnf
  orthant check formulas --beta 'ceil(100*m*log(n))' --output results.jsonl --html report.html")]
pub struct Args {
    /// The width to narrow log Z towards once the verdicts are in, or inf
    #[arg(long, value_name = "T", default_value = "0.05", allow_hyphen_values = true)]
    tol: Tolerance,
    #[command(flatten)]
    formulas: FormulaOptions,
    /// Audit this polynomial, in the JSON of `orthant poly`, in place of F_C
    #[arg(long, value_name = "FILE")]
    poly: Option<PathBuf>,
    #[command(flatten)]
    solvers: SolverOptions,
    /// Write a certificate for each input, which `verify` checks
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// Write the results as a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    #[command(flatten)]
    batch: Batch,
}

impl Record for Report {
    const PAGE: Option<Page<Self>> = Some(report::page);
    const VERDICTS: &[&str] = &["solver", "partition"];

    fn status(&self) -> Status {
        let cross_check = match self.cross_check() {
            CrossCheck::Disagree => Status::Refuted,
            CrossCheck::Undecided | CrossCheck::SolverUndecided => Status::Undecided,
            _ => Status::Holds,
        };
        self.claims.iter().map(|claim| claim.verdict.into()).fold(cross_check, Status::max)
    }

    fn line(&self) -> String {
        self.line()
    }

    fn summary(records: &[&Self]) -> String {
        Summary::new(records).to_string()
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let read = |path: &Path| read_polynomial(path).with_context(|| path.display().to_string());
    let saved = args.poly.as_deref().map(read).transpose()?;
    let options = Options {
        tolerance: args.tol.width().cloned(),
        solver: args.solvers.solver()?,
        polynomial: saved.as_ref().and_then(|saved| saved.coefficients.as_ref()),
        keep_proof: args.solvers.wants_proofs(),
        reduction: args.formulas.reduction()?,
        certify: args.certificate.is_some(),
        ..Options::default()
    };
    let mut described = format!("tol={} {}", args.tol, args.solvers.describe());
    described
        .extend(options.polynomial.map(|f| format!(" poly={}", digest_of_text(&f.to_string()))));
    let job = Job {
        formulas: &args.formulas,
        options: described,
        directories: Directories::new(args.certificate.as_deref(), args.solvers.proofs()),
        html: args.html.as_ref(),
    };
    args.batch.run(context, job, |loaded, budget| {
        let mut report = args.report(loaded, &options, budget)?;
        saved.iter().for_each(|saved| report.point_out_weights(saved));
        Ok(report)
    })
}

fn read_polynomial(path: &Path) -> anyhow::Result<SavedPolynomial> {
    let saved = SavedPolynomial::read(path)?;
    let advice = "`orthant poly --json` writes it, without --stats or --theta";
    anyhow::ensure!(saved.coefficients.is_some(), "no field `coefficients`; {advice}");
    Ok(saved)
}

impl Args {
    fn report(
        &self,
        loaded: &Loaded,
        options: &Options,
        budget: &Budget,
    ) -> anyhow::Result<Report> {
        let Loaded { file, cnf, formula, .. } = loaded;
        let options = Options { chosen: self.formulas.chosen(formula)?, ..options.clone() };
        let found = check(cnf, formula, &options, budget)?;
        let mut written = Vec::new();
        if let Some((directory, certificate)) =
            self.certificate.as_ref().zip(found.certificate.as_ref())
        {
            written.push(certificates::write(directory, &loaded.name(), certificate)?);
        }
        if let Some(Answer::Unsat(Some(proof))) = &found.solver {
            written.extend(self.solvers.export(&loaded.name(), cnf, proof)?);
        }
        let solver_name = options.solver.map(|_| self.solvers.name());
        Ok(Report {
            written: written.iter().map(|path| path.display().to_string()).collect(),
            ..Report::new(file, formula, solver_name.as_deref(), &found)
        })
    }
}
