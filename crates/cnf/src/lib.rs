//! Formulas in conjunctive normal form: as read ([`Cnf`]) and in 3-CNF form ([`Formula`]).

mod assignment;
mod clauses;
pub mod dimacs;
mod formula;
pub mod generate;
mod hint;
mod literal;

pub use assignment::Assignment;
pub use clauses::Cnf;
pub use formula::{Changes, Clause, Formula};
pub use hint::{Hint, LemmaId, LemmaStep, Lemmas};
pub use literal::{Lit, Var};

/// The most variables that a file may declare.
pub const MAX_VARIABLES: usize = 50_000_000;
/// The most clauses that a file may hold, counting a clause of k > 3 literals as the 3k − 8 that
/// it is split into.
pub const MAX_CLAUSES: usize = 100_000_000;

/// At most how many clauses one of `width` literals becomes in 3-CNF form.
pub const fn clauses_after_splitting(width: usize) -> usize {
    1 + 3 * width.saturating_sub(3)
}
