//! An unnormalised density exp(p), with p kept as a sum of products.

use malachite::base::num::arithmetic::traits::{BinomialCoefficient, Pow};
use malachite::base::num::basic::traits::Zero;

use crate::number::{Integer, Interval, Natural, Rational};
use crate::poly::Polynomial;

/// The polynomial (x − `root`)^`exponent` in one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factor {
    pub root: i8,
    pub exponent: u32,
}

/// The function exp(p) on ℝⁿ.
///
/// In each variable, the leading term of p that holds no other variable must be negative, of even
/// degree, and of a higher degree than every term that the variable shares.
#[derive(Clone, Debug)]
pub struct Density {
    pub(super) constant: Rational,
    pub(super) axes: Vec<Axis>,
    pub(super) terms: Vec<Term>,
}

/// The part of p that holds one variable: `own` plus a combination of `factors`.
#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    /// The terms with no other variable, as ascending coefficients.
    pub own: Vec<Rational>,
    pub factors: Vec<Factor>,
    /// The terms that it shares.
    pub terms: Vec<usize>,
}

/// A product in two or more variables.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub coefficient: Rational,
    /// Distinct variables, each with an index into its axis's factors.
    pub parts: Vec<(usize, usize)>,
}

impl Density {
    /// exp(`p`) in `variables` variables.
    ///
    /// # Panics
    /// If `p` has more.
    pub fn new(p: &Polynomial, variables: usize) -> Self {
        let mut density = Self::flat(variables);
        for (monomial, coefficient) in p.terms() {
            let factor = |(variable, exponent)| (variable, Factor { root: 0, exponent });
            density.add(coefficient.clone(), monomial.powers().map(factor).collect());
        }
        density
    }

    /// exp(0).
    pub fn flat(variables: usize) -> Self {
        Self { constant: Rational::ZERO, axes: vec![Axis::default(); variables], terms: Vec::new() }
    }

    /// Adds to p a product of factors in distinct variables.
    pub fn add(&mut self, coefficient: Rational, factors: Vec<(usize, Factor)>) {
        match factors[..] {
            _ if coefficient == 0 => {}
            [] => self.constant += coefficient,
            [(variable, factor)] => {
                let own = &mut self.axes[variable].own;
                own.resize(own.len().max(factor.exponent as usize + 1), Rational::ZERO);
                for (sum, c) in own.iter_mut().zip(factor.coefficients()) {
                    *sum += &coefficient * c;
                }
            }
            _ => {
                let part = |(variable, factor): (usize, Factor)| {
                    let axis = &mut self.axes[variable];
                    assert_ne!(axis.terms.last(), Some(&self.terms.len()), "repeated variable");
                    axis.terms.push(self.terms.len());
                    let known = axis.factors.iter().position(|known| *known == factor);
                    let slot = known.unwrap_or(axis.factors.len());
                    axis.factors.extend(known.is_none().then_some(factor));
                    (variable, slot)
                };
                let parts = factors.into_iter().map(part).collect();
                self.terms.push(Term { coefficient, parts });
            }
        }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.axes.len()
    }

    pub(super) fn factor(&self, (variable, slot): (usize, usize)) -> Factor {
        self.axes[variable].factors[slot]
    }
}

impl Term {
    /// The slot of the factor in `variable`, and the other parts.
    pub fn split(&self, variable: usize) -> (usize, impl Iterator<Item = (usize, usize)>) {
        let own = self.parts.iter().find(|part| part.0 == variable);
        let others = self.parts.iter().copied().filter(move |part| part.0 != variable);
        (own.expect("the term holds the variable").1, others)
    }
}

impl Factor {
    pub fn coefficients(self) -> Vec<Rational> {
        let coefficient = |k| {
            let ways = Natural::binomial_coefficient(self.exponent.into(), Natural::from(k));
            Integer::from(ways) * (-Integer::from(self.root)).pow(u64::from(self.exponent - k))
        };
        (0..=self.exponent).map(|k| coefficient(k).into()).collect()
    }

    pub fn at(self, x: &Rational) -> Rational {
        (x - Rational::from(self.root)).pow(u64::from(self.exponent))
    }

    pub fn range(self, x: Interval) -> Interval {
        (x - Interval::point(self.root.into())).pow(self.exponent.into())
    }

    /// The coefficients in s of the factor at centre + radius·s.
    pub fn form(self, centre: Interval, radius: Interval) -> Vec<Interval> {
        let mut scale = Interval::ONE;
        let coefficient = |k: u32| {
            let coefficient = scale * Self { exponent: self.exponent - k, ..self }.range(centre);
            scale *= radius * Interval::point((self.exponent - k).into())
                / Interval::point((k + 1).into());
            coefficient
        };
        (0..=self.exponent).map(coefficient).collect()
    }
}
