//! Turns conflicts into clauses that unit propagation can confirm.

use super::order::Order;
use super::watched::{Reference, Watched};
use orthant_cnf::{Lit, Var};

const MAX_MINIMISATION_DEPTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// In the clause, or implied by it.
    Covered,
    NotCovered,
}

pub struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<Var>,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Self { marks: vec![Mark::Unseen; variables], marked: Vec::new() }
    }

    /// The clause at the first unique implication point, latest level first.
    pub fn learn(
        &mut self,
        state: &mut Watched,
        order: &mut Order,
        conflict: Reference,
    ) -> Vec<Lit> {
        let (mut learnt, mut reason) = (Vec::new(), conflict);
        let (mut pending, mut place) = (0, state.trail.len());
        let asserted = loop {
            state.clauses[reason as usize].is_used = true;
            state.steps += 2 * state.clause(reason).len() as u64;
            for &lit in state.clause(reason) {
                let level = state.origin(lit.var()).level;
                if level > 0 && self.mark(lit.var(), Mark::Covered) {
                    order.bump(lit.var());
                    if level == state.level() { pending += 1 } else { learnt.push(lit) }
                }
            }
            let is_marked = |lit: &Lit| self.marks[lit.var().index()] == Mark::Covered;
            place = state.trail[..place].iter().rposition(is_marked).expect("one is pending");
            pending -= 1;
            match state.origin(state.trail[place].var()).reason {
                Some(next) if pending > 0 => reason = next,
                _ => break !state.trail[place],
            }
        };
        learnt.retain(|lit| !self.follows(state, lit.var(), 0));
        learnt.push(asserted);
        learnt.sort_unstable_by_key(|lit| std::cmp::Reverse(state.origin(lit.var()).level));
        state.steps += 2 * self.marked.len() as u64;
        self.clear();
        learnt
    }

    /// The levels whose decisions gave `var` its value.
    pub fn decisive_levels(&mut self, state: &mut Watched, var: Var) -> Vec<usize> {
        let (mut levels, mut next) = (Vec::new(), 0);
        self.mark(var, Mark::Covered);
        while let Some(&var) = self.marked.get(next) {
            next += 1;
            let origin = state.origin(var);
            match origin.reason {
                _ if origin.level == 0 => {}
                None => levels.push(origin.level),
                Some(reason) => {
                    state.clause(reason).iter().for_each(|l| _ = self.mark(l.var(), Mark::Covered));
                }
            }
        }
        state.steps += 2 * next as u64;
        self.clear();
        levels
    }

    /// Whether the value of `var` follows from the other literals of the clause.
    fn follows(&mut self, state: &Watched, var: Var, depth: usize) -> bool {
        let reason = state.origin(var).reason.filter(|_| depth < MAX_MINIMISATION_DEPTH);
        let Some(reason) = reason else { return false };
        state.clause(reason).iter().map(|lit| lit.var()).all(|other| {
            if other == var || state.origin(other).level == 0 {
                return true;
            }
            if self.marks[other.index()] == Mark::Unseen {
                let follows = self.follows(state, other, depth + 1);
                self.mark(other, if follows { Mark::Covered } else { Mark::NotCovered });
            }
            self.marks[other.index()] == Mark::Covered
        })
    }

    /// Marks a variable, if it has no mark yet.
    fn mark(&mut self, var: Var, mark: Mark) -> bool {
        let is_new = self.marks[var.index()] == Mark::Unseen;
        if is_new {
            self.marks[var.index()] = mark;
            self.marked.push(var);
        }
        is_new
    }

    fn clear(&mut self) {
        self.marked.drain(..).for_each(|var| self.marks[var.index()] = Mark::Unseen);
    }
}
