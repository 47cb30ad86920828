//! Moves on sums whose terms are geometric, up to a known weight: closed forms, remainders and tails.

use super::offers::Offers;
use super::opened::Opened;
use super::survey::Survey;
use super::weight::{DECISIVE, DOUBTFUL, FAIR, LIKELY, NEUTRAL, PROMISING};
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{Atom, Binder, BinderKind, Form, Function, Term};

/// A term of the form scale · aᵏ · bⁿ⁻ᵏ.
pub struct Geometric {
    pub scale: Term,
    pub a: Term,
    pub b: Term,
}

impl Geometric {
    /// The summand divided by `weight`, if that is geometric. Without an n, b is 1.
    pub fn of(sum: &Opened, weight: &Term, n: Option<&Term>) -> Option<Self> {
        let k = Term::variable(sum.x);
        let quotient = &sum.body * weight.raised(-1);
        let (varying, scale) = quotient.separate(sum.x);
        let mut form = Self { scale, a: Term::int(1), b: Term::int(1) };
        for (atom, q) in varying.as_part().factors {
            match atom {
                _ if q != 1.into() => return None,
                Atom::Power(base, exponent) if n.is_some_and(|n| exponent == n - &k) => {
                    form.b = form.b * base
                }
                Atom::Power(base, exponent) if !base.mentions(sum.x) => {
                    let offset = Some(exponent - &k).filter(|offset| !offset.mentions(sum.x))?;
                    form.scale = form.scale * sum.inside.power(&base, &offset);
                    form.a = form.a * base;
                }
                Atom::Call(Function::Exp, t) => {
                    let (varying, fixed) = t.distribute().exp().separate(sum.x);
                    let rate = sum.inside.log(&varying).linear_coefficient(sum.x)?;
                    form.scale = form.scale * fixed;
                    form.a = form.a * rate.exp();
                }
                _ => return None,
            }
        }
        Some(form)
    }
}

pub fn suggest(goal: &Survey, offers: &mut Offers, sum: &Opened) {
    binomial(offers, sum);
    exponential(goal, offers, sum);
    logarithmic(offers, sum);
    alternating(offers, sum);
    majorise(goal, offers, sum);
    // 0ᵏ vanishes after its first term.
    let is_power_of_zero = |atom: &Atom| matches!(atom, Atom::Power(base, _) if base.is_zero());
    if let Some(from) = &sum.binder.from
        && sum.body.factors().any(|(atom, _)| is_power_of_zero(atom))
    {
        offers.step(PROMISING, sum.cut(offers, from));
    }
}

fn starts_at_zero(sum: &Opened) -> bool {
    sum.binder.from.as_ref().is_some_and(Term::is_zero)
}

fn binomial(offers: &mut Offers, sum: &Opened) -> Option<()> {
    let n = sum.binder.to.as_ref().filter(|_| starts_at_zero(sum))?;
    let weight = sum.inside.binom(n, &Term::variable(sum.x), Form::Simplified);
    let form = Geometric::of(sum, &weight, Some(n))?;
    let [scale, a, b] = [form.scale, form.a, form.b].map(|term| offers.hint(&term));
    offers.step(DECISIVE, Step::Binomial { atom: sum.index, scale, a, b });
    Some(())
}

/// The integral from 0 to 1 of a term in the variable after the sum's own.
fn unit_integral(sum: &Opened, body: impl FnOnce(Term) -> Term) -> Term {
    let u = sum.x + 1;
    let [from, to] = [0, 1].map(|limit| Some(Term::int(limit)));
    Binder { kind: BinderKind::Integral, from, to, body: body(Term::variable(u)) }.closed(u).term()
}

/// The series of exp a. A partial sum is exp a less a tail, or less Taylor's remainder.
fn exponential(goal: &Survey, offers: &mut Offers, sum: &Opened) -> Option<()> {
    let k = Term::variable(sum.x);
    let Geometric { scale, a, .. } =
        Geometric::of(sum, &Function::Factorial.of(k.clone()).raised(-1), None)?;
    let has_value = goal.atoms().iter().any(|atom| atom.term() == a.exp());
    match (starts_at_zero(sum), &sum.binder.to) {
        (true, None) => {
            let [scale, x] = [scale, a].map(|term| offers.hint(&term));
            offers.step(DECISIVE, Step::Exponential { atom: sum.index, scale, x });
        }
        (true, Some(_)) if has_value => {
            let series = Binder { to: None, ..sum.binder.clone() }.term();
            let multiple = sum.coefficient_in(goal.term());
            let zero = multiple.times_each(&series.as_part())
                - multiple.times_each(&(scale * a.exp()).as_part());
            if !zero.is_zero() {
                offers.sum(PROMISING, &[goal.term() - &zero, zero]);
            }
            // The remainder has no form before the first term.
            offers.step(LIKELY, sum.cut(offers, &Term::int(0)));
        }
        (false, Some(_)) if has_value => {
            let mean = unit_integral(sum, |u| {
                Atom::Power(Term::int(1) - &u, k.clone()).term() * (&a * u).exp()
            });
            sum.bound_by_primitive(offers, PROMISING, &-(&sum.body * &a * mean));
        }
        _ => {}
    }
    Some(())
}

/// The series of the logarithm and of the arctangent. As 1/d is the integral of u^(d − 1) from 0 to 1,
/// what follows the term aᵏ/d(k) is the integral of a geometric series.
fn logarithmic(offers: &mut Offers, sum: &Opened) -> Option<()> {
    sum.binder.to.as_ref()?;
    let divisor = sum.body.factors().find(|(atom, q)| atom.mentions(sum.x) && *q == (-1).into());
    let divisor = divisor?.0.term();
    let spacing = divisor.linear_coefficient(sum.x).filter(Term::is_closed)?;
    let Geometric { a, .. } =
        Geometric::of(sum, &divisor.raised(-1), None).filter(|form| !form.a.is_closed())?;
    let mean = unit_integral(sum, |u| {
        let power = |exponent: Term| Atom::Power(u.clone(), exponent).term();
        let ratio = &a * power(spacing.clone());
        power(&divisor + &spacing - Term::int(1)) * (Term::int(1) - ratio).raised(-1)
    });
    sum.bound_by_primitive(offers, LIKELY, &-(&sum.body * &divisor * &a * mean));
    Some(())
}

/// The checker sees that (−1)ᵏ⁻¹ is −(−1)ᵏ only by cases, so even an exact primitive is offered as a bound.
fn alternating(offers: &mut Offers, sum: &Opened) -> Option<()> {
    let is_sign = |atom: &Atom| {
        matches!(atom, Atom::Power(base, _) if *base == Term::int(-1)) && atom.mentions(sum.x)
    };
    let (sign, _) = sum.body.as_part().factors.into_iter().find(|(atom, _)| is_sign(atom))?;
    if let Some(Geometric { a, .. }) = Geometric::of(sum, &Term::int(1), None) {
        let primitive = &sum.body * &a * (&a - Term::int(1)).raised(-1);
        sum.bound_by_primitive(offers, DECISIVE, &primitive);
        return Some(());
    }
    let size = sum.inside.abs(&(&sum.body * sign.term().raised(-1)));
    let next = Term::variable(sum.x) + Term::int(1);
    for &side in &sum.sides {
        let extreme = if side == Side::Above { size.clone() } else { -&size };
        sum.estimate(offers, FAIR, &extreme, side);
        // By Leibniz's test, a tail lies between 0 and its first term.
        let tail = sum.inside.put(&(&sum.body + extreme), sum.x, &next).ok()? * Term::ratio(1, 2);
        let primitive = offers.hint(&-tail);
        offers.step(NEUTRAL, Step::Primitive { atom: sum.index, primitive, side });
    }
    Some(())
}

/// Where the ratio of two terms falls, the first ratio gives a geometric series that lies above.
fn majorise(goal: &Survey, offers: &mut Offers, sum: &Opened) -> Option<()> {
    let domain = goal.domain();
    let is_factorial = |atom: &Atom| matches!(atom, Atom::Call(Function::Factorial, _));
    let falls_fast = sum.body.factors().any(|(atom, q)| is_factorial(atom) && *q < 0.into());
    let from =
        sum.binder.from.as_ref().filter(|_| falls_fast && sum.sides.contains(&Side::Above))?;
    let k = Term::variable(sum.x);
    let next = sum.inside.put(&sum.body, sum.x, &(&k + Term::int(1))).ok()?;
    let ratio = sum.inside.expand(&(next * sum.body.raised(-1))).ok()?;
    let ratio = Some(domain.put(&ratio, sum.x, from).ok()?).filter(|r| domain.positive(r))?;
    let first = domain.put(&sum.body, sum.x, from).ok()?;
    let weight = if from.is_zero() { DOUBTFUL } else { PROMISING };
    sum.estimate(offers, weight, &(first * sum.inside.power(&ratio, &(k - from))), Side::Above);
    Some(())
}
