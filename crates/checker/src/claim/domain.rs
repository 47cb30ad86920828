//! What is known of a set of points, and the range of a term over it.
//!
//! The set itself is not stored. Every hypothesis and every range holds at each of its points, and
//! every term of a goal is defined at each. Forgetting a fact is therefore always sound.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use num_traits::{One, Signed};

use super::fraction::{plus, times};
use super::range::Range;
use super::term::{Atom, Binder, Factor, Part, Term};
use crate::arith::{Dyadic, Interval, Precision, Rational};

/// The most symbols that the terms of a sum, nested sums included, are evaluated over.
const MAX_SUMMED: usize = 1_000_000;
/// The largest factorial that is enclosed by multiplying.
const MAX_FACTORIAL: i64 = 20_000;

/// `term ≥ 0`, or `term > 0` if `strict`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub term: Term,
    pub strict: bool,
}

impl Fact {
    pub fn weak(term: Term) -> Self {
        Self { term, strict: false }
    }

    pub fn strict(term: Term) -> Self {
        Self { term, strict: true }
    }

    pub fn negated(&self) -> Self {
        Self { term: -&self.term, strict: !self.strict }
    }

    /// The λ and r with `term` = λ · `self.term` + r, if there are such numbers and λ ≠ 0.
    pub fn relate(&self, term: &Term) -> Option<(Rational, Rational)> {
        let ((own_constant, own), (constant, other)) =
            (self.term.split_constant(), term.split_constant());
        let pairs = || own.iter().zip(other);
        if own.len() != other.len() || pairs().any(|(a, b)| a.factors != b.factors) {
            return None;
        }
        let ratio = times(&other.first()?.coefficient, &own[0].coefficient.recip());
        let alike = pairs().skip(1).all(|(a, b)| times(&a.coefficient, &ratio) == b.coefficient);
        alike.then(|| (ratio.clone(), plus(&constant, &-times(&ratio, &own_constant))))
    }
}

#[derive(Clone, Debug)]
pub struct Domain {
    /// For each variable, whether it is an integer.
    pub integer: Vec<bool>,
    pub hypotheses: Vec<Fact>,
    /// The ranges of products of factors, and so of atoms.
    pub(super) ranges: Rc<BTreeMap<Vec<Factor>, Range>>,
    pub empty: bool,
    pub at: Precision,
    /// What is left of [`MAX_SUMMED`] inside the enclosing sums.
    pub(super) allowance: usize,
    shared: Rc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    constants: RefCell<BTreeMap<Factor, Range>>,
    work: Cell<u64>,
}

impl Domain {
    pub fn new(integer: Vec<bool>, at: Precision) -> Self {
        let (hypotheses, ranges, shared) = Default::default();
        Self { integer, hypotheses, ranges, empty: false, at, allowance: MAX_SUMMED, shared }
    }

    /// A rough count of the operations so far, on this domain and all that came from the same one.
    pub fn work(&self) -> u64 {
        self.shared.work.get()
    }

    pub fn spend(&self, operations: usize) {
        self.shared.work.set(self.work().saturating_add(operations as u64));
    }

    /// The products whose ranges are on record.
    pub fn recorded_ranges(&self) -> impl Iterator<Item = (Term, &Range)> {
        self.ranges
            .iter()
            .map(|(factors, range)| (Term::product(One::one(), factors.clone()), range))
    }

    /// Whether interval arithmetic shows the fact.
    pub fn shows(&self, fact: &Fact) -> bool {
        self.empty || self.range(&fact.term).shows(fact.strict)
    }

    pub fn nonnegative(&self, term: &Term) -> bool {
        self.shows(&Fact::weak(term.clone()))
    }

    pub fn positive(&self, term: &Term) -> bool {
        self.shows(&Fact::strict(term.clone()))
    }

    pub fn range(&self, term: &Term) -> Range {
        let groups = self.groups(term).into_iter();
        let values = groups.map(|(factors, scale)| &scale * &self.product_range(&factors));
        let mut range = values.reduce(|a, b| &a + &b).unwrap_or_else(|| self.at.int(0).into());
        for hypothesis in &self.hypotheses {
            if let Some((ratio, rest)) = hypothesis.relate(term) {
                let side = Range::upwards(self.at, hypothesis.strict);
                let side = if ratio.is_positive() { side } else { -&side };
                range = range.meet(&(&side + &self.number(&rest))).unwrap_or(range);
            }
        }
        range
    }

    /// The term as a sum of constants times products without one, so that n · log 2 − n has a sign.
    pub(super) fn groups(&self, term: &Term) -> BTreeMap<Vec<Factor>, Range> {
        let mut groups = BTreeMap::<_, Range>::new();
        for Part { factors, coefficient } in term.parts() {
            let (closed, open): (Vec<_>, Vec<_>) =
                factors.iter().cloned().partition(|(atom, _)| atom.shape().variables == 0);
            let scale =
                closed.iter().fold(self.number(coefficient), |s, f| &s * &self.range_of_factor(f));
            groups.entry(open).and_modify(|sum| *sum = &*sum + &scale).or_insert(scale);
        }
        groups
    }

    pub(super) fn number(&self, q: &Rational) -> Range {
        self.spend(1);
        if q.is_integer() { self.at.integer(q.numer()) } else { self.at.rational(q) }.into()
    }

    /// The range of a factor, which is computed once if it has no variables.
    pub(super) fn range_of_factor(&self, factor: &Factor) -> Range {
        if factor.0.shape().variables != 0 {
            return self.factor_range(factor);
        }
        if let Some(known) = self.shared.constants.borrow().get(factor) {
            return known.clone();
        }
        // A domain without facts keeps the cache from depending on who asked first.
        let blank = Self { shared: self.shared.clone(), ..Self::new(Vec::new(), self.at) };
        let range = blank.factor_range(factor);
        self.shared.constants.borrow_mut().insert(factor.clone(), range.clone());
        range
    }

    pub(super) fn product_range(&self, factors: &[Factor]) -> Range {
        let ranges = factors.iter().map(|factor| self.factor_range(factor));
        let range = ranges.reduce(|a, b| &a * &b).unwrap_or_else(|| self.at.int(1).into());
        if factors.len() > 1 { self.refined(factors, range) } else { range }
    }

    fn refined(&self, key: &[Factor], range: Range) -> Range {
        self.ranges.get(key).and_then(|known| known.meet(&range)).unwrap_or(range)
    }

    pub(super) fn factor_range(&self, (atom, q): &Factor) -> Range {
        self.spend(if q.is_integer() { 2 } else { 20 });
        let (at, of) = (self.at, |t| self.range(t));
        if matches!(atom, Atom::Exp(_) | Atom::Log(_)) {
            self.spend(20 + at.bits() as usize / 4);
        }
        let range = match atom {
            Atom::Variable(_) | Atom::Index(_) => at.entire().into(),
            Atom::Pi => at.pi().into(),
            Atom::Base(t) => of(t),
            Atom::Exp(t) => of(t).exp(),
            Atom::Log(t) => of(t).log(),
            Atom::Abs(t) => of(t).abs(),
            Atom::Floor(t) => of(t).interval.floor().into(),
            Atom::Factorial(t) => self.factorial_range(&of(t).interval),
            Atom::Binom(n, _) if self.nonnegative(n) => Range::upwards(at, false),
            Atom::Binom(..) => at.entire().into(),
            Atom::Power(a, b) => {
                let (a, b) = (of(a), of(b).interval);
                let size = a.interval.abs().pow(&b).unwrap_or_else(|_| at.entire().abs());
                Range::new(if a.shows(false) { size } else { size.hull(&-&size) }, a.nonzero)
            }
            Atom::Binder(binder) => self.binder_range(binder),
        };
        self.refined(&[(atom.clone(), One::one())], range).power(*q)
    }

    fn factorial_range(&self, n: &Interval) -> Range {
        let limit = if n.lo() == n.hi() { MAX_FACTORIAL } else { 200 };
        let product = |n: i64| {
            self.spend(n.max(0) as usize);
            (2..=n).fold(self.at.int(1), |product, k| product * self.at.int(k))
        };
        let least = product(n.lo().to_f64().clamp(0.0, limit as f64) as i64);
        match n.ceil().hi().to_i64().filter(|most| *most <= limit) {
            Some(most) => least.hull(&product(most)).into(),
            None => &Range::from(least) + &Range::upwards(self.at, false),
        }
    }

    /// Adds up a sum with known limits. Otherwise, the length times the range of the body.
    fn binder_range(&self, binder: &Binder) -> Range {
        let (mut inside, x, body) = self.open(binder);
        let (Some(from), Some(to)) = (&binder.from, &binder.to) else {
            return &inside.range(&body).filled() * &Range::upwards(self.at, true);
        };
        if !binder.discrete {
            return &inside.range(&body).filled() * &self.range(&(to - from));
        }
        let point = |t| Some(self.range(t).interval).filter(|x| x.lo() == x.hi())?.lo().to_i64();
        if let (Some(first), Some(last)) = (point(from), point(to))
            && let Ok(count) = usize::try_from(i128::from(last) - i128::from(first) + 1)
            && count.saturating_mul(body.shape().size + 1) <= self.allowance
        {
            inside.allowance /= count.max(1) * 4;
            inside.hypotheses.retain(|hypothesis| !hypothesis.term.mentions(x));
            return (first..=last).fold(self.at.int(0).into(), |sum: Range, k| {
                inside.set(vec![(Atom::Variable(x), One::one())], self.at.int(k).into());
                &sum + &inside.range(&body)
            });
        }
        let count = self.range(&(to - from + Term::int(1))).interval.max(&self.at.int(0));
        &inside.range(&body).filled() * &count.into()
    }

    pub(super) fn set(&mut self, key: Vec<Factor>, range: Range) {
        Rc::make_mut(&mut self.ranges).insert(key, range);
    }

    /// Adds a variable, and returns its index.
    pub fn fresh(&mut self, integer: bool) -> usize {
        self.integer.push(integer);
        self.integer.len() - 1
    }

    /// The domain with one more variable, which runs over a sum's range or the inside of an integral's.
    pub fn between(&self, discrete: bool, from: Option<&Term>, to: Option<&Term>) -> (Self, usize) {
        let mut inside = self.clone();
        // Narrowing by a hypothesis about a binder would open that binder again, without end.
        inside.hypotheses.retain(|hypothesis| hypothesis.term.shape().height == 0);
        let x = inside.fresh(discrete);
        let (variable, mut ends) = (Term::variable(x), [from, to]);
        if let (false, Some(a), Some(b)) = (discrete, from, to)
            && !self.nonnegative(&(b - a))
        {
            if !self.nonnegative(&(a - b)) {
                inside.narrow(&variable, &self.range(a).hull(&self.range(b)).filled());
                inside.assume(Fact::strict((&variable - a) * (b - &variable)));
                return (inside, x);
            }
            ends.reverse();
        }
        for gap in [ends[0].map(|a| &variable - a), ends[1].map(|b| b - &variable)].iter().flatten()
        {
            inside.assume(Fact { term: gap.clone(), strict: !discrete });
        }
        (inside, x)
    }

    /// The domain of a binder's body, its variable, and the body in that variable.
    pub fn open(&self, binder: &Binder) -> (Self, usize, Term) {
        let (inside, x) = self.between(binder.discrete, binder.from.as_ref(), binder.to.as_ref());
        let body = binder.body.rename(&Atom::Index(binder.body.shape().height), &Atom::Variable(x));
        (inside, x, body)
    }

    /// What is known of the other variables.
    pub fn forget(&self, x: usize) -> Self {
        let mut rest = self.clone();
        rest.hypotheses.retain(|hypothesis| !hypothesis.term.mentions(x));
        Rc::make_mut(&mut rest.ranges).retain(|key, _| !key.iter().any(|(a, _)| a.mentions(x)));
        rest
    }

    /// The numbers from an end of `range` on: up from its lower end, or down from its upper end.
    pub(super) fn beyond(&self, range: &Range, upwards: bool) -> Range {
        let (lo, hi) = match upwards {
            true => (range.interval.lo().clone(), Dyadic::PosInf),
            false => (Dyadic::NegInf, range.interval.hi().clone()),
        };
        self.at.between(lo, hi).unwrap_or_else(|_| self.at.entire()).into()
    }
}
