//! The certificate format: data only.

pub mod claim;
pub mod norm;
pub mod orthants;
