//! What a fit stands to lose on a new row beyond the range of its data.
//!
//! Out there the log-density falls like a high power, so one such row can cost more than all the
//! others gain. Held-out rows show that only by luck, since they are all within the range.

use crate::model::Model;

/// The last rows of a column, from whose excesses the scale of its tail is estimated.
const LAST_ROWS: usize = 8;
/// The rows before those. The line from their mean to that of the last ones follows a curved tail.
const INNER_ROWS: usize = 16;
/// The Gauss–Laguerre rule for the mean over an exponential excess of scale 1: nodes and weights.
const EXCESSES: [(f64, f64); 3] = [(0.4158, 0.7111), (2.2943, 0.2785), (6.2899, 0.0104)];

/// Both ends of every column.
pub(super) struct Tails<'a> {
    ends: Vec<End<'a>>,
    rows: usize,
}

struct End<'a> {
    /// The most extreme row.
    row: &'a [f64],
    /// The way that the rows run there, as long as the scale of the tail.
    outward: Vec<f64>,
}

impl<'a> End<'a> {
    /// The end at the start of `rows`, which are sorted by `var`. `None` if it has no tail.
    fn new(rows: &[&'a [f64]], var: usize) -> Option<Self> {
        let (last, inner) = rows[..rows.len().min(LAST_ROWS + INNER_ROWS)].split_at(LAST_ROWS);
        let mean = |rows: &[&[f64]], var: usize| {
            rows.iter().map(|row| row[var]).sum::<f64>() / rows.len() as f64
        };
        let drift = |var| mean(last, var) - mean(inner, var);
        let factor = (mean(last, var) - inner[0][var]) / drift(var);
        let outward = (0..rows[0].len()).map(|var| factor * drift(var)).collect();
        (rows[0][var] != inner[0][var]).then_some(Self { row: rows[0], outward })
    }
}

impl<'a> Tails<'a> {
    /// There must be more than [`LAST_ROWS`] rows.
    pub fn new(rows: &'a [f64], vars: usize) -> Self {
        let mut rows = Vec::from_iter(rows.chunks(vars));
        let mut ends = Vec::new();
        for var in 0..vars {
            rows.sort_by(|a, b| a[var].total_cmp(&b[var]));
            ends.extend(End::new(&rows, var));
            rows.reverse();
            ends.extend(End::new(&rows, var));
        }
        Self { ends, rows: rows.len() }
    }

    /// The expected loss of log-density, for each new row, beyond that at the ends.
    ///
    /// A new row passes each end with probability 1/(N + 1), by an excess taken as exponential.
    pub fn risk(&self, model: &Model) -> f64 {
        let fall = |End { row, outward }: &End, excess: f64| {
            let beyond = Vec::from_iter(row.iter().zip(outward).map(|(x, out)| x + excess * out));
            (model.unnormalized_log_density(row) - model.unnormalized_log_density(&beyond)).max(0.0)
        };
        let mean_fall =
            |end| EXCESSES.iter().map(|&(excess, weight)| weight * fall(end, excess)).sum::<f64>();
        self.ends.iter().map(mean_fall).sum::<f64>() / (self.rows + 1) as f64
    }
}
