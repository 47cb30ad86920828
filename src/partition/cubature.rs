//! The density of a formula, in the form that cubature takes.

use crate::cnf::Clause;
use crate::number::Rational;
use crate::quadrature::{Density, Factor};
use crate::reduction::Parameters;

/// exp(−Σ xᵢ⁸ − αH − βG), whose mass is Z.
pub fn density(variables: usize, clauses: &[Clause], parameters: &Parameters) -> Density {
    let Parameters { alpha, beta } = parameters;
    let mut density = Density::flat(variables);
    let well = [(0, -beta), (2, beta << 1u32), (4, -beta), (8, Rational::from(-1))];
    for variable in 0..variables {
        density.add(well[0].1.clone(), Vec::new());
        for (exponent, coefficient) in well[1..].iter().cloned() {
            density.add(coefficient, vec![(variable, Factor { root: 0, exponent })]);
        }
    }
    for clause in clauses {
        let factors = clause.iter().map(|literal| {
            let root = if literal.is_negative() { -1 } else { 1 };
            (literal.var().index(), Factor { root, exponent: 2 })
        });
        density.add(-alpha, factors.collect());
    }
    density
}
