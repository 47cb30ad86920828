//! What to check, and with what.

use orthant_numeric::number::Rational;
use orthant_numeric::poly::Polynomial;
use orthant_partition::reduction::{Chosen, Reduction};
use orthant_sat::Solver;

/// The width that log Z is narrowed toward unless the user asks for another.
pub fn default_tolerance() -> Rational {
    Rational::from_signeds(1, 20)
}

/// What to check, and with what.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// The user's own α and β.
    pub chosen: Chosen,
    /// The literal factor, the well and the base.
    pub reduction: Reduction,
    /// The width to narrow log Z toward, for a bounded amount of work. `None` does no such work.
    pub tolerance: Option<Rational>,
    /// The solver to compare with.
    pub solver: Option<Solver>,
    /// A polynomial made elsewhere, to audit in place of F_C.
    pub polynomial: Option<&'a Polynomial>,
    /// Whether to keep the solver's refutation.
    pub keep_proof: bool,
    /// Whether to make a certificate.
    pub certify: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            chosen: Chosen::default(),
            reduction: Reduction::paper(),
            tolerance: Some(default_tolerance()),
            solver: Some(Solver::Guided),
            polynomial: None,
            keep_proof: false,
            certify: false,
        }
    }
}
