//! The first moments of every variable, for about twice the cost of the mass.
//!
//! Going back through the elimination, each step shares the probability of a point of its scope among
//! its own nodes, and hands its children the probabilities of their scopes.

use malachite::base::num::arithmetic::traits::Pow;

use super::arithmetic::{Arithmetic, Single};
use super::lanes::{fold_pairs, update};
use super::plan::{Plan, check_bytes};
use super::step::{Step, eliminate};
use super::{CubatureError, Density};
use crate::budget::{Budget, Limit, Meter};
use crate::elimination::Bucket;
use crate::number::{Enclosure, Interval, vectorized};
use crate::poly::Monomial;

/// A point of a scope that is less likely than this is passed over.
const NEGLIGIBLE: f64 = 1e-40;
/// Carrying each monomial forward takes time and memory that grow as the square of their number.
const MOST_CARRIED: usize = 1_000;

impl Density {
    /// Encloses each E xᵢ, then each E xᵢ², and so on up to the power `highest`. This is what
    /// [`Self::integrate`] would give, but in time linear in the number of variables as long as
    /// `f64` is precise enough.
    pub fn moments(
        &self,
        highest: u32,
        bits: u32,
        budget: &Budget,
    ) -> Result<Vec<Enclosure>, CubatureError> {
        let powers = || (1..=highest).flat_map(|k| (0..self.variables()).map(move |v| (v, k)));
        let monomials: Vec<_> = powers().map(|(v, k)| Monomial::power(v, k)).collect();
        // The error of a plan holds for all monomials up to the degree of its own.
        let plan = Plan::new(self, &monomials[monomials.len().saturating_sub(1)..], bits, budget)?;
        let drift = drift(&plan);
        if drift.hi() > (-3.0 - f64::from(bits)).exp2()
            || check_bytes(plan.bytes_of_all_steps(32.0), budget).is_err()
        {
            if monomials.len() > MOST_CARRIED {
                return Err(CubatureError::TooCostly);
            }
            return Ok(self.integrate(&monomials, bits, budget)?.moments);
        }
        let error = plan.error(Single::BITS)?;
        let computed_over_true = Interval::ONE.widen(error);
        let scaled = scaled_moments(&plan, highest, budget)?;
        let enclose = |(variable, k): (usize, u32)| {
            let moment = Interval::point(scaled[variable][k as usize - 1]);
            let moment = moment.widen(drift.hi()) * computed_over_true;
            let reach = Interval::from(&plan.grids[variable].reach).pow(k.into());
            Enclosure::from_interval(moment.widen(error) * reach, Single::BITS)
        };
        Ok(powers().map(enclose).collect())
    }
}

/// How far a mean, over its reach, may be from that of the terms that the way forward summed.
///
/// A probability passes through the forward roundings once more, since each step divides by a sum that
/// its table holds rounded. It also goes through one addition for each row, and two for each node.
fn drift(plan: &Plan) -> Interval {
    let count = |(step, bucket): (usize, &Bucket)| {
        Interval::from(plan.rows(step) as u64)
            + Interval::from(2 * plan.grids[bucket.variable].len() as u64 + 8)
    };
    let additions: Interval = plan.buckets.iter().enumerate().map(count).sum();
    // Twice the unit covers the products of errors, underflow, and the rows that are passed over.
    (plan.roundings + additions) * Interval::point(f64::EPSILON)
}

/// For each variable over the reach of its grid, the means of its powers from 1 to `highest`.
fn scaled_moments(plan: &Plan, highest: u32, budget: &Budget) -> Result<Vec<Vec<f64>>, Limit> {
    let mut steps = Vec::new();
    eliminate(&Single, plan, budget, |step| steps.push(step))?;
    let mut moments = vec![Vec::new(); steps.len()];
    let mut powers_of_kind = vec![None; plan.kinds.axes.len()];
    let mut meter = budget.meter();
    let mut chances = vec![vec![1.0]; steps.len()];
    while let Some(step) = steps.pop() {
        let (bucket, own) = (&plan.buckets[steps.len()], std::mem::take(&mut chances[steps.len()]));
        let mut below: Vec<_> = bucket.children.iter().map(|&c| vec![0.0; plan.rows(c)]).collect();
        let nodes = vectorized(
            #[inline(always)]
            || share_out(&step, &own, &mut below, &mut meter),
        )?;
        bucket.children.iter().zip(below).for_each(|(&child, table)| chances[child] = table);
        let grid = &plan.grids[bucket.variable];
        let power = |k: u32| -> Vec<f64> {
            grid.nodes().map(|(x, _)| Single.round(&(x / &grid.reach).pow(u64::from(k)))).collect()
        };
        let powers = powers_of_kind[plan.kinds.of[bucket.variable]]
            .get_or_insert_with(|| Vec::from_iter((1..=highest).map(power)));
        let mean = |power: &Vec<f64>| power.iter().zip(&nodes).map(|(x, chance)| x * chance).sum();
        moments[bucket.variable] = powers.iter().map(mean).collect();
    }
    Ok(moments)
}

/// From the `chances` of the step's rows, returns those of its nodes and adds up those `below` it.
#[inline(always)]
fn share_out(
    step: &Step<f64>,
    chances: &[f64],
    below: &mut [Vec<f64>],
    meter: &mut Meter,
) -> Result<Vec<f64>, Limit> {
    let (mut row, mut terms) = (step.row(), Vec::new());
    let mut nodes = vec![0.0; row.weights.len()];
    for (index, &chance) in chances.iter().enumerate().filter(|row| *row.1 > NEGLIGIBLE) {
        meter.spend(1)?;
        step.locate(index, &mut row);
        step.weigh(&Single, &mut row);
        step.times_children(&Single, &row, std::iter::repeat(0), &mut terms);
        let share = chance / fold_pairs((&terms, &terms), 0.0, |term, _| *term, |a, b| a + b);
        update(&mut nodes[row.window.clone()], &terms, |sum, term| sum + share * term);
        for (table, start) in below.iter_mut().zip(&row.starts) {
            update(&mut table[*start..][row.window.clone()], &terms, |sum, term| {
                sum + share * term
            });
        }
    }
    Ok(nodes)
}
