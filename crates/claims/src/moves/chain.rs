//! Steps whose hints depend on the premise that the steps before them leave.

use crate::goals;
use crate::spell::Writer;
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::kernel::{Atom, Binder, Goal, Term};

pub struct Chain {
    /// The last premise of the last step.
    pub goal: Goal,
    pub steps: Vec<Step>,
}

impl Chain {
    pub fn new(goal: &Goal) -> Self {
        Self { goal: goal.clone(), steps: Vec::new() }
    }

    /// Takes one more step, if it applies.
    pub fn then(mut self, step: impl FnOnce(&Writer) -> Option<Step>) -> Option<Self> {
        let step = step(&Writer::of(&self.goal))?;
        self.goal = goals::after(&self.goal, &step)?;
        self.steps.push(step);
        Some(self)
    }

    pub fn sum(self, terms: &[Term]) -> Option<Self> {
        self.then(|writer| Some(Step::Sum(terms.iter().map(|term| writer.postfix(term)).collect())))
    }

    pub fn expand(self) -> Option<Self> {
        self.then(|_| Some(Step::Simplify { expand: true }))
    }

    /// Takes a step on the last binder of the goal's term that `fits`, given its index.
    pub fn on_binder(
        self,
        fits: impl Fn(&Binder) -> bool,
        step: impl FnOnce(usize, &Writer) -> Step,
    ) -> Option<Self> {
        let own = goals::all_factors(goals::subject(&self.goal));
        let (atom, _) =
            own.iter().rfind(|(atom, _)| matches!(atom, Atom::Binder(binder) if fits(binder)))?;
        self.then(|writer| Some(step(writer.atoms.binary_search(atom).ok()?, writer)))
    }

    /// Cuts the sum from 0 to `end`.
    pub fn cut(self, end: &Term, at: &Term) -> Option<Self> {
        let fits = |sum: &Binder| sum.from == Some(Term::int(0)) && sum.to.as_ref() == Some(end);
        self.on_binder(fits, |atom, writer| Step::Cut { atom, at: writer.postfix(at) })
    }
}
