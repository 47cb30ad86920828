//! What the audit of a formula finds.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::audit::Claim;
use orthant_checker::certificate::Certificate;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::{Enclosure, Natural, Rational};
use orthant_partition::reduction::{Parameters, Reduction};
use orthant_sat::{self as sat, Answer};

/// One method's verdict on a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Satisfiability {
    /// It has a model.
    Sat,
    /// It has none.
    Unsat,
    /// The method did not tell.
    Unknown,
}

impl From<&Answer> for Satisfiability {
    fn from(answer: &Answer) -> Self {
        match answer {
            Answer::Sat(_) => Self::Sat,
            Answer::Unsat(_) | Answer::UncheckedUnsat(_) => Self::Unsat,
            Answer::Unknown(_) => Self::Unknown,
        }
    }
}

impl fmt::Display for Satisfiability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Sat => "sat",
            Self::Unsat => "unsat",
            Self::Unknown => "unknown",
        })
    }
}

/// What the partition function shows.
#[derive(Clone, Debug)]
pub struct Partition {
    /// `Sat` if Z > A_unsat, and `Unsat` if Z is below what every satisfiable formula reaches.
    pub verdict: Satisfiability,
    /// False if the bounds rest on the solver's checked answer.
    pub independent: bool,
    /// The number of models, if it is known.
    pub models: Option<Natural>,
    /// log Z.
    pub log_z: Enclosure,
    /// log I.
    pub log_well: Enclosure,
    /// log(Z/A_sat).
    pub log_ratio_sat: Enclosure,
    /// log(Z/A_unsat).
    pub log_ratio_unsat: Enclosure,
    /// The limit that ended the search or the narrowing, if one did.
    pub stopped: Option<Limit>,
}

/// The audit of one formula.
#[derive(Clone, Debug)]
pub struct Check {
    /// The α and β of the polynomial and of log Z.
    pub parameters: Parameters,
    /// The reduction that they are the weights of.
    pub reduction: Reduction,
    /// The number of non-zero terms. Sizes are `None` if a limit stopped the expansion.
    pub terms: Option<u64>,
    /// ‖θ‖∞.
    pub theta_max: Option<Rational>,
    /// The largest degree of a term.
    pub degree: Option<u32>,
    /// The solver's answer, if one was asked.
    pub solver: Option<Answer>,
    /// Whether a hint from the search led the solver to it. It is checked either way.
    pub solver_guided: bool,
    /// `None` for a polynomial made elsewhere that is not F_C.
    pub partition: Option<Partition>,
    /// `roots`, A.2 and 4.2; then, with a partition, A.3, A.4, A.6 and A.7.
    pub claims: Vec<Claim>,
    /// The certificate, if one was asked for and there is a partition.
    pub certificate: Option<Certificate>,
    /// The results about Z that the certificate does not reach.
    pub uncertified: Vec<&'static str>,
}

impl Check {
    /// The solver's verdict, checked or not.
    pub fn solver_verdict(&self) -> Satisfiability {
        self.solver.as_ref().map_or(Satisfiability::Unknown, Satisfiability::from)
    }

    /// Whether the solver contradicts Z, or the count of the models.
    pub fn disagrees(&self) -> bool {
        self.partition.as_ref().is_some_and(|Partition { verdict, models, .. }| {
            let has_model = models.as_ref().map(|models| *models > 0);
            match self.solver_verdict() {
                Satisfiability::Sat => {
                    *verdict == Satisfiability::Unsat || has_model == Some(false)
                }
                Satisfiability::Unsat => *verdict == Satisfiability::Sat || has_model == Some(true),
                Satisfiability::Unknown => false,
            }
        })
    }
}

/// Why there is no audit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The solver could not be run, or misbehaved.
    #[error("asking the solver failed")]
    Solver(#[from] sat::Error),
    /// The search could not even start.
    #[error("the partition function is out of reach")]
    Limit(#[from] Limit),
}
