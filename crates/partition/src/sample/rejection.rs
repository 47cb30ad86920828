//! Draws an orthant by the mass of an envelope, then a point under that envelope, and keeps the point
//! with the ratio of the density to the envelope. A rejected point starts again from the orthant.

use rand::{Rng, RngExt};
use rand_distr::Exp1;
use rayon::prelude::*;

use super::error::SampleError;
use crate::cubature::buckets;
use crate::field::padded_clauses;
use crate::orthants::{Component, Mixture};
use crate::reduction::Setting;
use crate::search::Search;
use crate::wells::Key;
use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Interval;
use orthant_numeric::quadrature::LineSampler;
use orthant_numeric::univariate::horner;

/// The share of the mass that the orthants never drawn should hold.
const WANTED_LEFT_OUT: f64 = 1e-12;
/// With more left out, the violating orthants matter, and tables cannot draw those.
const MOST_LEFT_OUT_BY_TABLES: f64 = 1e-4;
/// What a count of a long chain takes for each variable and each clause.
const COUNT_BYTES_PER_PART: usize = 1_000;
/// Below this, one draw would take seconds.
const LEAST_ACCEPTANCE: f64 = 1e-7;
/// The test of a point multiplies α, and the coefficients of a well, in `f64`.
const LARGEST_ALPHA: f64 = 1e150;
const LARGEST_COEFFICIENT: f64 = 1e250;

pub(super) struct Rejection<'a> {
    pub mixture: Mixture<'a>,
    plain: LineSampler,
    /// For each well of the mixture, its sampler, and its energy less that of the plain well.
    wells: Vec<(LineSampler, Vec<f64>)>,
    clauses: Vec<[u32; 3]>,
    alpha: f64,
    /// The coefficients in u of the factor of a true literal, and of a false one.
    factors: [Vec<f64>; 2],
    pub variables: usize,
    pub total_variation: f64,
}

/// A literal's factor, as its value at the orthant's vertex and the rest. Kept apart, they lose no
/// digits when the vertex's part cancels against the envelope.
#[derive(Clone, Copy)]
struct Factor {
    vertex: f64,
    rest: f64,
}

impl Factor {
    fn at(coefficients: &[f64], u: f64) -> Self {
        Self { vertex: coefficients[0], rest: u * horner(&coefficients[1..], u) }
    }

    fn times(self, other: Self) -> Self {
        let rest = self.rest * (other.vertex + other.rest) + self.vertex * other.rest;
        Self { vertex: self.vertex * other.vertex, rest }
    }
}

/// The orthants to draw from, if enough of the points in them would be kept.
pub(super) fn mixture<'a>(
    search: &'a mut Search,
    setting: &Setting,
    budget: &Budget,
) -> Result<Mixture<'a>, SampleError> {
    if *setting.alpha() > LARGEST_ALPHA {
        return Err(SampleError::OutOfRange);
    }
    let mixture = match without_a_count(search.formula(), setting, budget)? {
        Some(mixture) => mixture,
        None => Mixture::new(search, setting, WANTED_LEFT_OUT, budget)?,
    };
    if mixture.acceptance.lo() < LEAST_ACCEPTANCE {
        return Err(SampleError::WideWells);
    }
    Ok(mixture)
}

/// The models from tables, if those are enough and a count would not fit in memory. A count is
/// preferred, since it has no rounding.
fn without_a_count<'a>(
    formula: &Formula,
    setting: &Setting,
    budget: &Budget,
) -> Result<Option<Mixture<'a>>, Limit> {
    let size = formula.variables() + formula.clauses().len();
    if budget.check_memory(COUNT_BYTES_PER_PART * size).is_ok() {
        return Ok(None);
    }
    let Ok(Some(buckets)) = buckets(formula.variables(), formula.clauses(), budget) else {
        return Ok(None);
    };
    let mixture = Mixture::of_models(formula, buckets, setting, budget)?;
    Ok(mixture.filter(|mixture| mixture.left_out.hi() <= MOST_LEFT_OUT_BY_TABLES))
}

impl<'a> Rejection<'a> {
    pub fn new(
        search: &'a mut Search,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<Self, SampleError> {
        let formula = search.formula();
        let mixture = mixture(search, setting, budget)?;
        let reduction = setting.reduction();
        let plain = Key::plain(setting.beta());
        let well = |key: &Key| {
            let change = (&key.energy_above_base(reduction) - &plain.energy_above_base(reduction))
                .to_floats();
            if change.iter().any(|c| c.abs() > LARGEST_COEFFICIENT) {
                return Err(SampleError::OutOfRange);
            }
            Ok((key.sampler(reduction)?, change))
        };
        let wells: Vec<_> = mixture.wells.par_iter().map(well).collect::<Result<_, _>>()?;
        let plain = plain.sampler(reduction)?;

        // What the wells leave out of the envelope may all have been kept.
        let worst = wells
            .iter()
            .map(|(well, _)| well.total_variation())
            .fold(plain.total_variation(), f64::max);
        let tails = Interval::point(worst) * Interval::from(formula.variables() as u64)
            / mixture.acceptance;
        Ok(Self {
            total_variation: (mixture.left_out + tails).hi(),
            mixture,
            plain,
            wells,
            clauses: padded_clauses(formula),
            alpha: Interval::from(setting.alpha()).mid(),
            factors: [reduction.centred().near.to_floats(), reduction.centred().far.to_floats()],
            variables: formula.variables(),
        })
    }

    /// Fills `draws` with whole draws, one after another.
    pub fn fill(
        &self,
        random: &mut impl Rng,
        draws: &mut [f64],
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut signs = vec![false; self.variables];
        let mut factors = vec![Factor { vertex: 1.0, rest: 0.0 }; 2 * self.variables + 1];
        let mut meter = budget.meter();
        for point in draws.chunks_exact_mut(self.variables.max(1)) {
            loop {
                meter.spend(1 + (self.variables + self.clauses.len()) as u64 / 8)?;
                let component = self.mixture.draw(random, &mut signs);
                let in_the_wells = self.draw_offsets(random, component, point);
                for (variable, (x, &sign)) in point.iter_mut().zip(&signs).enumerate() {
                    let holds = Var::new(variable).lit(sign);
                    factors[holds.index()] = Factor::at(&self.factors[0], *x);
                    factors[(!holds).index()] = Factor::at(&self.factors[1], *x);
                    *x = (1.0 + *x) * f64::from(2 * i8::from(sign) - 1);
                }
                let above_envelope =
                    component.excess + self.energy_above_vertex(&factors) - in_the_wells;
                if random.sample::<f64, _>(Exp1) >= above_envelope {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Draws each u = |x| − 1, and returns the energy that the envelope's wells add to the plain ones.
    fn draw_offsets(
        &self,
        random: &mut impl Rng,
        component: &Component,
        offsets: &mut [f64],
    ) -> f64 {
        offsets.fill_with(|| self.plain.draw(random));
        let redraw = |&(variable, place): &(Var, usize)| {
            let (well, change) = &self.wells[place];
            let u = well.draw(random);
            offsets[variable.index()] = u;
            horner(change, u)
        };
        component.wells.iter().map(redraw).sum()
    }

    /// αH less its value at the vertex.
    fn energy_above_vertex(&self, factors: &[Factor]) -> f64 {
        let rest = |clause: &[u32; 3]| {
            let [a, b, c] = clause.map(|literal| factors[literal as usize]);
            a.times(b.times(c)).rest
        };
        self.alpha * self.clauses.iter().map(rest).sum::<f64>()
    }
}
