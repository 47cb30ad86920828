//! The lemmas of Sections 2, 4 and 5 and Appendix B, decided for one member of the family.

mod inequality;
mod norm;

pub use norm::{NormAudit, PolynomialNorms};
