//! Shows a batch's results: a line for each under a progress bar, then the summary and the files.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::baseline::Baseline;
use super::entry::{Entry, Outcome, Record};
use crate::cli::{Context, Destination, Status, console};
use crate::report::spreadsheet;

/// One very long name should not push every line to the right.
const WIDEST_NAME_COLUMN: usize = 60;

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

/// How results look as text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// In full, for a lone input.
    Table,
    /// One line each, and a summary.
    Lines,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Text(Layout),
    Json,
    /// Nothing until the end, when the columns are known.
    Csv,
}

pub(super) struct Printer<'a> {
    style: Style,
    csv: Option<&'a Destination>,
    name_width: usize,
    bar: ProgressBar,
}

impl Presentation {
    pub(super) fn baseline(&self) -> anyhow::Result<Option<Baseline>> {
        self.baseline.as_deref().map(Baseline::read).transpose()
    }

    /// Starts showing the results for `files`.
    pub(super) fn printer<'f>(
        &self,
        context: &Context,
        layout: Layout,
        files: impl ExactSizeIterator<Item = &'f str>,
    ) -> Printer<'_> {
        let style = if self.csv.as_ref().is_some_and(Destination::is_stdout) {
            Style::Csv
        } else if context.json {
            Style::Json
        } else {
            Style::Text(layout)
        };
        let bar = match layout {
            Layout::Table => ProgressBar::hidden(),
            Layout::Lines => ProgressBar::new(files.len() as u64),
        };
        let look = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {elapsed} so far");
        bar.set_style(look.expect("the template is valid"));
        bar.tick();
        let widest = files.map(|file| file.chars().count()).max().unwrap_or(0);
        Printer { style, csv: self.csv.as_ref(), name_width: widest.min(WIDEST_NAME_COLUMN), bar }
    }
}

impl Printer<'_> {
    /// Advances the progress bar.
    pub fn count_one(&self) {
        self.bar.inc(1);
    }

    /// Prints each entry as it comes, and returns them all.
    pub fn print_each<R: Record>(
        &self,
        entries: impl Iterator<Item = anyhow::Result<Entry<R>>>,
    ) -> anyhow::Result<Vec<Entry<R>>> {
        let print = |entry: Entry<R>| self.bar.suspend(|| self.print(&entry)).map(|()| entry);
        let entries = entries.map(|entry| entry.and_then(print)).collect();
        self.bar.finish_and_clear();
        entries
    }

    fn print<R: Record>(&self, entry: &Entry<R>) -> anyhow::Result<()> {
        let file = console::plain(&entry.file);
        entry.notes.iter().for_each(|note| console::show_note(note));
        if let Outcome::Failed(reason) = &entry.outcome {
            console::error(format!("{file}: {reason}"));
        }
        let width = self.name_width;
        let text = match (self.style, &entry.outcome) {
            (Style::Csv, _) | (Style::Text(Layout::Table), Outcome::Failed(_)) => return Ok(()),
            (Style::Json, _) => entry.json()?,
            (Style::Text(Layout::Table), Outcome::Done(record)) => {
                console::plain_lines(record.to_string().trim_end()) + "\n"
            }
            (_, Outcome::Done(record)) => format!("{file:width$}  {}\n", record.line().trim_end()),
            (_, Outcome::Stopped(reason)) => format!("{file:width$}  undecided: {reason}\n"),
            (_, Outcome::Failed(_)) => format!("{file:width$}  error\n"),
        };
        Ok(console::print(&text)?)
    }

    /// Writes the spreadsheet and the page, prints the summary, and says how the batch ends.
    pub fn finish<R: Record>(
        &self,
        entries: &[Entry<R>],
        baseline: Option<&Baseline>,
        html: Option<&Destination>,
    ) -> anyhow::Result<Status> {
        let records: Vec<&R> = entries.iter().filter_map(Entry::record).collect();
        if let Some(csv) = self.csv {
            csv.write(|sink| spreadsheet::write(entries.iter().map(Entry::row), sink))?;
        }
        let compared = baseline.map(|baseline| baseline.compare(entries));
        if self.style == Style::Text(Layout::Lines) {
            let summary = console::plain_lines(&R::summary(&records));
            console::print(&format!("\n{}\n{summary}", tally(entries)))?;
        }
        if let Some((html, page)) = html.zip(R::PAGE) {
            let missing: Vec<_> = entries.iter().filter_map(Entry::missing).collect();
            html.write_text(&page(&records, &missing))?;
        }
        let worst = entries.iter().map(|entry| entry.status).chain(compared).max();
        Ok(worst.unwrap_or(Status::Holds))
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
