//! The value of one cell of a text table.

use smallvec::SmallVec;

use super::error::TableError;
use DecimalMark::{Comma, Point};
use orthant_numeric::number::{Rational, parse_rational};

/// What spreadsheets, R and pandas write for a value that is absent, in lower case.
const MISSING: [&str; 10] = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-", "."];
/// What separates thousands beside either decimal mark: apostrophes, and spaces of three widths.
const NEUTRAL_MARKS: [char; 5] = ['\'', '’', ' ', '\u{a0}', '\u{202f}'];
/// The characters of a bad cell that an error shows.
const SHOWN_CHARS: usize = 40;
const NAME_THE_MARK: &str =
    "say which is the table's decimal mark with --decimal point or --decimal comma";

/// A number that a cell is read into.
pub(super) trait Value: Clone + Default {
    /// The finite number that `text` writes with a decimal point.
    fn parse(text: &[u8]) -> Option<Self>;
}

impl Value for f64 {
    #[inline]
    fn parse(text: &[u8]) -> Option<Self> {
        // The sign is taken without a branch, since in data it is unpredictable.
        let minus = usize::from(*text.first()? == b'-');
        let size: f64 = fast_float2::parse(&text[minus..]).ok()?;
        let has_two_signs = (minus == 1) & (text[minus] < b'.');
        let value = f64::from_bits(size.to_bits() | (minus as u64) << 63);
        (size.is_finite() & !has_two_signs).then_some(value)
    }
}

impl Value for Rational {
    fn parse(text: &[u8]) -> Option<Self> {
        f64::parse(text).and_then(|_| parse_rational(str::from_utf8(text).ok()?).ok())
    }
}

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    fn symbol(self) -> char {
        if self == Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Self {
        if self == Point { Comma } else { Point }
    }

    /// The value of `cell` with this decimal mark, and with any thousands marks in their places.
    fn read<T: Value>(self, cell: &str) -> Option<T> {
        // Word processors and spreadsheets put in a typographic minus.
        let cell = cell.replace('\u{2212}', "-");
        let (whole, fraction) = cell.split_at(cell.find(self.symbol()).unwrap_or(cell.len()));
        let separates = |c| c == self.other().symbol() || NEUTRAL_MARKS.contains(&c);
        let groups: Vec<_> = whole.trim_start_matches(['-', '+']).split(separates).collect();
        let is_grouped_well = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
            && groups[1..].iter().all(|group| group.len() == 3);
        // A comma at the end is punctuation.
        if (groups.len() > 1 && !is_grouped_well) || fraction == "," {
            return None;
        }
        T::parse(
            (whole.replace(separates, "") + &fraction.replacen(self.symbol(), ".", 1)).as_bytes(),
        )
    }

    /// Whether `cell` is a finite number with this mark.
    pub(super) fn accepts(self, cell: &str) -> bool {
        self.read::<f64>(cell).is_some()
    }
}

/// A column's decimal mark and how it is known, which decides what becomes of a cell like `1.296`.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    /// The user named it. The other mark separates thousands.
    Stated(DecimalMark),
    /// The first rows show it. A cell is not read if the other mark may be its decimal mark.
    Seen(DecimalMark),
    /// The first rows are all like `1.296`, and are taken for fractions. A later cell like `953` or
    /// `1.296.000` shows that they may not be.
    Presumed(DecimalMark),
    /// The first rows are whole numbers. No cell with two readings is read.
    Unseen,
}

impl Notation {
    #[inline]
    pub fn read<T: Value>(self, cell: &[u8]) -> Result<T, TableError> {
        let plain = match self {
            Self::Presumed(mark) if !cell.contains(&(mark.symbol() as u8)) => None,
            Self::Stated(Point) | Self::Seen(Point) | Self::Presumed(Point) => T::parse(cell),
            _ if cell.contains(&b'.') || cell.ends_with(b",") => None,
            Self::Unseen => T::parse(cell),
            _ => T::parse(
                &cell
                    .iter()
                    .map(|&c| if c == b',' { b'.' } else { c })
                    .collect::<SmallVec<[u8; 32]>>(),
            ),
        };
        plain.map_or_else(|| self.read_unusual(String::from_utf8_lossy(cell).trim()), Ok)
    }

    #[cold]
    fn read_unusual<T: Value>(self, cell: &str) -> Result<T, TableError> {
        let (mark, is_doubtful) = match self {
            Self::Stated(mark) => (mark, false),
            Self::Seen(mark) => (mark, cell.contains(mark.other().symbol())),
            Self::Presumed(_) if !cell.contains(['.', ',']) && is_number(cell) => {
                return Err(TableError::Ambiguous(format!(
                    "{cell:?} has no mark, so those above it may separate thousands; {NAME_THE_MARK}"
                )));
            }
            Self::Presumed(mark) => {
                (mark, cell.contains(mark.other().symbol()) || !mark.accepts(cell))
            }
            Self::Unseen => (Point, cell.contains(['.', ','])),
        };
        // This is no reason to drop a row, since all the large values might go with it.
        if is_doubtful && mark.other().accepts(cell) {
            return Err(two_readings(cell));
        }
        mark.read(cell).ok_or_else(|| match absent_value(cell) {
            Some(value) => TableError::not_finite(value),
            None => TableError::BadRow(format!(
                "{:?} is not a number (see --columns and --header)",
                cell.chars().take(SHOWN_CHARS).collect::<String>()
            )),
        })
    }
}

pub(super) fn two_readings(cell: &str) -> TableError {
    TableError::Ambiguous(format!(
        "the mark in {cell:?} may be a decimal mark or separate thousands; {NAME_THE_MARK}"
    ))
}

/// NaN for a sign of a missing value, or an infinity.
fn absent_value(cell: &str) -> Option<f64> {
    let is_missing = MISSING.contains(&cell.to_lowercase().as_str());
    is_missing.then_some(f64::NAN).or(cell.parse().ok()).filter(|value| !value.is_finite())
}

/// Whether `cell` is a finite number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    f64::parse(cell.as_bytes()).is_some() || Comma.accepts(cell) || Point.accepts(cell)
}

/// Whether `cell` is words, and not a number or a sign of a missing or infinite one.
pub(super) fn is_text(cell: &str) -> bool {
    !is_number(cell) && absent_value(cell).is_none()
}
