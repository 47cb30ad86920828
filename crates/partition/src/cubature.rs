//! The density of a formula, in the form that cubature takes.

use crate::reduction::Setting;
use crate::wells::log_free_variable;
use orthant_cnf::{Clause, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::elimination::{self, Bucket};
use orthant_numeric::number::Enclosure;
use orthant_numeric::quadrature::{CubatureError, Density, Factor};

/// What finding an order of elimination takes for each variable.
const ORDER_BYTES: usize = 400;

/// exp(−Σ b(xᵢ) − αH − βG), whose mass is Z.
pub(crate) fn density(
    variables: usize,
    clauses: &[Clause],
    setting: &Setting,
    budget: &Budget,
) -> Result<Density, Limit> {
    renumbered_density(variables, clauses, setting, Var::index, budget)
}

fn renumbered_density(
    variables: usize,
    clauses: &[Clause],
    setting: &Setting,
    number: impl Fn(Var) -> usize,
    budget: &Budget,
) -> Result<Density, Limit> {
    budget.check_memory(Density::bytes(variables, clauses.len()))?;
    let mut meter = budget.with_steps_exactly(u64::MAX).meter();
    let mut density = Density::flat(variables);
    let own = Factor::new(setting.own_energy(), 0);
    for variable in 0..variables {
        meter.spend(100)?;
        density.add((-1).into(), vec![(variable, own.clone())]);
    }
    let literal = setting.reduction().literal();
    let by_sign = [Factor::new(literal.mirrored(), -1), Factor::new(literal.clone(), 1)];
    for clause in clauses {
        meter.spend(20)?;
        let factor = |lit: &orthant_cnf::Lit| by_sign[usize::from(lit.is_positive())].clone();
        density.add(
            -setting.alpha(),
            clause.iter().map(|lit| (number(lit.var()), factor(lit))).collect(),
        );
    }
    Ok(density)
}

/// The steps that eliminate the variables, with the clauses that are not empty as the terms.
/// `None` if the treewidth seems too large for any table.
pub(crate) fn buckets(
    variables: usize,
    clauses: &[Clause],
    budget: &Budget,
) -> Result<Option<Vec<Bucket>>, Limit> {
    budget.check_time()?;
    budget.check_memory(ORDER_BYTES * variables + 48 * clauses.len())?;
    let pairs = clauses.iter().flat_map(|clause| {
        (0..clause.len()).flat_map(move |i| (0..i).map(move |j| (clause[j].var(), clause[i].var())))
    });
    // Each variable takes at most this many edges with it.
    if distinct(pairs).len() > Density::WIDEST * variables {
        return Ok(None);
    }
    let proper = clauses.iter().filter(|clause| !clause.is_empty());
    let terms = proper.map(|clause| clause.iter().map(|lit| lit.var().index()).collect());
    Ok(elimination::buckets(variables, terms, Density::WIDEST))
}

/// log Z of these clauses, to about `bits` bits after the point.
pub(crate) fn log_z(
    variables: usize,
    clauses: &[Clause],
    setting: &Setting,
    bits: u32,
    budget: &Budget,
) -> Result<Enclosure, CubatureError> {
    let used = used_variables(clauses);
    let number = |var| used.partition_point(|&other| other < var);
    let density = renumbered_density(used.len(), clauses, setting, number, budget)?;
    let log_z = density.integrate(&[], bits, budget)?.log_z;
    // The other variables are independent, and each adds log 2I.
    let free = variables - used.len();
    if free == 0 {
        return Ok(log_z);
    }
    let precision = u64::from(bits) + 64;
    Ok(log_z + Enclosure::exact(free, precision) * log_free_variable(setting, precision)?)
}

/// Each E xᵢ, and so on up to the power `highest`, to about `bits` bits after the point.
pub(crate) fn moments(
    variables: usize,
    clauses: &[Clause],
    setting: &Setting,
    highest: u32,
    bits: u32,
    budget: &Budget,
) -> Result<Vec<Enclosure>, CubatureError> {
    // One more variable stands for all those in no clause.
    let used = used_variables(clauses);
    let places = variables.min(used.len() + 1);
    let number = |var| used.binary_search(&var).unwrap_or(used.len());
    let density = renumbered_density(places, clauses, setting, number, budget)?;
    let moments = density.moments(highest, bits, budget)?;
    let of_power = |k| (0..variables).map(move |v| k * places + number(Var::new(v)));
    Ok((0..highest as usize).flat_map(of_power).map(|index| moments[index].clone()).collect())
}

fn used_variables(clauses: &[Clause]) -> Vec<Var> {
    distinct(clauses.iter().flat_map(|clause| clause.iter().map(|lit| lit.var())))
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
