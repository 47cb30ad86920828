//! `orthant report`.

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::batch::{Merged, Presentation, Record};
use super::{Context, Destination, Status};
use crate::report::check::Report;
use crate::report::logz::LogZReport;
use crate::report::tighten::TightenReport;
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
    /// Write the results of `check` or `tighten` as a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,
    #[command(flatten)]
    presentation: Presentation,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Status> {
    let merged = Merged::read(&input::expand(&args.paths, "jsonl"))?;
    if merged.is_of::<Report>() {
        args.present::<Report>(merged, context)
    } else if merged.is_of::<LogZReport>() {
        args.present::<LogZReport>(merged, context)
    } else if merged.is_of::<TightenReport>() {
        args.present::<TightenReport>(merged, context)
    } else {
        bail!("these are not results of one of `check`, `logz` and `tighten`")
    }
}

impl Args {
    fn present<R: Record>(&self, merged: Merged, context: &Context) -> anyhow::Result<Status> {
        ensure!(
            self.html.is_none() || R::PAGE.is_some(),
            "`{}` has no page for --html",
            R::COMMAND
        );
        if let Some(output) = &self.output {
            merged.save(output)?;
        }
        merged.present::<R>(context, &self.presentation, self.html.as_ref())
    }
}
