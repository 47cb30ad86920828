//! The masses of the satisfying and the violating orthants.

use super::biased;
use super::inventory::Inventory;
use super::shape::Signature;
use super::weighted::WeightedCount;
use super::weights::{Weight, Weights};
use crate::reduction::{Reduction, Setting};
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::Limit;
use orthant_numeric::number::log_space::{
    self, BITS, at_most, between, exact, power_of_two, widened,
};
use orthant_numeric::number::{Enclosure, Float, Interval};

/// An earlier bound replaces a later one if it is better by this much, which is more than rounding.
const REAL_GAIN: f64 = 1e-9;

/// Logarithms of masses, in units of Iⁿ. `None` is exactly zero.
#[derive(Clone)]
pub struct Masses {
    /// n.
    pub variables: usize,
    /// The reduction.
    pub reduction: Reduction,
    /// α.
    pub alpha: Enclosure,
    /// β.
    pub beta: Enclosure,
    /// log I.
    pub log_well: Enclosure,
    /// The orthants of the models.
    pub satisfying: Option<Enclosure>,
    /// All other orthants.
    pub violating: Option<Enclosure>,
    /// The violating orthants, weighted by |xᵢ| for any i. Only the upper end is of use.
    pub reach: Option<Enclosure>,
    /// Z.
    pub total: Enclosure,
}

/// The sum over orthants in one setting, term by term.
pub struct Terms {
    /// The bounds on single orthants.
    pub weights: Weights,
    /// The mass of each class of the inventory.
    pub(super) listed: Vec<Weight>,
    /// The mass of all other orthants.
    pub(super) unlisted: Option<Weight>,
    /// The sums of the terms.
    pub masses: Masses,
    /// What log(Z/Iⁿ) cannot exceed if there is no model. For the paper's reduction it is A_unsat.
    pub most_if_unsatisfiable: Enclosure,
}

impl Terms {
    /// Bounds each class of `inventory`, and all the unlisted orthants together.
    pub fn new(inventory: &Inventory, setting: impl Into<Setting>) -> Result<Self, Limit> {
        let Inventory { shape, census, classes } = inventory;
        let mut weights = Weights::new(*shape, setting)?;
        let all = power_of_two(shape.variables);
        let can_have_models = shape.empty_clauses() == 0;

        let mut listed = Vec::new();
        let mut satisfying = Vec::new();
        let mut violating = Vec::new();
        for class in classes {
            listed.push(weights.of(&class.signature)?.times(&class.log_count));
            let is_model = can_have_models && class.signature.clauses.is_empty();
            if is_model { &mut satisfying } else { &mut violating }.extend(listed.last().cloned());
        }

        let mut unlisted = None;
        if let Some(cost) = census.unlisted_cost {
            let mut rest = weights.costing(cost)?.times(&all);
            // An unlisted witness shows that the rest is not empty.
            if let Some(witness) = census.witness.as_ref().filter(|witness| witness.cost >= cost) {
                let each = weights.of(&Signature::of(&witness.violated))?.log;
                rest.log = between(&(each + power_of_two(witness.free.len())), &rest.log);
            }
            if cost == 0 && can_have_models {
                // Nothing is listed, so any orthant may be of either kind.
                let log = census.model().map_or_else(|| at_most(&all), |_| rest.log.clone());
                satisfying.push(Weight { log, ..rest.clone() });
                violating.extend(weights.violating()?.map(|weight| weight.times(&all)));
            } else {
                violating.push(rest.clone());
            }
            unlisted = Some(rest);
        }

        let mut masses = Masses::new(&weights, sum(satisfying.iter()), &violating);
        let total = sum(listed.iter().chain(&unlisted)).expect("there is an orthant");
        masses.total = common(&total, &(weights.average() + &all));
        let mut each_violating = -&weights.alpha;
        if !masses.reduction.is_paper() {
            each_violating = weights.log_violating()?.map_or(each_violating, |log| log.upper());
        }
        Ok(Self { weights, listed, unlisted, masses, most_if_unsatisfiable: all + each_violating })
    }

    /// Bounds the unlisted orthants by a `count` that was made for this `inventory`.
    pub fn narrow_by_count(
        &mut self,
        inventory: &Inventory,
        count: &WeightedCount,
    ) -> Result<(), Limit> {
        if let Some(unlisted) = count.log_unlisted(inventory, &self.weights.of_clauses()?) {
            // The models are the first class.
            let listed = self.listed[1..].iter().map(|term| &term.log);
            let violating = log_space::sum(listed.chain([&unlisted]));
            self.masses.narrow_violating(&violating.expect("there is a term"));
        }
        Ok(())
    }

    /// Raises the lower bound on Z by signs that lean toward a `model` of the `formula`.
    pub fn raise_by_biased_signs(&mut self, formula: &Formula, model: &Assignment) {
        let Masses { total, .. } = &mut self.masses;
        *total = between(&total.max(&biased::log_total(formula, model, &self.weights)), total);
    }

    /// About the logarithm of [`Self::unlisted_share`], if there are orthants of both kinds.
    pub(super) fn log_unlisted_excess(&self) -> Option<f64> {
        Some((self.unlisted.as_ref()?.log.upper() - sum(self.listed.iter())?.upper()).approximate())
    }

    /// How much the unlisted orthants can add to the upper bound of the listed ones, as a factor.
    pub(super) fn unlisted_share(&self) -> f64 {
        match (&self.unlisted, sum(self.listed.iter())) {
            (None, _) => 0.0,
            (_, None) => f64::INFINITY,
            (Some(rest), Some(listed)) => log_space::ratio(&rest.log, &listed.upper()).hi(),
        }
    }
}

fn sum<'a>(terms: impl Iterator<Item = &'a Weight> + Clone) -> Option<Enclosure> {
    log_space::sum(terms.map(|term| &term.log))
}

fn common(a: &Enclosure, b: &Enclosure) -> Enclosure {
    a.intersect(b).expect("two bounds on one mass overlap")
}

impl Masses {
    /// From the mass of the models, and the terms of all other orthants. There is one or the other.
    pub(super) fn new(
        weights: &Weights,
        satisfying: Option<Enclosure>,
        violating: &[Weight],
    ) -> Self {
        // E|x| ≤ 1 + spread ≤ exp(spread).
        let stretched = |term: &Weight| at_most(&(&term.log + widened(term.spread)));
        let reach = log_space::sum(&violating.iter().map(stretched).collect::<Vec<_>>());
        let violating = sum(violating.iter());
        Self {
            variables: weights.shape.variables,
            reduction: weights.setting.reduction().clone(),
            alpha: weights.alpha.clone(),
            beta: Enclosure::rational(weights.setting.beta(), BITS),
            log_well: weights.plain.log_mass().clone(),
            total: log_space::sum(satisfying.iter().chain(&violating))
                .expect("there is an orthant"),
            satisfying,
            violating,
            reach,
        }
    }

    /// Takes in the bounds on Z from an `earlier` stage of the same search.
    pub(super) fn keep_the_best_of(&mut self, earlier: &Self) {
        let loosened = &earlier.total + widened(Interval::ZERO.widen(REAL_GAIN));
        self.total = common(&self.total, &loosened);
    }

    /// log Z, with room for the checker's different rounding.
    pub fn log_z(&self) -> Enclosure {
        let scale = &self.log_well * exact(self.variables);
        let room = |end: Enclosure| -> Float { (exact(1) + scale.abs() + end.abs()).hi() >> 64u8 };
        &scale
            + &self.total
            + Enclosure::new(-room(self.total.lower()), room(self.total.upper()), BITS)
    }

    /// Takes in another enclosure of log Z.
    pub fn narrow_log_z(&mut self, log_z: &Enclosure) {
        self.total = common(&self.total, &(log_z - &self.log_well * exact(self.variables)));
        let share = |log| log_space::ratio(log, &self.total);
        let others: Interval = self.violating.iter().map(share).sum();
        let own = log_space::of((Interval::ONE - others).max(Interval::ZERO)) + &self.total;
        self.satisfying = self.satisfying.as_ref().map(|known| common(known, &own));
    }

    /// Takes in another enclosure of the violating orthants' mass.
    fn narrow_violating(&mut self, log: &Enclosure) {
        self.violating = self.violating.as_ref().map(|known| common(known, log));
        self.narrow_total();
    }

    fn narrow_total(&mut self) {
        let total = log_space::sum(self.satisfying.iter().chain(&self.violating));
        self.total = common(&self.total, &total.expect("there is an orthant"));
    }

    /// Takes in another enclosure of the satisfying orthants' mass.
    pub(super) fn narrow_satisfying(&mut self, log: &Enclosure) {
        self.satisfying = self.satisfying.as_ref().map(|known| common(known, log));
        self.narrow_total();
    }

    /// Bounds for every α and β from these up to those of `stiffer`.
    ///
    /// The density falls at every point as α or β grows. So does I, which is the unit here.
    pub fn up_to(&self, stiffer: &Self) -> Self {
        let shift = self.unit_over(stiffer);
        let over = |high: &Enclosure, low: &Enclosure| between(&(low - &shift), &(high + &shift));
        let both = |high: &Option<_>, low: &Option<_>| Some(over(high.as_ref()?, low.as_ref()?));
        Self {
            variables: self.variables,
            reduction: self.reduction.clone(),
            alpha: self.alpha.hull(&stiffer.alpha),
            beta: self.beta.hull(&stiffer.beta),
            log_well: self.log_well.hull(&stiffer.log_well),
            satisfying: both(&self.satisfying, &stiffer.satisfying),
            violating: both(&self.violating, &stiffer.violating),
            reach: both(&self.reach, &stiffer.reach),
            total: over(&self.total, &stiffer.total),
        }
    }

    /// The logarithm of this Iⁿ over that of `stiffer`.
    pub(super) fn unit_over(&self, stiffer: &Self) -> Enclosure {
        ((&self.log_well - &stiffer.log_well) * exact(self.variables)).max(&widened(Interval::ZERO))
    }
}
