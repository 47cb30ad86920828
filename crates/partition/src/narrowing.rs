//! Tries the certified methods in turn, and intersects what they give.

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Ceiling;

use super::cubature::Narrow;
use super::{Method, PartitionError, Shortfall, Tolerance, variational};
use crate::reduction::Parameters;
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Rational};
use orthant_numeric::quadrature::{CubatureError, Density};

/// The steps of a first try, which loses little time if it fails.
pub(super) const QUICK_STEPS: u64 = 20_000_000;
/// The steps of a try that takes a few seconds.
const SHORT_STEPS: u64 = 300_000_000;
/// A quick cubature gives at least this many bits, asked for or not.
const CHEAP_BITS: u32 = 20;

/// What is enclosed: one number, or one for each variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    LogZ,
    Means,
}

/// What the orthant sum found and the limit that stopped it, or else the limit that left it nothing.
pub(super) type Attempt = Result<(Vec<Enclosure>, Option<Limit>), Limit>;

/// Enclosures on their way to a tolerance.
pub(super) struct Narrowing<'a> {
    pub values: Vec<Enclosure>,
    /// The method that did best alone, and the sum of its widths.
    best: (Method, f64),
    formula: &'a Formula,
    parameters: &'a Parameters,
    target: Target,
    tolerance: &'a Tolerance,
    is_done: bool,
    limit: Option<Limit>,
}

impl<'a> Narrowing<'a> {
    pub fn new(
        formula: &'a Formula,
        parameters: &'a Parameters,
        target: Target,
        tolerance: &'a Tolerance,
    ) -> Self {
        let values = match target {
            Target::LogZ => vec![Enclosure::whole(64)],
            Target::Means => vec![Enclosure::whole(64); formula.variables()],
        };
        let (best, is_done, limit) = ((Method::Variational, f64::INFINITY), false, None);
        Self { values, best, formula, parameters, target, tolerance, is_done, limit }
    }

    pub fn method(&self) -> Method {
        self.best.0
    }

    pub fn shortfall(&self) -> Option<Shortfall> {
        (!self.is_done).then(|| self.limit.map_or(Shortfall::OutOfReach, Shortfall::Stopped))
    }

    /// Uses `method`, or else each method as it seems fit. Every value ends up finite.
    pub fn run(
        &mut self,
        method: Option<Method>,
        budget: &Budget,
        mut sum: impl FnMut(&Budget) -> Attempt,
    ) -> Result<(), PartitionError> {
        let uses_cubature = matches!(method, None | Some(Method::Cubature));
        let (n, clauses) = (self.formula.variables(), self.formula.clauses());
        let narrow = uses_cubature.then(|| Narrow::new(n, clauses, self.parameters)).flatten();
        let worth = steps_worth_a_search(self.formula, self.parameters);
        let first = if narrow.is_none() && worth > SHORT_STEPS { SHORT_STEPS } else { QUICK_STEPS };
        let can_go_on = match method {
            None => self.by_orthants(&mut sum, first, &most_of(budget))?,
            Some(Method::Orthants) => self.by_orthants(&mut sum, u64::MAX, budget)?,
            Some(Method::Cubature | Method::Variational) => false,
        };
        if let Some(narrow) = narrow {
            self.by_cubature(&narrow, &most_of(budget))?;
        }
        let needs_more = match (self.target, method) {
            (Target::Means, _) => true,
            (Target::LogZ, Some(Method::Orthants)) => !self.values[0].is_finite(),
            (Target::LogZ, _) => !self.is_done,
        };
        if needs_more {
            self.by_variation(budget)?;
        }
        // Without cubature, the count of the models is worth finishing for its own sake.
        if can_go_on && (!self.is_done || self.method() != Method::Cubature) {
            self.by_orthants(&mut sum, worth, budget)?;
        }
        Ok(())
    }

    /// Takes in what `method` found before `limit`, if any, stopped it.
    fn add(
        &mut self,
        method: Method,
        found: &[Enclosure],
        limit: Option<Limit>,
    ) -> Result<(), PartitionError> {
        let most = if self.target == Target::Means { 2.0 } else { f64::MAX };
        let width = |value: &Enclosure| f64::rounding_from(&value.width(), Ceiling).0.min(most);
        let width = found.iter().map(width).sum();
        if width < self.best.1 {
            self.best = (method, width);
        }
        for (old, new) in self.values.iter_mut().zip(found) {
            *old = old.intersect(new).ok_or_else(|| PartitionError::Disagreement {
                method,
                new: new.to_string(),
                old: old.to_string(),
            })?;
        }
        self.limit = limit.or(self.limit);
        self.is_done =
            self.values.iter().all(|value| value.is_finite() && self.tolerance.is_met_by(value));
        Ok(())
    }

    /// Says whether it was cut short by `steps`, which is no limit to tell the user of.
    fn by_orthants(
        &mut self,
        sum: &mut impl FnMut(&Budget) -> Attempt,
        steps: u64,
        budget: &Budget,
    ) -> Result<bool, PartitionError> {
        let attempt = sum(&budget.with_steps(steps));
        let limit = attempt.as_ref().map_or_else(|limit| Some(*limit), |found| found.1);
        let is_cut_short = limit == Some(Limit::Steps) && steps < budget.steps();
        let limit = limit.filter(|_| !is_cut_short);
        match attempt {
            Ok((found, _)) => self.add(Method::Orthants, &found, limit)?,
            Err(_) => self.limit = limit.or(self.limit),
        }
        Ok(is_cut_short)
    }

    /// Takes the best accuracy that is soon reached, so that a deadline leaves something, and then
    /// the best that fits the budget.
    fn by_cubature(&mut self, narrow: &Narrow, budget: &Budget) -> Result<(), PartitionError> {
        let wanted = self.tolerance.bits().saturating_add(1).min(Density::MOST_BITS);
        let coarser = |&bits: &u32| (bits > Density::FEWEST_BITS).then_some(bits * 2 / 3);
        let descent = |steps| std::iter::successors(Some(wanted), coarser).map(move |b| (steps, b));
        let extra = (wanted < CHEAP_BITS).then_some((QUICK_STEPS, CHEAP_BITS));
        let mut reached = 0;
        for (steps, bits) in extra.into_iter().chain(descent(SHORT_STEPS)).chain(descent(u64::MAX))
        {
            if self.is_done || bits <= reached {
                continue;
            }
            let found = match self.target {
                Target::LogZ => narrow.log_z(bits, &budget.with_steps(steps)).map(|x| vec![x]),
                Target::Means => narrow.means(bits, &budget.with_steps(steps)),
            };
            match found {
                Ok(found) => {
                    self.add(Method::Cubature, &found, None)?;
                    reached = bits;
                }
                Err(CubatureError::Stopped(Limit::Time)) => {
                    self.limit = Some(Limit::Time);
                    break;
                }
                Err(CubatureError::Stopped(Limit::Memory)) => self.limit = Some(Limit::Memory),
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn by_variation(&mut self, budget: &Budget) -> Result<(), PartitionError> {
        let found = match self.target {
            Target::LogZ => vec![variational::enclose(self.formula, self.parameters, budget)?],
            Target::Means => variational::means(self.formula),
        };
        self.add(Method::Variational, &found, budget.check_time().err())
    }
}

/// The search has little to give where satisfied clauses may cost an orthant a nat for each variable.
pub(super) fn steps_worth_a_search(formula: &Formula, parameters: &Parameters) -> u64 {
    let cost = &parameters.alpha * Rational::from(2 * formula.clauses().len()) / &parameters.beta;
    if cost > formula.variables() { SHORT_STEPS } else { u64::MAX }
}

/// Leaves a tenth of the time to what follows.
pub(super) fn most_of(budget: &Budget) -> Budget {
    budget.time_left().map_or(budget.clone(), |left| budget.with_timeout(left - left / 10))
}
