//! What several rules share: finding a binder, naming an atom, and putting a value for it.

use std::rc::Rc;

use crate::claim::domain::{Domain, Form, limited};
use crate::claim::fact::Fact;
use crate::claim::fault::{Checked, Expected, Reason, ensure};
use crate::claim::growth::Direction;
use crate::claim::premises::Premises;
use crate::claim::term::{Atom, Binder, Term};

/// A sum or an integral of the goal, which is therefore defined.
pub struct Target {
    pub atom: Atom,
    pub binder: Rc<Binder>,
}

impl Premises<'_> {
    /// The atom, which must be a sum or an integral.
    pub(super) fn binder(&self, index: usize) -> Checked<Target> {
        let atom = self.atom(index)?;
        let Atom::Binder(binder) = atom.clone() else {
            return Err(Reason::WrongAtom(Expected::Binder));
        };
        Ok(Target { atom, binder })
    }

    /// The same, with the condition that its length is not negative. So an integral runs upwards, and a
    /// sum ends at most one short of its first index.
    pub(super) fn forward_binder(&mut self, index: usize) -> Checked<Target> {
        let target = self.binder(index)?;
        if let Some(length) = target.binder.length() {
            self.require(Fact::weak(length));
        }
        Ok(target)
    }

    /// The same, for an integral.
    pub(super) fn forward_integral(&mut self, index: usize) -> Checked<Target> {
        let target = self.forward_binder(index)?;
        ensure(!target.binder.is_sum(), Reason::WrongAtom(Expected::Integral))?;
        Ok(target)
    }

    /// The condition that the binder's range is not empty.
    pub(super) fn require_inhabited(&mut self, binder: &Binder) {
        if let Some(length) = binder.length() {
            self.require(Fact::strict(length));
        }
    }

    /// A new variable. Each point of the set gets the atom's value as its new coordinate.
    pub(super) fn stand_in(&mut self, atom: &Atom) -> Term {
        let sort = self.domain.sort_of(&atom.term());
        let variable = Term::variable(self.domain.fresh(sort));
        self.domain.narrow(&variable, &self.domain.range(&atom.term()));
        variable
    }

    /// The premise that the goal holds with `value`, which equals `atom` at every point, put for it.
    pub(super) fn show_with(&mut self, goal: &Fact, atom: Atom, value: Term) -> Checked {
        let hypotheses = self.domain.hypotheses.clone();
        self.show_rewritten(goal, &hypotheses, &[(atom, value)], Form::Simplified)
    }

    /// The premise that the goal holds with a stand-in for `atom`, of which `bound` is a bound on this side.
    pub(super) fn show_with_bound(
        &mut self,
        goal: &Fact,
        atom: Atom,
        side: Direction,
        bound: Term,
    ) -> Checked {
        let value = self.stand_in(&atom);
        self.domain.assume(Fact::weak(side.along(bound - &value)));
        self.show_with(goal, atom, value)
    }

    /// The premise that the goal holds with `values` put in, which may use the `hypotheses` with the
    /// same values. With them, the goal must be defined and the hypotheses true at every point.
    pub(super) fn show_rewritten(
        &mut self,
        goal: &Fact,
        hypotheses: &[Fact],
        values: &[(Atom, Term)],
        form: Form,
    ) -> Checked {
        let mut rewritten = Vec::new();
        for old in hypotheses {
            let mut term = self.domain.rewrite(&old.term, values, form)?;
            if form == Form::Expanded && term.parts().len() > 1 {
                term = without_positive_factors(&self.domain, &term)?;
            }
            rewritten.push((old, old.about(term)));
        }
        let is_superseded =
            |own: &Fact| rewritten.iter().any(|(old, new)| own == *old && own != new);
        self.domain.hypotheses.retain(|own| !is_superseded(own));
        for (_, new) in rewritten {
            if !self.domain.hypotheses.contains(&new) {
                self.domain.assume(new);
            }
        }
        self.show(goal.about(self.domain.rewrite(&goal.term, values, form)?));
        Ok(())
    }
}

/// The term divided by those of its common factors that are evidently positive. It has the same sign.
fn without_positive_factors(domain: &Domain, term: &Term) -> Checked<Term> {
    let mut common = term.common_factor();
    common.factors.retain(|(atom, _)| domain.positive(&atom.term()));
    limited(term.times_each(&common.inverse()).distribute())
}
