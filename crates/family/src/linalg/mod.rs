//! Dense linear algebra: certified for symmetric matrices, exact for small ones, and in plain
//! floats for estimates.

mod ball;
mod eigen;
mod exact;
mod float;
mod symmetric;
#[cfg(test)]
mod tests;
mod whitening;

pub use ball::BallMatrix;
pub(crate) use exact::{over_common_denominator, solve_exactly};
pub(crate) use float::{Factored, product};
pub use symmetric::Symmetric;
pub(crate) use whitening::Whitening;
