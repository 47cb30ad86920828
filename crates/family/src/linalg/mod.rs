//! Dense linear algebra: certified for symmetric matrices, exact for small ones, and in plain
//! floats for estimates.

mod ball;
mod cholesky;
mod eigen;
mod exact;
mod float;
mod symmetric;
#[cfg(test)]
pub(crate) mod tests;
mod whitening;

pub use ball::BallMatrix;
pub(crate) use cholesky::{Cholesky, Factored};
pub(crate) use exact::{over_common_denominator, solve_exactly};
pub(crate) use float::{Matrix, add_gram, product, symmetric};
pub use symmetric::Symmetric;
pub(crate) use whitening::{Precision, Whitening};
