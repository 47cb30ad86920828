//! Polynomials as users type them.

use malachite::base::num::logic::traits::SignificantBits;

use crate::{Expr, SyntaxError};
use orthant_numeric::number::Rational;
use orthant_numeric::poly::{Monomial, Polynomial};
use orthant_numeric::univariate::Univariate;

const LARGEST_DEGREE: u32 = 200;
/// The limit on one product: its pairs of terms, each counted by the words in its coefficients.
const MOST_WORK: u64 = 4_000_000;

/// Why a text is not a polynomial.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolynomialError {
    /// It is not an expression in the variables allowed.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// A part of it is another kind of function, or irrational, or undefined.
    #[error("`{0}` is not a polynomial with rational coefficients")]
    NotPolynomial(String),
    /// Its expansion is past the limits.
    #[error("the polynomial is too large to expand, or its degree is above {LARGEST_DEGREE}")]
    TooLarge,
}

/// Reads and expands an expression in `x1`, `x2`, …, such as `x1*x2 - (x1 - 0.5)^3/4`.
pub fn parse_polynomial(text: &str) -> Result<Polynomial, PolynomialError> {
    let expr = Expr::parse_with(text, |name| name.parse::<Monomial>().is_ok());
    expand(&expr.map_err(|error| error.naming("the variables are x1, x2 and so on"))?)
}

/// Reads and expands an expression in `x`, such as `(1 - x^2)^2`.
pub fn parse_univariate(text: &str) -> Result<Univariate, PolynomialError> {
    let expr = Expr::parse(text, &["x"]).map_err(|error| error.naming("the variable is x"));
    let polynomial = expand(&expr?)?;
    Ok(Univariate::from_polynomial(&polynomial).expect("x is the only variable"))
}

fn variable(name: &str) -> Option<Monomial> {
    if name == "x" { Some(Monomial::power(0, 1)) } else { name.parse().ok() }
}

fn expand(expr: &Expr) -> Result<Polynomial, PolynomialError> {
    let refusal = || PolynomialError::NotPolynomial(expr.to_string());
    if let Some(value) = expr.exact() {
        return Ok(Polynomial::constant(value));
    }
    match expr {
        Expr::Name(name) => Ok(Polynomial::term(variable(name).ok_or_else(refusal)?, 1)),
        Expr::Neg(inner) => Ok(-expand(inner)?),
        Expr::Add(terms) => {
            terms.iter().try_fold(Polynomial::zero(), |sum, t| Ok(sum + expand(t)?))
        }
        Expr::Mul(a, b) => product(&expand(a)?, &expand(b)?),
        Expr::Div(top, bottom) => {
            let bottom = bottom.exact().filter(|bottom| *bottom != 0).ok_or_else(refusal)?;
            Ok(expand(top)?.scale(&(Rational::from(1) / bottom)))
        }
        Expr::Pow(base, exponent) => {
            let is_natural = |k: &Rational| *k >= 0 && *k.denominator_ref() == 1u32;
            let exponent = exponent.exact().filter(is_natural).ok_or_else(refusal)?;
            let exponent = u32::try_from(&exponent).ok().filter(|&k| k <= LARGEST_DEGREE);
            let base = expand(base)?;
            (0..exponent.ok_or(PolynomialError::TooLarge)?)
                .try_fold(Polynomial::constant(1), |power, _| product(&power, &base))
        }
        _ => Err(refusal()),
    }
}

fn product(a: &Polynomial, b: &Polynomial) -> Result<Polynomial, PolynomialError> {
    let words = |p: &Polynomial| p.terms().map(|(_, q)| 1 + q.significant_bits() / 64).sum::<u64>();
    if a.degree() + b.degree() > LARGEST_DEGREE || words(a).saturating_mul(words(b)) > MOST_WORK {
        return Err(PolynomialError::TooLarge);
    }
    Ok(a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_exactly() {
        let read = |text| parse_polynomial(text).unwrap();
        assert_eq!(
            read("(x1 - 0.1)^2/2 - x2*x1*sqrt(4)"),
            read("x1^2/2 - 2*x1*x2 - x1/10 + 1/200")
        );
        assert_eq!(read(&read("-x3^2*x1/7 + 1e-3").to_string()), read("1/1000 - x1*x3^2/7"));
    }

    #[test]
    fn refuses_other_functions_and_runaway_expansions() {
        for text in ["1/x1", "x1^-1", "x1^0.5", "pi*x1", "exp(x1)", "x1/0", "2^x1", "x1 + 1/0"] {
            assert!(
                matches!(parse_polynomial(text), Err(PolynomialError::NotPolynomial(_))),
                "{text}"
            );
        }
        for text in ["x0", "y", "x1 +"] {
            assert!(matches!(parse_polynomial(text), Err(PolynomialError::Syntax(_))), "{text}");
        }
        assert!(
            parse_polynomial("y^4").unwrap_err().to_string().contains("`y`: the variables are")
        );
        for text in ["x1^1e30", "(x1^100)^100", "((x1+x2+x3+x4+x5+x6)^10)^2"] {
            assert_eq!(parse_polynomial(text), Err(PolynomialError::TooLarge), "{text}");
        }
    }
}
