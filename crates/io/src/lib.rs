//! Files and tables.

pub mod input;
pub mod output;
pub mod table;
