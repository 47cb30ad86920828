//! `orthant norm`.

use std::path::PathBuf;

use anyhow::{Context as _, ensure};

use super::theta::{status, undecided};
use super::whole::whole;
use super::{Context, Status, certificates, console};
use crate::audit::family::NormAudit;
use orthant_family::{NormError, parse_polynomial};

/// Certify the sharp constant in Lemma 4.2, beside the paper's
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant norm --vars 250 --degree 7\n  \
                        orthant norm --vars 2 --degree 3 --poly 'x1^3 - 3*x1/5 + x2'")]
pub struct Args {
    /// The number of variables, n [default with --poly: the polynomial's]
    #[arg(long, value_name = "N", required_unless_present = "poly", value_parser = whole::<u64>)]
    vars: Option<u64>,
    /// The degree, d [default with --poly: the polynomial's]
    #[arg(long, value_name = "D", required_unless_present = "poly", value_parser = whole::<u32>)]
    degree: Option<u32>,
    /// Also check the lemma exactly for this polynomial in x1, x2, …
    #[arg(long, value_name = "POLYNOMIAL", allow_hyphen_values = true, alias = "theta")]
    poly: Option<String>,
    /// Write a certificate of the constant to this directory
    #[arg(long, value_name = "DIR")]
    certificate: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let poly = args.poly.as_deref().map(parse_polynomial).transpose().context("--poly")?;
    let own_vars = poly.as_ref().map_or(0, |f| f.variables() as u64);
    let own_degree = poly.as_ref().map_or(0, |f| f.degree());
    let vars = args.vars.unwrap_or(own_vars.max(1));
    let degree = args.degree.unwrap_or(own_degree);
    ensure!(own_vars <= vars, "the polynomial uses x{own_vars}, and --vars is {vars}");
    ensure!(
        own_degree <= degree,
        "the polynomial has degree {own_degree}, and --degree is {degree}"
    );
    let audit = match NormAudit::new(vars, degree, poly, &budget) {
        Err(stopped @ NormError::Stopped(_)) => return Ok(undecided(stopped)),
        other => other?,
    };
    if let Some(directory) = &args.certificate {
        let name = format!("n{vars}-d{degree}");
        let path = certificates::write(directory, &name, &audit.sharp.certificate())?;
        console::note(format!("wrote {}", path.display()));
    }
    context.print(&audit)?;
    Ok(status(&audit.claims))
}
