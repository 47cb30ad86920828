//! The results of `prove`.

use std::fmt;

use malachite::base::num::logic::traits::SignificantBits;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::claim::{Best, Outcome};
use crate::expr::Expr;
use crate::number::Rational;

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

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let verdict = self.verdict();
        let exact = |value: &Expr| match value {
            Expr::Number(q) if q.significant_bits() <= MAX_PLAIN_BITS => q.to_string(),
            other => other.to_string(),
        };
        match self {
            Self::Proved { vacuous, .. } => json!({ "verdict": verdict, "empty_domain": vacuous }),
            Self::Refuted { witness, undefined, .. } => {
                let witness: Map<_, _> = witness
                    .iter()
                    .map(|(name, value)| (name.clone(), exact(value).into()))
                    .collect();
                json!({ "verdict": verdict, "witness": witness, "undefined": undefined })
            }
            Self::Undecided { region, limit } => {
                json!({ "verdict": verdict, "region": region, "limit": limit })
            }
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.verdict())?;
        match self {
            Self::Proved { vacuous, .. } => {
                f.write_str(if *vacuous { ", on an empty domain" } else { "" })
            }
            Self::Refuted { witness, undefined, .. } => {
                for (index, (name, value)) in witness.iter().enumerate() {
                    write!(f, "{} {name} = {value}", if index == 0 { " at" } else { "," })?;
                }
                f.write_str(if *undefined { ": a side is undefined" } else { "" })
            }
            Self::Undecided { region, limit: Some(limit) } => {
                write!(f, ": {limit} was reached on {region}")
            }
            Self::Undecided { region, limit: None } => write!(f, ": no rule settles {region}"),
        }
    }
}

fn decimal(value: &Rational) -> String {
    Expr::Number(value.clone()).to_string()
}

impl Best {
    /// The two values in ascending order, if both were found.
    fn ends(&self) -> Option<[String; 2]> {
        let (holds, fails) = (&self.holds.as_ref()?.0, &self.fails.as_ref()?.0);
        Some([holds.min(fails), holds.max(fails)].map(decimal))
    }
}

impl Serialize for Best {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value =
            |end: &Option<(Rational, Outcome)>| end.as_ref().map(|(value, _)| value.to_string());
        json!({
            "name": self.name,
            "best": self.ends().map(|[lo, hi]| json!({ "lo": lo, "hi": hi })),
            "proved_at": value(&self.holds),
            "refuted_at": value(&self.fails),
            "witness": self.fails.as_ref().map_or(Value::Null, |(_, outcome)| json!(outcome)["witness"].take()),
            "within_tolerance": self.sharp,
        })
        .serialize(serializer)
    }
}

impl fmt::Display for Best {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.name;
        match self.ends() {
            Some([lo, hi]) if self.sharp => writeln!(f, "the best {name} is in [{lo}, {hi}]")?,
            Some([lo, hi]) => writeln!(
                f,
                "the best {name} is in [{lo}, {hi}], which is wider than the tolerance"
            )?,
            None => writeln!(
                f,
                "undecided: the verdict changes at none of the values of {name} that were tried"
            )?,
        }
        let mut ends = self.holds.iter().chain(&self.fails);
        ends.try_for_each(|(value, outcome)| {
            writeln!(f, "  with {name} = {}: {outcome}", decimal(value))
        })
    }
}
