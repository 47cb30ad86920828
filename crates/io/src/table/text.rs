//! The rows of a text table, parsed a chunk to a thread.

use std::io::{self, Read};

use rayon::prelude::*;

use super::cell::{Cell, starts_comment};
use super::columns::{Column, select};
use super::dialect::{Dialect, SAMPLE_ROWS, cells, records};
use super::error::{Flaw, Place};
use super::layout::{Layout, Role};
use super::{Options, TableError, plain};

const CHUNK_BYTES: usize = 1 << 18;
const LONGEST_ROW_BYTES: usize = 1 << 24;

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

/// Some whole rows, and their values up to the first fault. Its buffers are used again.
#[derive(Clone, Default)]
struct Chunk<T> {
    text: Vec<u8>,
    values: Vec<T>,
    dropped: u64,
    /// All the chunk's lines, or those before the fault.
    lines: u64,
    fault: Option<Fault>,
}

#[derive(Clone)]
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
        let mut chunks = vec![Chunk::default(); 4 * rayon::current_num_threads()];
        let is_overlong = |unread: &[u8]| unread.len() > LONGEST_ROW_BYTES;
        while more {
            let mut filled = 0;
            while more && filled < chunks.len() && !is_overlong(&unread) {
                let (text, bytes) = (&mut chunks[filled].text, CHUNK_BYTES.max(unread.len()));
                text.clear();
                text.append(&mut unread);
                more = read_more(&mut input, text, bytes)?;
                unread =
                    text.split_off(if more { self.end_of_whole_rows(text) } else { text.len() });
                filled += 1;
            }
            chunks[..filled].par_iter_mut().for_each(|chunk| self.parse(chunk));
            for chunk in &mut chunks[..filled] {
                row += (chunk.values.len() / self.columns.len()) as u64 + chunk.dropped;
                line += chunk.lines;
                dropped += chunk.dropped;
                if let Some(fault) = chunk.fault.take() {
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
        // If every other quote opens a cell or is an escape, an even count ends outside quotes.
        let lines = &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)];
        let quotes = || memchr::memchr_iter(b'"', lines);
        let starts = [self.dialect.separator, b'\n', b'\r', b'"'];
        let opens = |at: usize| at == 0 || starts.contains(&lines[at - 1]);
        if quotes().step_by(2).all(opens) && quotes().count() % 2 == 0 {
            return lines.len();
        }
        // A quoted cell may hold a line end. The last record may be cut short.
        let mut reader = records(text, self.dialect.separator);
        let (mut record, mut whole, mut last) = (csv::ByteRecord::new(), 0, 0);
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            whole = std::mem::replace(&mut last, reader.position().byte() as usize);
        }
        whole
    }

    fn parse<T: Cell>(&self, chunk: &mut Chunk<T>) {
        (chunk.lines, chunk.dropped) = (self.dialect.count_lines(&chunk.text), 0);
        let (Chunk { text, values, .. }, width) = (&mut *chunk, self.columns.len());
        values.clear();
        if plain::parse(text, self.dialect, &self.roles, width, values).is_none() {
            values.clear();
            self.parse_any(chunk);
        }
    }

    fn parse_any<T: Cell>(&self, parsed: &mut Chunk<T>) {
        let (text, separator) = (&parsed.text[..], self.dialect.separator);
        let (mut reader, mut record) = (records(text, separator), csv::ByteRecord::new());
        let (mut scratch, mut end) = (Vec::new(), 0);
        while reader.read_byte_record(&mut record).unwrap_or(false) {
            let start = std::mem::replace(&mut end, reader.position().byte() as usize);
            let written = text[start..end].trim_ascii_start();
            // In a single column, pandas writes a missing value as a pair of quotes.
            let is_blank = record.as_slice().trim_ascii().is_empty()
                && !(self.roles.len() == 1 && written.starts_with(b"\""));
            let is_comment = cells(&record, separator).next().is_some_and(starts_comment);
            let spans_lines = || record.as_slice().contains(&self.dialect.line_end);
            if is_blank || (is_comment && !spans_lines()) {
                continue;
            }
            let row = parsed.values.len();
            parsed.values.resize(row + self.columns.len(), T::default());
            let is_unpaired = || memchr::memchr_iter(b'"', written).count() % 2 == 1;
            let swallows_lines =
                is_comment || (end == text.len() && spans_lines() && is_unpaired());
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
                parsed.lines = self.dialect.count_lines(&text[..end - written.len()]);
                parsed.fault = Some(fault);
                return;
            }
            parsed.dropped += 1;
        }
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

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_quick_way_agrees_with_the_general_one_whenever_it_answers() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let noise = ["\"", "\"\"", " ", "\t", "#", "# ", ",", ".", ";", "\n", "\r", "e", "7", "-"];
        let mut answers = 0;
        for table in [
            "a,id,b\n1.5,u,2\n\"3\",\"v w\", 4\n",
            "id;a;b;\n\"u\";1,5;2;\nv; 3 ;4,25;\n",
            "a b id\n 1.5  2 u\n3 4 \"v\" \n",
        ] {
            let options = Options { columns: vec!["b".into(), "a".into()], ..Options::default() };
            let reader = TextReader::new(table.as_bytes(), &options).unwrap();
            for _ in 0..3000 {
                let mut text = table[reader.start..].to_owned();
                for _ in 0..rng.random_range(0..3) {
                    let at = rng.random_range(0..text.len());
                    text.replace_range(
                        at..at + rng.random_range(0..2),
                        noise.choose(&mut rng).unwrap(),
                    );
                }
                let mut general = Chunk { text: text.clone().into_bytes(), ..Chunk::default() };
                let (bytes, mut quick) = (&mut general.text.clone(), Vec::<f64>::new());
                if plain::parse(bytes, reader.dialect, &reader.roles, 2, &mut quick).is_some() {
                    reader.parse_any::<f64>(&mut general);
                    assert!(general.fault.is_none() && general.values == quick, "{text:?}");
                    answers += 1;
                }
            }
        }
        assert!(answers > 3000);
    }
}
