//! Who is asked when: the own search first, and the solver's answer only where that runs out.

use super::conclusions::{Conclusions, Facts};
use super::{Error, Options};
use orthant_cnf::{Assignment, Cnf, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_partition::search::{Keep, Search};
use orthant_sat::{self as sat, Answer};

/// The own search's steps on each question before a solver is heard: about three seconds.
const STEPS_BEFORE_THE_SOLVER: u64 = 300_000_000;

pub struct Inquiry<'a> {
    cnf: &'a Cnf,
    options: &'a Options<'a>,
    budget: &'a Budget,
    pub answer: Option<Answer>,
}

impl<'a> Inquiry<'a> {
    pub fn new(cnf: &'a Cnf, options: &'a Options, budget: &'a Budget) -> Self {
        Self { cnf, options, budget, answer: None }
    }

    /// Asks the solver, unless there is none or it has been asked.
    pub fn ask_solver(&mut self, budget: &Budget) -> Result<(), sat::Error> {
        if let (None, Some(solver)) = (&self.answer, &self.options.solver) {
            let keep_proof = self.options.keep_proof || self.options.certify;
            self.answer = Some(sat::solve(self.cnf, solver, keep_proof, budget)?);
        }
        Ok(())
    }

    pub fn conclude(&mut self, formula: &Formula) -> Result<Conclusions, Error> {
        let keep = if self.options.certify { Keep::Proof } else { Keep::Orthants };
        let mut search = Search::new(formula, keep, self.budget)?;
        let first_try = self.budget.with_steps(STEPS_BEFORE_THE_SOLVER);
        let independent =
            search.decide(&mut first_try.meter()).is_ok() || !self.lean_on_solver(&mut search)?;

        _ = search.settle(&mut first_try.meter());
        let mut has_unique_model = search.census().has_unique_model();
        if let (None, Some(model)) = (has_unique_model, search.census().model()) {
            has_unique_model = self.is_the_only_model(&formula.restrict(model))?;
        }
        let mut stopped: Option<Limit> = None;
        if has_unique_model.is_none() {
            stopped = search.settle(&mut self.budget.meter()).err();
            has_unique_model = search.census().has_unique_model();
        }
        let facts = Facts { independent, has_unique_model, stopped };
        Ok(Conclusions::draw(self.cnf, &mut search, facts, self.options, self.budget)?)
    }

    /// Hands the solver's checked answer to the search, if it has one.
    fn lean_on_solver(&mut self, search: &mut Search) -> Result<bool, sat::Error> {
        self.ask_solver(&self.half_of_the_time())?;
        match &self.answer {
            Some(Answer::Sat(model)) => search.accept(search.formula().extend(model)),
            Some(Answer::Unsat(_)) => search.accept_no_model(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_the_only_model(&self, model: &Assignment) -> Result<Option<bool>, sat::Error> {
        let Some(solver) = &self.options.solver else { return Ok(None) };
        let mut others = self.cnf.clone();
        others.push(&model.literals().map(|lit| !lit).collect::<Vec<_>>());
        Ok(match sat::solve(&others, solver, false, &self.half_of_the_time())? {
            Answer::Sat(_) => Some(false),
            Answer::Unsat(_) => Some(true),
            Answer::UncheckedUnsat(_) | Answer::Unknown(_) => None,
        })
    }

    /// The own search gets the other half, since on random formulas it is the faster.
    fn half_of_the_time(&self) -> Budget {
        let half = self.budget.time_left().map(|left| self.budget.with_timeout(left / 2));
        half.unwrap_or_else(|| self.budget.clone())
    }
}
