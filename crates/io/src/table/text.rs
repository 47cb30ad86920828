//! The rows of a text table.

use std::io::{BufRead, BufReader, Read};

use super::cell::{Notation, Value};
use super::columns::{Column, select};
use super::dialect;
use super::error::TableError;
use super::layout::Layout;
use super::lines::Lines;
use super::options::Options;
use super::sample::Sample;

/// What is read from the file at once. It stays in the second-level cache.
const BUFFER_BYTES: usize = 1 << 17;

/// How to read one text table.
pub(super) struct TextReader {
    line_end: u8,
    separator: u8,
    pub layout: Layout,
    pub chosen: Vec<Column>,
    /// For each position in a row, the column that is read there, its slot among the values, and
    /// its notation.
    /// Counters that were left out share a spare slot: they must still hold numbers, so that a last
    /// row named "Total" is reported.
    slots: Vec<Option<(Column, usize, Notation)>>,
}

impl TextReader {
    /// Works out the format from the first lines of `input`.
    pub fn new(input: impl Read, options: &Options) -> Result<Self, TableError> {
        let sample = Sample::read(input)?;
        let separator = dialect::separator(&sample, options)?;
        let rows = sample.rows(separator);
        let layout = Layout::infer(&rows, options)?;
        let data = &rows[rows.partition_point(|row| row.line <= layout.skipped_lines)..];
        let notations = dialect::notations(data, layout.used.len(), separator, options)?;
        let chosen = select(layout.columns.clone(), &options.columns)?;
        let mut slots = vec![None; layout.used.len()];
        let counters = layout.counters.iter().map(|counter| (counter, chosen.len()));
        for (column, slot) in counters.chain(chosen.iter().zip(0..)) {
            slots[column.position] = Some((column.clone(), slot, notations[column.position]));
        }
        Ok(Self { line_end: sample.line_end, separator, layout, chosen, slots })
    }

    /// Hands `visit` each row of `input`, or what is wrong with it.
    pub fn scan<T: Value>(
        &self,
        input: impl Read,
        mut visit: impl FnMut(Result<&[T], TableError>) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        let mut lines = Lines::new(input, self.line_end, self.separator);
        let mut values = vec![T::default(); self.chosen.len() + 1];
        let mut row = 0;
        while lines.advance()? {
            // In a single column, pandas writes a missing value as a pair of quotes.
            let is_blank = lines.cells().all(<[u8]>::is_empty)
                && !(self.slots.len() == 1 && lines.text.starts_with(b"\""));
            if lines.number > self.layout.skipped_lines && !lines.is_comment() && !is_blank {
                row += 1;
                visit(
                    self.read_row(&lines, row, &mut values).map(|()| &values[..self.chosen.len()]),
                )?;
            }
        }
        Ok(())
    }

    fn read_row<T: Value>(
        &self,
        lines: &Lines<impl BufRead>,
        row: u64,
        values: &mut [T],
    ) -> Result<(), TableError> {
        let place = || format!("row {row} (line {})", lines.number);
        let mut cells = lines.cells();
        let mut outcome = Ok(());
        let mut is_misfit = false;
        for (slot, &is_used) in self.slots.iter().zip(&self.layout.used) {
            let cell = cells.next().unwrap_or_default();
            is_misfit |= !is_used && !cell.is_empty();
            let Some((column, slot, notation)) = slot else { continue };
            match notation.read(cell) {
                Ok(value) => values[*slot] = value,
                Err(fault) => {
                    outcome = outcome.and(Err(fault.at(format!(
                        "{}, column {}",
                        place(),
                        column.label()
                    ))))
                }
            }
        }
        let width = self.layout.width;
        let misfit = || {
            format!(
                "{}: it has {} cells, where the table has {width}",
                place(),
                lines.cells().count()
            )
        };
        if is_misfit || cells.any(|cell| !cell.is_empty()) {
            return Err(TableError::Invalid(misfit() + ", or a value in an empty column"));
        }
        // If a cell is lost, those after it may have moved into the chosen columns.
        let is_short = self.chosen.len() < width && lines.cells().count() < width;
        outcome.and_then(|()| if is_short { Err(TableError::BadRow(misfit())) } else { Ok(()) })
    }
}
