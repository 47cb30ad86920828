//! How narrow an enclosure has to be.

use std::fmt;
use std::str::FromStr;

use malachite::base::num::arithmetic::traits::FloorLogBase2;

use orthant_numeric::number::{Enclosure, NumberError, Rational, parse_rational};

/// The widest that an enclosure may be, as printed. It is read from `0.05`, `1e-8`, `1/3` or `inf`.
///
/// ```
/// use orthant_numeric::number::Enclosure;
/// use orthant_partition::Tolerance;
/// let tolerance: Tolerance = "1e-8".parse()?;
/// assert!(tolerance.is_met_by(&Enclosure::pi(64)) && !tolerance.is_met_by(&Enclosure::pi(16)));
/// # Ok::<(), orthant_partition::ToleranceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tolerance(Option<Rational>);

/// Why a text is not a [`Tolerance`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToleranceError {
    /// It is not a number.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// No enclosure would meet it.
    #[error("the tolerance must be positive")]
    NotPositive,
}

impl Tolerance {
    /// Met by every enclosure.
    pub const ANY: Self = Self(None);

    /// At most `width`.
    ///
    /// # Panics
    /// If that is not positive.
    pub fn new(width: Rational) -> Self {
        assert!(width > 0, "a tolerance is positive");
        Self(Some(width))
    }

    /// The width, unless it is infinite.
    pub fn width(&self) -> Option<&Rational> {
        self.0.as_ref()
    }

    /// Whether the printed ends are close enough.
    pub fn is_met_by(&self, enclosure: &Enclosure) -> bool {
        self.width().is_none_or(|width| enclosure.is_within(width))
    }

    /// The positive fraction `parts`/`whole` of this tolerance.
    pub fn share(&self, parts: u32, whole: u32) -> Self {
        Self(self.width().map(|width| width * Rational::from_unsigneds(parts, whole)))
    }

    /// The least b ≥ 0 for which 2⁻ᵇ is within the width.
    pub fn bits(&self) -> u32 {
        self.width().map_or(0, |width| (-width.floor_log_base_2()).max(0) as u32)
    }
}

impl FromStr for Tolerance {
    type Err = ToleranceError;

    fn from_str(text: &str) -> Result<Self, ToleranceError> {
        if ["inf", "infinity"].iter().any(|name| text.trim().eq_ignore_ascii_case(name)) {
            return Ok(Self::ANY);
        }
        let width = parse_rational(text)?;
        if width > 0 { Ok(Self::new(width)) } else { Err(ToleranceError::NotPositive) }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.width() {
            Some(width) => width.fmt(f),
            None => f.write_str("inf"),
        }
    }
}
