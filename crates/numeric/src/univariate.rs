//! Exact polynomials in one variable, and their signs.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use malachite::base::num::arithmetic::traits::Abs;
use malachite::base::num::basic::traits::{One, Zero};

use crate::number::{Enclosure, Interval, Rational};
use crate::poly::{Monomial, Polynomial};

/// A polynomial in x with rational coefficients.
///
/// ```
/// use orthant_numeric::univariate::Univariate;
/// let square = Univariate::from_integers(&[1, -2, 1]);
/// assert_eq!(square.to_string(), "1 - 2*x + x^2");
/// assert!(square.is_nonnegative() && square.positive_roots() == 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Univariate {
    /// Ascending. The last is not zero.
    coefficients: Vec<Rational>,
}

impl Univariate {
    /// The polynomial with these ascending coefficients.
    pub fn new(coefficients: impl IntoIterator<Item = Rational>) -> Self {
        let mut coefficients = Vec::from_iter(coefficients);
        while coefficients.pop_if(|last| *last == 0).is_some() {}
        Self { coefficients }
    }

    /// [`Self::new`] for whole coefficients.
    pub fn from_integers(coefficients: &[i32]) -> Self {
        Self::new(coefficients.iter().map(|&c| c.into()))
    }

    /// A constant.
    pub fn constant(value: impl Into<Rational>) -> Self {
        Self::new([value.into()])
    }

    /// `polynomial`, if it has no variable but the first.
    pub fn from_polynomial(polynomial: &Polynomial) -> Option<Self> {
        let coefficient = |k| polynomial.coefficient(&Monomial::power(0, k));
        (polynomial.variables() <= 1).then(|| Self::new((0..=polynomial.degree()).map(coefficient)))
    }

    /// This polynomial in one of many variables.
    pub fn in_variable(&self, variable: usize) -> Polynomial {
        (0..)
            .zip(&self.coefficients)
            .map(|(k, c)| (Monomial::power(variable, k), c.clone()))
            .collect()
    }

    /// The ascending coefficients, with no zero at the end.
    pub fn coefficients(&self) -> &[Rational] {
        &self.coefficients
    }

    /// The coefficients as nearby floats.
    pub fn to_floats(&self) -> Vec<f64> {
        self.coefficients.iter().map(|c| Interval::from(c).mid()).collect()
    }

    /// The degree, which is 0 for the zero polynomial.
    pub fn degree(&self) -> usize {
        self.coefficients.len().saturating_sub(1)
    }

    /// The coefficient of xᵏ.
    pub fn coefficient(&self, k: usize) -> Rational {
        self.coefficients.get(k).cloned().unwrap_or_default()
    }

    /// The coefficient of the highest power.
    pub fn leading(&self) -> Rational {
        self.coefficient(self.degree())
    }

    /// The value at `x`.
    pub fn at(&self, x: &Rational) -> Rational {
        self.coefficients.iter().rfold(Rational::ZERO, |sum, c| sum * x + c)
    }

    /// The expectation, from the moments E x⁰, E x¹, … up to the degree at least.
    pub fn expectation(&self, moments: &[Enclosure]) -> Enclosure {
        let precision = moments[0].precision();
        let terms = self.coefficients.iter().enumerate().filter(|(_, c)| **c != 0);
        terms.fold(Enclosure::exact(0, precision), |sum, (k, c)| {
            sum + Enclosure::rational(c, precision) * &moments[k]
        })
    }

    /// This polynomial times `factor`.
    pub fn scaled(&self, factor: &Rational) -> Self {
        Self::new(self.coefficients.iter().map(|c| c * factor))
    }

    /// x ↦ p(−x).
    pub fn mirrored(&self) -> Self {
        let terms = self.coefficients.iter().enumerate();
        Self::new(terms.map(|(k, c)| if k % 2 == 0 { c.clone() } else { -c }))
    }

    /// u ↦ p(`centre` + u).
    pub fn around(&self, centre: i32) -> Self {
        let x = Self::from_integers(&[centre, 1]);
        self.coefficients
            .iter()
            .rfold(Self::default(), |sum, c| &(&sum * &x) + &Self::constant(c.clone()))
    }

    /// The derivative.
    pub fn derivative(&self) -> Self {
        Self::new(self.coefficients.iter().enumerate().skip(1).map(|(k, c)| c * Rational::from(k)))
    }

    /// The number of distinct positive roots of a polynomial that is not zero.
    pub fn positive_roots(&self) -> usize {
        self.sturm().0
    }

    /// Whether p(x) ≥ 0 for all x ≥ 0.
    ///
    /// That is so if p ends positive and no positive root has an odd multiplicity. Passing from p to
    /// gcd(p, p′) lowers each multiplicity by one, so the alternating sum of the numbers of distinct
    /// roots along that sequence counts the roots of odd multiplicity.
    pub fn is_nonnegative_from_zero(&self) -> bool {
        let mut rest = self.clone();
        let mut roots_by_parity = [0, 0];
        for parity in [0, 1].into_iter().cycle() {
            if rest.degree() == 0 {
                break;
            }
            let (roots, repeated) = rest.sturm();
            roots_by_parity[parity] += roots;
            rest = repeated;
        }
        self.leading() >= 0 && roots_by_parity[0] == roots_by_parity[1]
    }

    /// Whether p(x) ≥ 0 for all x.
    pub fn is_nonnegative(&self) -> bool {
        self.is_nonnegative_from_zero() && self.mirrored().is_nonnegative_from_zero()
    }

    /// For q = p without its roots at 0: the number of distinct positive roots, and gcd(q, q′).
    ///
    /// By Sturm's theorem that number is the sign changes that the chain loses from 0 to ∞.
    fn sturm(&self) -> (usize, Self) {
        let first = Self::new(self.coefficients.iter().skip_while(|c| **c == 0).cloned());
        let mut next = first.derivative();
        let mut chain = vec![first];
        while !next.coefficients.is_empty() {
            // Scaling keeps the signs, and the numbers short.
            let divisor = next.scaled(&(Rational::ONE / next.leading().abs()));
            next = -&chain[chain.len() - 1].remainder(&divisor);
            chain.push(divisor);
        }
        let changes = |value: fn(&Self) -> Rational| {
            let signs = Vec::from_iter(chain.iter().map(value).filter(|v| *v != 0).map(|v| v > 0));
            signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
        };
        let roots = changes(|p| p.coefficient(0)) - changes(Self::leading);
        (roots, chain.pop().expect("the chain has its first member"))
    }

    fn remainder(&self, divisor: &Self) -> Self {
        let mut rest = self.coefficients.clone();
        let leading = divisor.leading();
        while rest.len() > divisor.degree() {
            let quotient = rest.pop().expect("it is not empty") / &leading;
            let start = rest.len() - divisor.degree();
            for (c, d) in rest[start..].iter_mut().zip(&divisor.coefficients) {
                *c -= d * &quotient;
            }
        }
        Self::new(rest)
    }
}

impl Add for &Univariate {
    type Output = Univariate;

    fn add(self, other: Self) -> Univariate {
        let degree = self.degree().max(other.degree());
        Univariate::new((0..=degree).map(|k| self.coefficient(k) + other.coefficient(k)))
    }
}

impl Neg for &Univariate {
    type Output = Univariate;

    fn neg(self) -> Univariate {
        Univariate::new(self.coefficients.iter().map(Neg::neg))
    }
}

impl Sub for &Univariate {
    type Output = Univariate;

    fn sub(self, other: Self) -> Univariate {
        self + &-other
    }
}

impl Mul for &Univariate {
    type Output = Univariate;

    fn mul(self, other: Self) -> Univariate {
        let mut product = vec![Rational::ZERO; self.coefficients.len() + other.coefficients.len()];
        for (i, a) in self.coefficients.iter().enumerate() {
            for (j, b) in other.coefficients.iter().enumerate() {
                product[i + j] += a * b;
            }
        }
        Univariate::new(product)
    }
}

impl fmt::Display for Univariate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.in_variable(0).to_string().replace("x1", "x"))
    }
}

/// The value at `x` of the polynomial with these ascending coefficients, in plain floats.
#[inline(always)]
pub fn horner(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rfold(0.0, |sum, c| sum * x + c)
}

/// [`horner`] at several points, in a loop that vectorises.
#[inline(always)]
pub fn horner_lanes<const N: usize>(coefficients: &[f64], x: &[f64; N]) -> [f64; N] {
    let mut sum = [0.0; N];
    for c in coefficients.iter().rev() {
        for lane in 0..N {
            sum[lane] = sum[lane] * x[lane] + c;
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn signs_and_roots_follow_from_the_factors() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..300 {
            let sign = if random.random() { 1 } else { -1 };
            let mut p = Univariate::from_integers(&[3 * sign, sign, 2 * sign]);
            let multiplicities = [-2, -1, 0, 1, 3].map(|root| (root, random.random_range(0..4)));
            for (root, multiplicity) in multiplicities {
                (0..multiplicity).for_each(|_| p = &p * &Univariate::from_integers(&[-root, 2]));
            }
            let positive = &multiplicities[3..];
            let are_even = |roots: &[(i32, i32)]| roots.iter().all(|root| root.1 % 2 == 0);
            assert_eq!(p.positive_roots(), positive.iter().filter(|root| root.1 > 0).count());
            assert_eq!(p.is_nonnegative_from_zero(), sign > 0 && are_even(positive), "{p}");
            assert_eq!(p.is_nonnegative(), sign > 0 && are_even(&multiplicities), "{p}");
            assert_eq!(p.around(2).mirrored().at(&5.into()), p.at(&(-3).into()));
        }
    }
}
