//! The polynomial exponential family.
