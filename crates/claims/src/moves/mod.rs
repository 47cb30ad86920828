//! The steps worth trying on a goal, judged by its form and by its values at sample points.
//!
//! Each module below looks at a [`Survey`] of the goal, and adds its suggestions to the [`Offers`].

mod algebra;
mod binders;
mod binomials;
mod calculus;
mod cases;
mod chain;
mod changes;
mod equations;
mod estimates;
mod integers;
mod integrals;
mod offers;
mod opened;
mod series;
mod sums;
mod survey;
mod weight;
mod whole;

use self::offers::Offers;
pub use self::offers::{Move, Tactic};
pub use self::survey::Survey;
use crate::work;
use orthant_checker::claim::kernel::Aim;

/// The units of work that looking for moves takes for each symbol, beyond what is counted on the way.
const WORK_PER_SYMBOL: usize = 10;

pub fn suggest(survey: &Survey) -> Vec<Move> {
    work::spend(WORK_PER_SYMBOL * survey.term().shape().size);
    let mut offers = Offers::new(survey);
    if let Aim::Convergence(binder) = &survey.goal.aim {
        cases::contradict(survey, &mut offers);
        binders::convergence(survey, &mut offers, binder);
    } else if let Some(step) = equations::forced(survey, &mut offers) {
        return vec![Move { tactic: Tactic::Steps(vec![step]), weight: weight::PROMISING }];
    } else {
        cases::suggest(survey, &mut offers);
        integers::suggest(survey, &mut offers);
        whole::suggest(survey, &mut offers);
        // Without a point, these would be offered blindly.
        let blindness = if survey.points.is_empty() { weight::REMOTE } else { 1.0 };
        offers.discounted(blindness, |offers| {
            binomials::single(survey, offers);
            binders::suggest(survey, offers);
            algebra::suggest(survey, offers);
            estimates::suggest(survey, offers);
            calculus::suggest(survey, offers);
            changes::suggest(survey, offers);
        });
    }
    offers.into_moves()
}
