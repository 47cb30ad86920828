//! Certified integrals of exp(polynomial).
//!
//! [`integrate`] works on a line, at any precision, and [`Well`] applies it to the paper's double well.

mod cell;
mod line;
mod well;

pub use line::{Integral, IntegralError, Panel, Rule, integrate};
pub use well::Well;
