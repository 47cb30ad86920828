//! Moves on sums that do not telescope.

use super::offers::Offers;
use super::opened::Opened;
use super::survey::Survey;
use super::weight::{DOUBTFUL, LIKELY, NEUTRAL, REMOTE, UNLIKELY};
use super::{binomials, series};
use crate::guess::primitive;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{BinderKind, Term, bit, rational};

/// The indices after which a sum is cut, so that its first terms are added up and only the rest is
/// estimated. Each gains digits on the one before, and takes more work.
const HEADS: [(i64, f64); 4] = [(4, DOUBTFUL), (20, NEUTRAL), (200, UNLIKELY), (3000, REMOTE)];
/// A summand that is not smooth, such as one with a factorial, falls too fast to need more than these.
const HEADS_IF_NOT_SMOOTH: usize = 2;
/// A sum that starts at this index or later has been cut already.
const LATE_START: i64 = 3;

pub fn suggest(goal: &Survey, offers: &mut Offers, sum: &Opened) {
    series::suggest(goal, offers, sum);
    binomials::tail(goal, offers, sum);
    for (weight, candidate) in near_primitives(sum) {
        sum.bound_by_primitive(offers, weight, &candidate);
    }
    if sum.body.parts().len() > 1 {
        offers.step(DOUBTFUL, Step::Distribute(sum.index));
    }
    cut_off_head(goal, offers, sum);
}

/// Functions whose differences are close to the summand.
fn near_primitives(Opened { inside, x, body, .. }: &Opened) -> Vec<(f64, Term)> {
    let k = Term::variable(*x);
    let half = Term::ratio(1, 2);
    let Some(integral) = primitive(inside, body, *x, BinderKind::Integral) else {
        // The tail after a term is at most that term if the terms halve, three times it if they fall by
        // a quarter, and k times it if they fall like 1/k².
        return [-body, -(body * &k), Term::int(-3) * body].map(|tail| (NEUTRAL, tail)).into();
    };
    // The midpoint rule, the trapezoidal rule, and the two rectangle rules.
    let shifted = |by: &Term| inside.put(&integral, *x, &(&k + by)).ok();
    let rules = [
        (NEUTRAL, shifted(&half)),
        (NEUTRAL, Some(&integral + body * &half)),
        (LIKELY, shifted(&Term::int(1))),
        (LIKELY, Some(integral.clone())),
    ];
    rules.into_iter().filter_map(|(weight, rule)| Some((weight, rule?))).collect()
}

fn cut_off_head(goal: &Survey, offers: &mut Offers, sum: &Opened) {
    let start = sum.binder.from.as_ref().and_then(Term::as_constant);
    let starts_early = start.is_some_and(|start| start < rational(LATE_START.into()));
    if !starts_early || sum.body.shape().variables != bit(sum.x) {
        return;
    }
    let count =
        if sum.body.derivative(sum.x).is_some() { HEADS.len() } else { HEADS_IF_NOT_SMOOTH };
    for (last, weight) in HEADS.into_iter().take(count) {
        let mut steps = vec![sum.cut(offers, &Term::int(last))];
        if let Some(to) = &sum.binder.to {
            let ends_sooner = Term::int(last - 1) - to;
            if goal.domain().nonnegative(&ends_sooner) {
                continue;
            }
            if !goal.domain().positive(&-&ends_sooner) {
                steps.insert(0, Step::Split(offers.hint(&ends_sooner)));
            }
        }
        offers.steps(weight, steps);
    }
}
