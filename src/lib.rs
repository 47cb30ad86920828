//! Certified checks of the paper "Provable benefits of score matching".
//!
//! Every number presented as certified is an exact rational or an enclosure of the true value.
//! Plain floats choose what to try; they affect cost, never truth.

pub mod audit;
#[doc(hidden)]
pub mod cli;
pub mod limits;
pub mod report;

pub use orthant_checker::{self as checker, certificate};
pub use orthant_claims as claim;
pub use orthant_cnf as cnf;
pub use orthant_expr as expr;
pub use orthant_family as family;
pub use orthant_io as io;
pub use orthant_numeric::{budget, number, poly, quadrature, univariate};
pub use orthant_partition::{self as partition, reduction};
pub use orthant_sat as sat;
