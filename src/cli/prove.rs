//! `orthant prove`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use rayon::prelude::*;

use super::{Context, Status, certificates, console, coq};
use crate::report::Shown;
use crate::report::prove::Labelled;
use orthant_claims::{self as claim, Outcome};
use orthant_expr::{Claim, ClaimFile};
use orthant_io::input;
use orthant_numeric::number::{Rational, parse_rational};

/// Prove an inequality for all values of its variables, or find a counterexample
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    orthant prove 'forall int n >= 1: (1 + 1/n)^n <= e'\n  \
    orthant prove 'forall real b >= 1: integral(x, 0, inf, exp(-b*x^2)) <= 1/sqrt(b)'\n  \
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

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let constants: Vec<&str> = args.best.as_deref().into_iter().collect();
    let mut claims = match (args.claim.as_deref(), &args.file) {
        (_, Some(path)) => {
            read(path, &constants, context).with_context(|| path.display().to_string())?
        }
        (Some("-"), _) => read(Path::new("-"), &constants, context)?,
        (text, _) => vec![(None, Claim::parse_with(text.unwrap_or_default(), &constants)?)],
    };
    if let Some(name) = &args.best {
        claims.retain(|(_, claim)| claim.has_constant(name));
        ensure!(!claims.is_empty(), "no claim mentions `{name}`");
    }
    let mut status = Status::Holds;
    // Results are printed in order, a few at a time.
    for group in claims.chunks(4 * rayon::current_num_threads()) {
        if let Some(name) = &args.best {
            let work =
                |(_, claim): &(_, Claim)| claim::best(claim, name, &args.tol, &context.budget());
            for ((id, claim), best) in
                group.iter().zip(group.par_iter().map(work).collect::<Vec<_>>())
            {
                for (_, outcome) in best.holds.iter().chain(&best.fails) {
                    args.save(
                        &format!("{}-{}", id.as_deref().unwrap_or(name), outcome.verdict()),
                        outcome,
                    )?;
                }
                status = status.max(if best.sharp { Status::Holds } else { Status::Undecided });
                context.print(&Labelled {
                    id: id.as_deref(),
                    claim: claim.to_string(),
                    result: Shown(&best),
                })?;
            }
            continue;
        }
        let work = |(_, claim): &(_, Claim)| claim::prove(claim, &context.budget());
        let outcomes: Vec<_> = group.par_iter().map(work).collect();
        if let Some(directory) = &args.coq {
            let named = group
                .iter()
                .zip(&outcomes)
                .map(|((id, claim), outcome)| (id.as_deref().unwrap_or("claim"), claim, outcome));
            coq::write(directory, &named.collect::<Vec<_>>(), context)?;
        }
        for ((id, claim), outcome) in group.iter().zip(outcomes) {
            args.save(id.as_deref().unwrap_or("claim"), &outcome)?;
            status = status.max(match outcome {
                Outcome::Proved { .. } => Status::Holds,
                Outcome::Refuted { .. } => Status::Refuted,
                Outcome::Undecided { .. } => Status::Undecided,
            });
            if let Outcome::Proved { vacuous: true, .. } = outcome {
                console::warning(format_args!(
                    "the domain of {} is empty",
                    id.as_deref().unwrap_or("the claim")
                ));
            }
            context.print(&Labelled {
                id: id.as_deref(),
                claim: claim.to_string(),
                result: Shown(&outcome),
            })?;
        }
    }
    Ok(status)
}

impl Args {
    fn save(&self, name: &str, outcome: &Outcome) -> anyhow::Result<()> {
        match (&self.certificate, outcome.certificate()) {
            (Some(directory), Some(certificate)) => {
                let path = certificates::write(directory, name, certificate)?;
                console::note(format_args!("wrote {}", path.display()));
            }
            (Some(_), None) => {
                console::note(format_args!("{name} is undecided, and has no certificate"))
            }
            (None, _) => {}
        }
        Ok(())
    }
}

/// The claims of a file, with their names.
fn read(
    path: &Path,
    constants: &[&str],
    context: &Context,
) -> anyhow::Result<Vec<(Option<String>, Claim)>> {
    let text = input::read_text(path, input::MAX_CLAIMS_BYTES, &context.budget())?;
    let entries = ClaimFile::parse_with(&text, constants)?.entries.into_iter();
    let claims: Vec<_> = entries.filter_map(|entry| Some((Some(entry.id), entry.claim?))).collect();
    ensure!(!claims.is_empty(), "there is no claim");
    Ok(claims)
}
