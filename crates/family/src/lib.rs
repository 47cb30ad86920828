//! The exponential family of polynomials: its Fisher matrix, its estimators, and the constant that
//! ties a polynomial's coefficients to its size.

mod basis;
mod efficiency;
mod fisher;
mod fit;
mod linalg;
mod member;
mod moments;
mod norm;
mod parse;

pub use efficiency::{Design, Efficiency, ScaledError, Size};
pub use fisher::{Fisher, FisherError, Smoothness, Spectrum};
pub use fit::{Degeneracy, Fit, FitError, FitOptions, Frame, Method, fit};
pub use member::{Family, FamilyError, Member};
pub use moments::Moments;
pub use norm::{NormError, Orbit, SharpConstant, printed_constant};
pub use parse::{PolynomialError, parse_polynomial};
