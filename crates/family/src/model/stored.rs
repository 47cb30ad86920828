//! A model as JSON. These are the fields that it shares with the output of `orthant fit`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::basis::{Basis, MOST_FITTED_STATISTICS};
use crate::exponent::Exponent;
use crate::frame::Frame;
use crate::member::Family;
use orthant_numeric::poly::Monomial;

/// The version of a fitted model's JSON.
pub const FIT_FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    n: usize,
    degree: u32,
    columns: Option<Vec<String>>,
    transform: Option<Frame>,
    theta: BTreeMap<String, f64>,
    /// The same density about the data's centre, where `theta` has too few digits to determine it.
    #[serde(skip_serializing_if = "Option::is_none")]
    centred: Option<Box<Stored>>,
}

impl Stored {
    pub fn new(exponent: &Exponent, frame: Frame, columns: Vec<String>) -> Self {
        let basis = exponent.basis();
        let names = basis.statistics().iter().map(Monomial::to_string);
        Self {
            version: FIT_FORMAT,
            n: basis.family.vars(),
            degree: basis.family.degree(),
            columns: Some(columns),
            transform: Some(frame),
            theta: names.zip(exponent.theta().iter().copied()).collect(),
            centred: None,
        }
    }

    /// The parts of a model, if they fit together.
    pub fn validate(self) -> Result<(Exponent, Frame, Vec<String>), String> {
        if self.version > FIT_FORMAT {
            return Err(format!("format version {} needs a later release", self.version));
        } else if let Some(centred) = self.centred {
            return centred.validate();
        }
        let family = Family::new(self.n, self.degree);
        let basis = family.and_then(|family| Basis::new(family, MOST_FITTED_STATISTICS));
        let basis = Arc::new(basis.map_err(|error| error.to_string())?);
        let mut theta = vec![0.0; basis.statistics().len()];
        for (name, value) in self.theta {
            let find = |monomial: Monomial| basis.statistics().binary_search(&monomial).ok();
            let index = name.parse().ok().and_then(find);
            theta[index.ok_or_else(|| {
                format!("{name:?} is outside the family with {}", basis.family)
            })?] += value;
        }
        let exponent = Exponent::new(&basis, theta).ok_or("`theta` is not finite")?;
        let frame = self.transform.unwrap_or_else(|| Frame::identity(self.n));
        let columns = self.columns.unwrap_or_else(|| (1..=self.n).map(|k| k.to_string()).collect());
        if !frame.is_valid_for(self.n) || columns.len() != self.n {
            return Err("each variable needs a column, a finite centre and a positive scale".into());
        }
        Ok((exponent, frame, columns))
    }
}
