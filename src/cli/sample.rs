//! `orthant sample`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::formulas::{FormulaOptions, Loaded};
use super::logz::Certified;
use super::theta::{MemberArgs, undecided};
use super::whole::whole;
use super::{Context, Destination, Status, console};
use crate::report::logz::Subject;
use crate::report::sample::{SampleReport, Source};
use orthant_family::Frame;
use orthant_io::table::{Format, Writer};
use orthant_numeric::budget::{Budget, Limit};
use orthant_partition::sample::{SampleError, Sampler};
use orthant_partition::search::{Keep, Search};

/// Draw independent samples from a formula's distribution, or from a member of the family
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant sample fixtures/tiny.cnf --count 5\n  \
    orthant sample --vars 2 --degree 3 --theta 'x1*x2' --count 1e4 --output draws.npy")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    file: Option<PathBuf>,
    /// The number of draws
    #[arg(long, value_name = "K", value_parser = whole::<u64>)]
    count: u64,
    /// Write to this file instead of standard output: NumPy's format for *.npy, and otherwise CSV
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: Destination,
    /// How to draw from a formula
    #[arg(long, value_enum, default_value = "auto", ignore_case = true, requires = "file")]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten, next_help_heading = "Instead of a formula")]
    member: MemberArgs,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    match (&args.file, args.member.is_given()) {
        (Some(file), false) => {
            let Loaded { file, formula, .. } = args.formulas.load(file, &budget)?;
            let parameters = args.formulas.parameters(&formula)?;
            let source = Source::Formula(Subject::new(&file, &formula, &parameters));
            let mut search = Search::new(&formula, Keep::Orthants, &budget)?;
            let sampler = Sampler::new(&mut search, &parameters, args.method.into(), &budget);
            args.write(source, sampler, None, context, &budget)
        }
        (None, true) => {
            ensure!(args.formulas.describe().is_empty(), "--alpha and --beta need a formula");
            let (member, units) = args.member.member_and_units(context)?;
            let (n, degree) = (member.family().vars(), member.family().degree());
            let sampler = member.density().sampler(&budget).map(Sampler::from);
            args.write(
                Source::Member { n, degree },
                sampler.map_err(Into::into),
                units,
                context,
                &budget,
            )
        }
        _ => bail!("give either a formula, or --vars and --degree with any θ"),
    }
}

impl Args {
    /// Writes the draws and describes them, or says why there are none.
    fn write(
        &self,
        source: Source,
        sampler: Result<Sampler, SampleError>,
        units: Option<Frame>,
        context: &Context,
        budget: &Budget,
    ) -> anyhow::Result<Status> {
        let sampler = match sampler {
            Ok(sampler) => sampler,
            Err(why) => return Ok(undecided(format!("nothing was drawn: {why}"))),
        };
        let written = self.output.write(|sink| {
            let format = Format::of(self.output.path());
            let mut writer = Writer::new(sink, format, sampler.variables(), self.count)?;
            let write = |draws: &[f64]| {
                let mut draws = Cow::from(draws);
                units.iter().for_each(|units| units.undo(draws.to_mut()));
                anyhow::Ok(writer.write_rows(&draws)?)
            };
            sampler.stream(context.seed, self.count, budget, write)?;
            anyhow::Ok(writer.finish().map(drop)?)
        });
        if written.as_ref().is_err_and(|error| error.is::<Limit>()) {
            return Ok(undecided("the draws were not finished in time; raise --timeout"));
        }
        written?;
        let report = SampleReport::new(source, &sampler, self.count, context.seed);
        match (self.output.is_stdout(), context.json) {
            (false, _) => context.print(&report)?,
            (true, false) => console::note(report),
            (true, true) => console::note(serde_json::to_string(&report)?),
        }
        Ok(Status::Holds)
    }
}
