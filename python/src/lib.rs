//! `orthant._native`: the library's calls, as the Python package needs them.
//!
//! Exact numbers arrive as text, and results leave as the JSON and the text that the command prints.
//! The signatures are repeated in `orthant/_native.pyi`.

mod calls;
mod error;
mod formula;
mod model;
mod run;
mod target;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::calls::{best, check, main, prove, verify};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::target::Target;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
