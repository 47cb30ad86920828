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

mod claim;
mod define;
mod error;
mod file;
mod function;
mod notation;
mod parse;
mod polynomial;
mod print;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod value;

pub use claim::{Binder, Case, Claim, Comparison, Formula, Limit, Relation};
pub use define::{Extent, TooLong};
pub use error::{SyntaxError, SyntaxErrors};
pub use file::{ClaimFile, Entry};
pub use function::{Derived, Function};
pub use notation::{Notation, Precedence};
pub use polynomial::{PolynomialError, parse_polynomial, parse_univariate};
pub use syntax::{Bound, Expr};
pub use token::memory_to_read;
pub use value::{Value, ValueError};
