//! The results of `prove`.

use std::fmt;

use malachite::base::num::logic::traits::SignificantBits;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::Shown;
use super::coq::Export;
use orthant_claims::{Best, Outcome, Side};
use orthant_expr::{Claim, Expr, Value};
use orthant_numeric::number::Rational;

/// The most bits of a number that JSON gives as a plain fraction.
const MAX_PLAIN_BITS: u64 = 4_000;
/// A side's value is shown exactly if that takes fewer characters.
const SHORT: usize = 20;
/// The digits of the sides' values: the first count that tells them apart.
const DIGITS: [u64; 5] = [7, 15, 30, 60, 120];
/// The bits that carry the most of those digits.
const BITS: u64 = 512;

/// A result, with the claim that it is about and that claim's name in its file.
#[derive(Serialize)]
pub struct Labelled<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    claim: String,
    read_as: String,
    #[serde(skip)]
    source: &'a str,
    #[serde(flatten)]
    result: T,
}

impl<'a, T> Labelled<'a, T> {
    pub fn new(id: Option<&'a str>, source: &'a str, claim: &Claim, result: T) -> Self {
        let read_as = claim.to_string();
        Self { id, claim: read_as.clone(), read_as, source, result }
    }
}

impl<T: fmt::Display> fmt::Display for Labelled<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.id.iter().try_for_each(|id| write!(f, "{id}: "))?;
        f.write_str(self.result.to_string().trim_end())?;
        let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
        if without_spaces(self.source) != without_spaces(&self.read_as) {
            write!(f, "\n  read as: {}", self.read_as)?;
        }
        Ok(())
    }
}

/// An outcome, with all that `prove` finds out beside it.
pub struct Answer<'a> {
    pub claim: &'a Claim,
    pub outcome: &'a Outcome,
    /// The outcome where the sides are defined, if one of them is undefined at the witness.
    pub where_defined: Option<&'a Outcome>,
    /// Its way through Coq.
    pub coq: Export,
}

impl Serialize for Answer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = json!(Shown(self.outcome));
        if let Outcome::Refuted { case, .. } = self.outcome {
            let sides = self.outcome.sides().unwrap_or([Side::Unknown, Side::Unknown]);
            let digits = digits(&sides);
            fields["failing"] = json!(case.as_ref().map(|case| case.conclusion.to_string()));
            fields["left"] = side_json(&sides[0], digits);
            fields["right"] = side_json(&sides[1], digits);
            fields["where_defined"] = json!(self.where_defined.map(Shown));
        }
        for (name, value) in json!(self.coq).as_object().into_iter().flatten() {
            fields[name] = value.clone();
        }
        fields.serialize(serializer)
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.verdict(f)?;
        self.coq.opinion.iter().try_for_each(|opinion| write!(f, "; {opinion}"))
    }
}

impl Answer<'_> {
    fn verdict(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use fmt::Display;
        Shown(self.outcome).fmt(f)?;
        if let Outcome::Refuted { case: Some(case), undefined, .. } = self.outcome {
            if self.claim.conclusion.comparisons().len() > 1 {
                write!(f, ", in `{}`", case.conclusion)?;
            }
            let sides = self.outcome.sides().into_iter().flatten();
            let part = sides.into_iter().find_map(|side| match side {
                Side::Undefined(part) => Some(part),
                _ => None,
            });
            match part {
                Some(part) => write!(f, ": `{part:.200}` has no value")?,
                None if *undefined => {}
                None => {
                    sides_text(self.outcome).iter().try_for_each(|text| write!(f, ": {text}"))?
                }
            }
        }
        match self.where_defined {
            None => Ok(()),
            Some(Outcome::Proved { vacuous: true, .. }) => {
                write!(f, "; the claim is defined nowhere")
            }
            Some(Outcome::Proved { .. }) => write!(f, "; the claim holds wherever it is defined"),
            Some(Outcome::Refuted { witness, undefined: false, .. }) => {
                write!(f, "; the claim is also false{}", listed(" at ", witness))
            }
            Some(_) => write!(f, "; whether the claim holds wherever it is defined is undecided"),
        }
    }
}

/// `n = 1, m = 2` after `start`, or nothing if there are no values.
fn listed(start: &str, values: &[(String, Expr)]) -> String {
    let values: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if values.is_empty() { String::new() } else { format!("{start}{}", values.join(", ")) }
}

fn digits(sides: &[Side; 2]) -> u64 {
    let [Side::Value(left), Side::Value(right)] = sides else { return DIGITS[0] };
    let differ = |&digits: &u64| {
        let [a, b] = [left, right].map(|value| value.enclosure(BITS).decimals_with(digits - 1));
        a.lo != b.lo && a.lo != b.hi && a.hi != b.lo
    };
    DIGITS.into_iter().find(differ).unwrap_or(DIGITS[0])
}

fn side_json(side: &Side, digits: u64) -> Json {
    match side {
        Side::Value(value) => json!(value.enclosure(BITS).decimals_with(digits.max(DIGITS[1]))),
        Side::Estimate(estimate) => json!({ "estimate": estimate }),
        Side::Undefined(_) | Side::Unknown => Json::Null,
    }
}

/// The values of the two sides at the witness of a refutation.
pub(crate) fn sides_text(outcome: &Outcome) -> Option<String> {
    let sides = outcome.sides()?;
    let digits = digits(&sides);
    let show = |side: &Side| match side {
        Side::Value(Value::Exact(q)) if decimal(q).len() < SHORT => Some(decimal(q)),
        Side::Value(value) => {
            let ends = value.enclosure(BITS).decimals_with(digits);
            Some(format!("between {} and {}", ends.lo, ends.hi))
        }
        Side::Estimate(estimate) if (1e-3..1e6).contains(&estimate.abs()) => {
            Some(format!("about {estimate:.7}"))
        }
        Side::Estimate(estimate) => Some(format!("about {estimate:.6e}")),
        Side::Undefined(_) | Side::Unknown => None,
    };
    Some(format!(
        "the left side is {}, and the right side is {}",
        show(&sides[0])?,
        show(&sides[1])?
    ))
}

fn witness_json(witness: &[(String, Expr)]) -> Map<String, Json> {
    let exact = |value: &Expr| match value {
        Expr::Number(q) if q.significant_bits() <= MAX_PLAIN_BITS => q.to_string(),
        other => other.to_string(),
    };
    witness.iter().map(|(name, value)| (name.clone(), exact(value).into())).collect()
}

impl Serialize for Shown<'_, Outcome> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let verdict = self.0.verdict();
        match self.0 {
            Outcome::Proved { witness, vacuous, .. } if witness.is_empty() => {
                json!({ "verdict": verdict, "empty_domain": vacuous })
            }
            Outcome::Proved { witness, vacuous, .. } => {
                json!({ "verdict": verdict, "empty_domain": vacuous, "witness": witness_json(witness) })
            }
            Outcome::Refuted { witness, undefined, .. } => {
                json!({ "verdict": verdict, "witness": witness_json(witness), "undefined": undefined })
            }
            Outcome::Undecided { region, limit, looks_true } => {
                json!({ "verdict": verdict, "region": region, "limit": limit, "looks_true": looks_true })
            }
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Shown<'_, Outcome> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.verdict())?;
        match self.0 {
            Outcome::Proved { witness, vacuous, .. } => {
                f.write_str(&listed(" with ", witness))?;
                f.write_str(if *vacuous { ", on an empty domain" } else { "" })
            }
            Outcome::Refuted { case: None, .. } => f.write_str(": no value under `exists` will do"),
            Outcome::Refuted { witness, undefined, .. } => {
                f.write_str(if *undefined { ", as a side is undefined" } else { "" })?;
                f.write_str(&listed(" at ", witness))
            }
            Outcome::Undecided { region, limit, looks_true } => {
                match limit {
                    Some(limit) => write!(f, ": {limit} was reached on {region}")?,
                    None => write!(f, ": no rule settles {region}")?,
                }
                f.write_str(match looks_true {
                    Some(true) => "; numerically, it looks true",
                    Some(false) => "; numerically, it looks false",
                    None => "",
                })
            }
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
            "witness": self.0.fails.as_ref().map_or(Json::Null, |(_, outcome)| json!(Shown(outcome))["witness"].take()),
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
