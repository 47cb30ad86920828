//! Sums and products of fractions, with Euclid's algorithm in place of `num`'s binary one, which takes
//! quadratic time even when one operand is small.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::arith::Rational;

pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    if a.magnitude().is_one() || b.magnitude().is_one() {
        return BigInt::one();
    }
    let (mut a, mut b) = (a.abs(), b.abs());
    while !b.is_zero() {
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    a
}

pub fn times(a: &Rational, b: &Rational) -> Rational {
    if a.is_integer() && b.is_integer() {
        return (a.numer() * b.numer()).into();
    }
    let (g, h) = (gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom()));
    Rational::new_raw((a.numer() / &g) * (b.numer() / &h), (a.denom() / h) * (b.denom() / g))
}

pub fn plus(a: &Rational, b: &Rational) -> Rational {
    if a.is_integer() && b.is_integer() {
        return (a.numer() + b.numer()).into();
    }
    let g = gcd(a.denom(), b.denom());
    let (own, other) = (a.denom() / &g, b.denom() / &g);
    let numerator = a.numer() * other + b.numer() * &own;
    let h = gcd(&numerator, &g);
    Rational::new_raw(numerator / &h, own * (b.denom() / h))
}
