//! E xᵢ, from the masses on either side of xᵢ = 0.

use super::inventory::Inventory;
use super::masses::{Masses, Terms};
use orthant_numeric::number::log_space::{ratio, widened};
use orthant_numeric::number::{Enclosure, Interval};

/// Masses in units of the upper bound on Z.
pub struct Sides {
    masses: Masses,
    /// Where each variable is positive, and where it is negative.
    sides: Vec<[Interval; 2]>,
    /// The whole mass, weighted by |xᵢ − sign xᵢ| for any i.
    drift: Interval,
}

impl Sides {
    pub fn new(inventory: &Inventory, terms: &Terms) -> Self {
        let scaled = |log: &Enclosure| ratio(log, &terms.masses.total.upper());
        let terms_with_rest = terms.listed.iter().chain(&terms.unlisted);
        let drift = terms_with_rest.map(|term| scaled(&term.log) * term.spread).sum();
        let rest = terms.unlisted.iter().map(|rest| scaled(&rest.log)).sum::<Interval>();
        let mut sides = vec![[rest.hull(Interval::ZERO); 2]; inventory.shape.variables];
        for (class, term) in inventory.classes.iter().zip(&terms.listed) {
            let mass = scaled(&term.log);
            for (sides, shares) in sides.iter_mut().zip(inventory.shares(class)) {
                *sides = [0, 1].map(|side| sides[side] + mass * shares[side]);
            }
        }
        Self { masses: terms.masses.clone(), sides, drift }
    }

    /// Bounds for every α and β from these up to those of `stiffer`, as in [`Masses::up_to`].
    pub fn up_to(&self, stiffer: &Self) -> Self {
        let masses = self.masses.up_to(&stiffer.masses);
        let shift = self.masses.unit_over(&stiffer.masses);
        let raised = ratio(&(self.masses.total.upper() + &shift), &masses.total.upper());
        let lowered = ratio(&(stiffer.masses.total.upper() - &shift), &masses.total.upper());
        let over = |high: Interval, low: Interval| (high * raised).hull(low * lowered);
        let pairs = self.sides.iter().zip(&stiffer.sides);
        let sides =
            pairs.map(|(high, low)| [0, 1].map(|side| over(high[side], low[side]))).collect();
        Self { masses, sides, drift: over(self.drift, stiffer.drift) }
    }

    /// Each E xᵢ. An end may be infinite.
    pub fn means(&self) -> Vec<Enclosure> {
        let total = ratio(&self.masses.total, &self.masses.total.upper());
        let drift = (self.drift / total).hi();
        let mean = |&[positive, negative]: &[Interval; 2]| {
            // Each side enters once, so that a side without mass costs no width.
            let odds = |a: Interval, b: Interval| (a / Interval::point(b.lo())).abs().hi();
            let least = |odds: f64| Interval::ONE / (Interval::ONE + Interval::new(0.0, odds));
            let positive_share = Interval::new(
                least(odds(negative, positive)).lo(),
                (Interval::ONE - least(odds(positive, negative))).hi(),
            );
            widened((positive_share + positive_share - Interval::ONE).widen(drift))
        };
        self.sides.iter().map(mean).collect()
    }
}
