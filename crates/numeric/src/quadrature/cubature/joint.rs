//! Finds the mass of a density in a few variables by branch and bound over boxes.
//!
//! Cutting one axis at a time must allow for the worst position of the others, so it keeps too much
//! when strong terms join them. A box goes here if its density, spread over the whole starting cube,
//! would still be light. That bounds the loss, and the density at the ends of what stays.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Density;
use super::patch::{Patch, ln, patches};
use crate::budget::{Limit, Meter};
use crate::number::Interval;
use crate::quadrature::cell::Cell;

pub(super) const MOST_VARIABLES: usize = 3;
const MOST_BOXES: usize = 1 << 14;
const MOST_CELLS: usize = 64;

/// A patch of each axis.
type Place = [usize; MOST_VARIABLES];

/// The cells of each axis that stay, unless one is at the edge of the `cube`. The rest of the cube holds
/// under e^−`depth` of the mass, even weighted by a monomial of `degree`.
pub(super) fn heavy_cells(
    density: &Density,
    cube: &[Vec<Cell>],
    degree: u32,
    depth: Interval,
    meter: &mut Meter,
) -> Result<Option<Vec<Vec<Cell>>>, Limit> {
    let (n, edge) = (density.variables(), &cube[0][0].radius);
    let coefficients: Vec<_> =
        density.terms.iter().map(|t| Interval::from(&t.coefficient)).collect();
    let weight = ln(Interval::from(edge)) * Interval::point(degree.into());
    let (mut cells, mut boxes) = (cube.to_vec(), vec![Place::default()]);
    while boxes.len() << n <= MOST_BOXES && cells.iter().all(|axis| axis.len() <= MOST_CELLS) {
        meter.spend(((boxes.len() << n) * (10 + 10 * density.terms.len())) as u64)?;
        let halve = |(axis, cells): (_, &Vec<_>)| {
            patches(axis, cells.iter().flat_map(Cell::halves).collect())
        };
        let axes: Vec<_> = density.axes.iter().zip(&cells).map(halve).collect();
        let corners = |place: &Place| {
            let place = *place;
            (0..1 << n).map(move |bits| std::array::from_fn(|v| 2 * place[v] + (bits >> v & 1)))
        };
        boxes = boxes.iter().flat_map(corners).collect();

        let range_on = |place| range(density, &coefficients, &axes, place);
        let ranges: Vec<_> = boxes.par_iter().map(range_on).collect();
        let floor = ranges.iter().fold(Interval::WHOLE, |floor, &range| floor.max(range));
        let boxes_in_cube =
            ln(Interval::from(&(edge / &axes[0][0].cell.radius))) * Interval::from(n as u64);
        let light = (floor - depth - weight - boxes_in_cube).lo();
        let mut ranges = ranges.iter();
        boxes.retain(|_| ranges.next().is_some_and(|range| range.hi() > light));

        for (v, axis) in axes.into_iter().enumerate() {
            let used = Vec::from_iter(BTreeSet::from_iter(boxes.iter().map(|place| place[v])));
            boxes.iter_mut().for_each(|place| place[v] = used.partition_point(|&i| i < place[v]));
            cells[v] = used.iter().map(|&i| axis[i].cell.clone()).collect();
        }
    }
    Ok(cells.iter().flatten().all(|cell| cell.reach() < *edge).then_some(cells))
}

/// The range of p, less a constant, on a box. The slopes of all terms are added before they are bounded.
fn range(
    density: &Density,
    coefficients: &[Interval],
    axes: &[Vec<Patch>],
    place: &Place,
) -> Interval {
    let bend = |form: &[Interval]| form[2..].iter().map(|c| c.abs()).sum::<Interval>();
    let (mut middle, mut rest) = (Interval::ZERO, Interval::ZERO);
    let mut slopes = [Interval::ZERO; MOST_VARIABLES];
    for (v, axis) in axes.iter().enumerate() {
        let own = &axis[place[v]].own;
        (middle, slopes[v], rest) = (middle + own[0], own[1], rest + bend(own));
    }
    for (term, &coefficient) in density.terms.iter().zip(coefficients) {
        let forms = term.parts.iter().map(|&(v, slot)| (v, &axes[v][place[v]].factors[slot]));
        // The product so far: its constant, and bounds on its linear part and on the rest.
        let (mut value, mut linear, mut higher) = (coefficient, Interval::ZERO, Interval::ZERO);
        for (v, form) in forms.clone() {
            let (size, slope, bend) = (form[0].abs(), form[1].abs(), bend(form));
            higher = higher * (size + slope + bend) + linear * (slope + bend) + value.abs() * bend;
            linear = linear * size + value.abs() * slope;
            value *= form[0];
            slopes[v] += forms.clone().fold(coefficient, |c, (w, f)| c * f[usize::from(w == v)]);
        }
        (middle, rest) = (middle + value, rest + higher);
    }
    middle.widen((rest + slopes.iter().map(|slope| slope.abs()).sum()).hi())
}
