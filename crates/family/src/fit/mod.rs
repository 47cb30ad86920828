//! Estimating θ from data, by score matching or by maximum likelihood.
//!
//! One `pass` over the rows gives a `summary` of their moments, by the `plan` and the `kernel`. With
//! the options it makes a `problem`, which `score`, `exact` or `likelihood` solves. `estimate` adds
//! the standard errors, and the `coverage` of the data.

mod coverage;
mod diagnosis;
mod error;
mod estimate;
mod exact;
mod kernel;
mod likelihood;
mod options;
mod pass;
pub(crate) mod peaks;
mod plan;
mod problem;
mod score;
mod summary;
mod system;
#[cfg(test)]
mod tests;
mod unframe;

pub use coverage::{Coverage, Miss};
pub use error::{Degeneracy, FitError};
pub use estimate::{Fit, Validation, fit};
pub use options::{FitOptions, Method};

pub(crate) use coverage::Survey;
pub(crate) use likelihood::{Integrals, Point, maximise, maximise_by, statistical_goal};
pub(crate) use problem::{Extent, Problem};
pub(crate) use score::Solution;
pub(crate) use summary::Summary;
