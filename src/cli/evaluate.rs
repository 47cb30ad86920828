//! `orthant evaluate`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;

use super::tables::TableOptions;
use super::theta::undecided;
use super::{Context, Destination, Status, console};
use crate::report::fit::Evaluation;
use orthant_family::{Model, ModelError};
use orthant_io::input;
use orthant_io::table::{Format, Table, Writer};
use orthant_numeric::budget::Budget;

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
    let evaluate = |table: Table| {
        remark_on_rows(&model, &table, &args.data, &budget)?;
        model.log_density(&table, &budget)
    };
    let values = match table.and_then(evaluate) {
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

/// Tells the user where `model` does not meet the rows at `path` as they stand.
pub fn remark_on_rows(
    model: &Model,
    table: &Table,
    path: &Path,
    budget: &Budget,
) -> Result<(), ModelError> {
    let file = path.display();
    for (name, column) in model.stand_ins(table)? {
        let label = column.label();
        console::warning(format!("{file}: column {label} is taken for the model's {name:?}"));
    }
    if let count @ 1.. = table.count_dropped(budget)? {
        console::note(format!("{file}: dropped {count} bad row(s)"));
    }
    Ok(())
}
