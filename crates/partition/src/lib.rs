//! The partition function of a formula.

pub mod anneal;
mod cubature;
mod field;
mod likely;
pub mod log_z;
pub mod mean;
mod method;
#[cfg(test)]
mod naive;
mod narrowing;
pub mod orthants;
pub mod reduction;
pub mod sample;
pub mod search;
mod strategy;
mod target;
#[cfg(test)]
mod tests;
mod tolerance;
mod variational;
mod wells;

pub use likely::Likely;
pub use method::{Method, PartitionError, Shortfall};
pub use target::{EnergyError, FoundMoments, Source, Target};
pub use tolerance::{Tolerance, ToleranceError};
