//! Confidence intervals for the moments, from exact draws.
//!
//! A draw is clipped to [−R, R], so that the empirical Bernstein inequality applies (Maurer and
//! Pontil, 2009, Theorem 4). The clipping and the sampler's total variation each add a certified
//! bias. The number of draws doubles until the intervals are narrow enough, and the error
//! probability is shared among all the intervals of all the rounds.

use crate::mean::Moments;
use crate::reduction::Setting;
use crate::sample::Sampler;
use crate::tolerance::Tolerance;
use crate::wells::{Moments as WellMoments, allowance, limit, root};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Rational, log_space};
use orthant_numeric::univariate::Univariate;

const FIRST_DRAWS: u64 = 1 << 10;
const MOST_ROUNDS: u64 = 16;
/// No round starts after this many coordinates have been drawn, which takes a few seconds.
const MOST_VALUES: u64 = 1 << 26;
/// The bias that clipping may cause, which is far below the width of any interval in reach.
const CLIPPING_BIAS: f64 = 1e-9;

/// Intervals that hold with high probability. They are not certified.
#[derive(Clone, Debug)]
pub struct Likely {
    /// For each E xᵢ.
    pub means: Vec<Enclosure>,
    /// For each E xᵢ², if that was asked for.
    pub second_moments: Option<Vec<Enclosure>>,
    /// The number of draws behind them.
    pub draws: u64,
}

impl Likely {
    /// The chance, over the random bits, that even one of the intervals misses its true value.
    pub const ERROR_PROBABILITY: f64 = 1e-6;
}

/// The intervals, unless the budget allows not even the first round. `log_total` is log(Z/Iⁿ).
pub(crate) fn intervals(
    sampler: &Sampler,
    setting: &Setting,
    log_total: &Enclosure,
    moments: Moments,
    tolerance: &Tolerance,
    seed: u64,
    budget: &Budget,
) -> Result<Likely, Limit> {
    let n = sampler.variables();
    let radius = clipping_radius(setting, n, log_total)?;
    let mut sums = vec![Sums::default(); n * moments.highest() as usize];
    // Each interval of each round errs on either side with probability at most 2·exp(−confidence).
    let tests = Interval::from(4 * MOST_ROUNDS * sums.len().max(1) as u64);
    let confidence = (tests / Interval::point(Likely::ERROR_PROBABILITY.next_down()))
        .ln()
        .expect("it is positive");

    let mut found = Err(Limit::Steps);
    let mut draws = 0;
    let mut next_round = FIRST_DRAWS;
    // The stream is ended by a limit, or by `None` once the intervals are good enough.
    let ended = sampler.stream(seed, FIRST_DRAWS << (MOST_ROUNDS - 1), budget, |batch| {
        for point in batch.chunks_exact(n) {
            let (of_values, of_squares) = sums.split_at_mut(n);
            let clipped = point.iter().map(|x| x.clamp(-radius, radius));
            of_values.iter_mut().zip(clipped.clone()).for_each(|(sums, x)| sums.add(x));
            of_squares.iter_mut().zip(clipped).for_each(|(sums, x)| sums.add(x * x));
            draws += 1;
            if draws < next_round {
                continue;
            }
            next_round *= 2;
            let interval = |(index, sums): (usize, &Sums)| {
                let radius = Interval::point(radius);
                let range = if index < n { radius + radius } else { radius.pow(2) };
                let bias = range * Interval::point(sampler.total_variation())
                    + Interval::point(CLIPPING_BIAS);
                Enclosure::from_interval(
                    sums.interval(draws, range, confidence).widen(bias.hi()),
                    53,
                )
            };
            let intervals: Vec<_> = sums.iter().enumerate().map(interval).collect();
            let is_met = intervals.iter().all(|interval| tolerance.is_met_by(interval));
            let (means, second_moments) = moments.split(intervals);
            found = Ok(Likely { means, second_moments, draws });
            if is_met || draws * n as u64 >= MOST_VALUES {
                return Err(None);
            }
        }
        Ok::<_, Option<Limit>>(())
    });
    found.map_err(|limit| ended.err().flatten().unwrap_or(limit))
}

/// An R ≥ 1 for which E[xᵢ²; |xᵢ| > R] is at most [`CLIPPING_BIAS`].
///
/// The clauses only lower the density, so that mean is at most (2I)ⁿ/Z times the same under the well.
fn clipping_radius(setting: &Setting, n: usize, log_total: &Enclosure) -> Result<f64, Limit> {
    let log_scale =
        log_space::power_of_two(n) - log_total - WellMoments::plain(setting)?.log_mass();
    let square = Univariate::from_integers(&[1, 2, 1]);
    for offset in (-4..40).map(|doublings| f64::from(doublings).exp2()) {
        let from = Rational::try_from(offset).expect("it is finite");
        let tail = setting.well().beyond(&from).integrate(2, 32, &allowance()).map_err(limit)?;
        let share = (&log_scale + &tail.log_mass).to_interval().exp();
        if (share * square.expectation(&tail.moments).to_interval()).hi() <= CLIPPING_BIAS {
            return Ok(1.0 + offset);
        }
    }
    Err(Limit::Steps)
}

/// The sum of some values, and that of their squares.
#[derive(Clone, Copy, Default)]
struct Sums {
    values: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, value: f64) {
        self.values += value;
        self.squares += value * value;
    }

    /// For `count` values within a `range` around 0: their mean ± (√(2VL/count) + 7·range·L/(3(count − 1))),
    /// where V is the sample variance and L the `confidence`.
    fn interval(self, count: u64, range: Interval, confidence: Interval) -> Interval {
        let [count, others, two, three, seven] = [count, count - 1, 2, 3, 7].map(Interval::from);
        // A mean of rounded sums errs by less than count·ε times the largest term.
        let rounding = count * Interval::point(f64::EPSILON);
        let mean = (Interval::point(self.values) / count).widen((rounding * range).hi());
        let square = (Interval::point(self.squares) / count).widen((rounding * range.pow(2)).hi());
        let variance = (square - mean.pow(2)) * count / others;
        let margin = root(two * variance * confidence / count)
            + seven * range * confidence / (three * others);
        mean.widen(margin.hi())
    }
}
