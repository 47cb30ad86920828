//! Draws a model uniformly, from small tables, for a formula of small treewidth.
//!
//! Summing out the signs one at a time gives, for each variable and all signs of its scope, the
//! chance that it is true. The signs are then drawn in the reverse order.

use rand::{Rng, RngExt};

use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::elimination::Bucket;
use orthant_numeric::number::Interval;

/// With a smaller share of a table's largest entry, the product of two entries could underflow.
const LEAST_SHARE: f64 = 1e-150;

pub(super) struct UniformModels {
    buckets: Vec<Bucket>,
    /// For each step, the chance that its variable is true in each row.
    chances: Vec<Box<[f64]>>,
}

impl UniformModels {
    /// `None` if there is no model, or the tables do not fit the range of `f64`.
    ///
    /// `buckets` eliminate the variables of `formula`, with its clauses as the terms. None is empty.
    pub fn new(
        formula: &Formula,
        buckets: Vec<Bucket>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let rows: usize = buckets.iter().map(|bucket| 1 << bucket.scope.len()).sum();
        budget.check_memory(2 * rows * size_of::<f64>())?;
        let mut meter = budget.meter();
        let mut signs = vec![false; formula.variables()];
        // For each step and row, the models over the variables that are gone, up to a constant factor.
        let mut sums: Vec<Vec<f64>> = Vec::new();
        let mut chances = Vec::new();
        for bucket in &buckets {
            meter.spend(
                ((8 + bucket.terms.len() + bucket.children.len()) as u64) << bucket.scope.len(),
            )?;
            let mut count = |row_here: usize, sign: bool| {
                signs[bucket.variable] = sign;
                (0..).zip(&bucket.scope).for_each(|(bit, &v)| signs[v] = row_here >> bit & 1 == 1);
                let holds = |&clause: &usize| {
                    let mut literals = formula.clauses()[clause].iter();
                    literals.any(|lit| signs[lit.var().index()] == lit.is_positive())
                };
                let mut below = bucket.children.iter().map(|&c| sums[c][row(&buckets[c], &signs)]);
                let own = f64::from(bucket.terms.iter().all(holds));
                below.try_fold(own, |product, factor| in_range(product * factor))
            };
            let counts = (0..1 << bucket.scope.len()).map(|r| count(r, true).zip(count(r, false)));
            let Some(counts) = counts.collect::<Option<Vec<_>>>() else { return Ok(None) };
            let largest = counts.iter().fold(0.0, |most: f64, (yes, no)| most.max(yes + no));
            let scaled = counts.iter().map(|(yes, no)| in_range((yes + no) / largest));
            let Some(scaled) = scaled.collect() else { return Ok(None) };
            sums.push(scaled);
            bucket.children.iter().for_each(|&child| sums[child] = Vec::new());
            chances.push(counts.iter().map(|(yes, no)| yes / (yes + no)).collect());
        }
        Ok(Some(Self { buckets, chances }))
    }

    /// A bound on the total variation from the uniform law.
    ///
    /// The chances of a model multiply to a constant, apart from three roundings for each variable:
    /// of a sum, of its scaling, and of the product that takes it in. So two models differ by a
    /// factor of at most exp(3nε). Each chance is then rounded and drawn to within 2ε.
    pub fn total_variation(&self) -> Interval {
        Interval::from(6 * self.buckets.len() as u64) * Interval::point(f64::EPSILON)
    }

    pub fn draw(&self, random: &mut impl Rng, signs: &mut [bool]) {
        for (bucket, chances) in self.buckets.iter().zip(&self.chances).rev() {
            signs[bucket.variable] = random.random::<f64>() < chances[row(bucket, signs)];
        }
    }
}

/// The row of a step's table for these signs.
fn row(bucket: &Bucket, signs: &[bool]) -> usize {
    (0..).zip(&bucket.scope).map(|(bit, &variable)| usize::from(signs[variable]) << bit).sum()
}

/// `None` also for 0/0, which is what a table without a model gives.
fn in_range(share: f64) -> Option<f64> {
    (share == 0.0 || share >= LEAST_SHARE).then_some(share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_cnf::generate;

    #[test]
    fn every_model_has_the_same_chance_and_nothing_else_has_any() {
        let budget = Budget::unlimited();
        for seed in 0..60 {
            let formula = Formula::from(&generate::mixed(7, 2 + seed % 14, 3, seed as u64));
            let buckets = crate::cubature::buckets(7, formula.clauses(), &budget).unwrap().unwrap();
            let found = UniformModels::new(&formula, buckets, &budget).unwrap();
            let models = Vec::from_iter(formula.models_by_enumeration());
            assert_eq!(found.is_some(), !models.is_empty());
            let Some(UniformModels { buckets, chances }) = found else { continue };
            for signs in models.iter().map(|model| model.values()) {
                let chance = |(bucket, chances): (&Bucket, &[f64])| {
                    let chance = chances[row(bucket, signs)];
                    if signs[bucket.variable] { chance } else { 1.0 - chance }
                };
                let tables = buckets.iter().zip(chances.iter().map(AsRef::as_ref));
                let chance: f64 = tables.map(chance).product();
                assert!((chance * models.len() as f64 - 1.0).abs() < 1e-12, "{formula:?}");
            }
        }
    }
}
