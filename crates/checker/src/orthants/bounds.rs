//! Bounds on the logarithm of W(v) = E exp(−αH(v∘t)), the mass of one orthant in units of Iⁿ.
//!
//! The tᵢ are independent, each drawn from the plain well. H is the sum of the H_C. Each H_C is a
//! product of φ(tᵢ) over the true literals and φ(−tᵢ) over the false ones, so it is never
//! negative. `docs/partition.md` proves the bounds in full, under the numbers used here.

use std::collections::BTreeMap;

use num_traits::{One, Zero};

use super::form::{ClauseId, Cost, Form, Var, cost, cost_of_width};
use super::logs::{int, precision};
use super::wells::{Well, Wells};
use super::{Fault, Parameters};
use crate::arith::{self, Interval, Rational};

/// All that the bounds need to know of a set of violated clauses. A variable's *load* is the cost of
/// the violated clauses that hold it. The lists are sorted, so that like sets are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Loads {
    /// For each violated clause, the loads of its variables.
    by_clause: Vec<Vec<Cost>>,
    /// The load of each variable in a violated clause.
    by_variable: Vec<Cost>,
}

impl Loads {
    pub fn of(form: &Form, violated: &[ClauseId]) -> Self {
        let clauses = violated.iter().map(|&id| &form.clauses[id]);
        let mut loads = BTreeMap::<Var, Cost>::new();
        for clause in clauses.clone() {
            for lit in clause {
                *loads.entry(lit.var()).or_default() += cost(clause);
            }
        }
        let by_clause = clauses.map(|clause| sorted(clause.iter().map(|lit| loads[&lit.var()])));
        Self { by_clause: sorted(by_clause), by_variable: sorted(loads.into_values()) }
    }

    pub fn is_empty(&self) -> bool {
        self.by_clause.is_empty()
    }

    /// No variable is in more of the clauses than this, since each adds at least the least cost.
    fn overlap(&self) -> u64 {
        let least_cost = self.by_clause.iter().map(|clause| cost_of_width(clause.len())).min();
        self.by_variable.last().zip(least_cost).map_or(0, |(load, cost)| load / cost)
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

/// An upper bound on an orthant.
pub struct Envelope {
    /// At least log W.
    pub log: Interval,
    /// Weighting the orthant by any one tᵢ adds at most this to `log` (bound 7).
    pub spread: Interval,
}

impl Envelope {
    /// `mean_square` bounds E u² under each well that the envelope is a product of. Then
    /// E t ≤ 1 + √(E u²) ≤ exp(√(E u²)).
    fn new(log: Interval, mean_square: &Interval) -> Result<Self, arith::Fault> {
        Ok(Self { log, spread: mean_square.abs().sqrt()? })
    }

    /// Both are valid, so the lower one is kept.
    fn or(self, other: Self) -> Self {
        if other.log.hi() < self.log.hi() { other } else { self }
    }
}

/// The bounds for one formula, at one α and β.
pub struct Bounds<'a> {
    pub form: &'a Form,
    pub wells: &'a Wells,
    pub parameters: &'a Parameters,
    pub alpha: Interval,
    /// The well with no tilt, whose mass is I.
    pub plain: &'a Well,
    /// The most clauses that any variable is in.
    max_occurrences: u64,
}

impl<'a> Bounds<'a> {
    pub fn new(
        form: &'a Form,
        wells: &'a Wells,
        parameters: &'a Parameters,
    ) -> Result<Self, Fault> {
        let mut occurrences = vec![0; form.occurring()];
        form.clauses.iter().flatten().for_each(|lit| occurrences[lit.var()] += 1);
        Ok(Self {
            form,
            wells,
            parameters,
            alpha: precision().rational(&parameters.alpha),
            plain: wells.tilted(&parameters.beta, Rational::zero()).ok_or(Fault::NoWell)?,
            max_occurrences: occurrences.into_iter().max().unwrap_or(0),
        })
    }

    /// log Iⁿ.
    pub fn log_unit(&self) -> Interval {
        &self.plain.log_mass * int(self.form.variables)
    }

    /// A lower and an upper bound on an orthant that violates exactly the clauses behind `loads`.
    pub fn orthant(&self, loads: &Loads) -> Result<(Interval, Envelope), arith::Fault> {
        let mut lower = self.plain_lower(loads);
        let mut upper =
            self.by_floors(loads.overlap(), loads.by_variable.len() as u64, |level| {
                loads
                    .by_clause
                    .iter()
                    .fold(int(0), |sum, clause| sum + level.powi(clause.len() as u64))
            })?;
        if let Some(tilted) = self.wells_for(loads) {
            lower = lower.max(&self.tilted_lower(loads, &tilted));
            upper = upper.or(self.tilted_upper(loads, &tilted)?);
        }
        Ok((lower, upper))
    }

    /// At least log W for every orthant, since H ≥ 0.
    pub fn any_upper(&self) -> Interval {
        self.exponent(int(0))
    }

    /// **Bounds 1 and 9.** With a floor of level κ and price μ, a violated clause has
    /// H_C ≥ κᵏ − μ·max(1, κ²)·Σ g(tᵢ). If no variable is in more than `overlap` of the clauses, the
    /// second term takes at most α·overlap·μ·max(1, κ²) from the depth β of its well. So
    /// W ≤ exp(−α Σ κᵏ)·(I′/I)^`variables`, where I′ is the mass of any well that is no deeper.
    ///
    /// `sum_of_levels` gives Σ κᵏ. At the price 0 the wells stay as they are, which is bound 1.
    fn by_floors(
        &self,
        overlap: u64,
        variables: u64,
        sum_of_levels: impl Fn(&Interval) -> Interval,
    ) -> Result<Envelope, arith::Fault> {
        let strength = &self.parameters.alpha * Rational::from_integer(overlap.into());
        let mut best = Envelope::new(self.any_upper(), &self.plain.mean_square)?;
        for floor in &self.wells.floors {
            let taken =
                &strength * &floor.price * (&floor.level * &floor.level).max(Rational::one());
            let Some(well) = self.wells.no_deeper_than(&self.parameters.beta - &taken) else {
                continue;
            };
            let mut log = self.exponent(sum_of_levels(&precision().rational(&floor.level)));
            if !taken.is_zero() {
                log = log + int(variables) * (&well.log_mass - &self.plain.log_mass);
            }
            best = best.or(Envelope::new(log, &well.mean_square.max(&self.plain.mean_square))?);
        }
        Ok(best)
    }

    /// **Bound 2.** W ≥ exp(−α·E H) by Jensen's inequality. A violated clause has E H_C = bᵏ.
    fn plain_lower(&self, loads: &Loads) -> Interval {
        let mut mean = self.mean_if_satisfied(self.plain);
        for clause in &loads.by_clause {
            mean = mean + self.plain.false_factor.powi(clause.len() as u64);
        }
        self.exponent(mean)
    }

    /// **Bound 3**, for the paper's reduction, where a = E u². A violated clause has
    /// H_C ≥ 4ᵏ(1 + Σ τᵢ). So H ≥ cost + Σ loadᵢ·τᵢ, and
    /// W ≤ exp(−α·cost)·Π c(α·loadᵢ), where c(s) is the mass of the well with tilt s, over I.
    fn tilted_upper(&self, loads: &Loads, tilted: &Tilted) -> Result<Envelope, arith::Fault> {
        let cost = loads.by_clause.iter().map(|clause| cost_of_width(clause.len())).sum();
        Envelope::new(self.exponent(int(cost)) + &tilted.log_masses, &tilted.max_true_factor)
    }

    /// **Bound 4.** Jensen's inequality under the tilted wells of bound 3, with means Ẽ:
    /// W ≥ Π c(α·loadᵢ)·exp(−α(ẼH − Σ loadᵢ·Ẽτᵢ)).
    fn tilted_lower(&self, loads: &Loads, tilted: &Tilted) -> Interval {
        // The satisfied clauses with no tilted variable.
        let mut mean = self.mean_if_satisfied(self.plain);
        // The satisfied clauses with one: each has a true literal, and at most two others.
        let touched = loads.by_variable.len() as u64 * self.max_occurrences;
        let each = &tilted.max_true_factor * tilted.max_false_factor.square();
        mean = mean + int(touched.min(self.form.clause_count())) * each;
        // The violated clauses.
        for clause in &loads.by_clause {
            let factors = clause.iter().map(|load| &tilted.by_load[load].false_factor);
            mean = mean + factors.fold(int(1), |product, factor| product * factor);
        }
        for load in &loads.by_variable {
            mean = mean - int(*load) * &tilted.by_load[load].mean_tau;
        }
        self.exponent(mean) + &tilted.log_masses
    }

    /// **Bound 5.** For any orthant of cost K or more, W ≤ exp(−αK)·max(1, c(αK))³.
    ///
    /// Apply bound 3 to shares of the violated clauses that cost exactly K. Each tilt is then at most
    /// αK, and the tilts add up to at most 3αK. log c is convex and is 0 at 0, so it lies under its
    /// chord. Bounds 1 and 9 apply too, to the fewest clauses that can cost K. The logarithm of a
    /// well's mass is convex in its depth, so by the same argument three variables are the worst case.
    pub fn of_cost_at_least(&self, least: Cost) -> Result<Envelope, arith::Fault> {
        let widest = self.form.widths.iter().rposition(|&count| count > 0).unwrap_or(0);
        let fewest = least.div_ceil(cost_of_width(widest));
        let plain = self.by_floors(fewest, 3, |level| {
            let widths = (1..=widest).filter(|&width| self.form.widths[width] > 0);
            let least_power = widths.map(|width| level.powi(width as u64)).reduce(|a, b| a.min(&b));
            int(fewest) * least_power.unwrap_or_else(|| int(0))
        })?;
        let Some(well) = self.well_for(least) else { return Ok(plain) };
        let log_c = &well.log_mass - &self.plain.log_mass;
        let log = self.exponent(int(least)) + int(3) * log_c.max(&int(0));
        Ok(plain.or(Envelope::new(log, &well.true_factor.max(&self.plain.true_factor))?))
    }

    /// **Bound 6.** A lower bound on the average W, by Jensen's inequality over v as well as t.
    /// Under a uniform v, each literal's factor has the mean (a + b)/2.
    pub fn average_lower(&self) -> Interval {
        let factor = (&self.plain.true_factor + &self.plain.false_factor).scale(-1);
        self.exponent(self.over_clauses(&factor, &factor))
    }

    /// At least the sum of E H_C over any clauses that are satisfied. Such a clause has a true
    /// literal and distinct variables, so its mean is at most a·max(a, b)^(k−1).
    pub fn mean_if_satisfied(&self, well: &Well) -> Interval {
        self.over_clauses(&well.true_factor, &well.true_factor.max(&well.false_factor))
    }

    /// Σ `first`·`other`^(k−1) over the clauses that are not empty, by Horner's scheme.
    fn over_clauses(&self, first: &Interval, other: &Interval) -> Interval {
        first * self.form.widths[1..].iter().rfold(int(0), |sum, &count| sum * other + int(count))
    }

    /// −αH, where `h` stands for the clauses that are not empty. An empty clause has H_C = 1.
    fn exponent(&self, h: Interval) -> Interval {
        -(&self.alpha * (h + int(self.form.empty_clauses())))
    }

    /// The well with the tilt α·`load`, if the certificate has it. Tilts bound the paper's factors alone.
    fn well_for(&self, load: Cost) -> Option<&'a Well> {
        let tilt = &self.parameters.alpha * Rational::from_integer(load.into());
        self.wells.tilted(&self.parameters.beta, tilt).filter(|_| self.wells.is_paper)
    }

    fn wells_for(&self, loads: &Loads) -> Option<Tilted<'a>> {
        let mut tilted = Tilted {
            by_load: BTreeMap::new(),
            log_masses: int(0),
            max_true_factor: self.plain.true_factor.clone(),
            max_false_factor: self.plain.false_factor.clone(),
        };
        for &load in &loads.by_variable {
            let well = self.well_for(load)?;
            tilted.by_load.insert(load, well);
            tilted.log_masses = tilted.log_masses + &well.log_mass - &self.plain.log_mass;
            tilted.max_true_factor = tilted.max_true_factor.max(&well.true_factor);
            tilted.max_false_factor = tilted.max_false_factor.max(&well.false_factor);
        }
        Some(tilted)
    }
}

/// The wells of the variables in one set of violated clauses.
struct Tilted<'a> {
    by_load: BTreeMap<Cost, &'a Well>,
    /// Σ log c(α·loadᵢ).
    log_masses: Interval,
    /// The largest a of any variable, tilted or not.
    max_true_factor: Interval,
    /// The largest b.
    max_false_factor: Interval,
}
