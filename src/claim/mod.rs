//! Claims and the prover.
