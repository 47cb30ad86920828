//! Bounds on W(v) = E exp(−αH(v∘t)), the mass of an orthant in units of Iⁿ.
//!
//! Each upper bound is the mass of an *envelope*: a constant times a product of wells, which lies
//! above the density on the whole orthant. Lower bounds come from Jensen's inequality.
//! `docs/partition.md` has the proofs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use malachite::base::num::arithmetic::traits::Pow;

use super::shape::{Shape, Signature};
use crate::reduction::{Floor, Setting};
use crate::search::{Cost, cost_of};
use crate::wells::{Key, Moments};
use orthant_checker::certificate::orthants as format;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::log_space::{BITS, at_most, between, exact};
use orthant_numeric::number::{Enclosure, Interval, Rational};

/// The shares of a well's depth that violated clauses may take, in units of 2⁻¹². They are few,
/// since each needs an integral of its own.
const SHARES: [u32; 7] = [1, 16, 128, 512, 2048, 3072, 3968];

/// An upper bound on the density in an orthant.
///
/// It is exp(−α Σ levelᵏ), over the violated clauses of width k, times one well for each variable.
#[derive(Clone)]
pub(super) struct Envelope {
    pub level: Rational,
    pub wells: Wells,
}

/// The wells of the variables in violated clauses. All others keep the plain one.
#[derive(Clone)]
pub(super) enum Wells {
    /// The level is the least value of φ(−t).
    Plain,
    /// For the paper's reduction, at level 4: (1 + u/2)² ≥ exp(u − u²/2) for u ≥ −1, so a violated
    /// clause has H ≥ 4ᵏ(1 + Σ(uᵢ − uᵢ²/2)). Each variable is tilted by α times its load.
    Tilted,
    /// The level is that of a [`Floor`], which is paid for by lowering β to this.
    Softened(Rational),
}

impl Envelope {
    /// Σ levelᵏ over these widths k.
    pub fn floor(&self, widths: impl Iterator<Item = usize>) -> Rational {
        widths.map(|width| (&self.level).pow(width as u64)).sum()
    }

    /// The well of a variable with this load.
    pub fn well(&self, load: Cost, setting: &Setting) -> Key {
        let plain = Key::plain(setting.beta());
        match &self.wells {
            Wells::Plain => plain,
            Wells::Tilted => Key { tilt: setting.alpha() * Rational::from(load), ..plain },
            Wells::Softened(beta) => Key::plain(beta),
        }
    }
}

/// Bounds on log W. The upper end is the mass of the envelope.
#[derive(Clone)]
pub(super) struct Weight {
    pub log: Enclosure,
    /// At least √(E uᵢ²) under the envelope, for every i.
    pub spread: Interval,
    pub envelope: Envelope,
}

impl Weight {
    /// The lower of the two envelopes, and the higher of the two lower bounds.
    fn best(self, other: Self) -> Self {
        let low = self.log.max(&other.log);
        let chosen = if other.log.hi() < self.log.hi() { other } else { self };
        Self { log: between(&low, &chosen.log), ..chosen }
    }

    /// The weight of exp(`log_count`) such orthants.
    pub fn times(self, log_count: &Enclosure) -> Self {
        Self { log: self.log + log_count, ..self }
    }
}

/// The bounds for one formula's shape and one setting.
pub struct Weights {
    /// The sizes of the formula.
    pub shape: Shape,
    pub(super) setting: Setting,
    /// α.
    pub alpha: Enclosure,
    pub(super) plain: Arc<Moments>,
    /// The wells and the floors used so far, which a certificate lists.
    wells: BTreeMap<Key, Arc<Moments>>,
    floors: BTreeSet<Floor>,
    /// By the number of violated clauses that share a variable.
    softenings: BTreeMap<u64, Option<Envelope>>,
}

impl Weights {
    /// Integrates the plain well. Others follow when a bound needs them.
    pub fn new(shape: Shape, setting: impl Into<Setting>) -> Result<Self, Limit> {
        let setting = setting.into();
        let plain = Moments::plain(&setting)?;
        Ok(Self {
            shape,
            alpha: Enclosure::rational(setting.alpha(), BITS),
            wells: [(Key::plain(setting.beta()), plain.clone())].into(),
            floors: BTreeSet::new(),
            softenings: BTreeMap::new(),
            plain,
            setting,
        })
    }

    /// What the bounds are for.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    fn well(&mut self, key: Key) -> Result<Arc<Moments>, Limit> {
        if let Some(known) = self.wells.get(&key) {
            return Ok(known.clone());
        }
        let well = Moments::of(self.setting.reduction(), key.clone())?;
        self.wells.insert(key, well.clone());
        Ok(well)
    }

    /// The envelopes worth trying where no variable has more than this `load`, or is in more than
    /// `overlap` violated clauses.
    fn envelopes(&mut self, load: Cost, overlap: u64) -> Vec<Envelope> {
        let reduction = self.setting.reduction().clone();
        let beta = self.setting.beta();
        let tilt = self.setting.alpha() * Rational::from(load);
        // A steeper tilt overturns the well. Its peak, near exp(s²/16β), must also stay within the
        // checker's range.
        let can_tilt = reduction.is_paper()
            && tilt <= (beta << 2u8) + Rational::from(64)
            && &tilt * &tilt <= (beta + Rational::from(1)) << 56u8;
        // A gentle tilt is all but exact, and leaves nothing to gain.
        let is_gentle = can_tilt && tilt <= beta >> 1u8;

        let level = if reduction.is_paper() {
            Rational::from(1)
        } else {
            self.floors.insert(reduction.floors().free().clone());
            reduction.floors().free().level.clone()
        };
        let mut envelopes = vec![Envelope { level, wells: Wells::Plain }];
        envelopes.extend(can_tilt.then(|| Envelope { level: 4.into(), wells: Wells::Tilted }));
        if overlap > 0 && !is_gentle {
            if !self.softenings.contains_key(&overlap) {
                let softening = self.softening(overlap);
                self.softenings.insert(overlap, softening);
            }
            envelopes.extend(self.softenings[&overlap].clone());
        }
        envelopes
    }

    /// The floor that seems best for `overlap` violated clauses on the same variables.
    fn softening(&mut self, overlap: u64) -> Option<Envelope> {
        let floors = self.setting.reduction().floors();
        let strength = self.setting.alpha() * Rational::from(overlap);
        let width = self.shape.proper_widths().last()? as i32;
        let option = |share: u32| {
            let taken = (self.setting.beta() * Rational::from(share)) >> 12u8;
            let offer = floors.within(&(&taken / &strength));
            // A Gaussian well that keeps the share q of its depth gains the factor 1/√q.
            let log_widening = -0.5 * (1.0 - f64::from(share) / 4096.0).ln();
            let cost = f64::from(width) * log_widening / Interval::from(&strength).hi();
            (offer.level.powi(width) - cost, offer, taken)
        };
        let (_, offer, taken) =
            SHARES.map(option).into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let floor = floors.prove(offer);
        (strength * floor.charge() <= taken).then(|| {
            self.floors.insert(floor.clone());
            let wells = Wells::Softened(self.setting.beta() - taken);
            Envelope { level: floor.level.clone(), wells }
        })
    }

    /// −α(h + the empty clauses).
    fn exponent(&self, h: Enclosure) -> Enclosure {
        -(&self.alpha * (h + exact(self.shape.empty_clauses())))
    }

    /// At least E Σ H over the satisfied clauses, if all variables have this well.
    pub(super) fn satisfied(&self, well: &Moments) -> Enclosure {
        self.shape.total(&well.near, &well.either())
    }

    /// An orthant that violates such a set of clauses.
    pub(super) fn of(&mut self, signature: &Signature) -> Result<Weight, Limit> {
        let load = signature.loads.last().copied().unwrap_or(0);
        let envelopes = self.envelopes(load, signature.overlap());
        best_of(envelopes.into_iter().map(|envelope| self.under(envelope, signature)))
    }

    fn under(&mut self, envelope: Envelope, signature: &Signature) -> Result<Weight, Limit> {
        let mut wells = BTreeMap::new();
        let mut log_mass = exact(0);
        for equal in signature.loads.chunk_by(PartialEq::eq) {
            let well = self.well(envelope.well(equal[0], &self.setting))?;
            if !matches!(envelope.wells, Wells::Plain) {
                log_mass =
                    log_mass + exact(equal.len()) * (well.log_mass() - self.plain.log_mass());
            }
            wells.insert(equal[0], well);
        }
        let upper = self.exponent(exact(envelope.floor(signature.widths()))) + &log_mass;
        let log = match envelope.wells {
            Wells::Plain => {
                let violated = signature.widths().map(|k| self.plain.far.pow(k as u64));
                between(
                    &self.exponent(violated.fold(self.satisfied(&self.plain), |a, b| a + b)),
                    &upper,
                )
            }
            Wells::Tilted => {
                between(&(self.exponent(self.tilted_mean(signature, &wells)) + log_mass), &upper)
            }
            Wells::Softened(_) => at_most(&upper),
        };
        let spread = wells.values().fold(self.plain.spread, |most, well| most.max(well.spread));
        Ok(Weight { log, spread, envelope })
    }

    /// At least the mean, under the tilted wells, of H less what the tilts have accounted for.
    fn tilted_mean(
        &self,
        signature: &Signature,
        wells: &BTreeMap<Cost, Arc<Moments>>,
    ) -> Enclosure {
        let most = |of: fn(&Moments) -> &Enclosure| {
            wells.values().fold(of(&self.plain).clone(), |most, well| most.max(of(well)))
        };
        // The satisfied clauses that hold a tilted variable are counted again, at the worst moments.
        let touched = (signature.loads.len() * self.shape.degree).min(self.shape.clauses());
        let mut mean = self.satisfied(&self.plain)
            + exact(touched) * most(|well| &well.near) * most(|well| &well.far).pow(2);
        for clause in &signature.clauses {
            mean = mean + clause.iter().fold(exact(1), |product, load| product * &wells[load].far);
        }
        signature.loads.iter().fold(mean, |mean, load| mean - exact(*load) * &wells[load].tilted_by)
    }

    /// Any orthant of at least this cost.
    ///
    /// Under tilts, shares of its clauses that cost exactly `cost` are kept, and otherwise the fewest
    /// clauses that it can have. The worst case is that they lie on the same three variables,
    /// because the logarithm of a well's mass is convex in its tilt and in its depth.
    pub(super) fn costing(&mut self, cost: Cost) -> Result<Weight, Limit> {
        let fewest = self.shape.fewest_costing(cost);
        let envelopes = self.envelopes(cost, fewest);
        best_of(envelopes.into_iter().map(|envelope| {
            let floor = if matches!(envelope.wells, Wells::Tilted) {
                Rational::from(cost)
            } else {
                let floors = self.shape.proper_widths().map(|k| envelope.floor([k].into_iter()));
                floors.min().unwrap_or_default() * Rational::from(fewest)
            };
            let well = self.well(envelope.well(cost, &self.setting))?;
            let mut upper = self.exponent(exact(floor));
            if !matches!(envelope.wells, Wells::Plain) {
                upper = upper + exact(3) * self.gain(&well);
            }
            Ok(Weight {
                log: at_most(&upper),
                spread: well.spread.max(self.plain.spread),
                envelope,
            })
        }))
    }

    /// For the widths 1, 2 and 3, the logarithm of a weight of at most 1, such that W is at most the
    /// product of the weights of the violated clauses that are not empty.
    ///
    /// One envelope serves for a variable all of whose clauses are violated. By convexity, each
    /// violated clause accounts for no more than its share of that well's gain.
    pub(super) fn of_clauses(&mut self) -> Result<[Enclosure; 3], Limit> {
        let widest = self.shape.proper_widths().last().unwrap_or(1);
        let degree = self.shape.degree.max(1) as u64;
        let load = degree * cost_of(widest);
        let mut best = [0; 3].map(exact);
        for envelope in self.envelopes(load, degree) {
            let well = self.well(envelope.well(load, &self.setting))?;
            let weights = [1, 2, 3].map(|width| {
                let share = match envelope.wells {
                    Wells::Plain => exact(0),
                    Wells::Tilted => exact(cost_of(width)) / exact(load),
                    Wells::Softened(_) => exact(1) / exact(degree),
                };
                let floor = &self.alpha * exact(envelope.floor([width].into_iter()));
                (exact(width) * share * self.gain(&well) - floor).upper()
            });
            let are_small = self.shape.proper_widths().all(|width| *weights[width - 1].hi() <= 0);
            if are_small && weights[widest - 1].hi() < best[widest - 1].hi() {
                best = weights;
            }
        }
        Ok(best)
    }

    /// The logarithm of a well's mass over I, or 0 if that is larger.
    fn gain(&self, well: &Moments) -> Enclosure {
        (well.log_mass() - self.plain.log_mass()).max(&exact(0))
    }

    /// Any orthant that violates a clause, if there can be one.
    pub(super) fn violating(&mut self) -> Result<Option<Weight>, Limit> {
        let cheapest = self.shape.proper_widths().next().map(cost_of);
        let least = if self.shape.empty_clauses() > 0 { Some(0) } else { cheapest };
        least.map(|cost| self.costing(cost)).transpose()
    }

    /// log W of any orthant that violates a clause, if there can be one. Its lower end is −∞.
    pub fn log_violating(&mut self) -> Result<Option<Enclosure>, Limit> {
        Ok(self.violating()?.map(|weight| weight.log))
    }

    /// The average orthant, by Jensen's inequality over the signs as well.
    pub(super) fn average(&self) -> Enclosure {
        let factor = (&self.plain.near + &self.plain.far) / exact(2);
        between(&self.exponent(self.shape.total(&factor, &factor)), &self.exponent(exact(0)))
    }

    /// The part of a satisfying orthant that is within `radius` of its vertex in every variable.
    pub fn ball(&mut self, radius: Rational) -> Result<Enclosure, Limit> {
        let well = self.well(Key { radius: Some(radius), ..Key::plain(self.setting.beta()) })?;
        let share = (well.log_mass() - self.plain.log_mass()) * exact(self.shape.variables);
        Ok(between(&(&share - &self.alpha * self.satisfied(&well)), &share))
    }

    /// −αm·a·max(1, a, b)², which log W reaches for every model of every formula with m clauses.
    pub fn least_if_satisfiable(&self) -> Enclosure {
        let others = self.plain.either().max(&exact(1)).pow(2);
        -(&self.alpha * exact(self.shape.clauses()) * &self.plain.near * others)
    }

    /// Adds to a certificate the wells and the floors that have been used, unless it has them.
    pub fn add_evidence(&self, statement: &mut format::Orthants) {
        for well in self.wells.values().map(|well| well.to_certificate()) {
            if !statement.wells.contains(&well) {
                statement.wells.push(well);
            }
        }
        for Floor { level, price } in &self.floors {
            let floor = format::Floor { level: level.to_string(), price: price.to_string() };
            if !statement.floors.contains(&floor) {
                statement.floors.push(floor);
            }
        }
    }
}

fn best_of(mut weights: impl Iterator<Item = Result<Weight, Limit>>) -> Result<Weight, Limit> {
    let plain = weights.next().expect("there is always the plain envelope")?;
    weights.try_fold(plain, |best, next| Ok(best.best(next?)))
}
