//! Strict reading and outward printing of numbers.
//!
//! A number is `-?D`, `-?D/D`, `-?D(.D)?(e[+-]?D)?` or `-?Dp[+-]?D` (times a power of two), where `D`
//! is a run of ASCII digits.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::dyadic::Round;
use super::{Dyadic, Fault, Interval, Precision, Rational};
use crate::certificate::Enclosure;

/// The most characters in a number.
pub(super) const MAX_LENGTH: usize = 50_000;
/// The largest exponent of a number that is read as an exact fraction.
const MAX_EXACT_EXPONENT: u32 = 50_000;
/// The digits that `Display` prints unless the format gives a precision.
const DEFAULT_DIGITS: usize = 17;

/// numerator / denominator · base^exponent.
struct Parts {
    numerator: BigInt,
    denominator: BigInt,
    base: u8,
    exponent: i64,
}

fn digits(text: &str) -> Option<BigInt> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn unsigned_parts(text: &str) -> Option<Parts> {
    let whole =
        |numerator, base, exponent| Parts { numerator, denominator: 1.into(), base, exponent };
    if let Some((numerator, denominator)) = text.split_once('/') {
        let denominator = digits(denominator).filter(|d| !d.is_zero())?;
        return Some(Parts { denominator, ..whole(digits(numerator)?, 10, 0) });
    }
    if let Some((mantissa, exponent)) = text.split_once('p') {
        return Some(whole(digits(mantissa)?, 2, exponent.parse().ok()?));
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i64>().ok()?.checked_sub(fraction.len() as i64)?;
    let complete = !integer.is_empty() && !mantissa.ends_with('.');
    Some(whole(digits(&[integer, fraction].concat()).filter(|_| complete)?, 10, exponent))
}

fn parts(text: &str) -> Result<Parts, Fault> {
    if text.len() > MAX_LENGTH {
        return Err(Fault::TooLong);
    }
    let parts = match text.strip_prefix('-') {
        Some(rest) => {
            unsigned_parts(rest).map(|parts| Parts { numerator: -parts.numerator, ..parts })
        }
        None => unsigned_parts(text),
    };
    parts.ok_or_else(|| Fault::Malformed(text.into()))
}

/// Reads an exact number.
pub fn parse(text: &str) -> Result<Rational, Fault> {
    let Parts { numerator, denominator, base, exponent } = parts(text)?;
    let size = exponent.unsigned_abs();
    if size > u64::from(MAX_EXACT_EXPONENT) {
        return Err(Fault::Exponent(text.into()));
    }
    let power = BigInt::from(base).pow(size as u32);
    Ok(match exponent {
        0 if denominator != power => Rational::new(numerator, denominator),
        0.. => Rational::from_integer(numerator * power),
        _ => Rational::new(numerator, power),
    })
}

/// Encloses `value · base^exponent`.
fn times_power(value: &Interval, base: u8, exponent: i64) -> Result<Interval, Fault> {
    let power = value.precision().int(base.into()).powi(exponent.unsigned_abs());
    if exponent < 0 { value.div(&power) } else { Ok(value * power) }
}

impl Precision {
    /// Encloses a number, whatever its exponent.
    pub fn parse(self, text: &str) -> Result<Interval, Fault> {
        let Parts { numerator, denominator, base, exponent } = parts(text)?;
        let work = self.plus(4 * text.len() as i64 + 8);
        let fraction = work.integer(&numerator).div(&work.integer(&denominator))?;
        Ok(self.round(&times_power(&fraction, base, exponent)?))
    }

    /// Encloses every number between the stated ends.
    pub fn enclosure(self, stated: &Enclosure) -> Result<Interval, Fault> {
        self.between(self.parse(&stated.lo)?.lo().clone(), self.parse(&stated.hi)?.hi().clone())
    }
}

/// A decimal of about `digits` digits on that side of `x`.
fn decimal(x: &Dyadic, digits: usize, round: Round) -> Option<String> {
    const LOG10_2: (i128, i128) = (301_029_995_663_981_195, 10i128.pow(18));
    if *x == Dyadic::ZERO {
        return Some("0".into());
    }
    let leading = (i128::from(x.magnitude()) * LOG10_2.0).div_euclid(LOG10_2.1) as i64;
    let places = digits.max(2) as i64 - 1 - leading;
    let at = Precision::new(64).ok()?.plus(4 * digits as i64);
    let scaled = times_power(&at.between(x.clone(), x.clone()).ok()?, 10, places).ok()?;
    let end = if round == Round::Up { scaled.hi() } else { scaled.lo() };
    let integer = end.to_integer(round).to_rational()?.to_integer();
    let (sign, text) =
        (if integer.is_negative() { "-" } else { "" }, integer.magnitude().to_string());
    let plain = places >= 0 && leading > -7;
    let point = if plain { places as usize } else { text.len() - 1 };
    let padded = format!("{}{text}", "0".repeat((point + 1).saturating_sub(text.len())));
    let (whole, fraction) = padded.split_at(padded.len() - point);
    let mantissa = format!("{sign}{whole}.{}", fraction.trim_end_matches('0'));
    let mantissa = mantissa.trim_end_matches('.');
    Some(if plain { mantissa.into() } else { format!("{mantissa}e{}", point as i64 - places) })
}

impl Interval {
    /// Decimal ends of about `digits` digits, rounded outward. An infinite end is `-inf` or `inf`.
    pub fn to_enclosure(&self, digits: usize) -> Enclosure {
        Enclosure {
            lo: decimal(self.lo(), digits, Round::Down).unwrap_or_else(|| "-inf".into()),
            hi: decimal(self.hi(), digits, Round::Up).unwrap_or_else(|| "inf".into()),
        }
    }

    /// Accepts `stated` only if it contains this interval.
    pub fn within(&self, stated: &Enclosure) -> Result<(), Fault> {
        let at = self.precision().plus(64);
        if at.parse(&stated.lo)?.le(self) && self.le(&at.parse(&stated.hi)?) {
            return Ok(());
        }
        let digits = stated.lo.len().max(stated.hi.len()).clamp(DEFAULT_DIGITS, 1000);
        let replayed = Box::new(self.to_enclosure(digits));
        Err(Fault::NotInside { replayed, stated: Box::new(stated.clone()) })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_enclosure(f.precision().unwrap_or(DEFAULT_DIGITS)))
    }
}
