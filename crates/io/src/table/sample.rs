//! The first rows of a text table, by which its form is judged.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::cell::is_number;
use super::lines::{LONGEST_ROW_BYTES, Lines};

/// The rows that are looked at. They are enough to outvote titles and damaged rows.
const SAMPLE_ROWS: usize = 300;
/// How much is read before the lines are counted again.
const PIECE_BYTES: usize = 1 << 16;

/// The start of a file, in whole lines.
pub(super) struct Sample {
    pub text: Vec<u8>,
    /// A line feed, unless the file has only carriage returns.
    pub line_end: u8,
}

/// A row that is not blank.
pub(super) struct Row {
    pub cells: Vec<String>,
    /// The line on which it ends.
    pub line: u64,
    pub is_comment: bool,
    pub has_number: bool,
    /// Whether it starts with a quote and does not end with one, as R writes a named row.
    pub has_quoted_name: bool,
}

impl Sample {
    pub fn read(mut input: impl Read) -> io::Result<Self> {
        let mut text = Vec::new();
        let mut filled_lines = 0;
        while input.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut text)? == PIECE_BYTES {
            let lines = text[text.len() - PIECE_BYTES..].split(|byte| b"\r\n".contains(byte));
            filled_lines += lines.skip(1).filter(|line| !line.is_empty()).count();
            if filled_lines > SAMPLE_ROWS || text.len() >= LONGEST_ROW_BYTES {
                text.truncate(memchr::memrchr2(b'\n', b'\r', &text).unwrap_or(0));
                break;
            }
        }
        Ok(Self { line_end: if text.contains(&b'\n') { b'\n' } else { b'\r' }, text })
    }

    /// The rows as `separator` splits them, up to any quote that is not closed.
    pub fn rows(&self, separator: u8) -> Vec<Row> {
        let mut lines = Lines::new(&self.text[..], self.line_end, separator);
        let mut rows = Vec::new();
        while rows.len() < SAMPLE_ROWS && lines.advance().unwrap_or(false) {
            let tidy = |cell| String::from_utf8_lossy(cell).trim().to_owned();
            let cells: Vec<_> = lines.cells().map(tidy).collect();
            let written = lines.text.trim_ascii();
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(Row {
                    line: lines.number,
                    is_comment: lines.is_comment(),
                    has_number: !lines.is_comment() && cells.iter().any(|cell| is_number(cell)),
                    has_quoted_name: written.starts_with(b"\"") && !written.ends_with(b"\""),
                    cells,
                });
            }
        }
        rows
    }
}

impl Row {
    /// The cells that are numbers, each with its position.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(String::as_str).enumerate();
        cells.filter(|(_, cell)| self.has_number && is_number(cell))
    }
}

/// The commonest number of cells among the rows that hold a number.
pub(super) fn usual_width(rows: &[Row]) -> Option<usize> {
    let widths = || rows.iter().filter(|row| row.has_number).map(|row| row.cells.len());
    let mut counts = BTreeMap::new();
    widths().for_each(|width| *counts.entry(width).or_insert(0) += 1);
    // In a tie the earlier width wins, so that the later row is the one reported.
    widths().rev().max_by_key(|width| counts[width])
}
