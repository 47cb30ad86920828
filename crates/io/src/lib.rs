//! Files, tables and other programs.

pub mod cleanup;
mod compression;
pub mod input;
pub mod output;
pub mod process;
pub mod table;
