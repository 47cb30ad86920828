//! Lemma 4.2 for every polynomial at once, and for one that the user gives.

use super::inequality::{Inequality, conjunction};
use crate::audit::Claim;
use orthant_family::{NormError, SharpConstant, printed_constant};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Enclosure, Rational};
use orthant_numeric::poly::Polynomial;

/// The two sides of Lemma 4.2 for one polynomial, exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct PolynomialNorms {
    /// f.
    pub polynomial: Polynomial,
    /// ‖f‖²_mon.
    pub monomial: Rational,
    /// E f² on \[−1, 1]ⁿ.
    pub l2: Rational,
}

/// Lemma 4.2's sharp constant against the printed one.
pub struct NormAudit {
    /// n.
    pub vars: u64,
    /// d.
    pub degree: u32,
    /// The best constant.
    pub sharp: SharpConstant,
    /// The printed constant, binom(n+d, d)·(4e)^d.
    pub paper: Enclosure,
    /// The user's polynomial, if any.
    pub given: Option<PolynomialNorms>,
    /// `4.2`, and `4.2-poly` for the user's polynomial.
    pub claims: Vec<Claim>,
}

impl NormAudit {
    /// `given` should have at most `vars` variables and `degree` as its degree.
    pub fn new(
        vars: u64,
        degree: u32,
        given: Option<Polynomial>,
        budget: &Budget,
    ) -> Result<Self, NormError> {
        let sharp = SharpConstant::new(vars, degree, budget)?;
        let paper = printed_constant(vars, degree);
        let lemma = Inequality::new("the sharp constant", sharp.value(), paper.clone());
        let mut claims = vec![conjunction("4.2", &[lemma])];
        let measure = |polynomial: Polynomial| {
            let l2 = polynomial.l2_norm_squared_within(budget)?;
            let monomial = polynomial.monomial_norm_squared();
            let ratio = if l2 == 0 { l2.clone() } else { &monomial / &l2 };
            let lemma = Inequality::new("the ratio", Enclosure::exact(ratio, 128), paper.clone());
            claims.push(conjunction("4.2-poly", &[lemma]));
            Ok::<_, NormError>(PolynomialNorms { polynomial, monomial, l2 })
        };
        let given = given.map(measure).transpose()?;
        Ok(Self { vars, degree, sharp, paper, given, claims })
    }
}
