//! Exact numbers and enclosures.
//!
//! The rule for [`Interval`] and [`Enclosure`]: the result of an operation contains its exact result
//! at every point of the operands. Ends may be infinite, and are never NaN. An operation that is not
//! defined on the whole of its operand returns `None`; nothing is clipped to a domain. The one
//! exception is `/`, which gives the whole line for a divisor that may be zero.

mod decimal;
mod elementary;
mod enclosure;
mod interval;
pub mod log_space;
mod simd;
#[cfg(test)]
mod tests;

pub use decimal::{Decimals, NumberError, parse_rational};
pub use elementary::{EXP_RANGE, EXP_RELATIVE_ERROR, exp_near};
pub use enclosure::Enclosure;
pub use interval::Interval;
pub use malachite::{Float, Integer, Natural, Rational};
pub use simd::vectorized;

/// The outcome of comparing enclosures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    /// At every point.
    True,
    /// At no point.
    False,
    /// The enclosures are too wide to tell.
    Undecided,
}

impl Truth {
    /// From whether a statement is certainly true, and whether it is certainly false.
    pub fn from_evidence(certainly_true: bool, certainly_false: bool) -> Self {
        match (certainly_true, certainly_false) {
            (true, _) => Self::True,
            (_, true) => Self::False,
            _ => Self::Undecided,
        }
    }
}

impl From<bool> for Truth {
    fn from(exact: bool) -> Self {
        Self::from_evidence(exact, !exact)
    }
}
