//! One pass over the rows, in threads, with a result that does not depend on them.

use rayon::prelude::*;

use orthant_io::table::{Table, TableError};
use orthant_numeric::budget::{Budget, Limit};

/// The rows that one task sums: enough to outweigh the adding of its sums to the totals.
const CHUNK_ROWS: usize = 6144;
/// Very wide rows get fewer, so that a task holds at most this many values.
const CHUNK_VALUES: usize = 1 << 20;
/// The most that the tasks' own sums may take together.
const TASK_BYTES: usize = 1 << 30;
/// Several tasks for each thread even out their speeds.
const TASKS_PER_THREAD: usize = 4;
/// The products that the kernels add in one step of a budget.
const PRODUCTS_PER_STEP: usize = 256;

/// Means over all rows.
pub(super) struct Means {
    pub values: Vec<f64>,
    pub rows: u64,
    pub dropped: u64,
}

/// The means of `length` values, whose sums over a chunk of rows `sum` gives. Chunks have a fixed
/// size and are added in order. `watch` sees each one before it is summed.
pub(super) fn means(
    table: &Table,
    length: usize,
    budget: &Budget,
    mut watch: impl FnMut(&[f64]),
    sum: impl Fn(&[f64]) -> Result<Vec<f64>, Limit> + Sync,
) -> Result<Means, TableError> {
    let vars = table.columns().len();
    let chunk_rows = CHUNK_ROWS.min(CHUNK_VALUES / vars).max(1);
    let threads = rayon::current_num_threads();
    let wanted = if threads == 1 { 1 } else { TASKS_PER_THREAD * threads };
    let affordable = TASK_BYTES.min(budget.memory() / 2) / (size_of::<f64>() * length);
    let mut sums = vec![0.0; length];
    let mut rows = 0;
    let mut meter = budget.meter();
    let dropped = table.scan(wanted.min(affordable).max(1) * chunk_rows, |batch| {
        meter.spend((batch.len() / vars * length).div_ceil(PRODUCTS_PER_STEP) as u64)?;
        budget.check_time()?;
        batch.chunks(chunk_rows * vars).for_each(&mut watch);
        for part in batch.par_chunks(chunk_rows * vars).map(&sum).collect::<Vec<_>>() {
            sums.iter_mut().zip(part?).for_each(|(total, part)| *total += part);
        }
        rows += (batch.len() / vars) as u64;
        Ok(())
    })?;
    if rows == 0 {
        return Err(TableError::Empty);
    }
    sums.iter_mut().for_each(|sum| *sum /= rows as f64);
    Ok(Means { values: sums, rows, dropped })
}
