//! One parity block of the inverse Gram matrix, and the power method on it.
//!
//! With R the sizes of the Legendre coefficients, summed over orbits, N the orbits' sizes and
//! w = Π(2aᵢ+1), the block is K = diag(1/N)·Rᵀ·diag(N·w)·R. It has no negative entry, so for any
//! positive v its largest eigenvalue lies between the least and the largest of (Kv)ᵢ/vᵢ.

use malachite::base::num::arithmetic::traits::AddMulAssign;
use malachite::base::num::logic::traits::SignificantBits;

use super::orbit::Orbit;
use super::{BITS, Natural};
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::Enclosure;

pub(super) struct Block {
    /// In ascending order.
    pub orbits: Vec<Orbit>,
    /// The positive vector that gave `eigenvalue`.
    pub vector: Vec<Natural>,
    pub eigenvalue: Enclosure,
    next_vector: Vec<Natural>,
    /// R, with row a times 2^|a|.
    rows: Vec<Vec<(usize, Natural)>>,
    /// N·w·4^(d−|a|).
    weights: Vec<Natural>,
    /// N·4^d.
    divisors: Vec<Natural>,
}

impl Block {
    pub fn new(
        mut orbits: Vec<Orbit>,
        vars: u64,
        legendre: &[Vec<Natural>],
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        orbits.sort();
        let degree = legendre.len() as u32 - 1;
        let mut rows = Vec::new();
        let mut weights = Vec::new();
        let mut divisors = Vec::new();
        for orbit in &orbits {
            let column = |lower| orbits.binary_search(&lower).expect("it has the same parity");
            let terms = orbit.legendre(legendre);
            meter.spend(50 * terms.len() as u64)?;
            rows.push(terms.into_iter().map(|(lower, size)| (column(lower), size)).collect());
            let size = orbit.size(vars);
            let norm: Natural =
                orbit.exponents().iter().map(|k| Natural::from(2 * k + 1)).product();
            weights.push((&size * norm) << (2 * (degree - orbit.degree())));
            divisors.push(size << (2 * degree));
        }
        let next_vector = vec![Natural::from(1u32); orbits.len()];
        let eigenvalue = Enclosure::whole(BITS);
        Ok(Self { orbits, vector: Vec::new(), eigenvalue, next_vector, rows, weights, divisors })
    }

    /// One step of the power method, which narrows `eigenvalue`.
    pub fn step(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        self.vector = std::mem::take(&mut self.next_vector);
        let mut image = vec![Natural::default(); self.vector.len()];
        for (row, weight) in self.rows.iter().zip(&self.weights) {
            meter.spend(10 * row.len() as u64)?;
            let mut sum = Natural::default();
            row.iter().for_each(|(column, entry)| sum.add_mul_assign(entry, &self.vector[*column]));
            sum *= weight;
            row.iter().for_each(|(column, entry)| image[*column].add_mul_assign(entry, &sum));
        }
        let ratios = image.iter().zip(&self.divisors).zip(&self.vector).map(|((top, n), v)| {
            Enclosure::exact(top.clone(), BITS) / Enclosure::exact(n * v, BITS)
        });
        self.eigenvalue = ratios.reduce(|all, ratio| all.hull(&ratio)).expect("no block is empty");

        let quotients = || image.iter().zip(&self.divisors);
        let bits = |(top, n): (&Natural, &Natural)| {
            top.significant_bits() as i64 - n.significant_bits() as i64
        };
        // The least entry keeps the working precision, and so stays positive.
        let shift = BITS as i64 - quotients().map(bits).min().expect("no block is empty");
        self.next_vector = quotients().map(|(top, n)| (top << shift) / n).collect();
        Ok(())
    }
}
