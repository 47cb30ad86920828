//! The sharp constant of Lemma 4.2, from a positive vector.
//!
//! The constant is the largest eigenvalue of CᵀC, where row a of C holds the monomial coefficients
//! of the orthonormal Π √(2aᵢ+1)·P_aᵢ(xᵢ). Changes of sign make every entry non-negative, and the
//! matrix splits by which exponents are odd. For a positive v, the largest eigenvalue is at most the
//! largest (CᵀCv)ᵢ/vᵢ, and at least the least such ratio within any one block (Collatz, Wielandt).
//! Here v depends only on the multiset of exponents, so one monomial stands for its orbit.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::arith::{Rational, parse};
use super::{Context, Invalid, ensure};
use crate::certificate::norm::Norm;

const LARGEST_DEGREE: u32 = 100;
const MOST_ENTRIES: usize = 20_000;
const MOST_BITS: u64 = 1 << 14;

/// Positive exponents, in descending order.
type Orbit = Vec<u32>;

/// Accepts only if the sharp constant lies in the stated bounds, below the lemma's constant.
pub fn verify(norm: &Norm) -> Result<String, Invalid> {
    let Norm { variables: n, degree: d, ref sharp, .. } = *norm;
    let in_range = n >= 1 && d <= LARGEST_DEGREE && norm.vector.len() <= MOST_ENTRIES;
    ensure(in_range, || "the sizes are outside the limits".into())?;
    let (lo, hi) = (parse(&sharp.lo)?, parse(&sharp.hi)?);
    let vector = read_vector(norm)?;

    let mut block_reaches_lo = BTreeMap::new();
    for (orbit, image) in scaled_image(&vector, n, d) {
        let scale = (&vector[&orbit] * size(&orbit, n)) << (2 * d);
        let against = |bound: &Rational| (&image * bound.denom()).cmp(&(&scale * bound.numer()));
        ensure(against(&hi).is_le(), || "its ratio exceeds the upper bound".into())
            .at(|| format!("exponents {orbit:?}"))?;
        let odd = orbit.iter().filter(|&k| k % 2 == 1).count();
        *block_reaches_lo.entry(odd).or_insert(true) &= against(&lo).is_ge();
    }
    ensure(block_reaches_lo.into_values().any(|all| all), || {
        "no block has all its ratios above the lower bound".into()
    })?;

    let binomial = (1..=d).fold(BigInt::one(), |product, k| product * (BigInt::from(n) + k) / k);
    // e is more than 1 + 1 + 1/2 + 1/6 = 8/3.
    let below_lemma = Rational::new(binomial * BigInt::from(32).pow(d), BigInt::from(3).pow(d));
    ensure(d == 0 || hi <= below_lemma, || "the upper bound exceeds the lemma's constant".into())?;
    Ok(format!(
        "for polynomials f of degree at most {d} in {n} variables, the largest |f|_mon^2 / E f^2 \
         on [-1, 1]^n lies in {sharp}, so Lemma 4.2 holds there"
    ))
}

/// The vector, if it is positive on every orbit and has no other entry.
fn read_vector(norm: &Norm) -> Result<BTreeMap<Orbit, BigInt>, Invalid> {
    let is_orbit = |exponents: &[u32]| {
        exponents.len() as u64 <= norm.variables
            && exponents.is_sorted_by(|a, b| a >= b)
            && !exponents.contains(&0)
            && exponents.iter().map(|&k| u64::from(k)).sum::<u64>() <= u64::from(norm.degree)
    };
    let mut vector = BTreeMap::new();
    for (number, entry) in (1..).zip(&norm.vector) {
        let read = parse(&entry.value).and_then(|value| {
            let positive = value.is_integer() && value.is_positive();
            ensure(positive, || "the value is not a positive integer".into())?;
            ensure(value.numer().bits() <= MOST_BITS, || "the value is too large".into())?;
            ensure(is_orbit(&entry.exponents), || "the exponents are not an orbit".into())?;
            let is_new = vector.insert(entry.exponents.clone(), value.to_integer()).is_none();
            ensure(is_new, || "the orbit is repeated".into())
        });
        read.at(|| format!("entry {number}"))?;
    }
    // Every orbit is the empty one, or a shorter one with one more exponent.
    let longer = vector.keys().flat_map(|orbit| (1..=norm.degree).map(|k| with(orbit, k)));
    for orbit in std::iter::once(Orbit::new()).chain(longer).filter(|orbit| is_orbit(orbit)) {
        ensure(vector.contains_key(&orbit), || format!("the orbit {orbit:?} is missing"))?;
    }
    Ok(vector)
}

/// 4^d times the sum of CᵀCv over each orbit.
fn scaled_image(vector: &BTreeMap<Orbit, BigInt>, n: u64, d: u32) -> BTreeMap<Orbit, BigInt> {
    let (legendre, mut image) = (legendre(d), BTreeMap::new());
    for orbit in vector.keys() {
        let mut row = BTreeMap::from([(Orbit::new(), BigInt::one())]);
        let mut weight = size(orbit, n) << (2 * (d - orbit.iter().sum::<u32>()));
        for &k in orbit {
            weight *= 2 * k + 1;
            for (lower, coefficient) in std::mem::take(&mut row) {
                for power in (k % 2..=k).step_by(2) {
                    let factor = &legendre[k as usize][power as usize];
                    *row.entry(with(&lower, power)).or_default() += &coefficient * factor;
                }
            }
        }
        weight *= row.iter().map(|(lower, entry)| entry * &vector[lower]).sum::<BigInt>();
        for (lower, entry) in row {
            *image.entry(lower).or_default() += entry * &weight;
        }
    }
    image
}

/// Entry \[k]\[j] is the size of the coefficient of x^j in 2^k·P_k, by Bonnet's recurrence.
fn legendre(degree: u32) -> Vec<Vec<BigInt>> {
    let mut table = vec![vec![BigInt::one()], vec![BigInt::zero(), BigInt::from(2)]];
    for k in 1..degree as usize {
        let at = |row: usize, j: usize| table[row].get(j).cloned().unwrap_or_default();
        let entry = |j: usize| {
            let raised = j.checked_sub(1).map_or(BigInt::zero(), |j| at(k, j));
            (raised * (4 * k + 2) + at(k - 1, j) * (4 * k)) / (k + 1)
        };
        table.push((0..=k + 1).map(entry).collect());
    }
    table
}

/// The number of monomials in the orbit.
fn size(orbit: &[u32], n: u64) -> BigInt {
    (0..orbit.len()).fold(BigInt::one(), |count, i| {
        count * (n - i as u64) / orbit[..=i].iter().filter(|&&k| k == orbit[i]).count()
    })
}

fn with(orbit: &[u32], exponent: u32) -> Orbit {
    let mut longer: Orbit = orbit.iter().copied().chain([exponent]).filter(|&k| k > 0).collect();
    longer.sort_by(|a, b| b.cmp(a));
    longer
}
