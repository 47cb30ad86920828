//! From a solved problem to an estimate, with its errors and its check.

use malachite::base::num::conversion::traits::RoundingFrom;
use malachite::base::rounding_modes::RoundingMode::Nearest;
use ndarray::{Array1, Axis};

use super::coverage::{Coverage, Survey};
use super::diagnosis;
use super::error::FitError;
use super::exact;
use super::likelihood::{self, Point};
use super::options::{FitOptions, Method};
use super::problem::Problem;
use super::score::Solution;
use super::summary::Summary;
use crate::frame::Frame;
use crate::linalg::{Factored, Matrix, product};
use crate::member::{Family, Member};
use crate::model::Model;
use orthant_io::table::Table;
use orthant_numeric::budget::{Budget, Limit};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::Monomial;

/// The squared Newton decrement at which the likelihood takes its last step.
const NEWTON_GOAL: f64 = 1e-12;
/// An error in the log-density that would show in the digits that are printed.
const VISIBLE_ROUNDING: f64 = 1e-7;

/// A statistical estimate of θ. Nothing in it is certified.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The family fitted.
    pub family: Family,
    /// The estimator.
    pub method: Method,
    /// L in the penalty L·‖θ‖²/2.
    pub ridge: f64,
    /// The standard deviation that the columns were brought to, if they were.
    pub spread: Option<f64>,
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
    /// They leave out the bias of a penalty.
    pub std_error: Option<Vec<f64>>,
    /// The limit that cut short the errors, the check or the cross-validation.
    pub stopped: Option<Limit>,
    /// The condition number of the system solved in floats. Rounding costs about its logarithm in
    /// digits.
    pub condition: Option<f64>,
    /// The map from the data to the variables that θ̂ is about, if they were standardised.
    pub transform: Option<Frame>,
    /// Whether the density lies where the data is.
    pub coverage: Coverage,
    /// The cross-validation that chose the options, if one did.
    pub validation: Option<Validation>,
    /// The density in the data's own units.
    pub model: Model,
}

/// How options were chosen.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Validation {
    /// The parts that were held out in turn.
    pub folds: usize,
    /// The rows in all of them.
    pub rows: usize,
    /// The combinations of options that were tried.
    pub candidates: usize,
    /// The chosen one's mean log-density of a held-out row, in the data's units. `None` where Z is
    /// out of reach, so that the score-matching loss chose.
    pub log_likelihood: Option<f64>,
}

/// Estimates θ from the rows of `table`, in memory that does not grow with their number.
///
/// [`Tuning`](crate::Tuning) also chooses the options.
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
    options.validate()?;
    let summary = Summary::new(table, options, budget)?;
    let problem = Problem::new(&summary, options)?;
    let score = Solution::new(&problem);
    budget.check_time()?;
    match options.method {
        Method::Score => Fit::by_score(&problem, &score?, table, budget),
        Method::Likelihood => {
            let top = likelihood::maximise(&problem, score?.phi.view(), NEWTON_GOAL, budget)?;
            Fit::by_likelihood(&problem, &top, budget)
        }
        Method::ExactScore => {
            let exact =
                exact::solve(&problem, table, budget)?.ok_or_else(|| diagnosis::cause(&summary))?;
            let theta: Vec<_> = exact.iter().map(nearest).collect();
            // Floats give the errors and the model, unless the system is beyond them.
            let fit = match score {
                Ok(solution) => Fit::by_score(&problem, &solution, table, budget)?,
                Err(_) => {
                    Fit::new(&problem, theta.clone(), problem.uncentred_model(theta.clone())?)
                }
            };
            let is_finite = theta.iter().all(|entry| entry.is_finite());
            is_finite
                .then_some(Fit { theta, exact: Some(exact), condition: None, ..fit })
                .ok_or(FitError::OutOfRange)
        }
    }
}

impl Fit {
    /// The density with θ = θ̂.
    ///
    /// # Panics
    /// If `statistics` has been changed to hold a monomial outside `family`.
    pub fn member(&self) -> Member {
        let exact = self.theta.iter().map(|&entry| Rational::try_from(entry).unwrap_or_default());
        let theta = self.statistics.iter().cloned().zip(exact).collect();
        self.family.member(&theta).expect("its terms are the statistics")
    }

    /// Whether θ̂ is so large that rounding it to floats visibly moves the density, as for raw data
    /// far from 0. Then only [`model`](Self::model), which is about the data's centre, describes it.
    pub fn needs_centre(&self) -> bool {
        // The terms of the exponent are about as large as those of (2·centre)^(d+1), and they cancel.
        let size = |centre: &f64| (2.0 * centre).powi(self.family.degree() as i32 + 1);
        let rounding = f64::EPSILON * self.model.frame().centre.iter().map(size).sum::<f64>();
        self.transform.is_none() && rounding > VISIBLE_ROUNDING
    }

    pub(crate) fn by_score(
        problem: &Problem,
        solution: &Solution,
        table: &Table,
        budget: &Budget,
    ) -> Result<Self, FitError> {
        let noise = || solution.gradient_covariance(problem, table, budget);
        Self::at_optimum(problem, &solution.phi, &solution.curvature, noise, budget)
    }

    pub(crate) fn by_likelihood(
        problem: &Problem,
        top: &Point,
        budget: &Budget,
    ) -> Result<Self, FitError> {
        Self::at_optimum(problem, &top.phi, &top.curvature, || Ok(top.fisher.clone()), budget)
    }

    /// The estimate `phi`, where the loss has `curvature` and one row's gradient the covariance that
    /// `noise` gives. θ̂ survives a limit that stops the rest.
    fn at_optimum(
        problem: &Problem,
        phi: &Array1<f64>,
        curvature: &Factored,
        noise: impl FnOnce() -> Result<Matrix, FitError>,
        budget: &Budget,
    ) -> Result<Self, FitError> {
        let mut fit =
            Self::new(problem, problem.theta(phi.view()).to_vec(), problem.model(phi.view())?);
        fit.condition = Some(curvature.condition());
        if problem.options.errors {
            let finish = || {
                fit.coverage = Survey::new(problem, &fit.model).coverage(budget)?;
                fit.std_error = Some(sandwich(problem, curvature, &noise()?));
                Ok(())
            };
            match finish() {
                Err(FitError::Stopped(limit)) => fit.stopped = Some(limit),
                other => other?,
            }
        }
        let is_finite =
            fit.theta.iter().chain(fit.std_error.iter().flatten()).all(|x| x.is_finite());
        if is_finite { Ok(fit) } else { Err(FitError::OutOfRange) }
    }

    fn new(problem: &Problem, theta: Vec<f64>, model: Model) -> Self {
        let Problem { summary, options, .. } = problem;
        Self {
            family: summary.basis.family,
            method: options.method,
            ridge: options.ridge,
            spread: options.standardize.then_some(options.spread),
            samples: summary.rows,
            dropped: summary.dropped,
            statistics: summary.basis.statistics().to_vec(),
            theta,
            exact: None,
            std_error: None,
            stopped: None,
            condition: None,
            transform: problem.transform.clone(),
            coverage: Coverage::Unknown,
            validation: None,
            model,
        }
    }
}

/// The standard errors of θ̂: the roots of the diagonal of GᵀH⁻¹·`noise`·H⁻¹G/N, where H is the
/// `curvature` and G the Jacobian of θ in φ.
fn sandwich(problem: &Problem, curvature: &Factored, noise: &Matrix) -> Vec<f64> {
    let influence = curvature.solve(problem.unframe.jacobian());
    let variances = (product(noise.view(), influence.view()) * influence).sum_axis(Axis(0));
    (variances.abs() / problem.summary.rows as f64).sqrt().to_vec()
}

pub(super) fn nearest(exact: &Rational) -> f64 {
    f64::rounding_from(exact, Nearest).0
}
