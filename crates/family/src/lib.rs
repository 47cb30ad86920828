//! The exponential family of polynomials: its Fisher matrix, its estimators, and the constant that
//! ties a polynomial's coefficients to its size.

mod basis;
mod efficiency;
mod exponent;
mod fisher;
mod fit;
mod frame;
mod linalg;
mod member;
mod model;
mod moments;
mod norm;
mod rows;
mod tune;

pub use efficiency::{Cost, Design, Dimension, Efficiency, ScaledError, Size, Sweep, SweepDesign};
pub use fisher::{Fisher, FisherError, Smoothness, Spectrum};
pub use fit::{Coverage, Degeneracy, Fit, FitError, FitOptions, Method, Miss, Validation, fit};
pub use frame::Frame;
pub use member::{Family, FamilyError, Member};
pub use model::{FIT_FORMAT, Model, ModelError};
pub use moments::Moments;
pub use norm::{NormError, Orbit, SharpConstant, printed_constant};
pub use orthant_expr::{PolynomialError, parse_polynomial};
pub use rows::some_rows;
pub use tune::Tuning;
