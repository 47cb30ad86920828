//! Taylor coefficients of a term over a box, by the recurrences of automatic differentiation.
//!
//! Some variables are moved away from a point of the domain. All else, and every atom that need not
//! be smooth, keeps the value that it has at that point, and so is a constant in its range.

use num_traits::Signed;

use super::domain::Domain;
use super::term::{Atom, Exponent, Factor, Term, bit, rational};
use crate::arith::Interval;
use crate::{Invalid, ensure};

const MAX_ORDER: u32 = 200;

/// Ascending coefficients. Missing ones are zero.
type Series = Vec<Interval>;

pub struct Expansion<'a> {
    pub domain: &'a Domain,
    /// The moved variables and their values. The series is in the first.
    pub moved: &'a [(usize, Interval)],
    pub order: u32,
}

impl Expansion<'_> {
    /// The coefficients up to the order. Fails unless the term is smooth on the whole box.
    pub fn of(&self, term: &Term) -> Result<Series, Invalid> {
        ensure(self.order <= MAX_ORDER, || format!("an order above {MAX_ORDER}"))?;
        let mut series = self.term(term)?;
        series.resize(self.order as usize + 1, self.domain.at.int(0));
        Ok(series)
    }

    fn moves(&self, variables: u128) -> bool {
        self.moved.iter().any(|(x, _)| variables & bit(*x) != 0)
    }

    fn term(&self, term: &Term) -> Result<Series, Invalid> {
        let mut sum = vec![self.domain.at.int(0)];
        for part in term.parts() {
            let mut product = vec![self.domain.number(&part.coefficient).interval];
            for factor in &part.factors {
                product = self.product(&product, &self.factor(factor)?);
            }
            sum.resize(sum.len().max(product.len()), self.domain.at.int(0));
            sum.iter_mut().zip(product).for_each(|(total, own)| *total = &*total + own);
        }
        Ok(sum)
    }

    fn factor(&self, factor: &Factor) -> Result<Series, Invalid> {
        let ((atom, q), at) = (factor, self.domain.at);
        let fixed = || Ok(vec![self.domain.range_of_factor(factor).interval]);
        let base = match atom {
            _ if !self.moves(atom.shape().variables) => return fixed(),
            Atom::Variable(x) => match self.moved.iter().position(|(own, _)| own == x) {
                Some(0) if self.order > 0 => vec![self.moved[0].1.clone(), at.int(1)],
                Some(index) => vec![self.moved[index].1.clone()],
                None => return fixed(),
            },
            Atom::Base(t) => self.term(t)?,
            Atom::Exp(t) => {
                let a = self.term(t)?;
                self.recurrence(&a, a[0].exp(), &at.int(1), |j, _| at.int(j))?
            }
            Atom::Log(t) => {
                let a = self.term(t)?;
                let slope: Series = (1..).zip(&a[1..]).map(|(k, c)| at.int(k) * c).collect();
                let slope = self.product(&slope, &self.power(&a, (-1).into())?);
                let rest = (1..=self.order.into()).zip(slope).map(|(k, c)| c.div(&at.int(k)));
                self.domain.spend(40);
                [a[0].log()].into_iter().chain(rest).collect::<Result<_, _>>()?
            }
            _ => return fixed(),
        };
        self.power(&base, *q)
    }

    fn product(&self, a: &[Interval], b: &[Interval]) -> Series {
        self.domain.spend(a.len() * b.len() / 2 + 1);
        let length =
            if a.is_empty() { 0 } else { (a.len() + b.len() - 1).min(self.order as usize + 1) };
        let coefficient = |k: usize| {
            let pairs =
                (k.saturating_sub(b.len() - 1)..=k.min(a.len() - 1)).map(|j| &a[j] * &b[k - j]);
            pairs.reduce(|sum, next| sum + next).unwrap_or_else(|| self.domain.at.int(0))
        };
        (0..length).map(coefficient).collect()
    }

    fn power(&self, a: &[Interval], q: Exponent) -> Result<Series, Invalid> {
        let at = self.domain.at;
        if q == 1.into() {
            return Ok(a.to_vec());
        }
        if q.is_integer() && q.is_positive() {
            let half = self.power(a, (q / 2).floor())?;
            let square = self.product(&half, &half);
            let mut power = if q.numer() % 2 == 1 { self.product(&square, a) } else { square };
            power[0] = a[0].powi(q.numer().unsigned_abs());
            return Ok(power);
        }
        let exponent = at.rational(&rational(q));
        let first = match q.denom() {
            2 => a[0].sqrt()?.pow(&at.int(*q.numer()))?,
            _ => a[0].pow(&exponent)?,
        };
        self.recurrence(a, first, &a[0], |j, k| &exponent * at.int(j) - at.int(k - j))
    }

    /// The series with k · divisor · b[k] = Σ weight(j, k) · a[j] · b[k − j], over j from 1.
    fn recurrence(
        &self,
        a: &[Interval],
        first: Interval,
        divisor: &Interval,
        weight: impl Fn(i64, i64) -> Interval,
    ) -> Result<Series, Invalid> {
        let (mut b, at) = (vec![first], self.domain.at);
        self.domain.spend(40 + a.len() * self.order as usize);
        for k in 1..=if a.len() > 1 { self.order as usize } else { 0 } {
            let terms =
                (1..=k.min(a.len() - 1)).map(|j| weight(j as i64, k as i64) * &a[j] * &b[k - j]);
            b.push(
                terms.fold(at.int(0), |sum, next| sum + next).div(&(divisor * at.int(k as i64)))?,
            );
        }
        Ok(b)
    }
}

fn middle(x: &Interval) -> Interval {
    (x.lower() + x.upper()).scale(-1).lower()
}

impl Domain {
    /// Encloses a term by expanding it about the middle of each bounded variable's range in turn.
    pub fn taylor_range(&self, term: &Term, order: u32) -> Result<Interval, Invalid> {
        ensure(order > 0, || "an order of 0".into())?;
        let ranges = (0..self.integer.len()).map(|x| (x, self.range(&Term::variable(x)).interval));
        let mut moved: Vec<_> =
            ranges.filter(|(x, r)| term.mentions(*x) && r.is_bounded()).collect();
        let mut total = self.at.int(0);
        for _ in 0..moved.len() {
            let mut last = Expansion { domain: self, moved: &moved, order }.of(term)?;
            let centre = middle(&moved[0].1);
            let offset = std::mem::replace(&mut moved[0].1, centre) - &moved[0].1;
            let mut coefficients = match order {
                1 => vec![self.at.int(0)],
                _ => Expansion { domain: self, moved: &moved, order: order - 1 }.of(term)?,
            };
            coefficients.extend(last.pop());
            total =
                (1..).zip(&coefficients[1..]).fold(total, |sum, (k, c)| sum + c * offset.powi(k));
            moved.rotate_left(1);
        }
        Ok(total + &Expansion { domain: self, moved: &moved, order: 0 }.of(term)?[0])
    }
}
