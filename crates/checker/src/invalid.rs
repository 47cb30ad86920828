//! Why a certificate is rejected, and at which step.

use std::fmt;

use crate::{Interrupted, arith, claim, integral, lrat, norm, orthants, solver};

/// The reason for rejecting a certificate, with the steps that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// Innermost first.
    steps: Vec<String>,
    reason: Box<Reason>,
}

/// The premise that a certificate does not meet, by the part of the checker that asks for it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// A number, or an operation on numbers.
    #[error(transparent)]
    Arithmetic(#[from] arith::Fault),
    /// A rule of claims.
    #[error(transparent)]
    Claim(#[from] claim::Fault),
    /// A rule of integrals.
    #[error(transparent)]
    Integral(#[from] integral::Fault),
    /// A step of a refutation.
    #[error(transparent)]
    Lrat(#[from] lrat::Fault),
    /// The vector behind Lemma 4.2's constant.
    #[error(transparent)]
    Norm(#[from] norm::Fault),
    /// A rule of the sum over orthants.
    #[error(transparent)]
    Orthants(#[from] orthants::Fault),
    /// A formula or its model.
    #[error(transparent)]
    Solver(#[from] solver::Fault),
    /// The caller stopped the replay. [`crate::verify_until`] does not count this as a rejection.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl Invalid {
    /// The reason, without the steps.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }
}

impl<R: Into<Reason>> From<R> for Invalid {
    fn from(reason: R) -> Self {
        Self { steps: Vec::new(), reason: Box::new(reason.into()) }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in self.steps.iter().rev() {
            write!(f, "{step}: ")?;
        }
        self.reason.fmt(f)
    }
}

impl std::error::Error for Invalid {}

/// Names the step in which a rejection arose.
pub trait Context<T> {
    /// Puts `step` in front of the steps named so far.
    fn at<S: Into<String>>(self, step: impl FnOnce() -> S) -> Result<T, Invalid>;
}

impl<T, E: Into<Invalid>> Context<T> for Result<T, E> {
    fn at<S: Into<String>>(self, step: impl FnOnce() -> S) -> Result<T, Invalid> {
        self.map_err(|error| {
            let mut invalid = error.into();
            invalid.steps.push(step().into());
            invalid
        })
    }
}

/// States a premise: the certificate is rejected for `fault` unless the premise `holds`.
pub(crate) fn require<F>(holds: bool, fault: F) -> Result<(), F> {
    if holds { Ok(()) } else { Err(fault) }
}
