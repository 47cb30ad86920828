//! Certified integrals.
