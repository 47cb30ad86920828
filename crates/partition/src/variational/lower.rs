//! Gibbs's lower bound on log Z, from a product of one-dimensional laws.
//!
//! If xᵢ has the law qᵢ ∝ w(x)·exp(−Aᵢ(x−1)² − Bᵢ(x+1)²), with mass Zᵢ, then for any Aᵢ and Bᵢ
//! log Z ≥ Σ (log Zᵢ + Aᵢ E(x−1)² + Bᵢ E(x+1)²) − α E H. Plain floats choose them.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::BITS;
use crate::field::Partners;
use crate::reduction::Parameters;
use orthant_cnf::{Formula, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Enclosure, Interval, Rational, exp_near};
use orthant_numeric::quadrature::{IntegralError, integrate};

/// Updates of a variable, in all.
const UPDATES: usize = 2_000_000;
const NODES: usize = 48;

/// The bound with no fields, where E(x ± 1)² = 1 + E x² < 2. `free` is log 2I.
pub(super) fn by_jensen(formula: &Formula, parameters: &Parameters, free: &Enclosure) -> Enclosure {
    let energy: u64 = formula.clauses().iter().map(|clause| 1 << clause.len()).sum();
    free * Enclosure::exact(formula.variables(), BITS)
        - Enclosure::exact(&parameters.alpha * Rational::from(energy), BITS)
}

/// An enclosure whose lower end is at most log Z.
pub(super) fn mean_field(
    formula: &Formula,
    parameters: &Parameters,
    budget: &Budget,
) -> Result<Enclosure, IntegralError> {
    // Coarse fields cost little, and many variables then share one integral.
    let digits = if formula.variables() <= 2_000 { 12 } else { 2 };
    let coarse = |field: f64| {
        let floor = 0.5f64.powi(digits);
        f64::from_bits((field + floor).min(1e300).to_bits() >> (52 - digits) << (52 - digits))
            - floor
    };
    let fields: Vec<_> = fit(formula, parameters, budget)?.iter().map(|f| f.map(coarse)).collect();
    let key = |[a, b]: [f64; 2]| (a.min(b).to_bits(), a.max(b).to_bits());
    let mut counts = BTreeMap::new();
    fields.iter().for_each(|&pair| *counts.entry(key(pair)).or_insert(0u64) += 1);
    let law = |(&(a, b), _): (&(u64, u64), _)| {
        Ok(((a, b), Law::new(&parameters.beta, [a, b].map(f64::from_bits), budget)?))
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
        Enclosure::from_interval(energy.sum(), BITS) * Enclosure::rational(&parameters.alpha, BITS);
    let gain = |(law, count): (&Law, u64)| &law.gain * Enclosure::exact(count, BITS);
    Ok(laws.values().zip(counts.into_values()).map(gain).fold(-energy, |sum, gain| sum + gain))
}

struct Law {
    /// Its term of the sum over the variables.
    gain: Enclosure,
    /// E(x − 1)² and E(x + 1)².
    factors: [Interval; 2],
}

impl Law {
    fn new(beta: &Rational, fields: [f64; 2], budget: &Budget) -> Result<Self, IntegralError> {
        let [a, b] = fields.map(|field| Rational::try_from(field).expect("fields are finite"));
        let mut p = [0, 0, 0, 0, 0, 0, 0, 0, -1].map(Rational::from);
        (p[0], p[1]) = (-beta - &a - &b, (&a - &b) << 1u32);
        (p[2], p[4]) = ((beta << 1u32) - &a - &b, -beta);
        let integral = integrate(&p, None, None, 2, BITS - 14, budget)?;
        let (even, odd) = (&integral.moments[2] + &integral.moments[0], &integral.moments[1]);
        let factors = [&even - odd - odd, even + odd + odd];
        let gain = integral.log_mass
            + Enclosure::exact(a, BITS) * &factors[0]
            + Enclosure::exact(b, BITS) * &factors[1];
        Ok(Self { gain, factors: factors.map(|factor| factor.to_interval()) })
    }
}

/// Each variable's A and B, by coordinate ascent while α rises to its value.
fn fit(
    formula: &Formula,
    parameters: &Parameters,
    budget: &Budget,
) -> Result<Vec<[f64; 2]>, Limit> {
    let [alpha, beta] =
        [&parameters.alpha, &parameters.beta].map(|x| Interval::from(x).mid().min(1e150));
    let (n, partners, well) = (formula.variables(), Partners::new(formula), RoughWell::new(beta));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut factors = vec![[1.0]; 2 * n + 1];
    let mut fields = vec![[0.0; 2]; n];
    let sweeps = (UPDATES / n.max(1)).clamp(10, 300);
    let mut meter = budget.meter();
    for sweep in 0..sweeps {
        let cooling = (1.0 - 1.25 * sweep as f64 / sweeps as f64).max(0.0);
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

/// A plain midpoint rule over both wells: the log weight, (x − 1)² and (x + 1)² at each node.
struct RoughWell(Vec<[f64; 3]>);

impl RoughWell {
    fn new(beta: f64) -> Self {
        let reach = 4.0 / beta.sqrt();
        let (from, to) = (-reach.min(1.0), reach.min(0.6));
        let node = |j| {
            let u = from + (to - from) * (j as f64 + 0.5) / NODES as f64;
            let (near, far) = (u * u, (2.0 + u) * (2.0 + u));
            let weight = -(1.0 + u).powi(8) - beta * near * far;
            [[weight, near, far], [weight, far, near]]
        };
        Self((0..NODES).flat_map(node).collect())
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
