//! Why the data does not determine θ.

use super::moments::Moments;
use crate::basis::Basis;
use crate::linalg::{Factored, symmetric};
use orthant_io::table::Column;
use orthant_numeric::poly::Monomial;

/// Past this, fewer than about three digits of the solution would survive rounding.
const HOPELESS_CONDITION: f64 = 1e13;

/// Why the system for θ is singular, or so nearly that floats cannot solve it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Degeneracy {
    /// The rows give too few equations.
    #[error(
        "too few rows: {rows} cannot determine {statistics} coefficients; \
         add rows or lower the degree"
    )]
    TooFewRows {
        /// The rows of data.
        rows: u64,
        /// The length of θ.
        statistics: usize,
    },
    /// A column has one value.
    #[error("column {0} is constant; leave it out with --columns")]
    Constant(String),
    /// A column is a linear function of those before it.
    #[error(
        "column {0} is collinear with the columns before it, or nearly; \
         leave it out with --columns"
    )]
    Collinear(String),
    /// A column's own powers are dependent.
    #[error(
        "the system is singular or hopelessly conditioned: column {0} has fewer than {1} distinct \
         values, or extreme outliers, or the degree is too high for floats"
    )]
    FewValues(String, u32),
    /// Some other polynomial is flat on the data.
    #[error(
        "the system is singular or hopelessly conditioned: the rows repeat, lie on or near a curve \
         or surface, or have extreme outliers; lower the degree or add rows"
    )]
    Surface,
}

pub(super) fn is_solvable(matrix: &Factored) -> bool {
    matrix.condition() < HOPELESS_CONDITION
}

impl Degeneracy {
    /// What shows without solving anything. At d = 1 one row is enough, unless it is to be
    /// `standardized`.
    pub(super) fn plain(
        basis: &Basis,
        moments: &Moments,
        columns: &[Column],
        standardized: bool,
    ) -> Option<Self> {
        let (rows, statistics) = (moments.rows, basis.statistics().len());
        if rows * (columns.len() as u64) < statistics as u64 {
            return Some(Self::TooFewRows { rows, statistics });
        }
        let constant = (0..columns.len()).find(|&var| moments.mean_and_deviation(var).1 == 0.0);
        let matters = standardized || basis.family.degree() > 1;
        constant.filter(|_| matters).map(|var| Self::Constant(columns[var].label()))
    }

    /// The likeliest cause of a system that has proved singular.
    pub(super) fn find(basis: &Basis, moments: &Moments, columns: &[Column]) -> Self {
        let (rows, statistics) = (moments.rows, basis.statistics().len());
        if rows < basis.lower().len() as u64 {
            return Self::TooFewRows { rows, statistics };
        }
        let are_dependent = |monomials: &[Monomial]| {
            let mean = |a: usize, b: usize| moments.mean(&(&monomials[a] * &monomials[b]));
            let gram = Factored::new(symmetric(monomials.len(), mean));
            !gram.as_ref().is_some_and(is_solvable)
        };
        let degree = basis.family.degree();
        let powers = |var| (0..degree).map(|k| Monomial::power(var, k)).collect::<Vec<_>>();
        let find = |test: &dyn Fn(usize) -> bool| {
            (0..columns.len()).find(|&var| test(var)).map(|var| columns[var].label())
        };
        let collinear = find(&|var| degree > 1 && are_dependent(&basis.monomials[..var + 2]));
        let few_values = || find(&|var| are_dependent(&powers(var)));
        collinear
            .map(Self::Collinear)
            .or_else(|| few_values().map(|column| Self::FewValues(column, degree)))
            .unwrap_or(Self::Surface)
    }
}
