//! What the audit says about one statement on one instance.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use orthant_numeric::number::{Enclosure, Rational, Truth};

/// Whether a statement's conclusion is true of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Certified true.
    Holds,
    /// Certified false.
    Fails,
    /// Neither, within the limits.
    Undecided,
    /// The statement says nothing about this instance.
    NotApplicable,
}

impl From<Truth> for Verdict {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::True => Self::Holds,
            Truth::False => Self::Fails,
            Truth::Undecided => Self::Undecided,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Undecided => "undecided",
            Self::NotApplicable => "not-applicable",
        })
    }
}

/// One of the paper's statements, decided for one instance.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Claim {
    /// The paper's number for it, such as `A.4`.
    pub id: &'static str,
    /// Whether its conclusion is true here.
    pub verdict: Verdict,
    /// The α that it was checked at, if it is about a formula.
    #[serde(serialize_with = "exact", skip_serializing_if = "Option::is_none")]
    pub alpha: Option<Rational>,
    /// The β that it was checked at, if it is about a formula.
    #[serde(serialize_with = "exact", skip_serializing_if = "Option::is_none")]
    pub beta: Option<Rational>,
    /// Whether the parameters are ones that the statement allows.
    pub hypotheses_met: bool,
    /// The Coq theorem with smaller constants that proves the conclusion at these α and β.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<&'static str>,
    /// log₁₀ of the factor by which the inequality holds. Only its lower end is reported.
    #[serde(serialize_with = "lower_end")]
    pub log10_slack: Option<Enclosure>,
    /// Why it fails, what kept it undecided, or a note on how to read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Claim {
    /// A claim whose hypotheses are met, with nothing but its verdict.
    pub fn new(id: &'static str, verdict: Verdict) -> Self {
        Self {
            id,
            verdict,
            alpha: None,
            beta: None,
            hypotheses_met: true,
            covered_by: None,
            log10_slack: None,
            detail: None,
        }
    }

    /// Sets the slack from the natural logarithm of the factor by which the inequality holds.
    pub fn with_log_slack(self, log_slack: &Enclosure) -> Self {
        static LN_10: std::sync::LazyLock<Enclosure> =
            std::sync::LazyLock::new(|| Enclosure::exact(10, 64).ln().expect("10 is positive"));
        let log10_slack = log_slack.lo().is_finite().then(|| log_slack / &*LN_10);
        Self { log10_slack, ..self }
    }
}

fn exact<S: Serializer>(value: &Option<Rational>, serializer: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(Rational::to_string).serialize(serializer)
}

fn lower_end<S: Serializer>(value: &Option<Enclosure>, serializer: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(|slack| slack.decimals_with(9).lo).serialize(serializer)
}
