//! Certified checks of the paper "Provable benefits of score matching".
//!
//! Every number presented as certified is an exact rational or an enclosure of the true value.
//! Plain floats choose what to try; they affect cost, never truth.

#![forbid(unsafe_code)]

pub mod audit;
pub mod budget;
pub mod certificate;
pub mod checker;
pub mod claim;
#[doc(hidden)]
pub mod cli;
pub mod cnf;
pub mod expr;
pub mod family;
pub mod io;
pub mod linalg;
pub mod number;
pub mod partition;
pub mod poly;
pub mod quadrature;
pub mod reduction;
pub mod report;
pub mod sat;
