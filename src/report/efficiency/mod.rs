//! The results of `efficiency`.

mod sizes;
mod sweep;

use std::fmt;

pub use sizes::{failures, page};
pub use sweep::sweep_page;

use super::Shown;
use super::family::significant;
use super::plot::{COLOURS, Mark, Series};
use orthant_family::ScaledError;

const ESTIMATORS: [&str; 2] = ["score matching", "maximum likelihood"];
/// A bar that would reach zero, which a logarithmic axis lacks, ends at this part of its mean.
const LOWEST_BAR: f64 = 0.1;

impl fmt::Display for Shown<'_, ScaledError> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.0.mean.map_or("no estimate".into(), |mean| significant(mean, 4));
        text.extend(self.0.std_error.map(|error| format!(" ± {}", significant(error, 2))));
        text.extend((self.0.failures > 0).then(|| format!(" ({} failed)", self.0.failures)));
        f.pad(&text)
    }
}

/// Dots at one estimator's means, and bars of two standard errors to either side. Each error comes
/// with its x and the factor that it is drawn with.
fn dots_with_bars<'a>(
    estimator: usize,
    errors: impl Iterator<Item = (f64, f64, &'a ScaledError)>,
) -> [Series; 2] {
    let mut dots = Vec::new();
    let mut bars = Vec::new();
    for (x, factor, error) in errors {
        let Some(mean) = error.mean.map(|mean| mean * factor) else { continue };
        let reach = 2.0 * factor * error.std_error.unwrap_or(0.0);
        dots.push((x, mean, mean));
        bars.push((x, (mean - reach).max(LOWEST_BAR * mean), mean + reach));
    }
    let colour = COLOURS[estimator];
    [
        Series { label: String::new(), colour, mark: Mark::Bars, points: bars },
        Series { label: ESTIMATORS[estimator].into(), colour, mark: Mark::Dots, points: dots },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_reaches_two_standard_errors_to_either_side() {
        let error =
            ScaledError { mean: Some(10.0), std_error: Some(3.0), failures: 0, reason: None };
        let [bars, dots] = dots_with_bars(0, [(1.0, 0.5, &error)].into_iter());
        assert_eq!((bars.points[0], dots.points[0]), ((1.0, 2.0, 8.0), (1.0, 5.0, 5.0)));
    }
}
