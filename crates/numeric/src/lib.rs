//! The arithmetic under orthant's searches: budgets, enclosures, polynomials and quadrature.

pub mod budget;
pub mod elimination;
pub mod number;
pub mod poly;
pub mod quadrature;
pub mod univariate;
