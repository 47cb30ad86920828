//! NumPy's `.npy` and `.npz` formats, for real arrays of one or two dimensions.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use npyz::{DType, Deserialize, NpyHeader, Order, TypeRead, half::f16};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::columns::{Column, select};
use super::error::TableError;
use super::options::Options;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const MOST_COLUMNS: u64 = 1 << 20;
/// NumPy itself refuses a longer header.
const LONGEST_HEADER_BYTES: u64 = 10_000;
/// The values that are read at once. They stay in the second-level cache.
const VALUES_PER_READ: usize = 1 << 16;

/// Turns the bytes of consecutive values into floats.
type Decoder = Box<dyn Fn(&[u8], &mut [f64]) + Send + Sync>;

/// How to read one `.npy` file.
pub(super) struct NpyReader {
    start: u64,
    rows: u64,
    width: usize,
    order: Order,
    item_bytes: usize,
    /// `None` for floats as this machine stores them.
    decode: Option<Decoder>,
    pub columns: Vec<Column>,
}

fn unusable(problem: impl std::fmt::Display) -> TableError {
    TableError::Invalid(format!("not a usable NumPy file: {problem}"))
}

/// The decoder for `dtype`, if that is a `T` in either byte order.
fn decoder<T: Deserialize<TypeReader: Send + Sync> + 'static>(
    dtype: &DType,
    to_float: impl Fn(T) -> f64 + Send + Sync + 'static,
) -> Option<Decoder> {
    let reader = T::reader(dtype).ok()?;
    Some(Box::new(move |bytes, values| {
        for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(size_of::<T>())) {
            *value = reader.read_one(bytes).map_or(f64::NAN, &to_float);
        }
    }))
}

/// The header, and the offset of the data.
fn read_header(mut file: &File) -> Result<(NpyHeader, u64), TableError> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(LONGEST_HEADER_BYTES).read_to_end(&mut bytes)?;
    // Python 2 wrote a shape as (300L, 2L), which npyz does not take.
    let dictionary = bytes.iter().position(|&byte| byte == b'\'').unwrap_or(bytes.len());
    for at in dictionary + 1..bytes.len() {
        if bytes[at] == b'L' && bytes[at - 1].is_ascii_digit() {
            bytes[at] = b' ';
        }
    }
    let mut input = io::Cursor::new(bytes);
    let header =
        NpyHeader::from_reader(&mut input).map_err(|_| unusable("its header is damaged"))?;
    Ok((header, input.position()))
}

impl NpyReader {
    pub fn new(file: &File, options: &Options) -> Result<Self, TableError> {
        let (header, start) = read_header(file)?;
        let dtype = header.dtype();
        macro_rules! any_of {
            ($($type:ty),*) => { None$(.or_else(|| decoder(&dtype, |value: $type| value as f64)))* };
        }
        // npyz would take dates for integers.
        let decode = any_of!(f64, f32, i64, u64, i32, u32, i16, u16, i8, u8)
            .or_else(|| decoder(&dtype, f16::to_f64))
            .filter(|_| !dtype.descr().contains(['M', 'm']))
            .ok_or_else(|| {
                unusable(format!("its type is {}; save it as float64", dtype.descr()))
            })?;
        let is_native = dtype == <f64 as npyz::AutoSerialize>::default_dtype();
        let item_bytes = dtype.num_bytes().expect("numbers have a size");
        let (rows, width) = match *header.shape() {
            [0] | [0, _] | [_, 0] => return Err(TableError::Empty),
            [rows] => (rows, 1),
            [rows, width @ ..=MOST_COLUMNS] => (rows, width as usize),
            ref shape => {
                return Err(unusable(format!("its shape {shape:?} is not (samples, variables)")));
            }
        };
        let expected = u128::from(rows) * (width * item_bytes) as u128;
        let found = file.metadata()?.len().saturating_sub(start);
        if u128::from(found) != expected {
            return Err(unusable(format!("its shape needs {expected} bytes, and it has {found}")));
        }
        let columns = select(Column::unnamed(width), &options.columns)?;
        let decode = (!is_native).then_some(decode);
        Ok(Self { start, rows, width, order: header.order(), item_bytes, decode, columns })
    }

    /// Hands every row to `visit`, in order, and `batch` at a time where that fits in a read.
    pub fn scan(
        &self,
        mut file: &File,
        batch: usize,
        mut visit: impl FnMut(&[f64]) -> Result<(), TableError>,
    ) -> Result<(), TableError> {
        let chosen = self.columns.len();
        let batch = batch.min(VALUES_PER_READ / self.width).max(1);
        let wants_whole_rows = self.columns.iter().map(|column| column.position).eq(0..self.width);
        let mut bytes = Vec::new();
        let mut read = |offset: u64, count: usize, values: &mut Vec<f64>| {
            values.resize(count, 0.0);
            file.seek(SeekFrom::Start(self.start + offset * self.item_bytes as u64))?;
            let Some(decode) = &self.decode else {
                return file.read_exact(bytemuck::cast_slice_mut(values));
            };
            bytes.resize(count * self.item_bytes, 0);
            file.read_exact(&mut bytes).map(|()| decode(&bytes, values))
        };
        let mut stored = Vec::new();
        let mut rows = Vec::new();
        for first in (0..self.rows).step_by(batch) {
            let count = (self.rows - first).min(batch as u64) as usize;
            if self.order == Order::Fortran {
                rows.resize(count * chosen, 0.0);
                for (slot, column) in self.columns.iter().enumerate() {
                    read(column.position as u64 * self.rows + first, count, &mut stored)?;
                    rows.chunks_exact_mut(chosen).zip(&stored).for_each(|(row, &x)| row[slot] = x);
                }
            } else if wants_whole_rows {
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

/// Writes to `out` the array of an `.npz` file that is named `wanted`, or its only one.
pub(super) fn extract(file: File, wanted: Option<&str>, mut out: &File) -> Result<u64, TableError> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(unusable)?;
    let mut entries = archive.entries(&mut buffer);
    let mut arrays = Vec::new();
    while let Some(entry) = entries.next_entry().map_err(unusable)? {
        if let Some(name) = String::from_utf8_lossy(entry.file_path().as_ref()).strip_suffix(".npy")
        {
            arrays.push((name.to_owned(), entry.wayfinder(), entry.compression_method()));
        }
    }
    let names = arrays.iter().map(|(name, ..)| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    arrays.retain(|(name, ..)| wanted.is_none_or(|wanted| wanted == name));
    let [(_, place, method)] = arrays[..] else {
        return Err(match names.as_str() {
            "" => unusable("it is a ZIP file with no arrays; save a spreadsheet as CSV"),
            _ => TableError::Ambiguous(format!(
                "it holds the arrays {names}; choose one with --array"
            )),
        });
    };
    let entry = archive.get_entry(place).map_err(unusable)?;
    let bytes: Box<dyn Read> = match method {
        CompressionMethod::STORE => Box::new(entry.reader()),
        _ => Box::new(flate2::read::DeflateDecoder::new(entry.reader())),
    };
    Ok(io::copy(&mut entry.verifying_reader(bytes), &mut out)?)
}
