//! The result of `logz`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::subject::Energy;
pub use super::subject::Subject;
use orthant_cnf::Formula;
use orthant_numeric::number::Decimals;
use orthant_partition::Method;
use orthant_partition::anneal::Estimate;
use orthant_partition::log_z::{LogZ, with_constant_term};
use orthant_partition::reduction::Setting;

/// Past this many standard errors, chance does not explain a gap.
const PLAUSIBLE_ERRORS: f64 = 4.0;
/// Below this effective sample size, a standard error is itself unreliable.
const FEW_SAMPLES: f64 = 20.0;

/// Writes a line of a table of two columns.
pub(super) fn row(f: &mut fmt::Formatter, name: &str, value: impl fmt::Display) -> fmt::Result {
    writeln!(f, "  {name:14}{value}")
}

/// Writes the line that says why `--tol` was missed, if it was.
pub(super) fn shortfall_row(
    f: &mut fmt::Formatter,
    shortfall: Option<impl fmt::Display>,
) -> fmt::Result {
    shortfall.map_or(Ok(()), |why| row(f, "undecided", format!("--tol was not reached: {why}")))
}

/// The log Z of an energy.
#[derive(Clone, Debug, Serialize)]
pub struct EnergyLogZReport {
    #[serde(flatten)]
    subject: Energy,
    log_z: Decimals,
    method: Method,
    certified_by: Method,
    shortfall: Option<String>,
}

impl EnergyLogZReport {
    /// The report on `found`, which is about `subject`.
    pub fn new(subject: Energy, found: &LogZ) -> Self {
        Self {
            subject,
            log_z: found.log_z.decimals(),
            method: found.method,
            certified_by: found.method,
            shortfall: found.shortfall.map(|why| why.to_string()),
        }
    }
}

impl fmt::Display for EnergyLogZReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.subject)?;
        row(f, "log Z", &self.log_z)?;
        row(f, "certified by", self.certified_by)?;
        shortfall_row(f, self.shortfall.as_ref())
    }
}

/// One formula's log Z.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogZReport {
    /// The distribution.
    #[serde(flatten)]
    pub subject: Subject,
    /// log Z.
    pub log_z: Decimals,
    /// log Z_θ.
    pub log_z_theta: Decimals,
    /// The exact number of models, if it was found.
    pub models: Option<String>,
    /// `anneal` where there is an estimate, and otherwise the same as `certified_by`.
    pub method: String,
    /// The method that the enclosure is mostly due to.
    pub certified_by: Method,
    /// Why the tolerance was missed, if it was.
    pub shortfall: Option<String>,
    /// What annealing gave.
    #[serde(flatten)]
    pub annealed: Option<Annealed>,
    /// Why annealing gave nothing, though it was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_estimate: Option<String>,
    /// The file of the certificate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// What has no certificate, though one was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_certificate: Option<String>,
}

/// An estimate beside the certified enclosure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Annealed {
    /// Not certified.
    #[serde(flatten)]
    pub found: Estimate,
    /// Whether it lies outside the enclosure.
    pub estimate_outside: bool,
}

impl LogZReport {
    /// The report on `found`, which is about `formula`.
    pub fn new(file: &str, formula: &Formula, setting: &Setting, found: &LogZ) -> Self {
        Self {
            subject: Subject::new(file, formula, setting),
            log_z: found.log_z.decimals(),
            log_z_theta: with_constant_term(&found.log_z, formula, setting).decimals(),
            models: found.models.as_ref().map(ToString::to_string),
            method: found.method.to_string(),
            certified_by: found.method,
            shortfall: found.shortfall.map(|why| why.to_string()),
            annealed: None,
            no_estimate: None,
            certificate: None,
            no_certificate: None,
        }
    }

    /// Puts an estimate beside the enclosure.
    pub fn add_estimate(&mut self, found: Estimate) {
        self.method = "anneal".into();
        self.annealed = Some(Annealed { found, estimate_outside: self.gap(&found) != 0.0 });
    }

    /// The estimate less the nearest point of the enclosure.
    fn gap(&self, found: &Estimate) -> f64 {
        let [lo, hi] = [&self.log_z.lo, &self.log_z.hi].map(|end| end.parse().unwrap_or(f64::NAN));
        found.estimate - found.estimate.max(lo).min(hi)
    }

    /// Where the estimate lies.
    fn judgement(&self, found: &Estimate) -> String {
        let gap = self.gap(found);
        let (side, errors) =
            (if gap < 0.0 { "below" } else { "above" }, gap.abs() / found.std_error);
        let outside = format!("outside the certified enclosure, {} {side} it", rough(gap.abs()));
        match gap == 0.0 {
            true => "inside the certified enclosure".into(),
            false if errors <= PLAUSIBLE_ERRORS => format!("{outside}, which its error explains"),
            false => format!("{outside}: the estimate is wrong, and its error is too small"),
        }
    }

    /// What follows the file's name in a batch.
    pub fn line(&self) -> String {
        let mut parts = vec![format!("log Z in {}", self.log_z)];
        parts.push(format!("by {}", self.certified_by));
        parts.extend(self.models.iter().map(|models| format!("models: {models}")));
        parts.extend(self.annealed.iter().map(|Annealed { found, .. }| {
            format!("estimate {}, {}", with_error(found), self.judgement(found))
        }));
        parts.extend(self.shortfall.iter().map(|why| format!("--tol was not reached: {why}")));
        parts.extend(self.no_estimate.iter().cloned());
        parts.extend(self.no_certificate.iter().map(|what| format!("no certificate for {what}")));
        parts.join("  ")
    }
}

/// Two significant digits.
fn rough(x: f64) -> String {
    match x {
        1e-4..1e9 => format!("{x:.*}", (1.0 - x.log10().floor()) as usize),
        _ => format!("{x:.1e}"),
    }
}

fn with_error(found: &Estimate) -> String {
    let decimals = (1.0 - found.std_error.log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{:.decimals$} ± {}", found.estimate, rough(found.std_error))
}

impl fmt::Display for LogZReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.subject)?;
        row(f, "log Z", &self.log_z)?;
        row(f, "log Z_θ", &self.log_z_theta)?;
        row(f, "certified by", self.certified_by)?;
        self.models.iter().try_for_each(|models| row(f, "models", models))?;
        if let Some(Annealed { found, .. }) = &self.annealed {
            row(f, "estimate", format!("{} by annealing, not certified", with_error(found)))?;
            row(f, "", self.judgement(found))?;
            let (size, all) = (found.effective_samples, found.particles);
            let doubt = if size < FEW_SAMPLES { ", too few to trust the error" } else { "" };
            row(f, "", format!("effective sample size {size:.1} of {all}{doubt}"))?;
        }
        self.no_estimate.iter().try_for_each(|why| row(f, "no estimate", why))?;
        self.certificate.iter().try_for_each(|file| row(f, "certificate", file))?;
        let lack = |what| row(f, "certificate", format!("none for {what}"));
        self.no_certificate.iter().try_for_each(lack)?;
        shortfall_row(f, self.shortfall.as_ref())
    }
}
