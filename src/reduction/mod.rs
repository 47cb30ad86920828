//! The paper's reduction: a formula's polynomial F_C = αH + βG, and the constants α and β.

mod overrides;
mod parameters;

pub use overrides::{Chosen, Overrides, ParameterError, SizeExpression};
pub use parameters::{Hypotheses, Parameters};
