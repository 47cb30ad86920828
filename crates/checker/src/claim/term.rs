//! Terms: sums of products of powers of atoms.
//!
//! Every operation here keeps the value wherever its operands are defined, and is defined there too.
//! Products of sums stay as they are until they are [expanded](super::expand).

use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use num_traits::{One, Signed, ToPrimitive, Zero};

use super::fraction::{plus, times};
use crate::arith::Rational;

/// The most bits of a power of a number that is multiplied out.
const MAX_POWER_BITS: u64 = 1 << 15;

pub type Exponent = num_rational::Ratio<i64>;
/// A power. It needs a base ≥ 0 if the exponent is no integer, and a base ≠ 0 if it is negative.
pub type Factor = (Atom, Exponent);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Variable(usize),
    /// The variable of the enclosing [`Binder`] whose body has this height.
    Index(usize),
    Pi,
    /// The term itself, as the base of a power.
    Base(Term),
    Exp(Term),
    Log(Term),
    Abs(Term),
    Floor(Term),
    Factorial(Term),
    Binom(Term, Term),
    /// A power that has none of the other forms, such as (−1)ⁿ.
    Power(Term, Term),
    Binder(Rc<Binder>),
}

/// A sum or an integral. A missing limit is −∞ below and +∞ above.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binder {
    pub discrete: bool,
    pub from: Option<Term>,
    pub to: Option<Term>,
    pub body: Term,
}

/// A number times sorted factors.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub factors: Vec<Factor>,
    pub coefficient: Rational,
}

/// Sorted parts with distinct factors, so that a constant part comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(Rc<(Shape, Vec<Part>)>);

/// What is known of a term without walking it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub size: usize,
    pub depth: usize,
    /// How deeply binders nest.
    pub height: usize,
    /// The [`bit`]s of the free variables.
    pub variables: u128,
}

/// A variable's place in a set of them. All those past 126 share the last, which only adds to a set.
pub fn bit(variable: usize) -> u128 {
    1 << variable.min(127)
}

/// `q`, if it is small enough that no sum or product of two such can overflow.
pub fn fitting(q: Exponent) -> Option<Exponent> {
    (q.numer().unsigned_abs().max(q.denom().unsigned_abs()) <= 1 << 30).then_some(q)
}

pub fn exponent(q: &Rational) -> Option<Exponent> {
    fitting(Exponent::new_raw(q.numer().to_i64()?, q.denom().to_i64()?))
}

pub fn rational(q: Exponent) -> Rational {
    Rational::new_raw((*q.numer()).into(), (*q.denom()).into())
}

pub fn is_even(q: Exponent) -> bool {
    q.is_integer() && q.numer() % 2 == 0
}

fn small_power(base: &Rational, k: i64) -> Option<Rational> {
    let bits = (base.numer().bits() + base.denom().bits()).checked_sub(2)?;
    (k.abs() == 1
        || bits.saturating_mul(k.unsigned_abs())
            <= if base.is_integer() || base.numer().is_one() {
                MAX_POWER_BITS
            } else {
                MAX_POWER_BITS / 8
            })
    .then(|| i32::try_from(k).ok().map(|k| base.pow(k)))?
}

impl Shape {
    fn join(self, other: Self) -> Self {
        Self {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
            height: self.height.max(other.height),
            variables: self.variables | other.variables,
        }
    }
}

impl Atom {
    /// The terms directly inside, other than a binder's body.
    pub fn operands(&self) -> impl Iterator<Item = &Term> {
        use Atom::*;
        let operands = match self {
            Variable(_) | Index(_) | Pi => [None, None],
            Base(t) | Exp(t) | Log(t) | Abs(t) | Floor(t) | Factorial(t) => [Some(t), None],
            Binom(a, b) | Power(a, b) => [Some(a), Some(b)],
            Binder(binder) => [binder.from.as_ref(), binder.to.as_ref()],
        };
        operands.into_iter().flatten()
    }

    pub fn shape(&self) -> Shape {
        let own = match self {
            Self::Variable(x) => Shape { variables: bit(*x), ..Shape::default() },
            Self::Binder(b) => Shape { height: b.body.shape().height + 1, ..b.body.shape() },
            _ => Shape::default(),
        };
        let all = self.operands().fold(own, |all, term| all.join(term.shape()));
        Shape { size: all.size.saturating_add(1), depth: all.depth + 1, ..all }
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.shape().variables & bit(variable) != 0
    }

    pub fn term(&self) -> Term {
        Term::product(Rational::one(), vec![(self.clone(), Exponent::one())])
    }
}

impl Binder {
    /// The binder with its index in place of the variable x.
    pub fn closed(self, x: usize) -> Self {
        let index = Atom::Index(self.body.shape().height);
        Self { body: self.body.rename(&Atom::Variable(x), &index), ..self }
    }

    pub fn has_range_of(&self, other: &Self) -> bool {
        (self.discrete, &self.from, &self.to) == (other.discrete, &other.from, &other.to)
    }
}

impl Part {
    pub fn term(&self) -> Term {
        Term::sum([self.clone()])
    }

    pub fn times(&self, other: &Part) -> Term {
        let factors = [&self.factors[..], &other.factors[..]].concat();
        Term::product(times(&self.coefficient, &other.coefficient), factors)
    }
}

impl Term {
    pub fn sum(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut parts: Vec<Part> = parts.into_iter().collect();
        parts.sort_by(|a, b| a.factors.cmp(&b.factors));
        parts.dedup_by(|next, kept| {
            let (same, a, b) = (next.factors == kept.factors, &kept.coefficient, &next.coefficient);
            if same {
                kept.coefficient = plus(a, b);
            }
            same
        });
        parts.retain(|part| !part.coefficient.is_zero());
        let words = |q: &Rational| 1 + (q.numer().bits() + q.denom().bits()) as usize / 64;
        // Arithmetic on long numbers takes quadratic time.
        let size = parts.iter().map(|part| words(&part.coefficient)).map(|n| n + n * n / 64).sum();
        let atoms = parts.iter().flat_map(|part| &part.factors).map(|(atom, _)| atom.shape());
        Self(Rc::new((atoms.fold(Shape { size, ..Shape::default() }, Shape::join), parts)))
    }

    /// Merges equal bases, and keeps one exponential of a constant and one of the rest.
    pub fn product(mut coefficient: Rational, mut pending: Vec<Factor>) -> Self {
        let (mut factors, mut exponents) = (Vec::<Factor>::new(), Vec::<Part>::new());
        while let Some((atom, q)) = pending.pop() {
            let same = |(other, p): &Factor| *other == atom && fitting(p + q).is_some();
            if let Some(index) = factors.iter().position(same) {
                pending.push((atom, factors.swap_remove(index).1 + q));
                continue;
            }
            let whole = q.floor().to_integer();
            match &atom {
                _ if q.is_zero() => {}
                Atom::Exp(t) => exponents.extend_from_slice(t.scale(&rational(q)).parts()),
                Atom::Abs(t) if is_even(q) => pending.push((Atom::Base(t.clone()), q)),
                Atom::Base(t) if t.is_zero() && q.is_positive() => return t.clone(),
                Atom::Base(t) if let Some(inner) = t.atom() => pending.push((inner.clone(), q)),
                Atom::Base(t)
                    if let [part] = t.parts()
                        && (q.is_integer() || (whole != 0 && part.factors.is_empty()))
                        && part.factors.iter().all(|(_, p)| fitting(p * q).is_some())
                        && let Some(power) = small_power(&part.coefficient, whole) =>
                {
                    coefficient = times(&coefficient, &power);
                    pending.extend(part.factors.iter().map(|(inner, p)| (inner.clone(), p * q)));
                    pending.push((atom.clone(), q - whole));
                }
                _ => factors.push((atom, q)),
            }
        }
        if !exponents.is_empty() {
            let (open, closed) = Self::sum(exponents).partition(u128::MAX);
            let exponentials = [open, closed].into_iter().filter(|t| !t.is_zero());
            factors.extend(exponentials.map(|t| (Atom::Exp(t), Exponent::one())));
        }
        factors.sort();
        match &factors[..] {
            [(Atom::Base(t), q)] if q.is_one() => t.scale(&coefficient),
            _ => Self::sum([Part { factors, coefficient }]),
        }
    }

    pub fn constant(coefficient: Rational) -> Self {
        Self::sum([Part { factors: Vec::new(), coefficient }])
    }

    pub fn int(value: i64) -> Self {
        Self::constant(Rational::from_integer(value.into()))
    }

    pub fn variable(index: usize) -> Self {
        Atom::Variable(index).term()
    }

    pub fn parts(&self) -> &[Part] {
        &self.0.1
    }

    pub fn shape(&self) -> Shape {
        self.0.0
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.shape().variables & bit(variable) != 0
    }

    pub fn is_zero(&self) -> bool {
        self.parts().is_empty()
    }

    /// The rational part, and the others.
    pub fn split_constant(&self) -> (Rational, &[Part]) {
        match self.parts() {
            [first, rest @ ..] if first.factors.is_empty() => (first.coefficient.clone(), rest),
            all => (Rational::zero(), all),
        }
    }

    pub fn as_constant(&self) -> Option<Rational> {
        let (constant, rest) = self.split_constant();
        rest.is_empty().then_some(constant)
    }

    /// The atom that this term is, if it is one.
    pub fn atom(&self) -> Option<&Atom> {
        let [Part { factors, coefficient }] = self.parts() else { return None };
        let [(atom, q)] = &factors[..] else { return None };
        (q.is_one() && coefficient.is_one()).then_some(atom)
    }

    /// The term as a single product.
    pub fn as_part(&self) -> Part {
        match self.parts() {
            [part] => part.clone(),
            _ => Part {
                factors: vec![(Atom::Base(self.clone()), 1.into())],
                coefficient: One::one(),
            },
        }
    }

    /// The parts that mention one of the `variables`, and the others.
    pub fn partition(&self, variables: u128) -> (Self, Self) {
        let mentions = |(atom, _): &Factor| atom.shape().variables & variables != 0;
        let (with, without): (Vec<_>, Vec<_>) =
            self.parts().iter().cloned().partition(|part| part.factors.iter().any(mentions));
        (Self::sum(with), Self::sum(without))
    }

    /// Adds the factors at every depth, outside binders' bodies.
    pub fn collect_factors(&self, all: &mut BTreeSet<Factor>) {
        for factor in self.parts().iter().flat_map(|part| &part.factors) {
            if all.insert(factor.clone()) {
                factor.0.operands().for_each(|inner| inner.collect_factors(all));
            }
        }
    }

    pub fn scale(&self, by: &Rational) -> Self {
        if by.is_one() {
            return self.clone();
        }
        let scaled = |p: &Part| Part { coefficient: times(&p.coefficient, by), ..p.clone() };
        Self::sum(self.parts().iter().map(scaled))
    }

    /// The power, with no sign looked at.
    pub fn raised(&self, q: impl Into<Exponent>) -> Self {
        Self::product(One::one(), vec![(Atom::Base(self.clone()), q.into())])
    }

    /// Multiplies each part by `by`.
    pub fn times_each(&self, by: &Part) -> Self {
        self.parts().iter().map(|part| part.times(by)).sum()
    }

    /// The exponential, with exp(c · log a) = a^c.
    pub fn exp(&self) -> Self {
        let factor = |part: &Part| match (&part.factors[..], exponent(&part.coefficient)) {
            ([(Atom::Log(a), one)], Some(c)) if one.is_one() => (Atom::Base(a.clone()), c),
            _ => (Atom::Exp(part.term()), Exponent::one()),
        };
        Self::product(One::one(), self.parts().iter().map(factor).collect())
    }
}

impl std::iter::Sum for Term {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self::sum(terms.flat_map(|term| term.parts().to_vec()))
    }
}

impl Neg for &Term {
    type Output = Term;
    fn neg(self) -> Term {
        self.scale(&-Rational::one())
    }
}

/// Implements an operator for values and references on either side.
macro_rules! operator {
    ($trait:ident, $method:ident, $body:expr) => {
        operator!(Term, $trait, $method, $body);
        operator!(&Term, $trait, $method, $body);
    };
    ($left:ty, $trait:ident, $method:ident, $body:expr) => {
        impl<Other: std::borrow::Borrow<Term>> $trait<Other> for $left {
            type Output = Term;
            fn $method(self, other: Other) -> Term {
                let body: fn(&Term, &Term) -> Term = $body;
                body(&self, other.borrow())
            }
        }
    };
}

operator!(Add, add, |a, b| Term::sum(a.parts().iter().chain(b.parts()).cloned()));
operator!(Sub, sub, |a, b| a + &-b);
operator!(Mul, mul, |a, b| a.as_part().times(&b.as_part()));
