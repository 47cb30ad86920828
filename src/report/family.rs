//! What the reports on the family share.

use std::fmt;

use serde_json::{Map, Value};

use crate::audit::Claim;
use orthant_numeric::number::{Enclosure, Interval};
use orthant_numeric::poly::{Monomial, Polynomial};

/// A float with about `digits` significant digits.
pub(super) fn significant(value: f64, digits: usize) -> String {
    match value.abs().log10().floor() {
        _ if value == 0.0 => "0".into(),
        size @ -4.0..6.0 => format!("{value:.*}", (digits as f64 - 1.0 - size).max(0.0) as usize),
        _ => format!("{value:.*e}", digits - 1),
    }
}

/// An interval in the form that prints.
pub(super) fn printable(value: Interval) -> Enclosure {
    Enclosure::from_interval(value, 53)
}

/// A polynomial, or its length if it would not fit a line or two.
pub(super) fn abridged(polynomial: &Polynomial) -> String {
    let text = polynomial.to_string();
    if text.len() <= 200 { text } else { format!("a polynomial of {} terms", polynomial.len()) }
}

/// An object from each monomial to its value.
pub(super) fn by_monomial(
    monomials: &[Monomial],
    values: impl IntoIterator<Item: Into<Value>>,
) -> Value {
    let names = monomials.iter().map(ToString::to_string);
    names.zip(values.into_iter().map(Into::into)).collect::<Map<_, _>>().into()
}

/// A line for each claim: its verdict, and the factor by which it holds.
pub(super) fn write_claims(f: &mut fmt::Formatter, claims: &[Claim]) -> fmt::Result {
    writeln!(f, "\n{:15}{:11}log10 slack", "claim", "verdict")?;
    for claim in claims {
        let slack = claim.log10_slack.as_ref().map(|slack| slack.decimals_with(4).lo);
        let slack = slack.unwrap_or_default();
        let detail = claim.detail.as_deref().unwrap_or("");
        let line = format!("{:15}{:11}{slack:13}{detail}", claim.id, claim.verdict);
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}
