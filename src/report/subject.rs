//! The density that a result is about.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::poly::describe_changes;
use super::variant::Variant;
use orthant_cnf::{Changes, Formula};
use orthant_partition::reduction::Setting;

/// The density of a formula.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    /// The input.
    pub file: String,
    /// The variables of its 3-CNF form.
    pub n: usize,
    /// The clauses of its 3-CNF form.
    pub m: usize,
    /// How that form was reached.
    pub changes: Changes,
    /// α.
    pub alpha: String,
    /// β.
    pub beta: String,
    /// The reduction, unless it is the paper's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Variant>,
}

impl Subject {
    /// The density of `formula`, which was read from `file`.
    pub fn new(file: &str, formula: &Formula, setting: &Setting) -> Self {
        Self {
            file: file.into(),
            n: formula.variables(),
            m: formula.clauses().len(),
            changes: formula.changes(),
            alpha: setting.alpha().to_string(),
            beta: setting.beta().to_string(),
            reduction: Variant::of(setting.reduction()),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, n, m, changes, alpha, beta, reduction } = self;
        let changes = describe_changes(changes);
        write!(f, "{}: n = {n}, m = {m}{changes}, α = {alpha}, β = {beta}", printable(file))?;
        reduction.iter().try_for_each(|variant| write!(f, ", {variant}"))
    }
}

/// The density of an energy.
#[derive(Clone, Debug, Serialize)]
pub struct Energy {
    /// The energy as it was typed, unless it was read from a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<String>,
    /// That file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The number of variables.
    pub n: usize,
}

impl fmt::Display for Energy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.energy.as_ref().or(self.file.as_ref()).map_or("", String::as_str);
        write!(f, "energy {}: n = {}", printable(name), self.n)
    }
}

/// Any density.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Described {
    /// A formula's.
    Formula(Subject),
    /// An energy's.
    Energy(Energy),
    /// A member of the family.
    Member {
        /// The number of variables.
        n: usize,
        /// The degree.
        degree: u32,
    },
}

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Formula(subject) => subject.fmt(f),
            Self::Energy(energy) => energy.fmt(f),
            Self::Member { n, degree } => write!(f, "n = {n}, d = {degree}"),
        }
    }
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { '?' } else { c }).collect()
}
