//! An upper bound on all the unlisted orthants together, for an α too small to list them.
//!
//! Each violated clause costs an orthant at least a fixed factor, the clause's *weight*. So the
//! orthants together are below the *weighted count*: the sum, over all assignments, of the product
//! of the weights of the violated clauses. A tree of case splits bounds that count, with the bound
//! of `relaxation` at its leaves.

mod floats;
mod relaxation;

use std::f64::consts::LN_2;

use rustc_hash::FxHashMap;

use super::inventory::Inventory;
use super::masses::Terms;
use crate::search::{Cost, cost_of};
use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::log_space::{self, at_most, exact, power_of_two, widened};
use orthant_numeric::number::{Enclosure, Interval};
use relaxation::{Case, MOST_COST, MOST_VARIABLES, Outcome, Relaxation};

/// The cases that are bounded at a time.
const BATCH: usize = 512;
/// A forecast follows about this many of the cases at each depth.
const FORECAST_CASES: f64 = 256.0;
/// The cases below one double for every so many bits of its bound.
const BITS_PER_DOUBLING: f64 = 5.0;
/// The leaves' bounds add up to about this share of the threshold for each case of the tree.
const MEAN_SHARE_OF_THRESHOLD: f64 = 0.1;
/// The leaves' logarithms are rounded up to a multiple of one over this, and tallied.
const TALLIES_PER_BIT: f32 = 512.0;
/// A leaf that is more bits than this below the threshold is tallied as if it were not.
const NEGLIGIBLE_BITS: f32 = 12.0;
/// The widest clauses are counted at no more than this many bits. A count at milder weights also
/// bounds the unlisted orthants, and past this it does about as well or better for the same work.
const HIGHEST_COST: f64 = 14.0;

/// A weighted count that is yet to be done.
pub struct CountingPlan {
    relaxation: Relaxation,
    costs: Costs,
    /// A case is split while log₂ of its bound is above this.
    threshold: f32,
    /// The cases that the steps pay for.
    cases: f64,
}

/// A bound on the unlisted orthants of one inventory, at one α and all above it.
pub struct WeightedCount {
    costs: Costs,
    /// The logarithm of their part of the count.
    unlisted: Enclosure,
}

/// The weight of a clause of width k is 2 to the power −`self.0[k − 1]`.
#[derive(Clone, Copy)]
struct Costs([f32; 3]);

impl Costs {
    fn log_weight(self, width: usize) -> Enclosure {
        -power_of_two(1) * widened(Interval::point(self.0[width - 1].into()))
    }

    /// The logarithm of a factor by which an orthant of at least this `cost` has a smaller product
    /// of `log_weights` than of these weights. `None` if a weight is larger.
    ///
    /// If each width k has a ratio of at most exp(4ᵏρ), with ρ ≤ 0, the factor is exp(ρ·cost).
    fn log_discount(
        self,
        log_weights: &[Enclosure; 3],
        inventory: &Inventory,
        cost: Cost,
    ) -> Option<Enclosure> {
        let rate = |k: usize| (&log_weights[k - 1] - self.log_weight(k)) / exact(cost_of(k));
        let rate = inventory.shape.proper_widths().map(rate).reduce(|a, b| a.max(&b))?;
        (*rate.hi() <= 0).then(|| rate * exact(cost))
    }
}

impl CountingPlan {
    /// A count of about `steps`, whose aim is to show that the violating orthants of `terms` weigh
    /// less than the models. `None` unless the models are listed, that is still open, and the formula is small.
    pub fn new(
        formula: &Formula,
        inventory: &Inventory,
        terms: &mut Terms,
        steps: u64,
    ) -> Result<Option<Self>, Limit> {
        let log_weights = terms.weights.of_clauses()?;
        let plan = || {
            let (shape, census) = (inventory.shape, inventory.census);
            census.group_of_models().filter(|_| shape.variables <= MOST_VARIABLES)?;
            let bits = log_weights.each_ref().map(|log| -log.upper().approximate() / LN_2);
            let scale = (HIGHEST_COST / bits[shape.proper_widths().last()? - 1]).min(1.0);
            let costs = bits.map(|bits| ((bits * scale) as f32).next_down().max(0.0));
            let costs = Costs(costs.map(|cost| cost.min(MOST_COST)));
            let discount = costs.log_discount(&log_weights, inventory, census.unlisted_cost?)?;

            let models = terms.masses.satisfying.as_ref()?.lower();
            // The models are the first class.
            let shares = terms.listed[1..].iter().map(|term| log_space::ratio(&term.log, &models));
            let taken = shares.sum::<Interval>().lo();
            let log_room = (models - discount).approximate() + (1.0 - taken).ln();
            let relaxation = Relaxation::new(formula, costs.0);
            let cases = (steps / relaxation.steps_per_case()) as f64;
            let threshold = (log_room / LN_2 - (MEAN_SHARE_OF_THRESHOLD * cases).log2()) as f32;
            threshold.is_finite().then_some(Self { relaxation, costs, threshold, cases })
        };
        Ok(plan())
    }

    /// Whether the count looks like keeping to its steps.
    ///
    /// It follows a sample of the cases at each depth, in which each stands for a number of others.
    pub fn is_affordable(&self, meter: &mut Meter) -> Result<bool, Limit> {
        let mut sample = vec![Case::default()];
        let mut multiplicities = vec![1.0];
        let mut cases = 0.0;
        while !sample.is_empty() && cases <= self.cases {
            cases += multiplicities.iter().sum::<f64>();
            let outcomes = self.bound(&sample, meter)?;
            let mut open = Vec::new();
            for ((case, outcome), multiplicity) in
                sample.drain(..).zip(outcomes).zip(&multiplicities)
            {
                let promise = multiplicity * (f64::from(outcome.log) / BITS_PER_DOUBLING).exp2();
                open.extend(self.split(outcome).map(|split| (case, split, *multiplicity, promise)));
            }
            multiplicities.clear();
            let total: f64 = open.iter().map(|&(.., promise)| promise).sum();
            let mut credit = 0.5;
            for (case, variable, multiplicity, promise) in open {
                let chance = (FORECAST_CASES * promise / total).min(1.0);
                credit += chance;
                if credit >= 1.0 {
                    credit -= 1.0;
                    sample.extend(children(case, variable));
                    multiplicities.extend([multiplicity / chance; 2]);
                }
            }
        }
        Ok(cases <= self.cases)
    }

    /// Does the count. `inventory` is the one that it was planned for.
    pub fn run(&self, inventory: &Inventory, meter: &mut Meter) -> Result<WeightedCount, Limit> {
        let count = self.log_count(meter)?;
        let listed = inventory.classes.iter().map(|class| {
            let weights = class.signature.widths().map(|width| self.costs.log_weight(width));
            log_space::ratio(&weights.fold(class.log_count.clone(), |a, b| a + b), &count)
        });
        let rest = (Interval::ONE - listed.sum::<Interval>()).max(Interval::ZERO);
        Ok(WeightedCount { costs: self.costs, unlisted: at_most(&(log_space::of(rest) + count)) })
    }

    /// At least the logarithm of the weighted count.
    fn log_count(&self, meter: &mut Meter) -> Result<Enclosure, Limit> {
        let mut tallies = FxHashMap::<i64, u64>::default();
        let mut waiting = vec![Case::default()];
        while !waiting.is_empty() {
            let cases = waiting.split_off(waiting.len().saturating_sub(BATCH));
            for (&case, outcome) in cases.iter().zip(self.bound(&cases, meter)?) {
                match self.split(outcome) {
                    Some(variable) => waiting.extend(children(case, variable)),
                    None => {
                        assert!(outcome.log.is_finite(), "`max` would drop a NaN");
                        let log = outcome.log.max(self.threshold - NEGLIGIBLE_BITS);
                        *tallies.entry((log * TALLIES_PER_BIT).ceil() as i64).or_default() += 1;
                    }
                }
            }
        }
        let top = *tallies.keys().max().expect("a tree has a leaf");
        let unit = power_of_two(1) / widened(Interval::point(TALLIES_PER_BIT.into()));
        let step = unit.to_interval();
        let term = |(&place, &count): (&i64, &u64)| {
            Interval::from(count) * (-(Interval::from(top.abs_diff(place)) * step)).exp()
        };
        Ok((log_space::of(tallies.iter().map(term).sum()) + unit * exact(top)).upper())
    }

    fn bound(&self, cases: &[Case], meter: &mut Meter) -> Result<Vec<Outcome>, Limit> {
        meter.spend(cases.len() as u64 * self.relaxation.steps_per_case())?;
        Ok(self.relaxation.bound(cases))
    }

    fn split(&self, outcome: Outcome) -> Option<Var> {
        outcome.split.filter(|_| outcome.log > self.threshold)
    }
}

fn children(case: Case, variable: Var) -> [Case; 2] {
    [true, false].map(|sign| case.with_false(variable.lit(sign)))
}

impl WeightedCount {
    /// The logarithm of the unlisted orthants' mass where the clauses have these `log_weights`,
    /// unless a weight is larger than it was in the count.
    pub(super) fn log_unlisted(
        &self,
        inventory: &Inventory,
        log_weights: &[Enclosure; 3],
    ) -> Option<Enclosure> {
        let cost = inventory.census.unlisted_cost?;
        Some(&self.unlisted + self.costs.log_discount(log_weights, inventory, cost)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_cnf::{Assignment, generate};
    use orthant_numeric::budget::Budget;

    #[test]
    fn the_bound_is_above_the_sum_and_reaches_it() {
        for seed in 0..120 {
            let formula = Formula::from(&generate::mixed(9, 5 + seed % 50, 3, seed as u64));
            let costs = [[1.0, 3.5, 7.0], [2.25, 0.1, 1.5], [0.0, 60.0, 14.0]][seed % 3];
            let weight = |bits| -> f64 {
                let assignment = Assignment::from_bits(9, bits);
                let violated = formula.clauses().iter().filter(|c| !c.is_satisfied_by(&assignment));
                violated.map(|clause| f64::from(-costs[clause.len() - 1]).exp2()).product()
            };
            let log_sum = (0..512).map(weight).sum::<f64>().log2();
            let [exact, rough @ ..] = [-20.0, -2.0, 0.0, 2.0, 1e3].map(|above| {
                let relaxation = Relaxation::new(&formula, costs);
                let threshold = (log_sum + above).min(10.0) as f32;
                let plan = CountingPlan { relaxation, costs: Costs(costs), threshold, cases: 0.0 };
                plan.log_count(&mut Budget::unlimited().meter()).unwrap().approximate() / LN_2
            });
            assert!(log_sum <= exact && exact < log_sum + 0.05, "{log_sum} {exact} {formula:?}");
            assert!(rough.iter().all(|&rough| log_sum <= rough), "{formula:?}");
        }
    }
}
