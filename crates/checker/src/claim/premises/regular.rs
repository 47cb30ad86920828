//! The conditions for a term to stay defined when a variable moves.
//!
//! A rule that moves x takes a term from a *start*, where it is known to be defined, to points that
//! differ from the start in x. A factor without x has the same value at both, so it is defined at the
//! new point **if it was evaluated at the start**. That is true of every factor outside binders' bodies.
//! It is not true inside a binder whose range was empty at the start, and is not once x has moved:
//! Σ √a over k from n to 0 is defined at n = 1 and a = −1, but not at n = 0.

use super::Premises;
use crate::claim::domain::{Domain, Sort};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Reason, ensure};
use crate::claim::term::{Atom, Binder, Term, bit};

/// How well a term must behave in the moved variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Regularity {
    Defined,
    /// Defined, and continuous if it has a formal derivative.
    Continuous,
    /// Defined, and analytic if it has a formal derivative, which is then its true one.
    Smooth,
}

#[derive(Clone, Copy)]
struct Motion<'a> {
    /// The set of the variables that differ from the start.
    moved: u128,
    /// The points at which the term at hand was evaluated, or `None` if it may never have been.
    start: Option<&'a Domain<'a>>,
    regularity: Regularity,
}

impl Motion<'_> {
    fn moves(&self, term: &Term) -> bool {
        term.shape().variables & self.moved != 0
    }
}

impl Premises<'_> {
    /// The conditions for `term` to be regular in x on this domain. Each of its points must differ only
    /// in x from a point of `start`, on which the term is defined.
    pub fn require_regular(
        &mut self,
        term: &Term,
        x: usize,
        start: &Domain,
        regularity: Regularity,
    ) -> Checked {
        self.require_factors(term, Motion { moved: bit(x), start: Some(start), regularity })
    }

    fn require_factors(&mut self, term: &Term, motion: Motion) -> Checked {
        for (atom, q) in term.factors() {
            let moves = atom.shape().variables & motion.moved != 0;
            if !moves && motion.start.is_some() {
                continue;
            }
            let smooth = moves && motion.regularity == Regularity::Smooth;
            for operand in atom.operands() {
                self.require_factors(operand, motion)?;
            }
            match atom {
                Atom::Variable(_) | Atom::Index(_) | Atom::Pi | Atom::Base(_) => {}
                Atom::Call(function, t) => {
                    self.require_argument(*function, t);
                    if smooth && function.has_corner() {
                        self.require(Fact::nonzero(t));
                    }
                }
                Atom::Binom(..) => atom.operands().for_each(|t| self.require_integer(t)),
                Atom::Power(base, exponent) => self.require_power(base, exponent),
                Atom::Binder(binder) => self.require_binder(binder, motion)?,
            }
            if smooth && !q.is_integer() {
                self.require(Fact::strict(atom.term()));
            }
            self.require_constant_power(&atom.term(), *q);
        }
        Ok(())
    }

    /// The conditions for a binder whose limits are defined.
    fn require_binder(&mut self, binder: &Binder, motion: Motion) -> Checked {
        let limits = || binder.from.iter().chain(&binder.to);
        ensure(binder.is_finite_sum() || !motion.moves(&binder.body), Reason::MovesInBody)?;
        if binder.is_sum() {
            limits().for_each(|limit| self.require_integer(limit));
        }
        // The body was evaluated at the start if the range is the same, or was not empty.
        let same_range = !limits().any(|limit| motion.moves(limit));
        let was_inhabited =
            |start: &Domain| binder.length().is_none_or(|length| start.positive(&length));
        let start = motion.start.filter(|start| same_range || was_inhabited(start));
        // At new values of the binder's own variable, the body is not known to be defined either.
        let inside = self.domain.open(binder);
        let moved = motion.moved | bit(inside.x);
        let inner = Motion { moved, start, regularity: Regularity::Defined };
        self.within(inside.domain, |p| p.require_factors(&inside.body, inner))?;
        self.require_convergent(binder);
        if motion.regularity > Regularity::Defined && !binder.is_sum() {
            // An integral follows a limit continuously if its integrand is continuous at the limit. This
            // is asked of each factor as it is written, before any can cancel against the limit.
            ensure(!binder.body.has_binder(), Reason::MayJump)?;
            for limit in limits().filter(|limit| motion.moves(limit)) {
                let mut at_limit = self.domain.clone();
                let t = Term::variable(at_limit.fresh(Sort::Real));
                at_limit.narrow(&t, &self.domain.range(limit));
                at_limit.assume(Fact::weak(&t - limit));
                at_limit.assume(Fact::weak(limit - &t));
                let motion = Motion { moved, start: None, ..motion };
                self.within(at_limit, |p| p.require_factors(&inside.body, motion))?;
            }
        }
        Ok(())
    }
}
