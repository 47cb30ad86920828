//! Replays certificates, on arithmetic of its own.

pub mod claim;
pub mod norm;
pub mod orthants;
