//! The matrices that the two estimators' efficiency depends on, from moments.

use rustc_hash::FxHashMap;

use crate::basis::{Basis, Derivative};
use crate::linalg::Symmetric;
use crate::{Member, Moments};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval};
use orthant_numeric::poly::Polynomial;

pub(super) struct Matrices {
    /// E\[SSᵀ], where S is T with the constant 1 before it.
    pub second_moments: Symmetric,
    /// The Fisher matrix, Cov T.
    pub fisher: Symmetric,
    /// A = E\[JJᵀ].
    pub gradients: Symmetric,
    /// Σ = E\[uuᵀ], where u = ΔT + J∇log p.
    pub scores: Symmetric,
    /// E ΔT.
    pub laplacian: Vec<Interval>,
}

/// The degree up to which the matrices need every moment.
pub(super) fn moment_degree(degree: u32) -> u32 {
    (2 * degree).max(3 * (degree - 1))
}

fn times(factor: u32, value: &Enclosure) -> Enclosure {
    if factor == 1 { value.clone() } else { Enclosure::exact(factor, 32) * value }
}

impl Matrices {
    pub fn new(
        member: &Member,
        basis: &Basis,
        moments: &Moments,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let all = &basis.monomials;
        let order = basis.statistics().len();
        let second_moments = Symmetric::from_fn(order + 1, budget, |a, b| {
            moments.get(&(&all[a] * &all[b])).clone()
        })?;
        let product = |a, b| second_moments.get(a, b);
        let fisher = Symmetric::from_fn(order, budget, |j, k| {
            product(1 + j, 1 + k) - product(1 + j, 0) * product(1 + k, 0)
        })?;
        let gradient_product = |first, second| {
            let pairs = basis.gradient_pairs(first, second);
            moments.sum(pairs.map(|(a, b)| times(a.factor * b.factor, product(a.lower, b.lower))))
        };
        let gradients = Symmetric::from_fn(order, budget, |j, k| gradient_product(1 + j, 1 + k))?;

        // Two integrations by parts give E[uⱼuₖ] = E⟨∇²Tⱼ, ∇²Tₖ⟩ + E ∇Tⱼᵀ(−∇²log p)∇Tₖ, which
        // needs moments of lower degree and cancels less.
        let mut weighted = FxHashMap::default();
        for (pair, curvature) in curvatures(member) {
            let entry = |a: usize, b: usize| {
                moments.expect(&(&curvature * Polynomial::term(&all[a] * &all[b], 1)))
            };
            weighted.insert(pair, Symmetric::from_fn(basis.lower().len(), budget, entry)?);
        }
        let scores = Symmetric::from_fn(order, budget, |j, k| {
            let hessians = basis
                .gradient_pairs(1 + j, 1 + k)
                .map(|(a, b)| times(a.factor * b.factor, &gradient_product(a.lower, b.lower)));
            let curved = |a: &Derivative, b: &Derivative| {
                let means = weighted.get(&(a.var.min(b.var), a.var.max(b.var)))?;
                Some(times(a.factor * b.factor, means.get(a.lower, b.lower)))
            };
            let first = basis.gradient(1 + j);
            let second = basis.gradient(1 + k);
            let curved = first.iter().flat_map(|a| second.iter().filter_map(move |b| curved(a, b)));
            moments.sum(hessians.chain(curved))
        })?;

        let laplacian = (1..=order).map(|index| {
            let seconds = basis.gradient(index).iter().filter_map(|first| basis.twice(first));
            moments.sum(seconds.map(|by| times(by.factor, product(by.lower, 0)))).to_interval()
        });
        Ok(Self { laplacian: laplacian.collect(), second_moments, fisher, gradients, scores })
    }
}

/// The entries (i, l) of −∇²log p with i ≤ l that are not zero.
fn curvatures(member: &Member) -> Vec<((usize, usize), Polynomial)> {
    let exponent = member.exponent();
    let vars = member.family().vars();
    let row = |i| {
        let slope = -exponent.derivative(i);
        (i..vars).map(move |l| ((i, l), slope.derivative(l)))
    };
    (0..vars).flat_map(row).filter(|(_, entry)| !entry.is_zero()).collect()
}
