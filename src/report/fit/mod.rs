//! The results of `fit` and `evaluate`.

mod figures;
mod page;

use std::fmt;

use serde::Serialize;
use serde_json::json;

pub use page::page;

use super::family::{by_monomial, significant};
use orthant_family::{FIT_FORMAT, Fit, Method, Model};
use orthant_io::table::Column;

/// An estimate, with the columns that its variables stand for.
pub struct FitReport {
    /// The estimate.
    pub fit: Fit,
    /// The mean log-density of the rows of a test table.
    pub test_log_likelihood: Option<f64>,
    columns: Vec<Column>,
}

impl FitReport {
    /// `columns` are the table's.
    pub fn new(fit: Fit, columns: &[Column]) -> Self {
        Self { fit, test_log_likelihood: None, columns: columns.to_vec() }
    }

    fn summary(&self) -> String {
        let method = match self.fit.method {
            Method::Score => "Score matching",
            Method::ExactScore => "Score matching in rationals",
            Method::Likelihood => "Maximum likelihood",
        };
        format!("{method}, {}, from {} samples", self.fit.family, self.fit.samples)
    }

    /// Sentences on the options, and on how well held-out rows are predicted.
    fn choices(&self) -> Vec<String> {
        let fit = &self.fit;
        let mut lines = Vec::new();
        if let Some(validation) = fit.validation {
            let method = if fit.method == Method::Likelihood { "mle" } else { "score" };
            let spread = fit.spread.map(|spread| format!(" --spread {spread}")).unwrap_or_default();
            lines.push(format!(
                "Cross-validation of {} candidates chose --degree {} --method {method}{spread} --ridge {}",
                validation.candidates,
                fit.family.degree(),
                significant(fit.ridge, 3)
            ));
            let held_out = |mean| {
                format!("Its mean log-likelihood of a held-out row is {}", significant(mean, 5))
            };
            lines.extend(validation.log_likelihood.map(held_out));
        } else if fit.ridge > 0.0 {
            lines.push(format!("The ridge penalty is {}", fit.ridge));
        }
        let error = monte_carlo_remark(fit.model.monte_carlo_error());
        let tested = |mean| {
            format!("The mean log-likelihood of a test row is {}{error}", significant(mean, 5))
        };
        lines.extend(self.test_log_likelihood.map(tested));
        lines
    }

    /// What each variable stands for, where that is not evident.
    fn variables(&self) -> Vec<String> {
        let define = |(var, column): (usize, &Column)| {
            let name = format!("x{}", var + 1);
            let label = column.label();
            if let Some(frame) = &self.fit.transform {
                let sign = if frame.centre[var] < 0.0 { '+' } else { '−' };
                let (centre, scale) = (frame.centre[var].abs(), frame.scale[var]);
                return Some(format!("{name} = (column {label} {sign} {centre}) / {scale}"));
            }
            let is_evident =
                column.name.as_ref().map_or(column.number == var + 1, |own| *own == name);
            (!is_evident).then(|| format!("{name} = column {label}"))
        };
        self.columns.iter().enumerate().filter_map(define).collect()
    }
}

impl Serialize for FitReport {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fit = &self.fit;
        let validated = fit.validation.and_then(|validation| validation.log_likelihood);
        let mut report = json!({
            "version": FIT_FORMAT,
            "n": fit.family.vars(),
            "degree": fit.family.degree(),
            "method": if fit.method == Method::Likelihood { "mle" } else { "score" },
            "samples": fit.samples,
            "dropped": fit.dropped,
            "columns": fit.model.columns(),
            "condition": fit.condition,
            "transform": fit.transform,
            "spread": fit.spread,
            "ridge": fit.ridge,
            "fits_data": fit.coverage.fits_data(),
            "log_likelihood": self.test_log_likelihood.or(validated),
            "monte_carlo_error": fit.model.monte_carlo_error(),
            "validation": fit.validation,
        });
        report["theta"] = by_monomial(&fit.statistics, fit.theta.iter().copied());
        if let Some(errors) = &fit.std_error {
            report["std_error"] = by_monomial(&fit.statistics, errors.iter().copied());
        }
        if let Some(exact) = &fit.exact {
            report["theta_exact"] =
                by_monomial(&fit.statistics, exact.iter().map(ToString::to_string));
        }
        if fit.needs_centre() {
            report["centred"] = json!(fit.model);
        }
        report.serialize(serializer)
    }
}

impl fmt::Display for FitReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fit = &self.fit;
        writeln!(f, "{} (estimates)", self.summary())?;
        for line in self.choices().into_iter().chain(self.variables()) {
            writeln!(f, "{line}")?;
        }
        let names: Vec<_> = fit.statistics.iter().map(ToString::to_string).collect();
        let width = names.iter().map(String::len).fold("monomial".len(), usize::max);
        let error_title = if fit.std_error.is_some() { "   std error" } else { "" };
        let exact_title = if fit.exact.is_some() { "  exact" } else { "" };
        writeln!(f, "\n{:width$}  {:>15}{error_title}{exact_title}", "monomial", "theta")?;
        for (j, name) in names.iter().enumerate() {
            write!(f, "{name:width$}  {:>15}", significant(fit.theta[j], 8))?;
            if let Some(errors) = &fit.std_error {
                write!(f, "  {:>10}", significant(errors[j], 3))?;
            }
            if let Some(exact) = &fit.exact {
                write!(f, "  {}", exact[j])?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// A model's log-density over some rows.
#[derive(Serialize)]
pub struct Evaluation {
    samples: usize,
    log_likelihood: f64,
    monte_carlo_error: Option<f64>,
}

impl Evaluation {
    /// From the log-density that `model` gave each row.
    pub fn of(log_densities: &[f64], model: &Model) -> Self {
        let samples = log_densities.len();
        let log_likelihood = log_densities.iter().sum::<f64>() / samples as f64;
        Self { samples, log_likelihood, monte_carlo_error: model.monte_carlo_error() }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mean = significant(self.log_likelihood, 6);
        let error = monte_carlo_remark(self.monte_carlo_error);
        write!(f, "The mean log-likelihood of {} rows is {mean} (an estimate){error}", self.samples)
    }
}

fn monte_carlo_remark(error: Option<f64>) -> String {
    let remark = |error| format!(", with a Monte Carlo error of about {}", significant(error, 1));
    error.map(remark).unwrap_or_default()
}
