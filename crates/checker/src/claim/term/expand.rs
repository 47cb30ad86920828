//! Multiplying out, and taking out common factors.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::fraction::gcd;
use super::{Atom, Exponent, Factor, Function, Part, Term, bit, fitting};
use crate::arith::Rational;

/// The most pairs of symbols that are multiplied in one term, which is a fraction of a second's worth.
/// A product past this limit or the next stays as it is.
const MAX_PAIRS: usize = 4_000_000;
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

/// The sum and its exponent, if the factor is a whole positive power of a sum.
fn power_of_sum((atom, q): &Factor) -> Option<(&Term, i64)> {
    match atom {
        Atom::Base(sum) if q.is_integer() && q.is_positive() && sum.parts().len() > 1 => {
            Some((sum, q.to_integer()))
        }
        _ => None,
    }
}

impl Part {
    /// The formal inverse: the product with `self` is 1 wherever both are defined.
    pub fn inverse(&self) -> Part {
        let factors = self.factors.iter().map(|(atom, q)| (atom.clone(), -q)).collect();
        Part { factors, coefficient: self.coefficient.recip() }
    }

    fn distribute(&self, pairs_left: &mut usize) -> Option<Term> {
        let sums: Vec<_> = self.factors.iter().filter_map(power_of_sum).collect();
        if sums.is_empty() {
            return Some(self.term());
        }
        let others = self.factors.iter().filter(|factor| power_of_sum(factor).is_none());
        let mut product = Term::product(self.coefficient.clone(), others.cloned().collect());
        for (sum, times) in sums {
            for _ in 0..times {
                let pairs = product.shape().size.checked_mul(sum.shape().size)?;
                *pairs_left = pairs_left.checked_sub(pairs)?;
                product = sum.parts().iter().map(|part| product.times_each(part)).sum();
                if product.parts().len() > MAX_PARTS {
                    return None;
                }
            }
        }
        // Two roots of a sum may have met and made a new whole power.
        product.parts().iter().map(|part| part.distribute(pairs_left)).sum()
    }
}

impl Term {
    /// Multiplies out the outermost products.
    pub fn distribute(&self) -> Term {
        let mut pairs_left = MAX_PAIRS;
        let distributed = |p: &Part| p.distribute(&mut pairs_left).unwrap_or_else(|| p.term());
        self.parts().iter().map(distributed).sum()
    }

    /// The greatest common factor of the parts, with every denominator and a positive coefficient.
    ///
    /// Each atom has its least exponent over the parts. So both the factor and the quotient of each part
    /// by it are defined wherever the term is: the quotient has no negative power that is new.
    pub fn common_factor(&self) -> Part {
        let mut factors = self.common_powers();
        let exponent = self.common_exponent();
        if !exponent.is_zero() {
            factors.push((Atom::Call(Function::Exp, exponent), Exponent::one()));
        }
        Part { factors, coefficient: self.common_number() }
    }

    fn common_powers(&self) -> Vec<Factor> {
        let mut powers = Vec::new();
        for part in self.parts() {
            // The factors are sorted, so in reverse an atom's lowest power is the one that stays.
            let factors = part.factors.iter().rev().map(|(atom, q)| (atom, *q));
            let plain = factors.filter(|(atom, _)| !matches!(atom, Atom::Call(Function::Exp, _)));
            powers.push(plain.collect::<BTreeMap<_, _>>());
        }
        let mut common = least(&powers);
        for (atom, p) in self.factors() {
            // Exponents too large to subtract would leave the negative power in the quotient.
            if common.get(atom).is_some_and(|q| q.is_positive() && fitting(p - q).is_none()) {
                common.remove(atom);
            }
        }
        common.into_iter().filter(|(_, q)| !q.is_zero()).map(|(a, q)| (a.clone(), q)).collect()
    }

    /// The t for which exp(t) is the common exponential of the parts.
    fn common_exponent(&self) -> Term {
        let mut exponents = Vec::new();
        for part in self.parts() {
            let mut multiples = BTreeMap::new();
            for (atom, _) in &part.factors {
                if let Atom::Call(Function::Exp, t) = atom {
                    multiples.extend(t.parts().iter().map(|p| (&p.factors, p.coefficient.clone())));
                }
            }
            exponents.push(multiples);
        }
        let common = least(&exponents).into_iter();
        Term::sum(
            common.map(|(factors, coefficient)| Part { factors: factors.clone(), coefficient }),
        )
    }

    /// The greatest number of which every coefficient is a whole multiple.
    pub fn common_number(&self) -> Rational {
        let mut numerator = BigInt::zero();
        let mut denominator = BigInt::one();
        for Part { coefficient, .. } in self.parts() {
            numerator = gcd(&numerator, coefficient.numer());
            if !coefficient.is_integer() {
                denominator *= coefficient.denom() / gcd(&denominator, coefficient.denom());
            }
        }
        Rational::new_raw(numerator.max(One::one()), denominator)
    }

    /// A positive number and a term, whose product is this one. A sum's coefficients become coprime.
    pub fn content(&self) -> [Term; 2] {
        let content = if self.parts().len() > 1 { self.common_number() } else { One::one() };
        [Term::constant(content.clone()), self.scale(&content.recip())]
    }

    /// The term as a product of the factors that mention the variable, and of the others.
    pub fn separate(&self, variable: usize) -> (Term, Term) {
        let Part { factors, coefficient } = self.as_part();
        let mut with = Vec::new();
        let mut without = Vec::new();
        for (atom, q) in factors {
            if let Atom::Call(Function::Exp, t) = &atom {
                let (varying, fixed) = t.partition(bit(variable));
                with.push((Atom::Call(Function::Exp, varying), q));
                without.push((Atom::Call(Function::Exp, fixed), q));
            } else if atom.mentions(variable) {
                with.push((atom, q));
            } else {
                without.push((atom, q));
            }
        }
        (Term::product(One::one(), with), Term::product(coefficient, without))
    }
}
