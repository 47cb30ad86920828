//! Moves on sums that do not telescope.

use super::offers::Offers;
use super::opened::Opened;
use super::survey::Survey;
use super::weight::{DECISIVE, DOUBTFUL, LIKELY, NEUTRAL, REMOTE, UNLIKELY};
use crate::guess::primitive;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{
    Atom, Binder, BinderKind, Form, Function, Term, bit, rational,
};

/// The indices after which a sum is cut, so that its first terms are added up and only the rest is
/// estimated. Each gains digits on the one before, and takes more work.
const HEADS: [(i64, f64); 4] = [(4, DOUBTFUL), (20, NEUTRAL), (200, UNLIKELY), (3000, REMOTE)];
/// A summand that is not smooth, such as one with a factorial, falls too fast to need more than these.
const HEADS_IF_NOT_SMOOTH: usize = 2;
/// A sum that starts at this index or later has been cut already.
const LATE_START: i64 = 3;

pub fn suggest(goal: &Survey, offers: &mut Offers, sum: &Opened) {
    binomial(offers, sum);
    exponential(offers, sum);
    binomial_tail(goal, offers, sum);
    for candidate in near_primitives(sum) {
        sum.bound_by_primitive(offers, NEUTRAL, &candidate);
    }
    if sum.body.parts().len() > 1 {
        offers.step(DOUBTFUL, Step::Distribute(sum.index));
    }
    cut_off_head(goal, offers, sum);
}

/// Functions whose differences are close to the summand.
fn near_primitives(Opened { inside, x, body, .. }: &Opened) -> Vec<Term> {
    let k = Term::variable(*x);
    let half = Term::ratio(1, 2);
    let Some(integral) = primitive(inside, body, *x, BinderKind::Integral) else {
        // The tail after a term is at most that term if the terms halve, three times it if they fall by
        // a quarter, and k times it if they fall like 1/k².
        return vec![-body, -(body * &k), Term::int(-3) * body];
    };
    // The midpoint rule, the trapezoidal rule, and the two rectangle rules.
    let shifted = |by: &Term| inside.put(&integral, *x, &(&k + by)).ok();
    let rules = [
        shifted(&half),
        Some(&integral + body * &half),
        shifted(&Term::int(1)),
        Some(integral.clone()),
    ];
    rules.into_iter().flatten().collect()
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

/// A term of the form scale · aᵏ · bⁿ⁻ᵏ.
struct Geometric {
    scale: Term,
    a: Term,
    b: Term,
}

/// The summand divided by `weight`, if that is geometric. Without an n, b is 1.
fn geometric(sum: &Opened, weight: &Term, n: Option<&Term>) -> Option<Geometric> {
    sum.binder.from.as_ref().filter(|from| from.is_zero())?;
    let k = Term::variable(sum.x);
    let (varying, scale) =
        sum.inside.expand(&(&sum.body * weight.raised(-1))).ok()?.separate(sum.x);
    let mut form = Geometric { scale, a: Term::int(1), b: Term::int(1) };
    for (atom, _) in varying.as_part().factors {
        match atom {
            Atom::Power(base, exponent) if exponent == k => form.a = form.a * base,
            Atom::Power(base, exponent) if n.is_some_and(|n| exponent == n - &k) => {
                form.b = form.b * base
            }
            Atom::Call(Function::Exp, t) => form.a = form.a * t.linear_coefficient(sum.x)?.exp(),
            _ => return None,
        }
    }
    Some(form)
}

/// The summand as binom(n, k) times a geometric term.
fn binomial_form(sum: &Opened, n: &Term) -> Option<Geometric> {
    geometric(sum, &sum.inside.binom(n, &Term::variable(sum.x), Form::Simplified), Some(n))
}

fn binomial(offers: &mut Offers, sum: &Opened) {
    if let Some(form) = sum.binder.to.as_ref().and_then(|n| binomial_form(sum, n)) {
        let [scale, a, b] = [form.scale, form.a, form.b].map(|term| offers.hint(&term));
        offers.step(DECISIVE, Step::Binomial { atom: sum.index, scale, a, b });
    }
}

fn exponential(offers: &mut Offers, sum: &Opened) {
    let weight = Function::Factorial.of(Term::variable(sum.x)).raised(-1);
    if let Some(form) = geometric(sum, &weight, None).filter(|_| sum.binder.to.is_none()) {
        let [scale, x] = [form.scale, form.a].map(|term| offers.hint(&term));
        offers.step(DECISIVE, Step::Exponential { atom: sum.index, scale, x });
    }
}

/// Chernoff's method for the first terms of a binomial sum, up to the index d.
///
/// For 0 < t ≤ 1, each is at most itself times tᵏ⁻ᵈ, and the whole sum of those has a closed form.
fn binomial_tail(goal: &Survey, offers: &mut Offers, sum: &Opened) {
    let k = Term::variable(sum.x);
    let top = sum.body.factors().find_map(|(atom, _)| match atom {
        Atom::Binom(n, own) if *own == k => Some(n.clone()),
        Atom::Call(Function::Factorial, rest) => Some(rest + &k).filter(|n| !n.mentions(sum.x)),
        _ => None,
    });
    let (Some(n), Some(d)) = (top, &sum.binder.to) else { return };
    let Some(Geometric { scale, a, b }) = binomial_form(sum, &n).filter(|_| n != *d) else {
        return;
    };
    let weight = -sum.coefficient_in(goal.term());
    if weight.is_zero() || !goal.seems_nonnegative(&weight) {
        return;
    }
    let domain = goal.domain();
    if !domain.positive(d) {
        return offers.split(LIKELY, &-d);
    }
    // The best t has (t a) / b = d / (n − d). With n for n − d, it is simpler, and nearly as good.
    for divisor in [n.clone(), &n - d] {
        let t = d * &b * (divisor * &a).raised(-1);
        let closed_form = &scale * domain.power(&(&t * &a + &b), &n) * domain.power(&t, &-d);
        let rest = goal.term() + &weight * sum.atom.term() - &weight * &closed_form;
        if !goal.seems_nonnegative(&(Term::int(1) - &t)) || !goal.seems_nonnegative(&rest) {
            continue;
        }
        let tilted = sum.binder.with_body(&sum.body * sum.inside.power(&t, &(&k - d)));
        let whole = Binder { to: Some(n.clone()), ..tilted }.closed(sum.x).term();
        let closing = &weight * (closed_form - &whole);
        offers.sum(DECISIVE, &[rest, closing, &weight * (whole - sum.atom.term())]);
    }
}
