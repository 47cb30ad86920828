//! Each step of a derivation, as a use of its rule's lemma. The files are named as the checker's are.
//!
//! When a rule is written, Coq's goal is the step's goal, and Coq's context has the step's hypotheses.

mod algebra;
mod closing;
mod formulas;
mod linearity;
mod moving;
mod primitive;
mod quadrature;
mod rewriting;
mod variables;

use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Binder, Domain, Form, Term};
use orthant_claims::tree::Tree;

use crate::NoScript;
use crate::proof::{Proof, Written};
use crate::scope::Scope;

/// The term that a hint of this step stands for.
fn hint(tree: &Tree, text: &str) -> Written<Term> {
    tree.goal.read(text).ok_or(NoScript::TooLarge)
}

/// The same on other points, such as those inside a binder.
fn hint_on(tree: &Tree, domain: Domain, text: &str) -> Written<Term> {
    tree.goal.read_on(domain, text).ok_or(NoScript::TooLarge)
}

/// The goal's atom with this index, which is a sum or an integral.
fn binder(tree: &Tree, index: usize) -> (Atom, Binder) {
    match tree.goal.atoms().swap_remove(index) {
        Atom::Binder(binder) => (Atom::Binder(binder.clone()), (*binder).clone()),
        _ => unreachable!("the checker has accepted the step"),
    }
}

impl Proof {
    pub fn step(&mut self, scope: &mut Scope, tree: &Tree) -> Written {
        if tree.goal.domain.empty {
            return self.vacuous(scope, tree);
        }
        match tree.step {
            Step::Bound => self.bound(scope, tree),
            Step::Taylor(order) => self.taylor(scope, tree, *order),
            Step::Converge => self.converge(),

            Step::Split(term) => self.split(scope, tree, term),
            Step::Contradict(index) => self.contradict(scope, tree, *index),

            Step::Simplify { expand: false } => self.simplify(scope, tree, Form::Simplified),
            Step::Simplify { expand: true } => self.simplify(scope, tree, Form::Expanded),
            Step::Sum(terms) => self.sum(scope, tree, terms.len()),
            Step::Factor(_) => self.factor(scope, tree),
            Step::Compare { by, left, right } => self.compare(scope, tree, *by, left, right),

            Step::Replace { variable, value } => self.replace(scope, tree, *variable, value),
            Step::Change { variable, new, old } => self.change(scope, tree, *variable, new, old),
            Step::Divide { variable, by } => self.divide(scope, tree, *variable, *by),
            Step::Name(atom) => self.name_atom(scope, tree, *atom),

            Step::Monotone { variable, end, open, strictly } => {
                let descent = moving::Descent { end, open: *open, strictly: *strictly };
                self.monotone(scope, tree, *variable, descent)
            }
            Step::Concave { variable, low, high } => {
                self.concave(scope, tree, *variable, low, high)
            }
            Step::Induct { variable, from } => self.induct(scope, tree, *variable, from),

            Step::Cut { atom, at } => self.cut(scope, tree, *atom, at),
            Step::Distribute(atom) => self.distribute(scope, tree, *atom),
            Step::Merge(atom) => self.merge(scope, tree, *atom),
            Step::Estimate { atom, body, upper } => self.estimate(scope, tree, *atom, body, *upper),
            Step::Rescale { atom, shift, scale, body } => {
                self.rescale(scope, tree, *atom, [shift, scale, body])
            }
            Step::Primitive { atom, primitive, side } => {
                self.primitive(scope, tree, *atom, primitive, *side)
            }

            Step::Binomial { atom, scale, a, b } => {
                self.binomial(scope, tree, *atom, [scale, a, b])
            }
            Step::Exponential { atom, scale, x } => {
                self.exponential(scope, tree, *atom, [scale, x])
            }
            Step::Gamma { atom, power, rate, degree } => {
                self.gamma(scope, tree, *atom, [power, rate, degree])
            }
            Step::Quadrature { atom, pieces } => self.quadrature(scope, tree, *atom, pieces),
        }
    }
}
