//! Prints results in input order as they arrive, under a progress bar, and then the summary.

use std::collections::BTreeMap;
use std::io;

use indicatif::{ProgressBar, ProgressStyle};

use super::baseline::Baseline;
use super::{Entry, Finished, Outcome, Presentation, Record, note_if};
use crate::cli::{Context, Destination, Status, console};
use crate::report::spreadsheet;
use orthant_cnf::dimacs::Note;

/// One very long name should not push every line to the right.
const WIDEST_NAME_COLUMN: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Table,
    Lines,
    Json,
    /// Nothing until the end, when the columns are known.
    Csv,
}

pub struct Printer<'a, R> {
    style: Style,
    csv: Option<&'a Destination>,
    name_width: usize,
    bar: ProgressBar,
    early: BTreeMap<usize, (Entry<R>, Vec<Note>)>,
    entries: Vec<Entry<R>>,
    resumed: usize,
}

impl<'a, R: Record> Printer<'a, R> {
    pub fn new(
        context: &Context,
        presentation: &'a Presentation,
        names: impl ExactSizeIterator<Item: AsRef<str>>,
        is_table: bool,
    ) -> Self {
        let csv = presentation.csv.as_ref();
        let style = match () {
            () if csv.is_some_and(Destination::is_stdout) => Style::Csv,
            () if context.json => Style::Json,
            () if is_table => Style::Table,
            () => Style::Lines,
        };
        let bar =
            if is_table { ProgressBar::hidden() } else { ProgressBar::new(names.len() as u64) };
        let look = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {elapsed} so far");
        bar.set_style(look.expect("the template is valid"));
        bar.tick();
        let widths = names.map(|name| name.as_ref().chars().count());
        let name_width = widths.max().unwrap_or(0).min(WIDEST_NAME_COLUMN);
        Self {
            style,
            csv,
            name_width,
            bar,
            early: BTreeMap::new(),
            entries: Vec::new(),
            resumed: 0,
        }
    }

    /// Takes the result of input `slot`, and prints all that no longer wait for an earlier one.
    pub fn push(
        &mut self,
        slot: usize,
        entry: Entry<R>,
        notes: Vec<Note>,
        is_resumed: bool,
    ) -> anyhow::Result<()> {
        self.bar.inc(1);
        self.resumed += usize::from(is_resumed);
        self.early.insert(slot, (entry, notes));
        while let Some((entry, notes)) = self.early.remove(&self.entries.len()) {
            self.bar.suspend(|| self.print(&entry, &notes))?;
            self.entries.push(entry);
        }
        Ok(())
    }

    fn print(&self, entry: &Entry<R>, notes: &[Note]) -> io::Result<()> {
        let (file, width) = (console::plain(&entry.file), self.name_width);
        notes.iter().for_each(|note| console::note(format!("{file}: {note}")));
        if let Outcome::Failed(reason) = &entry.outcome {
            console::error(format!("{file}: {reason}"));
        }
        let text = match (self.style, &entry.outcome) {
            (Style::Csv, _) | (Style::Table, Outcome::Failed(_)) => return Ok(()),
            (Style::Json, _) => serde_json::to_string(entry)?,
            (Style::Table, Outcome::Done(record)) => {
                console::plain_lines(record.to_string().trim_end())
            }
            (_, Outcome::Done(record)) => format!("{file:width$}  {}", record.line().trim_end()),
            (_, Outcome::Stopped(reason)) => format!("{file:width$}  undecided: {reason}"),
            (_, Outcome::Failed(_)) => format!("{file:width$}  error"),
        };
        console::print(&(text + "\n"))
    }

    pub fn entries(&self) -> &[Entry<R>] {
        &self.entries
    }

    pub fn finish(self, baseline: Option<&Baseline>) -> anyhow::Result<Finished<R>> {
        self.bar.finish_and_clear();
        let Self { entries, resumed, .. } = self;
        note_if(
            resumed,
            format!("skipped {resumed} of {} inputs, which were already done", entries.len()),
        );
        if let Some(path) = self.csv {
            let rows = entries.iter().map(|entry| entry.to_stored().fields);
            path.write(|sink| spreadsheet::write(rows, sink))?;
        }
        let compared =
            baseline.map(|baseline| baseline.compare(entries.iter().map(Entry::to_stored)));
        if self.style == Style::Lines {
            let records: Vec<&R> = entries.iter().filter_map(Entry::record).collect();
            let summary = console::plain_lines(&R::summary(&records));
            console::print(&format!("\n{}\n{summary}", tally(&entries)))?;
        }
        let status = entries.iter().map(|entry| entry.status).chain(compared).max();
        Ok(Finished { entries, status: status.unwrap_or(Status::Holds) })
    }
}

fn tally<R>(entries: &[Entry<R>]) -> String {
    let kinds = [
        (Status::Holds, "decided"),
        (Status::Undecided, "undecided"),
        (Status::Refuted, "failed"),
        (Status::BadInput, "with an error"),
    ];
    let counts = kinds.into_iter().filter_map(|(status, words)| {
        let count = entries.iter().filter(|entry| entry.status == status).count();
        (count > 0 || status == Status::Holds).then(|| format!("{count} {words}"))
    });
    let noun = if entries.len() == 1 { "input" } else { "inputs" };
    format!("{} {noun}: {}", entries.len(), counts.collect::<Vec<_>>().join(", "))
}
