//! Certified integrals of exp(polynomial).
//!
//! [`integrate`] works on a line, at any precision, and [`Well`] applies it to a weight on t ≥ 0.
//! [`Density`] integrates and samples in many variables, when few of them interact at a time.

mod cell;
mod cubature;
mod line;
mod well;

pub use cubature::{Cubature, CubatureError, Density, Factor, GridSampler};
pub use line::{Integral, IntegralError, LineSampler, integrate};
pub use well::Well;
