//! Variables that can share one grid.
//!
//! A chain or a lattice has many variables but few kinds of them. A kind's grid is made for the
//! worst surroundings of any of its members, so it is right for each.

use std::collections::HashMap;

use super::density::{Axis, Density};

pub(super) struct Kinds<'a> {
    /// The kind of each variable.
    pub of: Vec<usize>,
    /// One axis of each kind. All of that kind have the same own terms, and the same factors in order.
    pub axes: Vec<&'a Axis>,
}

impl<'a> Kinds<'a> {
    /// Each variable alone in its kind.
    pub fn separate(density: &'a Density) -> Self {
        Self { of: (0..density.variables()).collect(), axes: density.axes.iter().collect() }
    }

    /// Variables are of one kind if their shared terms also have the same coefficients.
    pub fn shared(density: &'a Density) -> Self {
        let mut known = HashMap::new();
        let mut axes = Vec::new();
        let kind = |(variable, axis): (usize, &'a Axis)| {
            let terms = axis.terms.iter().map(|&term| &density.terms[term]);
            let mut shared = Vec::from_iter(terms.map(|t| (t.split(variable).0, &t.coefficient)));
            shared.sort_unstable();
            *known.entry((&axis.own, &axis.factors, shared)).or_insert_with(|| {
                axes.push(axis);
                axes.len() - 1
            })
        };
        let of = density.axes.iter().enumerate().map(kind).collect();
        Self { of, axes }
    }
}
