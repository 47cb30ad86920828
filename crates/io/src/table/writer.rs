//! Writing samples as CSV or `.npy`, a batch at a time.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

const VALUES_PER_TASK: usize = 1 << 13;

/// A format that tables are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text under the header `x1,…,xn`, with the fewest digits that read back to the same floats.
    Csv,
    /// NumPy's format: `f64` in row order.
    Npy,
}

impl Format {
    /// `Npy` for a path that ends in `.npy`, and otherwise `Csv`.
    pub fn of(path: &Path) -> Self {
        let is_npy = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("npy"));
        if is_npy { Self::Npy } else { Self::Csv }
    }
}

/// Writes a table of known size without holding it.
///
/// ```
/// use orthant_io::table::{Format, Writer};
/// let mut writer = Writer::new(Vec::new(), Format::Csv, 2, 1)?;
/// writer.write_rows(&[0.5, -1.25])?;
/// assert_eq!(writer.finish()?, b"x1,x2\n0.5,-1.25\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W> {
    out: W,
    format: Format,
    columns: usize,
    values_left: u128,
}

impl<W: Write> Writer<W> {
    /// Writes the header of `columns` variables.
    pub fn new(out: W, format: Format, columns: usize, rows: u64) -> io::Result<Self> {
        let names: Vec<_> = (1..=columns).map(|number| format!("x{number}")).collect();
        Self::named(out, format, &names, rows)
    }

    /// Writes the header of columns with these `names`, which must need no quotes.
    pub fn named(mut out: W, format: Format, names: &[String], rows: u64) -> io::Result<Self> {
        let columns = names.len();
        match format {
            Format::Npy => write_npy_header(&mut out, rows, columns)?,
            Format::Csv => writeln!(out, "{}", names.join(","))?,
        }
        Ok(Self { out, format, columns, values_left: u128::from(rows) * columns as u128 })
    }

    /// Writes whole rows of finite numbers, one row after another.
    pub fn write_rows(&mut self, values: &[f64]) -> io::Result<()> {
        if !values.len().is_multiple_of(self.columns) || values.len() as u128 > self.values_left {
            return Err(io::Error::other("the rows do not fit the table's declared shape"));
        }
        self.values_left -= values.len() as u128;
        match self.format {
            Format::Npy if cfg!(target_endian = "little") => {
                self.out.write_all(bytemuck::cast_slice(values))
            }
            Format::Npy => values.iter().try_for_each(|x| self.out.write_all(&x.to_le_bytes())),
            Format::Csv => {
                let columns = self.columns.max(1);
                let tasks = values.par_chunks(VALUES_PER_TASK.next_multiple_of(columns));
                let texts: io::Result<Vec<_>> = tasks.map(|rows| csv_text(rows, columns)).collect();
                texts?.iter().try_for_each(|text| self.out.write_all(text))
            }
        }
    }

    /// Checks that every row was written, flushes, and gives the output back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.values_left > 0 {
            return Err(io::Error::other("the table has fewer rows than it declares"));
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Starts a file of little-endian `f64` in row order.
fn write_npy_header(out: &mut impl Write, rows: u64, columns: usize) -> io::Result<()> {
    let entries = format!("'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns})");
    // The data must start at a multiple of 64 bytes: 128 holds any shape.
    let header = format!("{:117}\n", format!("{{{entries}, }}"));
    out.write_all(&[super::npy::MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes()].concat())?;
    out.write_all(header.as_bytes())
}

fn csv_text(values: &[f64], columns: usize) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(21 * values.len());
    for row in values.chunks_exact(columns) {
        for (position, value) in (1..).zip(row) {
            // JSON's floats are CSV's, and its formatter is several times faster than `Display`.
            serde_json::to_writer(&mut text, value)?;
            text.push(if position == columns { b'\n' } else { b',' });
        }
    }
    Ok(text)
}
