//! Clauses with two watched literals each, and the assignment that they propagate.

use super::LemmaId;
use orthant_cnf::{Lit, Var};

/// A clause's place in [`Watched::clauses`].
pub type Reference = u32;

#[derive(Clone, Copy)]
pub struct Header {
    start: usize,
    pub length: u32,
    /// The decision levels that it spanned when learnt; zero for a clause that must stay.
    pub glue: u32,
    pub lemma: LemmaId,
    /// Whether a conflict has used it since the last reduction.
    pub is_used: bool,
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause needs no look.
    blocker: Lit,
    clause: Reference,
    is_binary: bool,
}

/// When and why a variable got its value.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub level: usize,
    pub reason: Option<Reference>,
}

pub struct Watched {
    pub clauses: Vec<Header>,
    literals: Vec<Lit>,
    watches: Vec<Vec<Watch>>,
    values: Vec<Option<bool>>,
    origins: Vec<Origin>,
    pub trail: Vec<Lit>,
    /// The length of the trail at each decision.
    decisions: Vec<usize>,
    propagated: usize,
    /// Work that no meter has seen yet.
    pub steps: u64,
}

impl Watched {
    pub fn new(variables: usize) -> Self {
        Self {
            clauses: Vec::new(),
            literals: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            values: vec![None; 2 * variables],
            origins: vec![Origin::default(); variables],
            trail: Vec::new(),
            decisions: Vec::new(),
            propagated: 0,
            steps: 0,
        }
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    #[inline]
    pub fn origin(&self, var: Var) -> Origin {
        self.origins[var.index()]
    }

    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    #[inline]
    pub fn clause(&self, clause: Reference) -> &[Lit] {
        let Header { start, length, .. } = self.clauses[clause as usize];
        &self.literals[start..][..length as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.literals) + 80 * (self.clauses.len() + self.values.len())
    }

    /// Adds a clause of two or more literals, and watches its first two.
    pub fn add(&mut self, literals: &[Lit], glue: u32, lemma: LemmaId) -> Reference {
        let (clause, start) = (self.clauses.len() as Reference, self.literals.len());
        let length = literals.len() as u32;
        self.clauses.push(Header { start, length, glue, lemma, is_used: false });
        self.literals.extend_from_slice(literals);
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[watched.index()].push(Watch { blocker, clause, is_binary: length == 2 });
        }
        clause
    }

    /// Drops clauses. It is for level zero, where no reason is needed any more.
    pub fn retain(&mut self, mut keep: impl FnMut(Reference, &Header) -> bool) {
        let (clauses, literals) =
            (std::mem::take(&mut self.clauses), std::mem::take(&mut self.literals));
        self.watches.iter_mut().for_each(Vec::clear);
        self.steps += (clauses.len() + self.watches.len()) as u64;
        for (_, header) in (0..).zip(&clauses).filter(|&(clause, header)| keep(clause, header)) {
            self.add(
                &literals[header.start..][..header.length as usize],
                header.glue,
                header.lemma,
            );
        }
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Option<Reference>) {
        (self.values[lit.index()], self.values[(!lit).index()]) = (Some(true), Some(false));
        self.origins[lit.var().index()] = Origin { level: self.level(), reason };
        self.trail.push(lit);
    }

    /// Opens a level, which stays empty if `lit` is true already.
    pub fn decide(&mut self, lit: Lit) {
        self.decisions.push(self.trail.len());
        if self.value(lit).is_none() {
            self.assign(lit, None);
        }
    }

    /// Undoes all levels above `level`, and shows each literal undone.
    pub fn backtrack(&mut self, level: usize, mut undone: impl FnMut(Lit)) {
        let Some(&length) = self.decisions.get(level) else { return };
        for lit in self.trail.drain(length..) {
            (self.values[lit.index()], self.values[(!lit).index()]) = (None, None);
            undone(lit);
        }
        self.decisions.truncate(level);
        self.propagated = length;
    }

    /// Propagates to the end, or to a clause whose literals are all false.
    pub fn propagate(&mut self) -> Option<Reference> {
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            self.steps += 3 + watches.len() as u64 / 2;
            let mut conflict = None;
            watches.retain_mut(|watch| {
                if conflict.is_some() || self.value(watch.blocker) == Some(true) {
                    return true;
                }
                if !watch.is_binary && self.move_watch(watch, !lit) {
                    return false;
                }
                match self.value(watch.blocker) {
                    None => self.assign(watch.blocker, Some(watch.clause)),
                    Some(false) => conflict = Some(watch.clause),
                    Some(true) => {}
                }
                true
            });
            self.watches[(!lit).index()] = watches;
            if conflict.is_some() {
                return conflict;
            }
        }
        None
    }

    /// Makes the other watched literal the blocker. Unless that is true, tries to watch a literal
    /// that is not false in place of `falsified`.
    #[inline]
    fn move_watch(&mut self, watch: &mut Watch, falsified: Lit) -> bool {
        let Header { start, length, .. } = self.clauses[watch.clause as usize];
        let clause = &mut self.literals[start..][..length as usize];
        if clause[0] == falsified {
            clause.swap(0, 1);
        }
        watch.blocker = clause[0];
        self.steps += 1;
        if self.values[clause[0].index()] == Some(true) {
            return false;
        }
        let other = (2..clause.len()).find(|&i| self.values[clause[i].index()] != Some(false));
        if let Some(other) = other {
            clause.swap(1, other);
            self.watches[clause[1].index()].push(*watch);
        }
        other.is_some()
    }
}
