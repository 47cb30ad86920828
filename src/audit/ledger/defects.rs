//! The distinct defects that an audit finds. One defect may refute several steps.

use std::collections::HashMap;

use super::statement::Finding;
use super::verdicts::{Audited, Tested};

/// One thing that is wrong.
pub struct Defect<'s, 'a> {
    /// The statement that it is filed under.
    pub owner: &'s Audited<'a>,
    /// The refuted step that stands for it.
    pub refuted: &'s Tested<'a>,
    /// The other steps that it refutes.
    pub repeats: Vec<&'s Tested<'a>>,
    /// The repairs and examples that stand in for any of those steps.
    pub repairs: Vec<&'s Tested<'a>>,
}

impl<'a> Defect<'_, 'a> {
    /// The ledger's account of it.
    pub fn finding(&self) -> &'a Finding {
        &self.refuted.step.finding
    }
}

/// The defects by severity. Within one severity, those with a headline come first.
///
/// Where the step that repeats name is not refuted in `audit`, the first of them takes its place.
pub fn defects<'s, 'a>(audit: &'s [Audited<'a>]) -> Vec<Defect<'s, 'a>> {
    let steps = || audit.iter().flat_map(|owner| owner.steps.iter().map(move |step| (owner, step)));
    let mut refuted: Vec<_> = steps().filter(|(_, tested)| tested.is_refuted()).collect();
    refuted.sort_by_key(|(_, tested)| tested.step.finding.same_as.is_some());

    let mut defects = Vec::<Defect>::new();
    // For the id of each refuted step, and of each step that a repeat names, its defect.
    let mut places = HashMap::<&str, usize>::new();
    for (owner, tested) in refuted {
        let original = tested.step.finding.same_as.as_ref().unwrap_or(&tested.step.id);
        let place = *places.entry(original).or_insert(defects.len());
        places.insert(&tested.step.id, place);
        match defects.get_mut(place) {
            Some(defect) => defect.repeats.push(tested),
            None => {
                defects.push(Defect { owner, refuted: tested, repeats: vec![], repairs: vec![] })
            }
        }
    }
    for (_, tested) in steps() {
        for &place in tested.step.repairs.iter().filter_map(|id| places.get(id.as_str())) {
            let repairs = &mut defects[place].repairs;
            if repairs.last().is_none_or(|last| last.step.id != tested.step.id) {
                repairs.push(tested);
            }
        }
    }
    defects.sort_by_key(|defect| {
        let Finding { severity, headline, .. } = defect.finding();
        (severity.is_none(), *severity, headline.is_none())
    });
    defects
}
