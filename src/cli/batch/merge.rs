//! Joins results files, and notices the inputs that are missing or repeated.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::ensure;

use super::entry::Record;
use super::presentation::{Layout, Presentation};
use super::shard::Shard;
use super::stamp::Position;
use super::stored::Stored;
use crate::cli::{Context, Destination, Status, console};

/// The most missing inputs that are listed one by one.
const LONGEST_LIST: usize = 10;

/// One result per input, in the order of the whole batch.
pub struct Merged {
    results: Vec<Stored>,
    status: Status,
}

fn position(stored: &Stored) -> Option<&Position> {
    stored.batch.as_ref()?.position.as_ref()
}

impl Merged {
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = Vec::new();
        for path in paths {
            all.extend(Stored::read_file(path)?);
        }
        ensure!(!all.is_empty(), "the files hold no results");
        let stamps = all.iter().filter_map(|stored| stored.batch.as_ref());
        let commands: BTreeSet<_> = stamps.clone().map(|stamp| &stamp.command).collect();
        ensure!(commands.len() <= 1, "the results are of different commands: {commands:?}");
        let settings = stamps.map(|stamp| &stamp.options).collect::<BTreeSet<_>>().len();
        if settings > 1 {
            console::note(format!(
                "the results were made with {settings} different sets of options"
            ));
        }

        let completeness = report_missing(&all);
        let (mut results, consistency) = without_repeats(all)?;
        sort_by_position(&mut results);
        Ok(Self { results, status: completeness.max(consistency) })
    }

    /// Whether these are results of the command that makes `R`.
    pub fn is_of<R: Record>(&self) -> bool {
        self.results.iter().all(Stored::is_of::<R>)
    }

    /// Writes one results file, which must not exist yet.
    pub fn save(&self, output: &Destination) -> anyhow::Result<()> {
        let path = output.path();
        ensure!(!path.is_file(), "{}: the file exists; choose another name", path.display());
        output.write(|sink| self.results.iter().try_for_each(|stored| stored.write(sink)))
    }

    /// Prints and writes the results as the batch would have.
    pub fn present<R: Record>(
        self,
        context: &Context,
        presentation: &Presentation,
        html: Option<&Destination>,
    ) -> anyhow::Result<Status> {
        let baseline = presentation.baseline()?;
        let files = self.results.iter().map(|stored| stored.file.as_str());
        let printer = presentation.printer(context, Layout::Lines, files);
        let entries = self.results.into_iter().map(Stored::into_entry::<R>).inspect(|_| {
            printer.count_one();
            console::WATCHDOG.rewind();
        });
        let entries = printer.print_each(entries)?;
        Ok(printer.finish(&entries, baseline.as_ref(), html)?.max(self.status))
    }
}

/// Puts the lists of inputs in the order of their first results, and each list in its own order.
fn sort_by_position(results: &mut [Stored]) {
    let mut ranks = HashMap::new();
    results.sort_by_cached_key(|stored| {
        let next_rank = ranks.len();
        let list = position(stored).map(|at| at.list.clone());
        (*ranks.entry(list).or_insert(next_rank), position(stored).map(|at| at.index))
    });
}

/// Keeps the most decided result for each input. Two that contradict each other are a failure.
fn without_repeats(all: Vec<Stored>) -> anyhow::Result<(Vec<Stored>, Status)> {
    let is_decided = |stored: &Stored| match &stored.batch {
        Some(stamp) => matches!(stamp.status, Status::Holds | Status::Refuted),
        None => stored.has_record(),
    };
    let mut kept: Vec<Stored> = Vec::new();
    let mut places = HashMap::new();
    let mut status = Status::Holds;
    for stored in all {
        let question = (stored.file.clone(), stored.options().to_owned());
        let place = *places.entry(question).or_insert(kept.len());
        let Some(earlier) = kept.get_mut(place) else {
            kept.push(stored);
            continue;
        };
        console::note(format!("{} is repeated, and counted once", stored.file));
        for change in earlier.facts()?.contradictions(&stored.facts()?) {
            console::error(format!("{}: between its repeated results, {change}", stored.file));
            status = Status::Refuted;
        }
        if is_decided(&stored) || !is_decided(earlier) {
            *earlier = stored;
        }
    }
    Ok((kept, status))
}

/// Names the inputs that some batch had, and that have no result here.
fn report_missing(all: &[Stored]) -> Status {
    let mut batches = BTreeMap::new();
    for (stored, at) in all.iter().filter_map(|stored| Some((stored, position(stored)?))) {
        let batch = (&at.list, stored.options());
        let (_, present) = batches.entry(batch).or_insert((at, BTreeSet::new()));
        if (1..=at.inputs).contains(&at.index) {
            present.insert(at.index);
        }
    }
    let mut status = Status::Holds;
    for (at, present) in batches.into_values().filter(|(at, present)| present.len() < at.inputs) {
        let count = at.inputs - present.len();
        let listed = (1..=at.inputs).filter(|index| !present.contains(index)).take(LONGEST_LIST);
        let spell = |index| match at.shards.get() {
            1 => format!("input {index}"),
            shards => format!("input {index} (shard {})", Shard::of(index, shards)),
        };
        let list = listed.map(spell).collect::<Vec<_>>().join(", ");
        let more = if count > LONGEST_LIST { ", …" } else { "" };
        console::error(format!("missing {count} of {} inputs: {list}{more}", at.inputs));
        status = Status::Undecided;
    }
    status
}
