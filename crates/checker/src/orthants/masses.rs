//! The masses of orthants at one α and β, as logarithms in units of Iⁿ.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::{Signed, Zero};

use super::census::Listing;
use super::form::{Form, cost};
use super::wells::{Well, Wells, int, precision};
use crate::arith::{Interval, Rational, parse};
use crate::{Invalid, ensure};

/// Terms whose sum is below a mass, and terms whose sum is above it.
#[derive(Clone, Default)]
pub struct Mass {
    pub below: Vec<Interval>,
    pub above: Vec<Interval>,
}

pub struct Masses {
    pub satisfying: Mass,
    pub violating: Mass,
    /// Terms whose sum is above the violating mass weighted by any |xᵢ|.
    pub reach: Vec<Interval>,
    pub total: Interval,
}

/// The logarithm of a sum; `None` for no terms.
pub fn sum(logs: &[Interval]) -> Result<Option<Interval>, Invalid> {
    let Some(top) = logs.iter().cloned().reduce(|a, b| a.max(&b)) else { return Ok(None) };
    let relative = logs.iter().fold(int(0), |sum, log| sum + (log - &top).exp());
    Ok(Some(relative.log()? + top))
}

pub fn log_power_of_two(exponent: u64) -> Result<Interval, Invalid> {
    Ok(int(2).log()? * int(exponent))
}

/// An envelope's mass, and a bound on E|u| under it.
struct Envelope {
    log: Interval,
    spread: Interval,
}

impl Envelope {
    fn or(self, other: Self) -> Self {
        if other.log.hi() < self.log.hi() { other } else { self }
    }
}

pub struct Scale<'a> {
    pub form: &'a Form,
    pub wells: &'a Wells,
    pub beta: Rational,
    pub alpha: Interval,
    exact_alpha: Rational,
    pub plain: &'a Well,
}

impl<'a> Scale<'a> {
    pub fn new(form: &'a Form, wells: &'a Wells, alpha: &str, beta: &str) -> Result<Self, Invalid> {
        let (exact_alpha, beta) = (parse(alpha)?, parse(beta)?);
        ensure(exact_alpha.is_positive(), || "α is not positive".into())?;
        let plain = wells.tilted(&beta, Rational::zero());
        let plain = plain.ok_or_else(|| Invalid::new("there is no well for this β"))?;
        Ok(Self {
            form,
            wells,
            beta,
            alpha: precision().rational(&exact_alpha),
            exact_alpha,
            plain,
        })
    }

    fn tilted(&self, load: u64) -> Option<&Well> {
        self.wells.tilted(&self.beta, &self.exact_alpha * Rational::from_integer(load.into()))
    }

    /// −α(h + the empty clauses).
    fn exponent(&self, h: Interval) -> Interval {
        -(&self.alpha * (h + int(self.form.widths[0])))
    }

    /// Σ `first`·`other`^(k−1) over the clauses that are not empty.
    pub fn over_clauses(&self, first: &Interval, other: &Interval) -> Interval {
        first * self.form.widths[1..].iter().rfold(int(0), |sum, &count| sum * other + int(count))
    }

    /// A lower bound and an envelope for an orthant with these loads on its violated clauses.
    fn orthant(
        &self,
        (clauses, loads): &Loads,
        degree: u64,
    ) -> Result<(Interval, Envelope), Invalid> {
        let plain = self.plain;
        let satisfied = self.over_clauses(&plain.near, &plain.far);
        let mean =
            clauses.iter().fold(satisfied.clone(), |sum, c| sum + plain.far.powi(c.len() as u64));
        let least = self.exponent(mean);
        let envelope = Envelope {
            log: self.exponent(int(clauses.len() as u64)),
            spread: plain.near.abs().sqrt()?,
        };
        let wells = loads.iter().map(|&load| Some((load, self.tilted(load)?)));
        let Some(wells) = wells.collect::<Option<BTreeMap<_, _>>>() else {
            return Ok((least, envelope));
        };

        let (mut log_mass, mut mean) = (int(0), satisfied);
        let (mut near, mut far) = (plain.near.clone(), plain.far.clone());
        for load in loads {
            log_mass = log_mass + &wells[load].log_mass - &plain.log_mass;
            mean = mean - int(*load) * &wells[load].tilted_by;
            (near, far) = (near.max(&wells[load].near), far.max(&wells[load].far));
        }
        let touched = (loads.len() as u64 * degree).min(self.form.widths.iter().sum());
        mean = mean + int(touched) * &near * far.square();
        let mut floor = 0;
        for clause in clauses {
            mean = mean + clause.iter().fold(int(1), |product, load| product * &wells[load].far);
            floor += 4u64.pow(clause.len() as u32);
        }
        let tilted =
            Envelope { log: self.exponent(int(floor)) + &log_mass, spread: near.abs().sqrt()? };
        Ok((least.max(&(self.exponent(mean) + log_mass)), envelope.or(tilted)))
    }

    /// An envelope for any orthant of at least this cost.
    fn costing(&self, least: u64) -> Result<Envelope, Invalid> {
        let dearest = self.form.clauses.iter().map(|clause| cost(clause)).max().unwrap_or(1);
        let log = self.exponent(int(least.div_ceil(dearest)));
        let plain = Envelope { log, spread: self.plain.near.abs().sqrt()? };
        let Some(well) = self.tilted(least) else { return Ok(plain) };
        let log = self.exponent(int(least))
            + int(3) * (&well.log_mass - &self.plain.log_mass).max(&int(0));
        Ok(plain.or(Envelope { log, spread: well.near.max(&self.plain.near).abs().sqrt()? }))
    }

    pub fn masses(&self, listing: &Listing) -> Result<Masses, Invalid> {
        let form = self.form;
        let mut degrees = vec![0; form.occurring()];
        form.clauses.iter().flatten().for_each(|lit| degrees[lit / 2] += 1);
        let degree = degrees.into_iter().max().unwrap_or(0);
        let mut classes = BTreeMap::<_, BigUint>::new();
        for (violated, count) in &listing.groups {
            *classes.entry(loads(form, violated)).or_default() += count;
        }

        let (mut satisfying, mut violating, mut reach) =
            (Mass::default(), Mass::default(), Vec::new());
        let mut add = |is_free_of_cost: bool,
                       least: Option<Interval>,
                       most: Option<Envelope>,
                       count: &Interval| {
            let is_model = is_free_of_cost && form.widths[0] == 0;
            let mass = if is_model { &mut satisfying } else { &mut violating };
            mass.below.extend(least.map(|log| log + count));
            mass.above.extend(most.as_ref().map(|envelope| &envelope.log + count));
            reach.extend(
                most.filter(|_| !is_model).map(|envelope| envelope.log + envelope.spread + count),
            );
        };
        let unused = log_power_of_two(form.variables - form.occurring() as u64)?;
        for (loads, count) in classes {
            let (least, most) = self.orthant(&loads, degree)?;
            let count = precision().integer(&count.into()).log()? + &unused;
            add(loads.0.is_empty(), Some(least), Some(most), &count);
        }
        let all = log_power_of_two(form.variables)?;
        if let Some(unlisted) = listing.unlisted_cost {
            add(unlisted == 0, None, Some(self.costing(unlisted)?), &all);
            if let (0, 0, Some(cheapest)) = (unlisted, form.widths[0], form.next_cost(0)) {
                add(false, None, Some(self.costing(cheapest)?), &all);
            }
            if let Some((violated, free)) = &listing.witness
                && violated.iter().map(|&id| cost(&form.clauses[id])).sum::<u64>() >= unlisted
            {
                let least = self.orthant(&loads(form, violated), degree)?.0;
                add(violated.is_empty(), Some(least), None, &log_power_of_two(*free)?);
            }
        }

        let either = (&self.plain.near + &self.plain.far).scale(-1);
        let mut least = self.exponent(self.over_clauses(&either, &either)) + &all;
        let mut most = self.exponent(int(0)) + all;
        if let Some(below) = sum(&[&satisfying.below[..], &violating.below].concat())? {
            least = least.max(&below);
        }
        if let Some(above) = sum(&[&satisfying.above[..], &violating.above].concat())? {
            most = most.min(&above);
        }
        let total = precision().between(least.lo().clone(), most.hi().clone())?;
        Ok(Masses { satisfying, violating, reach, total })
    }
}

/// The loads on the variables of each violated clause, and on all of them. A variable's load is
/// the cost of the violated clauses that it is in.
type Loads = (Vec<Vec<u64>>, Vec<u64>);

fn loads(form: &Form, violated: &[usize]) -> Loads {
    fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items: Vec<_> = items.collect();
        items.sort();
        items
    }
    let clauses = violated.iter().map(|&id| &form.clauses[id]);
    let mut loads = BTreeMap::new();
    for clause in clauses.clone() {
        clause.iter().for_each(|lit| *loads.entry(lit / 2).or_default() += cost(clause));
    }
    let by_clause =
        sorted(clauses.map(|clause| sorted(clause.iter().map(|lit| loads[&(lit / 2)]))));
    (by_clause, sorted(loads.into_values()))
}
