//! Narrows the mass of the satisfying orthants by visiting every model.
//!
//! For Y = αH with mean μ, E exp(−Y) lies between exp(−μ) and exp(−μ) + Var(Y)/2. Y is affine in
//! each (tᵢ∓1)², so the Efron–Stein and Minkowski inequalities give
//! √Var(Y) ≤ α(A(B/4)²‖κ‖ + AB(4√a + A)‖degree‖). Here A and B ≥ 4 bound the L² norms of (t−1)² and
//! (t+1)², and κᵢ = Σ 4^(k−1) over the clauses whose only true literal is on variable i.

use rayon::prelude::*;

use super::weights::Weights;
use crate::search::{Census, cost_of};
use orthant_cnf::Formula;
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::{Enclosure, Interval, log_space};

/// About ten seconds of work.
const MAX_CLAUSE_VISITS: u64 = 1 << 32;
const VISITS_PER_STEP: u64 = 4;
const MODELS_PER_TASK: u64 = 1 << 10;

/// The logarithm of the mass, unless there are no models or too many.
pub fn satisfying_mass(
    formula: &Formula,
    census: &Census,
    weights: &Weights,
    meter: &mut Meter,
) -> Result<Option<Enclosure>, Limit> {
    let Some(group) = census.group_of_models() else { return Ok(None) };
    let models = u64::try_from(&group.count).unwrap_or(u64::MAX);
    let visits = models.saturating_mul((formula.clauses().len() + formula.variables() + 64) as u64);
    if visits > MAX_CLAUSE_VISITS {
        return Ok(None);
    }
    meter.spend(visits / VISITS_PER_STEP)?;

    let (bounds, budget) = (Bounds::new(weights), meter.budget());
    let task = |task: u64| {
        budget.check_time()?;
        let (mut model, mut sole) =
            (vec![false; formula.variables()], vec![0; formula.variables()]);
        let ranks = task * MODELS_PER_TASK..models.min((task + 1) * MODELS_PER_TASK);
        let weight = |rank: u64| {
            census.write_assignment(group, rank.into(), &mut model);
            bounds.weight(formula, &model, &mut sole)
        };
        Ok(ranks.map(weight).sum::<Interval>())
    };
    let tasks = (0..models.div_ceil(MODELS_PER_TASK)).into_par_iter();
    let sums = tasks.map(task).collect::<Result<Vec<_>, Limit>>()?;
    Ok(Some(log_space::of(sums.into_iter().sum())))
}

struct Bounds {
    /// α·E H for a clause, by its false and its true literals.
    means: [[Interval; 4]; 4],
    /// The two terms of √Var(Y); the first is still to be multiplied by ‖κ‖.
    deviation: [Interval; 2],
}

impl Bounds {
    fn new(Weights { shape, alpha, plain, .. }: &Weights) -> Self {
        let (near, far) = (plain.near.to_interval(), plain.far.to_interval());
        let (alpha, number) = (alpha.to_interval(), |value: usize| Interval::from(value as u64));
        let means = [0, 1, 2, 3].map(|f| [0, 1, 2, 3].map(|t| alpha * far.pow(f) * near.pow(t)));

        let u = |power: usize| plain.integral.moments[power].to_interval();
        let shifted = [16, 32, 24, 8, 1].into_iter().enumerate().map(|(j, c)| number(c) * u(j));
        let (a, b) = (root(u(4)), root(shifted.sum()).max(number(4)));
        let degrees = root(number(3 * shape.clauses()) * number(shape.degree));
        let of_others = a * b * (number(4) * plain.spread + a) * degrees;
        Self { means, deviation: [alpha * a * (b / number(4)).pow(2), alpha * of_others] }
    }

    /// W for one model. `sole` is scratch space for κ, and all zero between calls.
    fn weight(&self, formula: &Formula, model: &[bool], sole: &mut [u64]) -> Interval {
        let mut clauses = [[0u64; 4]; 4];
        for clause in formula.clauses() {
            let (mut true_literals, mut last) = (0, 0);
            for lit in clause.iter() {
                let is_true = usize::from(model[lit.var().index()] == lit.is_positive());
                true_literals += is_true;
                last = last.max(is_true * lit.var().index());
            }
            clauses[clause.len() - true_literals][true_literals] += 1;
            sole[last] += u64::from(true_literals == 1) * cost_of(clause.len() - 1);
        }
        let squares: u128 = sole.iter_mut().map(|k| u128::from(std::mem::take(k)).pow(2)).sum();
        let norm = Interval::from(squares.isqrt() as u64 + 1);
        let variance = (self.deviation[0] * norm + self.deviation[1]).pow(2);
        let terms = clauses.as_flattened().iter().zip(self.means.as_flattened());
        let mean: Interval = terms.map(|(&count, &mean)| Interval::from(count) * mean).sum();
        (-mean).exp() + (variance / Interval::point(2.0)).hull(Interval::ZERO)
    }
}

fn root(square: Interval) -> Interval {
    square.abs().sqrt().expect("it is not negative")
}
