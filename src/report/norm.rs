//! The result of `norm`.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::family::{significant, write_claims};
use crate::audit::family::NormAudit;
use orthant_family::Orbit;
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::poly::Monomial;

/// The orbits that the text lists.
const SHOWN_ORBITS: usize = 20;

/// The orbit's monomial with its odd exponents first.
fn representative(orbit: &Orbit) -> Monomial {
    let mut exponents = orbit.exponents().to_vec();
    exponents.sort_by_key(|exponent| exponent.is_multiple_of(2));
    Monomial::from_exponents(&exponents)
}

impl Serialize for NormAudit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let extremal = self.sharp.extremal();
        let term = |(orbit, coefficient): &(Orbit, Rational)| {
            json!({
                "monomial": representative(orbit).to_string(),
                "orbit_size": orbit.size(self.vars).to_string(),
                "coefficient": Enclosure::rational(coefficient, 128).decimals_with(25).lo,
            })
        };
        let terms: Vec<_> = extremal.iter().map(term).collect();
        let mut report = json!({
            "n": self.vars,
            "degree": self.degree,
            "sharp": self.sharp.decimals(),
            "paper": self.paper.decimals_with(27),
            "extremal": { "odd_variables": extremal[0].0.odd(), "terms": terms },
            "claims": self.claims,
        });
        if let Some(given) = &self.given {
            report["poly"] = json!({
                "coefficients": given.polynomial,
                "monomial_norm_squared": given.monomial.to_string(),
                "l2_norm_squared": given.l2.to_string(),
                "ratio": (given.l2 != 0).then(|| (&given.monomial / &given.l2).to_string()),
            });
        }
        report.serialize(serializer)
    }
}

impl fmt::Display for NormAudit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Lemma 4.2 at n = {}, d = {}: ‖f‖²_mon ≤ K·E f²", self.vars, self.degree)?;
        writeln!(f, "sharp K    {}", self.sharp.decimals())?;
        writeln!(f, "paper's K  {:.27}", self.paper)?;

        let extremal = self.sharp.extremal();
        let odd = extremal[0].0.odd();
        writeln!(
            f,
            "\nExtremal polynomial (approximate). Each monomial stands for its orbit under"
        )?;
        writeln!(f, "permutations of the first {odd} variable(s) and of the others.")?;
        writeln!(f, "{:>20}  {:24}orbit size", "coefficient", "monomial")?;
        for (orbit, coefficient) in extremal.iter().take(SHOWN_ORBITS) {
            let coefficient = significant(Interval::from(coefficient).mid(), 12);
            writeln!(
                f,
                "{coefficient:>20}  {:23} {}",
                representative(orbit).to_string(),
                orbit.size(self.vars)
            )?;
        }
        if let more @ 1.. = extremal.len().saturating_sub(SHOWN_ORBITS) {
            writeln!(f, "and {more} more, which --json lists")?;
        }
        if let Some(given) = &self.given {
            writeln!(f, "\nf          {}", given.polynomial)?;
            writeln!(f, "‖f‖²_mon   {}\nE f²       {}", given.monomial, given.l2)?;
            if given.l2 != 0 {
                let ratio = &given.monomial / &given.l2;
                writeln!(
                    f,
                    "ratio      {ratio} ≈ {}",
                    significant(Interval::from(&ratio).mid(), 8)
                )?;
            }
        }
        write_claims(f, &self.claims)
    }
}
