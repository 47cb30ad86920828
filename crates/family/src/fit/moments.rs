//! The streaming pass: the data's moments in a frame that suits them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::FitError;
use super::frame::{Frame, round_scale};
use super::kernel::sum_moments;
use super::plan::Plan;
use orthant_io::table::{Table, TableError};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::poly::Monomial;

/// The rows that one task sums, unless they are very wide.
const CHUNK_ROWS: usize = 6144;
const CHUNK_VALUES: usize = 1 << 20;
/// The most that the tasks' own sums may take together.
const TASK_BYTES: usize = 1 << 30;

/// Sums over all rows.
pub(super) struct Totals {
    pub sums: Vec<f64>,
    pub rows: u64,
    pub dropped: u64,
}

/// Adds up the `length` values that `sum` gives for each chunk of rows. Chunks have a fixed size
/// and are added in order, so threads do not change the result. `first` sees the first chunk early.
pub(super) fn sum_chunks<Context: Sync>(
    table: &Table,
    length: usize,
    budget: &Budget,
    first: impl Fn(&[f64]) -> Context,
    sum: impl Fn(&Context, &[f64]) -> Result<Vec<f64>, Limit> + Sync,
) -> Result<(Totals, Context), FitError> {
    let vars = table.columns().len();
    let chunk_rows = CHUNK_ROWS.min(CHUNK_VALUES / vars);
    let threads = rayon::current_num_threads();
    let tasks = if threads == 1 { 1 } else { 4 * threads };
    let tasks = tasks.min(TASK_BYTES.min(budget.memory() / 2) / (8 * length)).max(1);
    let (mut sums, mut rows, mut context) = (vec![0.0; length], 0, None);
    let mut meter = budget.meter();
    let dropped = table.scan(tasks * chunk_rows, |batch| {
        meter.spend((batch.len() / vars * length).div_ceil(256) as u64)?;
        let chunk = batch.len().min(chunk_rows * vars);
        let context = &*context.get_or_insert_with(|| first(&batch[..chunk]));
        let parts: Vec<_> = batch.par_chunks(chunk).map(|rows| sum(context, rows)).collect();
        for part in parts {
            sums.iter_mut().zip(part?).for_each(|(total, part)| *total += part);
        }
        rows += (batch.len() / vars) as u64;
        Ok(())
    })?;
    Ok((Totals { sums, rows, dropped }, context.ok_or(TableError::Empty)?))
}

/// The mean of each of a plan's monomials in y.
pub(super) struct Moments {
    pub frame: Frame,
    pub rows: u64,
    pub dropped: u64,
    means: FxHashMap<Monomial, f64>,
}

impl Moments {
    /// The frame comes from the first rows. If those prove unlike the rest, as in a sorted file,
    /// the pass is repeated in the frame that it found.
    pub fn of(table: &Table, plan: &Plan, budget: &Budget) -> Result<Self, FitError> {
        let moments = Self::pass(table, plan, budget, |rows| Frame::around(rows, plan.vars))?;
        let suits = |var| {
            let (mean, deviation) = moments.mean_and_deviation(var);
            mean.abs() <= deviation / 4.0 && (deviation == 0.0 || deviation.log2().abs() < 8.0)
        };
        if (0..plan.vars).all(suits) {
            return Ok(moments);
        }
        let mut frame = moments.standard_frame();
        frame.scale.iter_mut().for_each(|scale| *scale = round_scale(*scale));
        Self::pass(table, plan, budget, |_| frame.clone())
    }

    fn pass(
        table: &Table,
        plan: &Plan,
        budget: &Budget,
        frame: impl Fn(&[f64]) -> Frame,
    ) -> Result<Self, FitError> {
        let sum = |frame: &Frame, rows: &[f64]| Ok(sum_moments(plan, frame, rows));
        let (totals, frame) = sum_chunks(table, plan.pairs().count(), budget, frame, sum)?;
        let means = plan.moments().zip(totals.sums.iter().map(|sum| sum / totals.rows as f64));
        Ok(Self { frame, rows: totals.rows, dropped: totals.dropped, means: means.collect() })
    }

    pub fn mean(&self, monomial: &Monomial) -> f64 {
        self.means[monomial]
    }

    pub fn are_finite(&self) -> bool {
        self.means.values().all(|mean| mean.is_finite())
    }

    /// The mean and the standard deviation of one yᵢ.
    pub fn mean_and_deviation(&self, var: usize) -> (f64, f64) {
        let [mean, square] = [1, 2].map(|power| self.mean(&Monomial::power(var, power)));
        (mean, (square - mean * mean).max(0.0).sqrt())
    }

    /// The data's own means and standard deviations.
    pub fn standard_frame(&self) -> Frame {
        let Frame { centre, scale } = &self.frame;
        let own = |var| {
            let (mean, deviation) = self.mean_and_deviation(var);
            (centre[var] + scale[var] * mean, scale[var] * deviation)
        };
        let (centre, scale) = (0..centre.len()).map(own).unzip();
        Frame { centre, scale }
    }
}
