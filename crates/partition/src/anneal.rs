//! An estimate of log Z by annealed importance sampling on the continuous density.
//!
//! Each particle starts in independent wells, where Z = (2I)ⁿ, and α rises from 0 to its value. Between
//! steps every variable is offered its mirror image and a short move. Nothing here is certified: where
//! no particle finds the heaviest orthants, the estimate is far too low and its error looks small.

use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::field::Partners;
use crate::reduction::Setting;
use crate::wells::{Key, Moments, log_free_variable};
use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Interval, exp_near, vectorized};
use orthant_numeric::quadrature::LineSampler;
use orthant_numeric::univariate::horner_lanes;

/// Particles that move together, one in each lane of a vector.
const LANES: usize = 8;
/// Visits to a variable or a clause, by one particle and by all groups, within the bounds below.
const VISITS: (usize, usize) = (1 << 21, 1 << 27);
const GROUPS: (usize, usize) = (2, 32);
const SWEEPS: (usize, usize) = (16, 4_000);

type Lanes = [f64; LANES];

/// A statistical estimate of log Z, which may be wrong by any amount.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The logarithm of the mean weight.
    pub estimate: f64,
    /// Its standard error, by the jackknife.
    pub std_error: f64,
    /// (Σw)²/Σw² over the particles. The standard error means little when this is small.
    pub effective_samples: f64,
    /// The number of particles.
    pub particles: usize,
}

/// Why there is no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnnealError {
    /// The moves are in `f64`.
    #[error("annealing needs α and β below 1e150")]
    OutOfRange,
    /// The budget ran out.
    #[error("annealing was stopped by {0}")]
    Stopped(#[from] Limit),
}

/// Estimates log Z. The result depends on `seed`, and not on the number of threads.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::anneal;
/// use orthant_partition::reduction::Parameters;
/// let formula = Formula::from_dimacs(3, [[1, 2, -3]]);
/// let found = anneal::estimate(&formula, &Parameters::new(1, 1), 1, &Budget::unlimited())?;
/// assert!((found.estimate + 0.079).abs() < 0.05);
/// # Ok::<(), anneal::AnnealError>(())
/// ```
pub fn estimate(
    formula: &Formula,
    setting: impl Into<Setting>,
    seed: u64,
    budget: &Budget,
) -> Result<Estimate, AnnealError> {
    let setting = &setting.into();
    let [alpha, beta] = [setting.alpha(), setting.beta()].map(|x| Interval::from(x).mid());
    if alpha.max(beta) >= 1e150 {
        return Err(AnnealError::OutOfRange);
    }
    let n = formula.variables();
    budget.check_memory(rayon::current_num_threads() * 4 * n * size_of::<Lanes>())?;
    let size = (n + formula.clauses().len()).max(1);
    let sweeps = (VISITS.0 / size).clamp(SWEEPS.0, SWEEPS.1);
    let groups = (VISITS.1 / (size * sweeps)).clamp(GROUPS.0, GROUPS.1);
    let centred = setting.reduction().centred();
    let moments = &Moments::plain(setting)?.integral.moments;
    let ladder = Ladder {
        formula,
        partners: Partners::new(formula),
        well: Key::plain(setting.beta()).sampler(setting.reduction())?,
        strengths: strengths(
            alpha,
            Interval::from(&centred.far.coefficient(0)).mid().powi(3),
            sweeps,
        ),
        own: setting.centred_energy().to_floats(),
        near: centred.near.to_floats(),
        far: centred.far.to_floats(),
        stiffness: 1.0 / (&moments[2] - moments[1].pow(2)).approximate(),
    };
    let mut source = Xoshiro256PlusPlus::seed_from_u64(seed);
    let streams: Vec<_> = (0..groups).map(|_| Xoshiro256PlusPlus::from_rng(&mut source)).collect();
    let climb = |random| {
        vectorized(
            #[inline(always)]
            || ladder.climb(random, budget),
        )
    };
    let logs = streams.into_par_iter().map(climb).collect::<Result<Vec<_>, _>>()?;
    let start = n as f64 * log_free_variable(setting, 64)?.approximate();
    Ok(summarise(start, logs.as_flattened()))
}

/// Values of α from 0 up, close together where a violated clause starts to matter. At α = 1 it has this `cost`.
fn strengths(alpha: f64, cost: f64, sweeps: usize) -> Vec<f64> {
    let span = (cost * alpha).ln_1p();
    let at = |k| (span * (k as f64 / sweeps as f64).powf(1.5)).exp_m1() / cost;
    (0..sweeps).map(at).chain([alpha]).collect()
}

struct Ladder<'a> {
    formula: &'a Formula,
    partners: Partners,
    well: LineSampler,
    strengths: Vec<f64>,
    /// The coefficients in u of a variable's own energy, and of a true and a false literal's factor.
    own: Vec<f64>,
    near: Vec<f64>,
    far: Vec<f64>,
    /// One over the variance of a well.
    stiffness: f64,
}

/// Particles as x = sign·(1 + u), with u ≥ −1, so that a narrow well loses no digits.
struct Group {
    offsets: Vec<Lanes>,
    /// For each literal, φ(x) or φ(−x).
    factors: Vec<Lanes>,
}

impl Ladder<'_> {
    #[inline(always)]
    fn place(&self, group: &mut Group, variable: usize, signs: Lanes, offsets: Lanes) {
        group.offsets[variable] = offsets;
        let near = horner_lanes(&self.near, &offsets);
        let far = horner_lanes(&self.far, &offsets);
        for (value, side) in [(true, 1.0), (false, -1.0)] {
            let factor = |lane: usize| if signs[lane] == side { near[lane] } else { far[lane] };
            group.factors[Var::new(variable).lit(value).index()] = from_fn(factor);
        }
    }

    /// The logarithms of the weights of one group.
    #[inline(always)]
    fn climb(&self, mut random: Xoshiro256PlusPlus, budget: &Budget) -> Result<Lanes, Limit> {
        let n = self.formula.variables();
        let mut meter = budget.meter();
        let ones = |count| vec![[1.0; LANES]; count];
        let mut group = Group { offsets: ones(n), factors: ones(2 * n + 1) };
        for variable in 0..n {
            meter.spend(4)?;
            let signs = from_fn(|_| if random.random() { 1.0 } else { -1.0 });
            self.place(&mut group, variable, signs, from_fn(|_| self.well.draw(&mut random)));
        }
        let mut logs = [0.0; LANES];
        for pair in self.strengths.windows(2) {
            meter.spend(self.formula.clauses().len() as u64)?;
            for clause in self.formula.clauses() {
                let mut energy = [pair[1] - pair[0]; LANES];
                for literal in clause.iter() {
                    energy = from_fn(|lane| energy[lane] * group.factors[literal.index()][lane]);
                }
                logs = from_fn(|lane| logs[lane] - energy[lane]);
            }
            for variable in 0..n {
                meter.spend(8)?;
                self.shake(&mut group, variable, pair[1], &mut random);
            }
        }
        Ok(logs)
    }

    /// A heat-bath choice of the sign, then a Metropolis step in u.
    #[inline(always)]
    fn shake(
        &self,
        group: &mut Group,
        variable: usize,
        alpha: f64,
        random: &mut Xoshiro256PlusPlus,
    ) {
        let plus = self.partners.field(Var::new(variable).positive(), &group.factors);
        let minus = self.partners.field(Var::new(variable).negative(), &group.factors);
        let coins: Lanes = from_fn(|_| random.random());
        let strides: Lanes = from_fn(|_| random.random::<f64>() - 0.5);
        let slack: Lanes = from_fn(|_| random.sample(Exp1));

        let offsets = group.offsets[variable];
        let near = horner_lanes(&self.near, &offsets);
        let far = horner_lanes(&self.far, &offsets);
        let mut signs = [0.0; LANES];
        for lane in 0..LANES {
            let log_odds = alpha * (far[lane] - near[lane]) * (minus[lane] - plus[lane]);
            let is_positive = coins[lane] * (1.0 + exp_near(log_odds.clamp(-700.0, 700.0))) < 1.0;
            signs[lane] = if is_positive { 1.0 } else { -1.0 };
        }

        // About three standard deviations either way, of a well that the clauses have narrowed.
        let reach =
            |lane: usize| 6.0 / (self.stiffness + 2.0 * alpha * (plus[lane] + minus[lane])).sqrt();
        let moved: Lanes = from_fn(|lane| offsets[lane] + strides[lane] * reach(lane));
        let own = change(&self.own, &offsets, &moved);
        let near = change(&self.near, &offsets, &moved);
        let far = change(&self.far, &offsets, &moved);
        let offsets = from_fn(|lane| {
            let (on_true, on_false) = if signs[lane] > 0.0 {
                (plus[lane], minus[lane])
            } else {
                (minus[lane], plus[lane])
            };
            let rise = own[lane] + alpha * (on_true * near[lane] + on_false * far[lane]);
            if (moved[lane] >= -1.0) & (rise < slack[lane]) { moved[lane] } else { offsets[lane] }
        });
        self.place(group, variable, signs, offsets);
    }
}

/// p(`to`) − p(`from`), without the constant of p, which would swamp the rest.
#[inline(always)]
fn change(p: &[f64], from: &Lanes, to: &Lanes) -> Lanes {
    let before = horner_lanes(&p[1..], from);
    let after = horner_lanes(&p[1..], to);
    from_fn(|lane| to[lane] * after[lane] - from[lane] * before[lane])
}

fn log_mean(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logs.clone().fold(f64::MIN, f64::max);
    top + (logs.clone().map(|log| (log - top).exp()).sum::<f64>() / logs.count() as f64).ln()
}

fn summarise(start: f64, logs: &[f64]) -> Estimate {
    let (mean, count) = (log_mean(logs.iter().copied()), logs.len() as f64);
    let without = |k: usize| log_mean(logs[..k].iter().chain(&logs[k + 1..]).map(|log| log - mean));
    let partial: Vec<_> = (0..logs.len()).map(without).collect();
    let centre = partial.iter().sum::<f64>() / count;
    let spread: f64 = partial.iter().map(|value| (value - centre).powi(2)).sum();
    Estimate {
        estimate: start + mean,
        std_error: (spread * (count - 1.0) / count).sqrt(),
        effective_samples: count / log_mean(logs.iter().map(|log| 2.0 * (log - mean))).exp(),
        particles: logs.len(),
    }
}
