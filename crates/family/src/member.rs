//! A family, and one density in it.

use std::fmt;

use malachite::base::num::arithmetic::traits::{Abs, BinomialCoefficient, Ceiling};

use orthant_numeric::number::{Integer, Natural, Rational};
use orthant_numeric::poly::{Monomial, Polynomial};

const MOST_VARS: usize = 1_000_000;
const LARGEST_DEGREE: u32 = 63;

/// Why there is no such family or member.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FamilyError {
    /// n is out of range.
    #[error("the number of variables must be from 1 to {MOST_VARS}")]
    Vars,
    /// d is even or too large.
    #[error("the degree must be odd, so that exp(-x^(d+1)) decays, and at most {LARGEST_DEGREE}")]
    Degree,
    /// θ has a term that is not a statistic.
    #[error("the term {0} is outside the family with {1}")]
    Term(Monomial, Family),
    /// The matrices would be too large.
    #[error("the family with {family} has {statistics} statistics, and the limit is {limit}")]
    TooManyStatistics {
        /// The family.
        family: Family,
        /// The length of θ.
        statistics: Natural,
        /// The longest θ that the computation takes.
        limit: usize,
    },
}

/// The densities on ℝⁿ proportional to exp(θ·T(x) − Σ xᵢ^(d+1)), where T lists the monomials of
/// degree 1 to d.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    vars: usize,
    degree: u32,
}

impl Family {
    /// The family in `vars` variables, for an odd `degree`.
    pub fn new(vars: usize, degree: u32) -> Result<Self, FamilyError> {
        if !(1..=MOST_VARS).contains(&vars) {
            return Err(FamilyError::Vars);
        } else if degree.is_multiple_of(2) || degree > LARGEST_DEGREE {
            return Err(FamilyError::Degree);
        }
        Ok(Self { vars, degree })
    }

    /// n.
    pub fn vars(self) -> usize {
        self.vars
    }

    /// d.
    pub fn degree(self) -> u32 {
        self.degree
    }

    /// The paper's M, one more than the number of statistics.
    pub fn dimension(self) -> Natural {
        let total = self.vars + self.degree as usize;
        Natural::binomial_coefficient(Natural::from(total), Natural::from(self.degree))
    }

    /// The member with θ·T = `theta`. A constant term changes no density, and is dropped.
    pub fn member(self, theta: &Polynomial) -> Result<Member, FamilyError> {
        let theta = theta - Polynomial::constant(theta.coefficient(&Monomial::one()));
        let is_outside = |monomial: &&Monomial| {
            monomial.degree() > self.degree || monomial.powers().any(|(var, _)| var >= self.vars)
        };
        if let Some(outside) = theta.terms().map(|(monomial, _)| monomial).find(is_outside) {
            return Err(FamilyError::Term(outside.clone(), self));
        }
        Ok(Member { family: self, theta })
    }

    /// log h = −Σ xᵢ^(d+1).
    pub(super) fn log_base_measure(self) -> Polynomial {
        let term = |var| (Monomial::power(var, self.degree + 1), Rational::from(-1));
        (0..self.vars).map(term).collect()
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "n = {}, d = {}", self.vars, self.degree)
    }
}

/// The density p_θ.
///
/// ```
/// use orthant_family::{Family, parse_polynomial};
/// let member = Family::new(2, 3)?.member(&parse_polynomial("x1*x2 - 5/2*x1")?)?;
/// assert_eq!(member.bound(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    family: Family,
    theta: Polynomial,
}

impl Member {
    /// Its family.
    pub fn family(&self) -> Family {
        self.family
    }

    /// θ·T.
    pub fn theta(&self) -> &Polynomial {
        &self.theta
    }

    /// The least B that the paper allows: max(1, ⌈‖θ‖∞⌉).
    pub fn bound(&self) -> Integer {
        self.theta.terms().map(|(_, value)| value.abs().ceiling()).fold(1.into(), Integer::max)
    }

    /// log p_θ + log Z_θ.
    pub fn exponent(&self) -> Polynomial {
        self.family.log_base_measure() + &self.theta
    }
}
