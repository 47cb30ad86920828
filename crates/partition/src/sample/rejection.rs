//! Draws an orthant by the mass of an envelope, then a point under that envelope, and keeps the point
//! with the ratio of the density to the envelope. A rejected point starts again from the orthant.

use rand::{Rng, RngExt};
use rand_distr::Exp1;
use rayon::prelude::*;

use super::SampleError;
use crate::orthants::{self, Envelope};
use crate::reduction::Parameters;
use crate::search::Search;
use crate::variational::{WELL_STEPS, limit};
use orthant_cnf::{Lit, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, Rational};
use orthant_numeric::quadrature::{LineSampler, Well};

/// The share of the mass that the orthants never drawn should hold.
const WANTED_LEFT_OUT: f64 = 1e-12;
const LEAST_ACCEPTANCE: f64 = 1e-7;
const LARGEST_ALPHA: f64 = 1e150;

pub(super) struct Rejection<'a> {
    orthants: orthants::Sampler<'a>,
    plain: LineSampler,
    /// Each tilt, with its well.
    tilted: Vec<(f64, LineSampler)>,
    /// Indices of literals. A short clause is padded with the index 2n.
    clauses: Vec<[u32; 3]>,
    alpha: (Rational, f64),
    pub variables: usize,
    pub total_variation: f64,
}

/// A literal's (x ∓ 1)², as its value at the orthant's corner and the rest. Kept apart, they lose no
/// digits when the corner's part cancels against the envelope.
#[derive(Clone, Copy)]
struct Factor {
    corner: f64,
    rest: f64,
}

/// The orthants to draw from, if enough of the points in them would be kept.
pub(super) fn orthants<'a>(
    search: &'a mut Search,
    parameters: &Parameters,
    budget: &Budget,
) -> Result<orthants::Sampler<'a>, SampleError> {
    if parameters.alpha > LARGEST_ALPHA {
        return Err(SampleError::OutOfRange);
    }
    let orthants = orthants::Sampler::new(search, parameters, WANTED_LEFT_OUT, budget)?;
    if orthants.acceptance().lo() < LEAST_ACCEPTANCE {
        return Err(SampleError::WideWells);
    }
    Ok(orthants)
}

impl<'a> Rejection<'a> {
    pub fn new(
        search: &'a mut Search,
        parameters: &Parameters,
        budget: &Budget,
    ) -> Result<Self, SampleError> {
        let (formula, alpha) = (search.formula(), Interval::from(&parameters.alpha).mid());
        let (n, orthants) = (formula.variables(), orthants(search, parameters, budget)?);
        // The search may have used up the budget, and still have listed enough.
        let (well, budget) =
            (Well::new(&parameters.beta), &Budget::unlimited().with_steps(WELL_STEPS));
        let plain = well.sampler(budget).map_err(limit)?;
        let tilted = orthants.tilts().par_iter().map(|tilt| {
            let sampler = well.clone().tilted(tilt).sampler(budget).map_err(limit)?;
            Ok((Interval::from(tilt).mid(), sampler))
        });
        let tilted: Vec<_> = tilted.collect::<Result<_, Limit>>()?;

        // What the wells leave out of the envelope may all have been kept.
        let wells = tilted.iter().map(|(_, well)| well.total_variation());
        let worst = Interval::point(wells.fold(plain.total_variation(), f64::max));
        let tails = worst * Interval::from(n as u64) / orthants.acceptance();
        let total_variation = (orthants.left_out() + tails).hi();

        let index = |clause: &[_], i| clause.get(i).map_or(2 * n, |&lit| Lit::index(lit)) as u32;
        let clauses = formula.clauses().iter().map(|c| [0, 1, 2].map(|i| index(c, i))).collect();
        let alpha = (parameters.alpha.clone(), alpha);
        Ok(Self { orthants, plain, tilted, clauses, alpha, variables: n, total_variation })
    }

    /// Fills `draws` with whole draws, one after another.
    pub fn fill(
        &self,
        random: &mut impl Rng,
        draws: &mut [f64],
        budget: &Budget,
    ) -> Result<(), Limit> {
        let mut signs = vec![false; self.variables];
        let mut factors = vec![Factor { corner: 1.0, rest: 0.0 }; 2 * self.variables + 1];
        let mut meter = budget.meter();
        for point in draws.chunks_exact_mut(self.variables.max(1)) {
            loop {
                meter.spend(1 + self.clauses.len() as u64 / 8)?;
                let envelope = self.orthants.draw(random, &mut signs);
                let slope = self.draw_offsets(random, envelope, point);
                for (variable, (x, &sign)) in point.iter_mut().zip(&signs).enumerate() {
                    let (u, holds) = (*x, Var::new(variable).lit(sign));
                    factors[holds.index()] = Factor { corner: 0.0, rest: u * u };
                    factors[(!holds).index()] = Factor { corner: 4.0, rest: u * (4.0 + u) };
                    *x = (1.0 + u) * f64::from(2 * i8::from(sign) - 1);
                }
                if random.sample::<f64, _>(Exp1) >= self.energy_above(envelope, &factors) - slope {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Draws each u = |x| − 1, and returns the envelope's Σ s(u − u²/2).
    fn draw_offsets(&self, random: &mut impl Rng, envelope: &Envelope, offsets: &mut [f64]) -> f64 {
        offsets.fill_with(|| self.plain.draw(random));
        let tilt = |&(variable, tilt): &(Var, usize)| {
            let (s, well) = &self.tilted[tilt];
            let u = well.draw(random);
            offsets[variable.index()] = u;
            s * u * (1.0 - 0.5 * u)
        };
        envelope.tilted.iter().map(tilt).sum()
    }

    /// αH less the envelope's floor.
    fn energy_above(&self, envelope: &Envelope, factors: &[Factor]) -> f64 {
        let (mut cost, mut rest) = (0.0, 0.0);
        for clause in &self.clauses {
            let [a, b, c] = clause.map(|literal| factors[literal as usize]);
            let (corner, others) =
                (b.corner * c.corner, b.rest * (c.corner + c.rest) + b.corner * c.rest);
            cost += a.corner * corner;
            rest += a.rest * (corner + others) + a.corner * others;
        }
        let (exact_alpha, alpha) = &self.alpha;
        let at_corner = exact_alpha * Rational::from(cost as u64);
        match at_corner == envelope.floor {
            true => alpha * rest,
            false => alpha * rest + Interval::from(&(at_corner - &envelope.floor)).mid(),
        }
    }
}
