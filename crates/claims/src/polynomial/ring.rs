//! Terms as polynomials in roots of their variables, and back.

use std::collections::BTreeMap;

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode;
use malachite::rational::rational::arithmetic::traits::SimplestRationalInInterval;
use num_integer::Integer;

use orthant_checker::claim::kernel::{Atom, Exponent, Fact, Term};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};

/// The highest degree of a polynomial.
const MAX_DEGREE: u32 = 60;
/// The most pairs of terms in a product.
const MAX_PAIRS: usize = 1_000_000;

/// The generators: each is an atom to the power 1/n.
pub struct Ring(Vec<(Atom, i64)>);

impl Ring {
    /// The ring of the variables of `term`, and of those that hypotheses tie to them.
    pub fn of(term: &Term, hypotheses: &[Fact]) -> Option<Self> {
        let mut roots = BTreeMap::<Atom, i64>::new();
        for (atom, q) in super::factors(term) {
            if matches!(atom, Atom::Variable(_)) {
                let root = roots.entry(atom).or_insert(1);
                *root = Some(root.lcm(q.denom())).filter(|root| *root <= i64::from(MAX_DEGREE))?;
            }
        }
        let tied = hypotheses.iter().filter(|fact| fact.term.shape().variables.count_ones() > 1);
        let tied = tied.chain(hypotheses.iter().filter(|_| term.as_constant().is_some()));
        for (atom, _) in tied.flat_map(|fact| super::factors(&fact.term)) {
            if matches!(atom, Atom::Variable(_)) {
                roots.entry(atom).or_insert(1);
            }
        }
        Some(Self(roots.into_iter().collect()))
    }

    pub fn dimension(&self) -> usize {
        self.0.len()
    }

    /// The term as a polynomial, if it is one.
    pub fn polynomial(&self, term: &Term) -> Option<Polynomial> {
        let mut sum = Polynomial::zero();
        for part in term.parts() {
            let mut product =
                Polynomial::constant(part.coefficient.to_string().parse::<Rational>().ok()?);
            for (atom, q) in &part.factors {
                let (base, exponent) = match (self.0.iter().position(|(own, _)| own == atom), atom)
                {
                    (Some(index), _) => (Polynomial::variable(index), q * self.0[index].1),
                    (None, Atom::Base(inner)) => (self.polynomial(inner)?, *q),
                    (None, _) => return None,
                };
                let times =
                    u32::try_from(*exponent.numer()).ok().filter(|_| exponent.is_integer())?;
                if times.saturating_mul(base.degree().max(1))
                    > MAX_DEGREE.saturating_sub(product.degree())
                {
                    return None;
                }
                for _ in 0..times {
                    product =
                        (product.len() * base.len() <= MAX_PAIRS).then(|| &product * &base)?;
                }
            }
            sum = sum + product;
        }
        Some(sum)
    }

    pub fn term(&self, polynomial: &Polynomial) -> Term {
        let part = |(monomial, coefficient): (&Monomial, &Rational)| {
            let power = |(index, k): (usize, u32)| {
                let (atom, root) = &self.0[index];
                (atom.clone(), Exponent::new(k.into(), *root))
            };
            super::product(monomial.powers().map(power)) * constant(coefficient)
        };
        polynomial.terms().map(part).sum()
    }
}

pub fn constant(q: &Rational) -> Term {
    Term::constant(q.to_string().parse().expect("both libraries write a fraction as p/q"))
}

pub fn to_float(q: &Rational) -> f64 {
    f64::rounding_from(q, RoundingMode::Nearest).0
}

/// The fraction with the least denominator within `tolerance` of `x`.
pub fn simplest_near(x: f64, tolerance: f64) -> Option<Rational> {
    let [low, high] = [x - tolerance, x + tolerance].map(|end| Rational::try_from(end).ok());
    Some(Rational::simplest_rational_in_closed_interval(&low?, &high?))
}

pub fn is_homogeneous(polynomial: &Polynomial) -> bool {
    polynomial.terms().all(|(monomial, _)| monomial.degree() == polynomial.degree())
}
