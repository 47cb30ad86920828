//! The sharp constant of Lemma 4.2: the largest ‖f‖²_mon / E f² over polynomials of degree at
//! most d, with x uniform on \[−1, 1]ⁿ.
//!
//! It is the largest eigenvalue of the inverse Gram matrix of the monomials. That matrix splits by
//! the set of variables with an odd exponent, and each block has an eigenvector that is constant
//! on orbits of monomials, so the work stops growing once n reaches d.

mod block;
mod orbit;
#[cfg(test)]
mod tests;

use malachite::base::num::arithmetic::traits::BinomialCoefficient;

pub use orbit::Orbit;

use block::Block;
use orthant_checker::certificate::{self, Certificate};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Decimals, Enclosure, Natural, Rational, Truth};

const BITS: u64 = 128;
/// The significant digits of the stated bounds.
const DIGITS: u64 = 27;
const LARGEST_DEGREE: u32 = 100;
const MOST_ORBITS: usize = 20_000;

/// The constant that the paper prints: binom(n+d, d)·(4e)^d.
pub fn printed_constant(vars: u64, degree: u32) -> Enclosure {
    let total = Natural::from(vars) + Natural::from(degree);
    let binomial = Natural::binomial_coefficient(total, Natural::from(degree));
    let four_e = Enclosure::exact(1, BITS).exp() * Enclosure::exact(4, BITS);
    Enclosure::exact(binomial, BITS) * four_e.pow(degree.into())
}

/// Why the constant was not found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NormError {
    /// There are no variables.
    #[error("there must be at least one variable")]
    NoVariables,
    /// The size is past the limits.
    #[error(
        "the limits are degree {LARGEST_DEGREE} and {MOST_ORBITS} orbits of monomials, \
         which allows degree 28 at any number of variables"
    )]
    TooLarge,
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

/// The sharp constant for one n and d, with a polynomial that attains it.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_family::SharpConstant;
/// let sharp = SharpConstant::new(1_000_000, 1, &Budget::unlimited())?;
/// assert!(sharp.value().contains(&3.into()));
/// # Ok::<(), orthant_family::NormError>(())
/// ```
pub struct SharpConstant {
    vars: u64,
    degree: u32,
    /// The last has the largest lower bound.
    blocks: Vec<Block>,
}

impl SharpConstant {
    /// Encloses the constant to 30 digits.
    pub fn new(vars: u64, degree: u32, budget: &Budget) -> Result<Self, NormError> {
        if vars == 0 {
            return Err(NormError::NoVariables);
        }
        let all = (degree <= LARGEST_DEGREE).then(|| Orbit::all(vars, degree, MOST_ORBITS));
        let mut all = all.flatten().ok_or(NormError::TooLarge)?;
        all.sort_by_key(Orbit::odd);
        let legendre = orbit::legendre_table(degree);
        let mut meter = budget.meter();
        let blocks = all.chunk_by(|a, b| a.odd() == b.odd());
        let blocks = blocks.map(|orbits| Block::new(orbits.to_vec(), vars, &legendre, &mut meter));
        let mut sharp = Self { vars, degree, blocks: blocks.collect::<Result<_, _>>()? };

        let margin = Enclosure::exact(Rational::from(1) + (Rational::from(1) >> 104u32), BITS);
        let mut close_enough = Enclosure::exact(0, BITS);
        loop {
            let is_open =
                |block: &&mut Block| block.eigenvalue.at_most(&close_enough) != Truth::True;
            let open: Vec<_> = sharp.blocks.iter_mut().filter(is_open).collect();
            if open.is_empty() {
                sharp.blocks.sort_by(|a, b| {
                    a.eigenvalue.lo().partial_cmp(b.eigenvalue.lo()).expect("ends are not NaN")
                });
                return Ok(sharp);
            }
            open.into_iter().try_for_each(|block| block.step(&mut meter))?;
            close_enough = sharp.value().lower() * &margin;
        }
    }

    /// The constant.
    pub fn value(&self) -> Enclosure {
        let zero = Enclosure::exact(0, BITS);
        self.blocks.iter().fold(zero, |largest, block| largest.max(&block.eigenvalue))
    }

    /// The bounds that are printed and certified.
    pub fn decimals(&self) -> Decimals {
        self.value().decimals_with(DIGITS)
    }

    /// The extremal polynomial, to about 30 digits: each orbit's coefficient, the largest being 1.
    /// The odd exponents fall on the first variables.
    pub fn extremal(&self) -> Vec<(Orbit, Rational)> {
        let block = self.blocks.last().expect("the constants form a block");
        let terms = || block.orbits.iter().zip(&block.vector);
        let (top, largest) = terms().max_by_key(|term| term.1).expect("no block is empty");
        let term = |(orbit, size): (&Orbit, &Natural)| {
            let size = Rational::from_naturals_ref(size, largest);
            (orbit.clone(), if orbit.degree() % 4 == top.degree() % 4 { size } else { -size })
        };
        let mut terms: Vec<_> = terms().map(term).collect();
        terms.sort_by(|(a, _), (b, _)| a.degree().cmp(&b.degree()).then(b.cmp(a)));
        terms
    }

    /// What `orthant verify` needs to confirm [`decimals`](Self::decimals).
    pub fn certificate(&self) -> Certificate {
        let Decimals { lo, hi } = self.decimals();
        let entries = self.blocks.iter().flat_map(|block| block.orbits.iter().zip(&block.vector));
        let entry = |(orbit, value): (&Orbit, &Natural)| certificate::norm::Entry {
            exponents: orbit.exponents().to_vec(),
            value: value.to_string(),
        };
        Certificate::Norm(certificate::norm::Norm {
            variables: self.vars,
            degree: self.degree,
            sharp: certificate::Enclosure { lo, hi },
            vector: entries.map(entry).collect(),
        })
    }
}
