//! A claim made of inequalities between enclosures.

use crate::audit::{Claim, Verdict};
use orthant_numeric::number::{Enclosure, Truth};

/// `left` ≤ `right`, where `right` is not negative.
pub(super) struct Inequality {
    /// What `left` is, for the user.
    pub name: String,
    pub left: Enclosure,
    pub right: Enclosure,
}

impl Inequality {
    pub fn new(name: impl Into<String>, left: Enclosure, right: Enclosure) -> Self {
        Self { name: name.into(), left, right }
    }

    pub fn truth(&self) -> Truth {
        self.left.at_most(&self.right)
    }
}

/// The claim that all of `parts` hold, with the least slack among them.
pub(super) fn conjunction(id: &'static str, parts: &[Inequality]) -> Claim {
    let first = |truth| parts.iter().find(|part| part.truth() == truth);
    let doubtful = first(Truth::False).or_else(|| first(Truth::Undecided));
    let mut claim = Claim::new(id, doubtful.map_or(Verdict::Holds, |part| part.truth().into()));
    claim.detail = doubtful.map(|Inequality { name, left, right }| {
        format!("{name} lies in {left:.6}, and its bound in {right:.6}")
    });
    // A left side that is not positive holds with no limit to its slack.
    let binding = parts.iter().filter(|part| *part.left.hi() > 0);
    let factors = binding.map(|part| part.right.lower() / part.left.upper());
    let least = factors.reduce(|least, factor| least.min(&factor));
    match least.and_then(|factor| factor.with_precision(64).ln()) {
        Some(log_slack) => claim.with_log_slack(&log_slack),
        None => claim,
    }
}
