//! What a ledger holds, before anything is decided.

use orthant_expr::Claim;

use super::grid::Grid;
use super::words::{Kind, Proof, Role, Severity, Standing};

/// A numbered statement.
#[derive(Debug)]
pub struct Statement {
    /// Its number in the paper.
    pub id: String,
    /// Whether it is one of the paper's results.
    pub kind: Kind,
    /// A few words that name it.
    pub title: String,
    /// What it says.
    pub says: Option<String>,
    /// Why it is beyond a machine's check, if it is.
    pub assumed: Option<String>,
    /// The name of its theorem in `proofs/coq/Statements.v`.
    pub formal: Option<String>,
    /// The textbook facts that join its steps into a proof. No machine checks that they do.
    pub relies_on: Vec<String>,
    /// Objections to it that no machine checks.
    pub caveats: Vec<String>,
    /// The statements that its proof uses.
    pub needs: Vec<String>,
    /// The verdict that the ledger records.
    pub recorded: Option<Standing>,
    /// Whether the ledger records a gap.
    pub recorded_proof: Option<Proof>,
    /// Its steps and remarks, in order.
    pub steps: Vec<Step>,
}

/// One thing that the machine decides.
#[derive(Debug)]
pub struct Step {
    /// Its name.
    pub id: String,
    /// What it is to its statement.
    pub role: Role,
    /// What it says, in words.
    pub title: String,
    /// A comment for the reader.
    pub note: Option<String>,
    /// The steps of the same statement that it stands in for.
    pub repairs: Vec<String>,
    /// The verdict that the ledger records.
    pub recorded: Option<Standing>,
    /// What it would mean for the paper if the step were refuted.
    pub finding: Finding,
    /// What is decided.
    pub subject: Subject,
}

/// What a step asserts.
#[derive(Debug)]
pub enum Subject {
    /// A claim for the prover.
    Claim(Box<Claim>),
    /// A check on formulas or on members of the family.
    Grid(Grid),
}

/// The ledger's own account of a refuted step. No machine checks it.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// How much it matters. A repeat has the severity of the step that it repeats.
    pub severity: Option<Severity>,
    /// The paper's formula, and its place.
    pub printed: Option<String>,
    /// What the paper should say. A repeat has the correction of the step that it repeats.
    pub correction: Option<String>,
    /// A sentence for a finding that reports lead with.
    pub headline: Option<String>,
    /// The step that shows the same defect, and is not itself a repeat.
    pub same_as: Option<String>,
}

impl Step {
    /// The recorded verdict or, where none is recorded, that the step is true.
    pub fn expected(&self) -> Standing {
        self.recorded.unwrap_or(self.subject.standing_if_true())
    }
}

impl Subject {
    pub(super) fn standing_if_true(&self) -> Standing {
        match self {
            Self::Claim(_) => Standing::Proved,
            Self::Grid(_) => Standing::Checked,
        }
    }
}
