//! The result of `fisher`.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::norm::write_claims;
use crate::audit::Claim;
use crate::audit::family::test_polynomials;
use crate::family::Fisher;
use crate::number::{Enclosure, Interval};

/// Certified quantities of one member, and the paper's claims there.
pub struct FisherReport {
    /// The quantities.
    pub fisher: Fisher,
    /// The claims.
    pub claims: Vec<Claim>,
    /// Whether the JSON has the matrices and the second moments.
    pub with_matrices: bool,
}

/// An interval in the form that prints.
pub(super) fn printable(value: Interval) -> Enclosure {
    Enclosure::from_interval(value, 53)
}

impl FisherReport {
    /// Each with its name in JSON and in text.
    fn headlines(&self) -> [(&'static str, &'static str, Enclosure); 7] {
        let spectrum = &self.fisher.spectrum;
        let log_z = self.fisher.moments.log_z.clone();
        [
            ("log_z_theta", "log Z_θ", log_z),
            ("lambda_min", "λ_min of the Fisher matrix", printable(spectrum.lambda_min)),
            ("lambda_max", "λ_max of the Fisher matrix", printable(spectrum.lambda_max)),
            ("poincare", "Poincaré constant C_P", printable(spectrum.poincare)),
            ("gamma_norm", "‖Γ‖, score matching", printable(spectrum.gamma_norm)),
            ("score_trace", "tr Γ, score matching", printable(spectrum.score_trace)),
            ("mle_trace", "tr F⁻¹, maximum likelihood", printable(spectrum.likelihood_trace)),
        ]
    }
}

impl Serialize for FisherReport {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Fisher { member, statistics, moments, matrix, spectrum, .. } = &self.fisher;
        let names: Vec<_> = statistics.iter().map(ToString::to_string).collect();
        let by_monomial = |value: &dyn Fn(usize) -> Enclosure| -> Value {
            let entries = names.iter().enumerate().map(|(j, name)| (name.clone(), json!(value(j))));
            entries.collect::<Map<_, _>>().into()
        };
        let square = |entry: &dyn Fn(usize, usize) -> Enclosure| -> Value {
            let row = |j| (0..names.len()).map(|k| json!(entry(j, k))).collect::<Value>();
            (0..names.len()).map(row).collect()
        };
        let mut report = json!({
            "n": member.family().vars(),
            "degree": member.family().degree(),
            "theta": member.theta(),
            "bound": member.bound().to_string(),
        });
        for (name, _, value) in self.headlines() {
            report[name] = json!(value);
        }
        report["shortfall"] = json!(self.fisher.shortfall);
        report["claims"] = json!(self.claims);
        report["test_polynomials"] =
            test_polynomials(member.family()).iter().map(ToString::to_string).collect();
        report["moments"] = by_monomial(&|j| moments.get(&statistics[j]).clone());
        report["equation_2_limit"] = by_monomial(&|j| printable(spectrum.equation_two[j]));
        if self.with_matrices {
            report["statistics"] = json!(names);
            report["fisher"] = square(&|j, k| matrix.get(j, k).clone());
            report["mle_covariance"] = square(&|j, k| printable(spectrum.inverse.get(j, k)));
            report["score_covariance"] = square(&|j, k| printable(spectrum.gamma.get(j, k)));
        }
        report.serialize(serializer)
    }
}

impl fmt::Display for FisherReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let member = &self.fisher.member;
        let statistics = self.fisher.statistics.len();
        writeln!(f, "{}, B = {}, {statistics} statistics", member.family(), member.bound())?;
        writeln!(f, "θ·T = {}\n", abridged(member.theta()))?;
        for (_, name, value) in self.headlines() {
            writeln!(f, "{name:28}{value:.15}")?;
        }
        write_claims(f, &self.claims)?;
        let tests: Vec<_> = test_polynomials(member.family()).iter().map(abridged).collect();
        writeln!(f, "\n2.2 is the theorem as printed, without the base measure's term.")?;
        writeln!(f, "4.3 and 5.1 are checked on: {}", tests.join(";  "))
    }
}

/// A polynomial, or its length if it would not fit a line or two.
pub(super) fn abridged(polynomial: &crate::poly::Polynomial) -> String {
    let text = polynomial.to_string();
    if text.len() <= 200 { text } else { format!("a polynomial of {} terms", polynomial.len()) }
}
