//! The masses of the satisfying and the violating orthants.

use super::inventory::Inventory;
use super::weights::{Signature, Weight, Weights};
use crate::reduction::Parameters;
use orthant_numeric::budget::Limit;
use orthant_numeric::number::log_space::{
    self, BITS, at_most, between, exact, power_of_two, widened,
};
use orthant_numeric::number::{Enclosure, Float, Interval};

/// Logarithms of masses, in units of Iⁿ. `None` is exactly zero.
#[derive(Clone)]
pub struct Masses {
    pub variables: usize,
    pub alpha: Enclosure,
    pub beta: Enclosure,
    /// log I.
    pub log_well: Enclosure,
    pub satisfying: Option<Enclosure>,
    pub violating: Option<Enclosure>,
    /// The violating orthants, weighted by |xᵢ| for any i. Only the upper end is of use.
    pub reach: Option<Enclosure>,
    pub total: Enclosure,
}

/// The sum over orthants at one α and β, term by term.
pub struct Terms {
    pub weights: Weights,
    /// The mass of each class of the inventory.
    pub listed: Vec<Weight>,
    /// The mass of all other orthants.
    pub unlisted: Option<Weight>,
    pub masses: Masses,
}

impl Terms {
    pub fn new(inventory: &Inventory, parameters: &Parameters) -> Result<Self, Limit> {
        let Inventory { shape, census, classes } = inventory;
        let mut weights = Weights::new(*shape, parameters)?;
        let all = power_of_two(shape.variables);
        let times =
            |weight: Weight, count: &Enclosure| Weight { log: weight.log + count, ..weight };

        let mut listed = Vec::new();
        let (mut satisfying, mut violating) = (Vec::new(), Vec::new());
        for class in classes {
            listed.push(times(weights.of(&class.signature)?, &class.log_count));
            let is_model = class.signature.clauses.is_empty() && shape.widths[0] == 0;
            if is_model { &mut satisfying } else { &mut violating }.extend(listed.last().cloned());
        }

        let mut unlisted = None;
        if let Some(cost) = census.unlisted_cost {
            let mut rest = times(weights.costing(cost)?, &all);
            if let Some(witness) = census.witness.as_ref().filter(|witness| witness.cost >= cost) {
                let each = weights.of(&Signature::of(&witness.violated))?.log;
                rest.log = between(&(each + power_of_two(witness.free.len())), &rest.log);
            }
            if cost > 0 || shape.widths[0] > 0 {
                violating.push(rest.clone());
            } else {
                let log = census.model().map_or_else(|| at_most(&all), |_| rest.log.clone());
                satisfying.push(Weight { log, ..rest });
                violating.extend(weights.violating()?.map(|weight| times(weight, &all)));
            }
            unlisted = Some(rest);
        }

        // E|x| ≤ 1 + spread ≤ exp(spread).
        let stretched = |term: &Weight| at_most(&(&term.log + widened(term.spread)));
        let total = sum(listed.iter().chain(&unlisted)).expect("there is an orthant");
        let masses = Masses {
            variables: shape.variables,
            alpha: weights.alpha.clone(),
            beta: Enclosure::rational(&parameters.beta, BITS),
            log_well: weights.plain.log_mass().clone(),
            satisfying: sum(satisfying.iter()),
            reach: log_space::sum(&violating.iter().map(stretched).collect::<Vec<_>>()),
            violating: sum(violating.iter()),
            total: common(&total, &(weights.average() + all)),
        };
        Ok(Self { weights, listed, unlisted, masses })
    }

    /// How much the unlisted orthants can add to the upper bound of the listed ones, as a factor.
    pub fn unlisted_share(&self) -> f64 {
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

    /// Takes in another enclosure of the satisfying orthants' mass.
    pub(super) fn narrow_satisfying(&mut self, log: &Enclosure) {
        self.satisfying = self.satisfying.as_ref().map(|known| common(known, log));
        let total = log_space::sum(self.satisfying.iter().chain(&self.violating));
        self.total = common(&self.total, &total.expect("there is an orthant"));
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
