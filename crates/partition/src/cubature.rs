//! The density of a formula, in the form that cubature takes.

use super::variational::log_free_variable;
use crate::reduction::Parameters;
use orthant_cnf::{Clause, Var};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Enclosure, Rational};
use orthant_numeric::quadrature::{CubatureError, Density, Factor};

/// exp(−Σ xᵢ⁸ − αH − βG), whose mass is Z.
pub(super) fn density(variables: usize, clauses: &[Clause], parameters: &Parameters) -> Density {
    renumbered_density(variables, clauses, parameters, Var::index)
}

fn renumbered_density(
    variables: usize,
    clauses: &[Clause],
    Parameters { alpha, beta }: &Parameters,
    number: impl Fn(Var) -> usize,
) -> Density {
    let mut density = Density::flat(variables);
    density.add(-beta * Rational::from(variables), Vec::new());
    for variable in 0..variables {
        for (exponent, coefficient) in [(2, beta << 1u32), (4, -beta), (8, Rational::from(-1))] {
            density.add(coefficient, vec![(variable, Factor { root: 0, exponent })]);
        }
    }
    for clause in clauses {
        let factors = clause.iter().map(|literal| {
            let root = if literal.is_negative() { -1 } else { 1 };
            (number(literal.var()), Factor { root, exponent: 2 })
        });
        density.add(-alpha, factors.collect());
    }
    density
}

/// Clauses whose variables can be summed out a few at a time.
pub(super) struct Narrow<'a> {
    /// Over the `used` variables. The others are independent, and each adds log 2I to log Z.
    density: Density,
    used: Vec<Var>,
    variables: usize,
    parameters: &'a Parameters,
}

impl<'a> Narrow<'a> {
    /// `None` if no accuracy at all is within reach.
    pub fn new(variables: usize, clauses: &[Clause], parameters: &'a Parameters) -> Option<Self> {
        let used = distinct(clauses.iter().flat_map(|clause| clause.iter().map(|lit| lit.var())));
        if used.len() > Density::MOST_VARIABLES {
            return None;
        }
        let pairs = clauses.iter().flat_map(|clause| {
            (0..clause.len())
                .flat_map(move |i| (0..i).map(move |j| (clause[j].var(), clause[i].var())))
        });
        // Each variable takes at most this many edges with it.
        if distinct(pairs).len() > Density::WIDEST * used.len() {
            return None;
        }
        let number = |var| used.partition_point(|&other| other < var);
        let density = renumbered_density(used.len(), clauses, parameters, number);
        density.is_narrow().then_some(Self { density, used, variables, parameters })
    }

    /// log Z, to about `bits` bits after the point.
    pub fn log_z(&self, bits: u32, budget: &Budget) -> Result<Enclosure, CubatureError> {
        let log_z = self.density.integrate(&[], bits, budget)?.log_z;
        let (free, precision) = (self.variables - self.used.len(), u64::from(bits) + 64);
        if free == 0 {
            return Ok(log_z);
        }
        Ok(log_z
            + Enclosure::exact(free, precision) * log_free_variable(self.parameters, precision)?)
    }

    /// The mean of every variable, to about `bits` bits after the point.
    pub fn means(&self, bits: u32, budget: &Budget) -> Result<Vec<Enclosure>, CubatureError> {
        let mut means = vec![Enclosure::exact(0, 64); self.variables];
        for (var, mean) in self.used.iter().zip(self.density.means(bits, budget)?) {
            means[var.index()] = mean;
        }
        Ok(means)
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
