//! Decimal text: exact on the way in, rounded outward on the way out.

use std::f64::consts::LOG10_2;
use std::fmt;

use malachite::base::num::arithmetic::traits::{DivRound, Pow};
use malachite::base::num::conversion::traits::{ExactFrom, RoundingFrom};
use malachite::base::rounding_modes::RoundingMode::Floor;
use serde::{Deserialize, Serialize};

use super::{Enclosure, Float, Integer, Natural, Rational};

const LARGEST_EXPONENT: u64 = 100_000;
/// Up to this power of ten, exact division is faster than an enclosure.
const LARGEST_EXACT_POWER: u64 = 1000;

/// Why a text is not an exact number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It has another form.
    #[error("`{0}` is not a number such as 42, 0.1, 1e7 or 1/3")]
    Malformed(String),
    /// Its power of ten is past the limit.
    #[error("the exponent of `{0}` is beyond the limit of ±{LARGEST_EXPONENT}")]
    TooLarge(String),
    /// It is a fraction over zero.
    #[error("`{0}` divides by zero")]
    DivisionByZero(String),
}

/// Reads `42`, `-0.1`, `1e7` or `1/3` exactly.
pub fn parse_rational(text: &str) -> Result<Rational, NumberError> {
    let decimal = |part: &str| {
        let malformed = || NumberError::Malformed(text.into());
        let part = part.trim();
        let unsigned = part.strip_prefix(['+', '-']).unwrap_or(part);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let digits: Natural = digits.parse().map_err(|()| malformed())?;
        let exponent: i64 = exponent.parse().map_err(|_| malformed())?;
        if exponent.unsigned_abs() > LARGEST_EXPONENT {
            return Err(NumberError::TooLarge(text.into()));
        }
        let value =
            Rational::from(digits) * Rational::from(10).pow(exponent - fraction.len() as i64);
        Ok(if part.starts_with('-') { -value } else { value })
    };
    let Some((numerator, denominator)) = text.split_once('/') else { return decimal(text) };
    let (numerator, denominator) = (decimal(numerator)?, decimal(denominator)?);
    if denominator == 0 {
        return Err(NumberError::DivisionByZero(text.into()));
    }
    Ok(numerator / denominator)
}

/// The ends of an enclosure as decimal strings, rounded outward. An infinite end is `inf` or `-inf`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decimals {
    /// At most the true value.
    pub lo: String,
    /// At least the true value.
    pub hi: String,
}

impl Decimals {
    /// The exact ends, if both are finite.
    pub fn ends(&self) -> Option<(Rational, Rational)> {
        parse_rational(&self.lo).ok().zip(parse_rational(&self.hi).ok())
    }
}

impl fmt::Display for Decimals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("[{}, {}]", self.lo, self.hi))
    }
}

impl Enclosure {
    /// The ends with `digits` significant digits each.
    pub fn decimals_with(&self, digits: u64) -> Decimals {
        let (negative, mantissa) = round_down(self.lo(), digits);
        let lo = if negative { format!("-{mantissa}") } else { mantissa };
        let (negative, mantissa) = round_down(&-self.hi(), digits);
        let hi = if negative || mantissa == "0" { mantissa } else { format!("-{mantissa}") };
        Decimals { lo, hi }
    }

    /// The ends as JSON has them: with all the digits that mean something, and at least 15.
    pub fn decimals(&self) -> Decimals {
        self.decimals_with(self.telling_digits().max(15))
    }

    /// Whether the printed ends, in JSON and in text, are at most `tolerance` apart.
    pub fn is_within(&self, tolerance: &Rational) -> bool {
        self.width() <= *tolerance
            && self.short_decimals().ends().is_some_and(|(lo, hi)| hi - lo <= *tolerance)
    }

    fn short_decimals(&self) -> Decimals {
        self.decimals_with(self.telling_digits().max(6))
    }

    /// The digits that the ends share, and three more.
    fn telling_digits(&self) -> u64 {
        let size = self.abs().hi().get_exponent();
        let shared_bits = match size.zip(self.width().get_exponent()) {
            Some((size, width)) => (i64::from(size) - i64::from(width)) as f64,
            None if self.is_finite() => self.precision() as f64,
            None => 0.0,
        };
        (shared_bits * LOG10_2).ceil() as u64 + 3
    }
}

/// The sign and the digits of a decimal that is at most `x`.
fn round_down(x: &Float, digits: u64) -> (bool, String) {
    let Some(exponent) = x.get_exponent() else {
        return (*x < 0, if x.is_zero() { "0" } else { "inf" }.into());
    };
    let mut power = ((f64::from(exponent) - 1.0) * LOG10_2).floor() as i64 + 1 - digits as i64;
    let mut mantissa = floor_over_power_of_ten(x, power, digits);
    if *mantissa.unsigned_abs_ref() >= Natural::from(10u32).pow(digits) {
        mantissa = mantissa.div_round(Integer::from(10), Floor).0;
        power += 1;
    }
    (mantissa < 0, place_point(&mantissa.unsigned_abs_ref().to_string(), power))
}

/// An integer of about `digits` digits that is at most x/10^`power`.
fn floor_over_power_of_ten(x: &Float, power: i64, digits: u64) -> Integer {
    if power.unsigned_abs() <= LARGEST_EXACT_POWER {
        let (numerator, denominator) = Rational::exact_from(x).into_numerator_and_denominator();
        let ten_to = |power: i64| Natural::from(10u32).pow(power.max(0) as u64);
        let numerator = Integer::from_sign_and_abs(*x > 0, numerator * ten_to(-power));
        return numerator.div_round(Integer::from(denominator * ten_to(power)), Floor).0;
    }
    let bits = 4 * digits + 128;
    let mut scaled = Enclosure::new(x.clone(), x.clone(), bits);
    // In two halves, since the whole power of ten may be out of range.
    for half in [power / 2, power - power / 2] {
        let factor = Enclosure::exact(10, bits).pow(half.unsigned_abs());
        scaled = if half < 0 { scaled * factor } else { scaled / factor };
    }
    Integer::rounding_from(scaled.lo(), Floor).0
}

/// Spells `digits`·10^`power`.
fn place_point(digits: &str, power: i64) -> String {
    let leading = digits.len() as i64 + power;
    let plain_up_to = digits.len().max(15) as i64;
    let digits = digits.trim_end_matches('0');
    let split = |at: usize| match digits.split_at_checked(at) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<at$}"),
    };
    match leading {
        _ if digits.is_empty() => "0".into(),
        -4..=0 => format!("0.{}{digits}", "0".repeat(-leading as usize)),
        1.. if leading <= plain_up_to => split(leading as usize),
        _ => format!("{}e{}", split(1), leading - 1),
    }
}

impl Serialize for Enclosure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.decimals().serialize(serializer)
    }
}

/// `[lo, hi]`. A precision, as in `{:.8}`, is the number of significant digits.
impl fmt::Display for Enclosure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ends = match f.precision() {
            Some(digits) => self.decimals_with(digits.max(1) as u64),
            None => self.short_decimals(),
        };
        write!(f, "{:width$}", ends, width = f.width().unwrap_or(0))
    }
}
