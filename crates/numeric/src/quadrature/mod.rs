//! Certified integrals of exp(polynomial).
//!
//! [`integrate`] works on a line, at any precision, and [`Well`] applies it to the paper's double well.
//! [`Density`] integrates and samples in many variables, when few of them interact at a time.

mod cell;
mod cubature;
mod line;
mod well;

pub use cubature::Factor;
pub use cubature::{Cubature, CubatureError, Density, GridSampler};
pub use line::LineSampler;
pub use line::{Integral, IntegralError, integrate};
pub use well::Well;
