//! Sparse polynomials with exact coefficients, and the Legendre basis.

mod json;
mod legendre;
mod monomial;
mod polynomial;
#[cfg(test)]
mod tests;

pub use legendre::BYTES_PER_TERM;
pub use legendre::legendre;
pub use monomial::{Monomial, MonomialError};
pub use polynomial::Polynomial;
pub use polynomial::write_sum;
