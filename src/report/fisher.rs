//! The result of `fisher`.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use super::family::{abridged, by_monomial, printable, write_claims};
use crate::audit::Claim;
use crate::audit::family::test_polynomials;
use orthant_family::Fisher;
use orthant_numeric::number::Enclosure;

/// The statistics that the text lists.
const SHOWN_STATISTICS: usize = 35;

/// Certified quantities of one member, and the paper's claims there.
pub struct FisherReport {
    /// The quantities.
    pub fisher: Fisher,
    /// The claims.
    pub claims: Vec<Claim>,
    /// Whether the JSON has the matrices.
    pub with_matrices: bool,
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
        let means = statistics.iter().map(|monomial| json!(moments.get(monomial)));
        report["moments"] = by_monomial(statistics, means);
        let limits = spectrum.equation_two.iter().map(|&limit| json!(printable(limit)));
        report["equation_2_limit"] = by_monomial(statistics, limits);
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
        let Fisher { moments, spectrum, .. } = &self.fisher;
        writeln!(f, "\n{:14}{:30}{:30}diagonal of F⁻¹", "statistic", "mean", "diagonal of Γ")?;
        for (j, monomial) in self.fisher.statistics.iter().enumerate().take(SHOWN_STATISTICS) {
            let [score, mle] = [&spectrum.gamma, &spectrum.inverse].map(|m| printable(m.get(j, j)));
            let name = monomial.to_string();
            let mean = moments.get(monomial);
            writeln!(f, "{name:13} {mean:29.7} {score:29.7} {mle:.7}")?;
        }
        if let more @ 1.. = statistics.saturating_sub(SHOWN_STATISTICS) {
            writeln!(f, "and {more} more, which --json --matrices lists")?;
        }
        write_claims(f, &self.claims)?;
        let tests: Vec<_> = test_polynomials(member.family()).iter().map(abridged).collect();
        writeln!(f, "\n2.2 is the theorem as printed, without the base measure's term.")?;
        writeln!(f, "4.3 and 5.1 are checked on: {}", tests.join(";  "))
    }
}
