//! Certified eigenvalues.
