//! Pictures of a density beside its data.

use serde::Serialize;

use crate::report::plot::{COLOURS, Colour, Mark, Plot, Scale, Series};

const DATA: Colour = COLOURS[7];
const MODEL: Colour = COLOURS[1];
/// The bins behind a curve, and behind each axis of a pair.
const CURVE_BINS: usize = 120;
const PAIR_BINS: usize = 56;
/// More dots than this would hide the lines.
const MOST_DOTS: usize = 1000;
/// The shares of the mass that the lines of a pair enclose.
const SHARES: [f64; 3] = [0.5, 0.8, 0.95];

#[derive(Serialize)]
pub(super) struct Figure {
    svg: String,
    caption: String,
}

pub(super) fn column(rows: &[f64], width: usize, var: usize) -> Vec<f64> {
    rows[var..].iter().step_by(width).copied().collect()
}

/// Equal bins that cover some values, with two empty ones at each end.
struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    fn around<'a>(values: impl Iterator<Item = &'a f64> + Clone, count: usize) -> Self {
        let least = values.clone().copied().fold(f64::INFINITY, f64::min);
        let largest = values.copied().fold(f64::NEG_INFINITY, f64::max);
        let width = if largest > least { (largest - least) / (count - 4) as f64 } else { 1.0 };
        Self { start: least - 2.0 * width, width, count }
    }

    fn of(&self, value: f64) -> usize {
        (((value - self.start) / self.width) as usize).min(self.count - 1)
    }

    /// The value at a position counted in bins, where bin k has its middle at k.
    fn value(&self, position: f64) -> f64 {
        self.start + (position + 0.5) * self.width
    }

    fn densities(&self, values: &[f64]) -> Vec<f64> {
        let mut densities = vec![0.0; self.count];
        let share = 1.0 / (values.len() as f64 * self.width);
        values.iter().for_each(|&value| densities[self.of(value)] += share);
        densities
    }
}

/// Averages each cell with its neighbours at ±`stride`. The cells at the edges are empty, so rows
/// do not run into each other.
fn smooth(cells: &[f64], stride: usize) -> Vec<f64> {
    let at = |index: usize| cells.get(index).copied().unwrap_or(0.0);
    (0..cells.len())
        .map(|k| (at(k.wrapping_sub(stride)) + 2.0 * at(k) + at(k + stride)) / 4.0)
        .collect()
}

fn series(
    label: &str,
    colour: Colour,
    mark: Mark,
    points: impl Iterator<Item = (f64, f64)>,
) -> Series {
    Series { label: label.into(), colour, mark, points: points.map(|(x, y)| (x, y, y)).collect() }
}

/// The histogram of `data` under a curve with one height for each of `bins`.
fn over_histogram(name: &str, data: &[f64], bins: &Bins, curve: Vec<f64>, label: &str) -> String {
    // The square root of the count is a usual choice.
    let steps = Bins::around(data.iter(), 4 + data.len().isqrt().clamp(4, 60));
    let step =
        |(k, height): (usize, f64)| [-0.5, 0.5].map(|side| (steps.value(k as f64 + side), height));
    let outline = steps.densities(data).into_iter().enumerate().flat_map(step);
    let curve = curve.into_iter().enumerate().map(|(k, height)| (bins.value(k as f64), height));
    let series =
        vec![series("data", DATA, Mark::Line, outline), series(label, MODEL, Mark::Line, curve)];
    Plot { x: (name, Scale::Linear), y: ("density", Scale::Linear), series }.to_svg()
}

/// One column, and the model's draws of it.
pub(super) fn marginal(name: String, data: &[f64], draws: &[f64]) -> Figure {
    let bins = Bins::around(data.iter().chain(draws), CURVE_BINS);
    let svg =
        over_histogram(&name, data, &bins, smooth(&bins.densities(draws), 1), "fitted density");
    Figure { svg, caption: format!("The data and the fitted density of {name}.") }
}

/// One column, and the density along a line in its direction, scaled to the area 1.
pub(super) fn slice(name: String, data: &[f64], log_density: impl Fn(f64) -> f64) -> Figure {
    let bins = Bins::around(data.iter(), CURVE_BINS);
    let logs: Vec<_> = (0..bins.count).map(|k| log_density(bins.value(k as f64))).collect();
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let area = logs.iter().map(|log| (log - top).exp()).sum::<f64>() * bins.width;
    let curve = logs.iter().map(|log| (log - top).exp() / area).collect();
    let svg = over_histogram(&name, data, &bins, curve, "slice of the fitted density");
    Figure { svg, caption: format!("The data and a slice of the fitted density along {name}.") }
}

/// Two columns, under level lines of the model's draws.
pub(super) fn pair(names: [String; 2], data: [Vec<f64>; 2], draws: [Vec<f64>; 2]) -> Figure {
    let [across, up] =
        [0, 1].map(|axis| Bins::around(data[axis].iter().chain(&draws[axis]), PAIR_BINS));
    let mut cells = vec![0.0; PAIR_BINS * PAIR_BINS];
    for (&x, &y) in draws[0].iter().zip(&draws[1]) {
        cells[up.of(y) * PAIR_BINS + across.of(x)] += 1.0;
    }
    let cells = smooth(&smooth(&cells, 1), PAIR_BINS);
    let ends =
        SHARES.into_iter().flat_map(|share| level_line(&cells, level_enclosing(&cells, share)));
    let dots = data[0].iter().copied().zip(data[1].iter().copied());
    let series = vec![
        series("data", DATA, Mark::Dots, dots.step_by(data[0].len().div_ceil(MOST_DOTS))),
        series(
            "fitted density",
            MODEL,
            Mark::Segments,
            ends.map(|(x, y)| (across.value(x), up.value(y))),
        ),
    ];
    let [x, y] = &names;
    let svg = Plot { x: (x, Scale::Linear), y: (y, Scale::Linear), series }.to_svg();
    Figure {
        svg,
        caption: format!("The rows, and level lines of the fitted density, for {x} and {y}."),
    }
}

/// The level above which the cells hold `share` of their sum.
fn level_enclosing(cells: &[f64], share: f64) -> f64 {
    let mut sorted = cells.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let mut missing = share * cells.iter().sum::<f64>();
    let completes = |&cell: &f64| {
        missing -= cell;
        missing <= 0.0
    };
    sorted.into_iter().find(completes).unwrap_or(0.0)
}

/// The ends of the segments of a level line, by marching squares: the line crosses an even number
/// of each square's sides, and the crossings are joined in pairs.
fn level_line(cells: &[f64], level: f64) -> Vec<(f64, f64)> {
    let height = |(x, y): (usize, usize)| cells[y * PAIR_BINS + x] - level;
    let mut ends = Vec::new();
    for (x, y) in (1..PAIR_BINS).flat_map(|x| (1..PAIR_BINS).map(move |y| (x, y))) {
        let corners = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)];
        for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
            if (height(from) < 0.0) != (height(to) < 0.0) {
                let part = height(from) / (height(from) - height(to));
                let between =
                    |from: usize, to: usize| from as f64 + part * (to as f64 - from as f64);
                ends.push((between(from.0, to.0), between(from.1, to.1)));
            }
        }
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_around_half_of_a_normal_density_is_the_right_circle() {
        let square = |x: f64, y: f64| ((x - 28.0).powi(2) + (y - 25.0).powi(2)) / 36.0;
        let cell = |k: usize| (-square((k % PAIR_BINS) as f64, (k / PAIR_BINS) as f64) / 2.0).exp();
        let cells: Vec<_> = (0..PAIR_BINS * PAIR_BINS).map(cell).collect();
        let ends = level_line(&cells, level_enclosing(&cells, 0.5));
        assert!(ends.len() > 50 && ends.len().is_multiple_of(2));
        assert!(ends.iter().all(|&(x, y)| (square(x, y) - 2.0 * 2f64.ln()).abs() < 0.05));
    }
}
