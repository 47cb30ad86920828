//! Terms as polynomials in roots of their atoms, and back.

use std::collections::BTreeMap;

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode;
use malachite::rational::rational::arithmetic::traits::SimplestRationalInInterval;
use num_integer::Integer;

use orthant_checker::claim::kernel::{
    Atom, Domain, Exponent, Fact, Factor, Function, Part, Term, exponent,
};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};

/// The highest degree of a polynomial.
const MAX_DEGREE: u32 = 60;
/// The most pairs of terms in a product.
const MAX_PAIRS: usize = 1_000_000;

/// The most generators. Both methods grow exponentially with their number.
pub const MAX_GENERATORS: usize = 8;

/// The generators: each is an atom to the power 1/n.
pub struct Ring(Vec<(Atom, i64)>);

/// The factors of a part, with exp(2s + t) written as exp(s)² exp(t).
fn powers(part: &Part) -> Vec<Factor> {
    let exponential = |summand: &Part| {
        let unit = super::product(summand.factors.clone());
        match exponent(&summand.coefficient) {
            Some(q) => (Atom::Call(Function::Exp, unit), q),
            None => (Atom::Call(Function::Exp, summand.term()), 1.into()),
        }
    };
    let split = |factor: &Factor| match &factor.0 {
        Atom::Call(Function::Exp, t) => t.parts().iter().map(exponential).collect(),
        _ => vec![factor.clone()],
    };
    part.factors.iter().flat_map(split).collect()
}

/// Notes the root that is needed of each atom. `None` if one is too high.
fn note_roots(term: &Term, roots: &mut BTreeMap<Atom, i64>) -> Option<()> {
    for (atom, q) in term.parts().iter().flat_map(powers) {
        if let Atom::Base(inner) = &atom {
            note_roots(inner, roots)?;
            if q.is_integer() {
                continue;
            }
        }
        let root = roots.entry(atom).or_insert(1);
        *root = Some(root.lcm(q.denom())).filter(|root| *root <= i64::from(MAX_DEGREE))?;
    }
    Some(())
}

/// A product that is evidently positive, and that clears the denominators of `term`.
fn denominator(term: &Term, domain: &Domain) -> Term {
    let inverse = |(atom, q): Factor| match atom {
        Atom::Call(Function::Exp, _) => Some((atom, -q)),
        _ if q > 0.into() => None,
        _ if !q.is_integer() || domain.positive(&atom.term()) => Some((atom, -q)),
        _ => Some((atom, (-q / 2).ceil() * 2)),
    };
    super::product(term.common_factor().factors.into_iter().filter_map(inverse))
}

impl Ring {
    /// The ring of the atoms of `term`, and of those that algebraic hypotheses tie to them.
    pub fn of(term: &Term, domain: &Domain) -> Option<Self> {
        let mut roots = BTreeMap::new();
        note_roots(term, &mut roots)?;
        if roots.len() > MAX_GENERATORS {
            return None;
        }
        for hypothesis in domain.hypotheses.iter().rev() {
            let mut own = BTreeMap::new();
            let mut joint = roots.clone();
            let fits = note_roots(&hypothesis.term, &mut own)
                .and_then(|()| note_roots(&hypothesis.term, &mut joint))
                .is_some_and(|()| joint.len() <= MAX_GENERATORS);
            let is_usable = |atom: &Atom| {
                matches!(atom, Atom::Variable(_) | Atom::Base(_)) || roots.contains_key(atom)
            };
            if fits && (own.len() > 1 || term.is_closed()) && own.keys().all(is_usable) {
                roots = joint;
            }
        }
        Some(Self(roots.into_iter().collect()))
    }

    /// What is evident on the domain, and each as a polynomial: the hypotheses without their
    /// denominators, the signs of the generators, and the equations that define the roots.
    pub fn facts(&self, domain: &Domain) -> Vec<(Fact, Polynomial)> {
        let cleared = |fact: &Fact| {
            let by = denominator(&fact.term, domain);
            let polynomial = self.polynomial(&fact.term.times_each(&by.as_part()))?;
            Some((Fact { term: &fact.term * by, strict: fact.strict }, polynomial))
        };
        let mut facts: Vec<_> = domain.hypotheses.iter().filter_map(cleared).collect();
        for (index, (atom, root)) in self.0.iter().enumerate() {
            let generator = Polynomial::variable(index);
            let term = self.term(&generator);
            let is_bounded = |(_, known): &(Fact, Polynomial)| {
                known.degree() == 1
                    && known.coefficient(&Monomial::power(index, 1)) > 0
                    && known.terms().all(|(m, q)| m.exponent(index) == 1 || (m.is_one() && *q < 0))
            };
            if domain.nonnegative(&term) && !facts.iter().any(is_bounded) {
                facts.push((Fact { strict: domain.positive(&term), term }, generator.clone()));
            }
            if let Atom::Base(radicand) = atom
                && let Some(radicand) = self.polynomial(radicand)
            {
                let zero = generator.pow(*root as u32) - radicand;
                facts.extend([-&zero, zero].map(|side| (Fact::weak(Term::int(0)), side)));
            }
        }
        facts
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
            for (atom, q) in &powers(part) {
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
