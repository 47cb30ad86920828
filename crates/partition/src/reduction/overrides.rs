//! The user's own α and β, as expressions in n and m.

use std::fmt;
use std::str::FromStr;

use malachite::Natural;
use malachite::base::num::arithmetic::traits::Pow;

use super::parameters::Parameters;
use orthant_expr::{Expr, SyntaxError, Value, ValueError};
use orthant_numeric::number::{Enclosure, Rational, parse_rational};

/// The significant digits that an irrational value is rounded up to.
const DIGITS: u64 = 15;
/// The numerator and the denominator of α and β are at most 10 to this power. The precision of
/// every integral grows with their length, and the paper's values have about 15 digits.
const MAX_EXPONENT: u64 = 1000;
const PRECISIONS: [u64; 3] = [128, 512, 4096];

/// An expression in n and m, such as `ceil(100*m*log(n))`.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeExpression(Expr);

impl FromStr for SizeExpression {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Expr::parse(text, &["n", "m"]).map(Self)
    }
}

impl From<Rational> for SizeExpression {
    fn from(value: Rational) -> Self {
        Self(Expr::Number(value))
    }
}

impl fmt::Display for SizeExpression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why an expression gives no α or β for a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} at n = {n}, m = {m}: {reason}")]
pub struct ParameterError {
    name: &'static str,
    n: usize,
    m: usize,
    reason: String,
}

impl SizeExpression {
    fn positive_value(&self, n: usize, m: usize) -> Result<Rational, String> {
        let sizes = [("n", Rational::from(n.max(1))), ("m", Rational::from(m.max(1)))];
        for precision in PRECISIONS {
            let value = match self.0.evaluate(&sizes, precision) {
                Ok(Value::Exact(value)) => Some(value),
                Ok(Value::Enclosed(value)) => rounded_up(&value),
                Err(ValueError::Undecided(_)) => None,
                Err(error) => return Err(error.to_string()),
            };
            match value {
                Some(value) if value <= 0 => return Err(format!("`{self}` is not positive")),
                Some(value) => return within_limit(value),
                None => {}
            }
        }
        Err(format!("cannot find the value of `{self}` to {DIGITS} digits"))
    }
}

fn within_limit(value: Rational) -> Result<Rational, String> {
    let largest = Natural::from(10u32).pow(MAX_EXPONENT);
    if *value.numerator_ref() > largest || *value.denominator_ref() > largest {
        return Err(format!("its numerator or denominator is above the limit of 1e{MAX_EXPONENT}"));
    }
    Ok(value)
}

/// A short decimal just above `value`, if the enclosure is narrow enough to tell its digits.
fn rounded_up(value: &Enclosure) -> Option<Rational> {
    let (lo, hi) = value.decimals_with(DIGITS + 10).ends()?;
    let is_narrow = hi <= 0 || (&hi - &lo) * Rational::from(10u64.pow(DIGITS as u32 + 2)) <= lo;
    is_narrow.then(|| parse_rational(&value.decimals_with(DIGITS).hi).ok())?
}

/// Expressions that replace the paper's α and β. The default replaces neither.
///
/// ```
/// use orthant_partition::reduction::{Overrides, Parameters};
///
/// let overrides = Overrides { alpha: None, beta: Some("ceil(100*m*log(n))".parse()?) };
/// let parameters = overrides.resolve(20, 91)?.or(Parameters::paper(20, 91));
/// assert_eq!(parameters, Parameters::new(42, 27262));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Replaces α.
    pub alpha: Option<SizeExpression>,
    /// Replaces β.
    pub beta: Option<SizeExpression>,
}

impl Overrides {
    /// The values for one formula, with n and m taken as at least 1. An irrational value is
    /// rounded up to 15 significant digits.
    pub fn resolve(&self, n: usize, m: usize) -> Result<Chosen, ParameterError> {
        let value = |name, expression: &Option<SizeExpression>| {
            let value = expression.as_ref().map(|expression| expression.positive_value(n, m));
            value.transpose().map_err(|reason| ParameterError { name, n, m, reason })
        };
        Ok(Chosen { alpha: value("α", &self.alpha)?, beta: value("β", &self.beta)? })
    }
}

/// The values of [`Overrides`] for one formula.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chosen {
    /// The user's α, if any.
    pub alpha: Option<Rational>,
    /// The user's β, if any.
    pub beta: Option<Rational>,
}

impl Chosen {
    /// These values where there are any, and `default`'s elsewhere.
    pub fn or(&self, default: Parameters) -> Parameters {
        Parameters {
            alpha: self.alpha.clone().unwrap_or(default.alpha),
            beta: self.beta.clone().unwrap_or(default.beta),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<Rational, String> {
        text.parse::<SizeExpression>().unwrap().positive_value(3, 0)
    }

    #[test]
    fn values_are_exact_or_rounded_up() {
        for (text, expected) in [
            ("n/7 + 0.1*m", "37/70"),
            ("sqrt(2)", "1.41421356237310"),
            ("(exp(1e-50) - 1)*pi", "3.14159265358980e-50"),
        ] {
            assert_eq!(value(text), Ok(parse_rational(expected).unwrap()), "{text}");
        }
    }

    #[test]
    fn values_of_more_than_a_thousand_digits_are_refused() {
        for text in ["1e1000", "1e-1000", "1 - 1e-1000"] {
            assert!(value(text).is_ok(), "{text}");
        }
        for text in ["2e1000", "1e-1001", "1 + 1e-5000", "exp(3000)"] {
            assert!(value(text).unwrap_err().contains("limit of 1e1000"), "{text}");
        }
    }

    #[test]
    fn values_that_are_not_positive_numbers_are_refused() {
        for text in ["0", "2 - n", "log(m)", "-pi", "1/(n-3)", "pi - pi", "exp(exp(100))"] {
            assert!(value(text).is_err(), "{text}");
        }
    }
}
