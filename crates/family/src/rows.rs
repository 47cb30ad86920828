//! A random selection of a table's rows.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use orthant_io::table::{Table, TableError};
use orthant_numeric::budget::Budget;

/// The rows between two looks at the clock.
const BATCH_ROWS: usize = 4096;

/// All rows of `table`, or `most` of them chosen uniformly in one pass (reservoir sampling).
pub fn some_rows(
    table: &Table,
    most: usize,
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Vec<f64>>, TableError> {
    let width = table.columns().len();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut kept: Vec<Vec<f64>> = Vec::new();
    let mut seen = 0;
    table.scan(BATCH_ROWS, |rows| {
        for row in rows.chunks(width) {
            seen += 1;
            if kept.len() < most {
                kept.push(row.to_vec());
            } else if let Some(replaced) = kept.get_mut(random.random_range(0..seen)) {
                replaced.copy_from_slice(row);
            }
        }
        budget.check_memory(kept.len() * width * size_of::<f64>())?;
        budget.check_time()
    })?;
    Ok(kept)
}
