//! What the user may say about a table.

use super::cell::DecimalMark;

/// How to read a table. Whatever is `None` is worked out from the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names, numbers from 1 or ranges such as `2-4`. Empty means every column of data.
    pub columns: Vec<String>,
    /// Skip rows with a missing, infinite or non-numeric cell, which are otherwise errors.
    pub drop_bad_rows: bool,
    /// The byte between cells. A space stands for any run of spaces.
    pub separator: Option<u8>,
    /// The decimal mark. The other mark then separates thousands.
    pub decimal: Option<DecimalMark>,
    /// Whether a row of names comes before the data.
    pub header: Option<bool>,
    /// The name of the array to read from an `.npz` file.
    pub array: Option<String>,
}
