//! A partial assignment with unit propagation, for the learner and the counter.
//!
//! The problem's short clauses are read from its shared lists, which nothing has to keep up to
//! date. Wide clauses and lemmas have two watched literals each.

use std::sync::Arc;

use super::problem::Problem;
use orthant_cnf::{Lit, Var};

/// The numbers let one sum tell the state of two or three literals.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Value {
    False = 0,
    Free = 1,
    True = 4,
}

/// Where a watched clause starts in the arena.
pub type Reference = u32;

/// The words before a clause's literals in the arena.
const HEADER: usize = 3;
const LENGTH: usize = 0;
/// Where the last search for a literal to watch ended. Starting there keeps the searches linear.
const CURSOR: usize = 1;
/// A number of the caller's choice.
const TAG: usize = 2;
/// In place of a reference: the watch's blocker is the whole rest of the clause.
const BINARY: Reference = Reference::MAX;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause needs no look.
    blocker: Lit,
    clause: Reference,
}

/// Why a literal is true.
#[derive(Clone, Copy)]
pub enum Reason {
    /// It is a decision, or holds at level zero.
    Given,
    /// The rest of a short clause, which may be padded.
    Short([Lit; 2]),
    /// A watched clause, in which it comes first.
    Watched(Reference),
}

impl Reason {
    #[inline(always)]
    pub fn clause(&self) -> Option<Reference> {
        if let Self::Watched(clause) = *self { Some(clause) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub level: u32,
    pub reason: Reason,
}

/// A false literal that `reason` implies.
#[derive(Clone, Copy)]
pub struct Conflict {
    pub lit: Lit,
    pub reason: Reason,
}

/// The assignment itself.
pub struct Trail {
    values: Vec<Value>,
    origins: Vec<Origin>,
    /// The true literals, in order.
    pub literals: Vec<Lit>,
    /// The number of true literals when each level was opened.
    levels: Vec<usize>,
}

impl Trail {
    #[inline(always)]
    pub fn value(&self, lit: Lit) -> Value {
        self.values[lit.index()]
    }

    #[inline(always)]
    pub fn is_free(&self, var: Var) -> bool {
        self.value(var.positive()) == Value::Free
    }

    #[inline(always)]
    pub fn origin(&self, var: Var) -> &Origin {
        &self.origins[var.index()]
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// The number of true literals up to and including `level`.
    pub fn length_at(&self, level: usize) -> usize {
        self.levels.get(level).copied().unwrap_or(self.literals.len())
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.literals.len());
    }

    /// Makes a free literal true.
    #[inline(always)]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        self.values[lit.index()] = Value::True;
        self.values[(!lit).index()] = Value::False;
        self.origins[lit.var().index()] = Origin { level: self.levels.len() as u32, reason };
        self.literals.push(lit);
    }

    /// Makes a literal true, unless it is false.
    #[inline(always)]
    pub fn imply(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        match self.value(lit) {
            Value::True => {}
            Value::Free => self.assign(lit, reason),
            Value::False => return Err(Conflict { lit, reason }),
        }
        Ok(())
    }
}

pub struct Propagator {
    pub problem: Arc<Problem>,
    pub trail: Trail,
    /// How many literals of the trail have had their clauses visited.
    propagated: usize,
    /// Each watched clause's header and then its literals, the watched two first.
    arena: Vec<Lit>,
    watches: Vec<Vec<Watch>>,
    /// Work that no meter has seen yet.
    pub steps: u64,
}

impl Propagator {
    /// The tag of the problem's own clauses.
    pub const UNTAGGED: u32 = u32::MAX;

    /// Nothing is assigned, not even the unit clauses.
    pub fn new(problem: Arc<Problem>) -> Self {
        let mut values = vec![Value::Free; 2 * problem.variables];
        values.extend([Value::False, Value::True]);
        let origins = vec![Origin { level: 0, reason: Reason::Given }; problem.variables + 1];
        let mut propagator = Self {
            trail: Trail { values, origins, literals: Vec::new(), levels: Vec::new() },
            propagated: 0,
            arena: Vec::new(),
            watches: vec![Vec::new(); problem.literal_count()],
            steps: 0,
            problem: problem.clone(),
        };
        problem.wide.iter().for_each(|clause| _ = propagator.add(clause, Self::UNTAGGED));
        propagator
    }

    pub fn bytes(&self) -> usize {
        // The watches take about as much as the clauses, and a variable has a few dozen bytes.
        2 * size_of_val(&*self.arena) + 48 * self.watches.len()
    }

    pub fn assign_unit_clauses(&mut self) -> Result<(), Conflict> {
        let padding = self.problem.padding();
        let mut units = self.problem.triples.iter().filter(|triple| triple[1] == padding);
        units.try_for_each(|unit| self.trail.imply(unit[0], Reason::Given))
    }

    /// Assigns literals from which nothing more follows. They may violate short clauses.
    pub fn assign_settled(&mut self, literals: impl Iterator<Item = Lit>) {
        literals.for_each(|lit| self.trail.assign(lit, Reason::Given));
        while let Some(&lit) = self.trail.literals.get(self.propagated) {
            self.propagated += 1;
            let outcome = self.visit_watches(!lit);
            assert!(outcome.is_ok(), "only short clauses are ever violated");
        }
    }

    /// Adds a clause of two or more literals and watches its first two. Returns the reason that it
    /// is for its first literal.
    pub fn add(&mut self, literals: &[Lit], tag: u32) -> Reason {
        if let [a, b] = *literals {
            self.watch([a, b], BINARY);
            return Reason::Short([b, self.problem.padding()]);
        }
        let clause = self.arena.len() as Reference;
        self.arena.extend([literals.len(), 2, tag as usize].map(Lit::from_index));
        self.arena.extend_from_slice(literals);
        self.watch([literals[0], literals[1]], clause);
        Reason::Watched(clause)
    }

    fn watch(&mut self, [a, b]: [Lit; 2], clause: Reference) {
        self.watches[a.index()].push(Watch { blocker: b, clause });
        self.watches[b.index()].push(Watch { blocker: a, clause });
    }

    #[inline(always)]
    pub fn clause(&self, clause: Reference) -> &[Lit] {
        let start = clause as usize;
        &self.arena[start + HEADER..][..self.arena[start + LENGTH].index()]
    }

    pub fn tag(&self, clause: Reference) -> u32 {
        self.arena[clause as usize + TAG].index() as u32
    }

    /// The watched clauses of three or more literals.
    pub fn references(&self) -> impl Iterator<Item = Reference> {
        let next = |&clause: &Reference| {
            let end = clause as usize + HEADER + self.clause(clause).len();
            (end < self.arena.len()).then_some(end as Reference)
        };
        std::iter::successors((!self.arena.is_empty()).then_some(0), next)
    }

    /// The false literals that make up a reason.
    #[inline(always)]
    pub fn antecedents<'a>(&'a self, reason: &'a Reason) -> &'a [Lit] {
        match reason {
            Reason::Given => &[],
            Reason::Short(rest) => rest,
            Reason::Watched(clause) => &self.clause(*clause)[1..],
        }
    }

    /// Gives each clause of three or more literals a new tag, or drops it. `retag` is told whether
    /// the clause is satisfied. This is for level zero, where no reason is needed any more.
    pub fn retain(&mut self, mut retag: impl FnMut(u32, Value) -> Option<u32>) {
        let references: Vec<_> = self.references().collect();
        let old = std::mem::take(&mut self.arena);
        self.watches.iter_mut().for_each(|list| list.retain(|watch| watch.clause == BINARY));
        self.steps += (old.len() / 4 + self.watches.len()) as u64;
        let mut free = Vec::new();
        for start in references.into_iter().map(|clause| clause as usize) {
            let literals = &old[start + HEADER..][..old[start + LENGTH].index()];
            let is_satisfied = literals.iter().any(|&lit| self.trail.value(lit) == Value::True);
            let value = if is_satisfied { Value::True } else { Value::Free };
            if let Some(tag) = retag(old[start + TAG].index() as u32, value)
                && !is_satisfied
            {
                // Propagation is complete, so at least two literals are free.
                free.clear();
                free.extend(literals.iter().filter(|lit| self.trail.is_free(lit.var())));
                // A binary clause has no tag, so a false literal stays to make up three.
                let mut lost = literals.iter().filter(|lit| !self.trail.is_free(lit.var()));
                free.extend(lost.next().filter(|_| free.len() == 2));
                self.add(&free, tag);
            }
        }
    }

    /// Undoes all levels above `level`, and shows each literal undone.
    #[inline]
    pub fn backtrack(&mut self, level: usize, mut undone: impl FnMut(Lit)) {
        let length = self.trail.length_at(level);
        for lit in self.trail.literals.drain(length..) {
            self.trail.values[lit.index()] = Value::Free;
            self.trail.values[(!lit).index()] = Value::Free;
            undone(lit);
        }
        self.trail.levels.truncate(level);
        self.propagated = self.propagated.min(length);
    }

    /// Makes true the last literal of each clause whose others are false, until none is left.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&lit) = self.trail.literals.get(self.propagated) {
            self.propagated += 1;
            self.visit_short_clauses(!lit)?;
            self.visit_watches(!lit)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_short_clauses(&mut self, falsified: Lit) -> Result<(), Conflict> {
        let partners = self.problem.partners();
        let binary = partners.binary.get(falsified.index());
        let ternary = partners.ternary.get(falsified.index());
        self.steps += 3 + (binary.len() + ternary.len()) as u64 / 6;
        let reason = Reason::Short([falsified, self.problem.padding()]);
        for &other in binary {
            self.trail.imply(other, reason)?;
        }
        for &[b, c] in ternary {
            let b_value = self.trail.value(b);
            // One of the two is false, and the other is not true.
            if b_value as u8 + self.trail.value(c) as u8 <= Value::Free as u8 {
                let (last, lost) = if b_value == Value::False { (c, b) } else { (b, c) };
                self.trail.imply(last, Reason::Short([falsified, lost]))?;
            }
        }
        Ok(())
    }

    /// Afterwards a clause watches `falsified` only if another of its literals is true, or at a
    /// conflict.
    #[inline(always)]
    fn visit_watches(&mut self, falsified: Lit) -> Result<(), Conflict> {
        if self.watches[falsified.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let mut outcome = Ok(());
        // The watches before `kept` stay, and those from `seen` on are still to visit.
        let mut kept = 0;
        let mut seen = 0;
        while let Some(&watch) = watches.get(seen) {
            seen += 1;
            watches[kept] = watch;
            kept += 1;
            if self.trail.value(watch.blocker) == Value::True {
                continue;
            }
            let (last, reason) = if watch.clause == BINARY {
                (watch.blocker, Reason::Short([falsified, self.problem.padding()]))
            } else if let Some(last) = self.rewatch(watch.clause, falsified) {
                watches[kept - 1].blocker = last;
                (last, Reason::Watched(watch.clause))
            } else {
                kept -= 1;
                continue;
            };
            if let Err(conflict) = self.trail.imply(last, reason) {
                outcome = Err(conflict);
                break;
            }
        }
        self.steps += seen as u64 / 4;
        watches.drain(kept..seen);
        self.watches[falsified.index()] = watches;
        outcome
    }

    /// Watches a literal that is not false in place of `falsified`. If there is none or no need,
    /// returns the other watched literal, which then comes first in the clause.
    #[inline(always)]
    fn rewatch(&mut self, clause: Reference, falsified: Lit) -> Option<Lit> {
        self.steps += 1;
        let (header, rest) = self.arena[clause as usize..].split_at_mut(HEADER);
        let literals = &mut rest[..header[LENGTH].index()];
        let other = Lit::from_index(literals[0].index() ^ literals[1].index() ^ falsified.index());
        if self.trail.value(other) == Value::True {
            return Some(other);
        }
        literals[0] = other;
        let cursor = header[CURSOR].index();
        let is_usable = |&place: &usize| self.trail.value(literals[place]) != Value::False;
        let found =
            (cursor..literals.len()).find(is_usable).or_else(|| (2..cursor).find(is_usable));
        let Some(place) = found else {
            literals[1] = falsified;
            return Some(other);
        };
        header[CURSOR] = Lit::from_index(place);
        literals[1] = std::mem::replace(&mut literals[place], falsified);
        self.watches[literals[1].index()].push(Watch { blocker: other, clause });
        None
    }
}
