//! The separator and the decimal mark of a text table, worked out from its first lines.

use std::collections::BTreeMap;

use super::cell::{DecimalMark, is_number, starts_comment};
use super::{Options, TableError};

/// In the order that settles a tie.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
/// The rows that the layout is judged by.
pub(super) const SAMPLE_ROWS: usize = 300;

/// How cells are written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    /// A space stands for any run of spaces.
    pub separator: u8,
    pub decimal: DecimalMark,
    /// The byte that lines are counted by.
    pub line_end: u8,
}

/// One of the first rows that are not blank.
pub(super) struct Row {
    pub cells: Vec<String>,
    /// The offset just after it.
    pub end: usize,
}

impl Row {
    pub fn is_comment(&self) -> bool {
        starts_comment(self.cells[0].as_bytes())
    }

    pub fn has_number(&self) -> bool {
        self.numbers().next().is_some()
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !self.is_comment() && is_number(cell))
    }
}

pub(super) fn records(text: &[u8], separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text)
}

pub(super) fn cells(record: &csv::ByteRecord, separator: u8) -> impl Iterator<Item = &[u8]> {
    record.iter().filter(move |cell| separator != b' ' || !cell.is_empty())
}

fn rows(sample: &[u8], separator: u8) -> Vec<Row> {
    let (mut reader, mut record) = (records(sample, separator), csv::ByteRecord::new());
    let mut rows = Vec::new();
    while rows.len() < SAMPLE_ROWS && reader.read_byte_record(&mut record).unwrap_or(false) {
        let tidy = |cell| String::from_utf8_lossy(cell).trim().to_owned();
        let cells: Vec<_> = cells(&record, separator).map(tidy).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { cells, end: reader.position().byte() as usize });
        }
    }
    rows
}

/// The commonest number of cells among the rows that hold a number.
pub(super) fn usual_width(rows: &[Row]) -> Option<usize> {
    let mut seen = BTreeMap::new();
    for (order, row) in rows.iter().filter(|row| row.has_number()).enumerate() {
        // In a tie the earlier width wins, so that the later row is the one reported.
        seen.entry(row.cells.len()).or_insert((0, std::cmp::Reverse(order))).0 += 1;
    }
    seen.into_iter().max_by_key(|&(_, count)| count).map(|(width, _)| width)
}

impl Dialect {
    /// The dialect under which most of `sample` is numbers, and the rows that it gives.
    pub fn infer(sample: &[u8], options: &Options) -> Result<(Self, Vec<Row>), TableError> {
        let separator = match options.separator {
            Some(separator) => separator,
            None => infer_separator(sample, options.decimal)?,
        };
        let rows = rows(sample, separator);
        let decimal = match options.decimal {
            Some(mark) => mark,
            None => infer_decimal(&rows, separator)?,
        };
        let line_end = if sample.contains(&b'\n') { b'\n' } else { b'\r' };
        Ok((Self { separator, decimal, line_end }, rows))
    }

    pub fn count_lines(&self, text: &[u8]) -> u64 {
        memchr::memchr_iter(self.line_end, text).count() as u64
    }
}

fn infer_separator(sample: &[u8], decimal: Option<DecimalMark>) -> Result<u8, TableError> {
    let score = |&separator: &u8| {
        let rows = rows(sample, separator);
        let bytes: usize = rows.iter().flat_map(Row::numbers).map(|cell| cell.len() + 1).sum();
        // Spaces also occur inside text, so they need a clear lead.
        bytes * if separator == b' ' { 2 } else { 3 }
    };
    let best = SEPARATORS.into_iter().rev().max_by_key(score).expect("there are separators");
    if usual_width(&rows(sample, best)) != Some(1) {
        return Ok(best);
    }
    let pairs = rows(sample, b',');
    match (usual_width(&pairs), decimal) {
        (Some(2), Some(DecimalMark::Point)) => Ok(b','),
        (Some(2), None) => Ok(if commas_are_decimal(&pairs)? { b';' } else { b',' }),
        _ => Ok(best),
    }
}

/// Settles whether lines such as `1,5` are one number or two.
fn commas_are_decimal(rows: &[Row]) -> Result<bool, TableError> {
    let above = rows.iter().take_while(|row| !row.has_number()).last();
    let pairs: Vec<_> =
        rows.iter().filter(|row| row.has_number() && row.cells.len() == 2).collect();
    let names_two = |row: &Row| row.cells.len() == 2 && !row.cells[1].is_empty();
    let has_fraction = |row: &&Row| {
        let [whole, rest] = [&row.cells[0], &row.cells[1]];
        let may_be_thousands = rest.len() == 3 && whole != "0";
        whole == "-0" || (rest.len() > 1 && rest.starts_with('0') && !may_be_thousands)
    };
    // With no header, a padded second number may as well be a month or a code.
    let is_below_one = |row: &&Row| row.cells[0].trim_start_matches('-') == "0";
    match (above.map(names_two), pairs.iter().any(has_fraction)) {
        (Some(true), false) => Ok(false),
        (Some(false), true) => Ok(true),
        (None, true) if pairs.iter().any(is_below_one) => Ok(true),
        (None, false) if pairs.iter().any(|row| row.cells[1].len() < 3) => Ok(false),
        _ => Err(TableError::Ambiguous(format!(
            "{:?} may be two numbers, or one with a decimal comma; \
             say which with --decimal point or --decimal comma",
            pairs[0].cells.join(",")
        ))),
    }
}

fn infer_decimal(rows: &[Row], separator: u8) -> Result<DecimalMark, TableError> {
    let marked = |mark| rows.iter().flat_map(Row::numbers).filter(move |cell| cell.contains(mark));
    let groups_thousands = |cell: &str| {
        cell.trim_start_matches('-').split_once(',').is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
    };
    match marked(',').next() {
        _ if marked(',').count() <= marked('.').count() => Ok(DecimalMark::Point),
        Some(cell) if separator != b';' && marked(',').all(groups_thousands) => {
            Err(TableError::Ambiguous(format!(
                "the comma in {cell:?} may be a decimal mark or separate thousands; \
                 give --decimal comma, or save the numbers without separators"
            )))
        }
        _ => Ok(DecimalMark::Comma),
    }
}
