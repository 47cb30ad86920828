//! The conclusions of Lemmas A.3, A.4, A.6 and A.7.
//!
//! Each rule returns whether it shows its conclusion true, and whether it shows it false.

use num_traits::One;

use super::census::Listing;
use super::masses::{Masses, Scale, log_power_of_two, sum};
use super::wells::{int, precision};
use crate::arith::{Interval, Rational};
use crate::certificate::orthants::Lemma;
use crate::{Invalid, ensure};

/// What the search has established about the models.
pub struct Models {
    pub exist: Option<bool>,
    pub is_unique: bool,
}

type Shown = Result<(bool, bool), Invalid>;

pub fn check(
    lemma: &Lemma,
    scale: &Scale,
    listing: &Listing,
    models: &Models,
) -> Result<(), Invalid> {
    let (is_true, is_false) = match (lemma.id.as_str(), models.exist) {
        ("A.3", _) => balls(scale, models),
        ("A.4", Some(true)) => half_of_the_mass(&scale.masses(listing)?),
        ("A.6", Some(true)) => {
            let slack = scale.masses(listing)?.total - int(scale.form.variables) + &scale.alpha;
            Ok((slack.is_nonnegative(), slack.is_negative()))
        }
        // Each of the 2ⁿ orthants violates a clause, where H ≥ 1.
        ("A.6", Some(false)) => Ok((true, false)),
        ("A.7", _) if models.is_unique => mean(scale, &scale.masses(listing)?),
        ("A.4" | "A.6" | "A.7", _) => {
            Err(Invalid::new("what it asks of the models is not established"))
        }
        _ => Err(Invalid::new("unknown lemma")),
    }?;
    ensure(if lemma.holds { is_true } else { is_false }, || {
        "the bounds do not reach this verdict".into()
    })
}

/// The second part of A.3 is H ≥ 1 on a violating orthant, which is true of every formula.
fn balls(scale: &Scale, models: &Models) -> Shown {
    let m: u64 = scale.form.widths.iter().sum();
    let required = -int(1) - (&scale.alpha * int(m.min(1))).scale(-1);
    let (mut is_true, mut is_false) = (models.exist == Some(false), false);
    for (radius, well) in scale.wells.balls(&scale.beta) {
        let size = radius * radius * Rational::from_integer((162 * m.max(1)).into());
        let share = (&well.log_mass - &scale.plain.log_mass) * int(scale.form.variables);
        let least = &share - &scale.alpha * scale.over_clauses(&well.near, &well.far);
        is_true |= size <= Rational::one() && required.le(&least);
        is_false |= size >= Rational::one() && share.lt(&required) && models.exist == Some(true);
    }
    Ok((is_true, is_false))
}

fn half_of_the_mass(Masses { satisfying, violating, total, .. }: &Masses) -> Shown {
    let half = total - log_power_of_two(1)?;
    let (others_at_least, others_at_most) = (sum(&violating.below)?, sum(&violating.above)?);
    let outweighs =
        |own: Interval| half.le(&own) || others_at_most.is_none_or(|others| others.le(&own));
    let is_outweighed =
        |own: Interval| own.lt(&half) || others_at_least.is_some_and(|others| own.lt(&others));
    Ok((
        sum(&satisfying.below)?.is_some_and(outweighs),
        sum(&satisfying.above)?.is_some_and(is_outweighed),
    ))
}

fn mean(scale: &Scale, masses: &Masses) -> Shown {
    if scale.form.variables == 0 {
        return Ok((true, false));
    }
    let own =
        sum(&masses.satisfying.below)?.ok_or_else(|| Invalid::new("the model has no mass"))?;
    let relative =
        |logs: &[Interval]| logs.iter().fold(int(0), |sum, log| sum + (log - &own).exp());
    // Where tᵢ < 1 − radius lies at most exp(−10) of the model's orthant.
    let square =
        (int(10) - &own - &scale.plain.log_mass).div(&precision().rational(&scale.beta))?;
    let pull = (int(1) - square.abs().sqrt()?) * (int(1) - (-int(10)).exp());
    let is_true = (int(1) + relative(&masses.violating.above))
        .le(&(int(20) * (pull - relative(&masses.reach))));

    // E vᵢxᵢ ≤ √(1 − z)/z, where z = Z/(2I)ⁿ.
    let z = (masses.total.lower() - log_power_of_two(scale.form.variables)?).exp();
    let is_false = (int(400) * (int(1) - &z)).lt(&z.square());
    Ok((is_true, is_false))
}
