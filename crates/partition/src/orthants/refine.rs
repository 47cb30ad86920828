//! Narrows the mass of the satisfying orthants by visiting every model.
//!
//! For Y = αH with mean μ, W = E exp(−Y) lies between exp(−μ) and exp(−μ) + Var(Y)/2.

use rayon::prelude::*;

use super::weights::Weights;
use crate::search::{Census, cost_of};
use crate::wells::root;
use orthant_cnf::Formula;
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::{Enclosure, Interval, log_space};
use orthant_numeric::univariate::Univariate;

/// About ten seconds of work.
const MOST_CLAUSE_VISITS: u64 = 1 << 32;
const VISITS_PER_STEP: u64 = 4;
/// What one model costs beside its clauses and variables.
const VISITS_PER_MODEL: usize = 64;
const MODELS_PER_TASK: u64 = 1 << 10;

/// The logarithm of the mass, unless there are no models or too many.
pub(super) fn satisfying_mass(
    formula: &Formula,
    census: &Census,
    weights: &Weights,
    meter: &mut Meter,
) -> Result<Option<Enclosure>, Limit> {
    let Some(group) = census.group_of_models() else { return Ok(None) };
    let models = u64::try_from(&group.count).unwrap_or(u64::MAX);
    let size = formula.clauses().len() + formula.variables() + VISITS_PER_MODEL;
    let visits = models.saturating_mul(size as u64);
    if visits > MOST_CLAUSE_VISITS {
        return Ok(None);
    }
    meter.spend(visits / VISITS_PER_STEP)?;

    let bounds = ModelBounds::new(weights);
    let budget = meter.budget();
    let task = |task: u64| {
        let mut model = vec![false; formula.variables()];
        let mut sole = vec![0; formula.variables()];
        let mut meter = budget.with_steps_exactly(u64::MAX).meter();
        let ranks = task * MODELS_PER_TASK..models.min((task + 1) * MODELS_PER_TASK);
        let weight = |rank: u64| {
            meter.spend(size as u64)?;
            census.write_assignment(group, rank.into(), &mut model);
            Ok(bounds.weight(formula, &model, &mut sole))
        };
        ranks.map(weight).sum::<Result<Interval, Limit>>()
    };
    let tasks = (0..models.div_ceil(MODELS_PER_TASK)).into_par_iter();
    let sums = tasks.map(task).collect::<Result<Vec<_>, Limit>>()?;
    Ok(Some(log_space::of(sums.into_iter().sum())))
}

/// The mean and the variance of αH in the orthant of a model.
///
/// By the Efron–Stein inequality, Var H is at most the sum over the variables of the mean variance
/// that each causes alone. Let A and B be the L² norms of φ(t) and φ(−t), and σ the larger of their
/// standard deviations. A clause of width k whose only true literal is on variable i varies with tᵢ
/// by at most A·Bᵏ⁻¹. Any other clause of i keeps a true factor, and varies by at most σ·A·max(1, A, B).
/// Minkowski's inequality adds these up, first for each variable and then over all.
pub(super) struct ModelBounds {
    /// α·E H for a clause, by its false and its true literals.
    pub means: [[Interval; 4]; 4],
    /// α·A·max(1, B/4)², which is to be multiplied by ‖κ‖. Here κᵢ = Σ 4ᵏ⁻¹ over the first kind of clause.
    of_sole: Interval,
    /// The share of the other clauses in √Var(αH).
    of_others: Interval,
    /// At least the Euclidean norm of the variables' degrees.
    degrees: Interval,
}

impl ModelBounds {
    pub fn new(Weights { shape, alpha, plain, setting, .. }: &Weights) -> Self {
        let [alpha, near, far] = [alpha, &plain.near, &plain.far].map(Enclosure::to_interval);
        let means = [0, 1, 2, 3].map(|f| [0, 1, 2, 3].map(|t| alpha * far.pow(f) * near.pow(t)));

        let centred = setting.reduction().centred();
        let square = |factor: &Univariate| (factor * factor).expectation(&plain.integral.moments);
        let near_norm = root(square(&centred.near).to_interval());
        let far_norm = root(square(&centred.far).to_interval());
        let far_deviation = root((square(&centred.far) - plain.far.pow(2)).to_interval());
        let third_factor = near_norm.max(far_norm).max(Interval::ONE);
        // The degrees add up to at most 3m.
        let degrees =
            root(Interval::from(3 * shape.clauses() as u64) * Interval::from(shape.degree as u64));
        Self {
            means,
            of_sole: alpha
                * near_norm
                * (far_norm / Interval::point(4.0)).max(Interval::ONE).pow(2),
            of_others: alpha * far_deviation.max(near_norm) * near_norm * third_factor * degrees,
            degrees,
        }
    }

    /// From 0 to Var(αH)/2, where ‖κ‖ is at most `norm`.
    fn surplus(&self, norm: Interval) -> Interval {
        ((self.of_sole * norm + self.of_others).pow(2) / Interval::point(2.0)).hull(Interval::ZERO)
    }

    /// From 0 to the most that W exceeds exp(−μ) by, for any model: each κᵢ is at most 16 degrees.
    pub fn worst_surplus(&self) -> Interval {
        self.surplus(self.degrees * Interval::from(cost_of(2)))
    }

    /// W for one model. `sole` is scratch space for κ, and all zero between calls.
    fn weight(&self, formula: &Formula, model: &[bool], sole: &mut [u64]) -> Interval {
        let mut clauses = [[0u64; 4]; 4];
        for clause in formula.clauses() {
            let mut true_literals = 0;
            let mut last_true = 0;
            for lit in clause.iter() {
                let is_true = usize::from(model[lit.var().index()] == lit.is_positive());
                true_literals += is_true;
                last_true = last_true.max(is_true * lit.var().index());
            }
            clauses[clause.len() - true_literals][true_literals] += 1;
            sole[last_true] += u64::from(true_literals == 1) * cost_of(clause.len() - 1);
        }
        let squares: u128 = sole.iter_mut().map(|k| u128::from(std::mem::take(k)).pow(2)).sum();
        let terms = clauses.as_flattened().iter().zip(self.means.as_flattened());
        let mean: Interval = terms.map(|(&count, &mean)| Interval::from(count) * mean).sum();
        (-mean).exp() + self.surplus(Interval::from(squares.isqrt() as u64 + 1))
    }
}
