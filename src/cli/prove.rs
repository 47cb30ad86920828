//! `orthant prove`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use rayon::prelude::*;

use super::{Context, Status, certificates, console, coq};
use crate::report::Shown;
use crate::report::prove::{Answer, Labelled};
use orthant_claims::{self as claim, Outcome};
use orthant_expr::{Claim, ClaimFile, Entry};
use orthant_io::input;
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
    /// Write a Coq script of each witness, and of each proof on a bounded box, to this directory
    #[arg(long, value_name = "DIR", conflicts_with = "best")]
    coq: Option<PathBuf>,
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
    let mut status = Status::Holds;
    // Results are printed in order, a few at a time.
    for group in inputs.chunks(4 * rayon::current_num_threads()) {
        status = status.max(match &args.best {
            Some(name) => args.bracket(group, name, context)?,
            None => args.decide(group, context)?,
        });
    }
    Ok(status)
}

impl Args {
    fn decide(&self, group: &[Input], context: &Context) -> anyhow::Result<Status> {
        let work = |input: &Input| {
            let budget = context.budget();
            let outcome = claim::prove(&input.claim, &budget);
            let where_defined = claim::where_defined(&input.claim, &outcome, &budget);
            (outcome, where_defined)
        };
        let results: Vec<_> = group.par_iter().map(work).collect();
        let mut status = Status::Holds;
        for (input, (outcome, where_defined)) in group.iter().zip(&results) {
            let claim = &input.claim;
            let script = match &self.coq {
                Some(directory) => {
                    coq::write(directory, &[(input.name(), claim, outcome)], context)?.pop()
                }
                None => None,
            };
            self.save(input.name(), outcome)?;
            status = status.max(match outcome {
                Outcome::Proved { .. } => Status::Holds,
                Outcome::Refuted { .. } => Status::Refuted,
                Outcome::Undecided { .. } => Status::Undecided,
            });
            if let Outcome::Proved { vacuous: true, .. } = outcome {
                let name = input.id.as_deref().unwrap_or("the claim");
                console::warning(format_args!("the domain of {name} is empty"));
            }
            let where_defined = where_defined.as_ref();
            context.print(&input.label(Answer {
                claim,
                outcome,
                where_defined,
                coq: script.as_deref(),
            }))?;
        }
        Ok(status)
    }

    fn bracket(&self, group: &[Input], name: &str, context: &Context) -> anyhow::Result<Status> {
        let work = |input: &Input| claim::best(&input.claim, name, &self.tol, &context.budget());
        let results: Vec<_> = group.par_iter().map(work).collect();
        for (input, best) in group.iter().zip(&results) {
            let stem = input.id.as_deref().unwrap_or(name);
            for (_, outcome) in best.holds.iter().chain(&best.fails) {
                self.save(&format!("{stem}-{}", outcome.verdict()), outcome)?;
            }
            context.print(&input.label(Shown(best)))?;
        }
        Ok(Status::undecided_if(results.iter().any(|best| !best.sharp)))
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
