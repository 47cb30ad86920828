//! Reads the JSON that `orthant poly` writes.

use std::io::{self, BufReader};
use std::path::Path;

use serde::Deserialize;

use orthant_io::input;
use orthant_numeric::poly::Polynomial;

/// The version of the format that this release writes. It reads all up to this one.
pub const POLYNOMIAL_FORMAT: u32 = 1;

/// F_C or θ, from a file. Other fields, such as the number of terms, are passed over.
#[derive(Clone, Debug, Deserialize)]
pub struct SavedPolynomial {
    #[serde(default)]
    format: u32,
    /// The number of variables, if the file gives it.
    pub n: Option<usize>,
    /// The α that it claims, as written.
    pub alpha: Option<serde_json::Value>,
    /// The β that it claims, as written.
    pub beta: Option<serde_json::Value>,
    /// The terms of F_C.
    pub coefficients: Option<Polynomial>,
    /// The terms of ⟨θ, T(x)⟩.
    pub theta: Option<Polynomial>,
}

impl SavedPolynomial {
    /// Reads a file, which may be compressed.
    pub fn read(path: &Path) -> io::Result<Self> {
        let saved: Self = serde_json::from_reader(BufReader::new(input::open_text(path)?))?;
        if saved.format > POLYNOMIAL_FORMAT {
            return Err(io::Error::other(format!("format {} needs a later release", saved.format)));
        }
        Ok(saved)
    }

    /// ⟨θ, T(x)⟩: as given, or else −F_C without its constant.
    pub fn into_theta(self) -> Option<Polynomial> {
        let constant = |f: &Polynomial| Polynomial::constant(f.coefficient(&Default::default()));
        self.theta.or_else(|| self.coefficients.map(|f| constant(&f) - f))
    }
}
