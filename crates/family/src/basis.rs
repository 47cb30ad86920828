//! The monomials of a family, and how derivatives move among them.

use smallvec::SmallVec;

use crate::member::{Family, FamilyError};
use orthant_numeric::poly::Monomial;

/// The most statistics of a fit. Each of its matrices then takes 800 MB.
pub(super) const MOST_FITTED_STATISTICS: usize = 10_000;

/// ∂/∂x_`var` of a monomial is `factor` times the monomial at index `lower`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Derivative {
    pub var: usize,
    pub factor: u32,
    pub lower: usize,
}

/// The monomials of degree at most d, in order. Index 0 is the constant, and the rest are T.
#[derive(Clone, Debug)]
pub(super) struct Basis {
    pub family: Family,
    pub monomials: Vec<Monomial>,
    derivatives: Vec<SmallVec<[Derivative; 3]>>,
}

/// Every monomial of degree at most `degree`, in order.
pub(super) fn monomials(vars: usize, degree: u32) -> Vec<Monomial> {
    let mut all = vec![Monomial::one()];
    let mut next = 0;
    while let Some(monomial) = all.get(next).filter(|monomial| monomial.degree() < degree).cloned()
    {
        let last = monomial.powers().next_back().map_or(0, |(var, _)| var);
        all.extend((last..vars).map(|var| &monomial * &Monomial::power(var, 1)));
        next += 1;
    }
    all
}

/// The value of `monomial` at `point`.
pub(super) fn monomial_at(monomial: &Monomial, point: &[f64]) -> f64 {
    monomial.powers().map(|(var, power)| point[var].powi(power as i32)).product()
}

impl Basis {
    /// Refuses a family with more than `limit` statistics.
    pub fn new(family: Family, limit: usize) -> Result<Self, FamilyError> {
        let statistics = family.dimension() - orthant_numeric::number::Natural::from(1u32);
        if statistics > limit {
            return Err(FamilyError::TooManyStatistics { family, statistics, limit });
        }
        let monomials = monomials(family.vars(), family.degree());
        let derivatives_of = |monomial: &Monomial| {
            let derivative = |(var, factor)| {
                let lower = monomials.binary_search(&monomial.with_exponent(var, factor - 1));
                Derivative { var, factor, lower: lower.expect("the basis has every lower degree") }
            };
            monomial.powers().map(derivative).collect()
        };
        let derivatives = monomials.iter().map(derivatives_of).collect();
        Ok(Self { family, monomials, derivatives })
    }

    /// T.
    pub fn statistics(&self) -> &[Monomial] {
        &self.monomials[1..]
    }

    /// The monomials of degree below d, which span the first derivatives.
    pub fn lower(&self) -> &[Monomial] {
        &self.monomials[..self.monomials.partition_point(|m| m.degree() < self.family.degree())]
    }

    /// The value of every monomial at `point`.
    pub fn evaluate(&self, point: &[f64]) -> Vec<f64> {
        self.evaluate_first(self.monomials.len(), point)
    }

    /// The values of the first `count` monomials. Each is a variable times an earlier one.
    pub fn evaluate_first(&self, count: usize, point: &[f64]) -> Vec<f64> {
        let mut values = vec![1.0; count];
        for index in 1..values.len() {
            let by = self.derivatives[index][0];
            values[index] = values[by.lower] * point[by.var];
        }
        values
    }

    /// The first derivatives that are not zero, by ascending variable.
    pub fn gradient(&self, index: usize) -> &[Derivative] {
        &self.derivatives[index]
    }

    /// The terms of the inner product of two gradients.
    pub fn gradient_pairs(
        &self,
        first: usize,
        second: usize,
    ) -> impl Iterator<Item = (&Derivative, &Derivative)> {
        let partner = move |var| self.gradient(second).iter().find(|other| other.var == var);
        self.gradient(first).iter().filter_map(move |one| Some((one, partner(one.var)?)))
    }

    /// The second derivative that follows `first` in the same variable, unless it is zero.
    pub fn twice(&self, first: &Derivative) -> Option<Derivative> {
        let second = self.gradient(first.lower).iter().find(|second| second.var == first.var)?;
        Some(Derivative { factor: first.factor * second.factor, ..*second })
    }
}
