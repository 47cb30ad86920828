//! The results of `prove`.

use std::fmt;

use malachite::base::num::logic::traits::SignificantBits;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::Shown;
use orthant_claims::{Best, Outcome};
use orthant_expr::Expr;
use orthant_numeric::number::Rational;

/// The most bits of a number that JSON gives as a plain fraction.
const MAX_PLAIN_BITS: u64 = 4_000;

/// A result, with the claim that it is about and that claim's name in its file.
#[derive(Serialize)]
pub(crate) struct Labelled<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a str>,
    pub claim: String,
    #[serde(flatten)]
    pub result: T,
}

impl<T: fmt::Display> fmt::Display for Labelled<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.id.iter().try_for_each(|id| write!(f, "{id}: "))?;
        self.result.fmt(f)
    }
}

impl Serialize for Shown<'_, Outcome> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let verdict = self.0.verdict();
        let exact = |value: &Expr| match value {
            Expr::Number(q) if q.significant_bits() <= MAX_PLAIN_BITS => q.to_string(),
            other => other.to_string(),
        };
        match self.0 {
            Outcome::Proved { vacuous, .. } => {
                json!({ "verdict": verdict, "empty_domain": vacuous })
            }
            Outcome::Refuted { witness, undefined, .. } => {
                let witness: Map<_, _> = witness
                    .iter()
                    .map(|(name, value)| (name.clone(), exact(value).into()))
                    .collect();
                json!({ "verdict": verdict, "witness": witness, "undefined": undefined })
            }
            Outcome::Undecided { region, limit } => {
                json!({ "verdict": verdict, "region": region, "limit": limit })
            }
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Shown<'_, Outcome> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.verdict())?;
        match self.0 {
            Outcome::Proved { vacuous, .. } => {
                f.write_str(if *vacuous { ", on an empty domain" } else { "" })
            }
            Outcome::Refuted { witness, undefined, .. } => {
                for (index, (name, value)) in witness.iter().enumerate() {
                    write!(f, "{} {name} = {value}", if index == 0 { " at" } else { "," })?;
                }
                f.write_str(if *undefined { ": a side is undefined" } else { "" })
            }
            Outcome::Undecided { region, limit: Some(limit) } => {
                write!(f, ": {limit} was reached on {region}")
            }
            Outcome::Undecided { region, limit: None } => write!(f, ": no rule settles {region}"),
        }
    }
}

fn decimal(value: &Rational) -> String {
    Expr::Number(value.clone()).to_string()
}

impl Shown<'_, Best> {
    /// The two values in ascending order, if both were found.
    fn ends(&self) -> Option<[String; 2]> {
        let (holds, fails) = (&self.0.holds.as_ref()?.0, &self.0.fails.as_ref()?.0);
        Some([holds.min(fails), holds.max(fails)].map(decimal))
    }
}

impl Serialize for Shown<'_, Best> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value =
            |end: &Option<(Rational, Outcome)>| end.as_ref().map(|(value, _)| value.to_string());
        json!({
            "name": self.0.name,
            "best": self.ends().map(|[lo, hi]| json!({ "lo": lo, "hi": hi })),
            "proved_at": value(&self.0.holds),
            "refuted_at": value(&self.0.fails),
            "witness": self.0.fails.as_ref().map_or(Value::Null, |(_, outcome)| json!(Shown(outcome))["witness"].take()),
            "within_tolerance": self.0.sharp,
            "limit": self.0.limit,
        })
        .serialize(serializer)
    }
}

impl fmt::Display for Shown<'_, Best> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.0.name;
        match (self.ends(), self.0.limit) {
            (Some([lo, hi]), limit) => {
                write!(f, "the best {name} is in [{lo}, {hi}]")?;
                if !self.0.sharp {
                    write!(f, ", which is wider than the tolerance")?;
                }
                limit.iter().try_for_each(|limit| write!(f, ": {limit} was reached"))?;
                writeln!(f)?;
            }
            (None, Some(limit)) => {
                writeln!(f, "undecided: {limit} was reached before {name} was bracketed")?
            }
            (None, None) => writeln!(
                f,
                "undecided: the verdict changes at none of the values of {name} that were tried"
            )?,
        }
        let mut ends = self.0.holds.iter().chain(&self.0.fails);
        ends.try_for_each(|(value, outcome)| {
            writeln!(f, "  with {name} = {}: {}", decimal(value), Shown(outcome))
        })
    }
}
