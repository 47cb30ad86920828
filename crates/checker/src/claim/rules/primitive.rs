//! The fundamental theorem of calculus, and telescoping sums.

use super::substitution::Target;
use crate::certificate::claim::Side;
use crate::claim::domain::{Inside, Sort};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Identity, Reason};
use crate::claim::growth::{Destination, Direction};
use crate::claim::premises::{Premises, Regularity};
use crate::claim::term::{Binder, Term};

/// The slope of a primitive F, and the sum or integral of that slope over the range.
struct Telescope {
    slope: Term,
    change: Term,
}

/// **Primitive.** Compares the body f with the slope of F: F′(x) in an integral, F(k) − F(k − 1) in a sum.
///
/// **Premises.** The conditions on the range and on F that are given below. If the slope equals f, the goal
/// with the change of F for the binder. Otherwise, that the slope lies above or below f between the
/// limits, and then the goal with a stand-in that has the change of F as its bound.
///
/// **Why.** The slope adds up to the change of F over each closed stretch of the range, and so in the
/// limit over all of it. The binder of f is defined, so it is the limit of those over such stretches.
pub fn primitive(p: &mut Premises, goal: &Fact, atom: usize, f: &str, side: Side) -> Checked {
    let Target { atom, binder } = match p.binder(atom)? {
        sum if sum.binder.is_sum() => p.forward_binder(atom)?,
        integral => {
            p.require_inhabited(&integral.binder);
            integral
        }
    };
    let inside = p.domain.open(&binder);
    let Telescope { slope, change } = match &binder.from {
        Some(from) if binder.is_sum() => of_sum(p, &binder, from, &inside, f)?,
        _ => of_integral(p, &binder, &inside, f)?,
    };
    let side = match side {
        Side::Above => Direction::Up,
        Side::Below => Direction::Down,
        Side::Equal => {
            p.within(inside.domain, |p| p.require_equal(&slope, &inside.body, Identity::Slope))?;
            return p.show_with(goal, atom, change);
        }
    };
    p.within(inside.domain, |p| {
        p.show(Fact::weak(side.along(slope - inside.body)));
        Ok(())
    })?;
    p.show_with_bound(goal, atom, side, change)
}

fn limit(p: &Premises, primitive: &Term, x: (usize, Sort), end: &Destination) -> Checked<Term> {
    let growth = p.domain.asymptotics(primitive, x, end, p.planner);
    growth.and_then(|growth| growth.limit()).ok_or(Reason::NoLimit)
}

/// The sum's length is not negative. F must be defined from one before the first index up to the last.
/// That range is never empty, even if the sum is, so F is defined at both of its ends.
fn of_sum<'a>(
    p: &mut Premises<'a>,
    sum: &Binder,
    from: &Term,
    inside: &Inside<'a>,
    primitive: &str,
) -> Checked<Telescope> {
    let k = inside.x;
    let before = from - Term::int(1);
    let wider = p.domain.between(sum.kind, Some(&before), sum.to.as_ref());
    let primitive = p.within(wider, |p| p.hint(primitive))?;
    let previous = inside.domain.put(&primitive, k, &(Term::variable(k) - Term::int(1)))?;
    let last = match &sum.to {
        Some(to) => p.domain.put(&primitive, k, to)?,
        None => {
            let infinity = Destination { direction: Direction::Up, at: None };
            limit(p, &primitive, (k, Sort::Integer), &infinity)?
        }
    };
    let change = last - p.domain.put(&primitive, k, &before)?;
    Ok(Telescope { slope: primitive - previous, change })
}

/// The integral's length is positive, so F is evaluated at every point of S. It must be smooth strictly
/// between the limits, and have a limit at each.
fn of_integral<'a>(
    p: &mut Premises<'a>,
    integral: &Binder,
    inside: &Inside<'a>,
    primitive: &str,
) -> Checked<Telescope> {
    let x = inside.x;
    let primitive = p.within(inside.domain.clone(), |p| {
        let primitive = p.hint(primitive)?;
        p.require_regular(&primitive, x, &inside.domain, Regularity::Smooth)?;
        Ok(primitive)
    })?;
    let slope = primitive.derivative(x).ok_or(Reason::MayJump)?;
    let [from, to] = Destination::ends([integral.from.clone(), integral.to.clone()]);
    let last = limit(p, &primitive, (x, Sort::Real), &to)?;
    let first = limit(p, &primitive, (x, Sort::Real), &from)?;
    Ok(Telescope { slope, change: last - first })
}
