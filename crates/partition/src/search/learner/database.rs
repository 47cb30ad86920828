//! The lemmas that the learner holds: which to keep, and how to shorten them.

use std::cmp::Reverse;

use super::analysis::Analysis;
use super::citations::Citations;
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
    citations: Citations,
    /// The literals of level zero that the log accounts for.
    noted_units: usize,
}

impl Database {
    pub fn new(log: Option<Lemmas>) -> Self {
        Self { entries: Vec::new(), log, citations: Citations::default(), noted_units: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.log.as_ref().map_or(0, Lemmas::bytes) + self.citations.bytes()
    }

    /// Takes note that the next lemma rests on these clauses.
    pub fn cite(&mut self, state: &Propagator, clauses: &[Reference]) {
        let Some(log) = &self.log else { return };
        for entry in clauses.iter().filter_map(|&c| self.entries.get(state.tag(c) as usize)) {
            self.citations.cite(log.count() as LemmaId + 1, entry.lemma);
        }
    }

    /// Makes a lemma of each new literal of level zero that a watched clause has implied. No later
    /// lemma cites that clause, so a trimmed log would otherwise lose the literal.
    pub fn note_units(&mut self, state: &Propagator) {
        let units = &state.trail.literals[..state.trail.length_at(0)];
        for &unit in &units[self.noted_units..] {
            if let Some(clause) = state.trail.origin(unit.var()).reason.clause() {
                self.cite(state, &[clause]);
                self.note(&[unit]);
            }
        }
        self.noted_units = units.len();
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
            if self.log.is_some() {
                self.citations.track(lemma);
            }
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
            self.cite(state, &analysis.cited);
            let reason = self.add(state, &shorter, glue);
            if let [unit] = shorter[..] {
                return state.trail.assign(unit, reason);
            }
        }
    }

    /// What the units, and the empty clause if there is one, need of the log.
    pub fn trimmed_log(&self) -> Option<Lemmas> {
        self.log.as_ref().map(|log| self.citations.trim(log))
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
            let lemma = analysis.blame(state, &violated);
            analysis.cited.extend(conflict.reason.clause());
            Some(lemma)
        }
    });
    state.backtrack(0, |_| {});
    lemma.filter(|lemma| lemma.len() < literals.len())
}
