//! The rows of a text table, parsed a chunk to a thread.

use std::io::{self, Read};

use rayon::prelude::*;

use super::cell::{Cell, DecimalMark, starts_comment};
use super::columns::{Column, select};
use super::dialect::{Dialect, SAMPLE_ROWS, cells, records};
use super::error::{Flaw, Place};
use super::layout::Layout;
use super::{Options, TableError};

const CHUNK_BYTES: usize = 1 << 18;
const LONGEST_ROW_BYTES: usize = 1 << 24;

/// What becomes of the cell at one position of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is the value of this chosen column.
    Take(usize),
    Ignore,
    /// It must be empty.
    Vacant,
}

/// How to read one text table.
pub(super) struct TextReader {
    dialect: Dialect,
    start: usize,
    lines_before: u64,
    roles: Vec<Role>,
    pub columns: Vec<Column>,
    pub notes: Vec<String>,
    drop_bad_rows: bool,
}

/// The rows of one chunk, up to its first fault.
#[derive(Default)]
struct Parsed<T> {
    values: Vec<T>,
    dropped: u64,
    /// All the chunk's lines, or those before the fault.
    lines: u64,
    fault: Option<Fault>,
}

enum Fault {
    Cell(usize, Flaw),
    Width(usize),
    OpenQuote,
}

/// Appends up to `bytes`, and says whether more may follow.
fn read_more(input: &mut impl Read, buffer: &mut Vec<u8>, bytes: usize) -> io::Result<bool> {
    buffer.reserve(bytes);
    Ok(input.take(bytes as u64).read_to_end(buffer)? == bytes)
}

impl TextReader {
    /// Works out the format from the first lines of `input`.
    pub fn new(mut input: impl Read, options: &Options) -> Result<Self, TableError> {
        let mut sample = Vec::new();
        while read_more(&mut input, &mut sample, CHUNK_BYTES)? {
            let ends = || memchr::memchr2_iter(b'\n', b'\r', &sample);
            if ends().count() > 2 * SAMPLE_ROWS || sample.len() >= LONGEST_ROW_BYTES {
                let whole_lines = ends().next_back().unwrap_or(0);
                sample.truncate(whole_lines);
                break;
            }
        }
        let (dialect, rows) = Dialect::infer(&sample, options)?;
        let Layout { start, used, columns, notes } = Layout::infer(&rows, options.header)?;
        let columns = select(columns, &options.columns)?;
        let mut roles: Vec<_> =
            used.iter().map(|&used| if used { Role::Ignore } else { Role::Vacant }).collect();
        for (slot, column) in columns.iter().enumerate() {
            roles[column.position] = Role::Take(slot);
        }
        let lines_before = dialect.count_lines(&sample[..start]);
        let drop_bad_rows = options.drop_bad_rows;
        Ok(Self { dialect, start, lines_before, roles, columns, notes, drop_bad_rows })
    }

    /// Hands every row of `input` to `visit`, in order, and returns the number dropped.
    pub fn scan<T: Cell>(
        &self,
        mut input: impl Read,
        mut visit: impl FnMut(&[T]) -> Result<(), TableError>,
    ) -> Result<u64, TableError> {
        io::copy(&mut input.by_ref().take(self.start as u64), &mut io::sink())?;
        let (mut row, mut line, mut dropped) = (1, self.lines_before + 1, 0);
        let (mut unread, mut more) = (Vec::new(), true);
        while more {
            let mut chunks = Vec::new();
            let is_overlong = |unread: &[u8]| unread.len() > LONGEST_ROW_BYTES;
            while more && chunks.len() < 4 * rayon::current_num_threads() && !is_overlong(&unread) {
                let bytes = CHUNK_BYTES.max(unread.len());
                more = read_more(&mut input, &mut unread, bytes)?;
                let end = if more { self.end_of_whole_rows(&unread) } else { unread.len() };
                let rest = unread.split_off(end);
                chunks.push(std::mem::replace(&mut unread, rest));
            }
            let parsed: Vec<Parsed<T>> = chunks.par_iter().map(|text| self.parse(text)).collect();
            for chunk in parsed {
                row += (chunk.values.len() / self.columns.len()) as u64 + chunk.dropped;
                line += chunk.lines;
                dropped += chunk.dropped;
                if let Some(fault) = chunk.fault {
                    return Err(self.error(Place { row, line: Some(line) }, fault));
                }
                visit(&chunk.values)?;
            }
            if is_overlong(&unread) {
                let problem = "it is longer than 16 MiB, or a quote is never closed".into();
                return Err(TableError::Row { place: Place { row, line: Some(line) }, problem });
            }
        }
        Ok(dropped)
    }

    fn end_of_whole_rows(&self, text: &[u8]) -> usize {
        if memchr::memchr(b'"', text).is_none() {
            return memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
        }
        // A quoted cell may hold a line end. The last record may be cut short.
        let mut reader = records(text, self.dialect.separator);
        let (mut record, mut whole, mut last) = (csv::ByteRecord::new(), 0, 0);
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            whole = std::mem::replace(&mut last, reader.position().byte() as usize);
        }
        whole
    }

    fn parse<T: Cell>(&self, text: &[u8]) -> Parsed<T> {
        let lines = self.dialect.count_lines(text);
        match self.parse_plain(text, lines as usize + 1) {
            Some(values) => Parsed { values, lines, ..Parsed::default() },
            None => self.parse_any(text, lines),
        }
    }

    /// The quick way through a chunk that has no quotes, padding or faults.
    fn parse_plain<T: Cell>(&self, mut text: &[u8], lines: usize) -> Option<Vec<T>> {
        let Dialect { separator, decimal: DecimalMark::Point, .. } = self.dialect else {
            return None;
        };
        let mut values = Vec::with_capacity(text.len().min(lines * self.columns.len()));
        loop {
            while let [b'\n' | b'\r', rest @ ..] = text {
                text = rest;
            }
            if text.is_empty() {
                return Some(values);
            }
            let row = values.len();
            values.resize(row + self.columns.len(), T::default());
            for (position, role) in self.roles.iter().enumerate() {
                let length;
                match *role {
                    Role::Take(slot) => (values[row + slot], length) = T::parse_prefix(text)?,
                    Role::Ignore if matches!(text, [b'"' | b'#' | b' ', ..]) => return None,
                    Role::Ignore => {
                        let end = memchr::memchr3(separator, b'\n', b'\r', text);
                        length = end.unwrap_or(text.len());
                    }
                    Role::Vacant => length = 0,
                }
                text = match (&text[length..], position + 1 == self.roles.len()) {
                    ([next, rest @ ..], false) if *next == separator => rest,
                    (rest @ ([] | [b'\n' | b'\r', ..]), true) => rest,
                    _ => return None,
                };
            }
        }
    }

    fn parse_any<T: Cell>(&self, text: &[u8], lines: u64) -> Parsed<T> {
        let separator = self.dialect.separator;
        let mut parsed = Parsed { lines, ..Parsed::default() };
        let (mut reader, mut record) = (records(text, separator), csv::ByteRecord::new());
        let (mut scratch, mut end) = (Vec::new(), 0);
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            let start = std::mem::replace(&mut end, reader.position().byte() as usize);
            let written = text[start..end].trim_ascii_start();
            let is_blank = record.as_slice().trim_ascii().is_empty();
            if is_blank || cells(&record, separator).next().is_some_and(starts_comment) {
                continue;
            }
            let row = parsed.values.len();
            parsed.values.resize(row + self.columns.len(), T::default());
            let swallows_lines = end == text.len()
                && record.as_slice().contains(&self.dialect.line_end)
                && memchr::memchr_iter(b'"', written).count() % 2 == 1;
            let read = match swallows_lines {
                true => Err(Fault::OpenQuote),
                false => self.read_row(&record, &mut parsed.values[row..], &mut scratch),
            };
            let Err(fault) = read else { continue };
            parsed.values.truncate(row);
            let is_droppable = match fault {
                Fault::Cell(..) => true,
                Fault::Width(found) => found < self.width(),
                Fault::OpenQuote => false,
            };
            if !(self.drop_bad_rows && is_droppable) {
                let lines = self.dialect.count_lines(&text[..end - written.len()]);
                return Parsed { lines, fault: Some(fault), ..parsed };
            }
            parsed.dropped += 1;
        }
        parsed
    }

    fn read_row<T: Cell>(
        &self,
        record: &csv::ByteRecord,
        row: &mut [T],
        scratch: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let cells = || cells(record, self.dialect.separator);
        let (mut found, mut first_flaw) = (0, None);
        for cell in cells() {
            match self.roles.get(found).unwrap_or(&Role::Vacant) {
                &Role::Take(slot) => match self.dialect.decimal.read(cell, scratch) {
                    Ok(value) => row[slot] = value,
                    Err(flaw) => first_flaw = first_flaw.or(Some(Fault::Cell(slot, flaw))),
                },
                Role::Vacant if !cell.trim_ascii().is_empty() => {
                    return Err(Fault::Width(cells().count().max(self.width())));
                }
                Role::Vacant | Role::Ignore => {}
            }
            found += 1;
        }
        match (first_flaw, self.roles.get(found)) {
            (Some(fault), _) => Err(fault),
            (None, Some(&Role::Take(slot))) => Err(Fault::Cell(slot, Flaw::Missing)),
            (None, Some(_)) if found < self.width() => Err(Fault::Width(found)),
            (None, _) => Ok(()),
        }
    }

    /// The cells that a row must have.
    fn width(&self) -> usize {
        self.roles.iter().rposition(|&role| role != Role::Vacant).map_or(0, |last| last + 1)
    }

    fn error(&self, place: Place, fault: Fault) -> TableError {
        let width = self.width();
        let problem = match fault {
            Fault::Cell(slot, flaw) => return self.columns[slot].error(place, flaw),
            Fault::Width(found) if found == width => "it has a value in an empty column".into(),
            Fault::Width(found) => format!("it has {found} cells, where the table has {width}"),
            Fault::OpenQuote => "a quote is never closed".into(),
        };
        TableError::Row { place, problem }
    }
}
