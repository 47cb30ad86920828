//! Moves that apply to sums and integrals alike.

use std::collections::BTreeSet;

use super::offers::Offers;
use super::opened::Opened;
use super::survey::Survey;
use super::weight::{CERTAIN, DECISIVE, DOUBTFUL, FAIR, LIKELY, NEUTRAL, REMOTE};
use super::{integrals, sums};
use crate::goals;
use crate::guess::primitive;
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{
    Atom, Binder, Destination, Direction, Domain, Factor, Form, Function, Inside, Term,
};

/// The most binders of one goal that are worked on. The others get their turn in a premise.
const MAX_BINDERS: usize = 3;
/// log₂ of the width below which a sum counts as a known number.
const SHARP: i64 = -40;
/// The largest identity of numbers in which such a sum is still worked out exactly.
const MAX_IDENTITY_SIZE: usize = 30;
/// The most factors of a body that are each replaced by a bound.
const MAX_BOUNDED_FACTORS: usize = 6;
/// The largest size of a number that is used as such a bound. A longer one has been rounded.
const MAX_BOUND_SIZE: usize = 2;

/// The moves for a goal of convergence: cases in which the limits have an order and powers have a sign.
pub fn convergence(goal: &Survey, offers: &mut Offers, binder: &Binder) {
    if let Some(length) = binder.length() {
        offers.split_by_sign(NEUTRAL, &length);
    }
    let Inside { x, body, .. } = goal.domain().open(binder);
    bases(goal.domain(), binder).iter().for_each(|base| offers.split_by_sign(CERTAIN, base));
    split_rates(goal, offers, &body, x);
}

/// The bases of the body's powers. A power such as aᵏ becomes an exponential once the sign of a is known.
pub fn bases(domain: &Domain, binder: &Binder) -> Vec<Term> {
    let x = domain.dimension();
    let base = |(atom, _): &Factor| match atom {
        Atom::Power(base, _) if !base.mentions(x) => Some(base.clone()),
        _ => None,
    };
    binder.body_at(&Term::variable(x)).factors().filter_map(base).collect()
}

/// The limit of exp(r·x) depends on the sign of r, which is not evident for r = log a and a < 1.
fn split_rates(goal: &Survey, offers: &mut Offers, body: &Term, x: usize) {
    for (atom, _) in body.factors() {
        if let Atom::Call(Function::Exp, t) = atom
            && let Some(rate) = t.linear_coefficient(x)
            && !goal.domain().range(&rate).nonzero
        {
            offers.split_by_sign(DECISIVE, &rate);
        }
    }
}

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    let atoms = offers.atoms();
    let binders: Vec<(&Atom, &Binder)> = atoms
        .iter()
        .filter_map(
            |atom| if let Atom::Binder(binder) = atom { Some((atom, &**binder)) } else { None },
        )
        .collect();
    let own = goal.atoms();
    let open =
        binders.iter().filter(|(atom, _)| own.contains(atom) && !is_known_number(goal, atom));
    for &(atom, binder) in open.take(MAX_BINDERS) {
        if let Some(length) = binder.length() {
            if !goal.domain().nonnegative(&length) && !goal.seems_nonnegative(&length) {
                return offers.split(DECISIVE, &length);
            }
            // The rules for sums allow an empty range, but `primitive` for integrals does not.
            offers.split(if binder.is_sum() { REMOTE } else { LIKELY }, &-length);
        }
        let opened = Opened::new(goal, offers, atom, binder);
        estimate_body(goal, offers, &opened);
        if !binder.is_sum() {
            integrals::use_convexity(goal, offers, &opened);
        }
        let has_factorial = |(atom, _): &Factor| matches!(atom, Atom::Call(Function::Factorial, _));
        if binder.length().is_none() && !opened.body.factors().any(has_factorial) {
            split_rates(goal, offers, &opened.body, opened.x);
        }
        if opened.body.parts().len() > 1 {
            // The body may have one sign, although that is not evident.
            let is_alone = goal.term().parts().len() == 1;
            opened.bound_by_primitive(
                offers,
                if is_alone { DECISIVE } else { LIKELY },
                &Term::int(0),
            );
        }
        for (_, other) in binders.iter().filter(|(other, _)| *other != atom) {
            align(goal, offers, &opened, other);
        }
        if let Some(exact) = primitive(&opened.inside, &opened.body, opened.x, binder.kind) {
            // Over a moving window the closed form is a difference, which is harder than the integral.
            let is_window = !binder.is_sum()
                && binder.length().is_some_and(|length| length.is_closed())
                && binder.to.as_ref().is_some_and(|to| !to.is_closed());
            let weight = if is_window && !goal.seems_identity() { NEUTRAL } else { CERTAIN };
            let primitive = offers.hint(&exact);
            offers
                .step(weight, Step::Primitive { atom: opened.index, primitive, side: Side::Equal });
        } else if binder.is_sum() {
            sums::suggest(goal, offers, &opened);
        } else {
            integrals::suggest(goal, offers, &opened);
        }
    }
    if binders.iter().any(|(_, binder)| !binder.is_sum()) {
        integrals::enclose(goal, offers);
    }
}

/// Whether interval arithmetic adds the atom up to a number, and the goal is not too tight for that.
fn is_known_number(goal: &Survey, atom: &Atom) -> bool {
    let is_small_identity = goal.variables.is_empty()
        && goal.seems_identity()
        && goal.term().shape().size < MAX_IDENTITY_SIZE;
    let is_sharp = || goal.domain().range(&atom.term()).interval.spread().magnitude() < SHARP;
    atom.is_closed() && !is_small_identity && is_sharp()
}

/// Merges two binders with the same range, or cuts one so that a piece of it has the other's range.
fn align(goal: &Survey, offers: &mut Offers, opened: &Opened, other: &Binder) {
    let own = opened.binder;
    if own.has_range_of(other) {
        let weight = if goal.seems_identity() { DECISIVE } else { LIKELY };
        return offers.step(weight, Step::Merge(opened.index));
    }
    // The other's limit on this side, if it seems to lie inside this binder's range.
    let inner_limit = |own: &Option<Term>, other: &Option<Term>, side: Direction| {
        let limit = other.as_ref().filter(|_| own != other)?;
        let is_inside = |own: &Term| goal.seems_nonnegative(&side.along(own - limit));
        own.as_ref().is_none_or(is_inside).then(|| limit.clone())
    };
    let before_start =
        || Some(inner_limit(&own.from, &other.from, Direction::Down)? - own.spacing());
    if own.kind == other.kind
        && let Some(at) = inner_limit(&own.to, &other.to, Direction::Up).or_else(before_start)
    {
        offers
            .step(if own.body == other.body { CERTAIN } else { DOUBTFUL }, opened.cut(offers, &at));
    }
}

/// The body's factors, with an exponential of a sum taken apart.
fn factors_of(body: &Term) -> Vec<Term> {
    let mut factors = Vec::new();
    for (atom, q) in body.as_part().factors {
        match atom {
            Atom::Call(Function::Exp, t) => {
                factors.extend(t.parts().iter().map(|part| part.term().exp()))
            }
            _ => factors.push(atom.term().raised(q)),
        }
    }
    factors
}

/// Bounds the body by its value at an end, by itself with an inner binder worked out, or by itself with
/// one factor at its extreme.
fn estimate_body(goal: &Survey, offers: &mut Offers, opened: &Opened) {
    let Opened { inside, x, body, binder, atom, sides, .. } = opened;
    let at_ends = |term: &Term| -> Vec<Term> {
        let ends = binder.from.iter().chain(&binder.to);
        ends.filter_map(|end| goal.domain().put(term, *x, end).ok()).collect()
    };
    if binder.length().is_some() && !atom.is_closed() {
        for value in at_ends(body) {
            opened.bound_by_primitive(offers, FAIR, &(value * Term::variable(*x)));
        }
    }
    if body.has_binder()
        && let Some(worked_out) = work_out(inside, body)
    {
        sides.iter().for_each(|side| opened.estimate(offers, DECISIVE, &worked_out, *side));
    }
    let factors = factors_of(body);
    if factors.len() < 2 || atom.is_closed() {
        return;
    }
    for factor in factors.iter().take(MAX_BOUNDED_FACTORS) {
        let rest = body * factor.raised(-1);
        if primitive(inside, &rest, *x, binder.kind).is_none()
            && integrals::gamma_form(inside, &rest, *x).is_none()
        {
            continue;
        }
        let range = inside.range(factor).interval;
        for side in sides {
            let extreme = if *side == Side::Above { range.hi() } else { range.lo() };
            let extreme = extreme
                .to_rational()
                .map(Term::constant)
                .filter(|q| q.shape().size <= MAX_BOUND_SIZE);
            let bounds: BTreeSet<Term> = at_ends(factor).into_iter().chain(extreme).collect();
            for bound in bounds.iter().filter(|bound| !bound.is_zero()) {
                opened.estimate(offers, NEUTRAL, &(bound * &rest), *side);
            }
        }
    }
}

/// The term with closed forms for the sums and integrals in it, if they all have one.
fn work_out(domain: &Domain, term: &Term) -> Option<Term> {
    let mut values = Vec::new();
    for (atom, _) in goals::all_factors(term) {
        let Atom::Binder(binder) = &atom else { continue };
        let Inside { domain: inside, x, body } = domain.open(binder);
        let exact = primitive(&inside, &work_out(&inside, &body)?, x, binder.kind)?;
        let before = binder.from.as_ref().map(|from| from - binder.spacing());
        let [first, last] =
            Destination::ends([before, binder.to.clone()]).map(|end| match &end.at {
                Some(at) => domain.put(&exact, x, at).ok(),
                None => goals::limit(domain, &exact, x, &end),
            });
        values.push((atom.clone(), last? - first?));
    }
    domain.rewrite(term, &values, Form::Simplified).ok()
}
