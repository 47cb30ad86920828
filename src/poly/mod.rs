//! Sparse exact polynomials and the Legendre basis.
