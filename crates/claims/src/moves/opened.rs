//! A sum or an integral of the goal, ready to be looked into.

use super::offers::Offers;
use super::survey::Survey;
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::kernel::{Atom, Binder, Domain, Form, Inside, Part, Term};

pub struct Opened<'a> {
    pub atom: &'a Atom,
    /// The number by which a step names the atom.
    pub index: usize,
    pub binder: &'a Binder,
    /// The domain of the body, which is in the variable `x`.
    pub inside: Domain,
    pub x: usize,
    pub body: Term,
    /// The sides from which a bound on the atom can help.
    pub sides: Vec<Side>,
}

impl<'a> Opened<'a> {
    pub fn new(goal: &Survey, offers: &Offers, atom: &'a Atom, binder: &'a Binder) -> Self {
        let Inside { domain: inside, x, body } = goal.domain().open(binder);
        let sides = match sensitivity(goal, atom) {
            Some(slope) if goal.seems_nonnegative(&slope) => vec![Side::Below],
            Some(slope) if goal.seems_nonnegative(&-&slope) => vec![Side::Above],
            _ => vec![Side::Above, Side::Below],
        };
        Self { atom, index: offers.index(atom), binder, inside, x, body, sides }
    }

    /// Offers the change of `primitive` as a bound, from each side that can help.
    pub fn bound_by_primitive(&self, offers: &mut Offers, weight: f64, primitive: &Term) {
        for &side in &self.sides {
            offers.step(
                weight,
                Step::Primitive { atom: self.index, primitive: offers.hint(primitive), side },
            );
        }
    }

    /// Offers the binder of another body as a bound.
    pub fn estimate(&self, offers: &mut Offers, weight: f64, body: &Term, side: Side) {
        let body = offers.hint(body);
        offers.step(weight, Step::Estimate { atom: self.index, body, upper: side == Side::Above });
    }

    pub fn cut(&self, offers: &Offers, at: &Term) -> Step {
        Step::Cut { atom: self.index, at: offers.hint(at) }
    }

    /// The c for which `term` is c times the atom plus other parts.
    pub fn coefficient_in(&self, term: &Term) -> Term {
        let factor = (self.atom.clone(), 1.into());
        let having = term.parts().iter().filter(|part: &&Part| part.factors.contains(&factor));
        Term::sum(having.cloned()).times_each(&self.atom.term().as_part().inverse())
    }
}

/// The derivative of the goal's term with respect to the atom.
fn sensitivity(goal: &Survey, atom: &Atom) -> Option<Term> {
    let domain = goal.domain();
    let x = domain.dimension();
    let named = domain.rewrite(goal.term(), &[(atom.clone(), Term::variable(x))], Form::Simplified);
    domain.put(&named.ok()?.derivative(x)?, x, &atom.term()).ok()
}
