//! The result of `check`, as it is printed, stored and read back.

mod page;
mod summary;
mod text;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use page::{Missing, page};
pub use summary::Summary;

use super::variant::Variant;
use crate::audit::check::{Check, Satisfiability};
use crate::audit::{Claim, Verdict};
use orthant_cnf::{Changes, Formula};
use orthant_numeric::number::{Decimals, parse_rational};
use orthant_partition::reduction::SavedPolynomial;
use orthant_sat::Answer;

/// A slack is only a lower bound, so more digits would say nothing.
const SLACK_DIGITS: u64 = 9;

/// One formula's audit, with every number as text. The manual describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Report {
    pub file: String,
    pub n: usize,
    pub m: usize,
    pub alpha: String,
    pub beta: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Variant>,
    pub terms: Option<u64>,
    pub degree: Option<u32>,
    pub theta_max: Option<String>,
    pub solver: Satisfiability,
    /// `None` if no solver was asked.
    pub solver_name: Option<String>,
    pub solver_checked: bool,
    /// Results of 0.1.0 lack it, and were never guided.
    #[serde(default)]
    pub solver_guided: bool,
    pub partition: Satisfiability,
    pub independent: bool,
    pub disagree: bool,
    pub models: Option<String>,
    pub log_z: Option<Decimals>,
    pub log_well: Option<Decimals>,
    pub log_ratio_sat: Option<Decimals>,
    pub log_ratio_unsat: Option<Decimals>,
    pub claims: Vec<ClaimReport>,
    pub changes: Changes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition_note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub written: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncertified: Vec<String>,
}

/// A [`Claim`], with every number as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ClaimReport {
    pub id: String,
    pub verdict: Verdict,
    pub alpha: Option<String>,
    pub beta: Option<String>,
    pub hypotheses_met: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<String>,
    pub log10_slack: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl From<&Claim> for ClaimReport {
    fn from(claim: &Claim) -> Self {
        let Claim { id, verdict, alpha, beta, hypotheses_met, covered_by, log10_slack, detail } =
            claim;
        Self {
            id: id.to_string(),
            verdict: *verdict,
            alpha: alpha.as_ref().map(ToString::to_string),
            beta: beta.as_ref().map(ToString::to_string),
            hypotheses_met: *hypotheses_met,
            covered_by: covered_by.map(String::from),
            log10_slack: log10_slack.as_ref().map(|slack| slack.decimals_with(SLACK_DIGITS).lo),
            detail: detail.clone(),
        }
    }
}

/// What a claim says, in a few words.
fn title(id: &str) -> &'static str {
    match id {
        "roots" => "the roots of F_C are the models",
        "A.2" => "the coefficients are bounded",
        "4.2" => "the two norms are comparable",
        "A.3" => "a model's ball is heavy",
        "A.4" => "the models hold half the mass",
        "A.6" => "Z tells if there is a model",
        "A.7" => "the mean tells the only model",
        _ => "",
    }
}

/// How the verdict from Z compares with the solver's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrossCheck {
    /// Two independent verdicts are the same.
    Agree,
    /// So they are, but the solver gave no proof.
    AgreeUnchecked,
    /// One of them is wrong.
    Disagree,
    /// The bounds on Z rest on the solver's checked answer.
    FromSolver,
    /// Z has a verdict, and no solver was asked.
    NoSolver,
    /// Z has a verdict, and the solver found none.
    SolverUndecided,
    /// Z has no verdict.
    Undecided,
}

impl CrossCheck {
    fn is_remarkable(self) -> bool {
        !matches!(self, Self::Agree | Self::NoSolver)
    }
}

impl fmt::Display for CrossCheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Agree => "Z and the solver agree",
            Self::AgreeUnchecked => "Z agrees with the solver's unchecked answer",
            Self::Disagree => "Z and the solver DISAGREE",
            Self::FromSolver => "from the solver, not cross-checked",
            Self::NoSolver => "from Z alone",
            Self::SolverUndecided => "from Z alone, the solver is undecided",
            Self::Undecided => "no verdict from Z",
        })
    }
}

impl Report {
    /// Spells out what `check` found for `formula`, having asked the solver `solver_name`.
    pub fn new(file: &str, formula: &Formula, solver_name: Option<&str>, check: &Check) -> Self {
        let partition = check.partition.as_ref();
        Self {
            file: file.into(),
            n: formula.variables(),
            m: formula.clauses().len(),
            alpha: check.parameters.alpha.to_string(),
            beta: check.parameters.beta.to_string(),
            reduction: Variant::of(&check.reduction),
            terms: check.terms,
            degree: check.degree,
            theta_max: check.theta_max.as_ref().map(ToString::to_string),
            solver: check.solver_verdict(),
            solver_name: solver_name.map(String::from),
            solver_checked: matches!(check.solver, Some(Answer::Sat(_) | Answer::Unsat(_))),
            solver_guided: check.solver_guided,
            partition: partition.map_or(Satisfiability::Unknown, |z| z.verdict),
            independent: partition.is_none_or(|z| z.independent),
            disagree: check.disagrees(),
            models: partition.and_then(|z| Some(z.models.as_ref()?.to_string())),
            log_z: partition.map(|z| z.log_z.decimals()),
            log_well: partition.map(|z| z.log_well.decimals()),
            log_ratio_sat: partition.map(|z| z.log_ratio_sat.decimals()),
            log_ratio_unsat: partition.map(|z| z.log_ratio_unsat.decimals()),
            claims: check.claims.iter().map(ClaimReport::from).collect(),
            changes: formula.changes(),
            solver_note: match &check.solver {
                Some(Answer::UncheckedUnsat(reason)) => Some(format!("unchecked: {reason}")),
                Some(Answer::Unknown(limit)) => Some(format!("stopped at {limit}")),
                _ => None,
            },
            partition_note: match partition {
                None => Some("the polynomial is not shown to be F_C".into()),
                Some(z) => z.stopped.map(|limit| format!("the search stopped at {limit}")),
            },
            written: Vec::new(),
            uncertified: check.uncertified.iter().map(ToString::to_string).collect(),
        }
    }

    /// If `roots` fails for a polynomial that states other weights, adds the options that give them.
    pub fn point_out_weights(&mut self, saved: &SavedPolynomial) {
        let weights = [("alpha", &saved.alpha, &self.alpha), ("beta", &saved.beta, &self.beta)];
        let other = weights.into_iter().filter_map(|(name, stated, used)| {
            let stated = parse_rational(stated.as_ref()?.to_string().trim_matches('"')).ok()?;
            (stated.to_string() != *used).then(|| format!(" --{name} {stated}"))
        });
        let options: String = other.collect();
        let failure = self
            .claims
            .iter_mut()
            .find(|claim| claim.id == "roots" && claim.verdict == Verdict::Fails);
        if let Some(detail) =
            failure.and_then(|claim| claim.detail.as_mut()).filter(|_| !options.is_empty())
        {
            *detail += &format!("; the polynomial's file states other weights:{options}");
        }
    }

    /// How the verdict from Z compares with the solver's.
    pub fn cross_check(&self) -> CrossCheck {
        use Satisfiability::Unknown;
        match (self.partition, self.solver) {
            _ if self.disagree => CrossCheck::Disagree,
            (Unknown, _) => CrossCheck::Undecided,
            (_, Unknown) if self.solver_name.is_none() => CrossCheck::NoSolver,
            (_, Unknown) => CrossCheck::SolverUndecided,
            _ if !self.independent => CrossCheck::FromSolver,
            _ if !self.solver_checked => CrossCheck::AgreeUnchecked,
            _ => CrossCheck::Agree,
        }
    }

    /// What Z says, or else what the solver has shown.
    fn verdict(&self) -> Satisfiability {
        match self.partition {
            Satisfiability::Unknown if self.solver_checked => self.solver,
            verdict => verdict,
        }
    }

    fn claim(&self, id: &str) -> Option<&ClaimReport> {
        self.claims.iter().find(|claim| claim.id == id)
    }
}
