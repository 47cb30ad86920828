//! The exact rules for sums and integrals.

use std::rc::Rc;

use super::domain::{Domain, Fact};
use super::goal::{Aim, Goal, Premises};
use super::rebuild::limited;
use super::term::{Atom, Binder, Term, bit};
use crate::arith::Rational;
use crate::certificate::claim::Side;
use crate::{Invalid, ensure};

type Checked = Result<(), Invalid>;

impl Domain {
    /// The limits, with an integral's lower one first, if their order is shown.
    pub fn ordered(&self, binder: &Binder) -> Option<[Option<Term>; 2]> {
        let limits = [binder.from.clone(), binder.to.clone()];
        match &limits {
            [Some(a), Some(b)] if !binder.discrete && !self.nonnegative(&(b - a)) => {
                self.nonnegative(&(a - b)).then(|| [Some(b.clone()), Some(a.clone())])
            }
            _ => Some(limits),
        }
    }

    /// The binder's body between other limits, simplified there.
    fn over(
        &self,
        binder: &Binder,
        from: Option<&Term>,
        to: Option<&Term>,
    ) -> Result<Term, Invalid> {
        let other = Binder { from: from.cloned(), to: to.cloned(), ..binder.clone() };
        self.rebuild(&Atom::Binder(other.into()).term(), &[], false)
    }
}

/// Whether the term is continuous in x wherever it is defined.
fn is_continuous(term: &Term, x: usize) -> bool {
    term.derivative(x).is_some()
}

impl Premises {
    /// The atom, which must be a sum or an integral whose range is not reversed, nor empty if `strict`.
    pub(super) fn binder_at(
        &mut self,
        index: usize,
        strict: bool,
    ) -> Result<(Atom, Rc<Binder>), Invalid> {
        let atom = self.atom(index)?;
        let Atom::Binder(binder) = atom.clone() else {
            return Err(Invalid::new("the atom is neither a sum nor an integral"));
        };
        if let (Some(from), Some(to)) = (&binder.from, &binder.to) {
            self.require(Fact { term: to - from + Term::int(binder.discrete.into()), strict });
        }
        Ok((atom, binder))
    }

    pub(super) fn integral_at(&mut self, index: usize) -> Result<(Atom, Rc<Binder>), Invalid> {
        let (atom, binder) = self.binder_at(index, false)?;
        ensure(!binder.discrete, || "the atom is not an integral".into()).map(|()| (atom, binder))
    }

    pub(super) fn converge(&self, binder: &Binder) -> Checked {
        let (inside, x, body) = self.domain.open(binder);
        let bounded = binder.from.is_some()
            && binder.to.is_some()
            && inside.range(&body).interval.is_bounded();
        if inside.empty || bounded {
            return Ok(());
        }
        let [from, to] =
            self.domain.ordered(binder).ok_or(Invalid::new("the limits have no order"))?;
        ensure(is_continuous(&body, x), || "the integrand may jump".into())?;
        // Where the range is empty there is nothing to show, and `inside` has only the other points.
        let rest = inside.forget(x);
        let fine =
            |upper, at: Option<Term>| rest.integrable(&body, x, upper, at.as_ref()) == Some(true);
        ensure(fine(false, from) && fine(true, to), || {
            "the growth at an end does not show convergence".into()
        })
    }

    /// A sum is cut after the index `at`.
    pub(super) fn cut(&mut self, goal: &Fact, atom: usize, at: &str) -> Checked {
        let ((atom, binder), at) = (self.binder_at(atom, false)?, self.hint(at)?);
        if binder.discrete {
            self.require_integer(&at);
        }
        let resumed = &at + Term::int(binder.discrete.into());
        binder.from.iter().for_each(|from| self.require(Fact::weak(&resumed - from)));
        binder.to.iter().for_each(|to| self.require(Fact::weak(to - &at)));
        let first = self.domain.over(&binder, binder.from.as_ref(), Some(&at))?;
        let second = self.domain.over(&binder, Some(&resumed), binder.to.as_ref())?;
        self.substitute(goal, &[(atom, first + second)], false)
    }

    /// Premises: that each part's integral converges, and the goal.
    pub(super) fn distribute(&mut self, goal: &Fact, atom: usize) -> Checked {
        let (atom, binder) = self.binder_at(atom, false)?;
        let (inside, x, body) = self.domain.open(&binder);
        let mut total = Vec::new();
        for part in inside.expand(&body)?.parts() {
            total.push(self.convergent(Binder { body: part.term(), ..(*binder).clone() }, x)?);
        }
        self.substitute(goal, &[(atom, total.into_iter().sum())], false)
    }

    /// Premises, after the conditions: the comparison of the bodies, that the new integral converges,
    /// and the goal.
    pub(super) fn estimate(
        &mut self,
        goal: &Fact,
        atom: usize,
        body: &str,
        upper: bool,
    ) -> Checked {
        let (atom, binder) = self.binder_at(atom, false)?;
        let ((inside, x, old), sign) =
            (self.domain.open(&binder), Term::int(if upper { 1 } else { -1 }));
        let body = self.within(inside, |p| {
            let body = p.hint(body)?;
            p.show(Fact::weak(&sign * (&body - old)));
            Ok(body)
        })?;
        let bound = self.convergent(Binder { body, ..(*binder).clone() }, x)?;
        let value = self.stand_in(&atom);
        self.domain.assume(Fact::weak(sign * (bound - &value)));
        self.substitute(goal, &[(atom, value)], false)
    }

    /// Closes a binder whose body is in x and is defined, with a premise that it converges.
    fn convergent(&mut self, binder: Binder, x: usize) -> Result<Term, Invalid> {
        if !binder.discrete {
            let aim = Aim::Convergence(binder.clone().closed(x));
            self.goals.push(Goal { domain: self.domain.clone(), aim });
        }
        self.domain.bind(binder, false)
    }

    pub(super) fn merge(&mut self, goal: &Fact, atom: usize) -> Checked {
        let (_, binder) = self.binder_at(atom, false)?;
        let (mut bodies, mut rest) = (Vec::new(), Vec::new());
        for part in goal.term.parts() {
            let alike = part.factors.iter().enumerate().find_map(|(index, factor)| match factor {
                (Atom::Binder(own), q) if *q == 1.into() && own.has_range_of(&binder) => {
                    Some((index, own))
                }
                _ => None,
            });
            let mut multiple = part.clone();
            match alike {
                Some((index, own)) => {
                    multiple.factors.remove(index);
                    bodies.push(multiple.times(&self.domain.open(own).2.as_part()));
                }
                None => rest.push(multiple),
            }
        }
        let body = limited(bodies.into_iter().sum())?;
        let merged = self.domain.bind(Binder { body, ..(*binder).clone() }, false)?;
        self.show(Fact { term: merged + Term::sum(rest), strict: goal.strict });
        Ok(())
    }

    pub(super) fn binomial(&mut self, goal: &Fact, atom: usize, hints: [&String; 3]) -> Checked {
        let (atom, binder) = self.binder_at(atom, true)?;
        let from_zero = binder.discrete && binder.from.as_ref().is_some_and(Term::is_zero);
        let n = binder
            .to
            .as_ref()
            .filter(|_| from_zero)
            .ok_or(Invalid::new("the atom is not a sum from 0"))?;
        let (scale, a, b) = (self.hint(hints[0])?, self.hint(hints[1])?, self.hint(hints[2])?);
        let (inside, k, body) = self.domain.open(&binder);
        let k = Term::variable(k);
        let form = &scale
            * inside.binom(n, &k, false)
            * inside.power(&a, &k)
            * inside.power(&b, &(n - &k));
        self.within(inside, |p| p.require_equal(&form, &body, "the summand"))?;
        let value = scale * self.domain.power(&(a + b), n);
        self.substitute(goal, &[(atom, value)], false)
    }

    pub(super) fn rescale(
        &mut self,
        goal: &Fact,
        atom: usize,
        shift: &str,
        scale: &str,
        body: &str,
    ) -> Checked {
        let ((atom, binder), shift, scale) =
            (self.integral_at(atom)?, self.hint(shift)?, self.hint(scale)?);
        let mirrored = self.domain.positive(&-&scale);
        let size = if mirrored { -&scale } else { scale.clone() };
        self.require(Fact::strict(size.clone()));
        let limits = if mirrored { [&binder.to, &binder.from] } else { [&binder.from, &binder.to] };
        let [from, to] =
            limits.map(|limit| limit.as_ref().map(|x| (x - &shift) * scale.raised(-1)));
        let (inside, u) = self.domain.between(false, from.as_ref(), to.as_ref());
        let body = self.within(inside, |p| {
            let (index, body) = (Atom::Index(binder.body.shape().height), p.hint(body)?);
            let old = p.domain.rebuild(
                &binder.body,
                &[(index, &shift + &scale * Term::variable(u))],
                false,
            )?;
            p.require_equal(&body, &old, "the new integrand").map(|()| body)
        })?;
        let integral = self.domain.bind(Binder { discrete: false, from, to, body }, false)?;
        self.substitute(goal, &[(atom, size * integral)], false)
    }

    /// Premises, after the conditions: the comparison unless it is an equality, and the goal.
    pub(super) fn primitive(
        &mut self,
        goal: &Fact,
        atom: usize,
        primitive: &str,
        side: Side,
    ) -> Checked {
        let discrete = matches!(self.atom(atom)?, Atom::Binder(binder) if binder.discrete);
        let (atom, binder) = self.binder_at(atom, !discrete)?;
        let (inside, x, body) = self.domain.open(&binder);
        let (slope, change) = match (&binder.from, &binder.to) {
            (Some(from), Some(to)) if discrete => {
                let before = from - Term::int(1);
                let (wider, _) = self.domain.between(true, Some(&before), Some(to));
                let primitive = self.within(wider, |p| p.hint(primitive))?;
                let slope =
                    &primitive - inside.put(&primitive, x, &(Term::variable(x) - Term::int(1)))?;
                (
                    slope,
                    self.domain.put(&primitive, x, to)?
                        - self.domain.put(&primitive, x, &before)?,
                )
            }
            (from, to) => {
                let primitive = self.within(inside.clone(), |p| {
                    let primitive = p.hint(primitive)?;
                    p.require_defined(&primitive, &inside, bit(x), true).map(|()| primitive)
                })?;
                let limit = |upper, at: &Option<Term>| {
                    self.domain
                        .limit(&primitive, x, upper, at.as_ref())
                        .ok_or(Invalid::new("no limit is shown"))
                };
                let slope =
                    primitive.derivative(x).ok_or(Invalid::new("the primitive may jump"))?;
                (slope, limit(true, to)? - limit(false, from)?)
            }
        };
        if side == Side::Equal {
            self.within(inside, |p| p.require_equal(&slope, &body, "the primitive's slope"))?;
            return self.substitute(goal, &[(atom, change)], false);
        }
        let sign = Term::int(if side == Side::Above { 1 } else { -1 });
        self.within(inside, |p| {
            p.show(Fact::weak(&sign * (slope - body)));
            Ok(())
        })?;
        let value = self.stand_in(&atom);
        self.domain.assume(Fact::weak(sign * (change - &value)));
        self.substitute(goal, &[(atom, value)], false)
    }

    /// The integral is Γ(s) / (degree · rate^s), where s = (power + 1) / degree.
    pub(super) fn gamma(&mut self, goal: &Fact, atom: usize, hints: [&String; 3]) -> Checked {
        let (atom, binder) = self.integral_at(atom)?;
        let whole = binder.from.as_ref().is_some_and(Term::is_zero) && binder.to.is_none();
        ensure(whole, || "the integral is not from 0 to infinity".into())?;
        let (power, rate, degree) =
            (self.hint(hints[0])?, self.hint(hints[1])?, self.hint(hints[2])?);
        let above = &power + Term::int(1);
        [&above, &rate, &degree].into_iter().for_each(|t| self.require(Fact::strict(t.clone())));
        let (inside, x, body) = self.domain.open(&binder);
        let x = Term::variable(x);
        let form = inside.power(&x, &power) * (-&(&rate * inside.power(&x, &degree))).exp();
        self.within(inside, |p| p.require_equal(&form, &body, "the integrand"))?;
        let (domain, half) = (&self.domain, Term::constant(Rational::new(1.into(), 2.into())));
        let s = domain.expand(&(above * degree.raised(-1)))?;
        let m = &s - &half;
        let gamma = if domain.is_integer(&s) {
            domain.factorial(&(&s - Term::int(1)), false)
        } else {
            ensure(domain.is_integer(&m), || "Γ is known only at integers and halves".into())?;
            let below = domain.power(&Term::int(4), &m) * domain.factorial(&m, false);
            domain.factorial(&(&m + &m), false)
                * below.raised(-1)
                * domain.power(&Atom::Pi.term(), &half)
        };
        let value = gamma * (degree * domain.power(&rate, &s)).raised(-1);
        self.substitute(goal, &[(atom, value)], false)
    }
}
