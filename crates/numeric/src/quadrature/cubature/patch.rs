//! One interval of one axis, and the comparison of its mass with another's.

use super::density::Axis;
use crate::number::Interval;
use crate::quadrature::cell::Cell;

/// The Taylor forms of an axis's own terms, less a constant, and of its factors on one interval.
pub(super) struct Patch {
    pub cell: Cell,
    pub own: Vec<Interval>,
    pub factors: Vec<Vec<Interval>>,
}

/// The cells must have one width. Their patches share one constant.
pub(super) fn patches(axis: &Axis, cells: Vec<Cell>) -> Vec<Patch> {
    let top = cells.iter().map(Cell::ceiling).max().unwrap_or_default();
    let radius = Interval::from(&cells[0].radius);
    let patch = |cell: Cell| {
        let centre = Interval::from(&cell.centre);
        let factors = axis.factors.iter().map(|factor| factor.form(centre, radius)).collect();
        Patch { own: cell.form(&top), factors, cell }
    };
    cells.into_iter().map(patch).collect()
}

pub(super) fn ln(positive: Interval) -> Interval {
    positive.ln().unwrap_or(Interval::WHOLE)
}

impl Patch {
    /// A guess at p in the middle.
    pub fn height(&self, coefficients: &[Interval]) -> f64 {
        let shared = coefficients.iter().zip(&self.factors).map(|(c, f)| c.mid() * f[0].mid());
        self.own[0].mid() + shared.sum::<f64>()
    }

    /// A bound on e^`weight` times this patch's mass over that of `other`, if it is light enough to go.
    ///
    /// Each point is compared with its translate in `other`. There |p′|·radius ≤ slope, so exp(p)·radius
    /// is at most 1 + slope times the mass, which bounds the density at this patch's ends as well.
    pub fn share_beside(
        &self,
        other: &Self,
        coefficients: &[Interval],
        weight: Interval,
        depth: Interval,
    ) -> Option<Interval> {
        let gap = |difference: fn(&[Interval], &[Interval]) -> Interval| {
            let shared = coefficients.iter().zip(self.factors.iter().zip(&other.factors));
            let shared: Interval = shared.map(|(&c, (a, b))| c * difference(a, b)).sum();
            difference(&self.own, &other.own) + shared + weight
        };
        let is_light = |gap: Interval| (gap + depth).hi() <= 0.0;
        if !is_light(gap(|a, b| a[0] - b[0])) {
            return None;
        }
        let gap = gap(|a, b| {
            let swing: Interval = a.iter().zip(b).skip(1).map(|(&a, &b)| (a - b).abs()).sum();
            (a[0] - b[0]).widen(swing.hi())
        });
        let steepness = |form: &[Interval]| -> Interval {
            (0u64..).zip(form).map(|(k, c)| Interval::from(k) * c.abs()).sum()
        };
        let shared = coefficients.iter().zip(&other.factors).map(|(c, f)| c.abs() * steepness(f));
        let slope = steepness(&other.own) + shared.sum();
        is_light(gap + ln(Interval::ONE + slope)).then(|| gap.exp())
    }
}
