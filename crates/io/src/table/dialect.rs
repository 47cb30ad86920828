//! The separator and the decimal mark of a text table. Where its first rows allow two answers,
//! the result is an error that names both.

use std::collections::BTreeSet;

use super::cell::DecimalMark::{self, Comma, Point};
use super::cell::{Notation, two_readings};
use super::error::TableError;
use super::options::Options;
use super::sample::{Row, Sample, usual_width};

/// In a tie the later one wins.
const SEPARATORS: [u8; 5] = [b' ', b',', b'|', b';', b'\t'];

/// The separator that Excel's `sep=` line names, or else the one that makes most of the text numbers.
pub(super) fn separator(sample: &Sample, options: &Options) -> Result<u8, TableError> {
    let start = sample.text.strip_prefix(b"\"").unwrap_or(&sample.text);
    if let Some(stated) = options.separator {
        return Ok(stated);
    } else if let [b's', b'e', b'p', b'=', named, b'\r' | b'\n' | b'"', ..] = start {
        return Ok(*named);
    }
    let score = |&separator: &u8| {
        let rows = sample.rows(separator);
        let numbers = rows.iter().flat_map(|row| {
            // `1 296` may be two numbers, unless a mark that is never decimal parts it from another.
            let is_parted = separator != b',' && row.numbers().count() > 1;
            row.numbers().filter(move |(_, cell)| is_parted || !cell.contains(' '))
        });
        // Spaces also occur inside text, so they need a clear lead.
        let weight = if separator == b' ' { 2 } else { 3 };
        weight * numbers.map(|(_, cell)| cell.len() + 1).sum::<usize>()
    };
    let best = SEPARATORS.into_iter().max_by_key(score).expect("there are separators");
    let split = sample.rows(b',');
    if best != b',' && usual_width(&sample.rows(best)) == Some(1) && usual_width(&split) > Some(1) {
        let mark = options.decimal.map_or_else(|| lone_comma(sample, &split), Ok)?;
        return Ok(if mark == Point { b',' } else { best });
    }
    Ok(best)
}

/// The decimal mark of lines such as `1,5`, which are two numbers or one.
fn lone_comma(sample: &Sample, split: &[Row]) -> Result<DecimalMark, TableError> {
    let header = split.iter().take_while(|row| !row.has_number).last();
    let names_several =
        header.is_some_and(|row| row.cells.get(1).is_some_and(|name| !name.is_empty()));
    // `Height, cm` may be one name.
    let is_phrase = sample.text.windows(2).any(|pair| pair == b", ");
    let data = || split.iter().filter(|row| row.has_number && row.cells.len() > 1);
    // Nobody writes the whole numbers −0 or 05 beside a 0.
    let is_fraction = |row: &Row| {
        matches!((&*row.cells[0], row.cells[1].as_bytes()), ("-0", _) | ("0", [b'0', _, ..]))
    };
    match (names_several, data().any(is_fraction)) {
        (true, false) if !is_phrase => Ok(Point),
        (false, true) => Ok(Comma),
        _ => Err(TableError::Ambiguous(format!(
            "{:?} may be separate numbers (give --decimal point), one with a decimal comma \
             (--decimal comma), or one with a thousands mark (--decimal point --separator tab)",
            data().next().expect("most rows have a comma").cells.join(",")
        ))),
    }
}

/// For each of `width` positions in `rows`, the decimal mark and how it is known.
pub(super) fn notations(
    rows: &[Row],
    width: usize,
    separator: u8,
    options: &Options,
) -> Result<Vec<Notation>, TableError> {
    if let Some(mark) = options.decimal {
        return Ok(vec![Notation::Stated(mark); width]);
    }
    let numbers = rows.iter().flat_map(Row::numbers);
    let (marked, whole): (Vec<_>, Vec<_>) =
        numbers.partition(|(_, cell)| cell.contains(['.', ',']));
    let votes =
        |mark: DecimalMark| marked.iter().filter(|(_, cell)| !mark.other().accepts(cell)).count();
    if votes(Point) + votes(Comma) > 0 {
        let mark = if votes(Point) >= votes(Comma) { Point } else { Comma };
        return Ok(vec![Notation::Seen(mark); width]);
    }
    // Every marked cell is like 1.296. A program that writes three decimals writes them throughout
    // a column, so 953 in the same one suggests thousands. So does a mark that is foreign to the
    // separator: semicolons go with decimal commas, and the others with points.
    let usual = if separator == b';' { Comma } else { Point };
    let Some(&(_, example)) = marked.first() else { return Ok(vec![Notation::Unseen; width]) };
    let mark = if example.contains('.') { Point } else { Comma };
    let marked_columns: BTreeSet<_> = marked.iter().map(|&(position, _)| position).collect();
    let is_mixed = whole.iter().any(|(position, _)| marked_columns.contains(position));
    let is_foreign = mark != usual && (mark == Comma || !whole.is_empty());
    if is_mixed || is_foreign {
        return Err(two_readings(example));
    }
    let notation = |position: usize| {
        if marked_columns.contains(&position) { Notation::Presumed(mark) } else { Notation::Unseen }
    };
    Ok((0..width).map(notation).collect())
}
