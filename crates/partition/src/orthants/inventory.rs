//! A census, sorted into classes of orthants that have the same bounds at every α and β.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use malachite::base::num::basic::traits::Zero;

use super::shape::{Shape, Signature};
use crate::search::{Census, Group, Search};
use orthant_numeric::number::{Enclosure, Interval, Natural, Rational, log_space};

/// The listed orthants of a search, in classes that have the same bounds.
pub struct Inventory<'a> {
    /// The sizes of the formula.
    pub shape: Shape,
    pub(super) census: &'a Census,
    pub(super) classes: Vec<Class<'a>>,
}

pub(super) struct Class<'a> {
    pub signature: Signature,
    pub groups: Vec<&'a Group>,
    pub log_count: Enclosure,
    count: Natural,
    shares: OnceCell<Vec<[Interval; 2]>>,
}

impl<'a> Inventory<'a> {
    /// Sorts what `search` has listed so far.
    pub fn of(search: &'a Search) -> Self {
        let mut sorted: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for group in &search.census().groups {
            sorted.entry(Signature::of(&group.violated)).or_default().push(group);
        }
        let class = |(signature, groups): (_, Vec<&'a Group>)| {
            let count = groups.iter().map(|group| &group.count).sum();
            let log_count = log_space::of_count(&count);
            Class { signature, groups, log_count, count, shares: OnceCell::new() }
        };
        let classes = sorted.into_iter().map(class).collect();
        Self { shape: Shape::of(search.formula()), census: search.census(), classes }
    }

    /// For each variable, the shares of a class in which it is true and false.
    pub(super) fn shares<'c>(&self, class: &'c Class) -> &'c [[Interval; 2]] {
        class.shares.get_or_init(|| {
            let mut totals = vec![Natural::ZERO; self.shape.variables];
            class.groups.iter().for_each(|group| self.census.add_marginals(group, &mut totals));
            let whole = Enclosure::exact(&class.count, 64);
            let share =
                |part: Natural| (Enclosure::exact(Rational::from(part), 64) / &whole).to_interval();
            totals
                .into_iter()
                .map(|total| [total.clone(), &class.count - total].map(share))
                .collect()
        })
    }
}
