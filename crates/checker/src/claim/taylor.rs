//! Taylor coefficients of a term over a box, by the recurrences of automatic differentiation.
//!
//! Fix a point of the domain, and move some variables away from it within a box. Every atom that is not
//! analytic, such as |x|, is held at the value that it has at that point, and so is a constant in its
//! range. That gives a function of the moved variables that equals the term at the point. Its
//! coefficients are enclosed here, for all points of the domain and all centres in the box at once.
//!
//! The box may reach outside the domain. An interval operation fails if it is undefined anywhere, and each
//! recurrence divides by the base of a root, so success shows that the function is analytic on the box.

use num_traits::{One, Signed};

use super::domain::Domain;
use super::fault::{Checked, Limit, Reason, ensure};
use super::term::{Atom, Exponent, Factor, Term, rational};
use crate::arith::{self, Interval};

/// The highest order. A product of two series takes its square in operations.
const MAX_ORDER: u32 = 200;

/// Coefficients in ascending order. There is at least one, and those that are missing are zero.
pub type Series = Vec<Interval>;

type Computed<T = Series> = Result<T, arith::Fault>;

/// Arithmetic on series, up to this order.
#[derive(Clone, Copy)]
pub struct Truncation(usize);

/// Σ weight(j) · a[j] · b[k − j], over j from 1 to k.
fn convolve(a: &Series, b: &Series, k: usize, weight: impl Fn(i64) -> Interval) -> Interval {
    let terms = (1..=k.min(a.len() - 1)).map(|j| weight(j as i64) * &a[j] * &b[k - j]);
    terms.fold(a[0].precision().int(0), |sum, next| sum + next)
}

impl Truncation {
    /// The orders above 0 at which a function of `a` may have a coefficient.
    fn orders(self, a: &Series) -> std::ops::RangeInclusive<usize> {
        1..=if a.len() > 1 { self.0 } else { 0 }
    }

    fn product(self, a: &[Interval], b: &[Interval]) -> Series {
        let coefficient = |k: usize| {
            let indices = k.saturating_sub(b.len() - 1)..=k.min(a.len() - 1);
            let products = indices.map(|j| &a[j] * &b[k - j]);
            products.reduce(|sum, next| sum + next).unwrap_or_else(|| a[0].precision().int(0))
        };
        (0..=(a.len() + b.len() - 2).min(self.0)).map(coefficient).collect()
    }

    /// b = a^q, by squaring if q is a positive integer, and otherwise from a b′ = q a′ b.
    pub fn power(self, a: &Series, q: Exponent) -> Computed {
        if q.is_one() {
            return Ok(a.clone());
        }
        if q.is_integer() && q.is_positive() {
            let half = self.power(a, (q / 2).floor())?;
            let square = self.product(&half, &half);
            let mut power = if q.numer() % 2 == 1 { self.product(&square, a) } else { square };
            // This is tighter than a product, which takes its two operands to be independent.
            power[0] = a[0].powi(q.numer().unsigned_abs());
            return Ok(power);
        }
        let at = a[0].precision();
        let exponent = at.rational(&rational(q));
        let mut b = vec![match q.denom() {
            2 => a[0].sqrt()?.pow(&at.int(*q.numer()))?,
            _ => a[0].pow(&exponent)?,
        }];
        for k in self.orders(a) {
            let weight = |j| &exponent * at.int(j) - at.int(k as i64 - j);
            b.push(convolve(a, &b, k, weight).div(&(&a[0] * at.int(k as i64)))?);
        }
        Ok(b)
    }

    /// The k-th coefficient of a b with b′ = `slope` · a′.
    fn chain(a: &Series, slope: &Series, k: usize) -> Computed<Interval> {
        let at = a[0].precision();
        convolve(a, slope, k, |j| at.int(j)).div(&at.int(k as i64))
    }

    /// b = exp a, from b′ = b a′.
    pub fn exp(self, a: &Series) -> Computed {
        let mut b = vec![a[0].exp()];
        for k in self.orders(a) {
            b.push(Self::chain(a, &b, k)?);
        }
        Ok(b)
    }

    /// s = sin a and c = cos a, from s′ = c a′ and c′ = −s a′.
    pub fn sine_and_cosine(self, a: &Series) -> Computed<(Series, Series)> {
        let mut sine = vec![a[0].sin()];
        let mut cosine = vec![a[0].cos()];
        for k in self.orders(a) {
            sine.push(Self::chain(a, &cosine, k)?);
            cosine.push(-Self::chain(a, &sine, k)?);
        }
        Ok((sine, cosine))
    }

    /// The b with the constant coefficient `first` and b′ = `slope` · a′.
    pub fn integrate(self, first: Interval, slope: &Series, a: &Series) -> Computed {
        let mut b = vec![first];
        for k in self.orders(a) {
            b.push(Self::chain(a, slope, k)?);
        }
        Ok(b)
    }
}

/// The expansion of terms in one variable.
pub struct Expansion<'a> {
    pub domain: &'a Domain<'a>,
    /// The moved variables, each with its side of the box. The series is in the first.
    pub moved: &'a [(usize, Interval)],
    pub order: u32,
}

impl Expansion<'_> {
    /// Encloses each coefficient up to the order.
    pub fn of(&self, term: &Term) -> Checked<Series> {
        ensure(self.order <= MAX_ORDER, Reason::Beyond(Limit::Order))?;
        let mut series = self.term(term)?;
        series.resize(self.order as usize + 1, self.domain.at.int(0));
        Ok(series)
    }

    fn truncation(&self) -> Truncation {
        Truncation(self.order as usize)
    }

    fn term(&self, term: &Term) -> Checked<Series> {
        let zero = self.domain.at.int(0);
        let mut sum = vec![zero.clone()];
        for part in term.parts() {
            let mut product = vec![self.domain.number(&part.coefficient).interval];
            for factor in &part.factors {
                product = self.truncation().product(&product, &self.factor(factor)?);
                // The time of a product grows with its length, and so does the number of polls.
                product.iter().try_for_each(|_| self.domain.poll())?;
            }
            sum.resize(sum.len().max(product.len()), zero.clone());
            for (total, coefficient) in sum.iter_mut().zip(product) {
                *total = &*total + coefficient;
            }
        }
        Ok(sum)
    }

    fn factor(&self, factor @ (atom, q): &Factor) -> Checked<Series> {
        let held = || Ok(vec![self.domain.factor_range(factor).interval]);
        let base = match atom {
            _ if !self.moved.iter().any(|(x, _)| atom.mentions(*x)) => return held(),
            Atom::Variable(x) => match self.moved.iter().position(|(own, _)| own == x) {
                Some(0) if self.order > 0 => vec![self.moved[0].1.clone(), self.domain.at.int(1)],
                Some(index) => vec![self.moved[index].1.clone()],
                None => return held(),
            },
            Atom::Base(t) => self.term(t)?,
            Atom::Call(function, t) if let Some(series) = function.series() => {
                series(self.truncation(), &self.term(t)?)?
            }
            _ => return held(),
        };
        Ok(self.truncation().power(&base, *q)?)
    }
}
