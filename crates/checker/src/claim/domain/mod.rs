//! What is known of a set of points.
//!
//! The set itself is never stored. A [`Domain`] only describes it: at each point of the set, every
//! hypothesis is defined and true, and every product on record is defined and lies in its range.
//! The description may fit further points, so forgetting a part of it is always sound.

mod assume;
mod enclose;
mod rewrite;
mod simplify;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use num_traits::One;

pub use self::rewrite::{Form, limited};
use super::fact::Fact;
use super::range::Range;
use super::term::{Binder, BinderKind, Factor, Term};
use crate::arith::Precision;
use crate::{Interrupt, Interrupted};

/// The most symbols that are visited to add up a sum term by term, inner sums included. That takes
/// about a second. A longer sum is enclosed by its length times the range of its body.
const MAX_SUMMED: usize = 1_000_000;

/// The numbers that a variable ranges over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Integer,
    Real,
}

/// A description of a set of points.
#[derive(Clone)]
pub struct Domain<'a> {
    /// For each variable, whether it is an integer.
    pub integer: Vec<bool>,
    pub hypotheses: Vec<Fact>,
    /// Whether the set is known to have no point.
    pub empty: bool,
    /// The precision of every enclosure.
    pub at: Precision,
    /// The ranges of some products of factors, and so of atoms.
    ranges: Rc<BTreeMap<Vec<Factor>, Range>>,
    /// What the enclosing sums leave of [`MAX_SUMMED`].
    summable: usize,
    /// The ranges of factors without variables, which all the domains of a replay share.
    constants: Rc<RefCell<BTreeMap<Factor, Range>>>,
    interrupt: Interrupt<'a>,
}

/// The inside of a sum or an integral.
#[derive(Clone)]
pub struct Inside<'a> {
    /// The outer points, each with every index of the sum, or every point strictly between the limits
    /// of the integral. If the binder is defined on the outer domain, then its body is defined here.
    pub domain: Domain<'a>,
    /// The new variable.
    pub x: usize,
    /// The body, in that variable.
    pub body: Term,
}

impl<'a> Domain<'a> {
    /// The domain without variables, which has one point.
    pub fn new(at: Precision, interrupt: Interrupt<'a>) -> Self {
        Self {
            integer: Vec::new(),
            hypotheses: Vec::new(),
            empty: false,
            at,
            ranges: Rc::default(),
            summable: MAX_SUMMED,
            constants: Rc::default(),
            interrupt,
        }
    }

    /// Fails once the replay should stop.
    pub(super) fn poll(&self) -> Result<(), Interrupted> {
        self.interrupt.poll()
    }

    /// The number of variables, which is also the index of the next new one.
    pub fn dimension(&self) -> usize {
        self.integer.len()
    }

    /// Adds a variable of which nothing else is known, and returns its index.
    pub fn fresh(&mut self, sort: Sort) -> usize {
        self.integer.push(sort == Sort::Integer);
        self.integer.len() - 1
    }

    /// The products whose ranges are on record.
    pub fn recorded_ranges(&self) -> impl Iterator<Item = (Term, &Range)> {
        let product = |factors: &Vec<Factor>| Term::product(One::one(), factors.clone());
        self.ranges.iter().map(move |(factors, range)| (product(factors), range))
    }

    fn record(&mut self, product: Vec<Factor>, range: Range) {
        Rc::make_mut(&mut self.ranges).insert(product, range);
    }

    /// Whether interval arithmetic shows the fact, which must be defined. Such a fact is *evident*.
    pub fn shows(&self, fact: &Fact) -> bool {
        self.empty || fact.holds_on(&self.range(&fact.term))
    }

    /// Whether `term ≥ 0` is evident.
    pub fn nonnegative(&self, term: &Term) -> bool {
        self.shows(&Fact::weak(term.clone()))
    }

    /// Whether `term > 0` is evident.
    pub fn positive(&self, term: &Term) -> bool {
        self.shows(&Fact::strict(term.clone()))
    }

    /// Describes the points that differ from a point of this domain at most in x, which is of this sort.
    ///
    /// What does not mention x has the same value there, and is just as defined.
    pub fn release(&self, x: usize, sort: Sort) -> Self {
        let mut rest = self.clone();
        rest.integer[x] = sort == Sort::Integer;
        rest.hypotheses.retain(|hypothesis| !hypothesis.term.mentions(x));
        Rc::make_mut(&mut rest.ranges).retain(|key, _| !key.iter().any(|(a, _)| a.mentions(x)));
        rest
    }

    /// The sort that the term's form shows.
    pub fn sort_of(&self, term: &Term) -> Sort {
        if self.is_integer(term) { Sort::Integer } else { Sort::Real }
    }

    /// The domain with one more variable, which runs over the range of a binder with these limits.
    pub fn between(&self, kind: BinderKind, from: Option<&Term>, to: Option<&Term>) -> Self {
        let mut inside = self.clone();
        // Narrowing by a hypothesis about a binder would open that binder again, without end.
        inside.hypotheses.retain(|hypothesis| !hypothesis.term.has_binder());
        let sort = if kind == BinderKind::Sum { Sort::Integer } else { Sort::Real };
        let x = Term::variable(inside.fresh(sort));
        let [low, high] = match (kind, from, to) {
            (BinderKind::Integral, Some(a), Some(b)) if !self.nonnegative(&(b - a)) => {
                if !self.nonnegative(&(a - b)) {
                    // Whichever limit is the greater, x − a and b − x have the same sign.
                    inside.narrow(&x, &self.range(a).hull(&self.range(b)).filled());
                    inside.assume(Fact::strict((&x - a) * (b - &x)));
                    return inside;
                }
                [to, from]
            }
            _ => [from, to],
        };
        let gaps = [low.map(|low| &x - low), high.map(|high| high - &x)];
        for gap in gaps.into_iter().flatten() {
            inside.assume(Fact { term: gap, strict: kind == BinderKind::Integral });
        }
        inside
    }

    /// Steps into a binder.
    pub fn open(&self, binder: &Binder) -> Inside<'a> {
        let x = self.dimension();
        let domain = self.between(binder.kind, binder.from.as_ref(), binder.to.as_ref());
        Inside { domain, x, body: binder.body_at(&Term::variable(x)) }
    }

    /// The limits, with an integral's lower one first, if their order is evident.
    pub fn ordered(&self, binder: &Binder) -> Option<[Option<Term>; 2]> {
        match binder.length() {
            Some(length) if !binder.is_sum() && !self.nonnegative(&length) => {
                self.nonnegative(&-length).then(|| [binder.to.clone(), binder.from.clone()])
            }
            _ => Some([binder.from.clone(), binder.to.clone()]),
        }
    }
}
