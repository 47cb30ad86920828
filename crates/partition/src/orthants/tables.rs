//! Sums over all the models at once, by eliminating the signs of a formula of small treewidth.
//!
//! A model's W lies between exp(−μ) and exp(−μ) + Var(αH)/2, and exp(−μ) is a product with one
//! factor for each clause. So its sum over the models takes one small table for each variable,
//! however many models there are. A second pass, backward, splits that sum by each sign.

use super::masses::Masses;
use super::refine::ModelBounds;
use super::shape::Shape;
use super::sides::Sides;
use super::weights::Weights;
use crate::reduction::Setting;
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::elimination::Bucket;
use orthant_numeric::number::{Interval, log_space};

/// Bounds from the tables, or `None` where the sum over the models is zero or too small for `f64`.
///
/// `buckets` eliminate the variables of `formula`, with its clauses as the terms. None is empty.
pub(crate) fn sides(
    formula: &Formula,
    buckets: &[Bucket],
    setting: &Setting,
    budget: &Budget,
) -> Result<Option<Sides>, Limit> {
    let rows: usize = buckets.iter().map(|bucket| 1 << bucket.scope.len()).sum();
    budget.check_memory(2 * rows * size_of::<Interval>())?;
    let mut weights = Weights::new(Shape::of(formula), setting)?;
    let bounds = ModelBounds::new(&weights);
    let mut factors = bounds.means.map(|means| means.map(|mean| (-mean).exp()));
    factors.iter_mut().for_each(|by_true_literals| by_true_literals[0] = Interval::ZERO);
    let mut tables = Tables { formula, buckets, factors, sums: Vec::new(), meter: budget.meter() };
    let Some(log_sum) = tables.forward()? else { return Ok(None) };

    // exp(−μ) + surplus ≤ exp(−μ)·(1 + surplus·exp(the largest μ)).
    let largest_mean = (&weights.alpha * weights.satisfied(&weights.plain)).to_interval();
    let correction = Interval::ONE + bounds.worst_surplus() * largest_mean.exp();
    let satisfying = log_space::widened(log_sum) + log_space::of(correction);
    let all = log_space::power_of_two(formula.variables());
    let violating = weights.violating()?.map(|each| each.times(&all));
    let masses = Masses::new(&weights, Some(satisfying), violating.as_slice());

    let scaled = |log: &_| log_space::ratio(log, &masses.total.upper());
    let models = scaled(&log_space::widened(log_sum)) * correction;
    let others = violating.as_ref().map_or(Interval::ZERO, |rest| scaled(&rest.log));
    let sides =
        tables.backward()?.into_iter().map(|shares| shares.map(|share| models * share + others));
    // A model's envelope is the plain well, and its mass is at most exp(μ) times that of exp(−μ).
    let envelopes = scaled(&log_space::widened(log_sum)) * largest_mean.exp();
    let spread = violating.map_or(Interval::ZERO, |rest| rest.spread);
    let drifts = [1, 2].map(|k| envelopes * weights.plain.spread.pow(k) + others * spread.pow(k));
    Ok(Some(Sides::of(masses.clone(), sides.collect(), drifts)))
}

/// An entry of a step gives signs to its variable, in bit 0, and to its scope, in the bits above.
/// A row is an entry without bit 0.
struct Tables<'a> {
    formula: &'a Formula,
    buckets: &'a [Bucket],
    /// The factor of a clause, by its false and its true literals.
    factors: [[Interval; 4]; 4],
    /// For each step and row, the sum over the variables that are gone, up to a constant factor.
    sums: Vec<Vec<Interval>>,
    meter: Meter,
}

impl Tables<'_> {
    fn sign(bucket: &Bucket, entry: usize, variable: usize) -> bool {
        let place = bucket.scope.iter().position(|&v| v == variable).map_or(0, |place| place + 1);
        entry >> place & 1 == 1
    }

    /// The row of `child` that agrees with an entry of its parent.
    fn row(&self, parent: &Bucket, entry: usize, child: usize) -> usize {
        let scope = self.buckets[child].scope.iter().enumerate();
        scope.map(|(bit, &v)| usize::from(Self::sign(parent, entry, v)) << bit).sum()
    }

    /// The product of the factors of a step's own clauses.
    fn clauses(&self, bucket: &Bucket, entry: usize) -> Interval {
        bucket.terms.iter().fold(Interval::ONE, |product, &clause| {
            let clause = &self.formula.clauses()[clause];
            let signs = clause
                .iter()
                .map(|lit| Self::sign(bucket, entry, lit.var().index()) == lit.is_positive());
            let true_literals = signs.filter(|&is_true| is_true).count();
            product * self.factors[clause.len() - true_literals][true_literals]
        })
    }

    fn child(&self, parent: &Bucket, entry: usize, child: usize) -> Interval {
        self.sums[child][self.row(parent, entry, child)]
    }

    fn spend(&mut self, bucket: &Bucket) -> Result<(), Limit> {
        self.meter.spend(
            (8 + 8 * (bucket.terms.len() + bucket.children.len()) as u64) << bucket.scope.len(),
        )
    }

    /// The logarithm of the sum.
    fn forward(&mut self) -> Result<Option<Interval>, Limit> {
        let mut log_sum = Interval::ZERO;
        for bucket in self.buckets {
            self.spend(bucket)?;
            let value = |entry| {
                let children =
                    bucket.children.iter().map(|&child| self.child(bucket, entry, child));
                children.fold(self.clauses(bucket, entry), |a, b| a * b)
            };
            let rows = 0..1 << bucket.scope.len();
            let mut sums: Vec<_> = rows.map(|row| value(2 * row) + value(2 * row + 1)).collect();
            let Some(log_scale) = rescale(&mut sums) else { return Ok(None) };
            log_sum += log_scale;
            if bucket.scope.is_empty() {
                let Some(log) = sums[0].ln() else { return Ok(None) };
                log_sum += log;
            }
            self.sums.push(sums);
        }
        Ok(Some(log_sum))
    }

    /// For each variable, the shares of the sum in which it is true and false.
    fn backward(&mut self) -> Result<Vec<[Interval; 2]>, Limit> {
        let mut shares = vec![[Interval::ZERO; 2]; self.buckets.len()];
        // For each step and row, the sum over the variables that remain, up to a constant factor.
        let mut outside = vec![vec![Interval::ONE]; self.buckets.len()];
        for (step, bucket) in self.buckets.iter().enumerate().rev() {
            self.spend(bucket)?;
            let mut above = std::mem::take(&mut outside[step]);
            rescale(&mut above);
            for &child in &bucket.children {
                outside[child] = vec![Interval::ZERO; self.sums[child].len()];
            }
            let mut by_sign = [Interval::ZERO; 2];
            for entry in 0..2 * above.len() {
                // Each child gets the product of all the others, from before it and from after it.
                let mut product = above[entry / 2] * self.clauses(bucket, entry);
                let mut before = Vec::new();
                for &child in &bucket.children {
                    before.push(product);
                    product *= self.child(bucket, entry, child);
                }
                by_sign[1 - entry % 2] += product;
                let mut after = Interval::ONE;
                for (&child, before) in bucket.children.iter().zip(before).rev() {
                    outside[child][self.row(bucket, entry, child)] += before * after;
                    after *= self.child(bucket, entry, child);
                }
            }
            let share = |part: Interval| {
                (part / (by_sign[0] + by_sign[1])).max(Interval::ZERO).min(Interval::ONE)
            };
            shares[bucket.variable] = by_sign.map(share);
        }
        Ok(shares)
    }
}

/// Divides a table by its largest lower end, and returns the logarithm of that, if it is positive.
fn rescale(table: &mut [Interval]) -> Option<Interval> {
    let scale = Interval::point(table.iter().fold(0.0, |most, value| value.lo().max(most)));
    let log = scale.ln()?;
    table.iter_mut().for_each(|value| *value = *value / scale);
    Some(log)
}
