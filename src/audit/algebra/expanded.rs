//! The polynomial under audit, in either of its two forms.

use malachite::base::num::arithmetic::traits::Abs;
use rayon::slice::ParallelSliceMut;

use super::squares;
use orthant_cnf::{Assignment, Formula};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{BYTES_PER_TERM, Monomial, Polynomial};
use orthant_partition::reduction::{Expansion, Parameters, Part};

pub enum Expanded<'a> {
    Own(Box<Expansion>),
    Foreign(&'a Polynomial),
}

impl Expanded<'_> {
    pub fn term_count(&self) -> u64 {
        match self {
            Self::Own(f) => f.term_count(),
            Self::Foreign(f) => f.len() as u64,
        }
    }

    pub fn degree(&self) -> u32 {
        match self {
            Self::Own(f) => f.degree(),
            Self::Foreign(f) => f.degree(),
        }
    }

    pub fn theta_max(&self) -> Rational {
        match self {
            Self::Own(f) => f.theta_max(),
            Self::Foreign(f) => {
                let theta = f.terms().filter(|(monomial, _)| !monomial.is_one());
                theta.map(|(_, c)| c.abs()).max().unwrap_or_default()
            }
        }
    }

    /// The squares of the monomial norm and of the L² norm.
    pub fn norms_squared(&self, budget: &Budget) -> Result<(Rational, Rational), Limit> {
        Ok(match self {
            Self::Own(f) => (f.monomial_norm_squared(), f.l2_norm_squared(budget)?),
            Self::Foreign(f) => (f.monomial_norm_squared(), f.l2_norm_squared_within(budget)?),
        })
    }

    pub fn value_at(&self, vertex: &Assignment) -> Rational {
        match self {
            Self::Own(f) => f.value_at(vertex),
            Self::Foreign(f) => {
                let sign = |&value: &bool| Rational::from(if value { 1 } else { -1 });
                f.evaluate(&vertex.values().iter().map(sign).collect::<Vec<_>>())
            }
        }
    }

    /// Subtracts every square of the formula, and describes what is left unless it is exactly zero.
    pub fn remainder(
        &self,
        formula: &Formula,
        parameters: &Parameters,
        budget: &Budget,
    ) -> Result<Option<String>, Limit> {
        let mut meter = budget.meter();
        let describe = |count: u64, (monomial, c): (Monomial, Rational)| {
            let (first, more) = (Polynomial::term(monomial, c), count - 1);
            let others = if more == 0 { String::new() } else { format!(" and {more} more terms") };
            format!("subtracting the squares leaves {first}{others}")
        };
        match self {
            Self::Own(f) => {
                let mut rest = Expansion::clone(f);
                let mut squares: Vec<_> = squares::of(formula).collect();
                for least in 0..3 {
                    // This visits the coefficients in the order that they lie in memory.
                    squares.par_sort_unstable_by_key(|(_, _, variables)| variables[least]);
                    for (part, square, variables) in &squares {
                        meter.spend(7)?;
                        if rest.subtract(*part, &square.stencils[least], variables).is_none() {
                            return Ok(Some(
                                "a square has a monomial that the polynomial lacks".into(),
                            ));
                        }
                    }
                }
                let count = rest.term_count();
                Ok((count > 0).then(|| describe(count, rest.terms().next().unwrap_or_default())))
            }
            Self::Foreign(f) => {
                budget.check_memory(f.len().saturating_mul(BYTES_PER_TERM))?;
                let mut rest = Polynomial::clone(f);
                for (part, square, variables) in squares::of(formula) {
                    meter.spend(1000)?;
                    budget.check_memory(rest.len().saturating_mul(BYTES_PER_TERM))?;
                    let weight = -match part {
                        Part::Clauses => &parameters.alpha,
                        Part::Wells => &parameters.beta,
                    };
                    for (monomial, c) in square.polynomial.terms() {
                        let renamed = monomial.powers().map(|(i, k)| (variables[i].index(), k));
                        rest.add_term(Monomial::from_powers(renamed), c * &weight);
                    }
                }
                let first = rest.terms().next().map(|(monomial, c)| (monomial.clone(), c.clone()));
                Ok(first.map(|term| describe(rest.len() as u64, term)))
            }
        }
    }
}
