//! Checks the learnt clauses of a count, which the format calls its `lemmas`.
//!
//! Each must follow by unit propagation: if making it false leads to a conflict with the clauses
//! before it, then every model of those satisfies it. Missing a propagation could only reject a
//! clause, so soundness needs just one thing of the watches: a literal is made true only when all
//! the others of a clause are false.

use super::Fault;
use super::form::{ClauseId, Form, Lit};
use super::words::Words;
use crate::invalid::require;
use crate::{Context, Interrupt, Invalid};

/// The learnt clauses in `text`, in order. Each is true in every model of `clauses`.
pub fn derive(
    form: &Form,
    clauses: &[Vec<Lit>],
    text: &str,
    interrupt: &Interrupt,
) -> Result<Vec<Vec<Lit>>, Invalid> {
    Ok(learn(form, clauses, text, interrupt)?.0)
}

/// Accepts only if every model of `clauses` satisfies the `goals`. Each must follow by unit
/// propagation, after the learnt clauses in `text`.
pub fn entail(
    form: &Form,
    clauses: &[Vec<Lit>],
    text: &str,
    goals: &[Vec<Lit>],
    interrupt: &Interrupt,
) -> Result<(), Invalid> {
    let (_, mut known) = learn(form, clauses, text, interrupt)?;
    for (number, goal) in (1..).zip(goals) {
        interrupt.poll()?;
        require(known.implies(goal), Fault::NotEntailed(number))?;
    }
    Ok(())
}

fn learn(
    form: &Form,
    clauses: &[Vec<Lit>],
    text: &str,
    interrupt: &Interrupt,
) -> Result<(Vec<Vec<Lit>>, Propagator), Invalid> {
    let mut known = Propagator::new(form.occurring());
    clauses.iter().for_each(|clause| known.add(clause));
    let mut words = Words::new(text);
    let mut learnt = Vec::new();
    while !words.is_empty() {
        interrupt.poll()?;
        if words.skip("d") {
            // A dropped clause is still true. It is only left out of the propagation, for speed.
            let number: usize = words.number()?;
            require((1..=learnt.len()).contains(&number), Fault::NoSuchLearnt(number))?;
            known.drop(clauses.len() + number - 1);
        } else {
            let number = learnt.len() + 1;
            let clause = read_clause(form, &mut words).at(|| format!("lemma {number}"))?;
            require(known.implies(&clause), Fault::NotDerived(number))?;
            known.add(&clause);
            learnt.push(clause);
        }
    }
    Ok((learnt, known))
}

fn read_clause(form: &Form, words: &mut Words) -> Result<Vec<Lit>, Fault> {
    let mut clause = Vec::new();
    while !words.skip("0") {
        clause.push(form.literal(words.number()?)?);
    }
    Ok(clause)
}

/// Unit propagation has found a clause with no literal left.
struct Conflict;

/// Between calls, the trail holds only literals that are true in every model.
struct Propagator {
    /// Each is watched on its first two literals. A dropped clause is left empty.
    clauses: Vec<Vec<Lit>>,
    /// By literal.
    watches: Vec<Vec<ClauseId>>,
    /// By literal.
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    /// Whether the clauses are known to have no model.
    is_refuted: bool,
}

impl Propagator {
    fn new(variables: usize) -> Self {
        Self {
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            trail: Vec::new(),
            is_refuted: false,
        }
    }

    fn is_false(&self, lit: Lit) -> bool {
        self.is_true[(!lit).index()]
    }

    fn add(&mut self, clause: &[Lit]) {
        let mut clause: Vec<_> =
            clause.iter().copied().filter(|&lit| !self.is_false(lit)).collect();
        clause.sort_unstable();
        clause.dedup();
        match clause[..] {
            [] => self.is_refuted = true,
            [unit] => self.is_refuted |= self.assume(unit).is_err(),
            [first, second, ..] => {
                self.watches[first.index()].push(self.clauses.len());
                self.watches[second.index()].push(self.clauses.len());
            }
        }
        self.clauses.push(clause);
    }

    fn drop(&mut self, id: ClauseId) {
        self.clauses[id] = Vec::new();
    }

    fn implies(&mut self, clause: &[Lit]) -> bool {
        let assigned = self.trail.len();
        // All literals are made false first, so that a clause that is known conflicts at once.
        let outcome = clause.iter().try_for_each(|&lit| self.make_true(!lit));
        let follows = self.is_refuted || outcome.and_then(|()| self.propagate(assigned)).is_err();
        for lit in self.trail.drain(assigned..) {
            self.is_true[lit.index()] = false;
        }
        follows
    }

    /// Makes `lit` true, with all that follows.
    fn assume(&mut self, lit: Lit) -> Result<(), Conflict> {
        let next = self.trail.len();
        self.make_true(lit)?;
        self.propagate(next)
    }

    /// Makes true all that follows from the trail, from place `next` on.
    fn propagate(&mut self, mut next: usize) -> Result<(), Conflict> {
        while let Some(&assigned) = self.trail.get(next) {
            next += 1;
            self.visit_watchers(!assigned)?;
        }
        Ok(())
    }

    /// Moves each watch on a false literal to another literal, or else propagates its clause.
    fn visit_watchers(&mut self, falsified: Lit) -> Result<(), Conflict> {
        let mut place = 0;
        while let Some(&id) = self.watches[falsified.index()].get(place) {
            let clause = &mut self.clauses[id];
            if clause.is_empty() {
                self.watches[falsified.index()].swap_remove(place);
                continue;
            }
            if clause[0] == falsified {
                clause.swap(0, 1);
            }
            // Now the false literal is the second, and the other watch is the first.
            let other = clause[0];
            if self.is_true[other.index()] {
                place += 1;
            } else if let Some(i) = (2..clause.len()).find(|&i| !self.is_true[(!clause[i]).index()])
            {
                clause.swap(1, i);
                self.watches[clause[1].index()].push(id);
                self.watches[falsified.index()].swap_remove(place);
            } else {
                self.make_true(other)?;
                place += 1;
            }
        }
        Ok(())
    }

    fn make_true(&mut self, lit: Lit) -> Result<(), Conflict> {
        if self.is_false(lit) {
            return Err(Conflict);
        }
        if !self.is_true[lit.index()] {
            self.is_true[lit.index()] = true;
            self.trail.push(lit);
        }
        Ok(())
    }
}
