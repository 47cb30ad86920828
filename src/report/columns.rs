//! Tables on a terminal.

use std::fmt;

/// Writes rows with their cells aligned.
pub fn write_columns<const N: usize>(f: &mut fmt::Formatter, rows: &[[String; N]]) -> fmt::Result {
    let widths: [usize; N] =
        std::array::from_fn(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let line: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(f, "{}", line.trim_end())
    })
}
