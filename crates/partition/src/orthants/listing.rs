//! Lists ever more orthants, for as long as that narrows the bounds.

use super::inventory::Inventory;
use super::masses::{Masses, Terms};
use super::refine;
use crate::reduction::Setting;
use crate::search::Search;
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::{Interval, Rational};

/// The share of Z below which unlisted orthants hardly move a mean or a verdict.
pub const NEGLIGIBLE: f64 = 1e-7;
/// What bounding one group and one class of orthants costs.
const STEPS_PER_GROUP: usize = 200;
const STEPS_PER_CLASS: usize = 5000;
/// Bounds cannot be interrupted, and the next level would take several times as long as this.
const MOST_BOUNDING_STEPS: usize = 30_000_000;
/// A level that took fewer steps than this, about a tenth of a second, is followed by another anyway.
const CHEAP_LEVEL_STEPS: u64 = 10_000_000;
/// Each level costs about ten times the last. After a dear one, the unlisted orthants must be on
/// course to vanish within this many more.
const LEVELS_IN_REACH: f64 = 4.0;
/// Unlisted orthants stop mattering at this share of the tolerance.
const SHARE_OF_TOLERANCE: f64 = 1.0 / 64.0;

/// Bounds at the end of [`narrow_to`].
pub struct Narrowed {
    /// The last bounds.
    pub terms: Terms,
    /// The limit that ended the work early, if one did.
    pub stopped: Option<Limit>,
    /// Whether a sum over the models narrowed them.
    pub is_refined: bool,
}

/// Lists more orthants, then visits the models, until log Z is within `tolerance`.
pub fn narrow_to(
    search: &mut Search,
    setting: impl Into<Setting>,
    tolerance: Option<&Rational>,
    meter: &mut Meter,
) -> Result<Narrowed, Limit> {
    let is_met =
        |terms: &Terms| tolerance.is_none_or(|width| terms.masses.log_z().is_within(width));
    let negligible =
        tolerance.map_or(0.0, |width| Interval::from(width).hi().min(1.0)) * SHARE_OF_TOLERANCE;
    let (mut terms, mut stopped) = narrow(search, setting, negligible, is_met, meter)?;
    let mut is_refined = false;
    if stopped.is_none() && !is_met(&terms) {
        let mass =
            refine::satisfying_mass(search.formula(), search.census(), &terms.weights, meter);
        if let Ok(Some(mass)) = &mass {
            terms.masses.narrow_satisfying(mass);
            is_refined = true;
        }
        stopped = mass.err();
    }
    Ok(Narrowed { terms, stopped, is_refined })
}

/// Lists more orthants until the terms are enough, the unlisted share of them is `negligible`, or
/// more levels would not gain. The bounds on Z are never wider than those of an earlier level.
pub fn narrow(
    search: &mut Search,
    setting: impl Into<Setting>,
    negligible: f64,
    is_enough: impl Fn(&Terms) -> bool,
    meter: &mut Meter,
) -> Result<(Terms, Option<Limit>), Limit> {
    let setting = setting.into();
    let mut stopped = None;
    let mut previous: Option<(Masses, Option<f64>, u64)> = None;
    loop {
        let mut terms = Terms::new(&Inventory::of(search), &setting)?;
        let excess = terms.log_unlisted_excess();
        let mut is_gaining = true;
        if let Some((masses, earlier_excess, earlier_steps)) = &previous {
            terms.masses.keep_the_best_of(masses);
            let was_dear = meter.spent() - earlier_steps > CHEAP_LEVEL_STEPS;
            if let (true, Some(before), Some(now)) = (was_dear, earlier_excess, excess) {
                is_gaining = now.max(0.0) <= LEVELS_IN_REACH * (before - now);
            }
        }
        let steps =
            STEPS_PER_GROUP * search.census().groups.len() + STEPS_PER_CLASS * terms.listed.len();
        meter.charge(steps as u64);
        if is_enough(&terms) || terms.unlisted_share() <= negligible {
            return Ok((terms, None));
        } else if stopped.is_some() || !is_gaining || steps > MOST_BOUNDING_STEPS {
            return Ok((terms, stopped));
        }
        previous = Some((terms.masses, excess, meter.spent()));
        stopped = search.deepen(meter).err();
    }
}
