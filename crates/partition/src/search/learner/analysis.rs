//! Turns conflicts into clauses that unit propagation can confirm.

use crate::search::propagator::{Conflict, Propagator, Reason, Reference};
use orthant_cnf::{Lit, Var};

/// Bounds the recursion. Deeper chains seldom end inside the clause.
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
    /// For each level, the last call of [`Analysis::glue`] that met it.
    met_in: Vec<u64>,
    calls: u64,
    /// The last clause learnt. Its first literal has the latest level, and its second the next.
    pub learnt: Vec<Lit>,
    /// The variables and the watched clauses that it was resolved from.
    pub involved: Vec<Var>,
    pub used: Vec<Reference>,
    /// The further watched clauses that the last lemma rests on.
    pub cited: Vec<Reference>,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Self {
            marks: vec![Mark::Unseen; variables + 1],
            marked: Vec::new(),
            met_in: Vec::new(),
            calls: 0,
            learnt: Vec::new(),
            involved: Vec::new(),
            used: Vec::new(),
            cited: Vec::new(),
        }
    }

    /// Learns the clause at the first unique implication point, and returns the steps taken.
    pub fn learn(&mut self, state: &Propagator, conflict: Conflict) -> u64 {
        let trail = &state.trail;
        self.learnt.clear();
        self.used.clear();
        self.cited.clear();
        let mut steps = 0;
        // The marked literals of the latest level that are not resolved yet. All lie before `place`.
        let mut pending = usize::from(self.take_in(state, conflict.lit));
        let mut place = trail.literals.len();
        let mut reason = &conflict.reason;
        let asserted = loop {
            self.used.extend(reason.clause());
            let antecedents = state.antecedents(reason);
            steps += 3 + antecedents.len() as u64 / 2;
            pending += antecedents.iter().filter(|&&lit| self.take_in(state, lit)).count();
            let is_marked = |lit: &Lit| self.marks[lit.var().index()] == Mark::Covered;
            place = trail.literals[..place].iter().rposition(is_marked).expect("one is pending");
            pending -= 1;
            if pending == 0 {
                break !trail.literals[place];
            }
            reason = &trail.origin(trail.literals[place].var()).reason;
        };
        self.involved.clone_from(&self.marked);

        let mut learnt = std::mem::take(&mut self.learnt);
        self.glue(state, &learnt);
        learnt.retain(|lit| !self.follows(state, lit.var(), 0));
        learnt.push(asserted);
        learnt.sort_unstable_by_key(|lit| std::cmp::Reverse(trail.origin(lit.var()).level));
        self.learnt = learnt;
        steps += 4 * self.marked.len() as u64;
        self.clear();
        steps
    }

    /// Adds a false literal to the resolvent, and tells whether it is a new one of the latest level.
    #[inline(always)]
    fn take_in(&mut self, state: &Propagator, lit: Lit) -> bool {
        let level = state.trail.origin(lit.var()).level as usize;
        if level == 0 || !self.mark(lit.var(), Mark::Covered) {
            return false;
        }
        if level < state.trail.level() {
            self.learnt.push(lit);
        }
        level == state.trail.level()
    }

    /// The number of levels among assigned literals.
    pub fn glue(&mut self, state: &Propagator, literals: &[Lit]) -> u32 {
        self.calls += 1;
        self.met_in.resize(self.met_in.len().max(state.trail.level() + 1), 0);
        let levels = literals.iter().map(|lit| state.trail.origin(lit.var()).level as usize);
        let is_new =
            |&level: &usize| std::mem::replace(&mut self.met_in[level], self.calls) != self.calls;
        levels.filter(is_new).count() as u32
    }

    /// Whether the value of `var` follows from the other literals of the clause, whose levels
    /// [`Analysis::glue`] has just met.
    fn follows(&mut self, state: &Propagator, var: Var, depth: usize) -> bool {
        let origin = state.trail.origin(var);
        // A chain of reasons on a level that the clause lacks ends in that level's decision.
        let is_on_a_met_level = self.met_in[origin.level as usize] == self.calls;
        let is_decision = matches!(origin.reason, Reason::Given);
        if is_decision || !is_on_a_met_level || depth == MAX_MINIMISATION_DEPTH {
            return false;
        }
        let follows = state.antecedents(&origin.reason).iter().map(|lit| lit.var()).all(|other| {
            if self.marks[other.index()] == Mark::Unseen {
                if state.trail.origin(other).level == 0 {
                    return true;
                }
                let follows = self.follows(state, other, depth + 1);
                self.mark(other, if follows { Mark::Covered } else { Mark::NotCovered });
            }
            self.marks[other.index()] == Mark::Covered
        });
        self.cited.extend(origin.reason.clause().filter(|_| follows));
        follows
    }

    /// The negated decisions that gave these literals their values.
    pub fn blame(&mut self, state: &mut Propagator, literals: &[Lit]) -> Vec<Lit> {
        let mut blamed = Vec::new();
        self.cited.clear();
        literals.iter().for_each(|lit| _ = self.mark(lit.var(), Mark::Covered));
        let mut next = 0;
        while let Some(&var) = self.marked.get(next) {
            next += 1;
            let origin = state.trail.origin(var);
            let level = origin.level as usize;
            match &origin.reason {
                _ if level == 0 => {}
                Reason::Given => {
                    blamed.push(!state.trail.literals[state.trail.length_at(level - 1)])
                }
                reason => {
                    self.cited.extend(reason.clause());
                    let antecedents = state.antecedents(reason).iter();
                    antecedents.for_each(|lit| _ = self.mark(lit.var(), Mark::Covered));
                }
            }
        }
        state.steps += 2 * next as u64;
        self.clear();
        blamed
    }

    /// Marks a variable, if it has no mark yet.
    #[inline(always)]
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
