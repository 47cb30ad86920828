//! Why the data does not determine θ.

use super::error::Degeneracy;
use super::options::FitOptions;
use super::summary::Summary;
use crate::linalg::{Factored, symmetric};
use orthant_numeric::poly::Monomial;

/// Past this, fewer than about three digits of the solution would survive rounding.
const HOPELESS_CONDITION: f64 = 1e13;

pub(super) fn is_solvable(matrix: &Factored) -> bool {
    matrix.condition() < HOPELESS_CONDITION
}

/// What shows without solving anything.
pub(super) fn evident(summary: &Summary, options: &FitOptions) -> Option<Degeneracy> {
    let Summary { rows, columns, basis, .. } = summary;
    let statistics = basis.statistics().len();
    // Each row gives one equation for each variable. A penalty makes up for any that are missing.
    if options.ridge == 0.0 && rows * (columns.len() as u64) < statistics as u64 {
        return Some(Degeneracy::TooFewRows { rows: *rows, statistics });
    }
    // At d = 1 only the mean is estimated, so one value is enough unless it is to be scaled.
    let needs_variety = options.standardize || options.degree > 1;
    let constant = (0..columns.len()).find(|&var| needs_variety && summary.deviation(var) == 0.0);
    constant.map(|var| Degeneracy::Constant(columns[var].label()))
}

/// The likeliest cause of a system that has proved singular.
pub(super) fn cause(summary: &Summary) -> Degeneracy {
    let Summary { rows, columns, basis, .. } = summary;
    if *rows < basis.lower().len() as u64 {
        return Degeneracy::TooFewRows { rows: *rows, statistics: basis.statistics().len() };
    }
    let are_dependent = |monomials: &[Monomial]| {
        let mean = |a: usize, b: usize| summary.mean(&(&monomials[a] * &monomials[b]));
        !Factored::new(symmetric(monomials.len(), mean)).as_ref().is_some_and(is_solvable)
    };
    let degree = basis.family.degree();
    // The basis starts with 1 and the variables.
    let is_collinear = |&var: &usize| degree > 1 && are_dependent(&basis.monomials[..var + 2]);
    let has_few_values = |&var: &usize| {
        are_dependent(&(0..degree).map(|k| Monomial::power(var, k)).collect::<Vec<_>>())
    };
    if let Some(var) = (0..columns.len()).find(is_collinear) {
        Degeneracy::Collinear(columns[var].label())
    } else if let Some(var) = (0..columns.len()).find(has_few_values) {
        Degeneracy::FewValues(columns[var].label(), degree)
    } else {
        Degeneracy::Surface
    }
}
