//! The paper's comparison of the two estimators, as experiments on draws from a known θ.

mod sizes;
mod sweep;
mod trial;

pub use sizes::{Design, Efficiency, Size};
pub use sweep::{Cost, Dimension, Sweep, SweepDesign};
pub use trial::ScaledError;
