//! Whole numbers in options.

use orthant_numeric::number::{Rational, parse_rational};

/// Reads a count, which may be written as `1e6`.
pub fn whole<T: for<'a> TryFrom<&'a Rational>>(text: &str) -> anyhow::Result<T> {
    let number = parse_rational(text)?;
    let is_whole = number >= 0 && *number.denominator_ref() == 1u32;
    anyhow::ensure!(is_whole, "expected a whole number such as 250 or 1e6");
    T::try_from(&number).map_err(|_| anyhow::anyhow!("the number is too large"))
}
