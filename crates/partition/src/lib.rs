//! The partition function of a formula.

pub mod anneal;
mod cubature;
mod field;
pub mod log_z;
pub mod mean;
mod method;
mod narrowing;
pub mod orthants;
pub mod reduction;
pub mod sample;
pub mod search;
#[cfg(test)]
mod tests;
mod tolerance;
mod variational;

pub use method::{Method, PartitionError, Shortfall};
pub use tolerance::{Tolerance, ToleranceError};
