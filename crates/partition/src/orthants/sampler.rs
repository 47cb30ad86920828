//! Draws an orthant with probability proportional to the mass of its envelope.

use std::collections::BTreeMap;

use malachite::base::num::logic::traits::SignificantBits;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};

use super::inventory::Inventory;
use super::weights::loads;
use crate::reduction::Parameters;
use crate::search::{Census, Group, Search};
use orthant_cnf::Var;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, Natural, Rational, log_space};

/// A product of wells above the density: on its orthants, αH ≥ floor + Σ sᵢ(uᵢ − uᵢ²/2).
pub struct Envelope {
    /// The constant term.
    pub floor: Rational,
    /// The variables with a tilt, each with its place in [`Sampler::tilts`].
    pub tilted: Vec<(Var, usize)>,
}

/// The orthants that the search has listed, as a mixture of envelopes.
pub struct Sampler<'a> {
    census: &'a Census,
    groups: Vec<(&'a Group, Envelope)>,
    choice: WeightedIndex<f64>,
    tilts: Vec<Rational>,
    left_out: Interval,
    acceptance: Interval,
}

impl<'a> Sampler<'a> {
    /// Searches until at most `wanted_left_out` of Z is unlisted, or the budget ends. It is an error
    /// if it ends before any orthant is listed.
    pub fn new(
        search: &'a mut Search,
        parameters: &Parameters,
        wanted_left_out: f64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let left_out = |terms: &super::Terms| {
            let share = |rest: &super::Weight| log_space::ratio(&rest.log, &terms.masses.total);
            terms.unlisted.iter().map(share).sum::<Interval>()
        };
        let is_enough = |terms: &super::Terms| left_out(terms).hi() <= wanted_left_out;
        let negligible = wanted_left_out * f64::EPSILON;
        let (terms, stopped) =
            super::narrow(search, parameters, negligible, is_enough, &mut budget.meter())?;
        let inventory = Inventory::of(search);
        let envelopes: Vec<_> = terms.listed.iter().map(|term| term.log.upper()).collect();
        let proposed = log_space::sum(&envelopes).ok_or(stopped.unwrap_or(Limit::Steps))?;

        let (mut groups, mut shares, mut tilts) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (class, term) in inventory.classes.iter().zip(&terms.listed) {
            let each = term.log.upper() - &class.log_count;
            let least = if term.is_tilted {
                class.signature.cost()
            } else {
                class.signature.clauses.len() as u64
            };
            let floor =
                &parameters.alpha * Rational::from(least + inventory.shape.widths[0] as u64);
            for &group in &class.groups {
                let loads = loads(&group.violated).into_iter().filter(|_| term.is_tilted);
                let place = |(var, load)| {
                    let next = tilts.len();
                    (var, *tilts.entry(load).or_insert(next))
                };
                groups.push((
                    group,
                    Envelope { floor: floor.clone(), tilted: loads.map(place).collect() },
                ));
                shares.push(log_space::ratio(
                    &(&each + log_space::of_count(&group.count)),
                    &proposed,
                ));
            }
        }
        let mut loads: Vec<_> = tilts.into_iter().collect();
        loads.sort_unstable_by_key(|&(_, place)| place);

        let listed = log_space::sum(terms.listed.iter().map(|term| &term.log));
        let acceptance = log_space::ratio(&listed.expect("one is listed"), &proposed);
        // Rejection magnifies the errors of the shares, and of the running sums that choose by them.
        let rounding = |share: &Interval| Interval::point(4.0 * (share.width() + f64::EPSILON));
        let misweighted = shares.iter().map(rounding).sum::<Interval>() / acceptance;
        Ok(Self {
            census: inventory.census,
            groups,
            choice: WeightedIndex::new(shares.iter().map(|share| share.mid()))
                .map_err(|_| Limit::Steps)?,
            tilts: loads
                .iter()
                .map(|&(load, _)| &parameters.alpha * Rational::from(load))
                .collect(),
            left_out: (left_out(&terms) + misweighted).abs().min(Interval::ONE),
            acceptance,
        })
    }

    /// Its upper end bounds the total variation that unlisted orthants and rounded weights cause.
    pub fn left_out(&self) -> Interval {
        self.left_out
    }

    /// The chance that a draw from the envelopes survives rejection.
    pub fn acceptance(&self) -> Interval {
        self.acceptance
    }

    /// The distinct tilts s of the envelopes.
    pub fn tilts(&self) -> &[Rational] {
        &self.tilts
    }

    /// Writes an orthant's n signs, with true for +, and returns its envelope.
    pub fn draw(&self, random: &mut impl Rng, signs: &mut [bool]) -> &Envelope {
        let (group, envelope) = &self.groups[self.choice.sample(random)];
        self.census.write_assignment(group, below(&group.count, random), signs);
        envelope
    }
}

/// A uniform integer from zero up to `count`, which is left out.
fn below(count: &Natural, random: &mut impl Rng) -> Natural {
    if let Ok(count) = u64::try_from(count) {
        return random.random_range(0..count).into();
    }
    let (bits, limbs) = (count.significant_bits(), count.limb_count());
    let candidate = || {
        let limbs_drawn = (0..limbs).map(|_| random.random()).collect();
        Natural::from_owned_limbs_asc(limbs_drawn) >> (64 * limbs - bits)
    };
    std::iter::repeat_with(candidate).find(|drawn| drawn < count).expect("the draws are endless")
}
