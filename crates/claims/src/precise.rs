//! The sign of a term at one point, at rising precision.

use std::cmp::Ordering;

use crate::work;
use orthant_checker::arith::Precision;
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Atom, Domain, Form, Sort, Term};

/// Each try has so many times the bits of the one before, so that the last takes most of the time.
const GROWTH: u32 = 4;

/// The sign with closed `values` for the variables, and the precision that showed it. It tries from
/// the precision `at` up to `most` bits.
pub fn sign(at: Precision, term: &Term, values: &[Term], most: u32) -> Option<(Ordering, u32)> {
    let mut bits = at.bits();
    loop {
        let mut point = Domain::new(Precision::new(bits).ok()?, work::interrupt());
        let range = work::at_precision(bits, || {
            for value in values {
                let x = point.fresh(Sort::Real);
                if term.mentions(x) {
                    point.narrow(&Term::variable(x), &point.range(value));
                }
            }
            point.range(term).interval
        });
        if range.is_positive() {
            return Some((Ordering::Greater, bits));
        } else if range.is_negative() {
            return Some((Ordering::Less, bits));
        } else if range.is_point() {
            return Some((Ordering::Equal, bits));
        } else if bits >= most.min(MAX_BITS) {
            return None;
        }
        bits = (GROWTH * bits).min(MAX_BITS);
    }
}

/// The values without variables, where each may mention those before it.
pub fn closed(at: Precision, values: &[Term]) -> Option<Vec<Term>> {
    let blank = Domain::new(at, work::interrupt());
    let mut known = Vec::new();
    for (x, value) in values.iter().enumerate() {
        let value = blank.rewrite(value, &known, Form::Simplified).ok().filter(Term::is_closed)?;
        known.push((Atom::Variable(x), value));
    }
    Some(known.into_iter().map(|(_, value)| value).collect())
}
