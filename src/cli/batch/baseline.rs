//! Compares results with earlier ones.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::entry::Stored;
use super::note_if;
use crate::cli::{Status, console};
use orthant_numeric::number::Decimals;

/// Fields with one right value, unless they are null, `unknown` or `undecided`.
const EXACT_FIELDS: [&str; 6] = ["solver", "partition", "verdict", "models", "terms", "theta_max"];

/// The ways to recognise an input, from the most telling.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Path(String),
    Content(String),
    Name(String),
}

fn identities(stored: &Stored) -> impl Iterator<Item = Identity> {
    let content = stored.batch.as_ref().and_then(|stamp| stamp.content.clone());
    let name = Path::new(&stored.file).file_name().map(|name| name.to_string_lossy().into());
    [
        Some(Identity::Path(stored.file.clone())),
        content.map(Identity::Content),
        name.map(Identity::Name),
    ]
    .into_iter()
    .flatten()
}

pub struct Baseline {
    results: Vec<Stored>,
    places: HashMap<Identity, Vec<usize>>,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let results = Stored::read_file(path)?;
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (place, stored) in results.iter().enumerate() {
            identities(stored).for_each(|identity| places.entry(identity).or_default().push(place));
        }
        // A name that two directories share tells nothing.
        places.retain(|identity, places| {
            let is_one_file =
                places.iter().all(|&place| results[place].file == results[places[0]].file);
            is_one_file || !matches!(identity, Identity::Name(_))
        });
        Ok(Self { results, places })
    }

    /// The last earlier result for the same input, preferring one made with the same options.
    fn counterpart(&self, new: &Stored) -> Option<&Stored> {
        let places = identities(new).find_map(|identity| self.places.get(&identity))?;
        places
            .iter()
            .map(|&place| &self.results[place])
            .max_by_key(|old| old.key().2 == new.key().2)
    }

    /// Reports every contradiction. With nothing to compare, the question stays undecided.
    pub fn compare(&self, results: impl Iterator<Item = Stored>) -> Status {
        let (mut status, mut compared, mut unmatched) = (Status::Holds, 0, 0);
        for new in results {
            let Some(old) = self.counterpart(&new) else {
                unmatched += 1;
                continue;
            };
            compared += 1;
            for change in contradictions(&old.fields, &new.fields) {
                console::error(format!("{}: against the baseline, {change}", new.file));
                status = Status::Refuted;
            }
        }
        note_if(
            unmatched,
            format!("the baseline lacks {unmatched} of the {} inputs", compared + unmatched),
        );
        if compared == 0 && unmatched > 0 { Status::Undecided } else { status }
    }
}

/// The verdicts and exact values that differ, and the enclosures that are disjoint.
pub fn contradictions(old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<String> {
    let is_decided = |value: &Value| !value.is_null() && value != "unknown" && value != "undecided";
    let mut found = Vec::new();
    for (name, before, after) in
        old.iter().filter_map(|(name, before)| Some((name, before, new.get(name)?)))
    {
        if EXACT_FIELDS.contains(&name.as_str()) {
            if is_decided(before) && is_decided(after) && before != after {
                found.push(format!("{name} changed from {before} to {after}"));
            }
        } else if let (Ok(before), Ok(after)) =
            (Decimals::deserialize(before), Decimals::deserialize(after))
        {
            if before.ends().zip(after.ends()).is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0) {
                found.push(format!("{name} changed from {before} to the disjoint {after}"));
            }
        } else if name == "claims" {
            for claim in before.as_array().into_iter().flatten().filter_map(Value::as_object) {
                let others = after.as_array().into_iter().flatten().filter_map(Value::as_object);
                let id = claim.get("id").and_then(Value::as_str).unwrap_or_default();
                for other in others.filter(|other| other.get("id") == claim.get("id")) {
                    found.extend(
                        contradictions(claim, other).iter().map(|what| format!("{id}: {what}")),
                    );
                }
            }
        }
    }
    found
}
