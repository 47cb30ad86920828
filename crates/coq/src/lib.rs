//! Turns the certificates of claims into scripts for Coq.
