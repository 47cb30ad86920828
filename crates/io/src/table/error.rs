//! Why a table cannot be read.

use orthant_numeric::budget::Limit;

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file holds no numbers.
    #[error("there are no rows of numbers")]
    Empty,
    /// A row lacks a value. Such rows can be dropped on request.
    #[error("{0}; --drop-bad-rows skips such rows")]
    BadRow(String),
    /// The file can be read in two ways. The text names both, and the option that settles it.
    #[error("{0}")]
    Ambiguous(String),
    /// The file is not a table of real numbers, or lacks the columns asked for.
    #[error("{0}")]
    Invalid(String),
    /// The reader of the rows ran out of its budget.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

impl TableError {
    /// Says where a fault was found.
    pub(super) fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::BadRow(fault) => Self::BadRow(format!("{place}: {fault}")),
            Self::Ambiguous(fault) => Self::Ambiguous(format!("{place}: {fault}")),
            Self::Invalid(fault) => Self::Invalid(format!("{place}: {fault}")),
            other => other,
        }
    }

    pub(super) fn not_finite(value: f64) -> Self {
        Self::BadRow(format!(
            "the value is {}",
            if value.is_nan() { "missing" } else { "infinite" }
        ))
    }
}
