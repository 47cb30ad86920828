//! The density of a formula, in the form that cubature takes.

use super::variational::log_free_variable;
use crate::budget::Budget;
use crate::cnf::{Clause, Var};
use crate::number::{Enclosure, Rational};
use crate::poly::Monomial;
use crate::quadrature::{Cubature, CubatureError, Density, Factor};
use crate::reduction::Parameters;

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

    /// log Z, and the mean of every variable if `with_means`, to about `bits` bits after the point.
    pub fn integrate(
        &self,
        with_means: bool,
        bits: u32,
        budget: &Budget,
    ) -> Result<Cubature, CubatureError> {
        let asked = if with_means { self.used.len() } else { 0 };
        let monomials: Vec<_> = (0..asked).map(|v| Monomial::power(v, 1)).collect();
        let Cubature { mut log_z, moments } = self.density.integrate(&monomials, bits, budget)?;
        if self.used.len() < self.variables {
            let precision = u64::from(bits) + 64;
            let free = Enclosure::exact(self.variables - self.used.len(), precision);
            log_z = log_z + free * log_free_variable(self.parameters, precision)?;
        }
        let mut means = vec![Enclosure::exact(0, 64); if with_means { self.variables } else { 0 }];
        for (var, moment) in self.used.iter().zip(moments) {
            means[var.index()] = moment;
        }
        Ok(Cubature { log_z, moments: means })
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}
