//! Goals, and the collecting of a step's premises.

use std::collections::BTreeSet;

use num_traits::Signed;

use super::domain::{Domain, Fact};
use super::term::{Atom, Binder, Factor, Term, bit, rational};
use crate::Invalid;
use crate::certificate::claim::Step;

/// Something to show at every point of a domain.
#[derive(Clone, Debug)]
pub struct Goal {
    pub domain: Domain,
    pub aim: Aim,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    Sign(Fact),
    /// An integral, whose integrand is defined inside its range, converges absolutely.
    Convergence(Binder),
}

impl Goal {
    /// The factors of the aim and the hypotheses, outside binders' bodies. All are defined.
    fn factors(&self) -> BTreeSet<Factor> {
        let mut all = BTreeSet::new();
        let aim = if let Aim::Sign(fact) = &self.aim { Some(fact) } else { None };
        for fact in aim.into_iter().chain(&self.domain.hypotheses) {
            fact.term.collect_factors(&mut all);
        }
        all
    }

    /// Whether [`Step::Bound`] or [`Step::Converge`] closes the goal.
    pub fn is_evident(&self) -> bool {
        [Step::Bound, Step::Converge].iter().any(|step| self.apply(step).is_ok())
    }

    /// The term that an expression of a step stands for, wherever it is defined.
    pub fn read(&self, text: &str) -> Option<Term> {
        Premises::of(self).hint(text).ok()
    }

    /// The atoms that a step may refer to, in order.
    pub fn atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = self.factors().into_iter().map(|(atom, _)| atom).collect();
        atoms.dedup();
        atoms
    }
}

/// The premises so far. Each may rely on the conditions before it.
pub struct Premises {
    pub domain: Domain,
    pub goals: Vec<Goal>,
    /// Whether expressions are known to be defined. What that implies is then assumed, not asked for.
    pub trusting: bool,
    pub atoms: Vec<Atom>,
    /// What follows from the goal's own terms being defined.
    known: BTreeSet<Fact>,
}

/// What `base` must meet to have a power with this constant exponent.
fn power_condition(base: &Term, whole: bool, negative: bool) -> Option<Fact> {
    match (whole, negative) {
        (true, false) => None,
        (true, true) => Some(Fact::strict(base.raised(2))),
        (false, strict) => Some(Fact { term: base.clone(), strict }),
    }
}

impl Premises {
    pub fn new(domain: Domain, trusting: bool) -> Self {
        Self { domain, goals: Vec::new(), trusting, atoms: Vec::new(), known: BTreeSet::new() }
    }

    pub fn of(goal: &Goal) -> Self {
        let mut known = BTreeSet::new();
        for (atom, q) in goal.factors() {
            if !q.is_integer() || q.is_negative() {
                known.extend(power_condition(&atom.term(), q.is_integer(), q.is_negative()));
            }
            if let Atom::Log(argument) = atom {
                known.insert(Fact::strict(argument));
            }
        }
        Self { known, atoms: goal.atoms(), ..Self::new(goal.domain.clone(), false) }
    }

    /// Collects premises on a domain whose points, less any new variables, are points of this one.
    pub fn within<T>(
        &mut self,
        domain: Domain,
        work: impl FnOnce(&mut Self) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        let outer = std::mem::replace(&mut self.domain, domain);
        let result = work(self);
        self.domain = outer;
        result
    }

    /// A premise.
    pub fn show(&mut self, fact: Fact) {
        self.goals.push(Goal { domain: self.domain.clone(), aim: Aim::Sign(fact) });
    }

    /// A condition: a premise unless it is evident, and a hypothesis from here on.
    pub fn require(&mut self, fact: Fact) {
        if !self.known.contains(&fact) && !self.domain.shows(&fact) {
            if !self.trusting {
                self.show(fact.clone());
            }
            self.domain.assume(fact);
        }
    }

    pub fn require_integer(&mut self, term: &Term) {
        self.require(Fact::weak(self.domain.floor(term) - term));
    }

    pub fn require_power(&mut self, base: &Term, power: &Term) {
        let domain = &self.domain;
        let condition = match power.as_constant() {
            Some(q) => power_condition(base, q.is_integer(), q.is_negative()),
            None if domain.positive(&-base) => return self.require_integer(power),
            None if base.is_zero() => Some(Fact::weak(power.clone())),
            // The last conditions are enough for a power to be defined, but do not follow from it.
            None if self.trusting => None,
            None => power_condition(base, domain.is_integer(power), !domain.nonnegative(power)),
        };
        condition.into_iter().for_each(|fact| self.require(fact));
    }

    /// Asks that `term` stay defined when the `moved` variables take other values, and if `smooth`,
    /// that it have a derivative in them. It is defined where they start, on `start`.
    pub fn require_defined(
        &mut self,
        term: &Term,
        start: &Domain,
        moved: u128,
        smooth: bool,
    ) -> Result<(), Invalid> {
        self.require_factors(term, Some(start), moved, smooth)
    }

    /// Without a `start`, the term may never have been evaluated, and no factor is known to be defined.
    fn require_factors(
        &mut self,
        term: &Term,
        start: Option<&Domain>,
        moved: u128,
        smooth: bool,
    ) -> Result<(), Invalid> {
        for (atom, q) in term.parts().iter().flat_map(|part| &part.factors) {
            let moves = atom.shape().variables & moved != 0;
            if !moves && start.is_some() {
                continue;
            }
            atom.operands()
                .try_for_each(|inner| self.require_factors(inner, start, moved, smooth))?;
            match atom {
                Atom::Variable(_) | Atom::Index(_) | Atom::Pi => {}
                Atom::Base(_) | Atom::Exp(_) | Atom::Floor(_) => {}
                Atom::Log(t) => self.require(Fact::strict(t.clone())),
                Atom::Abs(t) if smooth => self.require(Fact::strict(t.raised(2))),
                Atom::Abs(_) => {}
                Atom::Factorial(n) => {
                    self.require_integer(n);
                    self.require(Fact::weak(n.clone()));
                }
                Atom::Binom(..) => atom.operands().for_each(|t| self.require_integer(t)),
                Atom::Power(base, power) => self.require_power(base, power),
                Atom::Binder(binder) if binder.discrete => {
                    atom.operands().for_each(|t| self.require_integer(t));
                    let (inside, k, body) = self.domain.open(binder);
                    // A sum that was empty at the start may have terms once its limits move.
                    let same_limits = atom.operands().all(|t| t.shape().variables & moved == 0);
                    let had_terms = |start: &Domain| match (&binder.from, &binder.to) {
                        (Some(from), Some(to)) => start.nonnegative(&(to - from)),
                        _ => true,
                    };
                    let start = start.filter(|start| same_limits || had_terms(start));
                    self.within(inside, |p| {
                        p.require_factors(&body, start, moved | bit(k), smooth)
                    })?;
                }
                Atom::Binder(_) if moves => {
                    return Err(Invalid::new("the variable occurs in an integral"));
                }
                Atom::Binder(binder) => {
                    let (inside, _, body) = self.domain.open(binder);
                    self.within(inside, |p| p.require_factors(&body, None, moved, smooth))?;
                    if self.converge(binder).is_err() {
                        let aim = Aim::Convergence((**binder).clone());
                        self.goals.push(Goal { domain: self.domain.clone(), aim });
                    }
                }
            }
            if smooth && !q.is_integer() {
                self.require(Fact::strict(atom.term()));
            }
            self.require_power(&atom.term(), &Term::constant(rational(*q)));
        }
        Ok(())
    }
}
