//! The partition function of a formula.

pub mod anneal;
pub mod cubature;
pub mod log_z;
pub mod mean;
pub mod orthants;
pub mod sample;
pub mod search;
pub mod variational;
