//! NumPy's `.npy` format, versions 1 to 3, for real arrays of one or two dimensions.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::columns::{Column, select};
use super::{Options, TableError};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MOST_COLUMNS: u64 = 1 << 20;
const VALUES_PER_READ: usize = 1 << 20;

/// Turns the bytes of consecutive values into floats.
type Decoder = fn(&[u8], &mut [f64]);

/// How to read one `.npy` file.
pub(super) struct NpyReader {
    start: u64,
    rows: u64,
    width: usize,
    by_column: bool,
    item_bytes: usize,
    /// `None` for floats as this machine stores them.
    decode: Option<Decoder>,
    pub columns: Vec<Column>,
}

/// The size and the decoder of a `descr`.
fn item_type(descr: &str) -> Option<(usize, Option<Decoder>)> {
    macro_rules! item {
        ($type:ty, $from_bytes:ident) => {{
            let decode: Decoder = |bytes, values| {
                for (value, bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
                    *value = <$type>::$from_bytes(*bytes) as f64;
                }
            };
            Some((size_of::<$type>(), Some(decode)))
        }};
    }
    match descr {
        "<f8" if cfg!(target_endian = "little") => Some((8, None)),
        "<f8" => item!(f64, from_le_bytes),
        ">f8" => item!(f64, from_be_bytes),
        "<f4" => item!(f32, from_le_bytes),
        ">f4" => item!(f32, from_be_bytes),
        "<i8" => item!(i64, from_le_bytes),
        "<i4" => item!(i32, from_le_bytes),
        _ => None,
    }
}

/// The header's Python dictionary, and the offset of the data.
fn read_header(file: &mut File) -> io::Result<(String, u64)> {
    let (mut start, mut length) = ([0; 8], [0; 4]);
    file.read_exact(&mut start)?;
    file.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])?;
    let mut header = vec![0; u32::from_le_bytes(length).min(1 << 16) as usize];
    file.read_exact(&mut header)?;
    let header = String::from_utf8_lossy(&header).replace('"', "'").replace(' ', "");
    Ok((header, file.stream_position()?))
}

impl NpyReader {
    pub fn new(mut file: File, options: &Options) -> Result<Self, TableError> {
        let bad = |problem: &str| TableError::Npy(problem.into());
        let (header, start) = read_header(&mut file).map_err(|_| bad("its header is cut short"))?;
        let entry = |before: &str, after| Some(header.split_once(before)?.1.split_once(after)?.0);
        let descr = entry("'descr':'", '\'').unwrap_or("a record");
        let (item_bytes, decode) = item_type(descr)
            .ok_or_else(|| bad(&format!("its type is {descr:?}; save it as float64 or float32")))?;
        let sizes = entry("'shape':(", ')').ok_or_else(|| bad("its header has no shape"))?;
        let shape: Result<Vec<u64>, _> = sizes.split_terminator(',').map(str::parse).collect();
        let (rows, width) = match shape.as_deref() {
            Ok(&[0] | &[0, _] | &[_, 0]) => return Err(TableError::Empty),
            Ok(&[rows]) => (rows, 1),
            Ok(&[rows, width @ ..=MOST_COLUMNS]) => (rows, width as usize),
            _ => return Err(bad(&format!("its shape ({sizes}) is not (samples, variables)"))),
        };
        let by_column = header.contains("'fortran_order':True");
        if !by_column && !header.contains("'fortran_order':False") {
            return Err(bad("its header gives no order"));
        }
        let expected = u128::from(rows) * (width * item_bytes) as u128;
        let found = file.metadata()?.len().saturating_sub(start);
        if u128::from(found) != expected {
            return Err(bad(&format!("its shape needs {expected} bytes, and it has {found}")));
        }
        let columns = select(Column::unnamed(width), &options.columns)?;
        Ok(Self { start, rows, width, by_column, item_bytes, decode, columns })
    }

    /// Hands every row to `visit`, in order, and `batch` at a time where that fits in a read.
    pub fn scan(
        &self,
        mut file: File,
        batch: usize,
        mut visit: impl FnMut(&[f64]) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let chosen = self.columns.len();
        let batch = batch.min((VALUES_PER_READ / self.width).max(1));
        let whole_rows = self.columns.iter().map(|column| column.position).eq(0..self.width);
        let (mut bytes, mut stored, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let mut read = |offset: u64, count: usize, values: &mut Vec<f64>| {
            values.resize(count, 0.0);
            file.seek(SeekFrom::Start(self.start + offset * self.item_bytes as u64))?;
            let Some(decode) = self.decode else {
                return file.read_exact(bytemuck::cast_slice_mut(values));
            };
            bytes.resize(count * self.item_bytes, 0);
            file.read_exact(&mut bytes).map(|()| decode(&bytes, values))
        };
        for first in (0..self.rows).step_by(batch) {
            let count = (self.rows - first).min(batch as u64) as usize;
            rows.resize(count * chosen, 0.0);
            if self.by_column {
                for (slot, column) in self.columns.iter().enumerate() {
                    read(column.position as u64 * self.rows + first, count, &mut stored)?;
                    rows.chunks_exact_mut(chosen).zip(&stored).for_each(|(row, &x)| row[slot] = x);
                }
            } else if whole_rows {
                read(first * self.width as u64, count * self.width, &mut rows)?;
            } else {
                read(first * self.width as u64, count * self.width, &mut stored)?;
                rows.clear();
                for row in stored.chunks_exact(self.width) {
                    rows.extend(self.columns.iter().map(|column| row[column.position]));
                }
            }
            visit(&rows)?;
        }
        Ok(())
    }
}

/// Starts a file of little-endian `f64` in row order.
pub(super) fn write_header(out: &mut impl Write, rows: u64, columns: usize) -> io::Result<()> {
    let entries = format!("'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns})");
    // The data must start at a multiple of 64 bytes: 128 holds any shape.
    let header = format!("{:117}\n", format!("{{{entries}, }}"));
    out.write_all(&[MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes()].concat())?;
    out.write_all(header.as_bytes())
}
