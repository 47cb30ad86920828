//! Text as numbered rows of cells. Lines are read first, so that a comment can hold any quotes.

use std::io::{BufRead, Read};
use std::ops::Range;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::error::TableError;

/// Room for a million columns. It bounds the memory that a file with no line ends can take.
pub(super) const LONGEST_ROW_BYTES: usize = 1 << 24;

pub(super) struct Lines<R> {
    input: R,
    line_end: u8,
    separator: u8,
    unquoter: csv_core::Reader,
    /// The current row as it is written. It always ends with its line end.
    pub text: Vec<u8>,
    /// The cells of a row with quotes, one after another. It is empty for any other row.
    unquoted: Vec<u8>,
    cells: Vec<Range<usize>>,
    /// The number of the last line that was read, from 1.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, line_end: u8, separator: u8) -> Self {
        let unquoter =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(line_end)).build();
        Self {
            input,
            line_end,
            separator,
            unquoter,
            text: vec![],
            unquoted: vec![],
            cells: vec![],
            number: 0,
        }
    }

    /// Moves to the next row, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, TableError> {
        self.text.clear();
        self.unquoted.clear();
        self.cells.clear();
        let has_line = self.append_line()?;
        let mut start = 0;
        for end in memchr::memchr3_iter(self.separator, self.line_end, b'"', &self.text) {
            if self.text[end] != b'"' {
                self.cells.push(start..end);
                start = end + 1;
            } else if !self.is_comment() {
                return self.unquote().map(|()| true);
            }
        }
        Ok(has_line)
    }

    /// Whether the row is a comment. `#N/A` and `#12` start none.
    pub fn is_comment(&self) -> bool {
        matches!(self.text.trim_ascii(), [b'#'] | [b'#', b' ' | b'\t' | b'#', ..])
    }

    /// The row's cells, without the spaces around them.
    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let text = if self.unquoted.is_empty() { &self.text } else { &self.unquoted };
        let cells = self.cells.iter().map(|cell| text[cell.clone()].trim_ascii());
        cells.filter(|cell| self.separator != b' ' || !cell.is_empty())
    }

    fn append_line(&mut self) -> Result<bool, TableError> {
        let room = LONGEST_ROW_BYTES.saturating_sub(self.text.len());
        let length =
            (&mut self.input).take(room as u64).read_until(self.line_end, &mut self.text)?;
        self.number += 1;
        if length == room {
            let fault = "the row is longer than 16 MiB, or a quote is never closed";
            return Err(TableError::Invalid(format!("line {}: {fault}", self.number)));
        } else if self.text.last() != Some(&self.line_end) {
            self.text.push(self.line_end);
        }
        Ok(length > 0)
    }

    /// Splits a row that has quotes, which may go on in the next lines.
    fn unquote(&mut self) -> Result<(), TableError> {
        let first_line = self.number;
        let mut ends = vec![0];
        let (mut read, mut written, mut found) = (0, 0, 1);
        loop {
            // Each byte that is read gives at most one byte or one end.
            self.unquoted.resize(self.text.len(), 0);
            ends.resize(self.text.len() + 1, 0);
            let (outcome, _, bytes, cells) = self.unquoter.read_record(
                &self.text[read..],
                &mut self.unquoted[written..],
                &mut ends[found..],
            );
            read = self.text.len();
            written += bytes;
            found += cells;
            if outcome == ReadRecordResult::Record {
                self.cells = ends[..found].windows(2).map(|pair| pair[0]..pair[1]).collect();
                return Ok(());
            } else if !self.append_line()? {
                return Err(TableError::Invalid(format!(
                    "line {first_line}: a quote is never closed"
                )));
            }
        }
    }
}
