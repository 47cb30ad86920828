//! Collects the premises of a step, in the order in which they must be shown.
//!
//! The order matters. A premise may rely on those before it, both for its hypotheses and for being defined.

mod probe;
mod read;
mod regular;

use std::collections::BTreeSet;

use num_traits::Signed;

pub use self::read::Scope;
pub use self::regular::Regularity;
use super::domain::Domain;
use super::fact::Fact;
use super::fault::{Checked, Identity, Reason, ensure};
use super::functions::Arguments;
use super::goal::{Aim, Goal};
use super::growth::Planner;
use super::term::{Atom, Binder, Exponent, Function, Term, rational};
use crate::arith::Rational;

/// How the expressions that are read come to be defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definedness {
    /// It must be shown. Conditions that are *sufficient* for it become premises.
    Asked,
    /// It is known. Conditions that are *necessary* for it become hypotheses.
    Given,
}

pub struct Premises<'a> {
    /// The domain of the next premise.
    pub domain: Domain<'a>,
    pub goals: Vec<Goal<'a>>,
    pub definedness: Definedness,
    pub planner: Planner<'a>,
    /// The atoms that a hint may name. They are defined on the domain.
    atoms: Vec<Atom>,
    /// What follows from those atoms, and their powers in the goal, being defined.
    implied: BTreeSet<Fact>,
}

/// What a base must meet, exactly, to have its q-th power.
fn power_condition(base: &Term, q: &Rational) -> Option<Fact> {
    match (q.is_integer(), q.is_negative()) {
        (true, false) => None,
        (true, true) => Some(Fact::nonzero(base)),
        (false, false) => Some(Fact::weak(base.clone())),
        (false, true) => Some(Fact::strict(base.clone())),
    }
}

impl<'a> Premises<'a> {
    /// Starts on a domain on which no term is known to be defined.
    pub fn new(domain: Domain<'a>, planner: Planner<'a>) -> Self {
        Self {
            domain,
            goals: Vec::new(),
            definedness: Definedness::Asked,
            planner,
            atoms: Vec::new(),
            implied: BTreeSet::new(),
        }
    }

    /// Starts on the goal's own points, where its terms are defined.
    pub fn of(goal: &Goal<'a>) -> Self {
        let mut premises = Self::new(goal.domain.clone(), goal.planner);
        for (atom, q) in goal.factors() {
            if !q.is_integer() || q.is_negative() {
                premises.implied.extend(power_condition(&atom.term(), &rational(q)));
            }
            if let Atom::Call(function, t) = &atom
                && function.arguments() == Arguments::Positive
            {
                premises.implied.insert(Fact::strict(t.clone()));
            }
            if premises.atoms.last() != Some(&atom) {
                premises.atoms.push(atom);
            }
        }
        premises
    }

    /// Starts on other points. The goal's terms need not be defined there, so its atoms are left behind.
    pub fn elsewhere(&self, domain: Domain<'a>) -> Self {
        Self::new(domain, self.planner)
    }

    /// Collects premises inside a binder: on points of this domain, with further variables.
    ///
    /// What is assumed there stays there. It may fail at the points where the binder's range is empty.
    pub fn within<T>(
        &mut self,
        inside: Domain<'a>,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let outer = std::mem::replace(&mut self.domain, inside);
        let result = work(self);
        self.domain = outer;
        result
    }

    pub fn variable(&self, x: usize) -> Checked<Term> {
        ensure(x < self.domain.dimension(), Reason::NoSuchVariable)?;
        Ok(Term::variable(x))
    }

    pub fn atom(&self, index: usize) -> Checked<Atom> {
        self.atoms.get(index).cloned().ok_or(Reason::NoSuchAtom)
    }

    /// A premise, which must be defined on the domain.
    pub fn aim_at(&mut self, aim: Aim) {
        self.goals.push(Goal { domain: self.domain.clone(), aim, planner: self.planner });
    }

    /// The premise that the fact holds.
    pub fn show(&mut self, fact: Fact) {
        self.aim_at(Aim::Sign(fact));
    }

    /// A *condition*: a premise unless it is evident or given, and a hypothesis from here on.
    pub fn require(&mut self, fact: Fact) {
        if self.implied.contains(&fact) || self.domain.shows(&fact) {
            return;
        }
        if self.definedness == Definedness::Asked {
            self.show(fact.clone());
        }
        self.domain.assume(fact);
    }

    /// Rejects the step unless the two terms, which must be defined, expand to the same.
    pub fn require_equal(&self, a: &Term, b: &Term, identity: Identity) -> Checked {
        ensure(self.domain.equal(a, b)?, Reason::NotEqual(identity))
    }

    /// The condition ⌊t⌋ ≥ t.
    pub fn require_integer(&mut self, term: &Term) {
        self.require(Fact::weak(self.domain.floor(term) - term));
    }

    /// The conditions for a function to be defined at `argument`.
    fn require_argument(&mut self, function: Function, argument: &Term) {
        match function.arguments() {
            Arguments::All => {}
            Arguments::Positive => self.require(Fact::strict(argument.clone())),
            Arguments::Natural => {
                self.require_integer(argument);
                self.require(Fact::weak(argument.clone()));
            }
        }
    }

    /// The condition for `base` to have its q-th power.
    pub fn require_constant_power(&mut self, base: &Term, q: Exponent) {
        self.require_power(base, &Term::constant(rational(q)));
    }

    /// The condition for a power to be defined. A negative base needs an integer exponent, and the base 0
    /// needs one that is not negative.
    fn require_power(&mut self, base: &Term, exponent: &Term) {
        let condition = match exponent.as_constant() {
            Some(q) => power_condition(base, &q),
            None if self.domain.positive(&-base) => return self.require_integer(exponent),
            None if base.is_zero() => Some(Fact::weak(exponent.clone())),
            // What follows is sufficient, but not necessary.
            None if self.definedness == Definedness::Given => None,
            None => match (self.domain.is_integer(exponent), self.domain.nonnegative(exponent)) {
                (true, true) => None,
                (true, false) => Some(Fact::nonzero(base)),
                (false, true) => Some(Fact::weak(base.clone())),
                (false, false) => Some(Fact::strict(base.clone())),
            },
        };
        if let Some(condition) = condition {
            self.require(condition);
        }
    }

    /// The premise that a series or an integral converges. Its body must be defined between its limits.
    pub fn require_convergent(&mut self, binder: &Binder) {
        if !binder.is_finite_sum() && self.definedness == Definedness::Asked {
            self.aim_at(Aim::Convergence(binder.clone()));
        }
    }
}
