//! The paper's statements, checked on a formula or a θ.

pub mod algebra;
pub mod check;
pub mod family;
pub mod ledger;
mod lemmas;
mod sharp;
pub mod solve;
pub mod tighten;
pub mod verify;

mod verdict;

pub use lemmas::Lemma;
pub use verdict::{Claim, Verdict};
