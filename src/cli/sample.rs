//! `orthant sample`.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::density::EnergyOptions;
use super::formulas::FormulaOptions;
use super::logz::Certified;
use super::theta::{Law, MemberArgs, undecided};
use super::whole::whole;
use super::{Context, Destination, Status, console};
use crate::report::sample::SampleReport;
use crate::report::subject::Described;
use orthant_family::{Frame, Model};
use orthant_io::table::{Format, Writer};
use orthant_numeric::budget::{Budget, Limit};
use orthant_partition::sample::{SampleError, Sampler};

/// Draw independent samples from a formula's density, any energy, or a member of the family
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  orthant sample fixtures/tiny.cnf --count 5\n  \
    orthant sample --vars 2 --degree 3 --theta 'x1*x2' --count 1e4 --output draws.npy")]
pub struct Args {
    /// A DIMACS file, or - for standard input
    #[arg(conflicts_with = "any_energy")]
    file: Option<PathBuf>,
    /// The number of draws
    #[arg(long, value_name = "K", value_parser = whole::<u64>)]
    count: u64,
    /// Write to this file instead of standard output: NumPy's format for *.npy, and otherwise CSV
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: Destination,
    /// How to draw from a formula
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: Certified,
    #[command(flatten)]
    formulas: FormulaOptions,
    #[command(flatten, next_help_heading = "Instead of a formula")]
    energy: EnergyOptions,
    #[command(flatten)]
    member: MemberArgs,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let has_density = args.file.is_some() || args.energy.is_given();
    let written = match (has_density, args.member.is_given()) {
        (true, false) => {
            let (target, source) =
                args.energy.or_formula(args.file.as_deref(), &args.formulas, &budget)?;
            let write = |sampler: &Sampler| args.write(source, sampler, None, context, &budget);
            target.with_sampler(args.method.into(), &budget, write)
        }
        (false, true) => {
            let needs_formula = "--alpha, --beta, --literal, --well and --base need a formula";
            ensure!(args.formulas.describe().is_empty(), needs_formula);
            ensure!(!matches!(args.method, Certified::Orthants), SampleError::NoOrthants);
            let law = args.member.law(context)?;
            let (family, units, grid) = match &law {
                Law::Fitted(model) => {
                    (model.family(), Some(model.frame()), model.exact_sampler(&budget))
                }
                Law::Member(member, units) => {
                    (member.family(), units.as_ref(), member.density().sampler(&budget))
                }
            };
            let source = Described::Member { n: family.vars(), degree: family.degree() };
            match (grid, &law) {
                (Ok(grid), _) => Ok(args.write(source, &grid.into(), units, context, &budget)),
                (Err(_), Law::Fitted(model)) if matches!(args.method, Certified::Auto) => {
                    Ok(args.write_approximate(source, model, context, &budget))
                }
                (Err(why), _) => Err(why.into()),
            }
        }
        _ => bail!("give either a formula, or --energy, or --vars and --degree with any θ"),
    };
    match written {
        Ok(status) => status,
        Err(SampleError::NoOrthants) => bail!(SampleError::NoOrthants),
        Err(why) => Ok(undecided(format!("nothing was drawn: {why}"))),
    }
}

impl Args {
    /// Writes the draws and describes them.
    fn write(
        &self,
        source: Described,
        sampler: &Sampler,
        units: Option<&Frame>,
        context: &Context,
        budget: &Budget,
    ) -> anyhow::Result<Status> {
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
        self.describe(&SampleReport::new(source, sampler, self.count, context.seed), context)
    }

    /// The same for a fitted model that is beyond cubature.
    fn write_approximate(
        &self,
        source: Described,
        model: &Model,
        context: &Context,
        budget: &Budget,
    ) -> anyhow::Result<Status> {
        let draws = match model.sample(self.count.try_into()?, context.seed, budget) {
            Ok(draws) => draws,
            Err(why) => return Ok(undecided(format!("nothing was drawn: {why}"))),
        };
        self.output.write(|sink| {
            let format = Format::of(self.output.path());
            let mut writer = Writer::new(sink, format, model.family().vars(), self.count)?;
            writer.write_rows(&draws)?;
            writer.finish().map(drop)
        })?;
        self.describe(&SampleReport::approximate(source, self.count, context.seed), context)
    }

    fn describe(&self, report: &SampleReport, context: &Context) -> anyhow::Result<Status> {
        match (self.output.is_stdout(), context.json) {
            (false, _) => context.print(report)?,
            (true, false) => console::note(report),
            (true, true) => console::note(serde_json::to_string(report)?),
        }
        Ok(Status::Holds)
    }
}
