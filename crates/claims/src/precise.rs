//! The sign of a term at one point, at rising precision.

use std::cmp::Ordering;

use orthant_checker::arith::Precision;
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Atom, Domain, Term};

/// The sign with closed `values` for the variables, and the precision that showed it. It tries from
/// the precision of `domain` up to `most` bits.
pub fn sign(domain: &Domain, term: &Term, values: &[Term], most: u32) -> Option<(Ordering, u32)> {
    let mut bits = domain.at.bits();
    loop {
        let mut point = Domain::new(vec![false; values.len()], Precision::new(bits).ok()?);
        for (x, value) in values.iter().enumerate().filter(|(x, _)| term.mentions(*x)) {
            point.narrow(&Term::variable(x), &point.range(value));
        }
        let range = point.range(term).interval;
        domain.spend(point.work() as usize);
        match (range.is_nonnegative(), range.is_nonpositive()) {
            (true, true) => return Some((Ordering::Equal, bits)),
            _ if range.is_positive() => return Some((Ordering::Greater, bits)),
            _ if range.is_negative() => return Some((Ordering::Less, bits)),
            _ if bits >= most.min(MAX_BITS) => return None,
            _ => bits = (4 * bits).min(MAX_BITS),
        }
    }
}

/// The values without variables, where each may mention those before it.
pub fn closed(domain: &Domain, values: &[Term]) -> Option<Vec<Term>> {
    let blank = Domain::new(Vec::new(), domain.at);
    let mut known = Vec::new();
    for (x, value) in values.iter().enumerate() {
        let value =
            blank.rebuild(value, &known, false).ok().filter(|t| t.shape().variables == 0)?;
        known.push((Atom::Variable(x), value));
    }
    domain.spend(blank.work() as usize);
    Some(known.into_iter().map(|(_, value)| value).collect())
}
