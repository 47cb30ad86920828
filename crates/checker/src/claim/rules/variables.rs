//! The rules that give the points of S new coordinates.
//!
//! Each point of S has one image, at which the rewritten terms have the values that the old ones had. So
//! they are defined there, and so is the body of a binder over the same range as before.

use crate::claim::domain::{Form, Sort};
use crate::claim::expression::Expression;
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Expected, Identity, Reason, ensure};
use crate::claim::premises::{Definedness, Premises};
use crate::claim::term::{Atom, Function, Term};

/// **Replace** x by a value v.
///
/// **Premises.** The conditions x ≥ v and v ≥ x. Then the goal with v for x.
///
/// **Why.** x = v on S.
pub fn replace(p: &mut Premises, goal: &Fact, x: usize, value: &str) -> Checked {
    let variable = p.variable(x)?;
    let value = p.hint(value)?;
    p.require(Fact::weak(&variable - &value));
    p.require(Fact::weak(&value - &variable));
    p.domain.narrow(&value, &p.domain.range(&variable));
    p.show_with(goal, Atom::Variable(x), value)
}

/// **Change** the variable x to u = new(x), where old(new(x)) is x. The new variable takes x's index.
///
/// **Premise.** The goal with old(u) for x, on the image of S.
///
/// **Why.** old(new(x)) is read on S, so old is defined on the image, and leads back to the point of S.
/// There the hypotheses hold. Of u itself, only what is evident of new(x) on S is kept.
pub fn change(p: &mut Premises, goal: &Fact, x: usize, new: &str, old: &str) -> Checked {
    let variable = p.variable(x)?;
    let new = p.hint(new)?;
    let mut scope = p.scope();
    scope.names[x].1 = new.clone();
    let round_trip = p.read(&Expression::parse(old)?, &scope)?;
    p.require_equal(&round_trip, &variable, Identity::RoundTrip)?;

    let mut image = p.elsewhere(p.domain.release(x, p.domain.sort_of(&new)));
    image.definedness = Definedness::Given;
    image.domain.narrow(&variable, &p.domain.range(&new));
    if p.domain.positive(&new) {
        image.domain.assume(Fact::strict(variable));
    }
    // The image has no atoms, so `old` cannot name one that would still be in the old x.
    let old = (Atom::Variable(x), image.hint(old)?);
    image.show_rewritten(goal, &p.domain.hypotheses, &[old], Form::Expanded)?;
    p.goals.extend(image.goals);
    Ok(())
}

/// **Divide** the integer x by d > 0. The quotient q takes x's index, and the remainder r is new.
///
/// **Premise.** The goal with d·q + r for x, where 0 ≤ r < d, on the image of S.
///
/// **Why.** Every integer has such a quotient and remainder.
pub fn divide(p: &mut Premises, goal: &Fact, x: usize, divisor: u32) -> Checked {
    let quotient = p.variable(x)?;
    ensure(p.domain.integer[x], Reason::NotInteger)?;
    ensure(divisor > 0, Reason::ZeroDivisor)?;
    let divisor = Term::int(divisor.into());

    let mut image = p.elsewhere(p.domain.release(x, Sort::Integer));
    let remainder = Term::variable(image.domain.fresh(Sort::Integer));
    image.domain.assume(Fact::weak(remainder.clone()));
    image.domain.assume(Fact::strict(&divisor - &remainder));
    let old = (Atom::Variable(x), divisor * quotient + remainder);
    image.show_rewritten(goal, &p.domain.hypotheses, &[old], Form::Expanded)?;
    p.goals.extend(image.goals);
    Ok(())
}

/// **Name** a floor, or the error of Stirling's formula, by a new variable.
///
/// **Premises.** For ⌊s⌋, the goal with an integer k for it, where k ≤ s < k + 1. For n!, the condition
/// n > 0, and the goal with √(2πn) (n/e)ⁿ exp r for it, where r > 0 and 1/(12n) − 1/(360n³) < r < 1/(12n).
///
/// **Why.** The first is the definition of the floor. The bounds on r are the first two partial sums of
/// Stirling's series, whose partial sums lie on alternate sides of r for every n > 0.
pub fn name(p: &mut Premises, goal: &Fact, atom: usize) -> Checked {
    let atom = p.atom(atom)?;
    let value = match &atom {
        Atom::Call(Function::Floor, s) => {
            let k = p.stand_in(&atom);
            p.domain.assume(Fact::weak(s - &k));
            p.domain.assume(Fact::strict(&k + Term::int(1) - s));
            k
        }
        Atom::Call(Function::Factorial, n) => {
            p.require(Fact::strict(n.clone()));
            let r = Term::variable(p.domain.fresh(Sort::Real));
            let most = n.raised(-1) * Term::ratio(1, 12);
            let least = &most - n.raised(-3) * Term::ratio(1, 360);
            p.domain.assume(Fact::strict(r.clone()));
            p.domain.assume(Fact::strict(&r - least));
            p.domain.assume(Fact::strict(most - &r));
            let log_of_root =
                p.domain.log(&(Atom::Pi.term() * Term::int(2) * n)) * Term::ratio(1, 2);
            (n * p.domain.log(n) - n + log_of_root + r).exp()
        }
        _ => return Err(Reason::WrongAtom(Expected::FloorOrFactorial)),
    };
    p.show_with(goal, atom, value)
}
