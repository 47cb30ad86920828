//! Terms: sums of products of powers of atoms, in a normal form in which equal things cancel.
//!
//! **The rule of this module.** Wherever the operands of an operation are defined, its result is defined
//! too and has the right value. The converse is false: x/x becomes 1, which is also defined at 0. So a
//! term never tells where an expression is defined. That is asked for when the expression is read.
//!
//! Certificates name an atom by its place in the order of [`Atom`]. The order of the variants and of
//! the fields below, and the count in [`Shape::size`], are therefore part of the certificate format.

mod derivative;
mod expand;
pub mod fraction;

use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::Deserialize;

use self::fraction::{plus, times};
use crate::arith::Rational;

/// The most bits of a power of a number that is multiplied out. Larger ones stay as powers.
const MAX_POWER_BITS: u64 = 1 << 15;
/// The same for a fraction with two long ends, whose later sums need long divisions.
const MAX_FRACTION_POWER_BITS: u64 = MAX_POWER_BITS / 8;
/// The largest numerator or denominator of an exponent. A sum or product of two then fits in 64 bits.
const MAX_EXPONENT: u64 = 1 << 30;

/// A constant exponent.
pub type Exponent = num_rational::Ratio<i64>;

/// A power. It needs a base ≥ 0 if the exponent is no integer, and a base ≠ 0 if it is negative.
pub type Factor = (Atom, Exponent);

/// A function of one argument. All that the checker knows of each is in `functions.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Function {
    Exp,
    Log,
    Abs,
    Floor,
    Factorial,
    Sin,
    Cos,
    Atan,
}

/// What a power can have as its base.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Variable(usize),
    /// The variable of the enclosing [`Binder`] whose body has this height. An inner binder has a
    /// lower body than an outer one, so an index is never captured.
    Index(usize),
    Pi,
    /// The term itself, such as a sum that is not multiplied out.
    Base(Term),
    Call(Function, Term),
    Binom(Term, Term),
    /// A power whose exponent is not constant and whose base may not be positive, such as (−1)ⁿ.
    Power(Term, Term),
    Binder(Rc<Binder>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BinderKind {
    Integral,
    Sum,
}

/// A sum or an integral. A missing limit is −∞ below and +∞ above. A sum always has a lower limit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Binder {
    pub kind: BinderKind,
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

/// A sum of parts with distinct factors and no zero coefficient. They are sorted, so a constant is first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(Rc<(Shape, Vec<Part>)>);

/// What is known of a term without walking through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// The number of symbols, where a long number counts as several.
    pub size: usize,
    /// How deeply atoms nest.
    pub depth: usize,
    /// How deeply binders nest.
    pub height: usize,
    /// The [`bit`]s of the free variables.
    pub variables: u128,
}

/// A variable's place in a set of variables. Those past 126 share the last, so a set may hold too many
/// variables, but never too few.
pub fn bit(variable: usize) -> u128 {
    1 << variable.min(127)
}

/// `q`, if it is small enough to be an exponent.
pub fn fitting(q: Exponent) -> Option<Exponent> {
    let size = q.numer().unsigned_abs().max(q.denom().unsigned_abs());
    (size <= MAX_EXPONENT).then_some(q)
}

/// `q` as an exponent, if it is small enough.
pub fn exponent(q: &Rational) -> Option<Exponent> {
    fitting(Exponent::new_raw(q.numer().to_i64()?, q.denom().to_i64()?))
}

/// `q` as a fraction of any size.
pub fn rational(q: Exponent) -> Rational {
    Rational::new_raw((*q.numer()).into(), (*q.denom()).into())
}

/// Whether `q` is an even integer.
pub fn is_even(q: Exponent) -> bool {
    q.is_integer() && q.numer() % 2 == 0
}

/// `base` to the power k, if that is short. The base is not zero.
fn short_power(base: &Rational, k: i64) -> Option<Rational> {
    let bits = (base.numer().bits() + base.denom().bits()).checked_sub(2)?;
    let one_ended = base.is_integer() || base.numer().is_one();
    let limit = if one_ended { MAX_POWER_BITS } else { MAX_FRACTION_POWER_BITS };
    if k.abs() != 1 && bits.saturating_mul(k.unsigned_abs()) > limit {
        return None;
    }
    Some(base.pow(i32::try_from(k).ok()?))
}

/// The symbols that a number counts as. Arithmetic on it takes quadratic time.
fn size_of_number(q: &Rational) -> usize {
    let words = 1 + (q.numer().bits() + q.denom().bits()) as usize / 64;
    words + words * words / 64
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

impl Function {
    /// The function of `argument`, not simplified.
    pub fn of(self, argument: Term) -> Term {
        Atom::Call(self, argument).term()
    }
}

impl Atom {
    /// The terms directly inside, other than a binder's body.
    pub fn operands(&self) -> impl Iterator<Item = &Term> {
        let operands = match self {
            Self::Variable(_) | Self::Index(_) | Self::Pi => [None, None],
            Self::Base(t) | Self::Call(_, t) => [Some(t), None],
            Self::Binom(a, b) | Self::Power(a, b) => [Some(a), Some(b)],
            Self::Binder(binder) => [binder.from.as_ref(), binder.to.as_ref()],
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

    /// Whether the atom has no free variable.
    pub fn is_closed(&self) -> bool {
        self.shape().variables == 0
    }

    pub fn term(&self) -> Term {
        Term::product(Rational::one(), vec![(self.clone(), Exponent::one())])
    }
}

impl Binder {
    pub fn is_sum(&self) -> bool {
        self.kind == BinderKind::Sum
    }

    /// The atom that stands for the binder's own variable in its body.
    pub fn index(&self) -> Atom {
        Atom::Index(self.body.shape().height)
    }

    /// The binder with its index in place of the variable x.
    pub fn closed(self, x: usize) -> Self {
        Self { body: self.body.replace(&Atom::Variable(x), &self.index().term()), ..self }
    }

    /// The body with `value`, which has no index in it, in place of the binder's index.
    pub fn body_at(&self, value: &Term) -> Term {
        self.body.replace(&self.index(), value)
    }

    /// The binder over the same range with another body.
    pub fn with_body(&self, body: Term) -> Self {
        Self { body, ..self.clone() }
    }

    /// The distance from the end of one piece of the range to the start of the next.
    pub fn spacing(&self) -> Term {
        Term::int(self.is_sum().into())
    }

    /// An integral's signed length, or the number of a sum's terms if that is not negative.
    /// `None` if a limit is infinite.
    pub fn length(&self) -> Option<Term> {
        Some(self.to.as_ref()? - self.from.as_ref()? + self.spacing())
    }

    /// Whether this is a finite sum, which needs no convergence.
    pub fn is_finite_sum(&self) -> bool {
        self.is_sum() && self.to.is_some()
    }

    pub fn has_range_of(&self, other: &Self) -> bool {
        self.kind == other.kind && self.from == other.from && self.to == other.to
    }

    pub fn term(self) -> Term {
        Atom::Binder(self.into()).term()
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

    /// The part without one of its factors.
    pub fn without(&self, factor: usize) -> Part {
        let mut rest = self.clone();
        rest.factors.remove(factor);
        rest
    }
}

impl Term {
    /// Adds up parts, and merges those with the same factors.
    pub fn sum(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut parts: Vec<Part> = parts.into_iter().collect();
        parts.sort_by(|a, b| a.factors.cmp(&b.factors));
        parts.dedup_by(|next, kept| {
            let alike = next.factors == kept.factors;
            if alike {
                kept.coefficient = plus(&kept.coefficient, &next.coefficient);
            }
            alike
        });
        parts.retain(|part| !part.coefficient.is_zero());
        let size = parts.iter().map(|part| size_of_number(&part.coefficient)).sum();
        let atoms = parts.iter().flat_map(|part| &part.factors).map(|(atom, _)| atom.shape());
        let shape = atoms.fold(Shape { size, ..Shape::default() }, Shape::join);
        Self(Rc::new((shape, parts)))
    }

    /// Multiplies factors. Each case below is an identity wherever its left side is defined.
    pub fn product(mut coefficient: Rational, mut pending: Vec<Factor>) -> Self {
        let mut factors = Vec::<Factor>::new();
        let mut exponents = Vec::<Part>::new();
        while let Some((atom, q)) = pending.pop() {
            // aᵖ · a^q = a^(p + q).
            let alike = |(other, p): &Factor| *other == atom && fitting(p + q).is_some();
            if let Some(index) = factors.iter().position(alike) {
                pending.push((atom, factors.swap_remove(index).1 + q));
                continue;
            }
            let whole = q.floor().to_integer();
            match &atom {
                // a⁰ = 1, also for a = 0.
                _ if q.is_zero() => {}
                // exp(t)^q = exp(q t).
                Atom::Call(Function::Exp, t) => {
                    exponents.extend_from_slice(t.scale(&rational(q)).parts());
                }
                // |t|^q = t^q for an even q.
                Atom::Call(Function::Abs, t) if is_even(q) => {
                    pending.push((Atom::Base(t.clone()), q));
                }
                // 0^q = 0 for q > 0.
                Atom::Base(t) if t.is_zero() && q.is_positive() => return t.clone(),
                Atom::Base(t) if let Some(inner) = t.atom() => pending.push((inner.clone(), q)),
                // (c a b)^q = c^q a^q b^q for an integer q, and c^q = c^⌊q⌋ c^(q − ⌊q⌋) for a number c.
                Atom::Base(t)
                    if let [part] = t.parts()
                        && (q.is_integer() || (whole != 0 && part.factors.is_empty()))
                        && part.factors.iter().all(|(_, p)| fitting(p * q).is_some())
                        && let Some(power) = short_power(&part.coefficient, whole) =>
                {
                    coefficient = times(&coefficient, &power);
                    pending.extend(part.factors.iter().map(|(inner, p)| (inner.clone(), p * q)));
                    pending.push((atom.clone(), q - whole));
                }
                _ => factors.push((atom, q)),
            }
        }
        if !exponents.is_empty() {
            // The constant exponential stays apart, so that its enclosure is computed once.
            let (varying, constant) = Self::sum(exponents).partition(u128::MAX);
            for t in [varying, constant].into_iter().filter(|t| !t.is_zero()) {
                factors.push((Atom::Call(Function::Exp, t), Exponent::one()));
            }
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

    /// The fraction, whose denominator must not be zero.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Self::constant(Rational::new(numerator.into(), denominator.into()))
    }

    pub fn variable(index: usize) -> Self {
        Atom::Variable(index).term()
    }

    pub fn parts(&self) -> &[Part] {
        &self.0.1
    }

    /// The factors of all the parts.
    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        self.parts().iter().flat_map(|part| &part.factors)
    }

    pub fn shape(&self) -> Shape {
        self.0.0
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.shape().variables & bit(variable) != 0
    }

    /// Whether the term has no free variable.
    pub fn is_closed(&self) -> bool {
        self.shape().variables == 0
    }

    /// Whether the term has a sum or an integral in it.
    pub fn has_binder(&self) -> bool {
        self.shape().height > 0
    }

    pub fn is_zero(&self) -> bool {
        self.parts().is_empty()
    }

    /// Whether the last part has a minus sign. Of t and −t, this picks one.
    pub fn ends_with_minus(&self) -> bool {
        self.parts().last().is_some_and(|part| part.coefficient.is_negative())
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

    /// The term as a single product, whose coefficient is never zero.
    pub fn as_part(&self) -> Part {
        if let [part] = self.parts() {
            return part.clone();
        }
        Part { factors: vec![(Atom::Base(self.clone()), One::one())], coefficient: One::one() }
    }

    /// The parts that mention one of the `variables`, and the others.
    pub fn partition(&self, variables: u128) -> (Self, Self) {
        let mentions = |(atom, _): &Factor| atom.shape().variables & variables != 0;
        let (with, without): (Vec<_>, Vec<_>) =
            self.parts().iter().cloned().partition(|part| part.factors.iter().any(mentions));
        (Self::sum(with), Self::sum(without))
    }

    /// Adds the factors at every depth. Those in a binder's body are left out: they need not be defined
    /// where the term is, since the binder's range may be empty.
    pub fn collect_factors(&self, all: &mut BTreeSet<Factor>) {
        for factor in self.factors() {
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
            ([(Atom::Call(Function::Log, a), q)], Some(c)) if q.is_one() => {
                (Atom::Base(a.clone()), c)
            }
            _ => (Atom::Call(Function::Exp, part.term()), Exponent::one()),
        };
        Self::product(One::one(), self.parts().iter().map(factor).collect())
    }

    /// Puts `new` for the variable or index `old`.
    ///
    /// An inner binder names its index by the height of its body, which must not change. So `new` must
    /// be an atom that is new to the term, unless the term has no binder.
    pub fn replace(&self, old: &Atom, new: &Term) -> Term {
        let inside = |t: &Term| t.replace(old, new);
        let replaced = |atom: &Atom| match atom {
            _ if atom == old => new.atom().cloned().unwrap_or_else(|| Atom::Base(new.clone())),
            Atom::Variable(_) | Atom::Index(_) | Atom::Pi => atom.clone(),
            Atom::Base(t) => Atom::Base(inside(t)),
            Atom::Call(function, t) => Atom::Call(*function, inside(t)),
            Atom::Binom(n, k) => Atom::Binom(inside(n), inside(k)),
            Atom::Power(a, b) => Atom::Power(inside(a), inside(b)),
            Atom::Binder(binder) => Atom::Binder(Rc::new(Binder {
                kind: binder.kind,
                from: binder.from.as_ref().map(inside),
                to: binder.to.as_ref().map(inside),
                body: inside(&binder.body),
            })),
        };
        let product = |part: &Part| {
            let factors = part.factors.iter().map(|(atom, q)| (replaced(atom), *q)).collect();
            Term::product(part.coefficient.clone(), factors)
        };
        self.parts().iter().map(product).sum()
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

impl Neg for Term {
    type Output = Term;
    fn neg(self) -> Term {
        -&self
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
operator!(Sub, sub, |a, b| a + -b);
operator!(Mul, mul, |a, b| a.as_part().times(&b.as_part()));
