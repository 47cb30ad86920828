//! Estimating θ from data, by score matching or by maximum likelihood.

mod diagnosis;
mod exact;
mod frame;
mod kernel;
mod likelihood;
mod moments;
mod plan;
mod problem;
mod score;
#[cfg(test)]
mod tests;

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Nearest;

pub use diagnosis::Degeneracy;
pub use frame::Frame;
pub(super) use problem::both_estimates;

use super::{Family, FamilyError, Member};
use crate::linalg::{Matrix, product};
use orthant_io::table::{Table, TableError};
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::Monomial;
use problem::Problem;
use score::Solution;

/// The squared Newton decrement at which the likelihood takes its last step.
const NEWTON_GOAL: f64 = 1e-12;

/// An estimator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Score matching, with the base measure's term that the paper's Equation (2) leaves out.
    #[default]
    Score,
    /// Score matching, solved in rationals.
    ExactScore,
    /// Maximum likelihood, for the few variables that cubature can integrate over.
    Likelihood,
}

/// What to fit, and how.
#[derive(Clone, Copy, Debug)]
pub struct FitOptions {
    /// d.
    pub degree: u32,
    /// The estimator.
    pub method: Method,
    /// Whether to model the columns after bringing each to mean 0 and variance 1.
    pub standardize: bool,
    /// Whether to estimate standard errors, which takes a second pass.
    pub errors: bool,
}

impl FitOptions {
    /// Score matching on the data as it is, with standard errors.
    pub fn new(degree: u32) -> Self {
        Self { degree, method: Method::Score, standardize: false, errors: true }
    }
}

/// Why there is no estimate.
#[derive(Debug, thiserror::Error)]
pub enum FitError {
    /// The degree or the size is not allowed.
    #[error(transparent)]
    Family(#[from] FamilyError),
    /// The data cannot be read.
    #[error(transparent)]
    Table(TableError),
    /// The data does not determine θ.
    #[error(transparent)]
    Degenerate(#[from] Degeneracy),
    /// Powers of the data, or θ, overflow.
    #[error("the data is too large or too small for floats at this degree; try --standardize")]
    OutOfRange,
    /// A standard deviation is not rational.
    #[error("standardised data cannot be fitted exactly")]
    InexactScale,
    /// The likelihood cannot be evaluated, or Newton's method does not settle.
    #[error("maximum likelihood failed: {0}")]
    Likelihood(String),
    /// The budget ran out.
    #[error("stopped by {0}")]
    Stopped(#[from] Limit),
}

impl From<TableError> for FitError {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Stopped(limit) => Self::Stopped(limit),
            other => Self::Table(other),
        }
    }
}

/// A statistical estimate of θ. Nothing in it is certified.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The family fitted.
    pub family: Family,
    /// The estimator.
    pub method: Method,
    /// The rows used.
    pub samples: u64,
    /// The bad rows skipped.
    pub dropped: u64,
    /// T, which orders the vectors below.
    pub statistics: Vec<Monomial>,
    /// θ̂.
    pub theta: Vec<f64>,
    /// θ̂ before rounding, from [`Method::ExactScore`].
    pub exact: Option<Vec<Rational>>,
    /// Asymptotic standard errors: the sandwich, or for the likelihood the inverse Fisher matrix.
    pub std_error: Option<Vec<f64>>,
    /// The limit that cut the second pass short, so that there are no standard errors.
    pub stopped: Option<Limit>,
    /// The condition number of the system solved in floats. Rounding costs about its logarithm in
    /// digits.
    pub condition: Option<f64>,
    /// The map from the data to the variables that θ̂ is about, if they were standardised.
    pub transform: Option<Frame>,
}

impl Fit {
    /// The density with θ = θ̂.
    pub fn member(&self) -> Member {
        let exact = self.theta.iter().map(|&entry| Rational::try_from(entry).unwrap_or_default());
        let theta = self.statistics.iter().cloned().zip(exact).collect();
        self.family.member(&theta).expect("its terms are the statistics")
    }
}

/// Estimates θ from the rows of `table`, in memory that does not grow with their number.
///
/// ```
/// use orthant_numeric::budget::Budget;
/// use orthant_family::{FitOptions, fit};
/// use orthant_io::table::Table;
///
/// // At d = 1 the density is exp(θx − x²), whose mean is θ/2.
/// let table = Table::from_rows(&[1.0, 2.0, 6.0], 1);
/// assert_eq!(fit(&table, &FitOptions::new(1), &Budget::unlimited())?.theta, [6.0]);
/// # Ok::<(), orthant_family::FitError>(())
/// ```
pub fn fit(table: &Table, options: &FitOptions, budget: &Budget) -> Result<Fit, FitError> {
    let problem = Problem::new(table, options, budget)?;
    let Problem { basis, plan, moments, unframe, .. } = &problem;
    let score = problem.score_matching();
    budget.check_time()?;
    let sandwich = |solution: &Solution| {
        let right = solution.matrix.solve(unframe.gradients());
        let middle = solution.score_covariance(table, (basis, plan, &moments.frame), budget)?;
        let left = product(middle.view(), right.view());
        Ok::<_, FitError>(standard_errors(&left, &right, moments.rows))
    };
    let (mut exact, mut errors) = (None, None);
    let (theta, condition) = match options.method {
        Method::Score => {
            let solution = score?;
            errors = options.errors.then(|| sandwich(&solution));
            (unframe.theta(&solution.phi), Some(solution.matrix.condition()))
        }
        Method::ExactScore => {
            let theta =
                exact::solve(table, basis, plan, budget)?.ok_or_else(|| problem.singular())?;
            errors = score.iter().find(|_| options.errors).map(sandwich);
            (exact.insert(theta).iter().map(nearest).collect(), None)
        }
        Method::Likelihood => {
            let (phi, fisher) = likelihood::maximise(&problem, &score?.phi, NEWTON_GOAL, budget)?;
            if options.errors {
                let gradients = unframe.gradients();
                let solved = fisher.solve(gradients.clone());
                errors = Some(Ok(standard_errors(&gradients, &solved, moments.rows)));
            }
            (unframe.theta(&phi), Some(fisher.condition()))
        }
    };
    let (std_error, stopped) = match errors.transpose() {
        Err(FitError::Stopped(limit)) => (None, Some(limit)),
        other => (other?, None),
    };
    if !theta.iter().chain(std_error.iter().flatten()).all(|x| x.is_finite()) {
        return Err(FitError::OutOfRange);
    }
    Ok(Fit {
        family: basis.family,
        method: options.method,
        samples: moments.rows,
        dropped: moments.dropped,
        statistics: basis.statistics().to_vec(),
        theta,
        exact,
        std_error,
        stopped,
        condition,
        transform: problem.transform,
    })
}

/// The square roots of the diagonal of `left`ᵀ·`right`/`rows`.
fn standard_errors(left: &Matrix, right: &Matrix, rows: u64) -> Vec<f64> {
    let variances = (left * right).sum_axis(ndarray::Axis(0)).into_iter();
    variances.map(|variance: f64| (variance.abs() / rows as f64).sqrt()).collect()
}

fn nearest(exact: &Rational) -> f64 {
    f64::rounding_from(exact, Nearest).0
}
