//! Certified moments of a member, by cubature.

use rustc_hash::FxHashMap;

use super::Member;
use orthant_numeric::budget::Budget;
use orthant_numeric::number::Enclosure;
use orthant_numeric::poly::{Monomial, Polynomial};
use orthant_numeric::quadrature::{CubatureError, Density};

/// Enclosures of log Z_θ and of some moments E xᵃ.
#[derive(Clone, Debug)]
pub struct Moments {
    /// log Z_θ.
    pub log_z: Enclosure,
    values: FxHashMap<Monomial, Enclosure>,
    precision: u64,
}

impl Member {
    /// The unnormalised density, which can be integrated or sampled.
    pub fn density(&self) -> Density {
        Density::new(&self.exponent(), self.family().vars())
    }

    /// Encloses the moments of `monomials` to about `bits` bits after the point.
    pub fn moments(
        &self,
        monomials: impl IntoIterator<Item = Monomial>,
        bits: u32,
        budget: &Budget,
    ) -> Result<Moments, CubatureError> {
        let mut monomials: Vec<_> = monomials.into_iter().filter(|m| !m.is_one()).collect();
        monomials.sort_unstable();
        monomials.dedup();
        let cubature = self.density().integrate(&monomials, bits, budget)?;
        let precision = u64::from(bits) + 32;
        let mut values: FxHashMap<_, _> = monomials.into_iter().zip(cubature.moments).collect();
        values.insert(Monomial::one(), Enclosure::exact(1, precision));
        Ok(Moments { log_z: cubature.log_z, values, precision })
    }
}

impl Moments {
    /// E xᵃ.
    ///
    /// # Panics
    /// If that moment was not asked for.
    pub fn get(&self, monomial: &Monomial) -> &Enclosure {
        &self.values[monomial]
    }

    /// E f. It panics as [`get`](Self::get) does.
    pub fn expect(&self, f: &Polynomial) -> Enclosure {
        self.sum(f.terms().map(|(m, c)| Enclosure::rational(c, self.precision) * self.get(m)))
    }

    pub(super) fn sum(&self, terms: impl Iterator<Item = Enclosure>) -> Enclosure {
        terms.reduce(|sum, term| sum + term).unwrap_or_else(|| Enclosure::exact(0, self.precision))
    }
}
