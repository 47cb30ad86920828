//! Tables of numbers: text, `.npy` and `.npz`, read in batches so that memory does not grow with
//! the number of rows.
//!
//! A text file's form is judged from a `sample` of its first rows: `dialect` finds the separator
//! and the decimal mark, and `layout` the header and the columns. `text` then reads every row.

mod cell;
mod columns;
mod dialect;
mod error;
mod layout;
mod lines;
mod npy;
mod options;
mod sample;
#[cfg(test)]
mod tests;
mod text;
mod writer;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

pub use cell::DecimalMark;
pub use columns::Column;
pub use error::TableError;
pub use options::Options;
pub use writer::{Format, Writer};

use crate::input;
use npy::NpyReader;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use text::TextReader;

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
    /// Passes share the file's position, so no two threads may scan one table.
    one_thread: PhantomData<std::cell::Cell<()>>,
}

enum Source<'a> {
    Memory(&'a [f64], Vec<Column>),
    Npy(File, NpyReader),
    Text(Bytes, TextReader),
}

/// Bytes that can be read more than once.
enum Bytes {
    /// A compressed file, which is unpacked anew for each pass.
    Packed(PathBuf),
    /// A file, or a copy of a stream. A copy has no name, so it cannot be left behind.
    Plain(File),
}

impl Bytes {
    fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        match self {
            Self::Packed(path) => input::open(path),
            Self::Plain(file) => (&*file).rewind().map(|()| Box::new(file) as _),
        }
    }

    fn start_with(&self, magic: &[u8]) -> io::Result<bool> {
        let mut start = Vec::new();
        self.open()?.take(magic.len() as u64).read_to_end(&mut start)?;
        Ok(start == magic)
    }

    /// A file in which a reader can seek.
    fn into_file(self) -> io::Result<File> {
        match self {
            Self::Packed(path) => copy_of(&path),
            Self::Plain(file) => Ok(file),
        }
    }
}

fn copy_of(path: &Path) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut input::open(path)?, &mut copy).map(|_| copy)
}

impl<'a> Table<'a> {
    /// The table whose rows of `width` values follow one another in `values`.
    ///
    /// # Panics
    /// If `width` is 0, or the last row is not whole.
    pub fn from_rows(values: &'a [f64], width: usize) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "rows must be whole");
        let source = Source::Memory(values, Column::unnamed(width));
        Self { source, drop_bad_rows: false, one_thread: PhantomData }
    }

    /// Opens a file, compressed or not, or standard input for `-`.
    pub fn open(path: &Path, options: &Options) -> Result<Self, TableError> {
        let mut bytes = match path != Path::new("-") && path.is_file() {
            true if input::is_compressed(path) => Bytes::Packed(path.into()),
            true => Bytes::Plain(File::open(path)?),
            false => Bytes::Plain(copy_of(path)?),
        };
        if bytes.start_with(npy::ZIP_MAGIC)? {
            let array = tempfile::tempfile()?;
            npy::extract(bytes.into_file()?, options.array.as_deref(), &array)?;
            bytes = Bytes::Plain(array);
        }
        let source = if bytes.start_with(npy::MAGIC)? {
            let file = bytes.into_file()?;
            let reader = NpyReader::new(&file, options)?;
            Source::Npy(file, reader)
        } else {
            let reader = TextReader::new(input::text(bytes.open()?), options)?;
            Source::Text(bytes, reader)
        };
        Ok(Self { source, drop_bad_rows: options.drop_bad_rows, one_thread: PhantomData })
    }

    /// The chosen columns.
    pub fn columns(&self) -> &[Column] {
        match &self.source {
            Source::Memory(_, columns) => columns,
            Source::Npy(_, reader) => &reader.columns,
            Source::Text(_, reader) => &reader.chosen,
        }
    }

    /// What was left out of the file: titles, an index column.
    pub fn notes(&self) -> &[String] {
        if let Source::Text(_, reader) = &self.source { &reader.layout.notes } else { &[] }
    }

    /// The number of bad rows that a scan drops. This reads the table, if any may be dropped.
    pub fn count_dropped(&self, budget: &Budget) -> Result<u64, TableError> {
        if self.drop_bad_rows { self.scan(1024, |_| budget.check_time()) } else { Ok(0) }
    }

    /// Hands all rows to `visit` in order, and returns the number of bad rows dropped. Every call
    /// but the last gets exactly `batch` rows, whatever the file's format.
    pub fn scan(
        &self,
        batch: usize,
        mut visit: impl FnMut(&[f64]) -> Result<(), Limit>,
    ) -> Result<u64, TableError> {
        let width = self.columns().len();
        let mut batches = Batches::new(self, batch.max(1), &mut visit);
        let mut row = 0;
        let push_finite = |values: &[f64]| {
            if values.iter().fold(true, |all, x| all & x.is_finite()) {
                row += values.len() / width;
                return batches.push(Ok(values));
            }
            values.chunks_exact(width).try_for_each(|cells| {
                row += 1;
                let bad = cells.iter().zip(self.columns()).find(|(x, _)| !x.is_finite());
                batches.push(bad.map_or(Ok(cells), |(&x, column)| {
                    Err(TableError::not_finite(x)
                        .at(format!("row {row}, column {}", column.label())))
                }))
            })
        };
        match &self.source {
            Source::Memory(values, _) => {
                values.chunks(batch.max(1) * width).try_for_each(push_finite)?
            }
            Source::Npy(file, reader) => reader.scan(file, batch, push_finite)?,
            Source::Text(bytes, reader) => {
                reader.scan(input::text(bytes.open()?), |row| batches.push(row))?
            }
        }
        batches.finish()
    }

    /// As [`scan`](Self::scan), with each cell's exact value: the text `0.1` is one tenth.
    pub fn scan_exact(
        &self,
        batch: usize,
        mut visit: impl FnMut(&[Rational]) -> Result<(), Limit>,
    ) -> Result<u64, TableError> {
        let Source::Text(bytes, reader) = &self.source else {
            let exact = |&x: &f64| Rational::try_from(x).expect("cells are finite");
            return self.scan(batch, |values| visit(&values.iter().map(exact).collect::<Vec<_>>()));
        };
        let mut batches = Batches::new(self, batch.max(1), &mut visit);
        reader.scan(input::text(bytes.open()?), |row| batches.push(row))?;
        batches.finish()
    }
}

/// Regroups rows into batches of one size, so that sums do not depend on how a file was read.
struct Batches<T, Visit> {
    size: usize,
    pending: Vec<T>,
    /// The bad rows so far, if they are to be dropped.
    dropped: Option<u64>,
    visit: Visit,
}

impl<T: Clone, Visit: FnMut(&[T]) -> Result<(), Limit>> Batches<T, Visit> {
    fn new(table: &Table, rows: usize, visit: Visit) -> Self {
        let dropped = table.drop_bad_rows.then_some(0);
        Self { size: rows * table.columns().len(), pending: Vec::new(), dropped, visit }
    }

    fn push(&mut self, rows: Result<&[T], TableError>) -> Result<(), TableError> {
        match (rows, &mut self.dropped) {
            (Err(TableError::BadRow(_)), Some(dropped)) => *dropped += 1,
            (Ok(rows), _) if self.pending.is_empty() && rows.len() == self.size => {
                (self.visit)(rows)?
            }
            (rows, _) => self.pending.extend_from_slice(rows?),
        }
        // No more than a batch comes at once, so less than one stays.
        if self.pending.len() >= self.size {
            (self.visit)(&self.pending[..self.size])?;
            self.pending.drain(..self.size);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<u64, TableError> {
        if !self.pending.is_empty() {
            (self.visit)(&self.pending)?;
        }
        Ok(self.dropped.unwrap_or(0))
    }
}
