//! What becomes of a claim.

use orthant_checker::certificate::Certificate;
use orthant_expr::{Case, Expr};
use orthant_numeric::budget::Limit;

/// What became of a claim. The certificates of a verdict together imply it.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It is defined and true on all of its domain.
    Proved {
        /// The value of each variable under `exists`.
        witness: Vec<(String, Expr)>,
        /// Whether the domain was shown to be empty.
        vacuous: bool,
        /// A proof of each of its cases.
        certificates: Vec<Certificate>,
    },
    /// It is false or undefined at a point of its domain, or no value under `exists` will do.
    Refuted {
        /// The value of each variable at that point.
        witness: Vec<(String, Expr)>,
        /// Whether a side was shown to be undefined there.
        undefined: bool,
        /// The case of the claim that fails there, unless the claim has `exists`.
        case: Option<Box<Case>>,
        /// The refutation.
        certificates: Vec<Certificate>,
    },
    /// Neither was shown.
    Undecided {
        /// What is left to show, and where.
        region: String,
        /// The limit that stopped the search, or `None` if no rule was left to try.
        limit: Option<Limit>,
        /// Whether it held at every point that was tried in floats, if any could be. This is no proof.
        looks_true: Option<bool>,
    },
}

impl Outcome {
    /// `proved`, `refuted` or `undecided`.
    pub fn verdict(&self) -> &'static str {
        match self {
            Self::Proved { .. } => "proved",
            Self::Refuted { .. } => "refuted",
            Self::Undecided { .. } => "undecided",
        }
    }

    /// The certificates. A decided claim has one, or more if it has connectives or `exists`.
    pub fn certificates(&self) -> &[Certificate] {
        match self {
            Self::Proved { certificates, .. } | Self::Refuted { certificates, .. } => certificates,
            Self::Undecided { .. } => &[],
        }
    }

    /// The limit that left the claim undecided.
    pub fn limit(&self) -> Option<Limit> {
        if let Self::Undecided { limit, .. } = self { *limit } else { None }
    }

    pub(crate) fn undecided(region: impl Into<String>, limit: Option<Limit>) -> Self {
        Self::Undecided { region: region.into(), limit, looks_true: None }
    }
}
