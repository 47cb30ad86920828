//! The syntax and the value of expressions.
