//! Where the header, the row names and the data are in a text table.

use std::ops::RangeInclusive;

use super::cell::{is_number, is_text};
use super::columns::Column;
use super::error::TableError;
use super::options::Options;
use super::sample::{Row, usual_width};

/// Fewer rows than this show no pattern: chance could make them count up, or stand out.
const TELLING_ROWS: usize = 5;
/// Fewer whole numbers than this may rise by chance, or in a small sorted sample.
const RISING_ROWS: usize = 10;
/// Where a counter with gaps may start. Sorted ages or years rise as it does, but start higher.
const FIRST_COUNTS: RangeInclusive<i64> = 0..=9;
const YEARS: RangeInclusive<i64> = 1800..=2200;

/// What the first rows say about the whole table.
pub(super) struct Layout {
    /// The lines before the data.
    pub skipped_lines: u64,
    /// Whether each position of a row is in use. The others must stay empty.
    pub used: Vec<bool>,
    /// The cells of a row, up to the last that is in use.
    pub width: usize,
    /// The columns to choose from.
    pub columns: Vec<Column>,
    /// Columns of numbers that only name the rows.
    pub counters: Vec<Column>,
    /// What was left out, for the user.
    pub notes: Vec<String>,
}

impl Layout {
    pub fn infer(rows: &[Row], options: &Options) -> Result<Self, TableError> {
        let width = usual_width(rows).ok_or(TableError::Empty)?;
        let after_text = end_of_text(rows, width);
        let header = find_header(rows, after_text, width, options.header)?;
        let mut notes = Vec::new();
        let titles = rows[..header.unwrap_or(after_text)].iter().filter(|row| !row.is_comment);
        if let count @ 1.. = titles.count() {
            notes.push(format!("skipped {count} line(s) of text above the table"));
        }
        if header == Some(after_text) && options.header.is_none() {
            notes.push("took the row 0, 1, … as a header (--header no keeps it)".into());
        }
        let (above, below) = rows.split_at(after_text + usize::from(header == Some(after_text)));
        let data = regular(below, width);

        let names = header.map_or(Vec::new(), |header| names(&rows[header], &data));
        let name = |position: usize| names.get(position).filter(|name| !name.is_empty()).cloned();
        let column = |(position, number)| Column { number, name: name(position), position };
        let is_used = |position| name(position).is_some() || is_filled(&data, position);
        let used: Vec<_> = (0..width.max(names.len())).map(is_used).collect();
        let is_index = |name: &&String| name.is_empty() || name.starts_with("Unnamed: 0");
        let index_width = names.iter().take_while(is_index).count();
        let positions = (index_width..used.len()).filter(|&position| used[position]);
        let mut columns: Vec<_> = positions.zip(1..).map(column).collect();

        let is_counter = |column: &Column| names_rows(&data, column.position);
        let mut counters = Vec::new();
        if options.columns.is_empty() && !columns.iter().all(is_counter) {
            (counters, columns) = columns.into_iter().partition(is_counter);
        }
        for label in counters.iter().map(Column::label) {
            notes.push(format!("left out column {label}, which numbers the rows (see --columns)"));
        }
        if options.columns.is_empty() && columns.len() > 1 {
            let rises = |column: &&Column| rising_steps(&data, column.position).is_some();
            for label in columns.iter().filter(rises).map(Column::label) {
                notes.push(format!(
                    "column {label} rises from row to row like an id, but is used as data (see --columns)"
                ));
            }
        }
        match (0..index_width).filter(|&position| used[position]).count() {
            0 => {}
            1 => notes.push("left out the unnamed first column, as an index".into()),
            count => notes.push(format!("left out the {count} unnamed first columns, as an index")),
        }
        let numbered = (0..index_width).filter(|&position| is_numeric(&data, position));
        counters.extend(numbered.map(|position| column((position, 0))));
        let skipped_lines = above.last().map_or(0, |row| row.line);
        let width = used.iter().rposition(|&is_used| is_used).map_or(0, |last| last + 1);
        Ok(Self { skipped_lines, used, width, columns, counters, notes })
    }
}

/// The rows that look like data.
fn regular(rows: &[Row], width: usize) -> Vec<&Row> {
    rows.iter().filter(|row| row.cells.len() == width && row.has_number).collect()
}

fn cells_at<'a>(data: &'a [&Row], position: usize) -> impl Iterator<Item = &'a str> {
    data.iter().filter_map(move |row| Some(row.cells.get(position)?.as_str()))
}

fn is_filled(data: &[&Row], position: usize) -> bool {
    cells_at(data, position).any(|cell| !cell.is_empty())
}

fn is_numeric(data: &[&Row], position: usize) -> bool {
    2 * cells_at(data, position).filter(|cell| is_number(cell)).count() > data.len()
}

fn whole_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Vec<i64>> {
    cells.map(|cell| cell.parse().ok()).collect()
}

fn counts_up(numbers: &[i64]) -> bool {
    numbers.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
}

/// The row after the last line of words that precedes the first sound row of numbers. Damaged rows
/// before that one count as data, so that they are reported and not skipped.
fn end_of_text(rows: &[Row], width: usize) -> usize {
    let data = regular(rows, width);
    let numeric: Vec<_> = (0..width).filter(|&position| is_numeric(&data, position)).collect();
    let sound = data.iter().find(|row| numeric.iter().all(|&at| is_number(&row.cells[at])));
    let above = rows.iter().take_while(|row| row.line < sound.unwrap_or(&data[0]).line);
    let is_words = |row: &Row| !row.has_number && row.cells.iter().any(|cell| is_text(cell));
    rows[..above.count()].iter().rposition(is_words).map_or(0, |last| last + 1)
}

/// The row that names the columns: the last line of text with a name for each, or the first row of
/// numbers. A comment serves only where nothing else does.
fn find_header(
    rows: &[Row],
    after_text: usize,
    width: usize,
    has_header: Option<bool>,
) -> Result<Option<usize>, TableError> {
    let (text, numbers) = rows.split_at(after_text);
    let data = regular(numbers, width);
    let last_filled = (0..width).rfind(|&position| is_filled(&data, position)).unwrap_or(0);
    let fits = |&at: &usize| {
        let count = names(&text[at], &data).len();
        !text[at].has_number && count > last_filled && (count <= width || !text[at].is_comment)
    };
    let in_text = (0..after_text).filter(fits).max_by_key(|&at| !text[at].is_comment);
    match (has_header, first_row(numbers)) {
        (Some(false), _) => Ok(None),
        _ if in_text.is_some_and(|at| !text[at].is_comment) => Ok(in_text),
        (None, FirstRow::Data) => match text.last() {
            Some(last) if in_text.is_none() && may_name_fewer_columns(last, numbers, width) => {
                Err(TableError::Ambiguous(format!(
                    "line {} has fewer cells than the rows under it. If it is a title, or the rows \
                     start with their names, give --header no and choose the --columns. If their \
                     numbers hold commas or spaces, give another --separator",
                    last.line
                )))
            }
            _ => Ok(in_text),
        },
        (Some(true), FirstRow::Data) => Ok(in_text.or(Some(after_text))),
        (Some(true), _) | (None, FirstRow::Names) => Ok(Some(after_text)),
        (None, FirstRow::Either) => Err(TableError::Ambiguous(format!(
            "line {} may name the columns (give --header yes) or be data (--header no)",
            numbers[0].line
        ))),
    }
}

/// Whether `text`, which is too short to name each cell of `rows`, may be their header all the same.
/// Each cell too many is then a whole number: a row's name, or the start of `1 296` or `1,5`.
fn may_name_fewer_columns(text: &Row, rows: &[Row], width: usize) -> bool {
    let data = regular(rows, width);
    let is_whole = |&position: &usize| whole_numbers(cells_at(&data, position)).is_some();
    let most_surplus = (0..width).filter(is_whole).count();
    let is_adjacent = rows.first().is_some_and(|row| row.line == text.line + 1);
    let is_remark = text.is_comment || text.cells[0].starts_with("sep=");
    is_adjacent && !is_remark && (width - most_surplus..width).contains(&text.cells.len())
}

/// A header's cells, without NumPy's `#` before them or empty cells after them. R writes no cell
/// above its row names, so an empty one is put there.
fn names(header: &Row, data: &[&Row]) -> Vec<String> {
    let mut names = header.cells.clone();
    match names[0].strip_prefix('#').map(str::trim) {
        Some("") => drop(names.remove(0)),
        Some(first) => names[0] = first.to_owned(),
        None => {}
    }
    let is_short = data.first().is_some_and(|row| row.cells.len() == names.len() + 1);
    if is_short && !header.is_comment && (cells_at(data, 0).all(is_text) || names_rows(data, 0)) {
        names.insert(0, String::new());
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

/// A column's cells, if all have whole values. NumPy writes a counter as any other number: `1.000e+00`.
fn whole_values(data: &[&Row], position: usize) -> Option<Vec<i64>> {
    let whole = |cell: &str| cell.parse().ok().filter(|x: &f64| x.fract() == 0.0).map(|x| x as i64);
    cells_at(data, position).map(whole).collect()
}

/// The steps of a column of whole numbers that rises in every row.
fn rising_steps(data: &[&Row], position: usize) -> Option<Vec<u64>> {
    let numbers = whole_values(data, position).filter(|numbers| numbers.len() >= RISING_ROWS)?;
    numbers.windows(2).map(|pair| (pair[0] < pair[1]).then(|| pair[1].abs_diff(pair[0]))).collect()
}

/// Whether a column only counts the rows, or holds R's quoted row names. A counter has gaps where
/// rows were removed, but it still starts low and most of its steps are 1.
fn names_rows(data: &[&Row], position: usize) -> bool {
    let Some(numbers) = whole_values(data, position) else { return false };
    let is_quoted = position == 0 && data.iter().all(|row| row.has_quoted_name);
    let mostly_one = |steps: Vec<u64>| 2 * steps.iter().filter(|&&s| s == 1).count() > steps.len();
    (is_quoted && !numbers.is_empty())
        || (numbers.len() >= TELLING_ROWS && counts_up(&numbers))
        || (rising_steps(data, position).is_some_and(mostly_one)
            && FIRST_COUNTS.contains(&numbers[0]))
}

/// What a first row of numbers is.
enum FirstRow {
    Data,
    Names,
    Either,
}

/// Numbers that name columns are whole and distinct, and nearly always count up or are years.
fn first_row(rows: &[Row]) -> FirstRow {
    let whole = |row: &Row| whole_numbers(row.numbers().map(|(_, cell)| cell));
    let are_labels = |numbers: &Vec<i64>| {
        (matches!(numbers[0], 0 | 1) && counts_up(numbers))
            || numbers.iter().all(|n| YEARS.contains(n))
    };
    let rows: Vec<_> = rows.iter().filter(|row| row.has_number).map(whole).collect();
    let [Some(first), rest @ ..] = &rows[..] else { return FirstRow::Data };
    let only_it_is_whole = rest.iter().all(Option::is_none);
    let is_pandas_header = first[0] == 0 && counts_up(first);
    let stands_out = is_pandas_header
        || (only_it_is_whole && first.is_sorted_by(|a, b| a != b))
        || (are_labels(first) && !rest.iter().flatten().any(are_labels));
    if is_pandas_header && first.len() > 1 && only_it_is_whole && !rest.is_empty() {
        FirstRow::Names
    } else if stands_out && rest.len() >= TELLING_ROWS {
        FirstRow::Either
    } else {
        FirstRow::Data
    }
}
