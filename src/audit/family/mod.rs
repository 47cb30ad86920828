//! The lemmas of Sections 2, 4 and 5 and Appendix B, decided for one member of the family.

mod inequality;
mod lemmas;
mod norm;

pub use lemmas::{PRINTED_THEOREM, claims, test_polynomials};
pub use norm::{NormAudit, PolynomialNorms};
