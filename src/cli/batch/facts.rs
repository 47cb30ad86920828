//! The kinds of result that a batch can hold, and what two results for one input must agree on.

use std::fmt::Display;

use crate::audit::Verdict;
use crate::audit::check::Satisfiability;
use crate::report::check::Report;
use crate::report::logz::LogZReport;
use crate::report::tighten::TightenReport;
use orthant_numeric::number::{Decimals, parse_rational};

/// What storing and comparing need to know about a command's results.
pub trait Kind {
    const COMMAND: &str;

    /// All that the result has established. A name means the same for every command.
    fn facts(&self) -> Facts;

    /// The certificates and proofs that were written with it.
    fn files(&self) -> &[String];

    /// The same result, for another file with the same clauses.
    fn renamed(self, file: &str) -> Self;
}

impl Kind for Report {
    const COMMAND: &str = "check";

    fn facts(&self) -> Facts {
        let known = |verdict| (verdict != Satisfiability::Unknown).then_some(verdict);
        let mut facts = Facts::default();
        facts.exact("solver", known(self.solver));
        facts.exact("partition", known(self.partition));
        facts.exact("models", self.models.as_ref());
        facts.exact("terms", self.terms);
        facts.exact("theta_max", self.theta_max.as_ref());
        facts.enclosed("log_z", self.log_z.clone());
        facts.enclosed("log_well", self.log_well.clone());
        facts.enclosed("log_ratio_sat", self.log_ratio_sat.clone());
        facts.enclosed("log_ratio_unsat", self.log_ratio_unsat.clone());
        for claim in self.claims.iter().filter(|claim| claim.verdict != Verdict::Undecided) {
            facts.exact(&format!("{}: verdict", claim.id), Some(claim.verdict));
        }
        facts
    }

    fn files(&self) -> &[String] {
        &self.written
    }

    fn renamed(self, file: &str) -> Self {
        Self { file: file.into(), ..self }
    }
}

impl Kind for LogZReport {
    const COMMAND: &str = "logz";

    fn facts(&self) -> Facts {
        let mut facts = Facts::default();
        facts.exact("models", self.models.as_ref());
        facts.enclosed("log_z", Some(self.log_z.clone()));
        facts.enclosed("log_z_theta", Some(self.log_z_theta.clone()));
        facts
    }

    fn files(&self) -> &[String] {
        self.certificate.as_slice()
    }

    fn renamed(mut self, file: &str) -> Self {
        self.subject.file = file.into();
        self
    }
}

impl Kind for TightenReport {
    const COMMAND: &str = "tighten";

    fn facts(&self) -> Facts {
        let mut facts = Facts::default();
        for (parameter, lemma, bracket) in self.brackets() {
            let ends = Decimals { lo: bracket.lo.clone(), hi: bracket.hi.clone() };
            facts.enclosed(&format!("{lemma}: {parameter}"), Some(ends));
            facts.exact(&format!("{lemma}: applies to {parameter}"), bracket.status.applies());
        }
        facts
    }

    fn files(&self) -> &[String] {
        &[]
    }

    fn renamed(self, file: &str) -> Self {
        Self { file: file.into(), ..self }
    }
}

/// Named values. What is unknown or undecided is left out, and so contradicts nothing.
#[derive(Default)]
pub struct Facts(Vec<(String, Fact)>);

enum Fact {
    Exact(String),
    Enclosed(Decimals),
}

impl Facts {
    fn exact(&mut self, name: &str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (name.into(), Fact::Exact(value.to_string()))));
    }

    fn enclosed(&mut self, name: &str, enclosure: Option<Decimals>) {
        self.0.extend(enclosure.map(|ends| (name.into(), Fact::Enclosed(ends))));
    }

    /// Describes each exact value that differs in `later`, and each enclosure that is disjoint.
    pub fn contradictions(&self, later: &Self) -> Vec<String> {
        let contradiction = |(name, before): &(String, Fact)| {
            let (_, after) = later.0.iter().find(|(other, _)| other == name)?;
            match (before, after) {
                (Fact::Exact(before), Fact::Exact(after)) if before != after => {
                    Some(format!("{name} changed from {before:?} to {after:?}"))
                }
                (Fact::Enclosed(before), Fact::Enclosed(after))
                    if is_below(before, after) || is_below(after, before) =>
                {
                    Some(format!("{name} changed from {before} to the disjoint {after}"))
                }
                _ => None,
            }
        };
        self.0.iter().filter_map(contradiction).collect()
    }
}

/// Whether all of `a` is below all of `b`. An infinite end is no number, and separates nothing.
fn is_below(a: &Decimals, b: &Decimals) -> bool {
    matches!((parse_rational(&a.hi), parse_rational(&b.lo)), (Ok(top), Ok(bottom)) if top < bottom)
}
