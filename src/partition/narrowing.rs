//! Tries the certified methods in turn, and intersects what they give.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Tolerance;
use super::cubature::Narrow;
use crate::budget::{Budget, Limit};
use crate::cnf::Formula;
use crate::number::{Enclosure, Rational};
use crate::quadrature::CubatureError;
use crate::reduction::Parameters;

/// The steps of a first try, which loses little time if it fails.
pub(super) const QUICK_STEPS: u64 = 20_000_000;
/// The steps of a try that is not expected to meet the tolerance.
const FALLBACK_STEPS: u64 = 300_000_000;
/// A quick cubature gives at least this many bits, asked for or not.
const CHEAP_BITS: u32 = 20;
const FEWEST_BITS: u32 = 3;

/// A way to certified bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// A sum over the orthants, for narrow wells.
    Orthants,
    /// Variable elimination, for formulas of small treewidth.
    Cubature,
    /// Loose bounds that hold for every formula.
    Variational,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why an enclosure is wider than was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    /// More of this might narrow it.
    #[error("stopped by {0}")]
    Stopped(Limit),
    /// The wells are too wide for the orthant sum, and too many variables interact for cubature.
    #[error("no narrower bounds are within reach for this formula at this α and β")]
    OutOfReach,
}

/// Why there is no enclosure.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PartitionError {
    /// Two certified results contradict each other, which is a fault in this library.
    #[error("two methods disagree: {method} gives {new}, and those before it {old}")]
    Disagreement {
        /// The last method.
        method: Method,
        /// Its result.
        new: String,
        /// What was known before.
        old: String,
    },
    /// Not even the well was integrated.
    #[error("there are no bounds")]
    Stopped(#[from] Limit),
}

/// What is enclosed: one number, or one for each variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    LogZ,
    Means,
}

/// What the orthant sum found, and the limit that stopped it.
pub(super) type Attempt = (Vec<Enclosure>, Option<Limit>);

/// Enclosures on their way to a tolerance.
pub(super) struct Narrowing<'a> {
    pub values: Vec<Enclosure>,
    /// The last method that narrowed the widest of them by half or more.
    pub method: Method,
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
        values: Vec<Enclosure>,
    ) -> Self {
        let (method, is_done, limit) = (Method::Variational, false, None);
        Self { values, method, formula, parameters, target, tolerance, is_done, limit }
    }

    pub fn shortfall(&self) -> Option<Shortfall> {
        let is_met = self.is_done || self.is_within_tolerance();
        (!is_met).then(|| self.limit.map_or(Shortfall::OutOfReach, Shortfall::Stopped))
    }

    fn is_within_tolerance(&self) -> bool {
        self.values.iter().all(|value| value.is_finite() && self.tolerance.is_met_by(value))
    }

    /// Takes in what `method` found before `limit`, if any, stopped it.
    pub fn add(
        &mut self,
        method: Method,
        found: &[Enclosure],
        limit: Option<Limit>,
    ) -> Result<(), PartitionError> {
        let widest = |values: &[Enclosure]| {
            values.iter().map(Enclosure::width).reduce(|a, b| if a < b { b } else { a })
        };
        if widest(found).is_some_and(|width| Some(width << 1u32) <= widest(&self.values)) {
            self.method = method;
        }
        for (old, new) in self.values.iter_mut().zip(found) {
            *old = old.intersect(new).ok_or_else(|| PartitionError::Disagreement {
                method,
                new: new.to_string(),
                old: old.to_string(),
            })?;
        }
        self.limit = limit.or(self.limit);
        self.is_done = self.is_within_tolerance();
        Ok(())
    }

    /// Uses `method`, or else cubature and the orthant sum as each seems fit.
    pub fn run(
        &mut self,
        method: Option<Method>,
        budget: &Budget,
        mut by_orthants: impl FnMut(&Budget) -> Result<Attempt, Limit>,
    ) -> Result<(), PartitionError> {
        let mut by_orthants =
            |budget: &Budget| by_orthants(budget).unwrap_or_else(|limit| (Vec::new(), Some(limit)));
        match method {
            None => self.by_any_method(budget, by_orthants),
            Some(Method::Orthants) => {
                let (found, limit) = by_orthants(budget);
                self.add(Method::Orthants, &found, limit)
            }
            Some(Method::Cubature) => {
                self.narrow().map_or(Ok(()), |narrow| self.by_cubature(&narrow, budget))
            }
            Some(Method::Variational) => Ok(()),
        }
    }

    fn by_any_method(
        &mut self,
        budget: &Budget,
        mut by_orthants: impl FnMut(&Budget) -> Attempt,
    ) -> Result<(), PartitionError> {
        // A step limit of our own choosing is no reason to give the user.
        let mut sum = |this: &mut Self, steps: u64| {
            let (found, limit) = by_orthants(&most_of(budget).with_steps(steps));
            let is_ours = limit == Some(Limit::Steps) && steps < budget.steps();
            this.add(Method::Orthants, &found, limit.filter(|_| !is_ours)).map(|()| is_ours)
        };
        if let Some(narrow) = self.narrow() {
            let was_cut_short = sum(self, QUICK_STEPS)?;
            self.by_cubature(&narrow, budget)?;
            if self.is_done || !was_cut_short {
                return Ok(());
            }
        }
        sum(self, steps_worth_a_search(self.formula, self.parameters)).map(drop)
    }

    fn narrow(&self) -> Option<Narrow<'a>> {
        Narrow::new(self.formula.variables(), self.formula.clauses(), self.parameters)
    }

    /// Takes the best accuracy that is soon reached, so that a deadline leaves something, and then
    /// the best that fits the budget.
    fn by_cubature(&mut self, narrow: &Narrow, budget: &Budget) -> Result<(), PartitionError> {
        let wanted = self.tolerance.bits() + 1;
        let descent = |from: u32| {
            let coarser = |&bits: &u32| (bits > FEWEST_BITS).then_some(bits * 2 / 3);
            std::iter::successors(Some(from.min(800)), coarser)
        };
        let (budget, mut reached) = (most_of(budget), 0);
        let extra = (wanted < CHEAP_BITS).then_some((QUICK_STEPS, vec![CHEAP_BITS]));
        let passes = [FALLBACK_STEPS, u64::MAX].map(|steps| (steps, descent(wanted).collect()));
        for (steps, accuracies) in extra.into_iter().chain(passes) {
            for bits in accuracies {
                if self.is_done || bits <= reached {
                    break;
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
                        return Ok(());
                    }
                    Err(CubatureError::Stopped(Limit::Memory)) => self.limit = Some(Limit::Memory),
                    Err(_) => {}
                }
            }
        }
        Ok(())
    }
}

/// The search has little to give where satisfied clauses may cost an orthant a nat for each variable.
pub(super) fn steps_worth_a_search(formula: &Formula, parameters: &Parameters) -> u64 {
    let cost = &parameters.alpha * Rational::from(2 * formula.clauses().len()) / &parameters.beta;
    if cost > formula.variables() { FALLBACK_STEPS } else { u64::MAX }
}

/// Leaves a tenth of the time to the methods that follow.
pub(super) fn most_of(budget: &Budget) -> Budget {
    budget.time_left().map_or(budget.clone(), |left| budget.with_timeout(left - left / 10))
}
