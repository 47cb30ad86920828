//! Multiplying out, common factors, and derivatives.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use num_traits::{One, Signed, Zero};

use super::fraction::gcd;
use super::term::{Atom, Exponent, Factor, Part, Term, bit, fitting, rational};
use crate::arith::Rational;

/// The most work, in pairs of symbols, that goes into multiplying out one product.
const MAX_WORK: usize = 4_000_000;
/// The most parts that one product is multiplied out to.
const MAX_PARTS: usize = 5_000;

/// For each key, its least value over the `lists`, where a key that is missing counts as zero.
fn least<K: Ord + Clone, V: Ord + Clone + Zero>(lists: &[BTreeMap<K, V>]) -> BTreeMap<K, V> {
    let mut least = BTreeMap::new();
    for key in lists.iter().flat_map(BTreeMap::keys) {
        let values = lists.iter().map(|list| list.get(key).cloned().unwrap_or_else(V::zero));
        least.entry(key.clone()).or_insert_with(|| values.min().unwrap_or_else(V::zero));
    }
    least
}

impl Part {
    /// The formal inverse: the product with `self` is 1 wherever both are defined.
    pub fn inverse(&self) -> Part {
        let factors = self.factors.iter().map(|(atom, q)| (atom.clone(), -q)).collect();
        Part { factors, coefficient: self.coefficient.recip() }
    }

    /// Multiplies out the whole powers of sums, unless that is too much work.
    fn distribute(&self, work: &mut usize) -> Option<Term> {
        let whole = |(atom, q): &Factor| match atom {
            Atom::Base(sum) if q.is_integer() && q.is_positive() && sum.parts().len() > 1 => {
                Some((sum.clone(), q.to_integer()))
            }
            _ => None,
        };
        let sums: Vec<_> = self.factors.iter().filter_map(whole).collect();
        if sums.is_empty() {
            return Some(self.term());
        }
        let others = self.factors.iter().filter(|factor| whole(factor).is_none());
        let mut product = Term::product(self.coefficient.clone(), others.cloned().collect());
        for sum in sums.iter().flat_map(|(sum, k)| (0..*k).map(move |_| sum)) {
            *work = work.checked_sub(product.shape().size.checked_mul(sum.shape().size)?)?;
            product = sum.parts().iter().map(|part| product.times_each(part)).sum();
            if product.parts().len() > MAX_PARTS {
                return None;
            }
        }
        product.parts().iter().map(|part| part.distribute(work)).sum()
    }
}

impl Term {
    /// Multiplies out the outermost products.
    pub fn distribute(&self) -> Term {
        let mut work = MAX_WORK;
        self.parts().iter().map(|p| p.distribute(&mut work).unwrap_or_else(|| p.term())).sum()
    }

    /// The greatest common factor of the parts, with a positive coefficient. It holds every
    /// denominator, and is defined wherever the term is.
    pub fn common_factor(&self) -> Part {
        let (mut powers, mut exponents) = (Vec::new(), Vec::new());
        let (mut numerator, mut denominator) = (BigInt::zero(), BigInt::one());
        for Part { factors, coefficient } in self.parts() {
            let (mut power, mut exponent) = (BTreeMap::new(), BTreeMap::new());
            for (atom, q) in factors {
                if let Atom::Exp(t) = atom {
                    exponent.extend(t.parts().iter().map(|p| (&p.factors, p.coefficient.clone())));
                } else {
                    power.insert(atom, *q);
                }
            }
            powers.push(power);
            exponents.push(exponent);
            if !numerator.is_one() {
                numerator = gcd(&numerator, coefficient.numer());
            }
            if !coefficient.is_integer() {
                denominator =
                    coefficient.denom() / gcd(&denominator, coefficient.denom()) * denominator;
            }
        }
        let exponent = least(&exponents).into_iter();
        let exponent =
            Term::sum(exponent.map(|(f, c)| Part { factors: f.clone(), coefficient: c }));
        let factors = least(&powers).into_iter().filter(|(_, q)| !q.is_zero());
        let factors = factors.map(|(atom, q)| (atom.clone(), q));
        let exponential = (!exponent.is_zero()).then(|| (Atom::Exp(exponent), Exponent::one()));
        let coefficient = Rational::new_raw(numerator.max(One::one()), denominator);
        Part { factors: factors.chain(exponential).collect(), coefficient }
    }

    /// A positive number and a term, whose product is this one. A sum's numbers lose their common factor.
    pub fn content(&self) -> [Term; 2] {
        let content =
            if self.parts().len() > 1 { self.common_factor().coefficient } else { One::one() };
        [Term::constant(content.clone()), self.scale(&content.recip())]
    }

    /// The factors that mention the variable, and the others.
    pub fn separate(&self, variable: usize) -> (Term, Term) {
        let Part { factors, coefficient } = self.as_part();
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for (atom, q) in factors {
            if let Atom::Exp(t) = &atom {
                let (varying, fixed) = t.partition(bit(variable));
                with.push((Atom::Exp(varying), q));
                without.push((Atom::Exp(fixed), q));
            } else if atom.mentions(variable) {
                with.push((atom, q));
            } else {
                without.push((atom, q));
            }
        }
        (Term::product(One::one(), with), Term::product(coefficient, without))
    }

    /// The derivative, wherever each root's base and each `abs`'s argument is not zero. `None` if the
    /// variable occurs in an atom that need not be continuous.
    pub fn derivative(&self, x: usize) -> Option<Term> {
        let mut terms = Vec::new();
        for part in self.parts() {
            for (index, (atom, q)) in part.factors.iter().enumerate() {
                let inner = match atom {
                    _ if !atom.mentions(x) => continue,
                    Atom::Variable(own) => Term::int((*own == x).into()),
                    Atom::Base(t) => t.derivative(x)?,
                    Atom::Exp(t) => atom.term() * t.derivative(x)?,
                    Atom::Log(t) => t.raised(-1) * t.derivative(x)?,
                    Atom::Abs(t) => atom.term().raised(-1) * t * t.derivative(x)?,
                    _ => return None,
                };
                let mut outer = part.clone();
                outer.coefficient *= rational(*q);
                outer.factors[index].1 = fitting(q - 1)?;
                terms.push(outer.times(&inner.as_part()));
            }
        }
        Some(terms.into_iter().sum())
    }

    /// Puts one variable or index for another, which must be new to the term.
    pub fn rename(&self, old: &Atom, new: &Atom) -> Term {
        use Atom::*;
        let inside = |t: &Term| t.rename(old, new);
        let atom = |atom: &Atom| match atom {
            Variable(_) | Index(_) | Pi => if atom == old { new } else { atom }.clone(),
            Base(t) => Base(inside(t)),
            Exp(t) => Exp(inside(t)),
            Log(t) => Log(inside(t)),
            Abs(t) => Abs(inside(t)),
            Floor(t) => Floor(inside(t)),
            Factorial(t) => Factorial(inside(t)),
            Binom(n, k) => Binom(inside(n), inside(k)),
            Power(a, b) => Power(inside(a), inside(b)),
            Binder(b) => {
                let (from, to) = (b.from.as_ref().map(inside), b.to.as_ref().map(inside));
                let body = inside(&b.body);
                Binder(super::term::Binder { discrete: b.discrete, from, to, body }.into())
            }
        };
        let part = |part: &Part| {
            let factors = part.factors.iter().map(|(own, q)| (atom(own), *q)).collect();
            Term::product(part.coefficient.clone(), factors)
        };
        self.parts().iter().map(part).sum()
    }
}
