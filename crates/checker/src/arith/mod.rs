//! The checker's own arithmetic, on `num-bigint` alone.
//!
//! One rule holds throughout: the result of an operation on [`Interval`]s contains the true result for
//! every choice of real numbers from the operands. An operation that is undefined for some choice is
//! an error. Sizes are bounded by the [`Precision`], so no input makes a number grow without limit.
//!
//! ```
//! use orthant_checker::arith::Precision;
//!
//! let at = Precision::new(100)?;
//! let best = at.int(4) * at.int(162).sqrt()?;
//! assert!(at.parse("50.91")?.lt(&best) && best.lt(&at.int(51)));
//! # Ok::<(), orthant_checker::arith::Fault>(())
//! ```

mod dyadic;
mod elementary;
mod fault;
mod interval;
#[cfg(all(test, feature = "mpfr"))]
mod mpfr;
#[cfg(test)]
mod tests;
mod text;
mod trigonometric;

pub use dyadic::Dyadic;
pub use fault::Fault;
pub use interval::{Interval, Precision};
pub use text::parse;

/// An exact fraction.
pub type Rational = num_rational::BigRational;
