//! The order in which the certified methods are tried on a formula: the cheap ones first.

use crate::method::{Method, PartitionError};
use crate::narrowing::{Narrowing, QUICK_STEPS, Quantity, SHORT_STEPS, most_of};
use crate::reduction::Setting;
use crate::wells::Moments;
use crate::{cubature, orthants, variational};
use orthant_cnf::Formula;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::elimination::Bucket;
use orthant_numeric::number::{Enclosure, Interval};

/// What the orthant sum found and the limit that stopped it, or else the limit that left it nothing.
pub(crate) type Attempt = Result<(Vec<Enclosure>, Option<Limit>), Limit>;

/// Whether the orthant sum was cut short by its share of the steps, and could go on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Paused,
    Ended,
}

/// Narrows by `method`, or else by each method as it seems fit. `sum` goes on with the orthant sum.
pub(crate) fn run(
    narrowing: &mut Narrowing,
    formula: &Formula,
    setting: &Setting,
    method: Option<Method>,
    budget: &Budget,
    sum: impl FnMut(&Budget) -> Attempt,
) -> Result<(), PartitionError> {
    let mut run = Run { narrowing, formula, setting, budget, sum };
    match method {
        None => return run.by_all(),
        Some(Method::Orthants) => {
            run.by_orthants(u64::MAX, budget)?;
            if run.narrowing.quantity == Quantity::LogZ && run.narrowing.values[0].is_finite() {
                return Ok(());
            }
        }
        Some(Method::Cubature) => {
            if run.buckets().is_some() {
                run.by_cubature(SHORT_STEPS)?;
                run.by_cubature(u64::MAX)?;
            }
        }
        Some(Method::Variational) => {}
    }
    run.by_variation()
}

/// The search has little to give where satisfied clauses may cost an orthant a nat for each variable.
pub(crate) fn steps_worth_a_search(formula: &Formula, setting: &Setting) -> Result<u64, Limit> {
    let well = Moments::plain(setting)?;
    let clause =
        Interval::from(setting.alpha()) * (&well.near * well.either().pow(2)).to_interval();
    let cost = clause.mid() * formula.clauses().len() as f64;
    Ok(if cost > formula.variables() as f64 { SHORT_STEPS } else { u64::MAX })
}

struct Run<'a, 't, Sum> {
    narrowing: &'a mut Narrowing<'t>,
    formula: &'a Formula,
    setting: &'a Setting,
    budget: &'a Budget,
    sum: Sum,
}

impl<Sum: FnMut(&Budget) -> Attempt> Run<'_, '_, Sum> {
    fn by_all(&mut self) -> Result<(), PartitionError> {
        let mut progress = self.by_orthants(QUICK_STEPS, &most_of(self.budget))?;
        let mut steps = steps_worth_a_search(self.formula, self.setting)?;
        if let Some(buckets) = self.buckets() {
            self.by_tables(&buckets)?;
            drop(buckets);
            self.by_cubature(SHORT_STEPS)?;
            // A long cubature must not take the time of a count that is nearly finished.
            if progress == Progress::Paused && !self.narrowing.is_done() {
                progress = self.by_orthants(SHORT_STEPS, &most_of(self.budget))?;
            }
            self.by_cubature(u64::MAX)?;
            if self.narrowing.is_done() {
                steps = SHORT_STEPS;
            }
        }
        self.by_variation()?;
        // Unless cubature has given the answer, the count of the models is wanted for its own sake.
        let wants_count = self.narrowing.quantity == Quantity::LogZ
            && self.narrowing.method() != Method::Cubature;
        if progress == Progress::Paused && (wants_count || !self.narrowing.is_done()) {
            self.by_orthants(steps, self.budget)?;
        }
        Ok(())
    }

    /// An order of elimination, if one is needed and the treewidth allows it.
    fn buckets(&mut self) -> Option<Vec<Bucket>> {
        if self.narrowing.is_done() {
            return None;
        }
        let buckets =
            cubature::buckets(self.formula.variables(), self.formula.clauses(), self.budget);
        buckets.inspect_err(|&limit| self.narrowing.note(Some(limit))).ok()?
    }

    /// Running out of `steps` is no limit to tell the user of.
    fn by_orthants(&mut self, steps: u64, budget: &Budget) -> Result<Progress, PartitionError> {
        let limit = match (self.sum)(&budget.with_steps(steps)) {
            Ok((found, limit)) => {
                self.narrowing.add(Method::Orthants, &found)?;
                limit
            }
            Err(limit) => Some(limit),
        };
        if limit == Some(Limit::Steps) && steps < budget.steps() {
            return Ok(Progress::Paused);
        }
        self.narrowing.note(limit);
        Ok(Progress::Ended)
    }

    fn by_tables(&mut self, buckets: &[Bucket]) -> Result<(), PartitionError> {
        if self.formula.clauses().iter().any(|clause| clause.is_empty()) {
            return Ok(());
        }
        match orthants::by_tables(self.formula, buckets, self.setting, self.budget) {
            Ok(Some(sides)) => {
                let found = match self.narrowing.quantity {
                    Quantity::LogZ => vec![sides.log_z()],
                    Quantity::Moments { highest } => sides.moments(highest),
                };
                self.narrowing.add(Method::Orthants, &found)?;
            }
            other => self.narrowing.note(other.err()),
        }
        Ok(())
    }

    fn by_cubature(&mut self, steps: u64) -> Result<(), PartitionError> {
        let n = self.formula.variables();
        let clauses = self.formula.clauses();
        let quantity = self.narrowing.quantity;
        let cubature = |bits, budget: &Budget| match quantity {
            Quantity::LogZ => Ok(vec![cubature::log_z(n, clauses, self.setting, bits, budget)?]),
            Quantity::Moments { highest } => {
                cubature::moments(n, clauses, self.setting, highest, bits, budget)
            }
        };
        self.narrowing.by_cubature(cubature, steps, &most_of(self.budget)).map(drop)
    }

    fn by_variation(&mut self) -> Result<(), PartitionError> {
        let found = match self.narrowing.quantity {
            Quantity::Moments { highest } => {
                variational::moments(self.formula, self.setting, highest)
            }
            Quantity::LogZ if self.narrowing.is_done() => return Ok(()),
            Quantity::LogZ => vec![variational::enclose(self.formula, self.setting, self.budget)?],
        };
        self.narrowing.note(self.budget.check_time().err());
        self.narrowing.add(Method::Variational, &found)
    }
}
