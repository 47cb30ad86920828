//! Bounds on W(v) = E exp(−αH(v∘t)), the mass of an orthant in units of Iⁿ.
//!
//! With u = t − 1, a violated clause of width k has H ≥ 1, and also H ≥ 4ᵏ(1 + Σ(uᵢ − uᵢ²/2)),
//! because (1 + u/2)² ≥ exp(u − u²/2) for u ≥ −1. Either gives an *envelope* of the density that is
//! a product of wells, and so an upper bound. Jensen's inequality under it gives a lower bound.

use std::collections::BTreeMap;
use std::sync::Arc;

use malachite::base::num::basic::traits::Zero;

use super::wells::{Key, Moments};
use crate::reduction::Parameters;
use crate::search::{Cost, cost_of};
use orthant_checker::certificate::orthants as format;
use orthant_cnf::{Formula, Lit, Var};
use orthant_numeric::budget::Limit;
use orthant_numeric::number::log_space::{self, BITS, between, exact};
use orthant_numeric::number::{Enclosure, Interval, Rational};

/// All that the bounds need of a formula.
#[derive(Clone, Copy)]
pub struct Shape {
    pub variables: usize,
    /// The number of clauses of each width.
    pub widths: [usize; 4],
    /// The most clauses that one variable is in.
    pub degree: usize,
}

impl Shape {
    pub fn of(formula: &Formula) -> Self {
        let (mut widths, mut degrees) = ([0; 4], vec![0u32; formula.variables()]);
        for clause in formula.clauses() {
            widths[clause.len()] += 1;
            clause.iter().for_each(|lit| degrees[lit.var().index()] += 1);
        }
        let degree = degrees.into_iter().max().unwrap_or(0) as usize;
        Self { variables: formula.variables(), widths, degree }
    }

    pub fn clauses(&self) -> usize {
        self.widths.iter().sum()
    }

    /// The costs of the clauses that are not empty, each once, ascending.
    pub fn costs(&self) -> impl Iterator<Item = Cost> {
        (1..=3).filter(|&width| self.widths[width] > 0).map(cost_of)
    }

    /// Σ `first`·`other`^(k−1) over the clauses that are not empty.
    fn total(&self, first: &Enclosure, other: &Enclosure) -> Enclosure {
        first * self.widths[1..].iter().rfold(exact(0), |sum, &count| sum * other + exact(count))
    }
}

/// For each variable of the violated clauses, the cost of those that it is in.
pub fn loads(violated: &[Vec<Lit>]) -> BTreeMap<Var, Cost> {
    let mut loads = BTreeMap::new();
    for clause in violated {
        clause.iter().for_each(|lit| *loads.entry(lit.var()).or_default() += cost_of(clause.len()));
    }
    loads
}

/// All that the bounds need of a set of violated clauses.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// The loads on each clause's variables.
    pub clauses: Vec<Vec<Cost>>,
    loads: Vec<Cost>,
}

impl Signature {
    pub fn of(violated: &[Vec<Lit>]) -> Self {
        fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            let mut items: Vec<_> = items.collect();
            items.sort_unstable();
            items
        }
        let loads = loads(violated);
        let of_clause = |clause: &Vec<Lit>| sorted(clause.iter().map(|lit| loads[&lit.var()]));
        Self { clauses: sorted(violated.iter().map(of_clause)), loads: sorted(loads.into_values()) }
    }

    pub fn cost(&self) -> Cost {
        self.clauses.iter().map(|clause| cost_of(clause.len())).sum()
    }
}

/// Bounds on log W. The upper end is the mass of an envelope.
#[derive(Clone)]
pub struct Weight {
    pub log: Enclosure,
    /// At least E|uᵢ| under the envelope, for every i.
    pub spread: Interval,
    pub is_tilted: bool,
}

impl Weight {
    /// The lower of the two envelopes, and the higher of the two lower bounds.
    fn best(self, other: Self) -> Self {
        let low = self.log.max(&other.log);
        let chosen = if other.log.hi() < self.log.hi() { other } else { self };
        Self { log: between(&low, &chosen.log), ..chosen }
    }
}

/// The bounds at one α and β.
pub struct Weights {
    pub shape: Shape,
    pub parameters: Parameters,
    pub alpha: Enclosure,
    pub plain: Arc<Moments>,
    /// The wells used so far.
    wells: BTreeMap<Key, Arc<Moments>>,
}

impl Weights {
    pub fn new(shape: Shape, parameters: &Parameters) -> Result<Self, Limit> {
        let key = Key { beta: parameters.beta.clone(), tilt: Rational::ZERO, radius: None };
        let plain = Moments::of(key.clone())?;
        Ok(Self {
            shape,
            parameters: parameters.clone(),
            alpha: Enclosure::rational(&parameters.alpha, BITS),
            wells: [(key, plain.clone())].into(),
            plain,
        })
    }

    fn well(&mut self, tilt: Rational, radius: Option<Rational>) -> Result<Arc<Moments>, Limit> {
        let key = Key { beta: self.parameters.beta.clone(), tilt, radius };
        let well = Moments::of(key.clone())?;
        self.wells.insert(key, well.clone());
        Ok(well)
    }

    /// The well tilted by α·`load`, unless the tilt is so steep that its envelope is of no use.
    fn tilted(&mut self, load: Cost) -> Result<Option<Arc<Moments>>, Limit> {
        let tilt = &self.parameters.alpha * Rational::from(load);
        let beta = &self.parameters.beta;
        // Its peak is near exp(s²/16β), which must stay within the checker's range.
        let is_of_use = tilt <= (beta << 2u8) + Rational::from(64)
            && &tilt * &tilt <= (beta + Rational::from(1)) << 56u8;
        is_of_use.then(|| self.well(tilt, None)).transpose()
    }

    /// −α(h + the empty clauses).
    fn exponent(&self, h: Enclosure) -> Enclosure {
        -(&self.alpha * (h + exact(self.shape.widths[0])))
    }

    /// At least E Σ H over the satisfied clauses, if all variables have this well.
    fn satisfied(&self, well: &Moments) -> Enclosure {
        self.shape.total(&well.near, &well.far)
    }

    /// An orthant that violates such a set of clauses.
    pub fn of(&mut self, signature: &Signature) -> Result<Weight, Limit> {
        let far = |clause: &Vec<Cost>| self.plain.far.pow(clause.len() as u64);
        let mean =
            signature.clauses.iter().map(far).fold(self.satisfied(&self.plain), |a, b| a + b);
        let log = between(&self.exponent(mean), &self.exponent(exact(signature.clauses.len())));
        let plain = Weight { log, spread: self.plain.spread, is_tilted: false };
        Ok(self.with_tilts(signature)?.into_iter().fold(plain, Weight::best))
    }

    fn with_tilts(&mut self, signature: &Signature) -> Result<Option<Weight>, Limit> {
        let mut wells = BTreeMap::new();
        for loads in signature.loads.chunk_by(PartialEq::eq) {
            let Some(well) = self.tilted(loads[0])? else { return Ok(None) };
            wells.insert(loads[0], well);
        }
        // The mass of the tilts, and what the envelope's exponent owes to them on average.
        let (mut log_mass, mut owed) = (exact(0), exact(0));
        for load in &signature.loads {
            log_mass = log_mass + (wells[load].log_mass() - self.plain.log_mass());
            owed = owed + exact(*load) * &wells[load].tilted_by;
        }
        let (mut near, mut far) = (self.plain.near.clone(), self.plain.far.clone());
        wells.values().for_each(|well| (near, far) = (near.max(&well.near), far.max(&well.far)));
        let touched = (signature.loads.len() * self.shape.degree).min(self.shape.clauses());
        let mut mean = self.satisfied(&self.plain) + exact(touched) * near * far.pow(2);
        for clause in &signature.clauses {
            mean = mean + clause.iter().fold(exact(1), |product, load| product * &wells[load].far);
        }
        let ends = [mean - owed, exact(signature.cost())].map(|h| self.exponent(h) + &log_mass);
        let spread = wells.values().fold(self.plain.spread, |most, well| most.max(well.spread));
        Ok(Some(Weight { log: between(&ends[0], &ends[1]), spread, is_tilted: true }))
    }

    /// Any orthant of at least this cost.
    ///
    /// Shares of its clauses that cost exactly `cost` put tilts of at most s = α·cost on its
    /// variables, and at most 3s in all. The mass of a tilt is log-convex in it.
    pub fn costing(&mut self, cost: Cost) -> Result<Weight, Limit> {
        let fewest = self.shape.costs().last().map_or(0, |dearest| cost.div_ceil(dearest));
        let log = log_space::at_most(&self.exponent(exact(fewest)));
        let plain = Weight { log, spread: self.plain.spread, is_tilted: false };
        let Some(well) = self.tilted(cost)? else { return Ok(plain) };
        let log_mass = exact(3) * (well.log_mass() - self.plain.log_mass()).max(&exact(0));
        let log = log_space::at_most(&(self.exponent(exact(cost)) + log_mass));
        let spread = well.spread.max(plain.spread);
        Ok(plain.best(Weight { log, spread, is_tilted: true }))
    }

    /// Any orthant that violates a clause, if there can be one.
    pub fn violating(&mut self) -> Result<Option<Weight>, Limit> {
        let least = if self.shape.widths[0] > 0 { Some(0) } else { self.shape.costs().next() };
        least.map(|cost| self.costing(cost)).transpose()
    }

    /// The average orthant.
    pub fn average(&self) -> Enclosure {
        let either = (&self.plain.near + &self.plain.far) / exact(2);
        between(&self.exponent(self.shape.total(&either, &either)), &self.exponent(exact(0)))
    }

    /// The part of a satisfying orthant that is within `radius` of its vertex.
    pub fn ball(&mut self, radius: Rational) -> Result<Enclosure, Limit> {
        let well = self.well(Rational::ZERO, Some(radius))?;
        let share = (well.log_mass() - self.plain.log_mass()) * exact(self.shape.variables);
        Ok(between(&(&share - &self.alpha * self.satisfied(&well)), &share))
    }

    pub fn to_certificate(&self) -> Vec<format::Well> {
        self.wells.values().map(|well| well.to_certificate()).collect()
    }

    /// −αm·a·b², which every satisfying orthant reaches.
    pub fn least_if_satisfiable(&self) -> Enclosure {
        -(&self.alpha * exact(self.shape.clauses()) * &self.plain.near * self.plain.far.pow(2))
    }
}
