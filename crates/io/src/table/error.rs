//! Why a table cannot be read.

use std::fmt;

use orthant_numeric::budget::Limit;

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A cell holds no finite number.
    #[error("{place}, column {column}: {flaw}; {}", flaw.remedy())]
    Cell {
        /// The cell's row.
        place: Place,
        /// The cell's column: its number from 1, and its name if it has one.
        column: String,
        /// What is there instead.
        flaw: Flaw,
    },
    /// A row is not split into cells as the others are.
    #[error("{place}: {problem}")]
    Row {
        /// The row.
        place: Place,
        /// What is wrong with it.
        problem: String,
    },
    /// The file holds no numbers.
    #[error("there are no rows of numbers")]
    Empty,
    /// The file can be read in two ways.
    #[error("{0}")]
    Ambiguous(String),
    /// The columns asked for are not the table's.
    #[error("{0}")]
    Columns(String),
    /// A `.npy` file is damaged, or holds something other than a table of real numbers.
    #[error("not a usable .npy file: {0}")]
    Npy(String),
    /// The reader of the rows ran out of its budget.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

/// Where a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its number among the rows of data, from 1.
    pub row: u64,
    /// Its line in a text file, from 1.
    pub line: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}", self.row)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

/// What a cell holds in place of a finite number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// Nothing, `NA`, `NaN` or the like.
    #[error("the value is missing")]
    Missing,
    /// An infinity, or a number too large for a float.
    #[error("the value is infinite")]
    Infinite,
    /// Other text, cut short.
    #[error("{0:?} is not a number")]
    Text(String),
}

impl Flaw {
    pub(super) fn of_float(not_finite: f64) -> Self {
        if not_finite.is_nan() { Self::Missing } else { Self::Infinite }
    }

    fn remedy(&self) -> &'static str {
        match self {
            Self::Text(_) => "--columns selects columns, and --drop-bad-rows skips such rows",
            _ => "--drop-bad-rows skips such rows",
        }
    }
}
