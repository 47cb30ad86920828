//! Which lemmas each lemma was derived from, so that a proof can be trimmed before its replay.
//!
//! Most lemmas lead nowhere, and the others are needed only for a short while. A replay that is
//! told so has few clauses to propagate.

use orthant_cnf::{LemmaId, LemmaStep, Lemmas};

#[derive(Default)]
pub struct Citations {
    /// The lemmas that are cited whenever they are used, in order. All others have to stay.
    tracked: Vec<LemmaId>,
    /// A lemma and one that it uses, in the order of the former.
    uses: Vec<(LemmaId, LemmaId)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Always,
    Never,
    Until(LemmaId),
}

impl Citations {
    pub fn track(&mut self, lemma: LemmaId) {
        self.tracked.push(lemma);
    }

    pub fn cite(&mut self, user: LemmaId, used: LemmaId) {
        self.uses.push((user, used));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.tracked) + size_of_val(&*self.uses)
    }

    /// Leaves out the tracked lemmas that nothing rests on, and drops the others after their last use.
    pub fn trim(&self, log: &Lemmas) -> Lemmas {
        let mut needs = vec![Need::Always; log.count() + 1];
        self.tracked.iter().for_each(|&lemma| needs[lemma as usize] = Need::Never);
        // Going backward, a lemma's need is settled before its own uses are reached.
        let mut last_uses = Vec::new();
        for &(user, used) in self.uses.iter().rev() {
            if needs[user as usize] != Need::Never && needs[used as usize] == Need::Never {
                needs[used as usize] = Need::Until(user);
                last_uses.push(used);
            }
        }

        let mut trimmed = Lemmas::default();
        // For each lemma so far, its new number.
        let mut numbers = vec![0];
        for step in log.steps() {
            match step {
                LemmaStep::Add(lemma) => {
                    let old = numbers.len();
                    numbers.push(if needs[old] == Need::Never { 0 } else { trimmed.add(lemma) });
                    let ends_here = Need::Until(old as LemmaId);
                    while let Some(used) = last_uses.pop_if(|id| needs[*id as usize] == ends_here) {
                        trimmed.drop(numbers[used as usize]);
                    }
                }
                LemmaStep::Drop(lemma) if needs[lemma as usize] == Need::Always => {
                    trimmed.drop(numbers[lemma as usize]);
                }
                LemmaStep::Drop(_) => {}
            }
        }
        trimmed
    }
}
