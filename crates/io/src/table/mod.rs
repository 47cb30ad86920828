//! Tables of numbers: CSV, TSV and `.npy`, read in batches so that memory does not grow with the
//! number of rows.

mod cell;
mod columns;
mod dialect;
mod error;
mod layout;
mod npy;
mod plain;
#[cfg(test)]
mod tests;
mod text;
mod writer;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub use cell::DecimalMark;
pub use columns::Column;
pub use error::{Flaw, Place, TableError};
pub use writer::{Format, Writer};

use super::input;
use npy::NpyReader;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::Rational;
use text::TextReader;

/// How to read a table. Whatever is `None` is worked out from the first lines.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names, numbers from 1 or ranges such as `2-4`. Empty means every column.
    pub columns: Vec<String>,
    /// Skip rows with a missing, infinite or non-numeric cell, which are otherwise errors.
    pub drop_bad_rows: bool,
    /// The byte between cells. A space stands for any run of spaces.
    pub separator: Option<u8>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// Whether a row of names comes before the data.
    pub header: Option<bool>,
}

/// Rows of finite numbers that can be read any number of times.
///
/// ```
/// use orthant_io::table::Table;
/// let table = Table::from_rows(&[1.0, 2.0, 3.0, 4.0], 2);
/// let mut sum = 0.0;
/// table.scan(1000, |rows| Ok(sum += rows.iter().sum::<f64>()))?;
/// assert_eq!(sum, 10.0);
/// # Ok::<(), orthant_io::table::TableError>(())
/// ```
pub struct Table<'a> {
    source: Source<'a>,
    drop_bad_rows: bool,
    /// The copy of a stream that could be read only once.
    _copy: Option<TempPath>,
}

enum Source<'a> {
    Memory(&'a [f64], Vec<Column>),
    Npy(PathBuf, NpyReader),
    Text(PathBuf, TextReader),
}

impl<'a> Table<'a> {
    /// The table whose rows of `width` values follow one another in `values`.
    ///
    /// # Panics
    /// If `width` is 0, or the last row is not whole.
    pub fn from_rows(values: &'a [f64], width: usize) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "rows must be whole");
        let source = Source::Memory(values, Column::unnamed(width));
        Self { source, drop_bad_rows: false, _copy: None }
    }

    /// Opens a file, compressed or not, or standard input for `-`.
    pub fn open(path: &Path, options: &Options) -> Result<Self, TableError> {
        let is_rereadable = path != Path::new("-") && path.is_file();
        // A compressed array is unpacked too, since reading it by column needs to seek.
        let in_place =
            is_rereadable && (is_npy(File::open(path)?)? || !is_npy(input::open(path)?)?);
        let copy = if in_place { None } else { Some(copy_of(input::open(path)?)?) };
        let path = copy.as_deref().unwrap_or(path).to_owned();
        let source = if is_npy(File::open(&path)?)? {
            let reader = NpyReader::new(File::open(&path)?, options)?;
            Source::Npy(path, reader)
        } else {
            let reader = TextReader::new(input::open_text(&path)?, options)?;
            Source::Text(path, reader)
        };
        Ok(Self { source, drop_bad_rows: options.drop_bad_rows, _copy: copy })
    }

    /// The chosen columns.
    pub fn columns(&self) -> &[Column] {
        match &self.source {
            Source::Memory(_, columns) => columns,
            Source::Npy(_, reader) => &reader.columns,
            Source::Text(_, reader) => &reader.columns,
        }
    }

    /// What was left out of the file: titles, an index column.
    pub fn notes(&self) -> &[String] {
        if let Source::Text(_, reader) = &self.source { &reader.notes } else { &[] }
    }

    /// Hands all rows to `visit` in order, and returns the number of bad rows dropped. Every call
    /// but the last gets exactly `batch` rows, whatever the file's format.
    pub fn scan(
        &self,
        batch: usize,
        visit: impl FnMut(&[f64]) -> Result<(), Limit>,
    ) -> Result<u64, TableError> {
        let size = batch.max(1) * self.columns().len();
        let mut batches = Batches { size, pending: Vec::new(), visit };
        let (mut row, mut dropped) = (0, 0);
        let mut push_finite = |values: &[f64]| {
            let all_finite = values.iter().fold(true, |all, x| all & x.is_finite());
            if all_finite {
                row += (values.len() / self.columns().len()) as u64;
                return batches.push(values);
            }
            values.chunks_exact(self.columns().len()).try_for_each(|cells| {
                row += 1;
                let Some(slot) = cells.iter().position(|x| !x.is_finite()) else {
                    return batches.push(cells);
                };
                dropped += 1;
                let (place, flaw) = (Place { row, line: None }, Flaw::of_float(cells[slot]));
                self.drop_bad_rows.then_some(()).ok_or(self.columns()[slot].error(place, flaw))
            })
        };
        match &self.source {
            Source::Memory(values, _) => values.chunks(size).try_for_each(push_finite)?,
            Source::Npy(path, reader) => {
                reader.scan(File::open(path)?, batch.max(1), &mut push_finite)?;
            }
            Source::Text(path, reader) => {
                dropped = reader.scan(input::open_text(path)?, |values| batches.push(values))?;
            }
        }
        batches.finish()?;
        Ok(dropped)
    }

    /// As [`scan`](Self::scan), in batches of any size, with each cell's exact value: the text
    /// `0.1` is one tenth.
    pub fn scan_exact(
        &self,
        mut visit: impl FnMut(&[Rational]) -> Result<(), Limit>,
    ) -> Result<u64, TableError> {
        if let Source::Text(path, reader) = &self.source {
            return reader.scan(input::open_text(path)?, |values| Ok(visit(values)?));
        }
        let exact = |&x: &f64| Rational::try_from(x).expect("cells are finite");
        self.scan(1024, |values| visit(&values.iter().map(exact).collect::<Vec<_>>()))
    }
}

fn is_npy(input: impl Read) -> io::Result<bool> {
    let mut start = Vec::new();
    input.take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start == npy::MAGIC)
}

fn copy_of(mut input: impl Read) -> io::Result<TempPath> {
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut input, &mut copy)?;
    Ok(copy.into_temp_path())
}

/// Regroups values into batches of one size, so that sums do not depend on how a file was read.
struct Batches<F> {
    size: usize,
    pending: Vec<f64>,
    visit: F,
}

impl<F: FnMut(&[f64]) -> Result<(), Limit>> Batches<F> {
    fn push(&mut self, mut values: &[f64]) -> Result<(), TableError> {
        while !values.is_empty() {
            let (head, rest) = values.split_at(values.len().min(self.size - self.pending.len()));
            values = rest;
            if head.len() == self.size {
                (self.visit)(head)?;
                continue;
            }
            self.pending.extend_from_slice(head);
            if self.pending.len() == self.size {
                (self.visit)(&self.pending)?;
                self.pending.clear();
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(), Limit> {
        if self.pending.is_empty() { Ok(()) } else { (self.visit)(&self.pending) }
    }
}
