//! Why another solver's proof could not be checked.

use orthant_numeric::budget::Limit;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("its proof is not accepted: {0}")]
    Invalid(String),
    #[error("checking its proof stopped at {0}")]
    Limit(#[from] Limit),
}
