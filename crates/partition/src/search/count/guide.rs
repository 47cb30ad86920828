//! Keeps a counter out of branches without models, by asking a learning search first.
//!
//! Once started, the guide always holds a model of the problem that agrees with the counter's
//! trail. Components are independent, so a question about one changes only its own variables.

use std::sync::Arc;

use crate::search::learner::{Learner, Outcome};
use crate::search::problem::Problem;
use orthant_cnf::{LemmaId, Lemmas, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};

/// Two models show that there is no unique one, which is all that the caller wants of them.
const MODELS_TO_REPORT: usize = 2;
/// A search for implied literals may come across one more model for this many that it finds.
const IMPLIED_PER_MODEL: usize = 8;

pub struct Guide {
    pub learner: Learner,
    /// Literals that give the counter's trail by unit propagation.
    pub assumptions: Vec<Lit>,
    pub model: Vec<bool>,
    /// Those of its first models that the caller has not taken yet.
    pub found: Vec<Vec<bool>>,
    models: usize,
}

/// A search for the literals that are in every model of a component: its backbone.
pub struct Probe {
    /// The literals that all models so far have in common.
    candidates: Vec<Lit>,
    /// It gives up when this is spent, in units of one implied literal.
    patience: usize,
}

impl Guide {
    pub fn new(problem: &Arc<Problem>, scope: &[Var], log: Option<Lemmas>) -> Self {
        let mut learner = Learner::new(problem, log);
        learner.focus(scope);
        let model = vec![false; problem.variables];
        Self { learner, assumptions: Vec::new(), model, found: Vec::new(), models: 0 }
    }

    /// Looks for a model under the assumptions. The first call that finds one starts the guide.
    pub fn solve(&mut self, meter: &mut Meter) -> Result<Outcome, Limit> {
        let outcome = self.learner.solve(&self.assumptions, &mut self.model, meter)?;
        if matches!(outcome, Outcome::Model) && self.models < MODELS_TO_REPORT {
            self.models += 1;
            self.found.push(self.model.clone());
        }
        Ok(outcome)
    }

    /// The literal that is true in the model.
    pub fn literal(&self, var: Var) -> Lit {
        var.lit(self.model[var.index()])
    }

    /// The model's literals on some variables.
    pub fn literals(&self, scope: &[Var]) -> Vec<Lit> {
        scope.iter().map(|&var| self.literal(var)).collect()
    }

    /// Goes back to literals that the model had.
    pub fn restore(&mut self, literals: &[Lit]) {
        for &lit in literals {
            self.model[lit.var().index()] = lit.is_positive();
        }
    }

    pub fn assume(&mut self, lit: Lit) {
        if !self.learner.is_unit(lit) {
            self.assumptions.push(lit);
        }
    }

    /// Moves to a model in which `lit` is false, or returns a lemma that implies `lit`.
    pub fn flip(&mut self, lit: Lit, meter: &mut Meter) -> Result<Outcome, Limit> {
        self.assumptions.push(!lit);
        let outcome = self.solve(meter);
        self.assumptions.pop();
        outcome
    }

    /// Begins a search for the backbone of `scope`, which is in focus, through about `models`.
    pub fn probe(&self, scope: &[Var], models: usize) -> Probe {
        Probe { candidates: self.literals(scope), patience: models * IMPLIED_PER_MODEL }
    }

    /// The next implied literal that is not known already, with its lemma.
    pub fn next_implied(
        &mut self,
        probe: &mut Probe,
        is_known: impl Fn(&Learner, Lit) -> bool,
        meter: &mut Meter,
    ) -> Result<Option<(Lit, LemmaId)>, Limit> {
        while let Some(&lit) = probe.candidates.last() {
            if is_known(&self.learner, lit) {
                probe.candidates.pop();
            } else if probe.patience < IMPLIED_PER_MODEL {
                break;
            } else if let Outcome::Refuted(lemma) = self.flip(lit, meter)? {
                probe.candidates.pop();
                probe.patience += 1;
                return Ok(Some((lit, lemma)));
            } else {
                probe.patience -= IMPLIED_PER_MODEL;
                probe.candidates.retain(|&lit| self.literal(lit.var()) == lit);
                // The next model should differ in as many of the others as it can.
                probe.candidates.iter().for_each(|&lit| self.learner.prefer(!lit));
            }
        }
        Ok(None)
    }
}
