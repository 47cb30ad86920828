//! Methods that prove a goal as a whole, and leave no premise to the search.

use super::offers::{Offers, Tactic};
use super::survey::Survey;
use super::weight::{DOUBTFUL, FAIR, LIKELY, NEUTRAL};
use crate::cover::Axes;
use crate::polynomial;

pub fn suggest(goal: &Survey, offers: &mut Offers) {
    if goal.term().has_binder() {
        return;
    }
    if goal.points.is_empty() {
        // Bisection finds where the hypotheses can hold.
        offers.tactic(FAIR, Tactic::Cover(Axes::All));
        offers.tactic(LIKELY, Tactic::Polynomial);
    } else if !goal.variables.is_empty() {
        let weight = if polynomial::is_algebraic(goal.term()) { NEUTRAL } else { DOUBTFUL };
        offers.tactic(weight, Tactic::Polynomial);
    }
}
