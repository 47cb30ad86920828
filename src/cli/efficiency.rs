//! `orthant efficiency`.

use anyhow::ensure;

use super::theta::{MemberArgs, undecided};
use super::whole::whole;
use super::{Context, Destination, Status, console};
use crate::report::Shown;
use crate::report::efficiency::{failures, page, sweep_page};
use orthant_family::{Design, Efficiency, FisherError, Sweep, SweepDesign};

const LARGEST_SIZE: usize = 100_000_000;
/// A sweep's defaults. Large samples keep the likelihood easy to maximise, and few repeats let it
/// reach a larger n in the time.
const SWEEP_SAMPLES: usize = 10_000;
const SWEEP_REPEATS: usize = 10;

/// Compare score matching with maximum likelihood by experiment, as the rows or the variables grow
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  orthant efficiency --vars 1 --degree 3 --theta 'x1^2 - x1/2'\n  \
    orthant efficiency --sweep --vars 8 --degree 3 --html sweep.html"
)]
pub struct Args {
    #[command(flatten)]
    member: MemberArgs,
    /// The sample sizes [default: 100,1e3,1e4, and up to 1e5 for a large family]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = count)]
    sizes: Vec<usize>,
    /// The samples of each size [default: 200, and 40 for a large family]
    #[arg(long, value_name = "K", value_parser = count)]
    repeats: Option<usize>,
    /// Measure time and error at each n from 1 to --vars, on samples of one size [default: 10 of 1e4]
    #[arg(long)]
    sweep: bool,
    /// Also write a page with plots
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
    if args.sweep {
        return sweep(&args, context);
    }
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
    failures(&outcome).into_iter().for_each(console::note);
    let lacks_a_mean =
        outcome.sizes.iter().any(|at| at.score.mean.is_none() || at.mle.mean.is_none());
    let status = match &outcome.shortfall {
        Some(reason) => undecided(reason),
        None if lacks_a_mean => undecided("at some N every fit failed; try larger --sizes"),
        None => Status::Holds,
    };
    context.print(&Shown(&outcome))?;
    if let Some(path) = &args.html {
        path.write_text(&page(&outcome))?;
    }
    Ok(status)
}

fn sweep(args: &Args, context: &Context) -> anyhow::Result<Status> {
    ensure!(args.sizes.len() <= 1, "--sweep takes one sample size");
    let design = SweepDesign {
        samples: args.sizes.first().copied().unwrap_or(SWEEP_SAMPLES),
        repeats: args.repeats.unwrap_or(SWEEP_REPEATS),
        seed: context.seed,
    };
    let sweep = Sweep::measure(&args.member.member(context)?, design, &context.budget())?;
    // That maximum likelihood gives out is a result, and no shortfall.
    let failed = sweep.dimensions.iter().find(|at| at.score.error.mean.is_none());
    let failure = failed.and_then(|at| {
        let reason = at.score.error.reason.as_ref()?;
        Some(format!("at n = {}, every fit by score matching failed ({reason})", at.n))
    });
    let status = sweep.shortfall.clone().or(failure).map_or(Status::Holds, undecided);
    context.print(&Shown(&sweep))?;
    if let Some(path) = &args.html {
        path.write_text(&sweep_page(&sweep))?;
    }
    Ok(status)
}
