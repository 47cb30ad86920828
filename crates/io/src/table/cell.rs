//! The value of one cell of a text table.

use super::error::Flaw;
use orthant_numeric::number::{Rational, parse_rational};

/// What spreadsheets, R and pandas write for a value that is absent, in lower case.
const MISSING: [&str; 10] = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-", "."];

/// A number that a cell is read into.
pub(super) trait Cell: Clone + Default + Send + Sync {
    /// The finite decimal number that `text` starts with, and its length.
    fn parse_prefix(text: &[u8]) -> Option<(Self, usize)>;
}

impl Cell for f64 {
    #[inline]
    fn parse_prefix(text: &[u8]) -> Option<(Self, usize)> {
        // The sign is taken without a branch, since in data it is unpredictable.
        let minus = usize::from(*text.first()? == b'-');
        let (size, length) = fast_float2::parse_partial::<f64, _>(&text[minus..]).ok()?;
        let has_two_signs = (minus == 1) & (text[minus] < b'.');
        let value = f64::from_bits(size.to_bits() | (minus as u64) << 63);
        (size.is_finite() & !has_two_signs).then_some((value, minus + length))
    }
}

impl Cell for Rational {
    fn parse_prefix(text: &[u8]) -> Option<(Self, usize)> {
        let (_, length) = f64::parse_prefix(text)?;
        Some((parse_rational(str::from_utf8(&text[..length]).ok()?).ok()?, length))
    }
}

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1.5`
    Point,
    /// `1,5`
    Comma,
}

impl DecimalMark {
    /// Reads a whole cell. `scratch` saves an allocation.
    pub(super) fn read<T: Cell>(self, cell: &[u8], scratch: &mut Vec<u8>) -> Result<T, Flaw> {
        let cell = cell.trim_ascii();
        if let Some(value) = self.read_ascii(cell, scratch) {
            return Ok(value);
        }
        // Word processors and spreadsheets put in no-break spaces and a typographic minus.
        let tidy = String::from_utf8_lossy(cell).trim().replace('\u{2212}', "-");
        self.read_ascii(tidy.as_bytes(), scratch).ok_or_else(|| match tidy.parse::<f64>() {
            Ok(value) if !value.is_finite() => Flaw::of_float(value),
            _ if MISSING.contains(&tidy.to_lowercase().as_str()) => Flaw::Missing,
            _ => Flaw::Text(tidy.chars().take(40).collect()),
        })
    }

    fn read_ascii<T: Cell>(self, cell: &[u8], scratch: &mut Vec<u8>) -> Option<T> {
        let text = match self {
            Self::Point => cell,
            Self::Comma if cell.ends_with(b",") => return None,
            Self::Comma => {
                scratch.clear();
                scratch.extend(cell.iter().copied().map(swap_marks));
                scratch
            }
        };
        T::parse_prefix(text).filter(|(_, length)| *length == text.len()).map(|(value, _)| value)
    }

    /// Whether `cell` is a finite number when written with this mark.
    pub(super) fn accepts(self, cell: &str) -> bool {
        self.read::<f64>(cell.as_bytes(), &mut Vec::new()).is_ok()
    }
}

/// Turns a decimal comma into a point. A point becomes a comma, which no number has: it may
/// separate thousands.
#[inline]
pub(super) fn swap_marks(byte: u8) -> u8 {
    match byte {
        b',' => b'.',
        b'.' => b',',
        other => other,
    }
}

/// Whether `cell` is a finite number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.accepts(cell) || DecimalMark::Comma.accepts(cell)
}

/// Whether `cell` is words, and not a number or a sign of a missing or infinite one.
pub(super) fn is_text(cell: &str) -> bool {
    let read = DecimalMark::Point.read::<f64>(cell.as_bytes(), &mut Vec::new());
    matches!(read, Err(Flaw::Text(_))) && !is_number(cell)
}

/// Whether a line that starts with this cell is a comment. `#N/A` and `#12` are not.
pub(super) fn starts_comment(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii_start(), [b'#'] | [b'#', b' ' | b'#', ..])
}
