//! `orthant generate`.

use anyhow::{Context as _, ensure};

use super::whole::whole;
use super::{Context, Destination, Status};
use orthant_cnf::{self as cnf, Cnf, MAX_CLAUSES, MAX_VARIABLES, generate};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Interval, Rational, parse_rational};

/// The clauses per variable at which random 3-SAT is hardest.
const THRESHOLD_RATIO: f64 = 4.26;

/// Print a seeded formula as DIMACS
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant generate random --vars 20 --clauses 91 --seed 7")]
pub struct Args {
    /// The family of formulas
    #[arg(value_enum)]
    family: Family,
    /// The number of variables
    #[arg(long, short = 'n', value_name = "N", value_parser = whole::<usize>, alias = "variables", required_unless_present = "holes")]
    vars: Option<usize>,
    /// The number of clauses [default: --ratio times the variables]
    #[arg(long, short = 'm', value_name = "M", value_parser = whole::<usize>)]
    clauses: Option<usize>,
    /// Clauses per variable [default: 4.26]
    #[arg(long, value_name = "R", value_parser = parse_rational, conflicts_with = "clauses")]
    ratio: Option<Rational>,
    /// Literals per clause for `random`, and their most for `mixed` [default: 3]
    #[arg(long, value_name = "K", value_parser = whole::<usize>)]
    width: Option<usize>,
    /// The number of holes, for `pigeonhole`
    #[arg(long, value_name = "H", value_parser = whole::<usize>, conflicts_with = "vars")]
    holes: Option<usize>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true, value_parser = Destination::for_formula())]
    output: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Family {
    /// Uniform random clauses
    Random,
    /// Random clauses of mixed widths
    Mixed,
    /// Random 3-clauses with a hidden model
    Planted,
    /// Exactly one model, in at least n + 4 clauses
    #[value(alias = "unique-solution")]
    Unique,
    /// One more pigeon than holes: unsatisfiable
    Pigeonhole,
    /// A clause on each three consecutive variables: treewidth 2
    Chain,
}

impl Args {
    fn formula(&self, seed: u64, budget: &Budget) -> anyhow::Result<Cnf> {
        use Family::*;
        let family = self.family;
        let sets_clauses = self.clauses.is_some() || self.ratio.is_some();
        ensure!(
            !sets_clauses || !matches!(family, Pigeonhole | Chain),
            "this family sets its own number of clauses"
        );
        ensure!(
            self.width.is_none() || matches!(family, Random | Mixed),
            "--width is for `random` and `mixed`"
        );
        ensure!(
            self.holes.is_some() == (family == Pigeonhole),
            "`pigeonhole` takes --holes, and the others --vars"
        );

        let size = self.vars.or(self.holes).unwrap_or(0);
        let width = self.width.unwrap_or(3);
        ensure!(
            (1..=MAX_VARIABLES).contains(&size),
            "the size must be between 1 and {MAX_VARIABLES}"
        );
        ensure!(width >= 1, "a clause needs a literal");
        ensure!(
            width <= size || self.width.is_none(),
            "{size} variables are too few for clauses of {width}"
        );
        ensure!(
            self.ratio.as_ref().is_none_or(|ratio| *ratio >= 0),
            "the ratio cannot be negative"
        );
        let ratio = self.ratio.as_ref().map_or(THRESHOLD_RATIO, |ratio| Interval::from(ratio).hi());
        let clauses = match family {
            Pigeonhole => size.saturating_pow(3) / 2 + 4 * size * size,
            Chain => size,
            _ => self.clauses.unwrap_or((ratio * size as f64).round() as usize),
        };
        ensure!(
            clauses.saturating_mul(cnf::clauses_after_splitting(width)) <= MAX_CLAUSES,
            "more clauses than the limit of {MAX_CLAUSES}, once wide ones are split"
        );
        let bytes = clauses * (size_of::<usize>() + width * size_of::<cnf::Lit>());
        budget
            .check_memory(bytes)
            .with_context(|| format!("the formula needs {} MiB", bytes >> 20))?;
        Ok(match family {
            Random => generate::random(size, clauses, width, seed),
            Mixed => generate::mixed(size, clauses, width, seed),
            Planted => generate::planted(size, clauses, seed),
            Unique => generate::unique(size, clauses, seed),
            Pigeonhole => generate::pigeonhole(size),
            Chain => generate::chain(size, seed),
        })
    }
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let cnf = args.formula(context.seed, &context.budget())?;
    args.output.write(|sink| write!(sink, "{cnf}"))?;
    Ok(Status::Holds)
}
