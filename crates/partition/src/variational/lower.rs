//! Gibbs's lower bound on log Z, from a product of one-dimensional laws.
//!
//! If xᵢ has the law qᵢ ∝ w(x)·exp(−Aᵢφ(x) − Bᵢφ(−x)), with mass Zᵢ, then for any Aᵢ and Bᵢ
//! log Z ≥ Σ (log Zᵢ + Aᵢ Eφ(x) + Bᵢ Eφ(−x)) − α E H. Plain floats choose them.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::field::Partners;
use crate::reduction::Setting;
use crate::search::Search;
use crate::wells::Moments;
use orthant_cnf::{Assignment, Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Natural, Rational, exp_near};
use orthant_numeric::quadrature::{IntegralError, integrate};
use orthant_numeric::univariate::{Univariate, horner};

/// The precision of the variational bounds, which is far more than their widths need.
pub(super) const BITS: u64 = 64;
/// Updates of a variable, in all: about a second.
const UPDATES: usize = 2_000_000;
/// From a model, the fields have all but settled after this many sweeps.
const SWEEPS_FROM_A_MODEL: usize = 16;
/// The nodes of the rough rule in each well.
const NODES: usize = 48;
/// What the fields, their keys and the partners take for each variable and each clause.
const BYTES_PER_PART: usize = 100;

/// The bound with no fields, where every literal has the mean factor (a + b)/2. `free` is log 2I.
pub(super) fn by_jensen(
    formula: &Formula,
    setting: &Setting,
    free: &Enclosure,
) -> Result<Enclosure, Limit> {
    let well = Moments::plain(setting)?;
    let factor = (&well.near + &well.far).to_interval() / Interval::point(2.0);
    let energy = formula.clauses().iter().map(|clause| factor.pow(clause.len() as u64)).sum();
    Ok(free * Enclosure::exact(formula.variables(), BITS)
        - Enclosure::rational(setting.alpha(), BITS) * Enclosure::from_interval(energy, BITS))
}

/// Where the fields start from.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    /// From no fields, while α rises to its value.
    Cold,
    /// From the vertex of a model. This is for callers that need many bounds, so it is made quick
    /// by few sweeps and coarse fields.
    Model(&'a Assignment),
}

/// A model of `search` from which mean field should get far, if it knows any.
///
/// A variable that is the only true literal of k clauses is held in a well that is narrower by about
/// √(1 + 4k), where α is near β. With k = 0 it has both of its wells.
pub fn promising_model(search: &Search) -> Option<Assignment> {
    /// The models that are compared, at evenly spaced ranks.
    const CANDIDATES: u32 = 512;
    let (formula, census) = (search.formula(), search.census());
    let group = census.group_of_models();
    let Some(group) = group.filter(|_| formula.clauses().len() * CANDIDATES as usize <= UPDATES)
    else {
        return census.model().cloned();
    };
    let mut ranks = Vec::from_iter(
        (0..CANDIDATES)
            .map(|place| &group.count * Natural::from(place) / Natural::from(CANDIDATES)),
    );
    ranks.dedup();
    let candidates = ranks.into_iter().map(|rank| {
        let mut values = vec![false; formula.variables()];
        census.write_assignment(group, rank, &mut values);
        let model = Assignment::from(values);
        let mut holds = vec![0.0; formula.variables()];
        for clause in formula.clauses() {
            let mut true_literals = clause.iter().filter(|&&literal| model.satisfies(literal));
            if let (Some(only), None) = (true_literals.next(), true_literals.next()) {
                holds[only.var().index()] += 1.0;
            }
        }
        let narrowing = |&k: &f64| if k == 0.0 { 0.25 } else { 1.0 + 4.0 * k };
        (holds.iter().map(|k| narrowing(k).ln()).sum::<f64>(), model)
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, model)| model)
}

/// An enclosure whose lower end is at most log Z.
pub(crate) fn mean_field(
    formula: &Formula,
    setting: &Setting,
    start: Start,
    budget: &Budget,
) -> Result<Enclosure, IntegralError> {
    budget.check_memory(BYTES_PER_PART * (formula.variables() + formula.clauses().len()))?;
    // Coarse fields cost little, and many variables then share one integral.
    // The bits kept of a field, the size below which it counts as 0, and the bits of an integral.
    let (digits, floor, bits) = match start {
        Start::Model(_) => (3, 1.0, 32),
        Start::Cold if formula.variables() > 2_000 => (2, 0.25, 50),
        Start::Cold => (12, 0.5f64.powi(12), 50),
    };
    let coarse = |field: f64| {
        let unit = 1u64 << (52 - digits);
        f64::from_bits(((field + floor).min(1e300).to_bits() + unit / 2) / unit * unit) - floor
    };
    let fields = fit(formula, setting, start, budget)?;
    let fields: Vec<_> = fields.iter().map(|pair| pair.map(coarse)).collect();
    let key = |[a, b]: [f64; 2]| (a.min(b).to_bits(), a.max(b).to_bits());
    let mut counts = BTreeMap::new();
    fields.iter().for_each(|&pair| *counts.entry(key(pair)).or_insert(0u64) += 1);
    let law = |(&(a, b), _): (&(u64, u64), _)| {
        Ok(((a, b), Law::new(setting, [a, b].map(f64::from_bits), bits, budget)?))
    };
    let laws: BTreeMap<_, _> = counts.par_iter().map(law).collect::<Result<_, IntegralError>>()?;

    let oriented = |&[a, b]: &[f64; 2]| {
        let [low, high] = laws[&key([a, b])].factors;
        if a <= b { [low, high] } else { [high, low] }
    };
    let factors: Vec<_> = fields.iter().flat_map(oriented).collect();
    let energy = formula.clauses().iter().map(|clause| {
        clause.iter().fold(Interval::ONE, |product, literal| product * factors[literal.index()])
    });
    let energy =
        Enclosure::from_interval(energy.sum(), BITS) * Enclosure::rational(setting.alpha(), BITS);
    let gain = |(law, count): (&Law, u64)| &law.gain * Enclosure::exact(count, BITS);
    Ok(laws.values().zip(counts.into_values()).map(gain).fold(-energy, |sum, gain| sum + gain))
}

struct Law {
    /// Its term of the sum over the variables.
    gain: Enclosure,
    /// Eφ(x) and Eφ(−x).
    factors: [Interval; 2],
}

impl Law {
    fn new(
        setting: &Setting,
        fields: [f64; 2],
        bits: u64,
        budget: &Budget,
    ) -> Result<Self, IntegralError> {
        let [a, b] = fields.map(|field| Rational::try_from(field).expect("fields are finite"));
        let positive = setting.reduction().literal();
        let negative = positive.mirrored();
        let energy = &(&setting.own_energy() + &positive.scaled(&a)) + &negative.scaled(&b);
        let integral =
            integrate((-&energy).coefficients(), None, None, positive.degree(), bits, budget)?;
        let factors = [positive, &negative].map(|factor| factor.expectation(&integral.moments));
        let gain = integral.log_mass
            + Enclosure::exact(a, BITS) * &factors[0]
            + Enclosure::exact(b, BITS) * &factors[1];
        Ok(Self { gain, factors: factors.map(|factor| factor.to_interval()) })
    }
}

/// Each variable's A and B, by coordinate ascent.
fn fit(
    formula: &Formula,
    setting: &Setting,
    start: Start,
    budget: &Budget,
) -> Result<Vec<[f64; 2]>, Limit> {
    let alpha = Interval::from(setting.alpha()).mid().min(1e150);
    let n = formula.variables();
    let partners = Partners::new(formula);
    let well = RoughWell::new(setting)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut factors = vec![[1.0]; 2 * n + 1];
    let mut fields = vec![[0.0; 2]; n];
    let (sweeps, cooling_sweeps): (usize, usize) = match start {
        Start::Cold => {
            let sweeps = (UPDATES / n.max(1)).clamp(10, 300);
            (sweeps, sweeps * 4 / 5)
        }
        Start::Model(model) => {
            let of_false = Interval::from(&setting.reduction().centred().far.coefficient(0)).mid();
            for literal in model.literals() {
                factors[literal.index()] = [0.0];
                factors[(!literal).index()] = [of_false];
            }
            (SWEEPS_FROM_A_MODEL, 0)
        }
    };
    let mut meter = budget.meter();
    for sweep in 0..sweeps {
        let cooling = cooling_sweeps.saturating_sub(sweep) as f64 / cooling_sweeps.max(1) as f64;
        let strength = alpha * (0.01 / alpha).min(1.0).powf(cooling);
        for (variable, field) in fields.iter_mut().enumerate() {
            meter.spend(20)?;
            let literals = [true, false].map(|sign| Var::new(variable).lit(sign));
            // The noise leaves a symmetric fixed point, which is seldom the best.
            let mut noise = || 1.0 + 0.1 * cooling * random.random::<f64>();
            *field = literals.map(|lit| strength * partners.field(lit, &factors)[0] * noise());
            for (literal, factor) in literals.iter().zip(well.factors(*field)) {
                factors[literal.index()] = [factor];
            }
        }
    }
    Ok(fields)
}

/// A plain midpoint rule over both wells: the log weight, φ(x) and φ(−x) at each node.
struct RoughWell(Vec<[f64; 3]>);

impl RoughWell {
    fn new(setting: &Setting) -> Result<Self, Limit> {
        /// The rule spans this many standard deviations on either side of a well's mean.
        const REACH: f64 = 11.0;
        let setting = setting.with_beta(setting.beta().clone().min(Rational::from(1) << 500u32));
        let moments = &Moments::plain(&setting)?.integral.moments;
        let mean = moments[1].approximate();
        let deviation = (&moments[2] - moments[1].pow(2)).approximate().abs().sqrt();
        let centred = setting.reduction().centred();
        let [energy, near, far] =
            [&setting.centred_energy(), &centred.near, &centred.far].map(Univariate::to_floats);
        // A wide well has steep walls, so its deviation overstates its reach.
        let from = (mean - REACH * deviation).max(-1.0);
        let to = mean + (REACH * deviation).min(3.0 * deviation + 0.3);
        let node = |j| {
            let u = from + (to - from) * (j as f64 + 0.5) / NODES as f64;
            let [energy, near, far] = [&energy, &near, &far].map(|p| horner(p, u));
            [[-energy, near, far], [-energy, far, near]]
        };
        Ok(Self((0..NODES).flat_map(node).collect()))
    }

    fn factors(&self, [a, b]: [f64; 2]) -> [f64; 2] {
        let logs: [f64; 2 * NODES] =
            std::array::from_fn(|j| self.0[j][0] - a * self.0[j][1] - b * self.0[j][2]);
        let top = logs.into_iter().fold(f64::MIN, f64::max);
        let weights = logs.map(|log| exp_near((log - top).max(-100.0)));
        let total: f64 = weights.iter().sum();
        [1, 2]
            .map(|k| weights.iter().zip(&self.0).map(|(w, node)| w * node[k]).sum::<f64>() / total)
    }
}
