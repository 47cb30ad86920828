//! The conclusions of Lemmas A.3, A.4, A.6 and A.7, from bounds on the masses of orthants.
//!
//! Each function encloses the logarithm of the factor by which a conclusion holds.

use malachite::base::num::arithmetic::traits::FloorSqrt;
use malachite::base::num::basic::traits::{Infinity, One};

use super::check::Satisfiability;
use super::{Claim, Verdict, sharp};
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::log_space::{self, BITS, between, exact, power_of_two, ratio};
use orthant_numeric::number::{Enclosure, Float, Interval, Natural, Rational, Truth};
use orthant_partition::orthants::{Masses, Terms, Weights};
use orthant_partition::reduction::{Chosen, Hypotheses, Reduction, Setting};
use orthant_partition::{Method, Tolerance, log_z};

/// A lemma about the distribution of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lemma {
    /// Satisfying balls are heavy, and violating orthants light.
    A3,
    /// The satisfying orthants hold half of the mass.
    A4,
    /// Z tells whether there is a model.
    A6,
    /// The mean tells the only model.
    A7,
}

impl Lemma {
    /// The paper's number for it.
    pub fn id(self) -> &'static str {
        match self {
            Self::A3 => "A.3",
            Self::A4 => "A.4",
            Self::A6 => "A.6",
            Self::A7 => "A.7",
        }
    }

    fn hypotheses(self) -> Hypotheses {
        match self {
            Self::A3 => Hypotheses::A3,
            Self::A4 | Self::A6 => Hypotheses::A4,
            Self::A7 => Hypotheses::A7,
        }
    }

    /// `reduction` at the least α and β that the lemma allows, unless the user chose others.
    pub fn setting(self, formula: &Formula, reduction: &Reduction, chosen: &Chosen) -> Setting {
        let least = self.hypotheses().least(formula.variables(), formula.clauses().len());
        Setting::new(reduction, chosen.or(least))
    }

    /// The claim, given its logarithmic slack. That is `None` where the lemma does not apply.
    ///
    /// The paper proves nothing about another reduction. But the conclusions of A.4, A.6 and A.7 can
    /// be asked of any, while that of A.3 is written in the constants of the paper's own.
    pub(super) fn claim(self, formula: &Formula, at: &Setting, slack: Option<&Enclosure>) -> Claim {
        let is_paper = at.reduction().is_paper();
        let is_meaningful = is_paper || self != Self::A3;
        let slack = slack.filter(|_| is_meaningful);
        let mut claim = Claim::new(self.id(), slack.map_or(Verdict::NotApplicable, verdict));
        if is_paper {
            claim = sharp::cover(claim, formula, at.parameters());
        } else if !is_meaningful {
            claim.detail = Some("its constants are those of the paper's reduction".into());
        }
        let are_met = self.hypotheses().are_met(
            at.parameters(),
            formula.variables(),
            formula.clauses().len(),
        );
        Claim {
            alpha: Some(at.alpha().clone()),
            beta: Some(at.beta().clone()),
            hypotheses_met: is_paper && are_met,
            ..slack.into_iter().fold(claim, Claim::with_log_slack)
        }
    }
}

pub(super) fn verdict(slack: &Enclosure) -> Verdict {
    exact(0).at_most(slack).into()
}

pub(super) fn unknown() -> Enclosure {
    Enclosure::whole(BITS)
}

fn at_least(log: &Enclosure) -> Enclosure {
    Enclosure::new(log.lo().clone(), Float::INFINITY, BITS)
}

/// A.3 at r = 1/√(162m): in units of Iⁿ, each satisfying ball has mass at least exp(−1 − 81mαr²),
/// and each violating orthant at most exp(−α).
pub(super) fn balls_and_orthants(
    weights: &mut Weights,
    is_satisfiable: Option<bool>,
) -> Result<Enclosure, Limit> {
    if !weights.setting().reduction().is_paper() {
        return Ok(unknown());
    }
    // The bound is never above exp(−α), so a negative end is only rounding.
    let orthants = weights.log_violating()?.map(|each| (-each - &weights.alpha).max(&exact(0)));
    let balls = (is_satisfiable != Some(false)).then(|| balls(weights)).transpose()?;
    // Without a known model, a light ball is no counterexample.
    let balls = balls.map(|slack| if is_satisfiable.is_some() { slack } else { at_least(&slack) });
    Ok(orthants.into_iter().chain(balls).reduce(|a, b| a.min(&b)).expect("there is an orthant"))
}

fn balls(weights: &mut Weights) -> Result<Enclosure, Limit> {
    let m = weights.shape.clauses();
    let required = -exact(1) - &weights.alpha * exact(Rational::from(m.min(1)) >> 1u8);
    let root = (Natural::from(162 * m.max(1)) << 64u8).floor_sqrt();
    let radius = |root: Natural| Rational::from_naturals(Natural::ONE << 32u8, root);
    let inner = weights.ball(radius(&root + Natural::ONE))? - &required;
    if verdict(&inner) == Verdict::Holds {
        return Ok(at_least(&inner));
    }
    Ok(between(&inner, &(weights.ball(radius(root))? - required)))
}

/// A.4, for a satisfiable formula: the satisfying orthants have probability at least 1/2.
pub(super) fn half_of_the_mass(masses: &Masses) -> Enclosure {
    let Some(satisfying) = &masses.satisfying else { return unknown() };
    let odds = masses.violating.as_ref().map(|violating| violating - satisfying);
    let by_odds = -log_space::sum([&exact(0)].into_iter().chain(&odds)).expect("there is a term");
    let by_total = satisfying - &masses.total;
    between(&by_odds.max(&by_total), &by_odds.min(&by_total)) + power_of_two(1)
}

/// log(A_unsat/Iⁿ) = n log 2 − α.
pub(super) fn log_unsat_threshold(masses: &Masses) -> Enclosure {
    power_of_two(masses.variables) - &masses.alpha
}

/// log(A_sat/Iⁿ) = −1 − α/2.
pub(super) fn log_sat_threshold(masses: &Masses) -> Enclosure {
    -exact(1) - &masses.alpha / exact(2)
}

/// `Sat` if Z is above what a formula without a model can have, which for the paper's reduction is
/// A_unsat. `Unsat` if Z is below what every satisfiable formula reaches.
pub(super) fn verdict_of_z(terms: &Terms) -> Satisfiability {
    let Terms { weights, masses, .. } = terms;
    if terms.most_if_unsatisfiable.below(&masses.total) == Truth::True {
        Satisfiability::Sat
    } else if masses.total.below(&weights.least_if_satisfiable()) == Truth::True {
        Satisfiability::Unsat
    } else {
        Satisfiability::Unknown
    }
}

/// Narrows the masses by cubature, if they miss `tolerance`.
pub(super) fn sharpen(
    masses: &mut Masses,
    formula: &Formula,
    at: &Setting,
    tolerance: &Tolerance,
    budget: &Budget,
) {
    if !tolerance.is_met_by(&masses.log_z())
        && let Ok(found) = log_z::enclose(formula, at, Some(Method::Cubature), tolerance, budget)
    {
        masses.narrow_log_z(&found.log_z);
    }
}

/// A.6: Z ≥ (e/2)ⁿ·A_unsat with a model, and Z ≤ A_unsat without.
pub(super) fn separation(masses: &Masses, is_satisfiable: bool) -> Enclosure {
    if is_satisfiable {
        &masses.total - exact(masses.variables) + &masses.alpha
    } else if masses.reduction.is_paper() {
        // Every orthant violates a clause, where H ≥ 1, so this is exact where enclosures would tie.
        (log_unsat_threshold(masses) - &masses.total).max(&exact(0))
    } else {
        log_unsat_threshold(masses) - &masses.total
    }
}

/// A.7, for a formula with one model v: E vᵢxᵢ ≥ 1/20.
///
/// Where tᵢ < 1 − r the well is below exp(−βr²). So for βr² = 10 − log(I·W(v)), that part of the
/// model's orthant holds at most exp(−10) of its mass. This is for the paper's reduction alone.
pub(super) fn mean_points_to_the_model(masses: &Masses) -> Enclosure {
    if masses.variables == 0 {
        return slack_of_mean(Interval::ONE);
    } else if !masses.reduction.is_paper() {
        return unknown();
    }
    let Some(own) = masses.satisfying.as_ref().map(Enclosure::lower) else { return unknown() };
    let radius = ((exact(10) - &own - &masses.log_well) / &masses.beta).to_interval().abs().sqrt();
    let pull = (Interval::ONE - radius.expect("it is not negative"))
        * (Interval::ONE - Interval::point(-10.0).exp());
    let relative =
        |log: &Option<Enclosure>| log.iter().map(|log| ratio(log, &own)).sum::<Interval>();
    let least = (pull - relative(&masses.reach)) / (Interval::ONE + relative(&masses.violating));

    // With f = exp(−αH) and z = E f ≤ 1: E xf = E x(f − 1) ≤ √(E x²·(1 − z)), and E x² < 1.
    let z = ratio(&masses.total.lower(), &power_of_two(masses.variables));
    let most = (Interval::ONE - z).abs().sqrt().expect("it is not negative") / z;
    between(&slack_of_mean(least), &slack_of_mean(most))
}

/// A.7 from enclosures of each E xᵢ.
pub(super) fn means_point_to(model: &Assignment, means: &[Enclosure]) -> Enclosure {
    let toward = |(mean, &value): (&Enclosure, &bool)| if value { mean.clone() } else { -mean };
    let least = means.iter().zip(model.values()).map(toward).reduce(|a, b| a.min(&b));
    slack_of_mean(least.map_or(Interval::ONE, |mean| mean.to_interval()))
}

/// A mean that is not positive has no logarithm, and counts as all but zero.
fn slack_of_mean(mean: Interval) -> Enclosure {
    log_space::of(mean.max(Interval::ZERO) * Interval::point(20.0))
}
