//! An unnormalised density exp(p), with p kept as a sum of products.

use std::collections::HashMap;

use malachite::base::num::basic::traits::Zero;

use super::factor::Factor;
use crate::elimination::{Bucket, buckets};
use crate::number::Rational;
use crate::poly::Polynomial;
use crate::univariate::Univariate;

/// The function exp(p) on ℝⁿ.
///
/// In each variable, the leading term of p that holds no other variable must be negative and of even
/// degree. These terms must outweigh every shared term that can be positive: by their degrees, or
/// else by their coefficients, as in a definite quadratic form.
#[derive(Clone, Debug)]
pub struct Density {
    pub(super) constant: Rational,
    pub(super) axes: Vec<Axis>,
    pub(super) terms: Vec<Term>,
}

/// The part of p that holds one variable: `own` plus a combination of `factors`.
#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    /// The terms with no other variable, in one polynomial.
    pub own: Univariate,
    pub factors: Vec<Factor>,
    /// The terms that it shares.
    pub terms: Vec<usize>,
}

/// A product in two or more variables.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub coefficient: Rational,
    /// Distinct variables, each with an index into its axis's factors.
    pub parts: Vec<(usize, usize)>,
}

impl Density {
    /// A table over more variables than this is beyond reach on any useful grid.
    pub const WIDEST: usize = 7;

    /// About the memory that a density of this size takes, with a plan to integrate it.
    pub fn bytes(variables: usize, terms: usize) -> usize {
        2_000 * variables + 400 * terms
    }

    /// exp(`p`) in `variables` variables.
    ///
    /// # Panics
    /// If `p` has more.
    pub fn new(p: &Polynomial, variables: usize) -> Self {
        let mut density = Self::flat(variables);
        let mut powers = HashMap::new();
        for (monomial, coefficient) in p.terms() {
            let factor = |(variable, k)| {
                (variable, powers.entry(k).or_insert_with(|| Factor::power(k)).clone())
            };
            density.add(coefficient.clone(), monomial.powers().map(factor).collect());
        }
        density
    }

    /// exp(0).
    pub fn flat(variables: usize) -> Self {
        Self { constant: Rational::ZERO, axes: vec![Axis::default(); variables], terms: Vec::new() }
    }

    /// Adds to p a product of factors in distinct variables.
    pub fn add(&mut self, coefficient: Rational, factors: Vec<(usize, Factor)>) {
        match &factors[..] {
            _ if coefficient == 0 => {}
            [] => self.constant += coefficient,
            [(variable, factor)] => {
                let own = &mut self.axes[*variable].own;
                *own = &*own + &factor.polynomial().scaled(&coefficient);
            }
            _ => {
                let part = |(variable, factor): (usize, Factor)| {
                    let axis = &mut self.axes[variable];
                    assert_ne!(axis.terms.last(), Some(&self.terms.len()), "repeated variable");
                    axis.terms.push(self.terms.len());
                    let known = axis.factors.iter().position(|known| *known == factor);
                    let slot = known.unwrap_or(axis.factors.len());
                    axis.factors.extend(known.is_none().then_some(factor));
                    (variable, slot)
                };
                let parts = factors.into_iter().map(part).collect();
                self.terms.push(Term { coefficient, parts });
            }
        }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.axes.len()
    }

    /// Whether the variables have an order in which no table is too wide.
    pub fn is_narrow(&self) -> bool {
        self.buckets().is_some()
    }

    pub(super) fn buckets(&self) -> Option<Vec<Bucket>> {
        let terms = self.terms.iter().map(|term| term.parts.iter().map(|part| part.0).collect());
        buckets(self.variables(), terms, Self::WIDEST)
    }

    pub(super) fn factor(&self, (variable, slot): (usize, usize)) -> &Factor {
        &self.axes[variable].factors[slot]
    }
}

impl Term {
    /// The slot of the factor in `variable`, and the other parts.
    pub fn split(&self, variable: usize) -> (usize, impl Iterator<Item = (usize, usize)>) {
        let own = self.parts.iter().find(|part| part.0 == variable);
        let others = self.parts.iter().copied().filter(move |part| part.0 != variable);
        (own.expect("the term holds the variable").1, others)
    }
}
