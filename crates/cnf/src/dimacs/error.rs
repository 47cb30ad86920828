//! What can be wrong with a DIMACS file, and what is merely worth saying.

use std::{fmt, io};

use crate::{MAX_CLAUSES, MAX_VARIABLES};
use orthant_numeric::budget::Limit;

/// Why a formula could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file could not be opened, read or decompressed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The budget ran out.
    #[error("reading stopped at {0}")]
    Limit(Limit),
    /// The text is not a formula.
    #[error("line {line}: {problem}")]
    Malformed {
        /// Counted from one.
        line: u64,
        /// What is wrong there.
        problem: Problem,
    },
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// A fault in the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Problem {
    #[error("the file has no `p cnf` header and no clauses")]
    Empty,
    #[error("expected the DIMACS header `p cnf VARIABLES CLAUSES`, found {0:?}")]
    NotDimacs(String),
    #[error(
        "a clause comes before any `p cnf` header; --ignore-header reads a file without one, \
         provided that its clauses do not start with weights"
    )]
    MissingHeader,
    #[error("this is WCNF, the format of weighted MaxSAT; only DIMACS CNF is read")]
    Weighted,
    #[error("the header must read `p cnf VARIABLES CLAUSES`, with two whole numbers")]
    BadHeader,
    #[error("the header announces the format {0:?}; only `p cnf` is read")]
    OtherFormat(String),
    #[error("a header after the formula has begun; a file holds one formula")]
    LateHeader,
    #[error("expected a literal or the 0 that ends a clause, with spaces between; found {0:?}")]
    NotALiteral(String),
    #[error(
        "variable {variable} is above the {declared} that the header declares; \
         --ignore-header reads the file anyway"
    )]
    UndeclaredVariable { variable: u64, declared: usize },
    #[error(
        "the header declares {declared} clauses but the file has {found}{}; \
         --ignore-header reads the file anyway",
        if *.line_is_open { ", and this is the first line that does not end with 0" } else { "" }
    )]
    ClauseCount { declared: u64, found: usize, line_is_open: bool },
    #[error(
        "the file stops inside a clause, so it may be cut short; end the clause with 0, \
         or use --ignore-header"
    )]
    CutShort,
    #[error("more variables than the limit of {MAX_VARIABLES}")]
    TooManyVariables,
    #[error("more clauses than the limit of {MAX_CLAUSES}, once wide ones are split")]
    TooManyClauses,
}

/// Something unusual that did not stop the reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// Text above the header was passed over, from this line.
    Title(u64),
    /// Projection or weight lines were passed over.
    Annotations,
    /// A lone `0` after the last clause was passed over.
    StrayZero,
    /// The last clause lacks its `0`.
    UnendedClause,
    /// Text after a `%` was passed over, from this line.
    AfterTrailer(u64),
    /// The header's counts are wrong, and were ignored on request.
    HeaderIgnored,
    /// So were they, and this is the first line that does not end with `0`.
    OpenLine(u64),
    /// There is no header, and every clause starts with a positive number, as in WCNF.
    MayBeWeighted,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Title(line) => write!(f, "line {line}: text above the header is ignored"),
            Self::Annotations => write!(f, "projection and weight lines are ignored"),
            Self::StrayZero => write!(f, "a lone 0 after the last clause is ignored"),
            Self::UnendedClause => write!(f, "the last clause lacks its 0"),
            Self::AfterTrailer(line) => write!(f, "line {line}: text after the % is ignored"),
            Self::HeaderIgnored => write!(f, "the header's counts are wrong, and are ignored"),
            Self::MayBeWeighted => f.write_str(
                "every clause starts with a positive number, which is read as a literal; \
                 if it is a weight, as in WCNF, the result is about another formula",
            ),
            Self::OpenLine(line) => {
                write!(f, "line {line} does not end with 0, so its clause runs into the next line")
            }
        }
    }
}
