//! F_C, multiplied out.

use malachite::base::num::arithmetic::traits::Abs;

use super::compact::Compact;
use super::setting::Setting;
use orthant_cnf::{Assignment, Formula, Lit};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{BYTES_PER_TERM, Monomial, Polynomial};

/// Every coefficient of F_C = αH + βG.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_cnf::Formula;
/// use orthant_partition::reduction::{Expansion, Parameters};
///
/// let formula = Formula::from_dimacs(1, [[-1]]);
/// let f = Expansion::new(&formula, &Parameters::new(3, 5), &Budget::unlimited())?;
/// assert_eq!(f.to_polynomial().to_string(), "8 + 6*x1 - 7*x1^2 + 5*x1^4");
/// assert_eq!((f.term_count(), f.theta_max()), (4, 7.into()));
/// # Ok::<(), orthant_numeric::budget::Limit>(())
/// ```
#[derive(Clone, Debug)]
pub enum Expansion {
    /// The paper's polynomial, in a form that is many times smaller and faster.
    Compact(Box<Compact>),
    /// Any polynomial.
    General(Polynomial),
}

impl Expansion {
    /// Expands the polynomial of `formula`.
    pub fn new(
        formula: &Formula,
        setting: impl Into<Setting>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let setting = setting.into();
        Ok(if setting.reduction().has_papers_polynomial() {
            Self::Compact(Box::new(Compact::new(formula, setting.parameters(), budget)?))
        } else {
            Self::General(expand(formula, &setting, budget)?)
        })
    }

    /// The non-zero terms, the constant first.
    pub fn terms(&self) -> Box<dyn Iterator<Item = (Monomial, Rational)> + '_> {
        match self {
            Self::Compact(f) => Box::new(f.terms()),
            Self::General(f) => {
                Box::new(f.terms().map(|(monomial, c)| (monomial.clone(), c.clone())))
            }
        }
    }

    /// The terms of ⟨θ, T(x)⟩, which is −F_C without its constant.
    pub fn theta(&self) -> impl Iterator<Item = (Monomial, Rational)> {
        self.terms().filter(|(monomial, _)| !monomial.is_one()).map(|(monomial, c)| (monomial, -c))
    }

    /// The same polynomial in the general form.
    pub fn to_polynomial(&self) -> Polynomial {
        self.terms().collect()
    }

    /// The number of non-zero terms, the constant included.
    pub fn term_count(&self) -> u64 {
        match self {
            Self::Compact(f) => f.term_count(),
            Self::General(f) => f.len() as u64,
        }
    }

    /// The largest degree of a term.
    pub fn degree(&self) -> u32 {
        match self {
            Self::Compact(f) => f.degree(),
            Self::General(f) => f.degree(),
        }
    }

    /// ‖θ‖∞, the largest coefficient in size other than the constant.
    pub fn theta_max(&self) -> Rational {
        match self {
            Self::Compact(f) => f.theta_max(),
            Self::General(_) => self.theta().map(|(_, c)| c.abs()).max().unwrap_or_default(),
        }
    }

    /// ‖F_C‖²_mon, the sum of the squared coefficients.
    pub fn monomial_norm_squared(&self) -> Rational {
        match self {
            Self::Compact(f) => f.monomial_norm_squared(),
            Self::General(f) => f.monomial_norm_squared(),
        }
    }

    /// E F_C², for x uniform on [−1, 1]ⁿ.
    pub fn l2_norm_squared(&self, budget: &Budget) -> Result<Rational, Limit> {
        match self {
            Self::Compact(f) => f.l2_norm_squared(budget),
            Self::General(f) => f.l2_norm_squared_within(budget),
        }
    }

    /// The value at a vertex of the cube, from every coefficient.
    ///
    /// # Panics
    /// If the vertex lacks one of the variables.
    pub fn value_at(&self, vertex: &Assignment) -> Rational {
        match self {
            Self::Compact(f) => f.value_at(vertex),
            Self::General(f) => {
                let sign = |&value: &bool| Rational::from(if value { 1 } else { -1 });
                f.evaluate(&vertex.values().iter().map(sign).collect::<Vec<_>>())
            }
        }
    }
}

fn expand(formula: &Formula, setting: &Setting, budget: &Budget) -> Result<Polynomial, Limit> {
    /// What adding one term to a large polynomial costs.
    const STEPS_PER_TERM: u64 = 50;
    let reduction = setting.reduction();
    let mirrored = reduction.literal().mirrored();
    let factor = |literal: &Lit| {
        let factor = if literal.is_positive() { reduction.literal() } else { &mirrored };
        factor.in_variable(literal.var().index())
    };
    let alpha = Polynomial::constant(setting.alpha().clone());
    let clauses =
        formula.clauses().iter().map(|c| c.iter().map(factor).fold(alpha.clone(), |a, b| a * b));
    let well = reduction.well().scaled(setting.beta());
    let wells = (0..formula.variables()).map(|variable| well.in_variable(variable));
    let mut meter = budget.meter();
    clauses.chain(wells).try_fold(Polynomial::zero(), |sum, part| {
        meter.spend(STEPS_PER_TERM * part.len() as u64)?;
        budget.check_memory(sum.len().saturating_mul(BYTES_PER_TERM))?;
        Ok(sum + part)
    })
}
