//! Monomials up to a permutation of the variables, and the Legendre basis on them.

use std::collections::BTreeMap;

use malachite::base::num::arithmetic::traits::BinomialCoefficient;

use orthant_numeric::number::Natural;

/// The positive exponents of a monomial, in descending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Orbit(Vec<u32>);

impl Orbit {
    /// Every orbit of degree at most `degree` in `vars` variables, or `None` past `limit` of them.
    pub(super) fn all(vars: u64, degree: u32, limit: usize) -> Option<Vec<Self>> {
        let mut orbits = vec![Self::default()];
        let mut next = 0;
        while let Some(orbit) = orbits.get(next).cloned() {
            if (orbit.0.len() as u64) < vars {
                let largest = orbit.0.last().map_or(degree, |&last| last);
                let exponents = 1..=largest.min(degree - orbit.degree());
                orbits.extend(exponents.map(|exponent| orbit.with(exponent)));
            }
            if orbits.len() > limit {
                return None;
            }
            next += 1;
        }
        Some(orbits)
    }

    /// The positive exponents, in descending order.
    pub fn exponents(&self) -> &[u32] {
        &self.0
    }

    /// The sum of the exponents.
    pub fn degree(&self) -> u32 {
        self.0.iter().sum()
    }

    /// The number of odd exponents.
    pub fn odd(&self) -> usize {
        self.0.iter().filter(|&exponent| exponent % 2 == 1).count()
    }

    /// The number of its monomials whose odd exponents fall on the first variables.
    pub fn size(&self, vars: u64) -> Natural {
        let mut free = [vars - self.odd() as u64, self.odd() as u64];
        let choices = self.0.chunk_by(|a, b| a == b).map(|run| {
            let free = &mut free[run[0] as usize % 2];
            let count = run.len() as u64;
            *free -= count;
            Natural::binomial_coefficient(Natural::from(*free + count), Natural::from(count))
        });
        choices.product()
    }

    /// 2^degree·Π P_k(xᵢ) in monomials: the sum of the coefficients' sizes over each orbit.
    pub(super) fn legendre(&self, table: &[Vec<Natural>]) -> BTreeMap<Self, Natural> {
        let mut terms = BTreeMap::from([(Self::default(), Natural::from(1u32))]);
        for &k in &self.0 {
            for (orbit, coefficient) in std::mem::take(&mut terms) {
                for (j, factor) in (0..).zip(&table[k as usize]) {
                    *terms.entry(orbit.with(k - 2 * j)).or_default() += &coefficient * factor;
                }
            }
        }
        terms
    }

    fn with(&self, exponent: u32) -> Self {
        let mut exponents = self.0.clone();
        if exponent > 0 {
            exponents.insert(exponents.partition_point(|&other| other >= exponent), exponent);
        }
        Self(exponents)
    }
}

/// Entry \[k]\[j] is the size of the coefficient of x^(k−2j) in 2^k·P_k.
pub(super) fn legendre_table(degree: u32) -> Vec<Vec<Natural>> {
    let binomial =
        |n: u32, k: u32| Natural::binomial_coefficient(Natural::from(n), Natural::from(k));
    let row = |k| (0..=k / 2).map(|j| binomial(k, j) * binomial(2 * (k - j), k)).collect();
    (0..=degree).map(row).collect()
}
