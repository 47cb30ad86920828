//! Exact draws of one variable given the others, by rejection.
//!
//! On the cell around each node, p is a polynomial in s ∈ [−1, 1]. Its constant term plus the absolute
//! values of its other coefficients is the envelope there.

use std::sync::Arc;

use rand::{Rng, RngExt};

use super::arithmetic::{Arithmetic, Single};
use super::density::Axis;
use super::factor::Factor;
use super::lanes::{LANES, fold_pairs, update};
use super::plan::Plan;
use crate::budget::{Budget, Limit};
use crate::number::{Integer, Interval, Rational, exp_near};
use crate::quadrature::cell::Cell;

pub(super) struct Conditional {
    pub cells: Arc<Cells>,
    /// For each factor of the variable, the terms that make its coefficient.
    cofactors: Vec<Vec<Cofactor>>,
}

/// The cells around the nodes, for one kind of variable.
pub(super) struct Cells {
    /// The centre and the radius of each.
    pub places: Vec<(f64, f64)>,
    own: Forms,
    factors: Vec<Forms>,
}

/// A coefficient, and factors of the other variables.
type Cofactor = (f64, Vec<(usize, Factor)>);

/// A polynomial on every cell.
struct Forms {
    values: Vec<f64>,
    slopes: Vec<f64>,
    /// The sum of the absolute coefficients from s² on.
    bends: Vec<f64>,
    coefficients: Vec<Vec<f64>>,
}

#[derive(Default)]
pub(super) struct Scratch {
    coefficients: Vec<f64>,
    slopes: Vec<f64>,
    bends: Vec<f64>,
    weights: Vec<f64>,
}

impl Forms {
    fn new(forms: impl Iterator<Item = Vec<Interval>>) -> Self {
        let coefficients: Vec<Vec<_>> =
            forms.map(|form| form.into_iter().map(Interval::mid).collect()).collect();
        let each = |f: fn(&Vec<f64>) -> f64| padded(coefficients.iter().map(f), 0.0);
        Self {
            values: each(|form| form[0]),
            slopes: each(|form| form[1]),
            bends: each(|form| form[2..].iter().map(|c| c.abs()).sum()),
            coefficients,
        }
    }

    #[inline(always)]
    fn change(&self, cell: usize, s: f64) -> f64 {
        self.coefficients[cell][1..].iter().rfold(0.0, |sum, c| (sum + c) * s)
    }
}

/// `values`, filled up to whole vectors.
fn padded(values: impl ExactSizeIterator<Item = f64>, filler: f64) -> Vec<f64> {
    let len = values.len().next_multiple_of(LANES);
    values.chain(std::iter::repeat(filler)).take(len).collect()
}

/// An index drawn in proportion to `weights`.
#[inline(always)]
pub(super) fn choose(random: &mut impl Rng, weights: &[f64]) -> usize {
    let total = fold_pairs((weights, weights), 0.0, |weight, _| *weight, |a, b| a + b);
    let (mut rest, mut index) = (total * random.random::<f64>(), 0);
    for [a, b, c, d, e, f, g, h] in weights[..weights.len() - 1].as_chunks().0 {
        let block = ((a + b) + (c + d)) + ((e + f) + (g + h));
        if rest < block {
            break;
        }
        (rest, index) = (rest - block, index + 8);
    }
    while index + 1 < weights.len() && rest >= weights[index] {
        (rest, index) = (rest - weights[index], index + 1);
    }
    index
}

impl Cells {
    fn new(plan: &Plan, variable: usize) -> Self {
        let axis = &plan.density.axes[variable];
        let cell = |(x, step): (_, &Rational)| Cell::new(axis.own.coefficients(), x, step >> 1u32);
        let cells: Vec<_> = plan.grids[variable].nodes().map(cell).collect();
        let places: Vec<_> =
            cells.iter().map(|c| (Interval::from(&c.centre), Interval::from(&c.radius))).collect();
        let mut own = Forms::new(cells.iter().map(|cell| cell.form(&Integer::from(0))));
        let log_weights = &plan.nodes(variable).log_weights;
        own.values = padded(log_weights.iter().map(|x| Single.round(x)), -1e300);
        let forms = |f: &Factor| Forms::new(places.iter().map(|&(x, radius)| f.form(x, radius)));
        Self {
            factors: axis.factors.iter().map(forms).collect(),
            places: cells
                .iter()
                .map(|c| (Single.round(&c.centre), Single.round(&c.radius)))
                .collect(),
            own,
        }
    }
}

impl Conditional {
    /// One for each variable.
    pub fn all(plan: &Plan, budget: &Budget) -> Result<Vec<Self>, Limit> {
        let density = plan.density;
        let mut of_kind = vec![None; plan.kinds.axes.len()];
        let conditional = |(variable, axis): (usize, &Axis)| {
            budget.check_time()?;
            let cells = &mut of_kind[plan.kinds.of[variable]];
            let cells = cells.get_or_insert_with(|| Arc::new(Cells::new(plan, variable))).clone();
            let mut cofactors = vec![Vec::new(); axis.factors.len()];
            for term in axis.terms.iter().map(|&term| &density.terms[term]) {
                let (slot, others) = term.split(variable);
                let others = others.map(|part| (part.0, density.factor(part).clone())).collect();
                cofactors[slot].push((Single.round(&term.coefficient), others));
            }
            Ok(Self { cells, cofactors })
        };
        density.axes.iter().enumerate().map(conditional).collect()
    }

    /// A new value of the variable, given the others in `point`.
    #[inline(always)]
    pub fn draw(&self, random: &mut impl Rng, point: &[f64], scratch: &mut Scratch) -> f64 {
        let Scratch { coefficients, slopes, bends, weights } = scratch;
        let Cells { places, own, factors } = &*self.cells;
        coefficients.clear();
        weights.clone_from(&own.values);
        slopes.clone_from(&own.slopes);
        bends.clone_from(&own.bends);
        for (forms, cofactors) in factors.iter().zip(&self.cofactors) {
            let at = |(v, factor): &(usize, Factor)| factor.approximate(point[*v]);
            let term = |(c, others): &Cofactor| c * others.iter().map(at).product::<f64>();
            let c: f64 = cofactors.iter().map(term).sum();
            add_multiple(weights, c, &forms.values);
            add_multiple(slopes, c, &forms.slopes);
            add_multiple(bends, c.abs(), &forms.bends);
            coefficients.push(c);
        }
        update(bends, slopes, |bend, slope| bend + slope.abs());
        update(weights, bends, |weight, bend| weight + bend);
        let higher = |a: &f64, b: &f64| if a > b { *a } else { *b };
        let top = fold_pairs((weights, weights), f64::MIN, |weight, _| *weight, higher);
        update(
            weights,
            bends,
            #[inline(always)]
            |weight, _| exp_near(higher(&(weight - top), &-600.0)),
        );
        let weights = &weights[..places.len()];
        loop {
            let (cell, s) = (choose(random, weights), random.random_range(-1.0..1.0));
            let shared = factors.iter().zip(&*coefficients).map(|(f, c)| c * f.change(cell, s));
            let shortfall = bends[cell] - own.change(cell, s) - shared.sum::<f64>();
            if random.sample::<f64, _>(rand_distr::Exp1) >= shortfall {
                return places[cell].0 + places[cell].1 * s;
            }
        }
    }
}

#[inline(always)]
fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    update(sums, values, |sum, value| sum + factor * value);
}
