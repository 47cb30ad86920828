//! What to fit, and how.

use super::error::FitError;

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitOptions {
    /// d.
    pub degree: u32,
    /// The estimator.
    pub method: Method,
    /// Whether to model the columns after bringing each to mean 0 and standard deviation `spread`.
    pub standardize: bool,
    /// The scale of standardised data against the base measure. The smaller it is, the less the
    /// base measure shapes the density, and the less it holds down the tails.
    pub spread: f64,
    /// L in the penalty L·‖θ‖²/2, which is added to the mean loss of a row.
    pub ridge: f64,
    /// Whether to estimate standard errors, which takes a second pass, and to check that the
    /// density lies where the data is.
    pub errors: bool,
}

impl FitOptions {
    /// Score matching on the data as it is, with no penalty, and with standard errors.
    pub fn new(degree: u32) -> Self {
        Self {
            degree,
            method: Method::Score,
            standardize: false,
            spread: 1.0,
            ridge: 0.0,
            errors: true,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), FitError> {
        let fault = if !(self.ridge >= 0.0 && self.ridge.is_finite()) {
            "the ridge penalty must be finite, and not negative"
        } else if !(self.spread > 0.0 && self.spread.is_finite()) {
            "the spread must be finite and positive"
        } else if self.standardize && self.method == Method::ExactScore {
            "standardised data cannot be fitted exactly, since a standard deviation is not rational"
        } else {
            return Ok(());
        };
        Err(FitError::Options(fault))
    }
}
