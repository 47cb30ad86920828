//! Strict reading and outward printing of numbers.
//!
//! A number is `-?D`, `-?D/D`, `-?D(.D)?(e[+-]?D)?` or `-?Dp[+-]?D` (times a power of two), where `D`
//! is a run of ASCII digits.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::dyadic::Round;
use super::{Dyadic, Fault, Interval, Precision, Rational};
use crate::certificate::Enclosure;
use crate::invalid::require;

/// The most characters in a number. Reading takes time in the square of the length.
pub(super) const MAX_LENGTH: usize = 50_000;
/// The largest exponent of an exact fraction, so that it is no longer than one written in full.
const MAX_EXACT_EXPONENT: u64 = MAX_LENGTH as u64;
/// The digits that `Display` prints unless the format gives a precision. They tell any two `f64` apart.
const DEFAULT_DIGITS: usize = 17;
/// The most digits of a bound in the reason for a rejection, which a person will read.
const MAX_REASON_DIGITS: usize = 1000;
/// A decimal digit holds less than this many bits.
const BITS_PER_DIGIT: i64 = 4;
/// Bits for the few roundings between a number's digits and its value.
const READING_GUARD: i64 = 8;
/// With this many more bits, rounding a decimal hardly ever changes a comparison or a last digit.
const DECIMAL_GUARD: u32 = 64;
/// A number below about 10 to this power is printed with an exponent.
const LEAST_PLAIN_EXPONENT: i64 = -6;

/// A number as it is written: numerator / denominator · base^exponent.
struct Written {
    numerator: BigInt,
    /// Positive.
    denominator: BigInt,
    base: u8,
    exponent: i64,
}

impl Written {
    fn read(text: &str) -> Result<Self, Fault> {
        require(text.len() <= MAX_LENGTH, Fault::TooLong)?;
        let number = match text.strip_prefix('-') {
            Some(size) => Self::unsigned(size).map(|it| Self { numerator: -it.numerator, ..it }),
            None => Self::unsigned(text),
        };
        number.ok_or_else(|| Fault::Malformed(text.into()))
    }

    fn unsigned(text: &str) -> Option<Self> {
        if let Some((numerator, denominator)) = text.split_once('/') {
            let denominator = digits(denominator).filter(|it| !it.is_zero())?;
            return Some(Self {
                numerator: digits(numerator)?,
                denominator,
                base: 10,
                exponent: 0,
            });
        }
        if let Some((mantissa, exponent)) = text.split_once('p') {
            return Some(Self::scaled(digits(mantissa)?, 2, exponent.parse().ok()?));
        }
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.is_empty() || mantissa.ends_with('.') {
            return None;
        }
        // Dropping the point multiplies by ten for each digit after it.
        let exponent = exponent.parse::<i64>().ok()?.checked_sub(fraction.len() as i64)?;
        Some(Self::scaled(digits(&[whole, fraction].concat())?, 10, exponent))
    }

    fn scaled(numerator: BigInt, base: u8, exponent: i64) -> Self {
        Self { numerator, denominator: BigInt::one(), base, exponent }
    }
}

/// One digit or more, and nothing else. `BigInt` alone would also take a sign and underscores.
fn digits(text: &str) -> Option<BigInt> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Reads an exact number.
pub fn parse(text: &str) -> Result<Rational, Fault> {
    let Written { mut numerator, mut denominator, base, exponent } = Written::read(text)?;
    if exponent.unsigned_abs() > MAX_EXACT_EXPONENT {
        return Err(Fault::Exponent(text.into()));
    }
    let power = BigInt::from(base).pow(exponent.unsigned_abs() as u32);
    match exponent {
        0.. => numerator *= power,
        _ => denominator *= power,
    }
    // `Rational::new` looks for a common factor, which is slow on a long integer.
    Ok(if denominator.is_one() { numerator.into() } else { Rational::new(numerator, denominator) })
}

/// Encloses `value · base^exponent`.
fn times_power(value: &Interval, base: u8, exponent: i64) -> Result<Interval, Fault> {
    let power = value.precision().int(base.into()).powi(exponent.unsigned_abs());
    if exponent < 0 { value.div(&power) } else { Ok(value * power) }
}

impl Precision {
    /// Encloses a number, whatever its exponent.
    pub fn parse(self, text: &str) -> Result<Interval, Fault> {
        let Written { numerator, denominator, base, exponent } = Written::read(text)?;
        // There is room for all the digits, so a number such as 0.25 comes out exact.
        let work = self.plus(BITS_PER_DIGIT * text.len() as i64 + READING_GUARD);
        let fraction = work.integer(&numerator).div(&work.integer(&denominator))?;
        Ok(self.round(&times_power(&fraction, base, exponent)?))
    }

    /// Encloses every number between the stated ends.
    pub fn enclosure(self, stated: &Enclosure) -> Result<Interval, Fault> {
        let lo = self.parse(&stated.lo)?;
        let hi = self.parse(&stated.hi)?;
        self.between(lo.lo().clone(), hi.hi().clone())
    }
}

/// A decimal of about `digits` digits on that side of `x`, or `None` if `x` is infinite.
fn decimal(x: &Dyadic, digits: usize, round: Round) -> Option<String> {
    if *x == Dyadic::ZERO {
        return Some("0".into());
    }
    // For any number of places, x·10^places is enclosed and then rounded to that side. So the
    // estimate of the leading digit's place affects only the length of the result.
    let leading = decimal_magnitude(x);
    let places = digits.max(2) as i64 - 1 - leading;
    let at = Precision::new(DECIMAL_GUARD).ok()?.plus(BITS_PER_DIGIT * digits as i64);
    let point = at.between(x.clone(), x.clone()).ok()?;
    let scaled = times_power(&point, 10, places).ok()?;
    let end = match round {
        Round::Down => scaled.lo(),
        Round::Up => scaled.hi(),
    };
    let integer = end.to_integer(round).to_rational()?.to_integer();

    // The result is integer·10^−places.
    let sign = if integer.is_negative() { "-" } else { "" };
    let text = integer.magnitude().to_string();
    if places >= 0 && leading >= LEAST_PLAIN_EXPONENT {
        return Some(format!("{sign}{}", with_point(&text, places as usize)));
    }
    let after_first = text.len() - 1;
    Some(format!("{sign}{}e{}", with_point(&text, after_first), after_first as i64 - places))
}

/// ⌊log₁₀ |x|⌋, give or take one.
fn decimal_magnitude(x: &Dyadic) -> i64 {
    /// A magnitude has up to 18 digits, so log₁₀ 2 needs as many.
    const UNIT: i128 = 10i128.pow(18);
    const LOG10_2: i128 = 301_029_995_663_981_195;
    (i128::from(x.magnitude()) * LOG10_2).div_euclid(UNIT) as i64
}

/// The integer `digits` divided by 10^places, with no zero at the end of its fraction.
fn with_point(digits: &str, places: usize) -> String {
    let padded = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = padded.split_at(padded.len() - places);
    match fraction.trim_end_matches('0') {
        "" => whole.into(),
        fraction => format!("{whole}.{fraction}"),
    }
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
        // Each stated end is enclosed, and the whole of that enclosure must be on its side.
        let at = self.precision().plus(DECIMAL_GUARD.into());
        if at.parse(&stated.lo)?.le(self) && self.le(&at.parse(&stated.hi)?) {
            return Ok(());
        }
        let stated_digits = stated.lo.len().max(stated.hi.len());
        let replayed = self.to_enclosure(stated_digits.clamp(DEFAULT_DIGITS, MAX_REASON_DIGITS));
        Err(Fault::NotInside { replayed: replayed.into(), stated: stated.clone().into() })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_enclosure(f.precision().unwrap_or(DEFAULT_DIGITS)))
    }
}
