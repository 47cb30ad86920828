//! The rules. Each is one function, whose comment gives its premises and says why it is sound.
//!
//! The goal is t ≥ 0 or t > 0 on a set S, unless a rule says otherwise. A *condition* is a premise only
//! if it is not evident. Each hint first brings the conditions for it to be defined, which the comments
//! do not repeat. A premise is about S unless its set is named.

mod algebra;
mod cases;
mod closing;
mod formulas;
mod linearity;
mod moving;
mod primitive;
mod quadrature;
mod substitution;
mod variables;

use self::moving::{Arrival, Descent};
pub use self::quadrature::Stretch;
use super::domain::{Domain, Form};
use super::fact::Fact;
use super::fault::{Checked, Limit, Reason, ensure};
use super::goal::{Aim, Goal};
use super::growth::Direction;
use super::premises::{Definedness, Premises};
use super::term::Term;
use crate::certificate::claim::Step;

/// The most variables of a goal. With those of nested binders, each still has a bit of its own in a set.
pub const MAX_VARIABLES: usize = 120;

impl<'a> Goal<'a> {
    /// The premises from which `step` gives this goal.
    pub fn apply(&self, step: &Step) -> Checked<Vec<Goal<'a>>> {
        ensure(self.domain.dimension() <= MAX_VARIABLES, Reason::Beyond(Limit::Variables))?;
        let mut p = match step {
            // These have no hints, and are too frequent to collect the goal's atoms for nothing.
            Step::Bound | Step::Taylor(_) | Step::Simplify { .. } => {
                Premises::new(self.domain.clone(), self.planner)
            }
            _ => Premises::of(self),
        };
        apply(&mut p, &self.aim, step)?;
        self.domain.poll()?;
        Ok(p.goals)
    }

    /// The term that a hint stands for, wherever it is defined.
    pub fn read(&self, hint: &str) -> Option<Term> {
        self.read_on(self.domain.clone(), hint)
    }

    /// The same on another domain, such as the inside of a binder.
    pub fn read_on(&self, domain: Domain<'a>, hint: &str) -> Option<Term> {
        Premises::of(self).within(domain, |p| p.hint(hint)).ok()
    }

    /// The same for an expression that is known to be defined, as a hypothesis is.
    pub fn read_given(&self, text: &str) -> Option<Term> {
        let mut p = Premises::of(self);
        p.definedness = Definedness::Given;
        p.hint(text).ok()
    }
}

impl Aim {
    fn inequality(&self) -> Checked<&Fact> {
        match self {
            Self::Sign(fact) => Ok(fact),
            Self::Convergence(_) => Err(Reason::GoalIsConvergence),
        }
    }
}

fn direction(upper: bool) -> Direction {
    if upper { Direction::Up } else { Direction::Down }
}

fn apply(p: &mut Premises, aim: &Aim, step: &Step) -> Checked {
    let goal = aim.inequality();
    match step {
        Step::Bound => closing::bound(p, aim),
        Step::Taylor(order) => closing::taylor(p, goal?, *order),
        Step::Converge => closing::converge(p, aim),

        Step::Split(term) => cases::split(p, aim, term),
        Step::Contradict(hypothesis) => cases::contradict(p, *hypothesis),

        Step::Simplify { expand: false } => algebra::simplify(p, goal?, Form::Simplified),
        Step::Simplify { expand: true } => algebra::simplify(p, goal?, Form::Expanded),
        Step::Sum(terms) => algebra::sum(p, goal?, terms),
        Step::Factor(factor) => algebra::factor(p, goal?, factor),
        Step::Compare { by, left, right } => algebra::compare(p, goal?, *by, left, right),

        Step::Replace { variable, value } => variables::replace(p, goal?, *variable, value),
        Step::Change { variable, new, old } => variables::change(p, goal?, *variable, new, old),
        Step::Divide { variable, by } => variables::divide(p, goal?, *variable, *by),
        Step::Name(atom) => variables::name(p, goal?, *atom),

        Step::Monotone { variable, end, open, strictly } => {
            let descent = Descent {
                direction: direction(end.upper),
                end: end.at.as_deref(),
                arrival: if *open { Arrival::InTheLimit } else { Arrival::Reached },
                strict: *strictly,
            };
            moving::monotone(p, goal?, *variable, descent)
        }
        Step::Concave { variable, low, high } => moving::concave(p, goal?, *variable, low, high),
        Step::Induct { variable, from } => moving::induct(p, goal?, *variable, from),

        Step::Cut { atom, at } => linearity::cut(p, goal?, *atom, at),
        Step::Distribute(atom) => linearity::distribute(p, goal?, *atom),
        Step::Merge(atom) => linearity::merge(p, goal?, *atom),
        Step::Estimate { atom, body, upper } => {
            linearity::estimate(p, goal?, *atom, body, direction(*upper))
        }
        Step::Rescale { atom, shift, scale, body } => {
            linearity::rescale(p, goal?, *atom, shift, scale, body)
        }
        Step::Primitive { atom, primitive, side } => {
            primitive::primitive(p, goal?, *atom, primitive, *side)
        }

        Step::Binomial { atom, scale, a, b } => formulas::binomial(p, goal?, *atom, scale, a, b),
        Step::Exponential { atom, scale, x } => formulas::exponential(p, goal?, *atom, scale, x),
        Step::Gamma { atom, power, rate, degree } => {
            formulas::gamma(p, goal?, *atom, power, rate, degree)
        }
        Step::Quadrature { atom, pieces } => quadrature::quadrature(p, goal?, *atom, pieces),
    }
}
