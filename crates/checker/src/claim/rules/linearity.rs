//! The rules that turn a sum or an integral of the goal into others.
//!
//! Each begins with the condition that the binder's length is not negative. The old body is only ever
//! taken between the old limits, where it is defined.

use num_traits::One;

use super::substitution::Target;
use crate::claim::domain::{Form, limited};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Identity};
use crate::claim::growth::Direction;
use crate::claim::premises::Premises;
use crate::claim::term::{Atom, Binder, Factor, Term};

/// The binder with a body that is defined between its limits, and the premise that it converges.
/// The body is in the next new variable.
fn convergent(p: &mut Premises, binder: &Binder, body: Term) -> Checked<Term> {
    let open = binder.with_body(body);
    p.require_convergent(&open.clone().closed(p.domain.dimension()));
    p.domain.bind(open, Form::Simplified)
}

/// **Cut** the range at c. A sum is cut after the index c.
///
/// **Premises.** The conditions that c is an integer if this is a sum, and that neither piece has a
/// negative length. Then the goal, with the two pieces.
///
/// **Why.** The pieces tile the range, so each is defined and converges, and they add up to the whole.
pub fn cut(p: &mut Premises, goal: &Fact, atom: usize, at: &str) -> Checked {
    let Target { atom, binder } = p.forward_binder(atom)?;
    let at = p.hint(at)?;
    if binder.is_sum() {
        p.require_integer(&at);
    }
    let first = Binder { to: Some(at.clone()), ..(*binder).clone() };
    let second = Binder { from: Some(at + binder.spacing()), ..(*binder).clone() };
    for length in [first.length(), second.length()].into_iter().flatten() {
        p.require(Fact::weak(length));
    }
    let pieces = p.domain.simplify(&first.term())? + p.domain.simplify(&second.term())?;
    p.show_with(goal, atom, pieces)
}

/// **Distribute** the binder over the parts of its expanded body.
///
/// **Premises.** That each part converges, unless this is a finite sum. Then the goal, with the parts apart.
///
/// **Why.** Sums and integrals are linear. Each part of a term is defined wherever the term is.
pub fn distribute(p: &mut Premises, goal: &Fact, atom: usize) -> Checked {
    let Target { atom, binder } = p.forward_binder(atom)?;
    let inside = p.domain.open(&binder);
    let body = inside.domain.expand(&inside.body)?;
    let parts = body.parts().iter().map(|part| convergent(p, &binder, part.term()));
    let total = parts.sum::<Checked<Term>>()?;
    p.show_with(goal, atom, total)
}

/// **Merge** the multiples of all the binders in t that have this one's range.
///
/// **Premise.** The goal, with one binder whose body is the sum of the multiples of their bodies.
///
/// **Why.** Sums and integrals are linear, and each of these converges. A multiple is a factor of t, so it
/// is defined on S, and so inside the binder.
pub fn merge(p: &mut Premises, goal: &Fact, atom: usize) -> Checked {
    let binder = p.forward_binder(atom)?.binder;
    let x = Term::variable(p.domain.dimension());
    let body_if_alike = |(index, factor): (usize, &Factor)| match factor {
        (Atom::Binder(own), q) if q.is_one() && own.has_range_of(&binder) => {
            Some((index, own.body_at(&x)))
        }
        _ => None,
    };
    let mut bodies = Vec::new();
    let mut rest = Vec::new();
    for part in goal.term.parts() {
        match part.factors.iter().enumerate().find_map(body_if_alike) {
            Some((index, body)) => bodies.push(part.without(index).times(&body.as_part())),
            None => rest.push(part.clone()),
        }
    }
    let merged = binder.with_body(limited(bodies.into_iter().sum())?);
    p.show(goal.about(p.domain.bind(merged, Form::Simplified)? + Term::sum(rest)));
    Ok(())
}

/// **Estimate** the body f by g, from above or from below.
///
/// **Premises.** g ≥ f, or g ≤ f, between the limits. That the binder of g converges. Then the goal, with
/// a stand-in that has the binder of g as its bound.
///
/// **Why.** On a range that is not reversed, sums and integrals keep the order of their bodies.
pub fn estimate(p: &mut Premises, goal: &Fact, atom: usize, g: &str, side: Direction) -> Checked {
    let Target { atom, binder } = p.forward_binder(atom)?;
    let inside = p.domain.open(&binder);
    let g = p.within(inside.domain, |p| {
        let g = p.hint(g)?;
        p.show(Fact::weak(side.along(&g - inside.body)));
        Ok(g)
    })?;
    let bound = convergent(p, &binder, g)?;
    p.show_with_bound(goal, atom, side, bound)
}

/// **Rescale** an integral of f by x = shift + scale · u. The new integrand g must equal f there.
///
/// **Premises.** The condition scale > 0, unless scale < 0 is evident. Then the goal, with |scale| times
/// the integral of g over the image of the range.
///
/// **Why.** This is the change of variables for an affine map. It takes the inside of the new range onto
/// the inside of the old one, where f is defined. A negative scale swaps the limits, infinite ones too.
pub fn rescale(
    p: &mut Premises,
    goal: &Fact,
    atom: usize,
    shift: &str,
    scale: &str,
    g: &str,
) -> Checked {
    let Target { atom, binder } = p.forward_integral(atom)?;
    let shift = p.hint(shift)?;
    let scale = p.hint(scale)?;
    let (size, limits) = match p.domain.positive(&-&scale) {
        true => (-&scale, [&binder.to, &binder.from]),
        false => (scale.clone(), [&binder.from, &binder.to]),
    };
    p.require(Fact::strict(size.clone()));
    let [from, to] = limits.map(|limit| Some((limit.as_ref()? - &shift) * scale.raised(-1)));

    let u = Term::variable(p.domain.dimension());
    let inside = p.domain.between(binder.kind, from.as_ref(), to.as_ref());
    let body = p.within(inside, |p| {
        let g = p.hint(g)?;
        let old_variable = (binder.index(), &shift + &scale * u);
        let f = p.domain.rewrite(&binder.body, &[old_variable], Form::Simplified)?;
        p.require_equal(&g, &f, Identity::Body)?;
        Ok(g)
    })?;
    let integral = p.domain.bind(Binder { kind: binder.kind, from, to, body }, Form::Simplified)?;
    p.show_with(goal, atom, size * integral)
}
