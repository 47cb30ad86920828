//! What an audit finds about each statement and each step.

use std::fmt;

use orthant_claims::Outcome;
use orthant_expr::Claim;

use super::formal::Theorems;
use super::grid::Trial;
use super::statement::{Finding, Statement, Step};
use super::words::{Proof, Role, Severity, Standing};

/// A statement, with its verdicts.
pub struct Audited<'a> {
    /// The statement.
    pub statement: &'a Statement,
    /// Whether it is true.
    pub standing: Standing,
    /// Whether its printed proof has a gap.
    pub proof: Proof,
    /// The statements with a gap that it needs, directly or through others.
    pub gaps_below: Vec<&'a str>,
    /// The statements whose proofs use it.
    pub used_by: Vec<&'a str>,
    /// Whether Coq has been run, and has accepted the theorem that the statement names.
    pub formal_checked: bool,
    /// What keeps it undecided. It is empty for any other standing.
    pub obstacles: Vec<Obstacle<'a>>,
    /// The length of the longest chain of statements that it needs.
    pub depth: usize,
    /// Its steps and remarks.
    pub steps: Vec<Tested<'a>>,
    /// The standing that the ledger's record is about, which does not depend on running Coq.
    pub(super) standing_without_coq: Standing,
}

/// A step, with its verdict.
pub struct Tested<'a> {
    /// The step.
    pub step: &'a Step,
    /// Proved, checked, refuted or undecided.
    pub standing: Standing,
    /// What the verdict rests on.
    pub evidence: Evidence<'a>,
}

/// What a step's verdict rests on.
pub enum Evidence<'a> {
    /// The prover's answer about a claim.
    Prover(&'a Claim, Box<Outcome>),
    /// A check's answer on each instance.
    Trials(Vec<Trial>),
}

/// One reason why a statement is undecided.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle<'a> {
    /// The ledger gives nothing to decide.
    NoEvidence,
    /// It has steps, and nothing that joins them.
    NoRelies,
    /// It has `@relies`, and no step.
    NoStep,
    /// It needs a statement that has only this standing.
    Needs(&'a str, Standing),
    /// This step says nothing, since its domain is empty.
    EmptyDomain(&'a Step),
    /// This step is undecided.
    Undecided(&'a Step),
    /// This step holds on its instances, where a derivation needs all parameters.
    OnlyChecked(&'a Step),
    /// This step is refuted, and has no repairs or one that is not proved.
    Unrepaired(&'a Step),
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |step: &Step| match step.role {
            Role::Statement => "its own claim".to_string(),
            role => format!("its {role} {}", step.id),
        };
        match self {
            Self::NoEvidence => write!(f, "it has no claim of its own, no step and no instance"),
            Self::NoRelies => write!(f, "no @relies says how its steps join into a proof"),
            Self::NoStep => write!(f, "it has @relies, but no step"),
            Self::Needs(id, standing) => {
                write!(f, "it needs {id}, which is {standing}, and not proved or derived")
            }
            Self::EmptyDomain(step) => {
                write!(f, "{} has an empty domain, so it says nothing", name(step))
            }
            Self::Undecided(step) => write!(f, "{} is undecided", name(step)),
            Self::OnlyChecked(step) => write!(f, "{} is checked only on instances", name(step)),
            Self::Unrepaired(step) => {
                write!(f, "{} is refuted, and its repair is missing or not proved", name(step))
            }
        }
    }
}

impl Evidence<'_> {
    /// Whether the claim is true only because its domain is empty.
    pub fn is_vacuous(&self) -> bool {
        let Self::Prover(_, outcome) = self else { return false };
        matches!(**outcome, Outcome::Proved { vacuous: true, .. })
    }
}

impl<'a> Tested<'a> {
    /// Whether the step is false.
    pub fn is_refuted(&self) -> bool {
        self.standing == Standing::Refuted
    }

    /// Whether the step is proved only because its domain is empty.
    pub fn is_vacuous(&self) -> bool {
        self.evidence.is_vacuous()
    }

    /// The ledger's account of the defect, if the step is indeed refuted.
    pub fn finding(&self) -> Option<&'a Finding> {
        self.is_refuted().then_some(&self.step.finding)
    }

    /// Whether the printed proof fails at this step. With no severity on record, it does.
    pub(super) fn is_gap(&self) -> bool {
        let is_slight =
            matches!(self.step.finding.severity, Some(Severity::Typo | Severity::Quibble));
        self.is_refuted() && !self.step.role.is_aside() && !is_slight
    }

    /// Whether this step stands in for `other`.
    pub fn mends(&self, other: &Tested) -> bool {
        self.step.repairs.contains(&other.step.id)
    }

    /// Whether the step is a defect of the paper, or the repair of one.
    pub fn is_finding(&self) -> bool {
        self.is_refuted() || !self.step.repairs.is_empty()
    }

    /// Whether the verdict is the one that the ledger records or, with no record, the step is true.
    pub fn is_as_recorded(&self) -> bool {
        self.standing == self.step.expected()
    }
}

impl Audited<'_> {
    /// Takes note that Coq has checked the statement's theorem, if that is among `theorems`.
    ///
    /// The statement is then proved, unless it is assumed: there the theorem covers only a part.
    pub fn confirm(&mut self, theorems: &Theorems) {
        self.formal_checked = self.statement.formal.as_ref().is_some_and(|name| theorems.has(name));
        if self.formal_checked && !matches!(self.standing, Standing::Refuted | Standing::Assumed) {
            self.standing = Standing::Proved;
            self.obstacles.clear();
        }
    }

    /// Whether a statement that it needs, directly or through others, has a gap.
    pub fn rests_on_gap(&self) -> bool {
        !self.gaps_below.is_empty()
    }

    /// The severity of its own worst defect, leaving out asides and repeats.
    pub fn severity(&self) -> Option<Severity> {
        let steps = self.steps.iter().filter(|tested| !tested.step.role.is_aside());
        let own = steps.filter_map(Tested::finding).filter(|finding| finding.same_as.is_none());
        own.filter_map(|finding| finding.severity).min()
    }

    /// Whether the statement's own verdicts are the recorded ones. With no record, it must be neither
    /// refuted nor undecided.
    pub fn stands_as_recorded(&self) -> bool {
        let standing_agrees = match self.statement.recorded {
            Some(recorded) => recorded == self.standing_without_coq,
            None => !matches!(self.standing, Standing::Refuted | Standing::Undecided),
        };
        standing_agrees
            && self.statement.recorded_proof.is_none_or(|recorded| recorded == self.proof)
    }

    /// Whether its verdicts, and those of all its steps, are the recorded ones.
    pub fn is_as_recorded(&self) -> bool {
        self.stands_as_recorded() && self.steps.iter().all(Tested::is_as_recorded)
    }
}
