//! The moves that have been suggested for a goal.

use super::survey::Survey;
use crate::cover::Axes;
use crate::spell::Writer;
use orthant_checker::certificate::claim::{Postfix, Step};
use orthant_checker::claim::kernel::{Atom, Domain, Term};

pub enum Tactic {
    /// Each step applies to the last premise of the one before.
    Steps(Vec<Step>),
    /// Branch and bound.
    Cover(Axes),
    /// Encloses the integrals to so many bits.
    Integrate(u32),
    /// The same, on cells of their parameters.
    IntegrateOnCells(u32),
    Polynomial,
}

pub struct Move {
    pub tactic: Tactic,
    pub weight: f64,
}

pub struct Offers<'a> {
    domain: &'a Domain,
    writer: Writer,
    moves: Vec<Move>,
}

impl<'a> Offers<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { domain: survey.domain(), writer: Writer::of(&survey.goal), moves: Vec::new() }
    }

    pub fn into_moves(self) -> Vec<Move> {
        self.moves
    }

    pub fn count(&self) -> usize {
        self.moves.len()
    }

    /// Whether some move is at least as likely as one of this weight.
    pub fn has_weight(&self, weight: f64) -> bool {
        self.moves.iter().any(|offer| offer.weight <= weight)
    }

    /// Multiplies the weights of the moves that `suggest` offers.
    pub fn discounted(&mut self, factor: f64, suggest: impl FnOnce(&mut Self)) {
        let before = self.count();
        suggest(self);
        self.moves[before..].iter_mut().for_each(|offer| offer.weight *= factor);
    }

    /// The term as a step spells it.
    pub fn hint(&self, term: &Term) -> Postfix {
        self.writer.postfix(term)
    }

    /// The atoms of the goal and of its hypotheses.
    pub fn atoms(&self) -> Vec<Atom> {
        self.writer.atoms.clone()
    }

    /// The number by which a step names one of those atoms.
    pub fn index(&self, atom: &Atom) -> usize {
        self.writer.atoms.partition_point(|own| own < atom)
    }

    pub fn tactic(&mut self, weight: f64, tactic: Tactic) {
        self.moves.push(Move { tactic, weight });
    }

    pub fn step(&mut self, weight: f64, step: Step) {
        self.steps(weight, vec![step]);
    }

    /// Offers a chain of steps. One that is offered twice keeps the better weight.
    pub fn steps(&mut self, weight: f64, steps: Vec<Step>) {
        let is_same = |old: &&mut Move| matches!(&old.tactic, Tactic::Steps(own) if *own == steps);
        match self.moves.iter_mut().find(is_same) {
            Some(old) => old.weight = old.weight.min(weight),
            None => self.tactic(weight, Tactic::Steps(steps)),
        }
    }

    /// Offers to write the goal as the sum of these terms.
    pub fn sum(&mut self, weight: f64, terms: &[Term]) {
        self.step(weight, Step::Sum(terms.iter().map(|term| self.hint(term)).collect()));
    }

    /// Offers the cases `term` ≥ 0 and `term` < 0, unless one is evidently empty.
    pub fn split(&mut self, weight: f64, term: &Term) {
        if !self.domain.nonnegative(term) && !self.domain.positive(&-term) {
            self.step(weight, Step::Split(self.hint(term)));
        }
    }

    /// Offers a step towards the three cases of the sign of `term`.
    pub fn split_by_sign(&mut self, weight: f64, term: &Term) {
        self.split(weight, &if self.domain.nonnegative(term) { -term } else { term.clone() });
    }
}
