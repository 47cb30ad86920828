//! The polynomial F_C and its parameters.
