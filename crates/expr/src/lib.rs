//! The syntax and the value of expressions, claims and claim files.
//!
//! ```
//! use orthant_expr::{Expr, Value};
//! use orthant_numeric::number::Rational;
//! let beta = Expr::parse("ceil(100*m*log(n))", &["n", "m"])?;
//! let value = beta.evaluate(&[("n", Rational::from(20)), ("m", Rational::from(91))], 128)?;
//! assert_eq!(value, Value::Exact(Rational::from(27262)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod parse;
mod print;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod value;

pub use error::SyntaxError;
pub use file::{ClaimFile, Entry};
pub use syntax::{Binder, Bound, Claim, Comparison, Expr, Function, Limit, Relation};
pub use value::{Value, ValueError};
