//! A density that is fitted to data.

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use numpy::{IntoPyArray, PyReadonlyArray2, PyUntypedArrayMethods};
use orthant::family::{self, Coverage, Method, Tuning};
use orthant::io::table::Table;
use orthant::report::fit::FitReport;
use pyo3::prelude::*;

use crate::error::exception;
use crate::run::{Limits, Printed};
use crate::target::Flat;

/// The estimator's parameters. Each is a value, `auto`, or `None` for the default.
#[derive(FromPyObject)]
pub struct Choices {
    degree: String,
    method: Option<String>,
    ridge: Option<String>,
    spread: Option<String>,
    errors: bool,
    seed: u64,
}

/// `None` for `auto`.
fn number<T: FromStr>(text: &str) -> anyhow::Result<Option<T>> {
    let value = (text != "auto").then(|| text.parse());
    value.transpose().map_err(|_| anyhow!("{text} is not allowed"))
}

impl Choices {
    fn tuning(&self) -> anyhow::Result<Tuning> {
        let degree = number(&self.degree).context("degree must be odd, or 'auto'")?;
        let default = Tuning::of_degree(degree);
        let method = match self.method.as_deref() {
            None => default.method,
            Some("auto") => None,
            Some("score") => Some(Method::Score),
            Some("mle") => Some(Method::Likelihood),
            Some(other) => bail!("method must be 'score', 'mle' or 'auto', not '{other}'"),
        };
        let ridge = self.ridge.as_deref().map_or(Ok(default.ridge), number);
        let spread = self.spread.as_deref().map_or(Ok(default.spread), number);
        Ok(Tuning {
            method,
            ridge: ridge.context("ridge must be a number, or 'auto'")?,
            spread: spread.context("spread must be a number, or 'auto'")?,
            errors: self.errors,
            seed: self.seed,
            ..default
        })
    }
}

#[pyclass(frozen, module = "orthant._native")]
pub struct Model(Arc<family::Model>);

#[pymethods]
impl Model {
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        let model = serde_json::from_str(json).context("this is not a fitted model");
        Ok(Self(Arc::new(model.map_err(exception)?)))
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&*self.0).map_err(|error| exception(error.into()))?,))
    }

    /// The model, its report, and any reason to doubt it.
    #[staticmethod]
    fn fit(
        rows: PyReadonlyArray2<f64>,
        choices: Choices,
        limits: Limits,
    ) -> PyResult<(Self, Printed, Option<String>)> {
        let width = rows.shape()[1];
        // Work that is interrupted may outlive the array.
        let values = rows.as_slice()?.to_vec();
        limits.run(rows.py(), move |budget| {
            let table = Table::from_rows(&values, width);
            let fit = choices.tuning()?.fit(&table, budget)?;
            let doubt = match &fit.coverage {
                Coverage::Misses(miss) => Some(miss.to_string()),
                _ => fit.stopped.map(|limit| format!("part of the fit was stopped by {limit}")),
            };
            let model = Self(Arc::new(fit.model.clone()));
            Ok((model, Printed::new(&FitReport::new(fit, table.columns()), &[])?, doubt))
        })
    }

    fn log_density<'py>(
        &self,
        rows: PyReadonlyArray2<'py, f64>,
        limits: Limits,
    ) -> PyResult<Flat<'py>> {
        let model = self.0.clone();
        let width = rows.shape()[1];
        let values = rows.as_slice()?.to_vec();
        let logs = limits.run(rows.py(), move |budget| {
            Ok(model.log_density(&Table::from_rows(&values, width), budget)?)
        })?;
        Ok(logs.into_pyarray(rows.py()))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
        limits: Limits,
    ) -> PyResult<Flat<'py>> {
        let model = self.0.clone();
        let draws = limits.run(py, move |budget| Ok(model.sample(count, seed, budget)?))?;
        Ok(draws.into_pyarray(py))
    }
}
