//! `orthant report`.

use std::path::PathBuf;

use anyhow::ensure;

use super::batch::{Merged, Presentation};
use super::{Context, Destination, Status, check};
use crate::report::check::Report;
use crate::report::logz::LogZReport;
use orthant_io::input;

/// Merge results files, and notice the inputs that are missing or repeated
#[derive(clap::Args)]
#[command(after_help = "Example:
  orthant check formulas --shard 1/2 --output 1.jsonl
  orthant check formulas --shard 2/2 --output 2.jsonl
  orthant report 1.jsonl 2.jsonl --html report.html")]
pub struct Args {
    /// Files that --output or --json wrote, directories of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep the merged results in this new file
    #[arg(long, value_name = "FILE.jsonl", value_parser = Destination::for_results())]
    output: Option<Destination>,
    /// Write the results of `check` as a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    #[command(flatten)]
    presentation: Presentation,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let Args { paths, output, html, presentation } = args;
    let paths = input::expand(&paths, "jsonl");
    let merged = Merged::read(&paths)?;
    let is_check = merged.is_of::<Report>();
    ensure!(is_check || merged.is_of::<LogZReport>(), "these are not results of `check` or `logz`");
    ensure!(is_check || html.is_none(), "--html is for the results of `check`");
    output.iter().try_for_each(|path| merged.save(path))?;
    if !is_check {
        return Ok(merged.present::<LogZReport>(context, &presentation)?.status);
    }
    let finished = merged.present(context, &presentation)?;
    html.iter().try_for_each(|path| check::write_page(path, &finished.entries))?;
    Ok(finished.status)
}
