//! Adds up the bounds on the orthants. Every mass is a logarithm, in units of Iⁿ.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::bounds::{Bounds, Envelope, Loads};
use super::census::Listing;
use super::logs::{log_power_of_two, log_sum, precision};
use crate::arith::{self, Interval};
use crate::{Interrupt, Invalid};

/// The mass of a set of orthants.
#[derive(Default)]
pub struct Mass {
    /// Terms for disjoint parts of the set, so that their sum is at most the mass.
    pub below: Vec<Interval>,
    /// Terms for parts that cover the set, so that their sum is at least the mass.
    pub above: Vec<Interval>,
    /// Terms whose sum is at least the mass when it is weighted by any one |xᵢ|.
    pub above_weighted: Vec<Interval>,
}

impl Mass {
    fn add_upper(&mut self, envelope: Envelope, log_count: &Interval) {
        let log = envelope.log + log_count;
        self.above_weighted.push(&log + envelope.spread);
        self.above.push(log);
    }
}

pub struct Masses {
    /// The orthants of the models.
    pub satisfying: Mass,
    /// All the others.
    pub violating: Mass,
    /// log(Z/Iⁿ).
    pub total: Interval,
}

impl Masses {
    pub fn sum(bounds: &Bounds, listing: &Listing, interrupt: &Interrupt) -> Result<Self, Invalid> {
        let mut masses = Self {
            satisfying: Mass::default(),
            violating: Mass::default(),
            total: precision().entire(),
        };
        masses.add_listed(bounds, listing, interrupt)?;
        masses.add_unlisted(bounds, listing)?;
        masses.total = masses.enclose_total(bounds)?;
        Ok(masses)
    }

    /// The side of an orthant that violates the empty clauses, if any, and those behind `loads`.
    fn side(&mut self, bounds: &Bounds, loads: &Loads) -> &mut Mass {
        let is_model = loads.is_empty() && bounds.form.empty_clauses() == 0;
        if is_model { &mut self.satisfying } else { &mut self.violating }
    }

    /// Each listed orthant has both bounds. Groups with equal loads have equal bounds.
    fn add_listed(
        &mut self,
        bounds: &Bounds,
        listing: &Listing,
        interrupt: &Interrupt,
    ) -> Result<(), Invalid> {
        let mut counts = BTreeMap::<Loads, BigUint>::new();
        for (violated, count) in &listing.groups {
            *counts.entry(Loads::of(bounds.form, violated)).or_default() += count;
        }
        let log_unused = log_power_of_two(bounds.form.unused());
        for (loads, count) in counts {
            interrupt.poll()?;
            let log_count = precision().integer(&count.into()).log()? + &log_unused;
            let (lower, upper) = bounds.orthant(&loads)?;
            let side = self.side(bounds, &loads);
            side.below.push(lower + &log_count);
            side.add_upper(upper, &log_count);
        }
        Ok(())
    }

    /// At most 2ⁿ orthants are not listed. Only the witness bounds any of them from below.
    fn add_unlisted(&mut self, bounds: &Bounds, listing: &Listing) -> Result<(), arith::Fault> {
        let form = bounds.form;
        let Some(unlisted_cost) = listing.unlisted_cost else { return Ok(()) };
        let log_all = log_power_of_two(form.variables);

        let may_be_models = unlisted_cost == 0 && form.empty_clauses() == 0;
        if may_be_models {
            self.satisfying.add_upper(bounds.of_cost_at_least(0)?, &log_all);
        }
        let least_violating = if may_be_models { form.next_cost(0) } else { Some(unlisted_cost) };
        if let Some(cost) = least_violating {
            self.violating.add_upper(bounds.of_cost_at_least(cost)?, &log_all);
        }

        // A cheaper witness is among the listed orthants, and must not count twice.
        if let Some(witness) = &listing.witness
            && form.cost_of(&witness.violated) >= unlisted_cost
        {
            let loads = Loads::of(form, &witness.violated);
            let (lower, _) = bounds.orthant(&loads)?;
            self.side(bounds, &loads).below.push(lower + log_power_of_two(witness.free_variables));
        }
        Ok(())
    }

    /// The better of the sums and of the bounds that hold for 2ⁿ orthants with no search.
    fn enclose_total(&self, bounds: &Bounds) -> Result<Interval, arith::Fault> {
        let log_all = log_power_of_two(bounds.form.variables);
        let mut least = bounds.average_lower() + &log_all;
        let mut most = bounds.any_upper() + log_all;
        if let Some(below) = log_sum(&[&self.satisfying.below[..], &self.violating.below].concat())?
        {
            least = least.max(&below);
        }
        if let Some(above) = log_sum(&[&self.satisfying.above[..], &self.violating.above].concat())?
        {
            most = most.min(&above);
        }
        precision().between(least.lo().clone(), most.hi().clone())
    }
}
