//! `orthant evaluate`.

use std::path::PathBuf;

use anyhow::Context as _;

use super::tables::TableOptions;
use super::theta::undecided;
use super::{Context, Destination, Status};
use crate::report::fit::Evaluation;
use orthant_family::{Model, ModelError};
use orthant_io::input;
use orthant_io::table::{Format, Writer};

/// Evaluate a fitted density on rows of data, in the data's own units
#[derive(clap::Args)]
#[command(after_help = "Example:\n  orthant evaluate fixtures/fit-v1.json fixtures/samples.csv")]
pub struct Args {
    /// What `fit --json` printed
    model: PathBuf,
    /// A table with the model's columns; - is standard input
    data: PathBuf,
    /// Write each row's log-density here: NumPy's format for *.npy, and otherwise CSV
    #[arg(long, value_name = "FILE")]
    output: Option<Destination>,
    #[command(flatten)]
    tables: TableOptions,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let budget = context.budget();
    let read_model = || {
        let text = input::read_text(&args.model, input::MAX_POLYNOMIAL_BYTES, &budget)?;
        serde_json::from_str::<Model>(&text).context("expected what `fit --json` printed")
    };
    let model = read_model().with_context(|| args.model.display().to_string())?;
    let table = args.tables.open(&args.data).map_err(ModelError::from);
    let values = match table.and_then(|table| model.log_density(&table, &budget)) {
        Err(why @ (ModelError::OutOfReach | ModelError::Stopped(_))) => return Ok(undecided(why)),
        other => other.with_context(|| args.data.display().to_string())?,
    };
    if let Some(output) = &args.output {
        output.write(|sink| {
            let names = ["log_density".into()];
            let mut writer =
                Writer::named(sink, Format::of(output.path()), &names, values.len() as u64)?;
            writer.write_rows(&values)?;
            writer.finish().map(drop)
        })?;
    }
    if !args.output.as_ref().is_some_and(Destination::is_stdout) {
        context.print(&Evaluation::of(&values, &model))?;
    }
    Ok(Status::Holds)
}
