//! Cuts ℝⁿ down to a product of unions of intervals that holds nearly all the mass.
//!
//! A piece of an axis goes only if it is light beside another piece for *every* position of the other
//! variables. So each loss is a share of the whole integral, whose value need not be known.

use malachite::base::num::arithmetic::traits::{Abs, Pow};
use malachite::base::num::basic::traits::{NegativeOne, One, Zero};
use rayon::prelude::*;

use super::density::Axis;
use super::joint;
use super::patch::{Patch, ln, patches};
use super::{CubatureError, Density};
use crate::budget::Meter;
use crate::number::{Interval, Rational};
use crate::quadrature::cell::Cell;

/// An axis is cut finer until it keeps more patches than this, and four for each degree.
const PATCHES: usize = 40;

/// What is kept of one axis.
pub(super) struct Support {
    /// Disjoint intervals, ascending.
    pub runs: Vec<(Rational, Rational)>,
    /// The range of the coefficient of each of the axis's factors, while the others stay in their runs.
    pub coefficients: Vec<Interval>,
    /// A bound on what was left out of the integral of any monomial asked for, over the whole mass.
    pub loss: Interval,
    /// At the end of a run, the conditional density is at most e^−depth over this.
    pub resolution: Rational,
}

/// Adjacent or not, the patches of an axis have one width.
struct Patchwork {
    patches: Vec<Patch>,
    loss: Interval,
}

/// Leaves out pieces that hold under e^−`depth` of the mass, even weighted by a monomial of `degree`.
/// With `jointly`, a search over boxes goes first.
pub(super) fn supports(
    density: &Density,
    degree: u32,
    depth: u32,
    jointly: bool,
    meter: &mut Meter,
) -> Result<Vec<Support>, CubatureError> {
    let mut radius = Rational::ONE;
    for axis in &density.axes {
        meter.spend(5_000 + 100 * axis.terms.len() as u64)?;
        for bound in tail_bounds(density, axis, degree)? {
            while !is_light_beyond(&bound, &radius, depth) {
                meter.spend(2_000)?;
                radius <<= 1u32;
            }
        }
    }
    let depth = Interval::point(depth.into());
    let whole = |axis: &Axis| vec![Cell::new(&axis.own, Rational::ZERO, radius.clone())];
    let mut cells: Vec<_> = density.axes.iter().map(whole).collect();
    if jointly && let Some(heavy) = joint::heavy_cells(density, &cells, degree, depth, meter)? {
        cells = heavy;
    }
    let loss = (-depth).exp() * Interval::point(2.0);
    let start = |(axis, cells)| Patchwork { patches: patches(axis, cells), loss };
    let mut work: Vec<_> = density.axes.iter().zip(cells).map(start).collect();
    loop {
        let hulls: Vec<_> = work.iter().map(Patchwork::hull).collect();
        let reach = hulls.iter().fold(1.0, |reach, hull| hull.magnitude().max(reach));
        if !reach.is_finite() {
            return Err(CubatureError::TooCostly);
        }
        let weight = ln(Interval::point(reach)) * Interval::point(degree.into());
        let coefficients = coefficient_ranges(density, &hulls);
        let count: usize = work.iter().map(|axis| axis.patches.len()).sum();
        meter.spend(400 * count as u64 + 20 * density.terms.len() as u64)?;
        let refine = |(work, (axis, coefficients)): (&mut Patchwork, (_, &Vec<_>))| {
            usize::from(work.refine(axis, coefficients, weight, depth))
        };
        let axes = density.axes.par_iter().zip(&coefficients);
        if work.par_iter_mut().zip(axes).with_min_len(8).map(refine).sum::<usize>() == 0 {
            return Ok(work.into_iter().zip(coefficients).map(Patchwork::finish).collect());
        }
    }
}

/// Where this variable is ±t, t ≥ 1, and no other is larger, t^`degree`·exp(p) is at most
/// exp(bound(t)) times exp(p) with the variable moved anywhere into [−1, 1]. One bound for each sign.
fn tail_bounds(
    density: &Density,
    axis: &Axis,
    degree: u32,
) -> Result<[Vec<Rational>; 2], CubatureError> {
    let middle = Cell::new(&axis.own, Rational::ZERO, Rational::ONE);
    let leading = middle.degree();
    if leading == 0 || leading % 2 == 1 || axis.own[leading] > 0 {
        return Err(CubatureError::Unconfined);
    }
    let mut excess = vec![Rational::ZERO; leading];
    excess[0] = Rational::from(middle.variation()) - &axis.own[0];
    excess[1] = Rational::from(degree) >> 1;
    for term in axis.terms.iter().map(|&term| &density.terms[term]) {
        let (mut size, mut power) = ((&term.coefficient).abs() << 1, 0);
        for factor in term.parts.iter().map(|&part| density.factor(part)) {
            size *= Rational::from(1 + factor.root.unsigned_abs()).pow(u64::from(factor.exponent));
            power += factor.exponent as usize;
        }
        *excess.get_mut(power).ok_or(CubatureError::Unconfined)? += size;
    }
    excess.push(Rational::ZERO);
    Ok([Rational::ONE, Rational::NEGATIVE_ONE].map(|side| {
        let terms = (0u64..).zip(axis.own.iter().zip(&excess));
        terms.map(|(k, (own, excess))| own * (&side).pow(k) + excess).collect()
    }))
}

/// Whether bound(`radius` + s) ≤ −`depth` − s for all s ≥ 0.
fn is_light_beyond(bound: &[Rational], radius: &Rational, depth: u32) -> bool {
    let tail = Cell::new(bound, radius.clone(), Rational::ONE);
    tail.falls_for_good() && tail.coefficient(1) <= -1 && -tail.coefficient(0) >= depth
}

fn coefficient_ranges(density: &Density, hulls: &[Interval]) -> Vec<Vec<Interval>> {
    let mut ranges: Vec<_> =
        density.axes.iter().map(|axis| vec![Interval::ZERO; axis.factors.len()]).collect();
    for term in &density.terms {
        let coefficient = Interval::from(&term.coefficient);
        for &(variable, slot) in &term.parts {
            let others = term.parts.iter().filter(|part| part.0 != variable);
            ranges[variable][slot] += others.fold(coefficient, |range, &part| {
                range * density.factor(part).range(hulls[part.0])
            });
        }
    }
    ranges
}

impl Patchwork {
    fn hull(&self) -> Interval {
        let (first, last) = (&self.patches[0].cell, &self.patches[self.patches.len() - 1].cell);
        Interval::from(&first.start()).hull(Interval::from(&last.end()))
    }

    /// Drops the light patches and halves the rest if they are few. Says whether that changed much.
    fn refine(
        &mut self,
        axis: &Axis,
        coefficients: &[Interval],
        weight: Interval,
        depth: Interval,
    ) -> bool {
        let count = self.patches.len();
        let height = |index: &usize| self.patches[*index].height(coefficients);
        let highest = (0..count).max_by(|a, b| height(a).total_cmp(&height(b)));
        let share = |(index, patch): (usize, &Patch)| {
            let strides = [1, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64].into_iter();
            let nearby = strides.flat_map(|stride| [index + stride, index.wrapping_sub(stride)]);
            let mut others = highest.into_iter().chain(nearby).filter_map(|i| self.patches.get(i));
            others.find_map(|other| patch.share_beside(other, coefficients, weight, depth))
        };
        let shares: Vec<_> = self.patches.iter().enumerate().map(share).collect();
        self.loss += shares.iter().flatten().copied().sum();
        let mut shares = shares.iter();
        self.patches.retain(|_| shares.next() == Some(&None));
        if self.patches.len() > PATCHES.max(4 * axis.own.len()) {
            return count - self.patches.len() > 2;
        }
        self.patches = patches(axis, self.patches.iter().flat_map(|p| p.cell.halves()).collect());
        true
    }

    fn finish((work, coefficients): (Self, Vec<Interval>)) -> Support {
        let mut runs: Vec<(Rational, Rational)> = Vec::new();
        for Patch { cell, .. } in &work.patches {
            match runs.last_mut() {
                Some((_, end)) if *end == cell.start() => *end = cell.end(),
                _ => runs.push((cell.start(), cell.end())),
            }
        }
        let resolution = work.patches[0].cell.radius.clone().min(Rational::ONE);
        Support { runs, coefficients, loss: work.loss, resolution }
    }
}
