//! Uncertified numerics and algebra, which only choose what the search tries.

mod approx;
mod polynomial;
mod primitive;
mod program;
mod roots;
mod sample;

pub use approx::Approx;
pub use polynomial::repeated_factor;
pub use primitive::primitive;
pub use program::Program;
pub use roots::{collect, roots};
pub use sample::{Coordinate, Point, Sampler};
