//! Cuts ℝⁿ down to a product of unions of intervals that holds nearly all the mass.
//!
//! A piece of an axis goes only if it is light beside another piece for *every* position of the other
//! variables. So each loss is a share of the whole integral, whose value need not be known.

use malachite::base::num::basic::traits::{One, Zero};
use rayon::prelude::*;

use super::density::Axis;
use super::kinds::Kinds;
use super::patch::{Patch, ln, patches};
use super::{CubatureError, Density, joint, tails};
use crate::budget::Meter;
use crate::number::{Interval, Rational};
use crate::quadrature::cell::Cell;

/// An axis is cut finer until it keeps more patches than this, and four for each degree.
const PATCHES: usize = 40;

/// How the mass is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// One axis at a time.
    Axes,
    /// Over boxes first, which needs each variable alone in its kind.
    Joint,
}

/// What is kept of the axes of one kind.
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
pub(super) fn supports(
    density: &Density,
    kinds: &Kinds,
    degree: u32,
    depth: u32,
    search: Search,
    meter: &mut Meter,
) -> Result<Vec<Support>, CubatureError> {
    let radius = tails::radius(density, degree, depth, meter)?;
    let depth = Interval::point(depth.into());
    let whole =
        |axis: &&Axis| vec![Cell::new(axis.own.coefficients(), Rational::ZERO, radius.clone())];
    let mut cells: Vec<_> = kinds.axes.iter().map(whole).collect();
    if search == Search::Joint
        && let Some(heavy) = joint::heavy_cells(density, &cells, degree, depth, meter)?
    {
        cells = heavy;
    }
    let loss = (-depth).exp() * Interval::point(2.0);
    let start = |(axis, cells)| Patchwork { patches: patches(axis, cells), loss };
    let mut work: Vec<_> = kinds.axes.iter().copied().zip(cells).map(start).collect();
    loop {
        let hulls: Vec<_> = work.iter().map(Patchwork::hull).collect();
        let reach = hulls.iter().fold(1.0, |reach, hull| hull.magnitude().max(reach));
        if !reach.is_finite() {
            return Err(CubatureError::TooCostly);
        }
        let weight = ln(Interval::point(reach)) * Interval::point(degree.into());
        let coefficients = coefficient_ranges(density, kinds, &hulls);
        let count: usize = work.iter().map(|axis| axis.patches.len()).sum();
        meter.spend(400 * count as u64 + 20 * density.terms.len() as u64)?;
        let refine = |(work, (axis, coefficients)): (&mut Patchwork, (_, &Vec<_>))| {
            usize::from(work.refine(axis, coefficients, weight, depth))
        };
        let axes = kinds.axes.par_iter().copied().zip(&coefficients);
        if work.par_iter_mut().zip(axes).with_min_len(8).map(refine).sum::<usize>() == 0 {
            return Ok(work.into_iter().zip(coefficients).map(Patchwork::finish).collect());
        }
    }
}

/// For each kind and each of its factors, the range of that factor's coefficient in any member.
fn coefficient_ranges(density: &Density, kinds: &Kinds, hulls: &[Interval]) -> Vec<Vec<Interval>> {
    let on_hull = |(axis, &hull): (&&Axis, &Interval)| -> Vec<_> {
        axis.factors.iter().map(|factor| factor.range(hull)).collect()
    };
    let factors: Vec<_> = kinds.axes.iter().zip(hulls).map(on_hull).collect();
    let mut ranges: Vec<Option<Vec<Interval>>> = vec![None; kinds.axes.len()];
    for (variable, axis) in density.axes.iter().enumerate() {
        let mut own = vec![Interval::ZERO; axis.factors.len()];
        for term in axis.terms.iter().map(|&term| &density.terms[term]) {
            let (slot, others) = term.split(variable);
            let others = others.map(|(other, slot)| factors[kinds.of[other]][slot]);
            own[slot] += others.fold(Interval::from(&term.coefficient), |a, b| a * b);
        }
        let known = ranges[kinds.of[variable]].get_or_insert_with(|| own.clone());
        known.iter_mut().zip(own).for_each(|(known, own)| *known = known.hull(own));
    }
    ranges.into_iter().map(|range| range.expect("a kind has a member")).collect()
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
        if self.patches.len() > PATCHES.max(4 * axis.own.coefficients().len()) {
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
