//! The one-dimensional integrals behind the bounds. A batch needs the same few again and again.

use std::sync::{Arc, LazyLock, Mutex};

use rustc_hash::FxHashMap;

use orthant_checker::certificate::orthants as format;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::log_space::{BITS, exact};
use orthant_numeric::number::{Enclosure, Interval, Rational};
use orthant_numeric::quadrature::{Integral, IntegralError, Well};

const MAX_REMEMBERED: usize = 4096;
/// A well takes milliseconds, and even a search that has run out of time needs them for its result.
const MAX_STEPS: u64 = 500_000_000;

/// The well of depth β, tilted by exp(−s(u − u²/2)), perhaps cut to |u| ≤ r.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub beta: Rational,
    pub tilt: Rational,
    pub radius: Option<Rational>,
}

/// What the bounds need of one well.
pub struct Moments {
    pub key: Key,
    pub integral: Integral,
    /// E(t−1)², the factor of a true literal in H.
    pub near: Enclosure,
    /// E(t+1)², the factor of a false one.
    pub far: Enclosure,
    /// E(u − u²/2).
    pub tilted_by: Enclosure,
    /// At least E|u|.
    pub spread: Interval,
}

impl Moments {
    pub fn of(key: Key) -> Result<Arc<Self>, Limit> {
        static KNOWN: LazyLock<Mutex<FxHashMap<Key, Arc<Moments>>>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().expect("nothing panics under this lock");
        if let Some(moments) = known().get(&key) {
            return Ok(moments.clone());
        }
        let moments = Arc::new(Self::integrate(key.clone())?);
        let mut known = known();
        if known.len() == MAX_REMEMBERED {
            known.clear();
        }
        known.insert(key, moments.clone());
        Ok(moments)
    }

    fn integrate(key: Key) -> Result<Self, Limit> {
        let whole = Well::new(&key.beta).tilted(&key.tilt);
        let well = key.radius.iter().fold(whole, Well::cut);
        let integral = match well.integrate(4, BITS, &Budget::unlimited().with_steps(MAX_STEPS)) {
            Err(IntegralError::Stopped(limit)) => return Err(limit),
            other => other.expect("a well converges, and its range is not empty"),
        };
        let (mean, near) = (&integral.moments[1], integral.moments[2].clone());
        Ok(Self {
            far: exact(4) * (exact(1) + mean) + &near,
            tilted_by: mean - &near / exact(2),
            spread: near.to_interval().abs().sqrt().expect("it is not negative"),
            near,
            integral,
            key,
        })
    }

    pub fn log_mass(&self) -> &Enclosure {
        &self.integral.log_mass
    }

    pub fn to_certificate(&self) -> format::Well {
        let Key { beta, tilt, .. } = &self.key;
        format::Well {
            beta: beta.to_string(),
            tilt: tilt.to_string(),
            panels: self.integral.panels(),
        }
    }
}
