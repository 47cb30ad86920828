//! A lower bound on all the orthants together, from signs that are independent but not fair.
//!
//! For any such law p of the signs, Jensen's inequality gives log Σ W(v) ≥ entropy(p) − α·E H. The
//! mean is over both the signs and the wells, so a literal that is true with chance p has the mean
//! factor p·a + (1 − p)·b. Plain floats choose the chances.

use super::weights::Weights;
use crate::field::Partners;
use orthant_cnf::{Assignment, Formula, Var};
use orthant_numeric::number::log_space::widened;
use orthant_numeric::number::{Enclosure, Interval};

/// From a model, the chances have all but settled after this many sweeps.
const SWEEPS: usize = 40;
/// No chance is nearer to 0 or 1, so that each has a logarithm.
const LEAST_CHANCE: f64 = 1e-12;

/// An enclosure whose lower end is at most log(Z/Iⁿ).
pub(super) fn log_total(formula: &Formula, model: &Assignment, weights: &Weights) -> Enclosure {
    let [near, far] = [&weights.plain.near, &weights.plain.far].map(Enclosure::to_interval);
    let mut entropy = Interval::ZERO;
    let mut factors = vec![Interval::ONE; 2 * formula.variables()];
    let chances = fit(formula, model, weights.alpha.approximate(), [near.mid(), far.mid()]);
    for (variable, chance) in chances.into_iter().map(Interval::point).enumerate() {
        for (sign, chance) in [(true, chance), (false, Interval::ONE - chance)] {
            entropy += -chance * chance.ln().expect("the chance is positive");
            factors[Var::new(variable).lit(sign).index()] =
                chance * near + (Interval::ONE - chance) * far;
        }
    }
    let energy = formula.clauses().iter().map(|clause| {
        clause.iter().fold(Interval::ONE, |product, literal| product * factors[literal.index()])
    });
    widened(entropy) - &weights.alpha * widened(energy.sum())
}

/// Each variable's chance of being true, by coordinate ascent from `model`.
fn fit(formula: &Formula, model: &Assignment, alpha: f64, [near, far]: [f64; 2]) -> Vec<f64> {
    let partners = Partners::new(formula);
    let mut factors = vec![[1.0]; 2 * formula.variables() + 1];
    for literal in model.literals() {
        factors[literal.index()] = [near];
        factors[(!literal).index()] = [far];
    }
    let mut chances = vec![0.5; formula.variables()];
    for _ in 0..SWEEPS {
        for (variable, chance) in chances.iter_mut().enumerate() {
            let literal = Var::new(variable).positive();
            let lead = partners.field(literal, &factors)[0] - partners.field(!literal, &factors)[0];
            let best = 1.0 / (1.0 + (alpha * (near - far) * lead).exp());
            *chance =
                if best.is_nan() { 0.5 } else { best.clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE) };
            factors[literal.index()] = [far + *chance * (near - far)];
            factors[(!literal).index()] = [near + *chance * (far - near)];
        }
    }
    chances
}
