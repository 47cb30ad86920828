//! Chernoff's bound, for a binomial coefficient and for a tail of a binomial sum.
//!
//! If (a/ρ)^(k − i) ≥ 1 for each index i of the tail, then Σ binom(n, i) aⁱ over the tail is at most
//! (a/ρ)ᵏ Σ binom(n, i) ρⁱ over all i, which is (a/ρ)ᵏ (1 + ρ)ⁿ.

use num_traits::{One, Signed};

use super::chain::Chain;
use super::offers::Offers;
use super::opened::Opened;
use super::series::Geometric;
use super::survey::Survey;
use super::weight::{DECISIVE, LIKELY, NEXT_VARIANT, PROMISING};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Binder, BinderKind, Form, Function, Term};

/// The terms of Σ binom(n, i) aⁱ that are bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Indices {
    UpTo,
    From,
    Only,
}

/// The goal has `-multiple * value`, where `value` is `scale` times a part of Σ binom(n, i) aⁱ.
struct Tail {
    multiple: Term,
    value: Term,
    scale: Term,
    a: Term,
    n: Term,
    k: Term,
    indices: Indices,
}

/// Offers to bound a sum that has one end of a binomial sum.
pub fn tail(goal: &Survey, offers: &mut Offers, sum: &Opened) -> Option<()> {
    let i = Term::variable(sum.x);
    let n = sum.body.factors().find_map(|(atom, _)| match atom {
        Atom::Binom(n, k) if *k == i => Some(n.clone()),
        Atom::Call(Function::Factorial, rest) => Some(rest + &i).filter(|n| !n.mentions(sum.x)),
        _ => None,
    })?;
    let weights = [Atom::Binom(n.clone(), i.clone()).term(), coefficient(&n, &i)];
    let form = weights.iter().find_map(|weight| Geometric::of(sum, weight, None))?;
    let (from, to) = sum.binder.from.as_ref().zip(sum.binder.to.as_ref())?;
    let (k, indices) = match (from.is_zero(), *to == n) {
        (true, false) => (to.clone(), Indices::UpTo),
        (false, true) => (from.clone(), Indices::From),
        _ => return None,
    };
    let multiple = -sum.coefficient_in(goal.term());
    let Geometric { scale, a, .. } = form;
    Tail { multiple, value: sum.atom.term(), scale, a, n, k, indices }.offer(goal, offers)
}

/// Offers to bound a binomial coefficient, which stands in the goal as three factorials.
pub fn single(goal: &Survey, offers: &mut Offers) -> Option<()> {
    let mut negative = goal.term().parts().iter().filter(|part| part.coefficient.is_negative());
    let (part, n, k) = negative.find_map(|part| {
        let arguments = |sign: i64| {
            part.factors.iter().filter_map(move |factor| match factor {
                (Atom::Call(Function::Factorial, t), q) if *q == sign.into() => Some(t.clone()),
                _ => None,
            })
        };
        let [k, rest] = <[Term; 2]>::try_from(arguments(-1).collect::<Vec<_>>()).ok()?;
        Some((part.term(), arguments(1).find(|n| *n == &k + &rest)?, k))
    })?;
    let value = coefficient(&n, &k);
    let multiple = -part * value.raised(-1);
    let one = Term::constant(One::one());
    Tail { multiple, value, scale: one.clone(), a: one, n, k, indices: Indices::Only }
        .offer(goal, offers)
}

/// binom(n, k) as the checker writes it for 0 ≤ k ≤ n.
fn coefficient(n: &Term, k: &Term) -> Term {
    let factorial = |t: &Term| Function::Factorial.of(t.clone());
    factorial(n) * (factorial(k) * factorial(&(n - k))).raised(-1)
}

impl Tail {
    fn offer(&self, goal: &Survey, offers: &mut Offers) -> Option<()> {
        let Self { a, n, k, .. } = self;
        let domain = goal.domain();
        if self.multiple.is_zero() || !domain.positive(a) || !goal.seems_nonnegative(&self.multiple)
        {
            return None;
        }
        // No tilt, the one of Sauer's lemma, and the best one.
        let ratios = [vec![], vec![k.clone(), n.clone()], vec![k.clone(), n - k]];
        let mut weight = if self.indices == Indices::Only { PROMISING } else { DECISIVE };
        for ends in ratios {
            let ratio =
                if let [top, bottom] = &ends[..] { top * bottom.raised(-1) } else { a.clone() };
            let bound = self.bound(&ratio, |base, power| Atom::Power(base, power).term());
            let rest = goal.term() + &self.multiple * &self.value - &self.multiple * bound;
            if !goal.seems_nonnegative(&rest) {
                continue;
            }
            match ends.iter().find(|end| !domain.positive(end)) {
                Some(end) => offers.split(LIKELY.min(weight), &-end),
                None => offers.steps(weight, self.derivation(goal, &ratio)?.steps),
            }
            weight *= NEXT_VARIANT;
        }
        Some(())
    }

    fn bound(&self, ratio: &Term, power: impl Fn(Term, Term) -> Term) -> Term {
        let tilt = power(&self.a * ratio.raised(-1), self.k.clone());
        &self.scale * tilt * power(Term::int(1) + ratio, self.n.clone())
    }

    /// Leaves the goal with the bound, the binomial theorem, and the comparison of the summands.
    fn derivation(&self, goal: &Survey, ratio: &Term) -> Option<Chain> {
        let Self { multiple, value, n, k, .. } = self;
        let domain = goal.domain();
        let bound = self.bound(ratio, |base, power| domain.power(&base, &power));
        let zero = Term::int(0);
        let inside = domain.between(BinderKind::Sum, Some(&zero), Some(n));
        let i = Term::variable(domain.dimension());
        let body = inside.binom(n, &i, Form::Simplified) * inside.power(ratio, &i);
        let all = Binder { kind: BinderKind::Sum, from: Some(zero), to: Some(n.clone()), body };
        let whole = &self.scale
            * domain.power(&(&self.a * ratio.raised(-1)), k)
            * all.closed(domain.dimension()).term();
        let [value, bound, whole] = [value, &bound, &whole].map(|term| multiple * term);
        let chain = Chain::new(&goal.goal).sum(&[
            goal.term() + &value - &bound,
            bound - &whole,
            whole - value,
        ])?;
        let before = k - Term::int(1);
        let (pieces, end) = match self.indices {
            Indices::Only => return chain.cut(n, k)?.cut(k, &before)?.expand(),
            Indices::UpTo => (chain.cut(n, k)?, k),
            Indices::From => (chain.cut(n, &before)?, n),
        };
        pieces.expand()?.on_binder(|sum| sum.to.as_ref() == Some(end), |atom, _| Step::Merge(atom))
    }
}
