//! SAT solvers, with checked answers.
