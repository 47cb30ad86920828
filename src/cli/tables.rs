//! The options that say how to read a table.

use std::path::Path;

use anyhow::bail;
use clap::builder::BoolishValueParser;

use super::console;
use orthant_io::table::{DecimalMark, Options, Table, TableError};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading tables")]
pub struct TableOptions {
    /// The columns to use: names, numbers from 1, or ranges such as 2-4
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Vec<String>,
    /// Skip rows with a missing, infinite or non-numeric cell
    #[arg(long)]
    drop_bad_rows: bool,
    /// Whether there is a row of names: yes or no [default: detected]
    #[arg(long, value_name = "YES|NO", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The character between cells, or `tab` or `space` [default: detected]
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<u8>,
    /// The decimal mark; the other mark then separates thousands [default: detected]
    #[arg(long, value_enum)]
    decimal: Option<Decimal>,
    /// The array to read from an .npz file that holds several
    #[arg(long, value_name = "NAME")]
    array: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

fn separator(text: &str) -> anyhow::Result<u8> {
    match text.as_bytes() {
        b"tab" | br"\t" | b"\t" => Ok(b'\t'),
        b"space" | b" " => Ok(b' '),
        &[byte] if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => Ok(byte),
        _ => bail!("expected `tab`, `space`, or one punctuation mark that no number contains"),
    }
}

impl TableOptions {
    /// Opens a table, and tells the user what was left out of it.
    pub fn open(&self, path: &Path) -> Result<Table<'static>, TableError> {
        let options = Options {
            columns: self.columns.clone(),
            drop_bad_rows: self.drop_bad_rows,
            separator: self.separator,
            decimal: self.decimal.map(|mark| match mark {
                Decimal::Point => DecimalMark::Point,
                Decimal::Comma => DecimalMark::Comma,
            }),
            header: self.header,
            array: self.array.clone(),
        };
        let table = Table::open(path, &options)?;
        for note in table.notes() {
            console::note(format!("{}: {note}", path.display()));
        }
        Ok(table)
    }
}
