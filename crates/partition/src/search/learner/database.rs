//! The lemmas that the learner holds: which to keep, and how to shorten them.

use std::cmp::Reverse;

use super::analysis::Analysis;
use crate::search::propagator::{Propagator, Reason, Reference, Value};
use orthant_cnf::{LemmaId, Lemmas, Lit};

/// Lemmas that span at most this many levels are kept for good.
const CORE_GLUE: u32 = 2;
/// Those that span at most this many outlast one more reduction, and are worth shortening.
const GOOD_GLUE: u32 = 6;

struct Entry {
    lemma: LemmaId,
    /// The fewest decision levels that it has spanned.
    glue: u32,
    /// The reductions that it outlasts without another use.
    lives: u8,
    is_vivified: bool,
    is_doomed: bool,
}

pub struct Database {
    /// One for each watched lemma of three or more literals, whose tag is its place here.
    entries: Vec<Entry>,
    /// Every lemma and drop, if they are kept.
    pub log: Option<Lemmas>,
}

impl Database {
    pub fn new(log: Option<Lemmas>) -> Self {
        Self { entries: Vec::new(), log }
    }

    /// Writes a lemma into the log. Without a log its number means nothing.
    pub fn note(&mut self, lemma: &[Lit]) -> LemmaId {
        self.log.as_mut().map_or(0, |log| log.add(lemma))
    }

    /// Notes a lemma and watches it. Returns the reason that it is for its first literal.
    pub fn add(&mut self, state: &mut Propagator, literals: &[Lit], glue: u32) -> Reason {
        let lemma = self.note(literals);
        if literals.len() == 1 {
            return Reason::Given;
        }
        let reason = state.add(literals, self.entries.len() as u32);
        if let Reason::Watched(_) = reason {
            self.entries.push(Entry {
                lemma,
                glue,
                lives: 1,
                is_vivified: false,
                is_doomed: false,
            });
        }
        reason
    }

    /// Prolongs the lemmas that the last conflict used.
    pub fn note_uses(&mut self, state: &Propagator, analysis: &mut Analysis) {
        for place in 0..analysis.used.len() {
            let clause = analysis.used[place];
            let Some(entry) = self.entries.get_mut(state.tag(clause) as usize) else { continue };
            if entry.glue > CORE_GLUE {
                entry.glue = entry.glue.min(analysis.glue(state, state.clause(clause)));
                entry.lives = if entry.glue <= GOOD_GLUE { 2 } else { 1 };
            }
        }
    }

    /// Drops the worse three quarters of the lemmas that have gone unused. For level zero.
    pub fn reduce(&mut self, state: &mut Propagator) {
        let is_idle = |entry: &&mut Entry| entry.glue > CORE_GLUE && entry.lives == 0;
        let mut idle: Vec<_> = self.entries.iter_mut().filter(is_idle).collect();
        idle.sort_by_key(|entry| Reverse(entry.glue));
        let doomed = idle.len() * 3 / 4;
        idle[..doomed].iter_mut().for_each(|entry| entry.is_doomed = true);

        let old = std::mem::take(&mut self.entries);
        state.retain(|tag, value| {
            let Some(entry) = old.get(tag as usize) else { return Some(tag) };
            if entry.is_doomed || value == Value::True {
                self.log.iter_mut().for_each(|log| log.drop(entry.lemma));
                return None;
            }
            self.entries.push(Entry { lives: entry.lives.saturating_sub(1), ..*entry });
            Some(self.entries.len() as u32 - 1)
        });
    }

    /// Shortens good lemmas, the latest first, for about `steps`. For level zero. It stops at a
    /// unit, which it leaves for the caller to propagate.
    pub fn vivify(&mut self, state: &mut Propagator, analysis: &mut Analysis, steps: u64) {
        let is_worthy = |&clause: &Reference| {
            let entry = self.entries.get(state.tag(clause) as usize);
            entry.is_some_and(|entry| entry.glue <= GOOD_GLUE && !entry.is_vivified)
        };
        let mut worthy: Vec<_> = state.references().filter(is_worthy).collect();
        let end = state.steps + steps;
        while let Some(clause) = worthy.pop().filter(|_| state.steps < end) {
            let shorter = shortened(state, analysis, clause);
            let entry = &mut self.entries[state.tag(clause) as usize];
            entry.is_vivified = true;
            let Some(shorter) = shorter else { continue };
            entry.is_doomed = true;
            let glue = entry.glue.min(shorter.len() as u32 - 1);
            let reason = self.add(state, &shorter, glue);
            if let [unit] = shorter[..] {
                return state.trail.assign(unit, reason);
            }
        }
    }

    /// The log, with every lemma that is held here dropped.
    pub fn retire(self) -> Option<Lemmas> {
        let mut log = self.log?;
        self.entries.iter().for_each(|entry| log.drop(entry.lemma));
        Some(log)
    }
}

/// Makes the literals of a clause false one by one. If that leads to a conflict or makes another
/// of them true, those that are to blame form a lemma, which may be shorter.
fn shortened(
    state: &mut Propagator,
    analysis: &mut Analysis,
    clause: Reference,
) -> Option<Vec<Lit>> {
    let literals = state.clause(clause).to_vec();
    if literals.iter().any(|&lit| state.trail.value(lit) == Value::True) {
        return None;
    }
    let lemma = literals.iter().find_map(|&lit| match state.trail.value(lit) {
        Value::False => None,
        Value::True => Some([analysis.blame(state, &[lit]), vec![lit]].concat()),
        Value::Free => {
            state.trail.open_level();
            state.trail.assign(!lit, Reason::Given);
            let conflict = state.propagate().err()?;
            let violated = [state.antecedents(&conflict.reason), &[conflict.lit]].concat();
            Some(analysis.blame(state, &violated))
        }
    });
    state.backtrack(0, |_| {});
    lemma.filter(|lemma| lemma.len() < literals.len())
}
