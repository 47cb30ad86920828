//! Uncertified numerics and algebra, which only choose what the search tries.

mod approx;
mod functions;
pub mod middle;
mod polynomial;
mod primitive;
mod program;
mod roots;
mod sample;
mod simpler;

pub use approx::{Approx, FULL_DIGITS};
pub use middle::MAX_CUT_MAGNITUDE;
pub use polynomial::repeated_factor;
pub use primitive::primitive;
pub use program::Program;
pub use roots::{collect, roots};
pub use sample::{Coordinate, Point, Sampler};
pub use simpler::simpler_numbers;
