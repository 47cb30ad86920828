//! A polynomial in JSON: an object from monomials to exact numbers.

use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Monomial, Polynomial};
use crate::number::{Rational, parse_rational};

impl Serialize for Polynomial {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.terms().map(|(m, c)| (m.to_string(), c.to_string())))
    }
}

impl<'de> Deserialize<'de> for Polynomial {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Terms)
    }
}

struct Terms;

impl<'de> Visitor<'de> for Terms {
    type Value = Polynomial;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"an object such as {"x1^2*x3": "-1/2"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Polynomial, A::Error> {
        let mut polynomial = Polynomial::zero();
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            let monomial: Monomial = name.parse().map_err(Error::custom)?;
            let coefficient =
                exact(&value).map_err(|why| Error::custom(format!("{name}: {why}")))?;
            // A term that is not zero makes the polynomial longer, unless its monomial was there.
            let before = polynomial.len();
            let is_zero = coefficient == 0;
            polynomial.add_term(monomial, coefficient);
            if !is_zero && polynomial.len() <= before {
                return Err(Error::custom(format!("the monomial {name} is given twice")));
            }
        }
        Ok(polynomial)
    }
}

fn exact(value: &Value) -> Result<Rational, String> {
    let text = match value {
        Value::String(text) => text,
        // The parser has already rounded a whole number that does not fit 64 bits.
        Value::Number(n) if n.is_f64() && n.as_f64().is_some_and(|x| x.abs() >= 2f64.powi(63)) => {
            return Err("a number this large must be in quotes, to stay exact".into());
        }
        other => &other.to_string(),
    };
    parse_rational(text).map_err(|error| error.to_string())
}
