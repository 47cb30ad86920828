//! The result of `tighten`.

mod page;
mod summary;

use std::collections::BTreeMap;
use std::fmt;

use malachite::base::num::conversion::string::options::ToSciOptions;
use malachite::base::num::conversion::traits::ToSci;
use serde::{Deserialize, Serialize};

pub use page::page;
pub use summary::Summary;

use super::logz::row;
use super::variant::Variant;
use crate::audit::tighten::{Bracket, Parameter, Tightened};
use orthant_cnf::Formula;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::Rational;

/// What a bracket amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    /// The conclusion fails at `lo`, and holds from `hi` up to the paper's value.
    Bracketed,
    /// It holds down to `hi`, the end of the range searched.
    HoldsToTheEnd,
    /// It holds from `hi` up, and is not decided below.
    UndecidedBelow,
    /// It fails at the top of the range.
    FailsAtTheStart,
    /// It is not even decided there.
    Undecided,
    /// The lemma is not about such a formula.
    NotApplicable,
}

impl Finding {
    /// Whether the lemma is about the formula, if this shows it.
    pub fn applies(self) -> Option<bool> {
        (self != Self::Undecided).then_some(self != Self::NotApplicable)
    }
}

/// An enclosure of the least value from which a conclusion holds up to the paper's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BracketReport {
    /// A value at which it fails, or 0.
    pub lo: String,
    /// A value from which it holds, or `inf`.
    pub hi: String,
    /// The top of the range searched.
    pub paper: String,
    /// What these amount to.
    pub status: Finding,
}

/// The brackets of one formula, by lemma.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TightenReport {
    /// The input.
    pub file: String,
    /// The variables of its 3-CNF form.
    pub n: usize,
    /// The clauses of its 3-CNF form.
    pub m: usize,
    /// The reduction, unless it is the paper's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Variant>,
    /// On α, at each lemma's own β.
    pub alpha: BTreeMap<String, BracketReport>,
    /// On β, at each lemma's own α.
    pub beta: BTreeMap<String, BracketReport>,
    /// The limit that left them wider, if one did.
    pub stopped: Option<Limit>,
}

impl TightenReport {
    /// The report on `formula`, which was read from `file`.
    pub fn new(file: &str, formula: &Formula, found: &Tightened) -> Self {
        let on = |parameter| {
            let brackets = found.brackets.iter().filter(|bracket| bracket.parameter == parameter);
            brackets
                .map(|bracket| (bracket.lemma.id().into(), BracketReport::from(bracket)))
                .collect()
        };
        Self {
            file: file.into(),
            n: formula.variables(),
            m: formula.clauses().len(),
            reduction: Variant::of(&found.reduction),
            alpha: on(Parameter::Alpha),
            beta: on(Parameter::Beta),
            stopped: found.stopped,
        }
    }

    /// Every bracket, after the names of its parameter and its lemma.
    pub fn brackets(&self) -> impl Iterator<Item = (&'static str, &str, &BracketReport)> {
        [("α", &self.alpha), ("β", &self.beta)].into_iter().flat_map(|(parameter, brackets)| {
            brackets.iter().map(move |(lemma, bracket)| (parameter, lemma.as_str(), bracket))
        })
    }

    /// Whether some bracket amounts to `finding`.
    pub fn has(&self, finding: Finding) -> bool {
        self.brackets().any(|(.., bracket)| bracket.status == finding)
    }

    /// The result on one line, without the file's name.
    pub fn line(&self) -> String {
        let mut parts = vec![format!("n = {}, m = {}", self.n, self.m)];
        for (parameter, lemma, bracket) in self.brackets() {
            if bracket.status != Finding::NotApplicable {
                parts.push(format!("{lemma} {parameter} {}", bracket.brief()));
            }
        }
        parts.extend(self.stopped.map(|limit| format!("stopped by {limit}")));
        parts.join("; ")
    }
}

impl BracketReport {
    /// Where the conclusion starts to hold, in a few characters.
    fn brief(&self) -> String {
        let Self { lo, hi, .. } = self;
        match self.status {
            Finding::Bracketed => format!("{lo} to {hi}"),
            Finding::HoldsToTheEnd | Finding::UndecidedBelow => format!("≤ {hi}"),
            Finding::FailsAtTheStart => format!("fails at {lo}"),
            Finding::Undecided => "undecided".into(),
            Finding::NotApplicable => "–".into(),
        }
    }
}

impl From<&Bracket> for BracketReport {
    fn from(Bracket { applies, start, end, holds_from, fails_at, .. }: &Bracket) -> Self {
        let status = match (holds_from, fails_at) {
            _ if *applies == Some(false) => Finding::NotApplicable,
            (Some(_), Some(_)) => Finding::Bracketed,
            (Some(from), None) if from == end => Finding::HoldsToTheEnd,
            (Some(_), None) => Finding::UndecidedBelow,
            (None, Some(at)) if at == start => Finding::FailsAtTheStart,
            (None, _) => Finding::Undecided,
        };
        let lo = fails_at.as_ref().map_or("0".into(), exactly);
        Self {
            lo,
            hi: holds_from.as_ref().map_or("inf".into(), exactly),
            paper: exactly(start),
            status,
        }
    }
}

/// As a decimal if it has one that ends, or else as a fraction.
fn exactly(value: &Rational) -> String {
    let mut options = ToSciOptions::default();
    options.set_size_complete();
    options.set_neg_exp_threshold(-12);
    if value.fmt_sci_valid(options) {
        value.to_sci_with_options(options).to_string()
    } else {
        value.to_string()
    }
}

impl fmt::Display for BracketReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { lo, hi, .. } = self;
        match self.status {
            Finding::Bracketed => write!(f, "holds from {hi}, and fails at {lo}"),
            Finding::HoldsToTheEnd => {
                write!(f, "holds down to {hi}, the end of the range searched")
            }
            Finding::UndecidedBelow => write!(f, "holds from {hi}, and is undecided below"),
            Finding::FailsAtTheStart => write!(f, "fails there"),
            Finding::Undecided => write!(f, "undecided"),
            Finding::NotApplicable => write!(f, "not applicable"),
        }
    }
}

impl fmt::Display for TightenReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = self.file.replace(char::is_control, "?");
        writeln!(f, "{file}: n = {}, m = {}", self.n, self.m)?;
        for (parameter, lemma, bracket) in self.brackets() {
            writeln!(f, "  {lemma}  {parameter} ≤ {:<14} {bracket}", bracket.paper)?;
        }
        self.stopped.map_or(Ok(()), |limit| row(f, "stopped by", limit))
    }
}
