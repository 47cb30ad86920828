//! Sums and products of fractions.
//!
//! They use Euclid's algorithm in place of the binary one of `num`, which takes quadratic time even
//! when one operand is small.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::arith::Rational;

pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    if a.magnitude().is_one() || b.magnitude().is_one() {
        return BigInt::one();
    }
    let mut a = a.abs();
    let mut b = b.abs();
    while !b.is_zero() {
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    a
}

/// The product. Both operands are in lowest terms, so only crosswise factors can cancel.
pub fn times(a: &Rational, b: &Rational) -> Rational {
    if a.is_integer() && b.is_integer() {
        return (a.numer() * b.numer()).into();
    }
    let g = gcd(a.numer(), b.denom());
    let h = gcd(b.numer(), a.denom());
    let numerator = (a.numer() / &g) * (b.numer() / &h);
    let denominator = (a.denom() / h) * (b.denom() / g);
    Rational::new_raw(numerator, denominator)
}

/// The sum. Only a common factor of the two denominators can cancel.
pub fn plus(a: &Rational, b: &Rational) -> Rational {
    if a.is_integer() && b.is_integer() {
        return (a.numer() + b.numer()).into();
    }
    let common = gcd(a.denom(), b.denom());
    let only_a = a.denom() / &common;
    let only_b = b.denom() / &common;
    let numerator = a.numer() * only_b + b.numer() * &only_a;
    let cancelled = gcd(&numerator, &common);
    Rational::new_raw(numerator / &cancelled, only_a * (b.denom() / cancelled))
}
