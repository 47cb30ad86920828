//! The sums and integrals whose values are known.
//!
//! Each rule builds the body of its formula from the hints, and requires that it equal the binder's own.

use super::substitution::Target;
use crate::claim::domain::{Domain, Form};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Expected, Identity, Reason, ensure};
use crate::claim::premises::Premises;
use crate::claim::term::{Atom, Binder, Term};

fn starts_at_zero(binder: &Binder) -> bool {
    binder.from.as_ref().is_some_and(Term::is_zero)
}

/// Requires that the body equal `formula` of the binder's variable, which must be defined between the limits.
fn require_body(
    p: &mut Premises,
    binder: &Binder,
    formula: impl FnOnce(&Domain, &Term) -> Term,
) -> Checked {
    let inside = p.domain.open(binder);
    let formula = formula(&inside.domain, &Term::variable(inside.x));
    p.within(inside.domain, |p| p.require_equal(&formula, &inside.body, Identity::Body))
}

/// **Binomial.** Σ c · binom(n, k) aᵏ bⁿ⁻ᵏ over k from 0 to n is c (a + b)ⁿ.
///
/// **Premises.** The condition n ≥ 0. Then the goal, with that value.
///
/// **Why.** The binomial theorem, with 0⁰ = 1. Every exponent is an integer ≥ 0, so each power is defined.
pub fn binomial(p: &mut Premises, goal: &Fact, atom: usize, c: &str, a: &str, b: &str) -> Checked {
    let Target { atom, binder } = p.binder(atom)?;
    p.require_inhabited(&binder);
    let n = binder.to.as_ref().filter(|_| binder.is_sum() && starts_at_zero(&binder));
    let n = n.ok_or(Reason::WrongAtom(Expected::SumFromZero))?;
    let c = p.hint(c)?;
    let a = p.hint(a)?;
    let b = p.hint(b)?;
    require_body(p, &binder, |inside, k| {
        &c * inside.binom(n, k, Form::Simplified) * inside.power(&a, k) * inside.power(&b, &(n - k))
    })?;
    p.show_with(goal, atom, c * p.domain.power(&(a + b), n))
}

/// **Exponential.** Σ c · xᵏ / k! over all k ≥ 0 is c · exp x.
///
/// **Premise.** The goal, with that value.
///
/// **Why.** This is the power series of exp, which converges for every x, with 0⁰ = 1.
pub fn exponential(p: &mut Premises, goal: &Fact, atom: usize, c: &str, x: &str) -> Checked {
    let Target { atom, binder } = p.binder(atom)?;
    let fits = binder.is_sum() && starts_at_zero(&binder) && binder.to.is_none();
    ensure(fits, Reason::WrongAtom(Expected::SeriesFromZero))?;
    let c = p.hint(c)?;
    let x = p.hint(x)?;
    require_body(p, &binder, |inside, k| {
        &c * inside.power(&x, k) * inside.factorial(k, Form::Simplified).raised(-1)
    })?;
    p.show_with(goal, atom, c * x.exp())
}

/// **Gamma.** ∫ xᵐ exp(−a xᵈ) dx from 0 to infinity is Γ(s) / (d aˢ), where s = (m + 1)/d.
///
/// **Premises.** The conditions m + 1 > 0, a > 0 and d > 0. Then the goal, with that value. The form of s
/// must show that it is an integer, or an integer and a half.
///
/// **Why.** Put u = a xᵈ in Euler's integral. Every power has a positive base, and so is defined.
pub fn gamma(p: &mut Premises, goal: &Fact, atom: usize, m: &str, a: &str, d: &str) -> Checked {
    let Target { atom, binder } = p.forward_integral(atom)?;
    let fits = starts_at_zero(&binder) && binder.to.is_none();
    ensure(fits, Reason::WrongAtom(Expected::IntegralOverHalfLine))?;
    let m = p.hint(m)?;
    let a = p.hint(a)?;
    let d = p.hint(d)?;
    let numerator = &m + Term::int(1);
    for positive in [&numerator, &a, &d] {
        p.require(Fact::strict(positive.clone()));
    }
    require_body(p, &binder, |inside, x| {
        inside.power(x, &m) * (-(&a * inside.power(x, &d))).exp()
    })?;
    let s = p.domain.expand(&(numerator * d.raised(-1)))?;
    let value = gamma_at(&p.domain, &s)? * (d * p.domain.power(&a, &s)).raised(-1);
    p.show_with(goal, atom, value)
}

/// Γ(s) for s > 0: Γ(n + 1) = n! and Γ(n + 1/2) = (2n)! √π / (4ⁿ n!), for an integer n ≥ 0.
fn gamma_at(domain: &Domain, s: &Term) -> Checked<Term> {
    let factorial = |n: &Term| domain.factorial(n, Form::Simplified);
    if domain.is_integer(s) {
        return Ok(factorial(&(s - Term::int(1))));
    }
    let half = Term::ratio(1, 2);
    let n = s - &half;
    ensure(domain.is_integer(&n), Reason::UnknownGamma)?;
    let divisor = domain.power(&Term::int(4), &n) * factorial(&n);
    Ok(factorial(&(&n + &n)) * divisor.raised(-1) * domain.power(&Atom::Pi.term(), &half))
}
