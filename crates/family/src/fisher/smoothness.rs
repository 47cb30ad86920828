//! The means of derivatives of T that Theorem 2.2 and Lemma B.3 are about.

use crate::Moments;
use crate::basis::Basis;
use orthant_numeric::number::{Enclosure, Rational};
use orthant_numeric::poly::{Monomial, Polynomial};

/// Means of the size of T's derivatives. An operator norm is enclosed between the largest column
/// norm and the Frobenius norm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Smoothness {
    /// E‖J‖²_op.
    pub jacobian_second: Enclosure,
    /// E‖J‖⁴_op.
    pub jacobian_fourth: Enclosure,
    /// E‖ΔT‖².
    pub laplacian: Enclosure,
    /// E‖ΔT + J∇log h‖².
    pub corrected_laplacian: Enclosure,
}

/// The polynomials whose means those are.
pub(super) struct Integrands {
    /// Squared norms of J: its columns', and last an upper bound on its own.
    squares: Vec<Polynomial>,
    fourths: Vec<Polynomial>,
    laplacian: Polynomial,
    corrected_laplacian: Polynomial,
}

impl Integrands {
    pub fn new(basis: &Basis) -> Self {
        let vars = basis.family.vars();
        let degree = basis.family.degree();
        let mut squares = vec![Polynomial::zero(); vars + 1];
        let mut laplacian = Polynomial::zero();
        let mut corrected_laplacian = Polynomial::zero();
        for index in 1..basis.monomials.len() {
            let mut plain = Polynomial::zero();
            let mut base = Polynomial::zero();
            for by in basis.gradient(index) {
                let lower = &basis.monomials[by.lower];
                for square in [by.var, vars] {
                    squares[square].add_term(lower * lower, by.factor.pow(2).into());
                }
                let pull = -Rational::from(by.factor * (degree + 1));
                base.add_term(lower * &Monomial::power(by.var, degree), pull);
                if let Some(second) = basis.twice(by) {
                    plain.add_term(basis.monomials[second.lower].clone(), second.factor.into());
                }
            }
            laplacian = laplacian + plain.pow(2);
            corrected_laplacian = corrected_laplacian + (plain + base).pow(2);
        }
        if degree == 1 {
            // J is the identity.
            squares = vec![Polynomial::constant(1); 2];
        }
        let fourths = squares.iter().map(|square| square.pow(2)).collect();
        Self { squares, fourths, laplacian, corrected_laplacian }
    }

    pub fn monomials(&self) -> impl Iterator<Item = Monomial> {
        // The last fourth power has every monomial of the others.
        let highest = self.fourths.last().into_iter().chain([&self.corrected_laplacian]);
        highest.flat_map(|f| f.terms().map(|(monomial, _)| monomial.clone()))
    }

    pub fn means(&self, moments: &Moments) -> Smoothness {
        let between = |norms: &[Polynomial]| {
            let mut means = norms.iter().map(|norm| moments.expect(norm));
            let upper = means.next_back().expect("the upper bound is last");
            means.reduce(|most, mean| most.max(&mean)).expect("J has a column").hull(&upper)
        };
        Smoothness {
            jacobian_second: between(&self.squares),
            jacobian_fourth: between(&self.fourths),
            laplacian: moments.expect(&self.laplacian),
            corrected_laplacian: moments.expect(&self.corrected_laplacian),
        }
    }
}
