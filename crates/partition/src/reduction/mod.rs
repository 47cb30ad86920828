//! The reduction: its three polynomials, a formula's polynomial F_C = αH + βG, and the constants α and β.

mod blocks;
mod builder;
mod compact;
mod definition;
mod expansion;
mod floor;
mod norms;
mod overrides;
mod parameters;
mod saved;
mod setting;

pub use blocks::Stencil;
pub use compact::{Compact, Part};
pub use definition::{Reduction, ReductionError};
pub use expansion::Expansion;
pub(crate) use floor::Floor;
pub use overrides::{Chosen, Overrides, ParameterError, SizeExpression};
pub use parameters::{Hypotheses, Parameters};
pub use saved::{POLYNOMIAL_FORMAT, SavedPolynomial};
pub use setting::Setting;

/// The degree d of the family that Lemma A.2 puts F_C in.
pub const FAMILY_DEGREE: u32 = 7;
