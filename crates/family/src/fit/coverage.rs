//! Whether a fitted density lies where its data is.
//!
//! Score matching sees the density only at the rows. Elsewhere the polynomial may rise to a peak
//! that takes all the mass, and the base measure may squeeze wide data into a spike. Either way θ̂
//! and its errors look as usual. A search for peaks clears most fits. If it finds a suspect one,
//! draws by cubature decide in a few variables, and the peak's estimated mass does beyond.

use std::f64::consts::{E, TAU};
use std::fmt;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::peaks::{self, Peak};
use super::problem::{Extent, Problem};
use crate::basis::monomial_at;
use crate::model::Model;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::poly::Monomial;

/// A point is away from the data if it is this many standard deviations outside a column's range.
const MARGIN: f64 = 0.5;
/// A fit may put this share of its mass into peaks away from the data.
const STRAY_SHARE: f64 = 0.1;
/// A peak this far below a typical row, in log-density, is too faint to hold that share.
const FAINT: f64 = 5.0;
/// A density's own draws lie about n/2 below its peak, in log-density. A fit is too narrow if the
/// rows lie n and this much below its draws.
const SLACK: f64 = 3.0;
/// Cubature is tried up to this many variables, and this many steps: about a second.
const CUBATURE_VARS: usize = 4;
const CUBATURE_STEPS: u64 = 100_000_000;
/// These give the stray share to about 0.01.
const DRAWS: usize = 1000;

/// Whether a fitted density lies where its data is. It is an estimate, like the fit.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    /// No mass was found away from the data.
    Fits,
    /// The density does not describe the data.
    Misses(Miss),
    /// It was not checked, or could not be told.
    Unknown,
}

/// Where a density that misses its data has its mass.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// Its heaviest place, in the data's units.
    pub place: Vec<f64>,
    /// Whether that is outside the range of the data. If not, the density is too narrow.
    pub is_outside: bool,
    /// The log-density there, less its mean over the rows.
    pub excess: f64,
}

impl Coverage {
    /// Whether the density fits, if that is known.
    pub fn fits_data(&self) -> Option<bool> {
        (*self != Self::Unknown).then_some(*self == Self::Fits)
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rounded = |x: &f64| format!("{x:.3e}").parse().unwrap_or(*x).to_string();
        let place = self.place.iter().map(rounded).collect::<Vec<_>>().join(", ");
        write!(f, "the fitted density misses the data: it has its mass near ({place}), ")?;
        if self.is_outside {
            write!(f, "outside the range of the rows")
        } else {
            write!(
                f,
                "in a spike whose log-density is {} above that of the rows",
                rounded(&self.excess)
            )
        }
    }
}

/// A model beside its data, in the model's variables.
pub(crate) struct Survey<'a> {
    model: &'a Model,
    data: Vec<Extent>,
    /// The mean of the exponent over the rows.
    typical: f64,
}

impl<'a> Survey<'a> {
    /// `model` must come from `problem`.
    pub fn new(problem: &Problem, model: &'a Model) -> Self {
        let summary = problem.summary;
        let mean = |monomial: &Monomial| {
            summary.mean(monomial) * monomial_at(monomial, &problem.frame.scale)
        };
        let terms = summary.basis.statistics().iter().zip(model.exponent().theta());
        let linear: f64 = terms.map(|(monomial, theta)| theta * mean(monomial)).sum();
        let base = |var| mean(&Monomial::power(var, problem.options.degree + 1));
        let typical = linear - (0..summary.columns.len()).map(base).sum::<f64>();
        Self { model, data: problem.extents(), typical }
    }

    /// The verdict.
    pub fn coverage(&self, budget: &Budget) -> Result<Coverage, Limit> {
        if self.model.family().degree() == 1 {
            return Ok(self.of_gaussian());
        }
        let peaks = peaks::search(self.model.exponent(), &self.data, budget)?;
        if !peaks.iter().any(|peak| self.is_suspect(peak)) {
            return Ok(Coverage::Fits);
        }
        let by_draws = self.by_draws(budget);
        budget.check_time()?;
        Ok(by_draws.unwrap_or_else(|| self.by_masses(&peaks)))
    }

    /// Whether the density fits beyond doubt. This is quicker than the verdict, and stricter.
    pub fn is_clear(&self, budget: &Budget) -> Result<bool, Limit> {
        if self.model.family().degree() == 1 {
            return Ok(self.of_gaussian() == Coverage::Fits);
        }
        Ok(!peaks::any(self.model.exponent(), &self.data, budget, |peak| self.is_suspect(peak))?)
    }

    fn is_outside(&self, z: &[f64]) -> bool {
        let gap = |z: f64, data: &Extent| (data.least - z).max(z - data.largest);
        z.iter().zip(&self.data).any(|(&z, data)| gap(z, data) > MARGIN * data.deviation)
    }

    /// The tails of a density that is merely wide are outside too, but they are low.
    fn is_stray(&self, z: &[f64], height: f64) -> bool {
        self.is_outside(z) && height > self.typical - FAINT
    }

    fn is_far_above_rows(&self, height: f64) -> bool {
        height - self.typical > SLACK + self.data.len() as f64
    }

    fn is_suspect(&self, peak: &Peak) -> bool {
        self.is_stray(&peak.place, peak.height) || self.is_far_above_rows(peak.height)
    }

    fn miss_at(&self, z: &[f64]) -> Coverage {
        let mut place = z.to_vec();
        self.model.frame().undo(&mut place);
        let excess = self.model.exponent().at(z) - self.typical;
        Coverage::Misses(Miss { place, is_outside: self.is_outside(z), excess })
    }

    /// At d = 1 the only peak is at θ/2, and draws lie n/2 below it on average.
    fn of_gaussian(&self) -> Coverage {
        let peak: Vec<_> = self.model.exponent().theta().iter().map(|theta| theta / 2.0).collect();
        let of_draws = self.model.exponent().at(&peak) - peak.len() as f64 / 2.0;
        if self.is_far_above_rows(of_draws) { self.miss_at(&peak) } else { Coverage::Fits }
    }

    /// `None` if the density is beyond cubature.
    fn by_draws(&self, budget: &Budget) -> Option<Coverage> {
        let vars = Some(self.data.len()).filter(|&vars| vars <= CUBATURE_VARS)?;
        let sampler =
            self.model.member().density().sampler(&budget.with_steps(CUBATURE_STEPS)).ok()?;
        let mut rows = vec![0.0; DRAWS * vars];
        sampler.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut rows);
        let mut draws: Vec<_> =
            rows.chunks(vars).map(|z| (z, self.model.exponent().at(z))).collect();
        draws.sort_by(|a, b| b.1.total_cmp(&a.1));
        let strays: Vec<_> = draws.iter().filter(|(z, height)| self.is_stray(z, *height)).collect();
        Some(if strays.len() as f64 > STRAY_SHARE * DRAWS as f64 {
            self.miss_at(strays[0].0)
        } else if self.is_far_above_rows(draws[DRAWS / 2].1) {
            self.miss_at(draws[0].0)
        } else {
            Coverage::Fits
        })
    }

    /// Weighs the heaviest suspect peak against the mass around the data.
    fn by_masses(&self, peaks: &[Peak]) -> Coverage {
        let log_mass = |peak: &Peak| peak.log_mass.unwrap_or(peak.height);
        let heaviest = |is_suspect: bool| {
            let those = peaks.iter().filter(|peak| self.is_suspect(peak) == is_suspect);
            those.max_by(|a, b| log_mass(a).total_cmp(&log_mass(b)))
        };
        let suspect = heaviest(true).expect("some peak is suspect");
        // If exp(f) has the data's shape there, its log mass is the mean of f and the data's
        // entropy, which is at most that of independent normal columns.
        let entropy: f64 =
            self.data.iter().map(|data| (data.deviation * (TAU * E).sqrt()).ln()).sum();
        let at_most = self.typical + entropy;
        let around_data = heaviest(false).map_or(at_most, |peak| log_mass(peak).min(at_most));
        let is_outside = self.is_outside(&suspect.place);
        let needed = if is_outside { around_data + STRAY_SHARE.ln() } else { at_most + SLACK };
        match log_mass(suspect) > needed {
            true => self.miss_at(&suspect.place),
            false if is_outside => Coverage::Fits,
            false => Coverage::Unknown,
        }
    }
}
