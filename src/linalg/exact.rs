//! Linear systems in rationals.

use malachite::base::num::arithmetic::traits::{DivExact, Lcm};
use malachite::base::num::logic::traits::SignificantBits;
use rayon::prelude::*;

use crate::budget::{Budget, Limit};
use crate::number::{Integer, Natural, Rational};

/// Solves the system whose augmented rows are `rows`, or gives `None` if it is singular.
///
/// Bareiss's elimination keeps every entry an integer: a minor of the matrix.
pub(crate) fn solve_exactly(
    rows: &[Vec<Rational>],
    budget: &Budget,
) -> Result<Option<Vec<Rational>>, Limit> {
    let mut rows: Vec<_> = rows.iter().map(|row| over_common_denominator(row).0).collect();
    let (order, mut meter, mut previous) = (rows.len(), budget.meter(), Integer::from(1));
    for k in 0..order {
        let Some(found) = (k..order).find(|&i| rows[i][k] != 0) else { return Ok(None) };
        rows.swap(k, found);
        let (pivot, below) = rows[k..].split_first_mut().expect("k is a row");
        meter.spend(below.len().pow(2) as u64 * pivot[k].significant_bits().div_ceil(8))?;
        below.par_iter_mut().try_for_each(|row| {
            for j in k + 1..=order {
                row[j] = (&row[j] * &pivot[k] - &row[k] * &pivot[j]).div_exact(&previous);
            }
            budget.check_time()
        })?;
        previous = pivot[k].clone();
    }
    // By Cramer's rule the determinant clears the solution's denominators.
    let (determinant, mut scaled) = (previous, vec![Integer::from(0); order]);
    for (i, row) in rows.iter().enumerate().rev() {
        budget.check_time()?;
        let known: Integer = (i + 1..order).map(|j| &row[j] * &scaled[j]).sum();
        scaled[i] = (&row[order] * &determinant - known).div_exact(&row[i]);
    }
    Ok(Some(scaled.iter().map(|top| Rational::from_integers_ref(top, &determinant)).collect()))
}

/// The numerators of `values` over their least common denominator, and that denominator.
pub(crate) fn over_common_denominator(values: &[Rational]) -> (Vec<Integer>, Rational) {
    let common = values.iter().fold(Natural::from(1u32), |all, x| all.lcm(x.denominator_ref()));
    let common = Rational::from(common);
    let numerator = |x| Integer::try_from(x * &common).expect("no denominator is left");
    (values.iter().map(numerator).collect(), common)
}
