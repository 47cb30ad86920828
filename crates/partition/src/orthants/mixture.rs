//! Draws an orthant with probability proportional to the mass of its envelope.

use std::collections::BTreeMap;

use malachite::base::num::logic::traits::SignificantBits;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};

use super::inventory::Inventory;
use super::listing::narrow;
use super::masses::Terms;
use super::shape::{Shape, Signature, loads};
use super::uniform::UniformModels;
use super::weights::{Envelope, Weights};
use crate::reduction::Setting;
use crate::search::{Census, Group, Search};
use crate::wells::Key;
use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::elimination::Bucket;
use orthant_numeric::number::{Enclosure, Interval, Natural, log_space};

/// The envelope of a group of orthants.
pub(crate) struct Component {
    /// αH at the vertex, less the constant in the envelope's energy.
    pub excess: f64,
    /// The variables of the violated clauses, each with its place in [`Mixture::wells`].
    pub wells: Vec<(Var, usize)>,
}

enum Orthants<'a> {
    /// Those that the search has listed.
    Listed { census: &'a Census, groups: Vec<(&'a Group, Component)>, choice: WeightedIndex<f64> },
    /// Those of the models, which all have the plain envelope.
    Models(UniformModels, Component),
}

/// The orthants that hold nearly all the mass, as a mixture of envelopes.
pub(crate) struct Mixture<'a> {
    orthants: Orthants<'a>,
    /// The distinct wells of the variables in violated clauses.
    pub wells: Vec<Key>,
    /// Its upper end bounds the total variation that unlisted orthants and rounded weights cause.
    pub left_out: Interval,
    /// The chance that a draw from the envelopes survives rejection.
    pub acceptance: Interval,
    /// log(Z/Iⁿ).
    pub log_total: Enclosure,
}

impl<'a> Mixture<'a> {
    /// Searches until at most `wanted_left_out` of Z is unlisted, or the budget ends. It is an error
    /// if it ends before any orthant is listed.
    pub fn new(
        search: &'a mut Search,
        setting: &Setting,
        wanted_left_out: f64,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let left_out = |terms: &Terms| -> Interval {
            terms.unlisted.iter().map(|rest| log_space::ratio(&rest.log, &terms.masses.total)).sum()
        };
        let is_enough = |terms: &Terms| left_out(terms).hi() <= wanted_left_out;
        let negligible = wanted_left_out * f64::EPSILON;
        let (terms, stopped) = narrow(search, setting, negligible, is_enough, &mut budget.meter())?;
        let inventory = Inventory::of(search);
        let envelopes: Vec<_> = terms.listed.iter().map(|term| term.log.upper()).collect();
        let proposed = log_space::sum(&envelopes).ok_or(stopped.unwrap_or(Limit::Steps))?;

        let mut groups = Vec::new();
        let mut shares = Vec::new();
        let mut wells = Vec::new();
        let mut places = BTreeMap::new();
        for (class, term) in inventory.classes.iter().zip(&terms.listed) {
            let envelope = &term.envelope;
            let at_vertex = Envelope {
                level: setting.reduction().centred().far.coefficient(0),
                ..envelope.clone()
            };
            let [vertex, floor] = [&at_vertex, envelope].map(|e| e.floor(class.signature.widths()));
            let excess = Interval::from(&(setting.alpha() * (vertex - floor))).mid();
            let each = term.log.upper() - &class.log_count;
            for &group in &class.groups {
                let place = |(var, load)| {
                    let place =
                        places.entry(envelope.well(load, setting)).or_insert_with_key(|key| {
                            wells.push(key.clone());
                            wells.len() - 1
                        });
                    (var, *place)
                };
                let wells = loads(&group.violated).into_iter().map(place).collect();
                groups.push((group, Component { excess, wells }));
                shares.push(log_space::ratio(
                    &(&each + log_space::of_count(&group.count)),
                    &proposed,
                ));
            }
        }

        let listed = log_space::sum(terms.listed.iter().map(|term| &term.log));
        let acceptance = log_space::ratio(&listed.expect("one is listed"), &proposed);
        // Rejection magnifies the errors of the shares, and of the running sums that choose by them.
        let rounding = |share: &Interval| Interval::point(4.0 * (share.width() + f64::EPSILON));
        let misweighted = shares.iter().map(rounding).sum::<Interval>() / acceptance;
        let choice = WeightedIndex::new(shares.iter().map(|share| share.mid()));
        let choice = choice.map_err(|_| Limit::Steps)?;
        Ok(Self {
            orthants: Orthants::Listed { census: inventory.census, groups, choice },
            wells,
            left_out: (left_out(&terms) + misweighted).abs().min(Interval::ONE),
            acceptance,
            log_total: terms.masses.total,
        })
    }

    /// The models alone, without a search, if there are any and no clause is empty. `buckets`
    /// eliminate the variables of `formula`, with its clauses as the terms.
    pub fn of_models(
        formula: &Formula,
        buckets: Vec<Bucket>,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let mut weights = Weights::new(Shape::of(formula), setting)?;
        if weights.shape.empty_clauses() > 0 {
            return Ok(None);
        }
        let Some(models) = UniformModels::new(formula, buckets, budget)? else { return Ok(None) };
        // Z is at least the mass of one model, and no orthant has more than 1.
        let all = log_space::power_of_two(formula.variables());
        let each = weights.of(&Signature::default())?.log;
        let log_total = log_space::between(&each, &all);
        let violating = weights.log_violating()?.map(|log| log + all);
        let violating: Interval = violating.iter().map(|log| log_space::ratio(log, &each)).sum();
        let acceptance = each.to_interval().exp();
        Ok(Some(Self {
            left_out: (violating + models.total_variation() / acceptance).min(Interval::ONE),
            orthants: Orthants::Models(models, Component { excess: 0.0, wells: Vec::new() }),
            wells: Vec::new(),
            acceptance,
            log_total,
        }))
    }

    /// Writes an orthant's n signs, with true for +, and returns its envelope.
    pub fn draw(&self, random: &mut impl Rng, signs: &mut [bool]) -> &Component {
        match &self.orthants {
            Orthants::Listed { census, groups, choice } => {
                let (group, component) = &groups[choice.sample(random)];
                census.write_assignment(group, below(&group.count, random), signs);
                component
            }
            Orthants::Models(models, component) => {
                models.draw(random, signs);
                component
            }
        }
    }
}

/// A uniform integer from zero up to `count`, which is left out.
fn below(count: &Natural, random: &mut impl Rng) -> Natural {
    if let Ok(count) = u64::try_from(count) {
        return random.random_range(0..count).into();
    }
    let limbs = count.limb_count();
    let spare_bits = 64 * limbs - count.significant_bits();
    let candidate = || {
        Natural::from_owned_limbs_asc((0..limbs).map(|_| random.random()).collect()) >> spare_bits
    };
    std::iter::repeat_with(candidate).find(|drawn| drawn < count).expect("the draws are endless")
}
