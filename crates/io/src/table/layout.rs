//! Where the header, the index column and the data are in a text table.

use super::TableError;
use super::cell::{is_number, is_text};
use super::columns::Column;
use super::dialect::{Row, usual_width};

/// What becomes of the cell at one position of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It is the value of this chosen column.
    Take(usize),
    Ignore,
    /// It must be empty.
    Vacant,
}

/// What the first rows say about the whole table.
pub(super) struct Layout {
    /// The offset at which the data starts.
    pub start: usize,
    /// Whether each position of a row is in use. The others must stay empty.
    pub used: Vec<bool>,
    /// The columns of data.
    pub columns: Vec<Column>,
    /// What was left out, for the user.
    pub notes: Vec<String>,
}

impl Layout {
    /// `header` says whether there is one, if the user knows.
    pub fn infer(rows: &[Row], header: Option<bool>) -> Result<Self, TableError> {
        let width = usual_width(rows).ok_or(TableError::Empty)?;
        let after_text = first_data_row(rows, width);
        let (above, data) = rows.split_at(after_text);
        let mut notes = Vec::new();
        let header = match (header, find_header(above, data, width)) {
            (Some(false), _) => None,
            (Some(true), Some(found)) if is_prose(&rows[found]) && starts_with_labels(data) => {
                let problem = "the header may be the line of text or the whole numbers under it; \
                               remove the text, or leave out --header to take the numbers as data";
                return Err(TableError::Ambiguous(problem.into()));
            }
            (_, Some(found)) => Some(found),
            (Some(true), None) => Some(after_text),
            (None, None) => is_pandas_numbering(data).then(|| {
                notes.push("took the row 0, 1, … as a header (--header no keeps it)".into());
                after_text
            }),
        };
        let titles = rows[..header.unwrap_or(after_text)].iter().filter(|row| !row.is_comment());
        if let count @ 1.. = titles.count() {
            notes.push(format!("skipped {count} line(s) of text above the table"));
        }
        let first = header.map_or(after_text, |header| header + 1);
        let data = &rows[first..];
        let spans_lines = |row: &Row| row.cells.iter().any(|cell| cell.contains(['\n', '\r']));
        if rows[..first].iter().any(|row| row.is_comment() && spans_lines(row)) {
            let problem = "a comment above the table opens a quote that its line does not close";
            return Err(TableError::Ambiguous(problem.into()));
        }

        let mut names = header.map_or(Vec::new(), |header| names(&rows[header]));
        let lacks_first_name = header.is_some_and(|header| {
            rows[header].cells.len() + 1 == width && !is_prose(&rows[header])
        });
        if lacks_first_name && starts_with_row_names(data) {
            names.insert(0, String::new());
        }
        let has_index = matches!(names.first().map(String::as_str), Some("" | "Unnamed: 0"));
        let name = |position: usize| names.get(position).filter(|name| !name.is_empty()).cloned();
        let used: Vec<_> = (0..width.max(names.len()))
            .map(|position| name(position).is_some() || is_filled(data, position, width))
            .collect();
        if has_index && used[0] {
            notes.push("left out the unnamed first column, as an index".into());
        }
        let columns: Vec<_> = (usize::from(has_index)..used.len())
            .filter(|&position| used[position])
            .zip(1..)
            .map(|(position, number)| Column { number, name: name(position), position })
            .collect();
        if columns.is_empty() {
            return Err(TableError::Empty);
        }
        Ok(Self { start: rows[..first].last().map_or(0, |row| row.end), used, columns, notes })
    }
}

fn regular(rows: &[Row], width: usize) -> impl Iterator<Item = &Row> {
    rows.iter().filter(move |row| row.cells.len() == width && row.has_number())
}

fn is_filled(data: &[Row], position: usize, width: usize) -> bool {
    regular(data, width).any(|row| row.cells.get(position).is_some_and(|cell| !cell.is_empty()))
}

/// The row after the last line of text that precedes the first sound row of numbers. Damaged rows
/// before that one count as data, so that they are reported and not skipped.
fn first_data_row(rows: &[Row], width: usize) -> usize {
    let total = regular(rows, width).count();
    let count = |at: usize| regular(rows, width).filter(|row| is_number(&row.cells[at])).count();
    let numeric: Vec<_> = (0..width).filter(|&at| 2 * count(at) > total).collect();
    let is_sound = |row: &Row| {
        let fits = row.cells.len() == width && row.has_number();
        fits && numeric.iter().all(|&at| is_number(&row.cells[at]))
    };
    let sound = rows.iter().position(is_sound).or_else(|| rows.iter().position(Row::has_number));
    let is_words = |row: &Row| !row.has_number() && row.cells.iter().any(|cell| is_text(cell));
    rows[..sound.unwrap_or(0)].iter().rposition(is_words).map_or(0, |last| last + 1)
}

/// Of the lines that name the most columns, the first that names variables, or else the first that
/// does not read as a title.
fn find_header(above: &[Row], data: &[Row], width: usize) -> Option<usize> {
    let filled = (0..width).filter(|&position| is_filled(data, position, width)).count();
    let named = |row: &Row| {
        let names = names(row);
        let count = names.iter().filter(|name| !name.is_empty()).count();
        let beside_index = names.first().is_some_and(String::is_empty)
            || (row.cells.len() + 1 == width && starts_with_row_names(data));
        let enough = count + usize::from(beside_index) >= filled.min(2);
        let fits = names.len() <= width || !is_prose(row);
        (!row.has_number() && enough && fits).then_some(count.min(width))
    };
    let most = above.iter().filter_map(named).max()?;
    let candidates = || (0..above.len()).filter(|&at| named(&above[at]) == Some(most));
    let fits = |&at: &usize| names(&above[at]).len() <= width && !is_prose(&above[at]);
    let variables = candidates().find(|&at| names(&above[at]).iter().all(|name| is_variable(name)));
    variables.or_else(|| candidates().find(fits)).or_else(|| candidates().next_back())
}

/// A header's cells, without NumPy's `#` before them or empty cells after them.
fn names(header: &Row) -> Vec<String> {
    let mut names = header.cells.clone();
    match names[0].strip_prefix('#').map(str::trim) {
        Some("") => drop(names.remove(0)),
        Some(first) => names[0] = first.to_owned(),
        None => {}
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

/// Whether `name` is like `x`, `y1` or R's `V2`.
fn is_variable(name: &str) -> bool {
    matches!(
        name.trim_end_matches(|c: char| c.is_ascii_digit()).as_bytes(),
        [b'x'..=b'z' | b'X'..=b'Z' | b'V']
    )
}

fn is_prose(row: &Row) -> bool {
    row.is_comment() || row.cells.iter().any(|cell| cell.contains([' ', ':', '=']))
}

/// Whether the first row is whole numbers, such as years, above a row that is not.
fn starts_with_labels(data: &[Row]) -> bool {
    let is_whole = |row: &Row| row.cells.iter().all(|cell| cell.parse::<u64>().is_ok());
    matches!(data, [first, second, ..] if is_whole(first) && !is_whole(second))
}

/// Whether the first column holds what R writes there: labels, or rising whole numbers.
fn starts_with_row_names(data: &[Row]) -> bool {
    let first = || data.iter().filter(|row| row.has_number()).map(|row| &row.cells[0]);
    let numbers: Option<Vec<u64>> = first().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
        || first().all(|cell| is_text(cell))
}

/// Whether the first row is the `0,1,2` that pandas writes over unnamed columns of floats.
fn is_pandas_numbering(data: &[Row]) -> bool {
    let Some((first, rest)) = data.split_first() else { return false };
    let has_index = first.cells[0].is_empty();
    let mut names = first.cells[usize::from(has_index)..].iter().enumerate();
    let cells = || rest.iter().flat_map(|row| &row.cells);
    let long_floats = cells().all(|cell| cell.parse::<i64>().is_err())
        && cells().map(String::len).sum::<usize>() > 6 * cells().count();
    let index_starts = rest.first().is_some_and(|row| !row.cells[0].is_empty());
    names.all(|(number, name)| *name == number.to_string())
        && if has_index { index_starts } else { long_floats }
}
