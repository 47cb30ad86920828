//! Why there is no estimate.

use crate::member::FamilyError;
use orthant_io::table::TableError;
use orthant_numeric::budget::Limit;
use orthant_numeric::quadrature::CubatureError;

/// Why there is no estimate.
#[derive(Debug, thiserror::Error)]
pub enum FitError {
    /// The degree or the size is not allowed.
    #[error(transparent)]
    Family(#[from] FamilyError),
    /// The data cannot be read.
    #[error(transparent)]
    Table(TableError),
    /// The data does not determine θ.
    #[error(transparent)]
    Degenerate(#[from] Degeneracy),
    /// Powers of the data, or θ, overflow.
    #[error("the data is too large or too small for floats at this degree")]
    OutOfRange,
    /// An option is out of range, or two cannot go together.
    #[error("{0}")]
    Options(&'static str),
    /// The likelihood cannot be evaluated.
    #[error("maximum likelihood is out of reach: {0}")]
    Cubature(CubatureError),
    /// The likelihood cannot be maximised.
    #[error("maximum likelihood failed: Newton's method did not settle")]
    Unsettled,
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

impl From<TableError> for FitError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Stopped(limit) => Self::Stopped(limit),
            other => Self::Table(other),
        }
    }
}

/// Why the system for θ is singular, or so nearly that floats cannot solve it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Degeneracy {
    /// The rows give too few equations.
    #[error("too few rows: {rows} cannot determine {statistics} coefficients")]
    TooFewRows {
        /// The rows of data.
        rows: u64,
        /// The length of θ.
        statistics: usize,
    },
    /// There are not two rows for each fold.
    #[error("too few rows: cross-validation needs {needed}, and there are {rows}")]
    TooFewToHoldOut {
        /// The rows of data.
        rows: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// Every combination of options failed once rows were held out.
    #[error("no choice of the open options gives a fit when rows are held out")]
    NoCandidate,
    /// A column has one value.
    #[error("column {0} is constant")]
    Constant(String),
    /// A column is a linear function of those before it.
    #[error("column {0} is collinear with the columns before it, or nearly")]
    Collinear(String),
    /// A column's own powers are dependent.
    #[error(
        "the system is singular or hopelessly conditioned: column {0} has fewer than {1} distinct \
         values, or extreme outliers, or the degree is too high for floats"
    )]
    FewValues(String, u32),
    /// Some other polynomial is flat on the data.
    #[error(
        "the system is singular or hopelessly conditioned: the rows repeat, lie on or near a curve \
         or surface, or have extreme outliers; lower the degree or add rows"
    )]
    Surface,
}
