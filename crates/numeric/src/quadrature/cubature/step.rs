//! Sums one variable out, for every grid point of its scope.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::arithmetic::Arithmetic;
use super::lanes::{LANES, fold_pairs, one_vector_at_a_time, update};
use super::plan::Plan;
use crate::budget::{Budget, Limit};
use crate::number::vectorized;

/// Rows that a thread takes at a time.
const BATCH: usize = 16;

/// The sums of one step. An entry stands for exp(shift)·value, so nothing underflows.
///
/// Shifts are multiples of 2⁻¹⁶, and add exactly. The values of column 0 are within 2⁻¹⁵ of 1.
/// Rows run over the scope with its first variable fastest.
pub(super) struct Table<R> {
    pub shifts: Vec<f64>,
    /// Column after column.
    pub values: Vec<R>,
}

/// The numbers that one step needs, rounded.
pub(super) struct Step<R> {
    /// The grid's size for each variable of the scope.
    sizes: Vec<usize>,
    log_weights: Vec<R>,
    /// Factors of the step's variable at its nodes, each with the terms that make its coefficient.
    factors: Vec<(Vec<R>, Vec<Cofactor<R>>)>,
    children: Vec<Child<R>>,
    cut: f64,
}

struct Cofactor<R> {
    coefficient: R,
    /// A place in the scope, and a factor at that variable's nodes.
    parts: Vec<(usize, Vec<R>)>,
}

struct Child<R> {
    table: Table<R>,
    /// A place in the scope, and how far one node of that variable moves in the table.
    strides: Vec<(usize, usize)>,
}

/// The terms of one sum.
pub(super) struct Row<R> {
    /// A node for each variable of the scope.
    pub point: Vec<usize>,
    /// Over exp(`shift`), and without the children's values. They are negligible outside `window`.
    pub weights: Vec<R>,
    pub window: Range<usize>,
    shift: f64,
    shifts: Vec<f64>,
    /// Where the row begins in each child's table.
    pub starts: Vec<usize>,
}

#[inline(always)]
fn quantise(x: f64) -> f64 {
    (x * 65536.0).round_ties_even() / 65536.0
}

impl<R: Clone + Send + Sync> Step<R> {
    /// `tables` are the sums of the step's children.
    pub fn new(
        arithmetic: &impl Arithmetic<Real = R>,
        plan: &Plan,
        step: usize,
        tables: Vec<Table<R>>,
    ) -> Self {
        let (bucket, density) = (&plan.buckets[step], plan.density);
        let place = |v| bucket.scope.iter().position(|&w| w == v).expect("the scope is closed");
        let at_nodes = |part: (usize, usize)| {
            plan.nodes(part.0).factors[part.1].iter().map(|x| arithmetic.round(x)).collect()
        };
        let mut cofactors: Vec<_> =
            density.axes[bucket.variable].factors.iter().map(|_| Vec::new()).collect();
        for term in bucket.terms.iter().map(|&term| &density.terms[term]) {
            let (slot, others) = term.split(bucket.variable);
            let parts = others.map(|part| (place(part.0), at_nodes(part))).collect();
            let coefficient = arithmetic.round(&term.coefficient);
            cofactors[slot].push(Cofactor { coefficient, parts });
        }
        let used = cofactors.into_iter().enumerate().filter(|(_, terms)| !terms.is_empty());
        let child = |(&child, table): (&usize, _)| {
            let strides = plan.buckets[child].scope.windows(2).scan(1, |stride, pair| {
                *stride *= plan.grids[pair[0]].len();
                Some((place(pair[1]), *stride))
            });
            Child { table, strides: strides.collect() }
        };
        let log_weights = &plan.nodes(bucket.variable).log_weights;
        Self {
            sizes: bucket.scope.iter().map(|&v| plan.grids[v].len()).collect(),
            log_weights: log_weights.iter().map(|x| arithmetic.round(x)).collect(),
            factors: used.map(|(slot, terms)| (at_nodes((bucket.variable, slot)), terms)).collect(),
            children: bucket.children.iter().zip(tables).map(child).collect(),
            cut: plan.cut,
        }
    }

    pub fn row(&self) -> Row<R> {
        Row {
            point: vec![0; self.sizes.len()],
            weights: self.log_weights.clone(),
            window: 0..0,
            shift: 0.0,
            shifts: vec![0.0; self.log_weights.len()],
            starts: vec![0; self.children.len()],
        }
    }

    /// Moves `row` to the point that has this `index` in the step's table.
    #[inline(always)]
    pub fn locate(&self, mut index: usize, row: &mut Row<R>) {
        for (node, size) in row.point.iter_mut().zip(&self.sizes) {
            (*node, index) = (index % size, index / size);
        }
    }

    /// Fills `row` for its point.
    #[inline(always)]
    pub fn weigh(&self, ar: &impl Arithmetic<Real = R>, row: &mut Row<R>) {
        let Row { point, weights, shifts, starts, .. } = row;
        weights.clone_from_slice(&self.log_weights);
        for (values, cofactors) in &self.factors {
            let mut sum = ar.lift(0.0);
            for Cofactor { coefficient, parts } in cofactors {
                let mut product = coefficient.clone();
                for (place, values) in parts {
                    product = ar.mul(&product, &values[point[*place]]);
                }
                sum = ar.add(&sum, &product);
            }
            update(
                weights,
                values,
                #[inline(always)]
                |exponent, value| ar.add(exponent, &ar.mul(&sum, value)),
            );
        }
        shifts.fill(0.0);
        for (Child { table, strides }, start) in self.children.iter().zip(starts) {
            *start = strides.iter().map(|(place, stride)| point[*place] * stride).sum();
            update(shifts, &table.shifts[*start..], |sum, shift| sum + shift);
        }
        let height = |exponent: &R, shift: &f64| ar.near(exponent) + shift;
        let higher = |a: &f64, b: &f64| if a > b { *a } else { *b };
        let top = quantise(fold_pairs((weights, shifts), f64::MIN, height, higher));
        let matters = |(exponent, shift)| height(exponent, shift) > top - self.cut;
        let from = weights.iter().zip(&*shifts).position(matters).unwrap_or(0);
        let to = weights.iter().zip(&*shifts).rposition(matters).unwrap_or(0) + 1;
        // Whole vectors are quicker than a ragged end.
        let to = (from + (to - from).next_multiple_of(LANES)).min(weights.len());
        let from = to.saturating_sub((to - from).next_multiple_of(LANES));
        update(
            &mut weights[from..to],
            &shifts[from..],
            #[inline(always)]
            |weight, shift| {
                let exponent = ar.add(weight, &ar.lift(shift - top));
                if ar.near(&exponent) > -self.cut { exponent } else { ar.lift(-self.cut) }
            },
        );
        let (vectors, rest) = weights[from..to].as_chunks_mut();
        for vector in vectors {
            ar.exp_lanes(vector);
            one_vector_at_a_time();
        }
        for weight in rest {
            *weight = ar.exp(weight);
        }
        (row.window, row.shift) = (from..to, top);
    }

    /// Multiplies `terms`, which span the window of `row`, by one column of each child.
    #[inline(always)]
    pub fn times_children(
        &self,
        ar: &impl Arithmetic<Real = R>,
        row: &Row<R>,
        choice: impl IntoIterator<Item = usize>,
        terms: &mut Vec<R>,
    ) {
        terms.clear();
        terms.extend_from_slice(&row.weights[row.window.clone()]);
        for ((Child { table, .. }, start), column) in
            self.children.iter().zip(&row.starts).zip(choice)
        {
            let values = &table.values[column * table.shifts.len() + start + row.window.start..];
            update(
                terms,
                values,
                #[inline(always)]
                |term, value| ar.mul(term, value),
            );
        }
    }

    /// The table of this step. Its moments are of the variables over their grids' reach.
    pub fn sum(
        &self,
        ar: &impl Arithmetic<Real = R>,
        plan: &Plan,
        step: usize,
        budget: &Budget,
    ) -> Result<Table<R>, Limit> {
        let (columns, grid) = (&plan.columns[step], &plan.grids[plan.buckets[step].variable]);
        let mut powers = vec![vec![ar.lift(1.0); grid.len()]];
        if columns.highest_exponent() > 0 {
            let nodes: Vec<_> = grid.nodes().map(|(x, _)| ar.round(&(x / &grid.reach))).collect();
            for k in 0..columns.highest_exponent() as usize {
                powers.push(powers[k].iter().zip(&nodes).map(|(a, b)| ar.mul(a, b)).collect());
            }
        }
        let (rows, cost) = (plan.rows(step), plan.row_cost(step) as u64);
        let (mut shifts, mut values) = (vec![0.0; rows], vec![ar.lift(0.0); rows * columns.len]);
        let batches = shifts.par_chunks_mut(BATCH).zip(values.par_chunks_mut(BATCH * columns.len));
        let scratch = || (self.row(), Vec::new(), budget.meter());
        batches.enumerate().try_for_each_init(
            scratch,
            |(row, terms, meter), (batch, entries)| {
                meter.spend(cost * entries.0.len() as u64)?;
                vectorized(
                    #[inline(always)]
                    || {
                        let entries = entries.0.iter_mut().zip(entries.1.chunks_mut(columns.len));
                        for (index, (shift, sums)) in (batch * BATCH..).zip(entries) {
                            self.locate(index, row);
                            self.weigh(ar, row);
                            for (choice, exponents) in &columns.groups {
                                self.times_children(ar, row, choice.iter().copied(), terms);
                                for (&exponent, &column) in exponents {
                                    let power = &powers[exponent as usize][row.window.clone()];
                                    sums[column] = dot(ar, terms, power);
                                }
                            }
                            *shift = row.shift + normalise(ar, sums);
                        }
                    },
                );
                Ok(())
            },
        )?;
        if columns.len > 1 {
            let column = |column| values[column..].iter().step_by(columns.len).cloned();
            values = (0..columns.len).flat_map(column).collect();
        }
        Ok(Table { shifts, values })
    }
}

#[inline(always)]
fn dot<A: Arithmetic>(ar: &A, a: &[A::Real], b: &[A::Real]) -> A::Real {
    fold_pairs(
        (a, b),
        ar.lift(0.0),
        #[inline(always)]
        |a, b| ar.mul(a, b),
        #[inline(always)]
        |a, b| ar.add(a, b),
    )
}

/// Brings the first of `sums` to 1, and returns the logarithm of the divisor.
#[inline(always)]
fn normalise<A: Arithmetic>(ar: &A, sums: &mut [A::Real]) -> f64 {
    let shift = quantise(ar.near(&sums[0]).ln());
    let scale = ar.exp(&ar.lift(-shift));
    for sum in &mut *sums {
        *sum = ar.mul(sum, &scale);
    }
    assert!((ar.near(&sums[0]) - 1.0).abs() < 1.0 / 32768.0, "the platform's logarithm is far off");
    shift
}

/// Runs every step, shows each to `keep`, and returns the tables of those with an empty scope.
pub(super) fn eliminate<A: Arithmetic>(
    arithmetic: &A,
    plan: &Plan,
    budget: &Budget,
    mut keep: impl FnMut(Step<A::Real>),
) -> Result<BTreeMap<usize, Table<A::Real>>, Limit> {
    let mut tables = BTreeMap::new();
    for (index, bucket) in plan.buckets.iter().enumerate() {
        budget.check_time()?;
        let children = bucket.children.iter().filter_map(|child| tables.remove(child)).collect();
        let step = Step::new(arithmetic, plan, index, children);
        tables.insert(index, step.sum(arithmetic, plan, index, budget)?);
        keep(step);
    }
    Ok(tables)
}
