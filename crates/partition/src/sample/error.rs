//! The ways in which sampling fails.

use orthant_numeric::budget::Limit;
use orthant_numeric::quadrature::CubatureError;

/// Why there are no draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SampleError {
    /// Cubature was asked for, or is the only method.
    #[error(transparent)]
    Cubature(#[from] CubatureError),
    /// The envelopes of the orthants are far above the density.
    #[error("the wells are too wide to draw by orthants")]
    WideWells,
    /// Neither method applies.
    #[error(
        "the wells are too wide to draw by orthants, and too many variables interact for cubature"
    )]
    OutOfReach,
    /// The test of a point is in `f64`.
    #[error("drawing by orthants needs α below 1e150, and β below 1e250 if a clause is violated")]
    OutOfRange,
    /// Orthants were asked for, and the density is not a formula's.
    #[error("drawing by orthants needs a formula")]
    NoOrthants,
    /// The search has not listed the heaviest orthants.
    #[error("{0} ended the search before the orthants not yet found were shown to be light")]
    Unlisted(#[from] Limit),
    /// The drawing itself ran out of time or memory.
    #[error("the draws were stopped by {0}")]
    Stopped(Limit),
}
