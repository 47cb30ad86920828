//! The mean of every variable, for about twice the cost of the mass.
//!
//! Going back through the elimination, each step shares the probability of a point of its scope among
//! its own nodes, and hands its children the probabilities of their scopes.

use super::arithmetic::{Arithmetic, Single};
use super::lanes::{fold_pairs, update};
use super::order::Bucket;
use super::plan::{Plan, check_bytes};
use super::step::{Step, eliminate};
use super::{CubatureError, Density};
use crate::budget::{Budget, Limit, Meter};
use crate::number::{Enclosure, Interval, Rational, vectorized};
use crate::poly::Monomial;

/// A point of a scope that is less likely than this is passed over.
const NEGLIGIBLE: f64 = 1e-40;

impl Density {
    /// Encloses each E xᵢ as [`Self::integrate`] would, but in time linear in the number of variables
    /// as long as `f64` is precise enough.
    pub fn means(&self, bits: u32, budget: &Budget) -> Result<Vec<Enclosure>, CubatureError> {
        let monomials: Vec<_> = (0..self.variables()).map(|v| Monomial::power(v, 1)).collect();
        let first = &monomials[..monomials.len().min(1)];
        let plan = Plan::new(self, first, bits, budget)?;
        let drift = drift(&plan);
        if drift.hi() > (-3.0 - f64::from(bits)).exp2()
            || check_bytes(32.0 * plan.all_rows(), budget).is_err()
        {
            return Ok(self.integrate(&monomials, bits, budget)?.moments);
        }
        let error = plan.error(Single::BITS)?;
        let computed_over_true = Interval::ONE.widen(error);
        let enclose = |(mean, variable): (f64, usize)| {
            let mean = Interval::point(mean).widen(drift.hi()) * computed_over_true;
            let reach = Interval::from(&plan.grids[variable].reach);
            Enclosure::from_interval(mean.widen(error) * reach, Single::BITS)
        };
        Ok(scaled_means(&plan, budget)?.into_iter().zip(0..).map(enclose).collect())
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

/// By variable, and over the reach of its grid.
fn scaled_means(plan: &Plan, budget: &Budget) -> Result<Vec<f64>, Limit> {
    let mut steps = Vec::new();
    eliminate(&Single, plan, budget, |step| steps.push(step))?;
    let (mut means, mut meter) = (vec![0.0; steps.len()], budget.meter());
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
        let term =
            |((x, _), chance): ((Rational, _), f64)| Single.round(&(x / &grid.reach)) * chance;
        means[bucket.variable] = grid.nodes().zip(nodes).map(term).sum();
    }
    Ok(means)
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
