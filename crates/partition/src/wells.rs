//! The one-dimensional integrals behind the bounds. A batch needs the same few again and again.

use std::sync::{Arc, LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::reduction::{Reduction, Setting};
use orthant_checker::certificate::orthants as format;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::log_space::BITS;
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::quadrature::{Integral, IntegralError, LineSampler, Well};
use orthant_numeric::univariate::Univariate;

const MOST_REMEMBERED: usize = 4096;
/// What one well may take. It usually takes a millisecond, and it is outside the caller's budget,
/// because even a search that has run out of time needs its wells for a finite result.
const WELL_STEPS: u64 = 100_000_000;

/// The well of depth β, tilted by exp(−s(u − u²/2)), and perhaps cut to |u| ≤ r.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub beta: Rational,
    pub tilt: Rational,
    pub radius: Option<Rational>,
}

impl Key {
    /// The whole well of this depth, without a tilt.
    pub fn plain(beta: &Rational) -> Self {
        Self { beta: beta.clone(), tilt: 0.into(), radius: None }
    }

    /// Its energy less that of the base, as a polynomial in u.
    pub fn energy_above_base(&self, reduction: &Reduction) -> Univariate {
        &reduction.centred().well.scaled(&self.beta) + &tilt().scaled(&self.tilt)
    }

    fn well(&self, reduction: &Reduction) -> Well {
        let whole = Well::new(&(&reduction.centred().base + &self.energy_above_base(reduction)));
        self.radius.iter().fold(whole, Well::cut)
    }

    /// Draws u.
    pub fn sampler(&self, reduction: &Reduction) -> Result<LineSampler, Limit> {
        self.well(reduction).sampler(&allowance()).map_err(limit)
    }
}

/// u − u²/2.
fn tilt() -> Univariate {
    Univariate::new([0.into(), 1.into(), Rational::from_signeds(-1, 2)])
}

/// What the bounds need of one well.
pub(crate) struct Moments {
    key: Key,
    pub integral: Integral,
    /// a = E φ(t), the mean factor of a true literal.
    pub near: Enclosure,
    /// b = E φ(−t), that of a false one.
    pub far: Enclosure,
    /// E(u − u²/2).
    pub tilted_by: Enclosure,
    /// √(E u²), which is at least E|u|.
    pub spread: Interval,
}

impl Moments {
    pub fn of(reduction: &Reduction, key: Key) -> Result<Arc<Self>, Limit> {
        type Known = FxHashMap<(Reduction, Key), Arc<Moments>>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().expect("nothing panics under this lock");
        let name = (reduction.clone(), key);
        if let Some(moments) = known().get(&name) {
            return Ok(moments.clone());
        }
        let moments = Arc::new(Self::integrate(reduction, name.1.clone())?);
        let mut known = known();
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(name, moments.clone());
        Ok(moments)
    }

    pub fn plain(setting: &Setting) -> Result<Arc<Self>, Limit> {
        Self::of(setting.reduction(), Key::plain(setting.beta()))
    }

    fn integrate(reduction: &Reduction, key: Key) -> Result<Self, Limit> {
        // The variance of a factor takes twice its degree.
        let highest = 2 * reduction.literal().degree();
        let integral = key.well(reduction).integrate(highest, BITS, &allowance()).map_err(limit)?;
        let moments = &integral.moments;
        Ok(Self {
            near: reduction.centred().near.expectation(moments),
            far: reduction.centred().far.expectation(moments),
            tilted_by: tilt().expectation(moments),
            spread: root(moments[2].to_interval()),
            integral,
            key,
        })
    }

    pub fn log_mass(&self) -> &Enclosure {
        &self.integral.log_mass
    }

    /// max(a, b), which is above the mean factor of a literal of either truth value.
    pub fn either(&self) -> Enclosure {
        self.near.max(&self.far)
    }

    pub fn to_certificate(&self) -> format::Well {
        format::Well {
            beta: self.key.beta.to_string(),
            tilt: self.key.tilt.to_string(),
            panels: self.integral.panels(),
        }
    }
}

/// log 2I, which a variable in no clause adds to log Z.
pub(crate) fn log_free_variable(setting: &Setting, bits: u64) -> Result<Enclosure, Limit> {
    let well = setting.well().integrate(0, bits, &allowance()).map_err(limit)?;
    Ok(well.log_mass + Enclosure::exact(2, bits).ln().expect("2 is positive"))
}

/// The square root of a number that is known not to be negative.
pub(crate) fn root(square: Interval) -> Interval {
    square.max(Interval::ZERO).sqrt().expect("it is not negative")
}

/// The budget of one well.
pub(crate) fn allowance() -> Budget {
    Budget::unlimited().with_steps(WELL_STEPS)
}

/// The only way in which the integral of a well fails.
pub(crate) fn limit(error: IntegralError) -> Limit {
    match error {
        IntegralError::Stopped(limit) => limit,
        IntegralError::Divergent | IntegralError::EmptyRange => unreachable!("a well has a mass"),
    }
}
