//! The certificate's wells, integrated again.
//!
//! A well is the weight exp(−base(t) − βg(t) − s·τ) on t ≥ 0, where u = t − 1, τ = u − u²/2, and s is
//! its *tilt*. A *ball* is the well with no tilt, cut to |u| ≤ r.

use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, Mutex};

use num_traits::{One, Signed, Zero};

use super::Fault;
use super::logs::{int, precision};
use super::polynomial::Polynomial;
use super::reduction::{Floor, Reduction};
use crate::arith::{Interval, Rational, parse};
use crate::certificate::orthants as format;
use crate::integral::{self, COEFFICIENT_GUARD, Limits};
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};

/// A well's mass, and means under the well divided by its mass.
#[derive(Clone)]
pub struct Well {
    pub log_mass: Interval,
    /// a = E φ(t), the mean of a true literal's factor in H.
    pub true_factor: Interval,
    /// b = E φ(−t), the mean of a false literal's factor. For the paper's φ it is at least a and 1.
    pub false_factor: Interval,
    /// E u².
    pub mean_square: Interval,
    /// E τ.
    pub mean_tau: Interval,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    beta: Rational,
    tilt: Rational,
    radius: Option<Rational>,
}

/// All that has been established in one variable.
pub struct Wells {
    by_key: BTreeMap<Key, Well>,
    /// The first has the price 0.
    pub floors: Vec<Floor>,
    /// Whether the reduction is the paper's.
    pub is_paper: bool,
}

impl Wells {
    pub fn integrate(
        reduction: &Reduction,
        certificate: &format::Orthants,
        interrupt: &Interrupt,
    ) -> Result<Self, Invalid> {
        let numbered = (1u64..).zip(&certificate.wells);
        let wells = numbered
            .map(|(n, well)| remembered(reduction, well, interrupt).at(|| format!("well {n}")));
        Ok(Self {
            by_key: wells.collect::<Result<_, _>>()?,
            floors: reduction.floors(&certificate.floors, interrupt)?,
            is_paper: reduction.is_paper(),
        })
    }

    /// The deepest well on all of t ≥ 0 that has no tilt, and a depth of at most `beta`.
    pub fn no_deeper_than(&self, beta: Rational) -> Option<&Well> {
        let shallower = self.by_key.range(..=Key { beta, tilt: Rational::zero(), radius: None });
        shallower
            .rev()
            .find(|(key, _)| key.tilt.is_zero() && key.radius.is_none())
            .map(|(_, well)| well)
    }

    /// The well on all of t ≥ 0, if the certificate has it.
    pub fn tilted(&self, beta: &Rational, tilt: Rational) -> Option<&Well> {
        self.by_key.get(&Key { beta: beta.clone(), tilt, radius: None })
    }

    /// Each ball, with its radius.
    pub fn balls(&self, beta: &Rational) -> impl Iterator<Item = (&Rational, &Well)> {
        let plain =
            self.by_key.iter().filter(move |(key, _)| key.beta == *beta && key.tilt.is_zero());
        plain.filter_map(|(key, well)| Some((key.radius.as_ref()?, well)))
    }
}

/// The same as [`integrate`]. Formulas of one size share their wells, so a batch needs each once.
fn remembered(
    reduction: &Reduction,
    given: &format::Well,
    interrupt: &Interrupt,
) -> Result<(Key, Well), Invalid> {
    /// Some megabytes of wells.
    const MAX_REMEMBERED: usize = 1024;
    type Known = HashMap<(Reduction, format::Well), (Key, Well)>;
    static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
    let known = || KNOWN.lock().expect("nothing panics under this lock");

    let name = (reduction.clone(), given.clone());
    if let Some(result) = known().get(&name) {
        return Ok(result.clone());
    }
    let result = integrate(reduction, given, interrupt)?;
    let mut known = known();
    if known.len() == MAX_REMEMBERED {
        known.clear();
    }
    known.insert(name, result.clone());
    Ok(result)
}

fn integrate(
    reduction: &Reduction,
    given: &format::Well,
    interrupt: &Interrupt,
) -> Result<(Key, Well), Invalid> {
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

    let p = exponent(reduction, &beta, &tilt);
    let count = reduction.literal.coefficients().len().max(3);
    let integrals = integral::moments(&p, &given.panels, count, precision(), interrupt)?;
    let means = integrals.iter().map(|it| it.div(&integrals[0])).collect::<Result<Vec<_>, _>>()?;
    let mean_of = |in_t: &Polynomial| {
        let in_u = in_t.around_one();
        let terms = in_u.coefficients().iter().zip(&means);
        terms.fold(int(0), |sum, (c, mean)| sum + precision().rational(c) * mean)
    };
    let well = Well {
        log_mass: integrals[0].log()?,
        true_factor: mean_of(&reduction.literal),
        false_factor: mean_of(&reduction.literal.mirrored()),
        mean_tau: &means[1] - means[2].scale(-1),
        mean_square: means[2].clone(),
    };
    Ok((Key { beta, tilt, radius }, well))
}

/// The coefficients in u of −base(t) − βg(t) − s·τ.
fn exponent(reduction: &Reduction, beta: &Rational, tilt: &Rational) -> Vec<Interval> {
    let twice_tau = Polynomial::of_integers(&[0, 2, -1]);
    let half_tilt = tilt / Rational::from_integer(2.into());
    let energy =
        reduction.base.plus(beta, &reduction.well).around_one().plus(&half_tilt, &twice_tau);
    energy
        .coefficients()
        .iter()
        .map(|c| precision().plus(COEFFICIENT_GUARD).rational(&-c))
        .collect()
}
