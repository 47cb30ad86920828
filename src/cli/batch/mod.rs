//! Runs one command over many formulas.

mod baseline;
mod entry;
mod facts;
mod journal;
mod merge;
mod names;
mod presentation;
mod shard;
mod stamp;
mod stored;

use std::path::{Path, PathBuf};

pub use entry::{Page, Record};
pub use merge::Merged;
pub use presentation::Presentation;
pub use stamp::{Directories, digest_of_text};

use super::formulas::{FormulaOptions, Loaded};
use super::{Context, Destination, Status, console};
use crate::limits::in_order;
use entry::Entry;
use journal::Journal;
use orthant_io::input;
use orthant_numeric::budget::Budget;
use presentation::Layout;
use shard::Shard;
use stamp::{Position, Stamp};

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

/// What a command tells the batch about its own options.
pub struct Job<'a> {
    pub formulas: &'a FormulaOptions,
    /// The other options that a result depends on, so that `--resume` sees when they change.
    pub options: String,
    /// Where the work writes files about each input.
    pub directories: Directories,
    /// Where the page goes.
    pub html: Option<&'a Destination>,
}

/// One input of this run.
struct Input {
    path: PathBuf,
    /// Its path, as results give it.
    file: String,
    /// What the files about it are called.
    stem: String,
    position: Position,
}

/// What a worker made of an input.
struct Attempt<R> {
    result: anyhow::Result<R>,
    notes: Vec<String>,
    /// The digest of its clauses.
    content: Option<String>,
    /// The directories of the earlier result, if it is one.
    recalled: Option<Directories>,
}

impl<R> Attempt<R> {
    fn failed(error: anyhow::Error) -> Self {
        Self { result: Err(error), notes: Vec::new(), content: None, recalled: None }
    }
}

impl Batch {
    /// Runs `work` on every input, and prints and writes the results.
    pub fn run<R: Record>(
        &self,
        context: &Context,
        job: Job,
        work: impl Fn(&Loaded, &Budget) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Status> {
        job.formulas.reduction()?;
        let baseline = self.presentation.baseline()?;
        // From here on the limits are each input's, and not those of the batch's own files.
        let _pause = console::WATCHDOG.pause();
        let inputs = self.inputs();
        let described = job.formulas.describe() + &job.options;
        let options = format!("{} seed={}", described.trim_end(), context.seed);
        let blank = Stamp::new(R::COMMAND, options.trim(), job.directories, context.limits());
        let open = if self.resume { Journal::resume } else { Journal::create };
        let journal = self.output.as_ref().map(open).transpose()?;
        let is_stamped = journal.is_some() || self.shard.is_some();

        let attempt = |index: usize, budget: &Budget| {
            let Input { path, stem, .. } = &inputs[index];
            let mut content = None;
            let mut recalled = None;
            let (result, notes) = console::hold_notes(|| {
                let loaded = job.formulas.load(path, budget)?.named(stem);
                if is_stamped || baseline.is_some() {
                    content = Some(stamp::digest_of(&loaded.cnf));
                }
                let earlier = journal.as_ref().zip(content.as_ref());
                match earlier.and_then(|(journal, content)| journal.recall::<R>(content, &blank)) {
                    Some((record, directories)) => {
                        recalled = Some(directories);
                        Ok(record.renamed(&loaded.file))
                    }
                    None => work(&loaded, budget),
                }
            });
            Attempt { result, notes, content, recalled }
        };

        context.for_each(inputs.len(), attempt, |attempts| {
            let files = inputs.iter().map(|input| input.file.as_str());
            let printer = self.presentation.printer(context, self.layout(&inputs), files);
            let mut resumed = 0;
            // A result is kept as soon as it is known, and printed when its turn comes.
            let mut keep = |input: &Input, attempt: Attempt<R>| {
                printer.count_one();
                let is_recalled = attempt.recalled.is_some();
                let stamp = Stamp {
                    content: attempt.content,
                    position: Some(input.position.clone()),
                    directories: attempt.recalled.unwrap_or_else(|| blank.directories.clone()),
                    ..blank.clone()
                };
                let mut entry = Entry::new(&input.file, attempt.result, attempt.notes, stamp);
                entry.shows_stamp = is_stamped;
                if is_recalled {
                    resumed += 1;
                } else if let Some(journal) = &journal {
                    journal.append(&entry)?;
                }
                anyhow::Ok(entry)
            };
            let kept = attempts.map(|(index, attempt)| {
                (index, keep(&inputs[index], attempt.unwrap_or_else(Attempt::failed)))
            });
            let entries = printer.print_each(in_order(kept))?;
            if resumed > 0 {
                let count = inputs.len();
                console::note(format!(
                    "skipped {resumed} of {count} inputs, which were already done"
                ));
            }
            if let Some(journal) = &journal {
                journal.close(&entries)?;
            }
            printer.finish(&entries, baseline.as_ref(), job.html)
        })
    }

    /// The inputs of this shard. Their stems and positions are those of the whole batch.
    fn inputs(&self) -> Vec<Input> {
        let paths = input::expand(&self.paths, "cnf");
        let stems = names::distinct_stems(&paths);
        let positions = Position::of_each(&paths, self.shard);
        let all = paths.into_iter().zip(stems).zip(positions);
        all.filter(|(_, position)| self.shard.is_none_or(|shard| shard.holds(position.index)))
            .map(|((path, stem), position)| Input {
                file: input::name(&path),
                path,
                stem,
                position,
            })
            .collect()
    }

    fn layout(&self, inputs: &[Input]) -> Layout {
        let is_lone_file = |path: &Path| self.shard.is_none() && self.paths == [path];
        match inputs {
            [only] if is_lone_file(&only.path) => Layout::Table,
            _ => Layout::Lines,
        }
    }
}
