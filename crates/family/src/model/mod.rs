//! A fitted density in the data's own units.

mod hamiltonian;
mod particles;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::exponent::Exponent;
use crate::frame::Frame;
use crate::member::{Family, Member};
use orthant_io::table::{Column, Table, TableError};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::quadrature::{CubatureError, GridSampler};
use particles::Particles;
pub use stored::FIT_FORMAT;
use stored::Stored;

/// The accuracies of log Z in bits, each with the steps that it is worth. Beyond a second's work,
/// three decimals are accepted, which is far below any statistical error.
const LOG_Z_ACCURACIES: [(u32, u64); 3] =
    [(30, 30_000_000), (20, 100_000_000), (10, CUBATURE_STEPS)];
/// Cubature may take a few seconds. Where it would take longer, Monte Carlo is used instead.
const CUBATURE_STEPS: u64 = 500_000_000;
/// The rows that are handled between two looks at the clock.
const BATCH_ROWS: usize = 1024;

/// Why a model cannot be evaluated or sampled.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// Neither cubature nor Monte Carlo finds Z. This is usual for a fit that misses its data.
    #[error(
        "the density cannot be normalised: it is too costly for cubature, and has a peak that \
         Monte Carlo does not reach reliably"
    )]
    OutOfReach,
    /// The rows cannot be read.
    #[error(transparent)]
    Table(TableError),
    /// The rows do not have the model's columns.
    #[error("the model has the columns {expected}, and the rows have {found}")]
    Columns {
        /// The model's columns.
        expected: String,
        /// The table's columns.
        found: String,
    },
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

impl From<TableError> for ModelError {
    fn from(error: TableError) -> Self {
        if let TableError::Stopped(limit) = error { limit.into() } else { Self::Table(error) }
    }
}

/// A member of the family together with the change of units from the data to its variables.
///
/// Its values are estimates in plain floats. Its mass and its draws come from cubature for up to
/// about four columns, and from sequential Monte Carlo beyond. It serialises, and it also deserialises from the JSON
/// that `orthant fit` prints.
///
/// ```
/// use orthant_family::{Model, Tuning};
/// use orthant_io::table::Table;
/// use orthant_numeric::budget::Budget;
///
/// let budget = Budget::unlimited();
/// let heights: Vec<f64> = (0..100).map(|k| 170.0 + 10.0 * f64::from(k).sin()).collect();
/// let tuning = Tuning { degree: Some(3), ridge: Some(0.0), ..Tuning::default() };
/// let model = tuning.fit(&Table::from_rows(&heights, 1), &budget)?.model;
///
/// let log_p = model.log_density(&Table::from_rows(&[170.0, 200.0], 1), &budget)?;
/// assert!(log_p[0] > log_p[1]);
/// assert!(model.sample(10, 1, &budget)?.iter().all(|height| (140.0..200.0).contains(height)));
/// assert_eq!(serde_json::from_str::<Model>(&serde_json::to_string(&model)?)?, model);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Model {
    exponent: Exponent,
    /// Finite, with a positive scale for each variable.
    frame: Frame,
    /// One for each variable.
    columns: Vec<String>,
    /// By cubature.
    log_z: OnceLock<f64>,
    particles: OnceLock<Particles>,
}

enum Sampler<'a> {
    Exact(GridSampler),
    Approximate(&'a Particles),
}

impl Model {
    pub(crate) fn new(exponent: Exponent, frame: Frame, columns: &[Column]) -> Self {
        let name = |column: &Column| column.name.clone().unwrap_or(column.number.to_string());
        Self {
            exponent,
            frame,
            columns: columns.iter().map(name).collect(),
            log_z: OnceLock::new(),
            particles: OnceLock::new(),
        }
    }

    /// Its family.
    pub fn family(&self) -> Family {
        self.exponent.basis().family
    }

    /// The name of each column, or its number if it had none.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The density of the model's variables, to which [`frame`](Self::frame) maps the data.
    pub fn member(&self) -> Member {
        self.exponent.member()
    }

    /// The logarithm of the normalised density at each row of `table`.
    ///
    /// If the table has the model's column names, their order does not matter. The first call
    /// integrates the density.
    pub fn log_density(&self, table: &Table, budget: &Budget) -> Result<Vec<f64>, ModelError> {
        let mut all = Vec::new();
        self.scan(table, budget, |values| {
            all.extend_from_slice(values);
            budget.check_memory(size_of_val(&all[..]))
        })?;
        Ok(all)
    }

    /// Each of the model's named columns for which `table` supplies a column of another name.
    pub fn stand_ins<'a>(&self, table: &'a Table) -> Result<Vec<(&str, &'a Column)>, ModelError> {
        let supplied = self.positions(table.columns())?.into_iter().map(|at| &table.columns()[at]);
        let differs = |(name, column): &(&str, &Column)| {
            let is_unnamed = name.parse::<usize>().is_ok();
            !is_unnamed && column.name.as_ref().is_some_and(|own| own != name)
        };
        Ok(self.columns.iter().map(String::as_str).zip(supplied).filter(differs).collect())
    }

    /// The standard error that all log-densities share, once Monte Carlo has normalised them.
    pub fn monte_carlo_error(&self) -> Option<f64> {
        let particles = self.particles.get().filter(|_| self.log_z.get().is_none());
        particles.map(|particles| particles.std_error)
    }

    /// The log-density at one row, up to a constant. It needs no integral.
    ///
    /// # Panics
    /// If `row` does not have one value for each column.
    pub fn unnormalized_log_density(&self, row: &[f64]) -> f64 {
        assert_eq!(row.len(), self.columns.len(), "a row has one value for each column");
        self.exponent.at(&self.frame.apply(row))
    }

    /// The mean of [`log_density`](Self::log_density), in memory that does not grow with the rows.
    pub fn log_likelihood(&self, table: &Table, budget: &Budget) -> Result<f64, ModelError> {
        let mut sum = 0.0;
        let mut rows = 0;
        self.scan(table, budget, |values| {
            sum += values.iter().sum::<f64>();
            rows += values.len();
            Ok(())
        })?;
        if rows == 0 { Err(TableError::Empty.into()) } else { Ok(sum / rows as f64) }
    }

    /// Draws of the model's variables with a bound on their error, if cubature is quick enough.
    pub fn exact_sampler(&self, budget: &Budget) -> Result<GridSampler, CubatureError> {
        self.member().density().sampler(&budget.with_steps(CUBATURE_STEPS))
    }

    /// `count` draws in the data's units, one row after another.
    ///
    /// They are those of [`exact_sampler`](Self::exact_sampler), or else approximate.
    pub fn sample(&self, count: usize, seed: u64, budget: &Budget) -> Result<Vec<f64>, ModelError> {
        let vars = self.family().vars();
        budget.check_memory(count.saturating_mul(vars * size_of::<f64>()))?;
        let sampler = match self.exact_sampler(budget) {
            Ok(grid) => Sampler::Exact(grid),
            Err(_) => Sampler::Approximate(self.particles(budget)?),
        };
        let mut rows = vec![0.0; count * vars];
        let mut source = Xoshiro256PlusPlus::seed_from_u64(seed);
        let with_stream = |part| (part, Xoshiro256PlusPlus::from_rng(&mut source));
        let tasks: Vec<_> = rows.chunks_mut(BATCH_ROWS * vars).map(with_stream).collect();
        tasks.into_par_iter().try_for_each(|(part, mut random)| {
            budget.check_time().map(|()| match &sampler {
                Sampler::Exact(grid) => grid.fill(&mut random, part),
                Sampler::Approximate(from) => from.fill(&self.exponent, &mut random, part),
            })
        })?;
        self.frame.undo(&mut rows);
        Ok(rows)
    }

    pub(crate) fn exponent(&self) -> &Exponent {
        &self.exponent
    }

    /// The map from the data to the model's variables.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// log ∫ exp(f) over the model's variables, by cubature.
    pub(crate) fn log_z(&self, budget: &Budget) -> Result<f64, CubatureError> {
        if let Some(&known) = self.log_z.get() {
            return Ok(known);
        }
        let density = self.member().density();
        let mut outcome = Err(CubatureError::TooCostly);
        for (bits, steps) in LOG_Z_ACCURACIES {
            outcome = outcome.or_else(|_| density.integrate(&[], bits, &budget.with_steps(steps)));
        }
        let log_z = outcome?.log_z.approximate();
        Ok(*self.log_z.get_or_init(|| log_z))
    }

    fn particles(&self, budget: &Budget) -> Result<&Particles, ModelError> {
        if let Some(known) = self.particles.get() {
            return Ok(known);
        }
        let particles = Particles::new(&self.exponent, budget)?;
        Ok(self.particles.get_or_init(|| particles))
    }

    /// Hands `visit` the log-densities of the rows, a batch at a time.
    fn scan(
        &self,
        table: &Table,
        budget: &Budget,
        mut visit: impl FnMut(&[f64]) -> Result<(), Limit>,
    ) -> Result<(), ModelError> {
        let positions = self.positions(table.columns())?;
        let log_z = match self.log_z(budget) {
            Ok(log_z) => log_z,
            Err(_) => self.particles(budget)?.log_z,
        };
        let log_mass = log_z + self.frame.log_volume();
        let log_density = |row: &[f64]| {
            let x: Vec<_> = positions.iter().map(|&position| row[position]).collect();
            self.unnormalized_log_density(&x) - log_mass
        };
        let width = table.columns().len();
        table.scan(BATCH_ROWS, |rows| {
            budget.check_time()?;
            visit(&rows.par_chunks(width).map(log_density).collect::<Vec<_>>())
        })?;
        Ok(())
    }

    /// Where each variable is among `columns`: by name, or else in order.
    fn positions(&self, columns: &[Column]) -> Result<Vec<usize>, ModelError> {
        let is_in_order = self.columns.iter().map(Some).eq(columns.iter().map(|c| c.name.as_ref()));
        let find = |name| columns.iter().position(|column| column.name.as_ref() == Some(name));
        let by_name: Vec<_> = self.columns.iter().map(find).collect();
        let none_moved = by_name.iter().enumerate().all(|(var, at)| at.is_none_or(|at| at == var));
        if is_in_order || (columns.len() == by_name.len() && none_moved) {
            return Ok((0..columns.len()).collect());
        }
        by_name.into_iter().collect::<Option<_>>().ok_or_else(|| ModelError::Columns {
            expected: self.columns.join(", "),
            found: columns.iter().map(Column::label).collect::<Vec<_>>().join(", "),
        })
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.exponent == other.exponent
            && self.frame == other.frame
            && self.columns == other.columns
    }
}

impl From<Model> for Stored {
    fn from(model: Model) -> Self {
        Self::new(&model.exponent, model.frame, model.columns)
    }
}

impl TryFrom<Stored> for Model {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let (exponent, frame, columns) = stored.validate()?;
        Ok(Self { exponent, frame, columns, log_z: OnceLock::new(), particles: OnceLock::new() })
    }
}
