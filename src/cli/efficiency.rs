//! `orthant efficiency`.

use anyhow::ensure;

use super::theta::{MemberArgs, undecided};
use super::whole::whole;
use super::{Context, Destination, Status};
use crate::report::Shown;
use crate::report::efficiency::page;
use orthant_family::{Design, Efficiency, FisherError};

const LARGEST_SIZE: usize = 100_000_000;

/// Measure both estimators' error against the sample size, beside the certified limits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant efficiency --vars 1 --degree 3 --theta 'x1^2 - x1/2'")]
pub struct Args {
    #[command(flatten)]
    member: MemberArgs,
    /// The sample sizes [default: 100,1e3,1e4, and up to 1e5 for a large family]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = count)]
    sizes: Vec<usize>,
    /// The samples of each size [default: 200, and 40 for a large family]
    #[arg(long, value_name = "K", value_parser = count)]
    repeats: Option<usize>,
    /// Also write a page that plots the error against N
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
}

fn count(text: &str) -> anyhow::Result<usize> {
    let count = whole(text)?;
    ensure!((1..=LARGEST_SIZE).contains(&count), "expected a number from 1 to {LARGEST_SIZE}");
    Ok(count)
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let member = args.member.member(context)?;
    let mut design = Design::for_family(member.family(), context.seed);
    design.repeats = args.repeats.unwrap_or(design.repeats);
    if !args.sizes.is_empty() {
        design.sizes = args.sizes;
        design.sizes.sort_unstable();
        design.sizes.dedup();
    }
    let outcome = match Efficiency::measure(&member, &design, &budget) {
        Err(FisherError::Cubature(reason)) => return Ok(undecided(reason)),
        other => other?,
    };
    let status = outcome.shortfall.as_ref().map_or(Status::Holds, undecided);
    context.print(&Shown(&outcome))?;
    if let Some(path) = &args.html {
        path.write_text(&page(&outcome))?;
    }
    Ok(status)
}
