//! `orthant fisher`.

use super::theta::{MemberArgs, status, undecided};
use super::{Context, Status};
use crate::audit::family::{PRINTED_THEOREM, claims};
use crate::report::fisher::FisherReport;
use orthant_family::{Fisher, FisherError};
use orthant_numeric::number::Interval;
use orthant_partition::Tolerance;

/// Up to this order the JSON has the matrices without being asked.
const SMALL_ORDER: usize = 130;

/// Certify the Fisher matrix and both estimators' efficiency at one θ, and check the paper's bounds
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  orthant fisher --vars 2 --degree 3 --theta 'x1*x2 - x1/2 + x2^3/4'"
)]
pub struct Args {
    #[command(flatten)]
    member: MemberArgs,
    /// The relative width to reach for log Z_θ, eigenvalues, norms and traces
    #[arg(long, value_name = "T", default_value = "1e-8")]
    tol: Tolerance,
    /// Put the matrices in the JSON even when there are more than 130 statistics
    #[arg(long)]
    matrices: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let tolerance = args.tol.width().map_or(f64::INFINITY, |width| Interval::from(width).lo());
    let budget = context.budget();
    let fisher = match Fisher::new(&args.member.member(context)?, tolerance, &budget) {
        Err(FisherError::Cubature(reason)) => return Ok(undecided(reason)),
        other => other?,
    };
    let with_matrices = args.matrices || fisher.statistics.len() <= SMALL_ORDER;
    let report = FisherReport { claims: claims(&fisher), fisher, with_matrices };
    let verdicts = status(report.claims.iter().filter(|claim| claim.id != PRINTED_THEOREM));
    let status = match &report.fisher.shortfall {
        Some(reason) => verdicts.max(undecided(format!("--tol was not reached: {reason}"))),
        None => verdicts,
    };
    context.print(&report)?;
    Ok(status)
}
