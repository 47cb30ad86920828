//! The exponential family of polynomials: its Fisher matrix, its estimators, and the constant that
//! ties a polynomial's coefficients to its size.

mod basis;
mod fit;
mod member;
mod norm;
mod parse;

pub use fit::{Degeneracy, Fit, FitError, FitOptions, Frame, Method, fit};
pub use member::{Family, FamilyError, Member};
pub use norm::{NormError, Orbit, SharpConstant, printed_constant};
pub use parse::{PolynomialError, parse_polynomial};
