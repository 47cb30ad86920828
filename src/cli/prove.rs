//! `orthant prove`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::coq::{Exported, Exporter};
use super::status::limit_of;
use super::{Context, Status, certificates, console};
use crate::limits::in_order;
use crate::report::Shown;
use crate::report::prove::{Answer, Labelled};
use orthant_claims::{self as claim, Best, Outcome};
use orthant_expr::{Claim, ClaimFile, Entry};
use orthant_io::input;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Rational, parse_rational};

/// Prove an inequality for all values of its variables, or find a counterexample
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    orthant prove 'forall int n >= 1: (1 + 1/n)^n <= e'\n  \
    orthant prove 'forall real b >= 1: integral(x, 0, inf, exp(-b*x^2)) <= 1/sqrt(b)'\n  \
    orthant prove '\\ln(1+x) \\le x for x > -1'\n  \
    orthant prove --best c 'forall real x > 0: log(x) <= c*sqrt(x)'")]
#[command(group = clap::ArgGroup::new("claims").required(true))]
pub struct Args {
    /// The claim, such as 'forall real x > -1: log(1 + x) <= x'; - reads claims from standard input
    #[arg(group = "claims", allow_hyphen_values = true)]
    claim: Option<String>,
    /// Decide every claim in this file
    #[arg(long, value_name = "FILE", group = "claims")]
    file: Option<PathBuf>,
    /// Bracket the value of this constant at which the claim turns from true to false
    #[arg(long, value_name = "NAME")]
    best: Option<String>,
    /// The width of that bracket, relative to its ends
    #[arg(long, value_name = "T", default_value = "1e-9", requires = "best", value_parser = tolerance)]
    tol: Rational,
    /// Write a certificate of each verdict to this directory
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
    /// Write a Coq script of each verdict to this directory, with all that `make` needs to check it
    #[arg(long, value_name = "DIR", conflicts_with = "best")]
    coq: Option<PathBuf>,
    /// Have Coq check each verdict
    #[arg(long, conflicts_with = "best")]
    check_coq: bool,
}

fn tolerance(text: &str) -> anyhow::Result<Rational> {
    let tolerance = parse_rational(text)?;
    ensure!(tolerance > 0, "a tolerance must be positive");
    Ok(tolerance)
}

/// A claim, as it was typed and as it was read.
struct Input {
    /// Its name in its file.
    id: Option<String>,
    source: String,
    claim: Claim,
}

impl Input {
    fn name(&self) -> &str {
        self.id.as_deref().unwrap_or("claim")
    }

    fn label<T>(&self, result: T) -> Labelled<'_, T> {
        Labelled::new(self.id.as_deref(), &self.source, &self.claim, result)
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let constants: Vec<&str> = args.best.as_deref().into_iter().collect();
    let mut inputs = match (args.claim.as_deref(), &args.file) {
        (_, Some(path)) => {
            read(path, &constants, context).with_context(|| path.display().to_string())?
        }
        (Some("-"), _) => read(Path::new("-"), &constants, context)?,
        (text, _) => {
            let source = text.unwrap_or_default().to_string();
            vec![Input { id: None, claim: Claim::parse_with(&source, &constants)?, source }]
        }
    };
    if let Some(name) = &args.best {
        inputs.retain(|input| input.claim.has_constant(name));
        ensure!(!inputs.is_empty(), "no claim mentions `{name}`");
    }
    match &args.best {
        Some(name) => args.bracket(&inputs, name, context),
        None => args.decide(&inputs, context),
    }
}

/// Works on the inputs side by side, and reports on them in order, `batch` at a time. `given_up` stands
/// in for the result of one that overran a limit.
fn for_each<T: Send>(
    inputs: &[Input],
    batch: usize,
    context: &Context,
    work: impl Fn(&Claim, &Budget) -> T + Sync,
    given_up: impl Fn(Limit) -> T,
    report: impl Fn(&[(&Input, T)]) -> anyhow::Result<Status>,
) -> anyhow::Result<Status> {
    let task = |index: usize, budget: &Budget| work(&inputs[index].claim, budget);
    context.for_each(inputs.len(), task, |results| {
        let mut results = inputs.iter().zip(in_order(results)).map(|(input, result)| {
            let result = result.or_else(|error| limit_of(&error).map(&given_up).ok_or(error));
            Ok((input, result.context(input.name().to_owned())?))
        });
        let mut status = Status::Holds;
        for _ in inputs.chunks(batch) {
            let next: anyhow::Result<Vec<_>> = results.by_ref().take(batch).collect();
            status = status.max(report(&next?)?);
        }
        Ok(status)
    })
}

impl Args {
    fn decide(&self, inputs: &[Input], context: &Context) -> anyhow::Result<Status> {
        let work = |claim: &Claim, budget: &Budget| {
            let outcome = claim::prove(claim, budget);
            let where_defined = claim::where_defined(claim, &outcome, budget);
            (outcome, where_defined)
        };
        let given_up = |limit| {
            let region = "the whole claim".into();
            (Outcome::Undecided { region, limit: Some(limit), looks_true: None }, None)
        };
        let exporter = Exporter::new(self.coq.as_deref(), self.check_coq)?;
        // Coq checks its scripts side by side, so it waits for them all.
        let batch = if self.check_coq { inputs.len() } else { 1 };
        for_each(inputs, batch, context, work, given_up, |results| {
            let claims =
                results.iter().map(|(input, (outcome, _))| (input.name(), &input.claim, outcome));
            let exports =
                exporter.as_ref().map(|own| own.export(&claims.collect::<Vec<_>>(), context));
            let mut exports = exports.transpose()?.into_iter().flatten();
            let mut status = Status::Holds;
            for (input, (outcome, where_defined)) in results {
                let coq = exports.next().map(Exported::announce).unwrap_or_default();
                let answer = Answer {
                    claim: &input.claim,
                    outcome,
                    where_defined: where_defined.as_ref(),
                    coq,
                };
                status = status.max(self.report(input, answer, context)?);
            }
            Ok(status)
        })
    }

    fn report(&self, input: &Input, answer: Answer, context: &Context) -> anyhow::Result<Status> {
        self.save(input.name(), answer.outcome)?;
        if let Outcome::Proved { vacuous: true, .. } = answer.outcome {
            let name = input.id.as_deref().unwrap_or("the claim");
            console::warning(format_args!("the domain of {name} is empty"));
        }
        let status = match answer.outcome {
            _ if answer.coq.is_in_doubt() => Status::Undecided,
            Outcome::Proved { .. } => Status::Holds,
            Outcome::Refuted { .. } => Status::Refuted,
            Outcome::Undecided { .. } => Status::Undecided,
        };
        context.print(&input.label(answer))?;
        Ok(status)
    }

    fn bracket(&self, inputs: &[Input], name: &str, context: &Context) -> anyhow::Result<Status> {
        let work = |claim: &Claim, budget: &Budget| claim::best(claim, name, &self.tol, budget);
        let given_up = |limit| Best {
            name: name.into(),
            holds: None,
            fails: None,
            sharp: false,
            limit: Some(limit),
        };
        for_each(inputs, 1, context, work, given_up, |results| {
            let [(input, best)] = results else { return Ok(Status::Undecided) };
            let stem = input.id.as_deref().unwrap_or(name);
            for (_, outcome) in best.holds.iter().chain(&best.fails) {
                self.save(&format!("{stem}-{}", outcome.verdict()), outcome)?;
            }
            context.print(&input.label(Shown(best)))?;
            Ok(Status::undecided_if(!best.sharp))
        })
    }

    fn save(&self, name: &str, outcome: &Outcome) -> anyhow::Result<()> {
        let Some(directory) = &self.certificate else { return Ok(()) };
        let all = outcome.certificates();
        if all.is_empty() {
            console::note(format_args!("{name} is undecided, and has no certificate"));
        }
        for (number, certificate) in (1..).zip(all) {
            let part =
                if all.len() > 1 { format!("-{number}-of-{}", all.len()) } else { String::new() };
            let path = certificates::write(directory, &format!("{name}{part}"), certificate)?;
            console::note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }
}

/// The claims of a file.
fn read(path: &Path, constants: &[&str], context: &Context) -> anyhow::Result<Vec<Input>> {
    let budget = context.budget();
    let text = input::read_text(path, input::MAX_CLAIMS_BYTES, &budget)?;
    budget.check_memory(orthant_expr::memory_to_read(&text))?;
    let entries = ClaimFile::parse_with(&text, constants)?.entries.into_iter();
    let input = |entry: Entry| {
        Some(Input { id: Some(entry.id), source: entry.source, claim: entry.claim? })
    };
    let inputs: Vec<_> = entries.filter_map(input).collect();
    ensure!(!inputs.is_empty(), "there is no claim");
    Ok(inputs)
}
