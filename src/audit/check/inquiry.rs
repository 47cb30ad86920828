//! Who is asked when: the own search first, and the solver's answer only where that runs out.

use super::conclusions::{Conclusions, Facts};
use super::options::Options;
use super::outcome::Error;
use orthant_cnf::{Assignment, Cnf, Formula, Hint};
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_partition::search::{Keep, Search};
use orthant_sat::{self as sat, Answer, Solver};

/// The own search's steps on each question before a solver is heard: about three seconds.
const STEPS_BEFORE_THE_SOLVER: u64 = 300_000_000;
/// The default solver is mostly the slower of the two, so it gets one step for this many of the
/// search. It starts afresh each time, so their turns double.
const SEARCH_STEPS_PER_SOLVER_STEP: u64 = 4;
/// The default solver's try of its own before it is given a hint: a few milliseconds.
const UNAIDED_STEPS: u64 = 500_000;

pub struct Inquiry<'a> {
    cnf: &'a Cnf,
    options: &'a Options<'a>,
    budget: &'a Budget,
    pub answer: Option<Answer>,
    /// Whether a hint from the search led to that answer.
    pub is_guided: bool,
}

impl<'a> Inquiry<'a> {
    pub fn new(cnf: &'a Cnf, options: &'a Options, budget: &'a Budget) -> Self {
        Self { cnf, options, budget, answer: None, is_guided: false }
    }

    fn takes_hints(&self) -> bool {
        self.options.solver == Some(Solver::Guided)
    }

    fn wants_proof(&self) -> bool {
        self.options.keep_proof || self.options.certify
    }

    /// Asks the solver without a hint, unless there is none or it has been heard.
    pub fn ask_solver(&mut self, budget: &Budget) -> Result<(), sat::Error> {
        if let (None, Some(solver)) = (&self.answer, &self.options.solver) {
            self.answer = Some(sat::solve(self.cnf, solver, self.wants_proof(), budget)?);
        }
        Ok(())
    }

    /// Gives the solver a short try, and then the hint. After a wrong hint it has not been heard.
    pub fn guide_solver(&mut self, hint: &Hint) -> Result<(), sat::Error> {
        let short_try = self.budget.with_steps(UNAIDED_STEPS);
        let unaided = sat::solve(self.cnf, &Solver::Varisat, self.wants_proof(), &short_try)?;
        if is_checked(&unaided) {
            self.answer = Some(unaided);
        } else {
            // A certificate has the search's own refutation, and needs no second copy as LRAT.
            self.answer = sat::follow(self.cnf, hint, self.options.keep_proof, self.budget);
            self.is_guided = self.answer.is_some();
        }
        Ok(())
    }

    pub fn conclude(&mut self, formula: &Formula) -> Result<Conclusions, Error> {
        let keep = if self.options.certify {
            Keep::Proof
        } else if self.takes_hints() {
            Keep::Refutation
        } else {
            Keep::Orthants
        };
        let mut search = Search::new(formula, keep, self.budget)?;
        let independent = self.decide(&mut search)?;
        if let Some(hint) = search.take_hint().filter(|_| self.takes_hints() && independent) {
            self.guide_solver(&hint)?;
        }

        let mut has_unique_model = self.has_unique_model(&mut search)?;
        let mut stopped: Option<Limit> = None;
        if has_unique_model.is_none() {
            stopped = search.settle(&mut self.budget.meter()).err();
            has_unique_model = search.census().has_unique_model();
        }
        let facts = Facts { independent, has_unique_model, stopped };
        Ok(Conclusions::draw(self.cnf, &mut search, facts, self.options, self.budget)?)
    }

    /// Finds out whether there is a model. Returns false if the search has it from the solver.
    fn decide(&mut self, search: &mut Search) -> Result<bool, sat::Error> {
        let ask = |solver: &Solver, budget: &Budget| match &self.answer {
            Some(answer) => Ok(answer.clone()),
            None => sat::solve(self.cnf, solver, true, budget),
        };
        self.answer = self.take_turns(|meter| search.decide(meter), ask)?;
        Ok(match &self.answer {
            Some(Answer::Sat(model)) => {
                search.accept(search.formula().extend(model));
                false
            }
            Some(Answer::Unsat(Some(proof))) => {
                search.accept_refutation(self.cnf, proof.lrat(), self.budget).is_err()
            }
            _ => true,
        })
    }

    /// Whether the model that is known, if any, is the only one.
    fn has_unique_model(&self, search: &mut Search) -> Result<Option<bool>, sat::Error> {
        let Some(model) = search.census().model().map(|model| search.formula().restrict(model))
        else {
            return Ok(search.census().has_unique_model());
        };
        let ask = |solver: &Solver, budget: &Budget| {
            sat::solve(&without(self.cnf, &model), solver, false, budget)
        };
        Ok(match self.take_turns(|meter| search.settle(meter), ask)? {
            Some(Answer::Sat(_)) => Some(false),
            Some(Answer::Unsat(_)) => Some(true),
            _ => search.census().has_unique_model(),
        })
    }

    /// Puts one question to the search, and to the solver if that takes long. Returns the solver's
    /// last word, if it has given one.
    fn take_turns(
        &self,
        mut search: impl FnMut(&mut Meter) -> Result<(), Limit>,
        ask: impl Fn(&Solver, &Budget) -> Result<Answer, sat::Error>,
    ) -> Result<Option<Answer>, sat::Error> {
        let mut steps = STEPS_BEFORE_THE_SOLVER;
        loop {
            let outcome = search(&mut self.budget.with_steps(steps).meter());
            let (Err(limit), Some(solver)) = (outcome, &self.options.solver) else {
                return Ok(None);
            };
            if limit != Limit::Steps || steps >= self.budget.steps() {
                return ask(solver, self.budget).map(Some);
            } else if !self.takes_hints() {
                return ask(solver, &self.half_of_the_time()).map(Some);
            }
            let answer =
                ask(solver, &self.budget.with_steps(steps / SEARCH_STEPS_PER_SOLVER_STEP))?;
            if is_checked(&answer) {
                return Ok(Some(answer));
            }
            steps = steps.saturating_mul(2);
        }
    }

    /// The own search gets the other half, since on random formulas it is the faster.
    fn half_of_the_time(&self) -> Budget {
        let half = self.budget.time_left().map(|left| self.budget.with_timeout(left / 2));
        half.unwrap_or_else(|| self.budget.clone())
    }
}

fn is_checked(answer: &Answer) -> bool {
    matches!(answer, Answer::Sat(_) | Answer::Unsat(_))
}

/// The formula whose models are those of `cnf`, apart from this one.
fn without(cnf: &Cnf, model: &Assignment) -> Cnf {
    let mut others = cnf.clone();
    others.push(&model.literals().map(|lit| !lit).collect::<Vec<_>>());
    others
}
