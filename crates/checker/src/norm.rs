//! The sharp constant of Lemma 4.2, from a positive vector.
//!
//! The constant is the largest ‖f‖²_mon / E f² over the polynomials f of degree at most d on
//! [−1, 1]ⁿ, where ‖f‖²_mon is the sum of the squares of the coefficients.
//!
//! 1. The products Π √(2aᵢ+1)·P_aᵢ(xᵢ) of Legendre polynomials are orthonormal for E. Let row a of
//!    C hold the coefficients of one of them. Then the constant is the largest eigenvalue of CᵀC.
//! 2. The signs of P_k's coefficients alternate, so changing the signs of rows and columns makes
//!    every entry of C non-negative. That keeps the eigenvalues.
//! 3. P_k has only powers of the parity of k, so CᵀC splits into blocks by which exponents are odd.
//! 4. For a positive v, the largest eigenvalue of a non-negative matrix M lies between the least and
//!    the greatest of the ratios (Mv)ᵢ/vᵢ (Collatz and Wielandt). The upper bound is applied to
//!    the whole matrix, and the lower bound to the blocks with some one number of odd exponents.
//! 5. Permuting the variables keeps C. The certificate's v is constant on each orbit of monomials,
//!    so CᵀCv is too, and one ratio stands for the whole orbit.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::arith::{Rational, parse};
use crate::certificate::Enclosure;
use crate::certificate::norm::{Entry, Norm};
use crate::invalid::require;
use crate::{Context, Interrupt, Interrupted, Invalid};

// These three are above what `norm` can compute, and bound the work that a file can ask for.
const MAX_DEGREE: u32 = 100;
const MAX_ENTRIES: usize = 20_000;
const MAX_ENTRY_BITS: u64 = 1 << 14;

/// Why a vector does not show the stated bounds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// There is no variable, or the degree or the vector is too large.
    #[error("the sizes are outside the limits")]
    Sizes,
    /// An entry is zero, negative or a fraction.
    #[error("the value is not a positive integer")]
    NotPositive,
    /// An entry has too many bits.
    #[error("the value is too large")]
    TooLarge,
    /// The exponents are not those of a monomial in the space, in descending order.
    #[error("the exponents are not an orbit")]
    NotAnOrbit,
    /// An orbit has two entries.
    #[error("the orbit is repeated")]
    Repeated,
    /// An orbit has no entry.
    #[error("the orbit {0:?} is missing")]
    Missing(Vec<u32>),
    /// The vector does not show the upper bound.
    #[error("its ratio exceeds the upper bound")]
    AboveUpperBound,
    /// The vector does not show the lower bound.
    #[error("no block has all its ratios above the lower bound")]
    BelowLowerBound,
    /// The upper bound does not show the lemma.
    #[error("the upper bound exceeds the lemma's constant")]
    AboveLemma,
}

/// The sharp constant lies within bounds, and these are at most the constant of Lemma 4.2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Established {
    /// n.
    pub variables: u64,
    /// d.
    pub degree: u32,
    /// The bounds.
    pub sharp: Enclosure,
}

impl fmt::Display for Established {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { variables, degree, sharp } = self;
        write!(
            f,
            "for polynomials f of degree at most {degree} in {variables} variables, the largest \
             |f|_mon^2 / E f^2 on [-1, 1]^n lies in {sharp}, so Lemma 4.2 holds there"
        )
    }
}

/// The monomials that differ by a permutation of the variables: their positive exponents, descending.
type Orbit = Vec<u32>;
type Vector = BTreeMap<Orbit, BigInt>;

pub(crate) fn verify(norm: &Norm, interrupt: &Interrupt) -> Result<Established, Invalid> {
    let Norm { variables, degree, .. } = *norm;
    let is_within_limits = degree <= MAX_DEGREE && norm.vector.len() <= MAX_ENTRIES;
    require(variables >= 1 && is_within_limits, Fault::Sizes)?;
    let lo = parse(&norm.sharp.lo)?;
    let hi = parse(&norm.sharp.hi)?;
    let vector = read_vector(norm)?;

    let mut block_reaches_lo = BTreeMap::new();
    for (orbit, image) in scaled_image(&vector, variables, degree, interrupt)? {
        let scaled_entry = (&vector[&orbit] * orbit_size(&orbit, variables)) << (2 * degree);
        let ratio = Rational::new_raw(image, scaled_entry);
        require(ratio <= hi, Fault::AboveUpperBound).at(|| format!("exponents {orbit:?}"))?;
        let odd_exponents = orbit.iter().filter(|&k| k % 2 == 1).count();
        *block_reaches_lo.entry(odd_exponents).or_insert(true) &= ratio >= lo;
    }
    require(block_reaches_lo.into_values().any(|reaches| reaches), Fault::BelowLowerBound)?;
    // At degree 0, both the sharp constant and the lemma's are exactly 1.
    require(degree == 0 || hi <= below_the_lemmas_constant(variables, degree), Fault::AboveLemma)?;
    Ok(Established { variables, degree, sharp: norm.sharp.clone() })
}

/// A fraction below binom(n + d, d)·(4e)^d, since e > 1 + 1 + 1/2 + 1/6 = 8/3.
fn below_the_lemmas_constant(n: u64, d: u32) -> Rational {
    let binomial = (1..=d).fold(BigInt::one(), |product, k| product * (BigInt::from(n) + k) / k);
    Rational::new(binomial * BigInt::from(32).pow(d), BigInt::from(3).pow(d))
}

/// The vector, if it is positive on every orbit and has no other entry.
fn read_vector(norm: &Norm) -> Result<Vector, Invalid> {
    let mut vector = Vector::new();
    for (number, entry) in (1u64..).zip(&norm.vector) {
        read_entry(entry, norm, &mut vector).at(|| format!("entry {number}"))?;
    }
    // Every orbit is the empty one, or a shorter one with one more exponent. By induction, a vector
    // that has all of those has every orbit.
    let longer = vector.keys().flat_map(|orbit| (1..=norm.degree).map(|k| with_exponent(orbit, k)));
    let mut required = std::iter::once(Orbit::new()).chain(longer);
    match required.find(|orbit| is_orbit(orbit, norm) && !vector.contains_key(orbit)) {
        Some(orbit) => Err(Fault::Missing(orbit).into()),
        None => Ok(vector),
    }
}

fn read_entry(entry: &Entry, norm: &Norm, vector: &mut Vector) -> Result<(), Invalid> {
    let value = parse(&entry.value)?;
    require(value.is_integer() && value.is_positive(), Fault::NotPositive)?;
    require(value.numer().bits() <= MAX_ENTRY_BITS, Fault::TooLarge)?;
    require(is_orbit(&entry.exponents, norm), Fault::NotAnOrbit)?;
    let previous = vector.insert(entry.exponents.clone(), value.to_integer());
    Ok(require(previous.is_none(), Fault::Repeated)?)
}

fn is_orbit(exponents: &[u32], norm: &Norm) -> bool {
    exponents.len() as u64 <= norm.variables
        && exponents.is_sorted_by(|a, b| a >= b)
        && !exponents.contains(&0)
        && exponents.iter().map(|&k| u64::from(k)).sum::<u64>() <= u64::from(norm.degree)
}

/// For each orbit, 4^d times the sum of CᵀCv over its monomials. The factor makes it an integer.
///
/// CᵀCv is the sum over the rows r of C of (r·v)·r. Rows of one orbit give equal sums.
fn scaled_image(
    vector: &Vector,
    n: u64,
    d: u32,
    interrupt: &Interrupt,
) -> Result<Vector, Interrupted> {
    let legendre = legendre(d);
    let mut image = Vector::new();
    for orbit in vector.keys() {
        interrupt.poll()?;
        let row = legendre_product(orbit, &legendre);
        let row_times_v: BigInt = row.iter().map(|(lower, entry)| entry * &vector[lower]).sum();
        let squared_normalisation: BigInt = orbit.iter().map(|k| BigInt::from(2 * k + 1)).product();
        // The row is 2^degree times too large and is used twice, which is that much of 4^d.
        let rest_of_scale = 2 * (d - orbit.iter().sum::<u32>());
        let weight = (row_times_v * squared_normalisation * orbit_size(orbit, n)) << rest_of_scale;
        for (lower, entry) in row {
            *image.entry(lower).or_default() += entry * &weight;
        }
    }
    Ok(image)
}

/// The sizes of the coefficients of Π 2^k·P_k over the exponents k of `orbit`, summed by orbit.
fn legendre_product(orbit: &[u32], legendre: &[Vec<BigInt>]) -> Vector {
    let mut product = Vector::from([(Orbit::new(), BigInt::one())]);
    for &k in orbit {
        for (lower, coefficient) in std::mem::take(&mut product) {
            for power in (k % 2..=k).step_by(2) {
                let factor = &legendre[k as usize][power as usize];
                *product.entry(with_exponent(&lower, power)).or_default() += &coefficient * factor;
            }
        }
    }
    product
}

/// Entry \[k]\[j] is the size of the coefficient of x^j in 2^k·P_k, which is an integer.
///
/// Bonnet's recurrence is (k+1)·P_(k+1) = (2k+1)·x·P_k − k·P_(k−1). Its two terms have equal signs
/// at each power, so their sizes add.
fn legendre(degree: u32) -> Vec<Vec<BigInt>> {
    let mut table = vec![vec![BigInt::one()], vec![BigInt::zero(), BigInt::from(2)]];
    for k in 1..degree as usize {
        let size = |row: usize, j: usize| table[row].get(j).cloned().unwrap_or_default();
        let entry = |j: usize| {
            let times_x = j.checked_sub(1).map_or(BigInt::zero(), |j| size(k, j));
            (times_x * (4 * k + 2) + size(k - 1, j) * (4 * k)) / (k + 1)
        };
        table.push((0..=k + 1).map(entry).collect());
    }
    table
}

/// The number of monomials in the orbit: n(n−1)⋯, over the factorial of each multiplicity.
fn orbit_size(orbit: &[u32], n: u64) -> BigInt {
    let mut size = BigInt::one();
    for (placed, exponent) in orbit.iter().enumerate() {
        let copies_so_far = orbit[..=placed].iter().filter(|&k| k == exponent).count();
        size = size * (n - placed as u64) / copies_so_far;
    }
    size
}

fn with_exponent(orbit: &[u32], exponent: u32) -> Orbit {
    let mut longer: Orbit = orbit.iter().copied().chain([exponent]).filter(|&k| k > 0).collect();
    longer.sort_by(|a, b| b.cmp(a));
    longer
}
