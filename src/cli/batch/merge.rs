//! Joins results files, and notices the inputs that are missing or repeated.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::baseline::{Baseline, contradictions};
use super::entry::Stored;
use super::printer::Printer;
use super::shard::Shard;
use super::stamp::Position;
use super::{Finished, Presentation, Record, note_if};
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
        let files = paths.iter().map(|path| Stored::read_file(path));
        let all: Vec<Stored> =
            files.collect::<anyhow::Result<Vec<_>>>()?.into_iter().flatten().collect();
        anyhow::ensure!(!all.is_empty(), "the files hold no results");
        let settings: BTreeSet<_> = all
            .iter()
            .filter(|stored| stored.batch.is_some())
            .map(|stored| (stored.key().1, stored.key().2))
            .collect();
        let commands: BTreeSet<_> = settings.iter().map(|&(command, _)| command).collect();
        anyhow::ensure!(commands.len() <= 1, "the results are of different commands: {commands:?}");
        note_if(
            settings.len().saturating_sub(1),
            format!("the results were made with {} different sets of options", settings.len()),
        );

        let completeness = report_missing(&all);
        let (mut results, consistency) = without_repeats(all);
        let mut lists = HashMap::new();
        for stored in &results {
            let next = lists.len();
            lists.entry(position(stored).map(|position| position.list.clone())).or_insert(next);
        }
        results.sort_by_cached_key(|stored| {
            let (list, index) = position(stored).map(|at| (at.list.clone(), at.index)).unzip();
            (lists[&list], index)
        });
        Ok(Self { results, status: completeness.max(consistency) })
    }

    /// Whether these are results of the command that makes `R`.
    pub fn is_of<R: Record>(&self) -> bool {
        self.results.iter().all(|stored| match &stored.batch {
            Some(stamp) => stamp.command == R::COMMAND,
            None => stored.clone().into_entry::<R>().is_ok(),
        })
    }

    /// Writes one results file, which must not exist yet.
    pub fn save(&self, output: &Destination) -> anyhow::Result<()> {
        let path = output.path();
        anyhow::ensure!(
            !path.is_file(),
            "{}: the file exists; choose another name",
            path.display()
        );
        output.write(|sink| Stored::write_all(&self.results, sink))
    }

    /// Prints the results as the batch would have.
    pub fn present<R: Record>(
        self,
        context: &Context,
        presentation: &Presentation,
    ) -> anyhow::Result<Finished<R>> {
        let baseline = presentation.baseline.as_deref().map(Baseline::read).transpose()?;
        let mut printer = Printer::new(
            context,
            presentation,
            self.results.iter().map(|stored| &stored.file),
            false,
        );
        for (slot, stored) in self.results.into_iter().enumerate() {
            printer.push(slot, stored.into_entry()?, Vec::new(), false)?;
        }
        let Finished { entries, status } = printer.finish(baseline.as_ref())?;
        Ok(Finished { entries, status: status.max(self.status) })
    }
}

/// Keeps the most decided result for each input. Two that contradict each other are a failure.
fn without_repeats(all: Vec<Stored>) -> (Vec<Stored>, Status) {
    let is_decided = |stored: &Stored| {
        stored
            .batch
            .as_ref()
            .is_none_or(|stamp| matches!(stamp.status, Status::Holds | Status::Refuted))
    };
    let (mut kept, mut places, mut status) = (Vec::<Stored>::new(), HashMap::new(), Status::Holds);
    for stored in all {
        let input = (stored.file.clone(), stored.key().2.to_owned());
        let place = *places.entry(input).or_insert(kept.len());
        let Some(earlier) = kept.get_mut(place) else {
            kept.push(stored);
            continue;
        };
        console::note(format!("{} is repeated, and counted once", stored.file));
        for change in contradictions(&earlier.fields, &stored.fields) {
            console::error(format!("{}: between its repeated results, {change}", stored.file));
            status = Status::Refuted;
        }
        if is_decided(&stored) || !is_decided(earlier) {
            *earlier = stored;
        }
    }
    (kept, status)
}

fn report_missing(all: &[Stored]) -> Status {
    let mut batches = BTreeMap::new();
    for (stored, at) in all.iter().filter_map(|stored| Some((stored, position(stored)?))) {
        let (_, present) =
            batches.entry((&at.list, stored.key().2)).or_insert((at, BTreeSet::new()));
        present.extend((1..=at.inputs).contains(&at.index).then_some(at.index));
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
