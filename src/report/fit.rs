//! The result of `fit`.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::family::{by_monomial, significant};
use orthant_family::{Fit, Method};
use orthant_io::table::Column;

/// The version of the JSON, which `--theta-file` reads.
pub const FORMAT_VERSION: u32 = 1;

/// An estimate, with the columns that its variables stand for.
pub struct FitReport {
    /// The estimate.
    pub fit: Fit,
    columns: Vec<Column>,
}

impl FitReport {
    /// `columns` are the table's.
    pub fn new(fit: Fit, columns: &[Column]) -> Self {
        Self { fit, columns: columns.to_vec() }
    }
}

impl Serialize for FitReport {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fit = &self.fit;
        let name = |column: &Column| column.name.clone().unwrap_or(column.number.to_string());
        let mut report = json!({
            "version": FORMAT_VERSION,
            "n": fit.family.vars(),
            "degree": fit.family.degree(),
            "method": if fit.method == Method::Likelihood { "mle" } else { "score" },
            "samples": fit.samples,
            "dropped": fit.dropped,
            "columns": self.columns.iter().map(name).collect::<Vec<_>>(),
            "condition": fit.condition,
            "transform": fit.transform,
        });
        report["theta"] = by_monomial(&fit.statistics, fit.theta.iter().copied());
        if let Some(errors) = &fit.std_error {
            report["std_error"] = by_monomial(&fit.statistics, errors.iter().copied());
        }
        if let Some(exact) = &fit.exact {
            report["theta_exact"] =
                by_monomial(&fit.statistics, exact.iter().map(ToString::to_string));
        }
        report.serialize(serializer)
    }
}

impl fmt::Display for FitReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fit = &self.fit;
        let method = match fit.method {
            Method::Score => "Score matching",
            Method::ExactScore => "Score matching in rationals",
            Method::Likelihood => "Maximum likelihood",
        };
        writeln!(f, "{method}, {}, from {} samples (estimates)", fit.family, fit.samples)?;
        for (var, column) in self.columns.iter().enumerate() {
            let (name, label) = (format!("x{}", var + 1), column.label());
            if let Some(frame) = &fit.transform {
                let (centre, scale) = (frame.centre[var], frame.scale[var]);
                writeln!(f, "{name} = (column {label} − {centre}) / {scale}")?;
            } else if column.name.as_ref().map_or(column.number != var + 1, |own| *own != name) {
                writeln!(f, "{name} = column {label}")?;
            }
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
