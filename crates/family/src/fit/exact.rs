//! Score matching in rationals.

use malachite::base::num::arithmetic::traits::{AddMulAssign, Pow};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::error::FitError;
use super::plan::Plan;
use super::problem::Problem;
use super::summary::Summary;
use super::system::{System, Variable};
use crate::linalg::{over_common_denominator, solve_exactly};
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::{Integer, Rational, parse_rational};
use orthant_numeric::poly::Monomial;

/// The rows that share a denominator and a task.
const CHUNK_ROWS: usize = 512;
/// The tasks that are read at once.
const CHUNKS: usize = 16;

/// θ̂ for the cells' exact values, or `None` if the system is singular.
pub(super) fn solve(
    problem: &Problem,
    table: &Table,
    budget: &Budget,
) -> Result<Option<Vec<Rational>>, FitError> {
    let Summary { basis, plan, rows, .. } = problem.summary;
    let mut sums = vec![Rational::default(); plan.pairs().count()];
    table.scan_exact(CHUNKS * CHUNK_ROWS, |cells| {
        let chunks = cells.par_chunks(CHUNK_ROWS * plan.vars);
        for part in chunks.map(|rows| sum_moments(plan, rows, budget)).collect::<Vec<_>>() {
            sums.iter_mut().zip(part?).for_each(|(total, part)| *total += part);
        }
        Ok(())
    })?;
    // Sums serve as well as means, if the penalty is multiplied by the count too. Like the cells,
    // it is the decimal that was written.
    let sums: FxHashMap<Monomial, Rational> = plan.moments().zip(sums).collect();
    let ridge = parse_rational(&format!("{:e}", problem.options.ridge)).expect("it is finite");
    let penalty = ridge * Rational::from(*rows);
    let variable = Variable { weight: Rational::from(1), pull: (basis.family.degree() + 1).into() };
    let variables = vec![variable; plan.vars];
    let system = System::new(basis, &variables, |monomial| sums[monomial].clone());
    let order = basis.statistics().len();
    let row = |j| {
        budget.check_time()?;
        let mut row: Vec<_> = (0..order).map(|k| system.matrix(j, k)).collect();
        row[j] += &penalty;
        row.push(system.right_side(j));
        Ok(row)
    };
    Ok(solve_exactly(&(0..order).map(row).collect::<Result<Vec<_>, Limit>>()?, budget)?)
}

fn sum_moments(plan: &Plan, rows: &[Rational], budget: &Budget) -> Result<Vec<Rational>, Limit> {
    let (rows, denominator) = over_common_denominator(rows);
    let mut sums = vec![Integer::default(); plan.pairs().count()];
    for row in rows.chunks(plan.vars) {
        budget.check_time()?;
        let mut table = [&[Integer::from(1)], row].concat();
        for &(a, b) in &plan.factors {
            table.push(&table[a] * &table[b]);
        }
        for (sum, (a, b)) in sums.iter_mut().zip(plan.pairs()) {
            sum.add_mul_assign(&table[a], &table[b]);
        }
    }
    let divide = |(sum, monomial): (Integer, Monomial)| {
        Rational::from(sum) / (&denominator).pow(u64::from(monomial.degree()))
    };
    Ok(sums.into_iter().zip(plan.moments()).map(divide).collect())
}
