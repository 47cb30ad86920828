//! Score matching in closed form: θ̂ = −mean\[JJᵀ]⁻¹·mean\[ΔT + J∇log h].
//!
//! In a frame, ∂/∂xᵢ = ∂/∂yᵢ / sᵢ, so variable i enters every sum with the weight 1/sᵢ².

use std::iter::Sum;
use std::ops::Mul;

use crate::basis::{Basis, Derivative};
use orthant_numeric::poly::Monomial;

/// How one variable enters the system.
#[derive(Clone)]
pub(super) struct Variable<T> {
    /// 1/s².
    pub weight: T,
    /// The coefficient of y^d in −∂log h/∂y.
    pub pull: T,
}

/// The linear system for φ, in floats or in rationals.
pub(super) struct System<'a, T, Mean> {
    basis: &'a Basis,
    mean: Mean,
    /// The lower triangle of the means of products of monomials of degree below d.
    gram: Vec<Vec<T>>,
    variables: &'a [Variable<T>],
}

impl<'a, T, Mean> System<'a, T, Mean>
where
    T: Sum + From<i32> + for<'t> Mul<&'t T, Output = T>,
    Mean: Fn(&Monomial) -> T,
{
    pub fn new(basis: &'a Basis, variables: &'a [Variable<T>], mean: Mean) -> Self {
        let lower = basis.lower();
        let row = |a: usize| lower[..=a].iter().map(|b| mean(&(&lower[a] * b))).collect();
        Self { basis, gram: (0..lower.len()).map(row).collect(), mean, variables }
    }

    /// An entry of mean\[JJᵀ].
    pub fn matrix(&self, j: usize, k: usize) -> T {
        let term = |(a, b): (&Derivative, &Derivative)| {
            let product = &self.gram[a.lower.max(b.lower)][a.lower.min(b.lower)];
            T::from((a.factor * b.factor) as i32) * &self.variables[a.var].weight * product
        };
        self.basis.gradient_pairs(1 + j, 1 + k).map(term).sum()
    }

    /// An entry of −mean\[ΔT + J∇log h].
    pub fn right_side(&self, j: usize) -> T {
        let term = |first: &Derivative| {
            let Variable { weight, pull } = &self.variables[first.var];
            let top = Monomial::power(first.var, self.basis.family.degree());
            let mean = (self.mean)(&(&self.basis.monomials[first.lower] * &top));
            let base = T::from(first.factor as i32) * pull * &mean;
            let second = self.basis.twice(first);
            let laplacian = second.map(|by| T::from(-(by.factor as i32)) * &self.gram[by.lower][0]);
            laplacian.into_iter().chain([base]).sum::<T>() * weight
        };
        self.basis.gradient(1 + j).iter().map(term).sum()
    }
}
