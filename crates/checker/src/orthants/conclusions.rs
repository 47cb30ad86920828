//! The conclusions of Lemmas A.3, A.4, A.6 and A.7, for one formula at one α and β.
//!
//! Each rule returns `Some(true)` if the bounds show its conclusion, `Some(false)` if they refute it,
//! and otherwise `None`. Masses are logarithms in units of Iⁿ.

use num_traits::One;

use super::bounds::Bounds;
use super::census::Listing;
use super::logs::{int, log_power_of_two, log_sum, precision, sum_relative_to};
use super::masses::Masses;
use super::{Fault, LemmaId};
use crate::arith::{self, Interval, Rational};
use crate::solver::Satisfiability::{self, Satisfiable, Unsatisfiable};
use crate::{Interrupt, Invalid};

pub fn decide(
    lemma: LemmaId,
    bounds: &Bounds,
    listing: &Listing,
    interrupt: &Interrupt,
) -> Result<Option<bool>, Invalid> {
    let form = bounds.form;
    let masses = || Masses::sum(bounds, listing, interrupt);
    let has_one_model = form.unused() == 0 && listing.models(form).is_some_and(|it| it.is_one());
    Ok(match (lemma, listing.satisfiability(form)) {
        (LemmaId::A3 | LemmaId::A7, _) if !bounds.wells.is_paper => {
            return Err(Fault::NotThePapers.into());
        }
        (LemmaId::A3, satisfiability) => balls_are_heavy(bounds, satisfiability),
        (LemmaId::A4, Some(Satisfiable)) => models_hold_half(&masses()?)?,
        (LemmaId::A6, Some(Satisfiable)) => z_is_large(bounds, &masses()?),
        // Here A.6 says that Z/Iⁿ ≤ 2ⁿ·exp(−α). That is bound 1 on each of the 2ⁿ orthants.
        (LemmaId::A6, Some(Unsatisfiable)) if bounds.wells.is_paper => Some(true),
        (LemmaId::A6, Some(Unsatisfiable)) => z_is_small(bounds, &masses()?),
        (LemmaId::A7, _) if has_one_model => mean_shows_model(bounds, &masses()?)?,
        (LemmaId::A4 | LemmaId::A6 | LemmaId::A7, _) => return Err(Fault::ModelsUnknown.into()),
    })
}

fn verdict(is_true: bool, is_false: bool) -> Option<bool> {
    (is_true != is_false).then_some(is_true)
}

/// **Lemma A.3**, with r² = 1/(162m). The ball of radius r around each model has a mass of at least
/// exp(−1 − 81mαr²), and any other orthant has at most exp(−α).
///
/// The second part is bound 1. The ball is a cube, in which each tᵢ is within r of 1. Let P be the
/// probability of that under the wells.
/// Its mass is at most P, and at least P·exp(−α·E H) by bound 2 with the wells cut to the ball.
/// r may be irrational, so a smaller ball shows the lemma and a larger one refutes it.
fn balls_are_heavy(bounds: &Bounds, satisfiability: Option<Satisfiability>) -> Option<bool> {
    if satisfiability == Some(Unsatisfiable) {
        return Some(true);
    }
    // With no clause, r is that of one clause. So 81mr² is 1/2, or 0 if there is no clause.
    let m = bounds.form.clause_count();
    let inverse_square_of_r = Rational::from_integer((162 * m.max(1)).into());
    let required = -int(1) - (&bounds.alpha * int(m.min(1))).scale(-1);

    let mut is_true = false;
    let mut is_false = false;
    for (radius, ball) in bounds.wells.balls(&bounds.parameters.beta) {
        let against_r = (radius * radius * &inverse_square_of_r).cmp(&Rational::one());
        let share = (&ball.log_mass - &bounds.plain.log_mass) * int(bounds.form.variables);
        let least = &share - &bounds.alpha * bounds.mean_if_satisfied(ball);
        is_true |= against_r.is_le() && required.le(&least);
        is_false |= against_r.is_ge() && share.lt(&required);
    }
    verdict(is_true, is_false && satisfiability == Some(Satisfiable))
}

/// **Lemma A.4.** The orthants of the models hold at least half of Z. That is the same as holding at
/// least as much as the other orthants, and either comparison may be the one that decides.
fn models_hold_half(masses: &Masses) -> Result<Option<bool>, arith::Fault> {
    let half = &masses.total - log_power_of_two(1);
    let others_at_least = log_sum(&masses.violating.below)?;
    let others_at_most = log_sum(&masses.violating.above)?;
    let outweighs =
        |own: Interval| half.le(&own) || others_at_most.is_none_or(|others| others.le(&own));
    let is_outweighed =
        |own: Interval| own.lt(&half) || others_at_least.is_some_and(|others| own.lt(&others));
    Ok(verdict(
        log_sum(&masses.satisfying.below)?.is_some_and(outweighs),
        log_sum(&masses.satisfying.above)?.is_some_and(is_outweighed),
    ))
}

/// **Lemma A.6** for a satisfiable formula, with its factor the right way up. Z is at least (e/2)ⁿ
/// times the bound for an unsatisfiable one, which means that Z/Iⁿ ≥ exp(n − α).
fn z_is_large(bounds: &Bounds, masses: &Masses) -> Option<bool> {
    let slack = &masses.total - int(bounds.form.variables) + &bounds.alpha;
    verdict(slack.is_nonnegative(), slack.is_negative())
}

/// **Lemma A.6** for an unsatisfiable formula under another reduction: Z/Iⁿ ≤ 2ⁿ·exp(−α).
fn z_is_small(bounds: &Bounds, masses: &Masses) -> Option<bool> {
    let slack = log_power_of_two(bounds.form.variables) - &bounds.alpha - &masses.total;
    verdict(slack.is_nonnegative(), slack.is_negative())
}

/// **Lemma A.7.** If v is the only model, then E vᵢxᵢ ≥ 1/20 for every i.
fn mean_shows_model(bounds: &Bounds, masses: &Masses) -> Result<Option<bool>, arith::Fault> {
    if bounds.form.variables == 0 {
        return Ok(Some(true));
    }
    Ok(verdict(means_are_large(bounds, masses)?, means_are_small(bounds, masses)))
}

/// The 20 of Lemma A.7.
const INVERSE_MEAN: u64 = 20;

/// Let M be a lower bound on the model's mass W. Let U bound the others' mass, and R bound it when
/// weighted by |xᵢ|.
///
/// For t ≤ 1 − ρ the well is at most exp(−βρ²), so tᵢ ≤ 1 − ρ has a mass of at most exp(−βρ²)/I.
/// Choose ρ so that this is at most e^(−10)·M. Then the model's orthant adds at least pW to ∫ vᵢxᵢ,
/// where p = (1 − ρ)(1 − e^(−10)). So the mean is at least 1/20 if 20(pW − R) ≥ W + U. If that
/// holds at W = M, then 20p ≥ 1, and it holds for every larger W too.
fn means_are_large(bounds: &Bounds, masses: &Masses) -> Result<bool, arith::Fault> {
    /// Any positive number is sound. With this one, both factors of p are close to 1.
    const LOG_RARITY: u64 = 10;
    let Some(log_m) = log_sum(&masses.satisfying.below)? else { return Ok(false) };
    let beta = precision().rational(&bounds.parameters.beta);
    let rho = (int(LOG_RARITY) - &log_m - &bounds.plain.log_mass).div(&beta)?.abs().sqrt()?;
    let p = (int(1) - rho) * (int(1) - (-int(LOG_RARITY)).exp());
    let u_over_m = sum_relative_to(&masses.violating.above, &log_m);
    let r_over_m = sum_relative_to(&masses.violating.above_weighted, &log_m);
    Ok((int(1) + u_over_m).le(&(int(INVERSE_MEAN) * (p - r_over_m))))
}

/// Let f = exp(−αH), which lies in [0, 1], and z = Z/(2I)ⁿ, its mean under the wells on both sides.
/// Under those wells xᵢ has mean 0, and E xᵢ² ≤ 1 (see `docs/partition.md`). By Cauchy and Schwarz,
/// |E xᵢf| = |E xᵢ(1 − f)| ≤ √(1 − z). So each mean is at most √(1 − z)/z, which falls as z grows.
fn means_are_small(bounds: &Bounds, masses: &Masses) -> bool {
    let z = (masses.total.lower() - log_power_of_two(bounds.form.variables)).exp();
    (int(INVERSE_MEAN * INVERSE_MEAN) * (int(1) - &z)).lt(&z.square())
}
