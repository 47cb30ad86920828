//! Intersects what the certified methods give, until a tolerance is met.

use std::collections::VecDeque;

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Ceiling;

use crate::method::{Method, PartitionError, Shortfall};
use crate::tolerance::Tolerance;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Enclosure;
use orthant_numeric::quadrature::{CubatureError, Density};

/// The steps of a first try, which loses little time if it fails.
pub(crate) const QUICK_STEPS: u64 = 20_000_000;
/// The steps of a try that takes a few seconds.
pub(crate) const SHORT_STEPS: u64 = 300_000_000;
/// A quick cubature gives at least this many bits, asked for or not.
const CHEAP_BITS: u32 = 20;
/// The bits that are added where the accuracy asked for was reached, and the tolerance still missed.
const MORE_BITS: u32 = 6;
/// What an enclosure and its copies on the way to the report take.
const BYTES_PER_VALUE: usize = 400;

/// What is enclosed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    LogZ,
    /// Each E xᵢ, and if `highest` is 2, then each E xᵢ².
    Moments {
        highest: u32,
    },
}

/// Enclosures on their way to a tolerance. They only ever get narrower.
pub(crate) struct Narrowing<'a> {
    pub values: Vec<Enclosure>,
    pub quantity: Quantity,
    tolerance: &'a Tolerance,
    /// The method that did best alone, and the sum of its widths.
    best: (Method, f64),
    is_done: bool,
    limit: Option<Limit>,
    /// The accuracy that cubature has reached.
    cubature_bits: u32,
}

impl<'a> Narrowing<'a> {
    pub fn new(
        quantity: Quantity,
        variables: usize,
        tolerance: &'a Tolerance,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let count = match quantity {
            Quantity::LogZ => 1,
            Quantity::Moments { highest } => variables * highest as usize,
        };
        budget.check_memory(count.saturating_sub(1) * BYTES_PER_VALUE)?;
        Ok(Self {
            values: vec![Enclosure::whole(64); count],
            quantity,
            tolerance,
            best: (Method::Variational, f64::INFINITY),
            is_done: false,
            limit: None,
            cubature_bits: 0,
        })
    }

    /// The method that the values are mostly due to.
    pub fn method(&self) -> Method {
        self.best.0
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn shortfall(&self) -> Option<Shortfall> {
        (!self.is_done).then(|| self.limit.map_or(Shortfall::OutOfReach, Shortfall::Stopped))
    }

    /// Notes the limit that stopped a method, if one did.
    pub fn note(&mut self, limit: Option<Limit>) {
        self.limit = limit.or(self.limit);
    }

    /// Takes in what `method` found.
    pub fn add(&mut self, method: Method, found: &[Enclosure]) -> Result<(), PartitionError> {
        // A moment with an infinite end must not hide the progress on the others.
        let most = if self.quantity == Quantity::LogZ { f64::MAX } else { 2.0 };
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
        self.is_done =
            self.values.iter().all(|value| value.is_finite() && self.tolerance.is_met_by(value));
        Ok(())
    }

    /// Takes the best accuracy of `cubature` that fits within `steps`. Returns why the last failed
    /// try failed, if there was one.
    pub fn by_cubature(
        &mut self,
        cubature: impl Fn(u32, &Budget) -> Result<Vec<Enclosure>, CubatureError>,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<CubatureError>, PartitionError> {
        let wanted = self.tolerance.bits().saturating_add(1).min(Density::MOST_BITS);
        let coarser = |&bits: &u32| (bits > Density::FEWEST_BITS).then_some(bits * 2 / 3);
        let descent = std::iter::successors(Some(wanted), coarser).map(|bits| (steps, bits));
        let cheap = (wanted < CHEAP_BITS).then_some((QUICK_STEPS, CHEAP_BITS));
        let mut tries = VecDeque::from_iter(cheap.into_iter().chain(descent));
        let mut failure = None;
        while let Some((steps_of_try, bits)) = tries.pop_front() {
            // An enclosure from cubature is seldom narrower than a sixteenth of what is asked.
            let cannot_gain = self.are_within((-f64::from(bits) - 4.0).exp2());
            if self.is_done || bits <= self.cubature_bits || cannot_gain {
                continue;
            }
            match cubature(bits, &budget.with_steps(steps_of_try)) {
                Ok(found) => {
                    self.add(Method::Cubature, &found)?;
                    self.cubature_bits = bits;
                    // Moments are enclosed relative to the reach of the grid, which may be large.
                    if (wanted..Density::MOST_BITS).contains(&bits) {
                        tries.push_back((steps, (bits + MORE_BITS).min(Density::MOST_BITS)));
                    }
                }
                Err(error) => {
                    failure = Some(error);
                    match error {
                        CubatureError::Stopped(Limit::Steps)
                        | CubatureError::TooCostly
                        | CubatureError::TooSteep => {}
                        CubatureError::Stopped(limit) => self.note(Some(limit)),
                        CubatureError::Unconfined => break,
                    }
                    if budget.check_time().is_err() {
                        break;
                    }
                }
            }
        }
        Ok(failure)
    }

    /// Whether no value is wider than `width`.
    pub fn are_within(&self, width: f64) -> bool {
        self.values.iter().all(|value| value.width() <= width)
    }
}

/// Leaves a tenth of the time to what follows.
pub(crate) fn most_of(budget: &Budget) -> Budget {
    budget.time_left().map_or(budget.clone(), |left| budget.with_timeout(left - left / 10))
}
