//! The Legendre basis, which is orthogonal under the uniform distribution on [−1, 1]ⁿ.

use malachite::base::num::arithmetic::traits::Square;
use rustc_hash::FxHashMap;

use super::{Monomial, Polynomial};
use crate::budget::{Budget, Limit};
use crate::number::Rational;

/// A term in a hash table and in the result, with room for its digits.
pub const BYTES_PER_TERM: usize = 320;
/// The cost of multiplying two small rationals, and of adding one into a hash table.
const STEPS_PER_PRODUCT: u64 = 30;
const STEPS_PER_SUM: u64 = 20;

fn ratio(numerator: u32, denominator: u32) -> Rational {
    Rational::from_unsigneds(numerator, denominator)
}

/// The Legendre polynomial P_k in x1, with P_k(1) = 1.
pub fn legendre(k: u32) -> Polynomial {
    // Bonnet's recurrence: (j + 1)·P_{j+1} = (2j + 1)·x·P_j − j·P_{j−1}.
    let mut previous = Polynomial::zero();
    let mut current = Polynomial::constant(1);
    for j in 0..k {
        let raised = &current * Polynomial::term(Monomial::power(0, 1), ratio(2 * j + 1, j + 1));
        (previous, current) = (current, raised - previous.scale(&ratio(j, j + 1)));
    }
    current
}

/// The pairs (j, c) with x^k = Σ c·P_j.
///
/// For j = k, k − 2, … the coefficient is (2j + 1)·k! / ((k − j)!!·(k + j + 1)!!). Each is found
/// from the one before.
fn power_in_legendre(k: u32) -> Vec<(u32, Rational)> {
    let leading: Rational = (1..=k).map(|i| ratio(i, 2 * i - 1)).product();
    let lower = |(j, c): &(u32, Rational)| {
        let next = j.checked_sub(2)?;
        Some((next, c * ratio(2 * next + 1, 2 * j + 1) * ratio(k + j + 1, k - next)))
    };
    std::iter::successors(Some((k, leading)), lower).collect()
}

impl Polynomial {
    /// The coefficients in the Legendre basis: the monomial Π x_i^k stands for Π P_k(x_i).
    pub fn to_legendre(&self) -> Self {
        let terms = self.legendre_terms(&Budget::unlimited()).expect("the budget is unlimited");
        terms.into_iter().collect()
    }

    /// E f², for x uniform on [−1, 1]ⁿ, by Parseval's identity.
    pub fn l2_norm_squared(&self) -> Rational {
        self.l2_norm_squared_within(&Budget::unlimited()).expect("the budget is unlimited")
    }

    /// [`Self::l2_norm_squared`], whose cost is exponential in the variables of one term.
    pub fn l2_norm_squared_within(&self, budget: &Budget) -> Result<Rational, Limit> {
        // E P_k² = 1/(2k + 1).
        let share = |(index, c): (Monomial, Rational)| {
            index.powers().fold(c.square(), |share, (_, k)| share / Rational::from(2 * k + 1))
        };
        Ok(self.legendre_terms(budget)?.into_iter().map(share).sum())
    }

    fn legendre_terms(&self, budget: &Budget) -> Result<FxHashMap<Monomial, Rational>, Limit> {
        let mut meter = budget.meter();
        let mut rows: FxHashMap<u32, Vec<(u32, Rational)>> = FxHashMap::default();
        let mut sum: FxHashMap<Monomial, Rational> = FxHashMap::default();
        for (monomial, coefficient) in self.terms() {
            let mut terms = vec![(monomial.clone(), coefficient.clone())];
            for (variable, k) in monomial.powers().filter(|&(_, k)| k > 1) {
                let row = rows.entry(k).or_insert_with(|| power_in_legendre(k));
                let size = terms.len() * row.len();
                budget.check_memory((sum.len() + size).saturating_mul(BYTES_PER_TERM))?;
                let mut changed = Vec::with_capacity(size);
                for (index, c) in &terms {
                    meter.spend(STEPS_PER_PRODUCT * row.len() as u64)?;
                    changed.extend(
                        row.iter().map(|(j, w)| (index.with_exponent(variable, *j), c * w)),
                    );
                }
                terms = changed;
            }
            for (index, c) in terms {
                meter.spend(STEPS_PER_SUM)?;
                *sum.entry(index).or_default() += c;
            }
        }
        Ok(sum)
    }
}
