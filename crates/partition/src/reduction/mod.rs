//! The paper's reduction: a formula's polynomial F_C = αH + βG, and the constants α and β.

mod blocks;
mod builder;
mod expansion;
mod norms;
mod overrides;
mod parameters;
mod saved;

pub use blocks::Stencil;
pub use expansion::Expansion;
pub use expansion::Part;
pub use overrides::{Chosen, Overrides, ParameterError, SizeExpression};
pub use parameters::{Hypotheses, Parameters};
pub use saved::{POLYNOMIAL_FORMAT, SavedPolynomial};

/// The degree d of the family that Lemma A.2 puts F_C in.
pub const FAMILY_DEGREE: u32 = 7;
