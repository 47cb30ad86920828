//! A density with its ground truth.

use std::sync::Arc;

use anyhow::Context;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use orthant::cnf::{Cnf, Formula};
use orthant::expr::{memory_to_read, parse_polynomial};
use orthant::partition::mean::Moments;
use orthant::partition::{self, Tolerance};
use orthant::reduction::{Parameters, Setting};
use orthant::report::mean::MeanReport;
use orthant::report::subject::{Described, Energy, Subject};
use pyo3::prelude::*;

use crate::formula::{Dimacs, Variation};
use crate::run::{Limits, Printed, shared_pool};

/// Numbers, one row after another. Python gives them their shape.
pub type Flat<'py> = Bound<'py, PyArray1<f64>>;

#[pyclass(frozen, module = "orthant._native")]
pub struct Target {
    target: Arc<partition::Target>,
    described: Described,
    /// The formula as it was read, from which a pickle makes the same target.
    cnf: Option<Cnf>,
    #[pyo3(get)]
    notes: Vec<String>,
}

#[pymethods]
impl Target {
    #[staticmethod]
    fn from_cnf(
        py: Python,
        dimacs: Dimacs,
        variation: Variation,
        limits: Limits,
    ) -> PyResult<Self> {
        limits.run(py, move |budget| {
            let (cnf, notes) = dimacs.read(budget)?;
            let formula = Formula::from(&cnf);
            anyhow::ensure!(formula.variables() > 0, "{}: there is no variable", dimacs.name);
            let paper = Parameters::paper(formula.variables(), formula.clauses().len());
            let weights = variation.weights(&formula)?.or(paper);
            let setting = Setting::new(&variation.reduction()?, weights);
            let described = Described::Formula(Subject::new(&dimacs.name, &formula, &setting));
            let target = Arc::new(partition::Target::from_formula(formula, setting));
            Ok(Self { target, described, cnf: Some(cnf), notes })
        })
    }

    #[staticmethod]
    fn from_energy(py: Python, text: String, limits: Limits) -> PyResult<Self> {
        limits.run(py, move |budget| {
            budget.check_memory(memory_to_read(&text))?;
            let target = Arc::new(partition::Target::from_energy(parse_polynomial(&text)?)?);
            let energy = Energy { energy: Some(text), file: None, n: target.dim() };
            Ok(Self { target, described: Described::Energy(energy), cnf: None, notes: Vec::new() })
        })
    }

    fn __str__(&self) -> String {
        self.described.to_string()
    }

    #[getter]
    fn dim(&self) -> usize {
        self.target.dim()
    }

    fn dimacs(&self) -> Option<String> {
        self.cnf.as_ref().map(Cnf::to_string)
    }

    fn log_prob<'py>(&self, points: PyReadonlyArrayDyn<'py, f64>) -> PyResult<Flat<'py>> {
        Ok(self.evaluate(&points, partition::Target::log_prob)?.into_pyarray(points.py()))
    }

    fn log_prob_and_grad<'py>(
        &self,
        points: PyReadonlyArrayDyn<'py, f64>,
    ) -> PyResult<(Flat<'py>, Flat<'py>)> {
        let (logs, gradients) = self.evaluate(&points, partition::Target::log_prob_and_grad)?;
        Ok((logs.into_pyarray(points.py()), gradients.into_pyarray(points.py())))
    }

    /// The two ends, and why they miss the tolerance if they do.
    fn log_z(
        &self,
        py: Python,
        tolerance: String,
        limits: Limits,
    ) -> PyResult<(String, String, Option<String>)> {
        let target = self.target.clone();
        limits.run(py, move |budget| {
            let tolerance: Tolerance = tolerance.parse().context("tol")?;
            let found = target.log_z(None, &tolerance, budget)?;
            let ends = found.log_z.decimals();
            Ok((ends.lo, ends.hi, found.shortfall.map(|why| why.to_string())))
        })
    }

    fn moments(
        &self,
        py: Python,
        squares: bool,
        tolerance: String,
        seed: u64,
        limits: Limits,
    ) -> PyResult<Printed> {
        let moments = if squares { Moments::MeansAndSquares } else { Moments::Means };
        let target = self.target.clone();
        let described = self.described.clone();
        let notes = self.notes.clone();
        limits.run(py, move |budget| {
            let tolerance: Tolerance = tolerance.parse().context("tol")?;
            let found = target.moments(moments, None, &tolerance, seed, budget)?;
            Printed::new(&MeanReport::new(described, found), &notes)
        })
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        seed: u64,
        limits: Limits,
    ) -> PyResult<Flat<'py>> {
        let target = self.target.clone();
        let draws = limits.run(py, move |budget| Ok(target.sample(count, seed, budget)?))?;
        Ok(draws.into_pyarray(py))
    }
}

impl Target {
    fn evaluate<T: Send>(
        &self,
        points: &PyReadonlyArrayDyn<f64>,
        function: fn(&partition::Target, &[f64]) -> T,
    ) -> PyResult<T> {
        let values = points.as_slice()?;
        let work = || function(&self.target, values);
        // One point takes less time than waking another thread.
        if values.len() == self.target.dim() {
            return Ok(points.py().detach(work));
        }
        let pool = shared_pool()?;
        Ok(points.py().detach(|| pool.install(work)))
    }
}
