//! The certificate format: data only. [`crate`] gives it its meaning.
//!
//! A file is one JSON object, `{"format": "orthant-certificate", "version": 2, "content": {KIND: …}}`.
//! Numbers other than counts, indices and literals are strings: `"-3"`, `"1/3"`, `"0.25"`, `"1e-7"`, or
//! `"3p-70"` for 3·2⁻⁷⁰.

pub mod claim;
pub mod integral;
pub mod norm;
pub mod orthants;
pub mod solver;

use std::fmt;

use serde::{Deserialize, Serialize};

/// The largest file that a reader accepts. The whole text is held in memory.
pub const MAX_FILE_BYTES: usize = 1 << 31;

/// A statement, with all that is needed to check it without search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certificate {
    /// A claim, with its proof or its refutation.
    Claim(claim::Claim),

    /// Enclosures of one-dimensional integrals.
    Integral(integral::Integral),

    /// The sharp constant of Lemma 4.2.
    Norm(norm::Norm),

    /// Bounds on a formula's log Z, and the lemmas that rest on them.
    Orthants(Box<orthants::Orthants>),

    /// A model of a formula, or a refutation.
    Solver(solver::Solver),
}

impl Certificate {
    /// The kind's name in the file.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Claim(_) => "claim",
            Self::Integral(_) => "integral",
            Self::Norm(_) => "norm",
            Self::Orthants(_) => "orthants",
            Self::Solver(_) => "solver",
        }
    }

    /// The formula that the statement is about, if there is one.
    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Self::Orthants(orthants) => Some(&orthants.formula),
            Self::Solver(solver) => Some(&solver.formula),
            _ => None,
        }
    }

    /// The text of a certificate file.
    pub fn to_json(&self) -> String {
        let file = File { format: Format::Orthant, version: Version(VERSION), content: self };
        serde_json::to_string(&file).expect("a certificate has only strings as keys") + "\n"
    }

    /// Reads a certificate file. This checks its form, and nothing of what it states.
    pub fn from_json(text: &str) -> Result<Self, serde_json::Error> {
        Self::from_json_with_version(text).map(|(certificate, _)| certificate)
    }

    /// Like [`Self::from_json`], and also gives the file's version of the format. The rules are the
    /// same for every version, but a claim of version 1 may lack hints that they need.
    pub fn from_json_with_version(text: &str) -> Result<(Self, u32), serde_json::Error> {
        serde_json::from_str::<File<Self>>(text).map(|file| (file.content, file.version.0))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Content> {
    format: Format,
    version: Version,
    content: Content,
}

#[derive(Serialize, Deserialize)]
enum Format {
    #[serde(rename = "orthant-certificate")]
    Orthant,
}

/// The version written. Every earlier one stays readable.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=VERSION => Ok(Self(version)),
            _ => Err(format!(
                "unknown format version {version} (this release reads up to {VERSION})"
            )),
        }
    }
}

/// Stated bounds on a real number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enclosure {
    /// At most the number.
    pub lo: String,
    /// At least the number.
    pub hi: String,
}

impl fmt::Display for Enclosure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.lo, self.hi)
    }
}

/// A formula in conjunctive normal form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Formula {
    /// The variables are 1 to this number.
    pub variables: u32,
    /// Each clause's DIMACS literals.
    pub clauses: Vec<Vec<i32>>,
}
