//! `check`, `prove`, `verify` and the command itself.

use std::ffi::OsString;

use anyhow::{Context, bail};
use orthant::audit::check::Options;
use orthant::audit::verify::{Outcome, Subject, read, read_text};
use orthant::certificate::Certificate;
use orthant::cnf::Formula;
use orthant::expr::Claim;
use orthant::partition::Tolerance;
use orthant::report::Shown;
use orthant::report::check::Report;
use orthant::report::prove::{Answer, Labelled};
use orthant::report::verify::Verification;
use orthant::sat::Solver;
use orthant::{audit, claim};
use pyo3::prelude::*;

use crate::formula::{Dimacs, Source, Variation};
use crate::run::{Limits, Printed};

/// A result, and the text of each certificate.
type Certified = (Printed, Vec<String>);

/// Whether certificates are wanted.
#[derive(FromPyObject)]
pub struct Certify(bool);

impl Certify {
    fn texts<'a>(&self, certificates: impl IntoIterator<Item = &'a Certificate>) -> Vec<String> {
        certificates.into_iter().filter(|_| self.0).map(Certificate::to_json).collect()
    }
}

/// The solver that a command line names, and its name in results.
fn solver_of(command: &[String]) -> anyhow::Result<(Option<Solver>, Option<&str>)> {
    let Some((name, arguments)) = command.split_first() else {
        return Ok((Options::default().solver, Some("varisat")));
    };
    Ok(match (name.as_str(), arguments) {
        ("none", []) => (None, None),
        ("varisat", []) => (Some(Solver::Varisat), Some(name)),
        ("none" | "varisat", _) => bail!("the solver `{name}` takes no arguments"),
        _ => {
            let arguments = arguments.iter().map(OsString::from).collect();
            (Some(Solver::Program { path: name.into(), arguments }), Some(name))
        }
    })
}

#[pyfunction]
pub fn check(
    py: Python,
    dimacs: Dimacs,
    variation: Variation,
    tolerance: String,
    solver: Vec<String>,
    certify: Certify,
    limits: Limits,
) -> PyResult<Certified> {
    limits.run(py, move |budget| {
        let (cnf, notes) = dimacs.read(budget)?;
        let formula = Formula::from(&cnf);
        let (solver, solver_name) = solver_of(&solver)?;
        let options = Options {
            chosen: variation.weights(&formula)?,
            reduction: variation.reduction()?,
            tolerance: tolerance.parse::<Tolerance>().context("tol")?.width().cloned(),
            solver,
            certify: certify.0,
            ..Options::default()
        };
        let found = audit::check::check(&cnf, &formula, &options, budget)?;
        let report = Report::new(&dimacs.name, &formula, solver_name, &found);
        Ok((Printed::new(&report, &notes)?, certify.texts(&found.certificate)))
    })
}

#[pyfunction]
pub fn prove(py: Python, text: String, certify: Certify, limits: Limits) -> PyResult<Certified> {
    limits.run(py, move |budget| {
        let claim = &Claim::parse_with(&text, &[])?;
        let outcome = &claim::prove(claim, budget);
        let where_defined = claim::where_defined(claim, outcome, budget);
        let answer = Answer {
            claim,
            outcome,
            where_defined: where_defined.as_ref(),
            coq: Default::default(),
        };
        let printed = Printed::new(&Labelled::new(None, &text, claim, answer), &[])?;
        Ok((printed, certify.texts(outcome.certificates())))
    })
}

#[pyfunction]
pub fn best(
    py: Python,
    text: String,
    constant: String,
    tolerance: String,
    certify: Certify,
    limits: Limits,
) -> PyResult<Certified> {
    limits.run(py, move |budget| {
        let tolerance = tolerance.parse::<Tolerance>().context("tol")?;
        let width = tolerance.width().context("tol must be finite")?;
        let claim = Claim::parse_with(&text, &[&constant])?;
        anyhow::ensure!(claim.has_constant(&constant), "the claim does not mention `{constant}`");
        let best = claim::best(&claim, &constant, width, budget);
        let printed = Printed::new(&Labelled::new(None, &text, &claim, Shown(&best)), &[])?;
        let ends = best.holds.iter().chain(&best.fails);
        Ok((printed, certify.texts(ends.flat_map(|(_, outcome)| outcome.certificates()))))
    })
}

#[pyfunction]
pub fn verify(
    py: Python,
    name: String,
    certificate: Source,
    about: Option<Dimacs>,
    limits: Limits,
) -> PyResult<Printed> {
    limits.run(py, move |budget| {
        let (cnf, notes) = about.map(|dimacs| dimacs.read(budget)).transpose()?.unzip();
        let subject = cnf.as_ref().map(Subject::new);
        let certificate = match &certificate {
            Source::Contents(text) => read_text(str::from_utf8(text)?, budget),
            Source::Path(path) => {
                // The outcome has an error only as text, and Python wants its number.
                path.metadata().with_context(|| name.clone())?;
                read(path, budget)
            }
        };
        let outcome = match certificate {
            Ok(certificate) => audit::verify::verify(&certificate, subject.as_ref(), budget),
            Err(outcome) => outcome,
        };
        if let Outcome::Unreadable(why) = &outcome {
            bail!("{name}: {why}");
        }
        Printed::new(&Verification { file: name, outcome }, &notes.unwrap_or_default())
    })
}

/// Runs the command, which ends the process.
#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>) {
    py.detach(|| orthant::cli::main(arguments))
}
