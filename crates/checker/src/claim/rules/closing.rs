//! The rules without premises.

use num_traits::Signed;

use crate::arith::Interval;
use crate::claim::domain::{Domain, Inside, Sort};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::goal::Aim;
use crate::claim::growth::{Destination, Direction};
use crate::claim::premises::Premises;
use crate::claim::taylor::Expansion;
use crate::claim::term::{Atom, Binder, Factor, Part, Term};

/// **Bound.** Interval arithmetic shows the goal, or shows that S is empty.
///
/// **Why.** The range of t holds its value wherever it is defined, which is on all of S.
pub fn bound(p: &Premises, aim: &Aim) -> Checked {
    ensure(p.domain.empty || p.domain.shows(aim.inequality()?), Reason::RangeTooWide)
}

/// **Taylor.** A Taylor form of this order shows the goal.
///
/// **Why.** The variables with a bounded range move to the middles of their ranges, one after the other.
/// By Taylor's theorem with Lagrange's remainder, each move changes t by Σ cₖ hᵏ for k from 1 to the
/// order, where h is the distance moved. The last coefficient is taken somewhere on the way, and the
/// others at the middle. What is left is the value at the centre. The expansion fails unless t is analytic
/// on the whole box, so it does not matter that the way may leave S.
pub fn taylor(p: &Premises, goal: &Fact, order: u32) -> Checked {
    ensure(order > 0, Reason::OrderZero)?;
    let domain = &p.domain;
    let series = |moved: &[_], order| Expansion { domain, moved, order }.of(&goal.term);
    let variables = (0..domain.dimension()).filter(|x| goal.term.mentions(*x));
    let sides = variables.map(|x| (x, domain.range(&Term::variable(x)).interval));
    let mut moved: Vec<(usize, Interval)> = sides.filter(|(_, side)| side.is_bounded()).collect();
    let mut total = domain.at.int(0);
    for _ in 0..moved.len() {
        let remainder = series(&moved, order)?.pop();
        let side = moved[0].1.clone();
        let middle = (side.lower() + side.upper()).scale(-1).lower();
        let distance = side - &middle;
        moved[0].1 = middle;
        let at_middle = if order > 1 { series(&moved, order - 1)? } else { Vec::new() };
        for (k, coefficient) in (1..).zip(at_middle.into_iter().skip(1).chain(remainder)) {
            total = total + coefficient * distance.powi(k);
        }
        moved.rotate_left(1);
    }
    total = total + &series(&moved, 0)?[0];
    ensure(goal.holds_on(&total.into()), Reason::TaylorTooWide)
}

/// **Converge.** The goal is that a series or an integral converges absolutely.
///
/// **Why.** By the invariant, the body is defined between the limits. A bounded body on a finite range is
/// integrable. A continuous one is integrable on each closed stretch inside the range, so only the two
/// ends matter. A series has only one end.
pub fn converge(p: &Premises, aim: &Aim) -> Checked {
    let Aim::Convergence(binder) = aim else { return Err(Reason::GoalIsInequality) };
    let inside = p.domain.open(binder);
    if inside.domain.empty || p.domain.is_bounded(binder, &inside.body) {
        return Ok(());
    }
    if binder.is_sum() {
        converge_series(p, &inside)
    } else {
        converge_integral(p, binder, &inside)
    }
}

fn converge_integral(p: &Premises, integral: &Binder, inside: &Inside) -> Checked {
    let limits = p.domain.ordered(integral).ok_or(Reason::UnorderedLimits)?;
    ensure(inside.body.is_continuous(inside.x), Reason::MayJump)?;
    // This describes only the points where the range is not empty. At the others there is nothing to show.
    let parameters = inside.domain.release(inside.x, Sort::Real);
    for end in Destination::ends(limits) {
        let growth = parameters.asymptotics(&inside.body, (inside.x, Sort::Real), &end, p.planner);
        ensure(growth.and_then(|growth| growth.is_integrable()) == Some(true), Reason::MayDiverge)?;
    }
    Ok(())
}

/// The comparison with Σ 1/(k log k), or else the ratio test.
fn converge_series(p: &Premises, Inside { domain, x, body }: &Inside) -> Checked {
    let infinity = Destination { direction: Direction::Up, at: None };
    let growth =
        |term: &Term| p.domain.asymptotics(term, (*x, Sort::Integer), &infinity, p.planner);
    if growth(body).and_then(|growth| growth.is_integrable()) == Some(true) {
        return Ok(());
    }
    let limit = ratio_of_terms(domain, *x, body)?.and_then(|ratio| growth(&ratio)?.limit());
    let shrinks = |limit: Term| p.domain.positive(&(Term::int(1) - p.domain.abs(&limit)));
    ensure(limit.is_some_and(shrinks), Reason::MayDiverge)
}

/// A term that is at least |f| at each point, and has no power whose base may be zero or negative.
fn majorant(inside: &Domain, f: &Term) -> Term {
    let Part { factors, coefficient } = f.as_part();
    let size = |(atom, q): Factor| match &atom {
        Atom::Power(base, _) if *base == Term::int(-1) => Term::int(1),
        // |bᵉ| ≤ cᵉ if |b| ≤ c and e ≥ 0. Here c is |b| + 1, or half of that if |b| ≤ 1.
        Atom::Power(base, exponent) if q.is_positive() && inside.nonnegative(exponent) => {
            let size = inside.abs(base);
            let is_small = inside.nonnegative(&(Term::int(1) - &size));
            let larger = (size + Term::int(1)) * Term::ratio(1, if is_small { 2 } else { 1 });
            inside.power(&larger, exponent).raised(q)
        }
        _ => inside.abs(&atom.term().raised(q)),
    };
    factors
        .into_iter()
        .map(size)
        .fold(Term::constant(coefficient.abs()), |product, next| product * next)
}

/// g(k + 1) / g(k) for a majorant g of the body, if that is never zero.
fn ratio_of_terms(inside: &Domain, k: usize, body: &Term) -> Checked<Option<Term>> {
    let size = majorant(inside, &inside.simplify(body)?);
    if !inside.range(&size).nonzero {
        return Ok(None);
    }
    let next = inside.put(&size, k, &(Term::variable(k) + Term::int(1)))?;
    Ok(Some(next * size.raised(-1)))
}
