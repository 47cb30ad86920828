//! Runs one command over many formulas.

mod baseline;
mod entry;
mod journal;
mod merge;
mod printer;
mod shard;
mod stamp;
mod workers;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::formulas::{FormulaOptions, Loaded};
use super::{Context, Destination, Status, console};
use baseline::Baseline;
pub use entry::{Entry, Outcome};
use journal::Journal;
pub use merge::Merged;
use orthant_io::input;
use orthant_numeric::budget::Budget;
use printer::Printer;
use shard::Shard;
pub use stamp::digest_of_text;
use stamp::{Position, Stamp};

/// One input's result. It has a field `file`, and displays as the table for a lone input.
pub trait Record: Serialize + DeserializeOwned + Display + Send {
    /// The command's name.
    const COMMAND: &str;
    /// The fields that read `unknown` when a limit stops the input before there is a result.
    const VERDICTS: &[&str] = &[];

    fn status(&self) -> Status;

    /// What follows the file's name in a batch.
    fn line(&self) -> String;

    /// What follows the count of inputs at the end of a batch.
    fn summary(_records: &[&Self]) -> String {
        String::new()
    }
}

/// What to do with the results, whether computed now or read back.
#[derive(clap::Args)]
pub struct Presentation {
    /// Print CSV for a spreadsheet, or write it to FILE.csv
    #[arg(long, value_name = "FILE.csv", num_args = 0..=1, require_equals = true, default_missing_value = "-")]
    csv: Option<Destination>,
    /// Fail if a verdict or an enclosure contradicts these earlier results
    #[arg(long, value_name = "OLD.jsonl")]
    baseline: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Batch {
    /// DIMACS files (plain, .gz, .xz, .bz2, .zst), directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep each result in this file as soon as it is finished
    #[arg(long, value_name = "FILE.jsonl", value_parser = Destination::for_results())]
    output: Option<Destination>,
    /// Continue the file of --output, skipping what is done
    #[arg(long, requires = "output")]
    resume: bool,
    /// Do only every Nth input, starting from the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    presentation: Presentation,
}

/// The results of a batch in input order, and how it ends.
pub struct Finished<R> {
    pub entries: Vec<Entry<R>>,
    pub status: Status,
}

impl Batch {
    /// Runs `work` on every input and prints the results. `options` spells the command's own
    /// options, so that `--resume` can tell when they have changed.
    pub fn run<R: Record>(
        &self,
        context: &Context,
        formulas: &FormulaOptions,
        options: &str,
        work: impl Fn(&Loaded, &Budget) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Status> {
        Ok(self.collect(context, formulas, options, work)?.status)
    }

    /// [`Self::run`], keeping the results.
    pub fn collect<R: Record>(
        &self,
        context: &Context,
        formulas: &FormulaOptions,
        options: &str,
        work: impl Fn(&Loaded, &Budget) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Finished<R>> {
        let all = input::expand(&self.paths, "cnf");
        let is_table = self.shard.is_none() && all.len() == 1 && all == self.paths;
        let mut positions = Position::of_each(&all, self.shard);
        positions.retain(|position| self.shard.is_none_or(|shard| shard.holds(position.index)));
        let path = |position: &Position| all[position.index - 1].as_path();

        let baseline = self.presentation.baseline.as_deref().map(Baseline::read).transpose()?;
        let options = format!("{}{options} seed={}", formulas.describe(), context.seed);
        let blank = Stamp::new(R::COMMAND, options.trim(), context);
        let journal = self
            .output
            .as_ref()
            .map(|output| Journal::open(output.path(), self.resume))
            .transpose()?;
        let keeps_stamps = journal.is_some() || self.shard.is_some();
        let names = positions.iter().map(|position| path(position).display().to_string());
        let printer = Mutex::new(Printer::new(context, &self.presentation, names, is_table));

        workers::for_each(positions.len(), |slot, limits| {
            let (position, budget) = (&positions[slot], context.budget_within(limits));
            let mut stamp = Stamp { position: Some(position.clone()), ..blank.clone() };
            let (mut notes, mut is_resumed) = (Vec::new(), false);
            let result = guarded(|| {
                let loaded = formulas.read(path(position), &budget)?;
                notes.clone_from(&loaded.notes);
                if keeps_stamps || baseline.is_some() {
                    stamp.content = Some(stamp::digest_of(&loaded.cnf));
                }
                let done =
                    journal.as_ref().and_then(|journal| journal.recall(&stamp, &loaded.file));
                is_resumed = done.is_some();
                done.map_or_else(|| work(&loaded, &budget), Ok)
            });
            // A result that was cut short by another input's failure is not worth keeping.
            limits.check_time()?;
            let entry = Entry::new(path(position), result, stamp, keeps_stamps);
            if let Some(journal) = journal.as_ref().filter(|_| !is_resumed) {
                journal.append(&entry)?;
            }
            printer.lock().expect("printing does not panic").push(slot, entry, notes, is_resumed)
        })?;

        let printer = printer.into_inner().expect("printing does not panic");
        journal.map(|journal| journal.close(printer.entries())).transpose()?;
        printer.finish(baseline.as_ref())
    }
}

/// Turns a panic into an error, so that one input never stops the others.
fn guarded<R>(work: impl FnOnce() -> anyhow::Result<R>) -> anyhow::Result<R> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow::anyhow!("an internal error stopped this input")))
}

fn note_if(count: usize, message: impl Display) {
    if count > 0 {
        console::note(message);
    }
}
