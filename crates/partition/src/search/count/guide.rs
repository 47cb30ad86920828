//! Keeps a counter out of branches without models, by asking a learning search first.
//!
//! Once started, the guide always holds a model of the problem that agrees with the counter's
//! trail. Components are independent, so a question about one changes only its own variables.

use super::dissection;
use super::trail::Trail;
use crate::search::Keep;
use crate::search::learner::{Learner, LemmaId};
use crate::search::problem::Problem;
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};

pub struct Guide {
    pub learner: Learner,
    /// Literals that give the counter's trail by unit propagation.
    pub assumptions: Vec<Lit>,
    /// The first two models found.
    pub found: Vec<Assignment>,
    model: Vec<bool>,
    priorities: Vec<f32>,
}

impl Guide {
    pub(super) fn new(problem: &Problem, keep: Keep) -> Self {
        Self {
            learner: Learner::new(problem, keep),
            assumptions: Vec::new(),
            found: Vec::new(),
            model: vec![false; problem.variables],
            priorities: Vec::new(),
        }
    }

    /// Whether the problem, whose variables are `scope`, has a model.
    pub(super) fn start(&mut self, scope: &[Var], meter: &mut Meter) -> Result<bool, Limit> {
        self.learner.focus(scope);
        Ok(self.solve(scope, meter)?.is_none())
    }

    /// Works out which variables cut what the trail leaves into even pieces.
    pub(super) fn plan(&mut self, problem: &Problem, trail: &Trail, meter: &mut Meter) {
        self.priorities = dissection::priorities(problem, trail, meter);
    }

    /// How good a variable is to branch on, in units of one open clause.
    pub(super) fn interest(&self, var: Var) -> f32 {
        self.priorities[var.index()] + self.learner.activity(var) / 2.0
    }

    /// The literal that is true in the model.
    pub(super) fn literal(&self, var: Var) -> Lit {
        var.lit(self.model[var.index()])
    }

    pub(super) fn assume(&mut self, lit: Lit) {
        if !self.learner.is_fixed(lit) {
            self.assumptions.push(lit);
        }
    }

    /// Turns to one component, and returns the model's literals there.
    pub(super) fn focus(&mut self, scope: &[Var]) -> Vec<Lit> {
        self.learner.focus(scope);
        scope.iter().map(|&var| self.literal(var)).collect()
    }

    /// Goes back to the literals that [`Guide::focus`] returned.
    pub(super) fn restore(&mut self, literals: &[Lit]) {
        literals.iter().for_each(|lit| self.model[lit.var().index()] = lit.is_positive());
    }

    /// Moves to a model in which `lit` is false, or returns a lemma that implies `lit`.
    pub(super) fn flip(
        &mut self,
        lit: Lit,
        scope: &[Var],
        meter: &mut Meter,
    ) -> Result<Option<LemmaId>, Limit> {
        self.assumptions.push(!lit);
        let lemma = self.solve(scope, meter);
        self.assumptions.pop();
        lemma
    }

    /// Drops the literals that the model lacks, and steers the next model away from the others.
    pub(super) fn sift(&mut self, candidates: &mut Vec<Lit>) {
        candidates.retain(|&lit| self.literal(lit.var()) == lit);
        candidates.iter().for_each(|&lit| self.learner.prefer(!lit));
    }

    fn solve(&mut self, scope: &[Var], meter: &mut Meter) -> Result<Option<LemmaId>, Limit> {
        let lemma = self.learner.solve(&self.assumptions, scope, &mut self.model, meter)?;
        if lemma.is_none() && self.found.len() < 2 {
            self.found.push(self.model.clone().into());
        }
        Ok(lemma)
    }
}
