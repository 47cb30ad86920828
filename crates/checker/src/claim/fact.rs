//! Inequalities between a term and zero.

use num_traits::Signed;

use super::range::Range;
use super::term::Term;
use super::term::fraction::{plus, times};
use crate::arith::{Precision, Rational};

/// `term ≥ 0`, or `term > 0` if `strict`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub term: Term,
    pub strict: bool,
}

impl Fact {
    /// `term ≥ 0`.
    pub fn weak(term: Term) -> Self {
        Self { term, strict: false }
    }

    /// `term > 0`.
    pub fn strict(term: Term) -> Self {
        Self { term, strict: true }
    }

    /// `term ≠ 0`.
    pub fn nonzero(term: &Term) -> Self {
        Self::strict(term.raised(2))
    }

    /// The same comparison for another term.
    pub fn about(&self, term: Term) -> Self {
        Self { term, strict: self.strict }
    }

    pub fn negated(&self) -> Self {
        Self { term: -&self.term, strict: !self.strict }
    }

    /// The values of the term for which the fact holds.
    pub fn allowed(&self, at: Precision) -> Range {
        if self.strict { Range::positives(at) } else { Range::nonnegatives(at) }
    }

    /// Whether the fact holds for each of these values of its term.
    pub fn holds_on(&self, values: &Range) -> bool {
        if self.strict { values.is_positive() } else { values.is_nonnegative() }
    }

    /// The numbers λ ≠ 0 and r with `term` = λ · `self.term` + r, if there are any.
    pub fn relate(&self, term: &Term) -> Option<(Rational, Rational)> {
        let (own_constant, own) = self.term.split_constant();
        let (constant, other) = term.split_constant();
        let pairs = || own.iter().zip(other);
        if own.len() != other.len() || pairs().any(|(a, b)| a.factors != b.factors) {
            return None;
        }
        let ratio = times(&other.first()?.coefficient, &own[0].coefficient.recip());
        if pairs().skip(1).any(|(a, b)| times(&a.coefficient, &ratio) != b.coefficient) {
            return None;
        }
        let rest = plus(&constant, &-times(&ratio, &own_constant));
        Some((ratio, rest))
    }

    /// Whether `other` follows by scaling this fact and adding a number.
    pub fn implies(&self, other: &Fact) -> bool {
        let Some((ratio, rest)) = self.relate(&other.term) else { return false };
        let strict_enough = rest.is_positive() || self.strict || !other.strict;
        ratio.is_positive() && !rest.is_negative() && strict_enough
    }
}
