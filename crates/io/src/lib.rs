//! Files and tables.

pub mod cleanup;
mod compression;
pub mod input;
pub mod output;
pub mod table;
