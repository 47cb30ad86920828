//! `orthant sample`.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::formulas::FormulaOptions;
use super::logz::Certified;
use super::theta::{MemberArgs, undecided};
use super::{Context, Status, console};
use crate::budget::{Budget, Limit};
use crate::io::output;
use crate::io::table::{Format, Writer};
use crate::number::{Natural, parse_rational};
use crate::partition::sample::Sampler;
use crate::report::logz::Subject;
use crate::report::sample::{SampleReport, Source};

/// Draw independent samples from a formula's distribution, or from a member of the family
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant sample fixtures/tiny.cnf --count 5\n  \
    orthant sample --vars 2 --degree 3 --theta 'x1*x2' --count 1e4 --output draws.npy")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: Option<PathBuf>,
    /// The number of draws
    #[arg(long, value_name = "K", value_parser = count)]
    count: u64,
    /// Write to this file instead of standard output: NumPy's format for *.npy, and otherwise CSV
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// How to draw from a formula
    #[arg(long, value_enum, default_value = "auto", ignore_case = true, requires = "file")]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten, next_help_heading = "Instead of a formula")]
    member: MemberArgs,
}

fn count(text: &str) -> anyhow::Result<u64> {
    let whole = Natural::try_from(parse_rational(text)?).ok();
    let count = whole.and_then(|whole| u64::try_from(&whole).ok());
    count.ok_or_else(|| anyhow::anyhow!("expected a whole number from 0 to 2^64 − 1"))
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let (source, sampler) = args.prepare(&budget)?;
    let sampler = match sampler {
        Ok(sampler) => sampler,
        Err(why) => return Ok(undecided(format!("nothing was drawn: {why}"))),
    };
    output::write(&args.output, |sink| {
        let format = Format::of(&args.output);
        let mut writer = Writer::new(sink, format, sampler.variables(), args.count)?;
        let write = |draws: &[f64]| anyhow::Ok(writer.write_rows(draws)?);
        sampler.stream(context.seed, args.count, &budget, write).map_err(|error| {
            if error.is::<Limit>() {
                error.context("drawing needs a larger --timeout")
            } else {
                error
            }
        })?;
        anyhow::Ok(writer.finish().map(drop)?)
    })?;
    let report = SampleReport::new(source, &sampler, args.count, context.seed);
    match (args.output == Path::new("-"), context.json) {
        (false, _) => context.print(&report)?,
        (true, false) => console::note(report),
        (true, true) => console::note(serde_json::to_string(&report)?),
    }
    Ok(Status::Holds)
}

impl Args {
    /// What to draw from, and its sampler or the reason why there is none.
    fn prepare(&self, budget: &Budget) -> anyhow::Result<(Source, anyhow::Result<Sampler>)> {
        match (&self.file, self.member.is_given()) {
            (Some(file), false) => {
                let is_input = file.canonicalize().is_ok_and(|input| {
                    self.output.canonicalize().is_ok_and(|output| output == input)
                });
                ensure!(!is_input, "--output would overwrite the formula");
                let loaded = self.formulas.load(file, budget)?;
                let parameters = self.formulas.parameters(&loaded.formula)?;
                let sampler =
                    Sampler::new(&loaded.formula, &parameters, self.method.into(), budget);
                let subject = Subject::new(&loaded.file, &loaded.formula, &parameters);
                Ok((Source::Formula(subject), sampler.map_err(Into::into)))
            }
            (None, true) => {
                ensure!(self.formulas.describe().is_empty(), "--alpha and --beta need a formula");
                let member = self.member.member()?;
                let (n, degree) = (member.family().vars(), member.family().degree());
                let sampler = member.density().sampler(budget).map(Sampler::from);
                Ok((Source::Member { n, degree }, sampler.map_err(Into::into)))
            }
            _ => bail!("give either a formula, or --vars and --degree with any θ"),
        }
    }
}
