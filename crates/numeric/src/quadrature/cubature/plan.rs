//! Everything that is settled before the sums: the order, the grids, the cost and the errors.

use std::f64::consts::LN_2;
use std::sync::Arc;

use rayon::prelude::*;

use super::arithmetic::{Double, Single};
use super::columns::Columns;
use super::domain::{Search, supports};
use super::grid::Grid;
use super::kinds::Kinds;
use super::{CubatureError, Density, joint};
use crate::budget::Budget;
use crate::elimination::Bucket;
use crate::number::{Integer, Interval, Rational};
use crate::poly::Monomial;

/// A plan that takes more steps than this is worth a joint search for the mass.
const WORTH_A_SEARCH: u64 = 10_000_000;

/// Past these, a sum is refused whatever the budget.
const MOST_STEPS: u64 = 10_000_000_000;
const MOST_BYTES: f64 = 4e9;
const MOST_CHILDREN: usize = 1 << 16;
const MOST_DEGREE: u32 = 256;

/// What the patches and the exact values at the nodes take for one kind of variable.
const BYTES_PER_KIND: usize = 30_000;

/// The sum of the sizes of all exponents stays below this, so that shifts add exactly.
const LARGEST_EXPONENT: f64 = (1u64 << 34) as f64;

pub(super) struct Plan<'a> {
    pub density: &'a Density,
    pub buckets: Vec<Bucket>,
    /// By step.
    pub columns: Vec<Columns>,
    pub kinds: Kinds<'a>,
    /// By variable.
    pub grids: Vec<Arc<Grid>>,
    /// By kind.
    nodes: Vec<Nodes>,
    /// What was taken out of the `log_weights`, in all.
    pub log_scale: Integer,
    /// A term of a sum counts as no less than e^−`cut` of the largest.
    pub cut: f64,
    /// The bits that the arithmetic needs.
    pub precision: u64,
    /// All rounding errors together, in units of the arithmetic.
    pub roundings: Interval,
}

/// Exact values at the nodes of one grid.
pub(super) struct Nodes {
    pub log_weights: Vec<Rational>,
    /// For each factor of the axis.
    pub factors: Vec<Vec<Rational>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        density: &'a Density,
        monomials: &[Monomial],
        bits: u32,
        budget: &Budget,
    ) -> Result<Self, CubatureError> {
        let bits = bits.clamp(Density::FEWEST_BITS, Density::MOST_BITS);
        let plan = |search, budget| Self::with_search(density, monomials, bits, search, budget);
        if !(2..=joint::MOST_VARIABLES).contains(&density.variables()) {
            return plan(Search::Axes, budget);
        }
        let quick = budget.with_steps(WORTH_A_SEARCH);
        plan(Search::Axes, &quick).or_else(|_| plan(Search::Joint, budget))
    }

    fn with_search(
        density: &'a Density,
        monomials: &[Monomial],
        bits: u32,
        search: Search,
        budget: &Budget,
    ) -> Result<Self, CubatureError> {
        let bytes = Density::bytes(density.variables(), density.terms.len());
        budget.check_memory(bytes)?;
        budget.check_time()?;
        let buckets = density.buckets().ok_or(CubatureError::TooCostly)?;
        let kinds = match search {
            Search::Axes => Kinds::shared(density),
            Search::Joint => Kinds::separate(density),
        };
        budget.check_memory(bytes + BYTES_PER_KIND * kinds.axes.len())?;

        let degree = monomials.iter().map(Monomial::degree).max().unwrap_or(0);
        if degree > MOST_DEGREE || buckets.iter().any(|step| step.children.len() > MOST_CHILDREN) {
            return Err(CubatureError::TooCostly);
        }
        let shares = 128.0 * density.variables().max(1) as f64;
        let depth = (f64::from(bits) * LN_2 + shares.ln()).ceil() as u32;
        let supports = supports(density, &kinds, degree, depth, search, &mut budget.meter())?;
        let grids = kinds.axes.par_iter().with_min_len(8).zip(&supports).map(|(axis, support)| {
            budget.check_time()?;
            Grid::new(axis, support, depth).map(Arc::new)
        });
        let grids = grids.collect::<Result<Vec<_>, _>>()?;
        let mut plan = Self {
            density,
            columns: Columns::of_each(&buckets, monomials),
            buckets,
            grids: kinds.of.iter().map(|&kind| grids[kind].clone()).collect(),
            kinds,
            nodes: Vec::new(),
            log_scale: Integer::from(0),
            cut: f64::from(depth) + 20.0,
            precision: u64::from(bits),
            roundings: Interval::ZERO,
        };
        plan.check_cost(budget)?;
        let nodes = plan.kinds.axes.par_iter().with_min_len(8).zip(&grids).map(|(axis, grid)| {
            budget.check_time()?;
            let (top, log_weights) = grid.log_weights(&axis.own, u64::from(bits) + 192);
            let factors = axis.factors.iter().map(|factor| grid.values(factor)).collect();
            Ok((top, Nodes { log_weights, factors }))
        });
        let (tops, nodes): (Vec<_>, _) = nodes.collect::<Result<_, CubatureError>>()?;
        plan.log_scale = plan.kinds.of.iter().map(|&kind| &tops[kind]).sum();
        plan.nodes = nodes;
        plan.roundings = plan.roundings()?;
        plan.precision += plan.roundings.hi().log2().ceil() as u64 + 2;
        plan.check_cost(budget)?;
        Ok(plan)
    }

    pub fn nodes(&self, variable: usize) -> &Nodes {
        &self.nodes[self.kinds.of[variable]]
    }

    /// The entries of a step's table.
    pub fn rows(&self, step: usize) -> usize {
        let sizes = self.buckets[step].scope.iter().map(|&v| self.grids[v].len());
        sizes.fold(1, usize::saturating_mul)
    }

    /// The memory that keeping every step takes, at `bytes_per_row` in its table.
    pub fn bytes_of_all_steps(&self, bytes_per_row: f64) -> f64 {
        let of_step = |(step, bucket): (usize, &Bucket)| {
            let parts: usize =
                bucket.terms.iter().map(|&t| self.density.terms[t].parts.len()).sum();
            let values_at_nodes = self.grids[bucket.variable].len() * (3 + parts);
            bytes_per_row * self.rows(step) as f64 + 8.0 * values_at_nodes as f64
        };
        let plan = Density::bytes(self.density.variables(), self.density.terms.len())
            + 2 * BYTES_PER_KIND * self.kinds.axes.len();
        plan as f64 + self.buckets.iter().enumerate().map(of_step).sum::<f64>()
    }

    /// The steps of the budget that one entry takes.
    pub fn row_cost(&self, step: usize) -> f64 {
        let (bucket, columns) = (&self.buckets[step], &self.columns[step]);
        let factors = self.density.axes[bucket.variable].factors.len();
        let products = factors + columns.len + columns.groups.len() * bucket.children.len();
        let (exp, product) = match self.precision {
            0..=Single::BITS => (0.08, 0.01),
            54..=Double::BITS => (1.5, 0.15),
            _ => (150.0, 20.0),
        };
        let nodes = self.grids[bucket.variable].len() + 30;
        nodes as f64 * (exp + product * products as f64)
    }

    fn check_cost(&self, budget: &Budget) -> Result<(), CubatureError> {
        let steps = 0..self.buckets.len();
        let work: f64 =
            steps.clone().map(|step| self.rows(step) as f64 * self.row_cost(step)).sum();
        let entry = self.precision.div_ceil(Single::BITS).pow(2).min(8) as f64 * 8.0;
        let table = |step| self.rows(step) as f64 * (8.0 + entry * self.columns[step].len as f64);
        let with_children = |step: usize| {
            2.0 * table(step) + self.buckets[step].children.iter().map(|&c| table(c)).sum::<f64>()
        };
        let bytes = steps.map(with_children).fold(0.0, f64::max);
        if work > budget.steps().min(MOST_STEPS) as f64 {
            return Err(CubatureError::TooCostly);
        }
        check_bytes(bytes, budget)
    }

    /// Counts, for each step, the roundings that one term of its sums passes through. Those in its
    /// exponent count with the size of the exponent. The floors under the sizes cover underflow.
    fn roundings(&self) -> Result<Interval, CubatureError> {
        let count = |count: usize| Interval::from(count as u64);
        let largest = |values: &Vec<Rational>| {
            values.iter().fold(Interval::ONE, |most, value| most.max(Interval::from(value).abs()))
        };
        let of_kind = |nodes: &Nodes| {
            (largest(&nodes.log_weights), Vec::from_iter(nodes.factors.iter().map(largest)))
        };
        let (own_sizes, factor_sizes): (Vec<_>, Vec<_>) = self.nodes.iter().map(of_kind).unzip();
        let (mut roundings, mut sizes) = (Interval::ONE, Interval::ZERO);
        for (bucket, columns) in self.buckets.iter().zip(&self.columns) {
            let mut size = own_sizes[self.kinds.of[bucket.variable]] + Interval::ONE;
            for term in bucket.terms.iter().map(|&term| &self.density.terms[term]) {
                let floor = Interval::from(&term.coefficient).abs().max(Interval::point(1e-60));
                size += term
                    .parts
                    .iter()
                    .fold(floor, |size, &part| size * factor_sizes[self.kinds.of[part.0]][part.1]);
            }
            let widest = bucket.terms.iter().map(|&t| self.density.terms[t].parts.len()).max();
            let in_exponent = 2 * widest.unwrap_or(0) + bucket.terms.len() + 5;
            let in_sum = bucket.children.len() + 2 * columns.highest_exponent() as usize;
            roundings += size * count(in_exponent)
                + Interval::point(self.cut) * count(8)
                + count(in_sum + self.grids[bucket.variable].len() + 64);
            sizes += size + count(32);
        }
        if sizes.hi() > LARGEST_EXPONENT {
            return Err(CubatureError::TooSteep);
        }
        Ok(roundings)
    }

    /// A bound η such that the computed integral of each xᵃ errs by at most η·reachᵃ times the mass.
    pub fn error(&self, precision: u64) -> Result<f64, CubatureError> {
        let unit = Interval::point(0.5).pow(precision);
        let cut_off = |bucket: &Bucket| {
            let drift = 2.0 + bucket.children.len().div_ceil(1 << 13) as f64;
            Interval::from(self.grids[bucket.variable].len() as u64)
                * Interval::point(drift - self.cut).exp()
        };
        let sum = self.roundings * unit * Interval::point(1.05)
            + self.buckets.iter().map(cut_off).sum()
            + self.grids.iter().map(|grid| grid.error).sum();
        // eˣ − 1 ≤ x/(1 − x)
        let error = (sum / (Interval::ONE - sum)).hi();
        if sum.hi() < 0.25 { Ok(error) } else { Err(CubatureError::TooSteep) }
    }
}

pub(super) fn check_bytes(bytes: f64, budget: &Budget) -> Result<(), CubatureError> {
    if bytes > MOST_BYTES {
        return Err(CubatureError::TooCostly);
    }
    Ok(budget.check_memory(bytes as usize)?)
}
