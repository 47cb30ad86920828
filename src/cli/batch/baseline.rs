//! Compares results with earlier ones.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Context as _;

use super::entry::{Entry, Record};
use super::facts::Facts;
use super::stamp::Stamp;
use super::stored::Stored;
use crate::cli::{Status, console};
use orthant_io::input;

/// The ways to recognise an input.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Path(String),
    Content(String),
    Name(String),
}

/// An input's identities, from the most telling.
fn identities(file: &str, stamp: Option<&Stamp>) -> impl Iterator<Item = Identity> + use<> {
    let path = Some(Identity::Path(file.into()));
    let content = stamp.and_then(|stamp| stamp.content.clone()).map(Identity::Content);
    let name =
        Path::new(file).file_name().map(|name| Identity::Name(name.to_string_lossy().into()));
    [path, content, name].into_iter().flatten()
}

/// One result of the baseline.
struct Earlier {
    file: String,
    options: String,
    facts: Facts,
}

pub struct Baseline {
    results: Vec<Earlier>,
    /// The places in `results` of the inputs with each identity.
    places: HashMap<Identity, Vec<usize>>,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let mut results = Vec::new();
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for stored in Stored::read_file(path)? {
            for identity in identities(&stored.file, stored.batch.as_ref()) {
                places.entry(identity).or_default().push(results.len());
            }
            let facts = stored.facts().with_context(|| input::name(path))?;
            results.push(Earlier { options: stored.options().into(), file: stored.file, facts });
        }
        // A name that two directories share tells nothing.
        places.retain(|identity, places| {
            let first = &results[places[0]].file;
            let is_one_file = places.iter().all(|&place| results[place].file == *first);
            is_one_file || !matches!(identity, Identity::Name(_))
        });
        Ok(Self { results, places })
    }

    /// The earlier results for the same input, oldest first.
    fn counterparts<R>(&self, new: &Entry<R>) -> impl Iterator<Item = &Earlier> {
        let mut identities = identities(&new.file, new.stamp.as_ref());
        let places = identities.find_map(|identity| self.places.get(&identity));
        places.into_iter().flatten().map(|&place| &self.results[place])
    }

    /// Reports every contradiction. With nothing to compare, the question stays undecided.
    pub fn compare<R: Record>(&self, entries: &[Entry<R>]) -> Status {
        let mut status = Status::Holds;
        let mut unmatched = 0;
        let mut not_run: HashSet<&str> = self.results.iter().map(|old| old.file.as_str()).collect();
        for new in entries {
            for old in self.counterparts(new) {
                not_run.remove(old.file.as_str());
            }
            // The last one, preferring those that were made with the same options.
            let options = new.stamp.as_ref().map_or("", |stamp| &stamp.options);
            let Some(old) = self.counterparts(new).max_by_key(|old| old.options == options) else {
                unmatched += 1;
                continue;
            };
            let facts = new.record().map(R::facts).unwrap_or_default();
            for change in old.facts.contradictions(&facts) {
                console::error(format!("{}: against the baseline, {change}", new.file));
                status = Status::Refuted;
            }
        }
        if unmatched > 0 {
            console::note(format!(
                "the baseline lacks {unmatched} of the {} inputs",
                entries.len()
            ));
        }
        match not_run.len() {
            0 => {}
            1 => console::note("1 input of the baseline was not run"),
            count => console::note(format!("{count} inputs of the baseline were not run")),
        }
        status.max(Status::undecided_if(unmatched > 0 && unmatched == entries.len()))
    }
}
