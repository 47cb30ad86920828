//! E xᵢ and E xᵢ², from the masses on either side of xᵢ = 0.

use super::inventory::Inventory;
use super::masses::{Masses, Terms};
use orthant_numeric::number::log_space::{ratio, widened};
use orthant_numeric::number::{Enclosure, Interval};

/// The masses on either side of each xᵢ = 0, in units of the upper bound on Z.
pub struct Sides {
    masses: Masses,
    /// Where each variable is positive, and where it is negative.
    sides: Vec<[Interval; 2]>,
    /// The whole mass weighted by |uᵢ|, and by uᵢ², for any i. Only the upper ends are of use.
    drifts: [Interval; 2],
}

impl Sides {
    /// Shares out the `terms` of an inventory. The unlisted orthants may lie on either side.
    pub fn new(inventory: &Inventory, terms: &Terms) -> Self {
        let scaled = |log: &Enclosure| ratio(log, &terms.masses.total.upper());
        let drift = |power| {
            let all = terms.listed.iter().chain(&terms.unlisted);
            all.map(|term| scaled(&term.log) * term.spread.pow(power)).sum()
        };
        let rest = terms.unlisted.iter().map(|rest| scaled(&rest.log)).sum::<Interval>();
        let mut sides = vec![[rest.hull(Interval::ZERO); 2]; inventory.shape.variables];
        for (class, term) in inventory.classes.iter().zip(&terms.listed) {
            let mass = scaled(&term.log);
            for (sides, shares) in sides.iter_mut().zip(inventory.shares(class)) {
                *sides = [0, 1].map(|side| sides[side] + mass * shares[side]);
            }
        }
        Self::of(terms.masses.clone(), sides, [1, 2].map(drift))
    }

    pub(super) fn of(masses: Masses, sides: Vec<[Interval; 2]>, drifts: [Interval; 2]) -> Self {
        Self { masses, sides, drifts }
    }

    /// Bounds for every α and β from these up to those of `stiffer`, as in [`Masses::up_to`].
    pub fn up_to(&self, stiffer: &Self) -> Self {
        let masses = self.masses.up_to(&stiffer.masses);
        let shift = self.masses.unit_over(&stiffer.masses);
        let raised = ratio(&(self.masses.total.upper() + &shift), &masses.total.upper());
        let lowered = ratio(&(stiffer.masses.total.upper() - &shift), &masses.total.upper());
        let over = |high: &[Interval; 2], low: &[Interval; 2]| {
            [0, 1].map(|i| (high[i] * raised).hull(low[i] * lowered))
        };
        let sides = self.sides.iter().zip(&stiffer.sides).map(|(high, low)| over(high, low));
        Self { masses, sides: sides.collect(), drifts: over(&self.drifts, &stiffer.drifts) }
    }

    pub(crate) fn log_z(&self) -> Enclosure {
        self.masses.log_z()
    }

    /// Upper bounds on E|uᵢ| and E uᵢ².
    fn mean_drifts(&self) -> [f64; 2] {
        let total = ratio(&self.masses.total, &self.masses.total.upper());
        self.drifts.map(|drift| (drift / total).hi())
    }

    /// Each E xᵢ, which is within E|uᵢ| of the mean sign. An end may be infinite.
    pub fn means(&self) -> Vec<Enclosure> {
        let [drift, _] = self.mean_drifts();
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

    /// Each E xᵢ, and if `highest` is 2, then each E xᵢ² = 1 + 2 E uᵢ + E uᵢ².
    pub(crate) fn moments(&self, highest: u32) -> Vec<Enclosure> {
        let [drift, squares] = self.mean_drifts();
        let square = Interval::ONE.widen(drift).widen(drift) + Interval::new(0.0, squares);
        let mut moments = self.means();
        moments.resize(self.sides.len() * highest as usize, widened(square));
        moments
    }
}
