//! The certificate's wells, integrated again.
//!
//! A well is the weight exp(−t⁸ − β(1−t²)² − s·τ) on t ≥ 0, where u = t − 1, τ = u − u²/2, and s is
//! its *tilt*. A *ball* is the well with no tilt, cut to |u| ≤ r.

use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, Mutex};

use num_traits::{One, Signed, Zero};

use super::Fault;
use super::logs::{int, precision};
use crate::arith::{Interval, Rational, parse};
use crate::certificate::orthants as format;
use crate::integral::{self, COEFFICIENT_GUARD, Limits};
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};

/// A well's mass, and means under the well divided by its mass.
#[derive(Clone)]
pub struct Well {
    pub log_mass: Interval,
    /// a = E(t−1)², the mean of a true literal's factor in H.
    pub true_factor: Interval,
    /// b = E(t+1)², the mean of a false literal's factor. Since t ≥ 0, it is at least a and at least 1.
    pub false_factor: Interval,
    /// E τ.
    pub mean_tau: Interval,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    beta: Rational,
    tilt: Rational,
    radius: Option<Rational>,
}

pub struct Wells(BTreeMap<Key, Well>);

impl Wells {
    pub fn integrate(given: &[format::Well], interrupt: &Interrupt) -> Result<Self, Invalid> {
        let numbered = (1u64..).zip(given);
        let wells =
            numbered.map(|(n, well)| remembered(well, interrupt).at(|| format!("well {n}")));
        Ok(Self(wells.collect::<Result<_, _>>()?))
    }

    /// The well on all of t ≥ 0, if the certificate has it.
    pub fn tilted(&self, beta: &Rational, tilt: Rational) -> Option<&Well> {
        self.0.get(&Key { beta: beta.clone(), tilt, radius: None })
    }

    /// Each ball, with its radius.
    pub fn balls(&self, beta: &Rational) -> impl Iterator<Item = (&Rational, &Well)> {
        let plain = self.0.iter().filter(move |(key, _)| key.beta == *beta && key.tilt.is_zero());
        plain.filter_map(|(key, well)| Some((key.radius.as_ref()?, well)))
    }
}

/// The same as [`integrate`]. Formulas of one size share their wells, so a batch needs each once.
fn remembered(given: &format::Well, interrupt: &Interrupt) -> Result<(Key, Well), Invalid> {
    /// Some megabytes of wells.
    const MAX_REMEMBERED: usize = 1024;
    static KNOWN: LazyLock<Mutex<HashMap<format::Well, (Key, Well)>>> =
        LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().expect("nothing panics under this lock");

    if let Some(result) = known().get(given) {
        return Ok(result.clone());
    }
    let result = integrate(given, interrupt)?;
    let mut known = known();
    if known.len() == MAX_REMEMBERED {
        known.clear();
    }
    known.insert(given.clone(), result.clone());
    Ok(result)
}

fn integrate(given: &format::Well, interrupt: &Interrupt) -> Result<(Key, Well), Invalid> {
    let beta = parse(&given.beta)?;
    let tilt = parse(&given.tilt)?;
    require(beta.is_positive() && !tilt.is_negative(), Fault::WellOutOfRange)?;
    // The panels are in u. A ball must not reach beyond t = 0.
    let radius = match integral::limits(&given.panels)? {
        Limits { from: Some(from), to: None } if from == -Rational::one() => None,
        Limits { from: Some(from), to: Some(to) } if from == -&to && to < Rational::one() => {
            Some(to)
        }
        _ => return Err(Fault::WellLimits.into()),
    };

    let p = exponent(&beta, &tilt);
    let moments = integral::moments(&p, &given.panels, 3, precision(), interrupt)?;
    let mean_u = moments[1].div(&moments[0])?;
    let mean_square = moments[2].div(&moments[0])?;
    let well = Well {
        log_mass: moments[0].log()?,
        // (t + 1)² = (2 + u)².
        false_factor: int(4) * (int(1) + &mean_u) + &mean_square,
        mean_tau: mean_u - mean_square.scale(-1),
        true_factor: mean_square,
    };
    Ok((Key { beta, tilt, radius }, well))
}

/// The coefficients in u of −t⁸ − β(1−t²)² − s·τ.
fn exponent(beta: &Rational, tilt: &Rational) -> Vec<Interval> {
    /// t⁸ = (1 + u)⁸.
    const BASE: [i32; 9] = [1, 8, 28, 56, 70, 56, 28, 8, 1];
    /// (1 − t²)² = u²(2 + u)².
    const WELL: [i32; 9] = [0, 0, 4, 4, 1, 0, 0, 0, 0];
    /// 2τ = 2u − u².
    const TWICE_TAU: [i32; 9] = [0, 2, -1, 0, 0, 0, 0, 0, 0];
    let exact = |value: i32| Rational::from_integer(value.into());
    let coefficient =
        |k: usize| exact(BASE[k]) + beta * exact(WELL[k]) + tilt * exact(TWICE_TAU[k]) / exact(2);
    (0..BASE.len())
        .map(|k| precision().plus(COEFFICIENT_GUARD).rational(&-coefficient(k)))
        .collect()
}
