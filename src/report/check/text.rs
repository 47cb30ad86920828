//! One result as a table, or as a line of a batch.

use std::fmt;

use super::{ClaimReport, Report, title};
use crate::audit::Verdict;
use crate::report::columns::write_columns;
use crate::report::poly::describe_changes;
use orthant_numeric::number::{Decimals, Enclosure, parse_rational};

/// Longer exact numbers are left to the JSON.
const MOST_DIGITS: usize = 24;
const BITS: u64 = 256;

fn enclosure(ends: &Decimals) -> Option<Enclosure> {
    let (lo, hi) = ends.ends()?;
    Some(Enclosure::rational(&lo, BITS).hull(&Enclosure::rational(&hi, BITS)))
}

/// The ends with fewer digits, still rounded outward.
pub(super) fn shortened(ends: &Decimals) -> String {
    enclosure(ends).map_or_else(|| ends.to_string(), |enclosure| enclosure.to_string())
}

/// A lower bound with four digits.
pub(super) fn rounded_down(bound: &str) -> String {
    let round = |bound| Enclosure::rational(&bound, BITS).decimals_with(4).lo;
    parse_rational(bound).map_or_else(|_| bound.into(), round)
}

/// An exact number, or its first digits if it is a long whole one.
pub(super) fn abridged(number: &str) -> String {
    if number.len() <= MOST_DIGITS || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return number.into();
    }
    format!("{}.{}…e{}", &number[..1], &number[1..6], number.len() - 1)
}

impl ClaimReport {
    /// The verdict, and whether the lemma promised anything.
    pub(super) fn outcome(&self) -> String {
        let is_outside = !self.hypotheses_met && self.verdict != Verdict::NotApplicable;
        let place = if is_outside { " outside the lemma's hypotheses" } else { "" };
        match self.covered_by.as_ref().filter(|_| is_outside) {
            Some(theorem) => format!("{}{place}, but within {theorem}'s", self.verdict),
            None => format!("{}{place}", self.verdict),
        }
    }
}

impl Report {
    /// What follows the file's name in a batch.
    pub fn line(&self) -> String {
        let mut line = format!("{:7}", self.verdict());
        line.extend(self.log_z.as_ref().map(|log_z| format!("  log Z ∈ {}", shortened(log_z))));
        line.extend(self.count().map(|count| format!("  {count}")));
        line.extend(self.remarks().map(|remark| format!("  {remark}")));
        line
    }

    fn count(&self) -> Option<String> {
        match self.models.as_deref()? {
            "0" => None,
            "1" => Some("1 model".into()),
            many => Some(format!("{} models", abridged(many))),
        }
    }

    /// Whatever keeps this from being a plain success.
    pub(super) fn remarks(&self) -> impl Iterator<Item = String> {
        let cross_check = self.cross_check();
        let is_open =
            |claim: &&ClaimReport| matches!(claim.verdict, Verdict::Fails | Verdict::Undecided);
        let claims = self.claims.iter().filter(is_open);
        let claims = claims.map(|claim| format!("{} {}", claim.id, claim.outcome()));
        cross_check
            .is_remarkable()
            .then(|| cross_check.to_string())
            .into_iter()
            .chain(claims)
            .chain(self.without_certificate())
    }

    fn without_certificate(&self) -> Option<String> {
        let ids = self.uncertified.join(", ");
        (!ids.is_empty()).then(|| format!("no certificate for {ids}"))
    }

    fn write_claims(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells = |claim: &ClaimReport| {
            let exact = |value: &Option<String>| value.as_deref().map(abridged).unwrap_or_default();
            let slack = claim.log10_slack.as_deref().map(rounded_down).unwrap_or_default();
            let name = format!("{:5}  {}", claim.id, title(&claim.id));
            [name, claim.outcome(), slack, exact(&claim.alpha), exact(&claim.beta)]
        };
        let head = ["claim", "verdict", "log₁₀ slack", "α", "β"].map(String::from);
        write_columns(
            f,
            &std::iter::once(head).chain(self.claims.iter().map(cells)).collect::<Vec<_>>(),
        )?;
        for claim in &self.claims {
            claim.detail.iter().try_for_each(|detail| writeln!(f, "{}: {detail}", claim.id))?;
        }
        self.without_certificate().iter().try_for_each(|remark| writeln!(f, "{remark}"))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let polynomial = self.terms.zip(self.degree).zip(self.theta_max.as_deref());
        let guided = if self.solver_guided { ", having checked the search's hint" } else { "" };
        let count = self.count().map(|count| format!(", {count}")).unwrap_or_default();
        let note = |note: &Option<String>| {
            note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default()
        };
        let rows = [
            ("file", Some(self.file.clone())),
            (
                "formula",
                Some(format!("n = {}, m = {}{}", self.n, self.m, describe_changes(&self.changes))),
            ),
            (
                "weights",
                Some(format!("α = {}, β = {}", abridged(&self.alpha), abridged(&self.beta))),
            ),
            ("reduction", self.reduction.as_ref().map(ToString::to_string)),
            (
                "polynomial",
                polynomial.map(|((terms, degree), theta_max)| {
                    format!("{terms} terms, degree {degree}, ‖θ‖∞ = {}", abridged(theta_max))
                }),
            ),
            ("log Z", self.log_z.as_ref().map(shortened)),
            ("log Z/A_sat", self.log_ratio_sat.as_ref().map(shortened)),
            ("log Z/A_unsat", self.log_ratio_unsat.as_ref().map(shortened)),
            ("Z says", Some(format!("{}{count}{}", self.partition, note(&self.partition_note)))),
            (
                "solver says",
                self.solver_name
                    .as_ref()
                    .map(|_| format!("{}{guided}{}", self.solver, note(&self.solver_note))),
            ),
            ("cross-check", Some(self.cross_check().to_string())),
        ];
        let known = rows.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
        let written = self.written.iter().map(|path| ["wrote".into(), path.clone()]);
        write_columns(f, &known.chain(written).collect::<Vec<_>>())?;
        writeln!(f)?;
        self.write_claims(f)
    }
}
