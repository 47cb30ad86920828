//! The paper's F_C, multiplied out in small integers.

use malachite::base::num::arithmetic::traits::Abs;
use rustc_hash::FxHashMap;

use super::blocks::{Blocks, Stencil};
use super::builder;
use super::parameters::Parameters;
use orthant_cnf::{Assignment, Formula, MAX_CLAUSES, Var};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::Monomial;

/// One of the two sums in F_C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// H, which α multiplies.
    Clauses,
    /// G, which β multiplies.
    Wells,
}

/// Every coefficient of F_C = αH + βG.
///
/// A coefficient is kept as the small integers h and g of αh + βg, so no size of α or β can
/// overflow. Time and memory are linear in n + m.
#[derive(Clone, Debug)]
pub struct Compact {
    pub(super) h: Blocks,
    /// It has no term in more than one variable.
    pub(super) g: Blocks,
    pub(super) parameters: Parameters,
}

impl Compact {
    /// Expands the polynomial of `formula`.
    pub(super) fn new(
        formula: &Formula,
        parameters: &Parameters,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        if formula.clauses().len() > MAX_CLAUSES {
            return Err(Limit::Memory);
        }
        budget.check_memory(Self::bytes(formula))?;
        let h = builder::clauses(formula, &mut budget.meter())?;
        Ok(Self { h, g: builder::wells(formula.variables()), parameters: parameters.clone() })
    }

    /// An upper bound on the memory that expanding `formula` takes.
    pub fn bytes(formula: &Formula) -> usize {
        56 * formula.variables() + 128 * formula.clauses().len()
    }

    /// The non-zero terms: the constant, then those in one, two and three variables.
    pub fn terms(&self) -> impl Iterator<Item = (Monomial, Rational)> {
        let constant = (Monomial::one(), (self.h.constant, self.g.constant));
        let singles = self.singles().map(|(i, k, weights)| (Monomial::power(i, k), weights));
        let joint = self.h.joint_terms().map(|(monomial, h)| (monomial, (h, 0)));
        let mut known = FxHashMap::default();
        let weighted = std::iter::once(constant).chain(singles).chain(joint);
        weighted.filter_map(move |(monomial, weights)| {
            let value: &Rational =
                known.entry(weights).or_insert_with(|| self.coefficient(weights));
            (*value != 0).then(|| (monomial, value.clone()))
        })
    }

    /// The number of non-zero terms, the constant included.
    pub fn term_count(&self) -> u64 {
        let cancelling = self.cancelling_weights();
        let singles = self.singles().filter(|&(_, _, weights)| !cancelling(weights)).count();
        let joint = self.h.joint_coefficients().filter(|&h| h != 0).count();
        u64::from(!cancelling((self.h.constant, self.g.constant))) + (singles + joint) as u64
    }

    /// ‖θ‖∞, the largest coefficient in size other than the constant.
    pub fn theta_max(&self) -> Rational {
        // For each g, |αh + βg| is largest at one end of the range of h.
        let mut ranges = FxHashMap::default();
        ranges.insert(0, [0, self.h.joint_coefficients().map(i32::abs).fold(0, i32::max)]);
        for (_, _, (h, g)) in self.singles() {
            let [least, most] = ranges.entry(g).or_insert([h, h]);
            (*least, *most) = (h.min(*least), h.max(*most));
        }
        let ends = ranges.into_iter().flat_map(|(g, range)| range.map(|h| (h, g)));
        ends.map(|weights| self.coefficient(weights).abs()).max().unwrap_or_default()
    }

    /// The largest degree of a term.
    pub fn degree(&self) -> u32 {
        let cancelling = self.cancelling_weights();
        let singles = self.singles().filter(|&(_, _, weights)| !cancelling(weights));
        singles.map(|(_, k, _)| k).fold(self.h.joint_degree(), u32::max)
    }

    /// The value at a vertex of the cube, from every coefficient.
    ///
    /// # Panics
    /// If the vertex lacks one of the variables.
    pub fn value_at(&self, vertex: &Assignment) -> Rational {
        assert!(vertex.len() >= self.h.singles.len(), "the vertex lacks a variable");
        self.coefficient((self.h.value_at(vertex), self.g.value_at(vertex)))
    }

    /// Subtracts α or β times `stencil`, in the ascending `variables`. Fails if it has a monomial
    /// that no clause could have brought.
    pub fn subtract(&mut self, part: Part, stencil: &Stencil, variables: &[Var; 3]) -> Option<()> {
        match part {
            Part::Clauses => self.h.subtract(stencil, variables),
            Part::Wells => self.g.subtract(stencil, variables),
        }
    }

    /// The variable, the exponent and (h, g) of each monomial in one variable.
    pub(super) fn singles(&self) -> impl Iterator<Item = (usize, u32, (i32, i32))> {
        let blocks = self.h.singles.iter().zip(&self.g.singles).enumerate();
        blocks.flat_map(|(i, (h, g))| (0..4).map(move |k| (i, k as u32 + 1, (h[k], g[k]))))
    }

    fn coefficient<T: Into<Rational>>(&self, (h, g): (T, T)) -> Rational {
        &self.parameters.alpha * h.into() + &self.parameters.beta * g.into()
    }

    /// Tells whether αh + βg = 0. With β/α = p/q in lowest terms, that needs p to divide h and q
    /// to divide g, so a p or q beyond 32 bits leaves only h = g = 0.
    fn cancelling_weights(&self) -> impl Fn((i32, i32)) -> bool + use<> {
        let (p, q) =
            (&self.parameters.beta / &self.parameters.alpha).into_numerator_and_denominator();
        let ratio = u32::try_from(&p).ok().zip(u32::try_from(&q).ok());
        move |(h, g)| match ratio {
            Some((p, q)) => i64::from(h) * i64::from(q) == -i64::from(g) * i64::from(p),
            None => (h, g) == (0, 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduction::Expansion;
    use orthant_cnf::generate;
    use orthant_numeric::number::parse_rational;
    use orthant_numeric::poly::Polynomial;

    /// Definitions 3.1 and 3.2, word for word.
    fn by_definition(formula: &Formula, Parameters { alpha, beta }: &Parameters) -> Polynomial {
        let (x, one) = (Polynomial::variable, Polynomial::constant(1));
        let mut sum = Polynomial::zero();
        for clause in formula.clauses() {
            let factors = clause.iter().map(|lit| match x(lit.var().index()) {
                t if lit.is_negative() => t + &one,
                t => t - &one,
            });
            sum = sum + factors.fold(one.scale(alpha), |product, f| product * f.pow(2));
        }
        (0..formula.variables()).fold(sum, |sum, i| sum + (&one - x(i).pow(2)).pow(2).scale(beta))
    }

    #[test]
    fn every_quantity_agrees_with_the_general_polynomial() {
        let weights =
            [("8", "23740"), ("1", "1"), ("2/3", "1"), ("1e40", "1/7"), ("1e-30", "3e30")];
        for seed in 0..60 {
            let (n, m) = (seed % 6, seed % 13);
            let formula = Formula::from(&generate::mixed(n, m, 4, seed as u64));
            let (alpha, beta) = weights[seed % weights.len()];
            let parameters =
                Parameters::new(parse_rational(alpha).unwrap(), parse_rational(beta).unwrap());
            let budget = Budget::unlimited();
            let f = Expansion::new(&formula, &parameters, &budget).unwrap();
            let general = by_definition(&formula, &parameters);

            assert_eq!(f.to_polynomial(), general);
            assert_eq!((f.term_count(), f.degree()), (general.len() as u64, general.degree()));
            assert_eq!(f.theta_max(), f.theta().map(|(_, c)| c.abs()).max().unwrap_or_default());
            assert_eq!(f.monomial_norm_squared(), general.monomial_norm_squared());
            assert_eq!(f.l2_norm_squared(&budget), Ok(general.l2_norm_squared()));
        }
    }

    #[test]
    fn the_roots_among_the_vertices_are_the_models() {
        for seed in 0..30 {
            let formula = Formula::from(&generate::mixed(6, 7, 3, seed));
            let f = Expansion::new(&formula, &Parameters::new(3, 5), &Budget::unlimited()).unwrap();
            for vertex in (0..64).map(|bits| Assignment::from_bits(6, bits)) {
                let violated = formula.clauses().iter().filter(|c| !c.is_satisfied_by(&vertex));
                assert_eq!(f.value_at(&vertex), violated.map(|c| 3 << (2 * c.len())).sum::<u32>());
            }
        }
    }
}
