//! The ring of polynomials over the rationals.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use malachite::base::num::arithmetic::traits::{Abs, Pow, Square};

use super::Monomial;
use crate::number::Rational;

/// A polynomial with rational coefficients, stored as its non-zero terms.
///
/// ```
/// use orthant_numeric::poly::Polynomial;
///
/// let well = (Polynomial::constant(1) - Polynomial::variable(0).pow(2)).pow(2);
/// assert_eq!(well.to_string(), "1 - 2*x1^2 + x1^4");
/// assert_eq!(well.l2_norm_squared().to_string(), "128/315");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, Rational>);

impl Polynomial {
    /// The polynomial with no terms.
    pub fn zero() -> Self {
        Self::default()
    }

    /// A polynomial of degree zero.
    pub fn constant(value: impl Into<Rational>) -> Self {
        Self::term(Monomial::one(), value)
    }

    /// One variable, counted from zero.
    pub fn variable(index: usize) -> Self {
        Self::term(Monomial::power(index, 1), 1)
    }

    /// A multiple of one monomial.
    pub fn term(monomial: Monomial, coefficient: impl Into<Rational>) -> Self {
        [(monomial, coefficient.into())].into_iter().collect()
    }

    /// The non-zero terms, by ascending monomial.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Monomial, &Rational)> {
        self.0.iter()
    }

    /// The coefficient of one monomial.
    pub fn coefficient(&self, monomial: &Monomial) -> Rational {
        self.0.get(monomial).cloned().unwrap_or_default()
    }

    /// Adds a multiple of one monomial.
    pub fn add_term(&mut self, monomial: Monomial, coefficient: Rational) {
        match self.0.entry(monomial) {
            Entry::Vacant(entry) if coefficient != 0 => drop(entry.insert(coefficient)),
            Entry::Vacant(_) => {}
            Entry::Occupied(mut entry) => {
                *entry.get_mut() += coefficient;
                if *entry.get() == 0 {
                    entry.remove();
                }
            }
        }
    }

    /// The number of non-zero terms.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no terms.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The largest degree of a term; zero if there is none.
    pub fn degree(&self) -> u32 {
        self.0.keys().next_back().map_or(0, Monomial::degree)
    }

    /// The least n such that it is a polynomial in x1, …, xn.
    pub fn variables(&self) -> usize {
        let last = self.0.keys().filter_map(|monomial| monomial.powers().next_back());
        last.map(|(variable, _)| variable + 1).max().unwrap_or(0)
    }

    /// This polynomial times a number.
    pub fn scale(&self, factor: &Rational) -> Self {
        self.terms().map(|(monomial, c)| (monomial.clone(), c * factor)).collect()
    }

    /// This polynomial to a power.
    pub fn pow(&self, exponent: u32) -> Self {
        (0..exponent).fold(Self::constant(1), |power, _| &power * self)
    }

    /// The partial derivative in one variable.
    pub fn derivative(&self, variable: usize) -> Self {
        let differentiate = |(monomial, c): (&Monomial, &Rational)| {
            let exponent = monomial.exponent(variable);
            let lowered = monomial.with_exponent(variable, exponent.checked_sub(1)?);
            Some((lowered, c * Rational::from(exponent)))
        };
        self.terms().filter_map(differentiate).collect()
    }

    /// The value at a point.
    ///
    /// # Panics
    /// If the point lacks one of the variables.
    pub fn evaluate(&self, point: &[Rational]) -> Rational {
        let value = |(monomial, c): (&Monomial, &Rational)| {
            monomial.powers().fold(c.clone(), |value, (i, k)| value * (&point[i]).pow(u64::from(k)))
        };
        self.terms().map(value).sum()
    }

    /// ‖f‖²_mon, the sum of the squared coefficients.
    pub fn monomial_norm_squared(&self) -> Rational {
        self.0.values().map(Square::square).sum()
    }
}

impl FromIterator<(Monomial, Rational)> for Polynomial {
    /// The sum of the terms.
    fn from_iter<I: IntoIterator<Item = (Monomial, Rational)>>(terms: I) -> Self {
        let mut sum = Self::zero();
        terms.into_iter().for_each(|(monomial, c)| sum.add_term(monomial, c));
        sum
    }
}

impl<P: Borrow<Polynomial>> Add<P> for Polynomial {
    type Output = Self;

    fn add(mut self, other: P) -> Self {
        other.borrow().terms().for_each(|(monomial, c)| self.add_term(monomial.clone(), c.clone()));
        self
    }
}

impl<P: Borrow<Polynomial>> Sub<P> for Polynomial {
    type Output = Self;

    fn sub(mut self, other: P) -> Self {
        other.borrow().terms().for_each(|(monomial, c)| self.add_term(monomial.clone(), -c));
        self
    }
}

impl<P: Borrow<Polynomial>> Mul<P> for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: P) -> Polynomial {
        let other = other.borrow();
        self.terms().flat_map(|(a, c)| other.terms().map(move |(b, d)| (a * b, c * d))).collect()
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.into_iter().map(|(monomial, c)| (monomial, -c)).collect())
    }
}

impl<P: Borrow<Polynomial>> Add<P> for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: P) -> Polynomial {
        self.clone() + other
    }
}

impl<P: Borrow<Polynomial>> Sub<P> for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: P) -> Polynomial {
        self.clone() - other
    }
}

impl<P: Borrow<Polynomial>> Mul<P> for Polynomial {
    type Output = Self;

    fn mul(self, other: P) -> Self {
        &self * other
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        -self.clone()
    }
}

/// Writes terms as a sum, spelling the monomials as the formatter's flags ask.
pub fn write_sum<M: Borrow<Monomial>, C: Borrow<Rational>>(
    f: &mut fmt::Formatter,
    terms: impl Iterator<Item = (M, C)>,
) -> fmt::Result {
    let mut signs = ["", "-"];
    for (monomial, coefficient) in terms {
        let monomial = monomial.borrow();
        let coefficient = coefficient.borrow();
        f.write_str(signs[usize::from(*coefficient < 0)])?;
        signs = [" + ", " - "];
        let size = coefficient.abs();
        if monomial.is_one() {
            write!(f, "{size}")?;
            continue;
        } else if size != 1 {
            write!(f, "{size}*")?;
        }
        fmt::Display::fmt(monomial, f)?;
    }
    if signs[0].is_empty() { f.write_str("0") } else { Ok(()) }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_sum(f, self.terms())
    }
}

impl fmt::Debug for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}
