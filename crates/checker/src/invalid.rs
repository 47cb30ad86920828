//! Why a certificate is rejected, and at which step.

use std::fmt;

/// The reason for rejecting a certificate, with the steps that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// Innermost first.
    steps: Vec<String>,
    reason: String,
}

impl Invalid {
    /// A rejection whose step the callers will name.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { steps: Vec::new(), reason: reason.into() }
    }

    /// The reason, without the steps.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in self.steps.iter().rev() {
            write!(f, "{step}: ")?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Invalid {}

/// Names the step in which a rejection arose.
pub trait Context {
    /// Puts `step` in front of the steps named so far.
    #[must_use]
    fn at<S: Into<String>>(self, step: impl FnOnce() -> S) -> Self;
}

impl<T> Context for Result<T, Invalid> {
    fn at<S: Into<String>>(self, step: impl FnOnce() -> S) -> Self {
        self.map_err(|mut invalid| {
            invalid.steps.push(step().into());
            invalid
        })
    }
}

/// Rejects with `reason` unless `holds`.
pub fn ensure(holds: bool, reason: impl FnOnce() -> String) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(reason())) }
}
