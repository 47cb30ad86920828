//! The certificate's wells, integrated again.

use std::collections::BTreeMap;

use num_traits::{One, Signed, Zero};

use crate::arith::{Interval, Precision, Rational, parse};
use crate::certificate::orthants as format;
use crate::{Context, Invalid, ensure, integral};

pub fn precision() -> Precision {
    Precision::new(168).expect("it is in range")
}

pub fn int(value: u64) -> Interval {
    precision().integer(&value.into())
}

pub struct Well {
    pub log_mass: Interval,
    /// E(t−1)².
    pub near: Interval,
    /// E(t+1)².
    pub far: Interval,
    /// E(u − u²/2).
    pub tilted_by: Interval,
}

/// By β, by the tilt, and by the radius of a ball.
pub struct Wells(BTreeMap<(Rational, Rational, Option<Rational>), Well>);

impl Wells {
    pub fn integrate(given: &[format::Well]) -> Result<Self, Invalid> {
        let each =
            (1u64..).zip(given).map(|(number, well)| entry(well).at(|| format!("well {number}")));
        Ok(Self(each.collect::<Result<_, _>>()?))
    }

    pub fn tilted(&self, beta: &Rational, tilt: Rational) -> Option<&Well> {
        self.0.get(&(beta.clone(), tilt, None))
    }

    /// Each cut of the plain well, with its radius.
    pub fn balls(&self, beta: &Rational) -> impl Iterator<Item = (&Rational, &Well)> {
        let plain =
            self.0.iter().filter(move |((depth, tilt, _), _)| depth == beta && tilt.is_zero());
        plain.filter_map(|((_, _, radius), well)| Some((radius.as_ref()?, well)))
    }
}

type Entry = ((Rational, Rational, Option<Rational>), Well);

fn entry(well: &format::Well) -> Result<Entry, Invalid> {
    let (beta, tilt) = (parse(&well.beta)?, parse(&well.tilt)?);
    let radius = match integral::limits(&well.panels)? {
        (Some(from), None) if from == -Rational::one() => None,
        (Some(from), Some(to)) if from == -&to && to < Rational::one() => Some(to),
        _ => return Err(Invalid::new("the panels cover neither t ≥ 0 nor a ball")),
    };
    ensure(beta.is_positive() && !tilt.is_negative(), || "β or the tilt is out of range".into())?;

    // −(1+u)⁸ − βu²(2+u)² − s(u − u²/2)
    let of_beta = [0, 0, 4, 4, 1, 0, 0, 0, 0].map(|c| &beta * Rational::from_integer(c.into()));
    let mut p = [1, 8, 28, 56, 70, 56, 28, 8, 1].map(|c| -Rational::from_integer(c.into()));
    p.iter_mut().zip(of_beta).for_each(|(sum, term)| *sum -= term);
    p[1] -= &tilt;
    p[2] += &tilt / Rational::from_integer(2.into());
    let p = p.map(|c| precision().plus(512).rational(&c));

    let moments = integral::moments(&p, &well.panels, 3, precision())?;
    let (mean, near) = (moments[1].div(&moments[0])?, moments[2].div(&moments[0])?);
    let far = int(4) * (int(1) + &mean) + &near;
    let well = Well { log_mass: moments[0].log()?, tilted_by: mean - near.scale(-1), near, far };
    Ok(((beta, tilt, radius), well))
}
