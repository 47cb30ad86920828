//! Makes a problem smaller and keeps its number of models.
//!
//! It removes subsumed clauses, shortens clauses by self-subsuming resolution, and resolves away
//! the outputs of gates where that does not add to the clauses. Only such a variable may go: any
//! other might have two values in a model of the rest.

mod clauses;
mod definitions;

use std::sync::Arc;

use super::gates::{Gate, Simplification};
use super::lists::Lists;
use super::problem::{ClauseId, Problem};
use clauses::Clauses;
use definitions::{Definition, Finder};
use orthant_cnf::{Lemmas, Lit, Var};
use orthant_numeric::budget::Meter;

/// It stops after the steps of this many passes over the problem. Most need fewer than fifty.
const MAX_PASSES: u64 = 150;
/// A resolvent may be longer than its longer parent only up to this many literals.
const MAX_RESOLVENT: usize = 20;
/// A clause whose variables are all in more clauses than this is not tried for subsumption.
const MAX_DEGREE_FOR_SUBSUMPTION: usize = 100;

pub enum Simplified {
    To(Simplification),
    /// The lemmas, if they are kept, end with the empty clause.
    Refuted(Option<Lemmas>),
}

struct Simplifier {
    clauses: Clauses,
    finder: Finder,
    gates: Vec<Gate>,
    removed: Lists<Lit>,
    /// The clauses before this one have been tried for subsumption.
    next_subsumer: ClauseId,
    /// Scratch space, all false between uses.
    is_marked: Vec<bool>,
}

/// Simplifies further, given literals that follow by unit propagation from the lemmas so far.
pub fn simplify(from: Simplification, units: &[Lit], meter: &mut Meter) -> Simplified {
    let Simplification { problem, gates, forward, removed } = from;
    let mut simplifier = Simplifier {
        clauses: Clauses::new(&problem, units, forward),
        finder: Finder::new(problem.literal_count()),
        gates,
        removed,
        next_subsumer: 0,
        is_marked: vec![false; problem.literal_count()],
    };
    // The work cannot be taken up again, so it runs on credit. It may stop anywhere.
    let mut own = meter.budget().with_steps_exactly(MAX_PASSES * problem.size()).meter();
    simplifier.run(&problem, &mut own);
    meter.charge(own.spent());

    let Simplifier { clauses, gates, removed, .. } = simplifier;
    if clauses.has_empty_clause {
        return Simplified::Refuted(clauses.log);
    }
    let problem = Arc::new(clauses.to_problem());
    Simplified::To(Simplification { problem, gates, forward: clauses.log, removed })
}

impl Simplifier {
    /// Tries the variables whose clauses have changed, the rarest first, until none goes.
    fn run(&mut self, problem: &Problem, meter: &mut Meter) -> Option<()> {
        loop {
            self.settle(meter)?;
            let is_touched = |var: &Var| std::mem::take(&mut self.clauses.is_touched[var.index()]);
            let mut candidates: Vec<_> = problem.all_variables().filter(is_touched).collect();
            if candidates.is_empty() {
                return Some(());
            }
            candidates.sort_by_cached_key(|&var| self.clauses.degree(var));
            self.clauses.steps += problem.variables as u64 / 4;
            for var in candidates {
                self.eliminate(var);
                self.settle(meter)?;
            }
        }
    }

    /// Applies the new units and subsumers. Returns nothing if it is time to stop.
    fn settle(&mut self, meter: &mut Meter) -> Option<()> {
        while !self.clauses.has_empty_clause {
            meter.spend(std::mem::take(&mut self.clauses.steps)).ok()?;
            if let Some(unit) = self.clauses.units.pop() {
                // A unit is a gate without inputs.
                if let [lit] = *self.clauses.get(unit) {
                    self.eliminate(lit.var());
                }
            } else if self.next_subsumer < self.clauses.end() {
                self.subsume_with(self.next_subsumer);
                self.next_subsumer += 1;
            } else {
                return Some(());
            }
        }
        None
    }

    fn mark(&mut self, id: ClauseId, is_marked: bool) {
        self.clauses.get(id).iter().for_each(|lit| self.is_marked[lit.index()] = is_marked);
    }

    /// Removes the clauses that hold all literals of this one. From those that hold all but one,
    /// and its negation, it removes that negation.
    fn subsume_with(&mut self, id: ClauseId) {
        let variables = self.clauses.get(id).iter().map(|lit| lit.var());
        let rarest = variables.min_by_key(|&var| self.clauses.degree(var));
        let Some(var) = rarest.filter(|&v| self.clauses.degree(v) <= MAX_DEGREE_FOR_SUBSUMPTION)
        else {
            return;
        };
        let signature = self.clauses.signature(id);
        let may_hold_it =
            |&other: &_| other != id && signature & !self.clauses.signature(other) == 0;
        let others = [var.positive(), var.negative()].map(|lit| self.clauses.with(lit));
        let others: Vec<_> = others.into_iter().flatten().copied().filter(may_hold_it).collect();
        self.clauses.steps += 3 + self.clauses.degree(var) as u64 / 4;

        let length = self.clauses.get(id).len();
        self.mark(id, true);
        for other in others {
            let literals = self.clauses.get(other).iter().copied();
            let is_opposite = |lit: &Lit| self.is_marked[(!*lit).index()];
            let shared = literals.clone().filter(|lit| self.is_marked[lit.index()]).count();
            let steps = literals.len() as u64;
            if shared == length {
                self.clauses.discard(other);
            } else if shared + 1 == length && literals.clone().any(|lit| is_opposite(&lit)) {
                let shorter: Vec<_> = literals.filter(|lit| !is_opposite(lit)).collect();
                self.clauses.derive(&shorter);
                self.clauses.discard(other);
            }
            self.clauses.steps += steps;
        }
        self.mark(id, false);
    }

    /// Replaces the clauses of `var` by their resolvents, if it is a gate's output and they are few.
    fn eliminate(&mut self, var: Var) {
        self.clauses.tidy(var);
        let Some(definition) = self.finder.find(&self.clauses, var) else { return };
        let all = [var.positive(), var.negative()].map(|lit| self.clauses.with(lit));
        let uses = all.into_iter().flatten().filter(|id| !definition.clauses.contains(id));
        let uses: Vec<_> = uses.copied().collect();
        let Some(resolvents) = self.resolvents(var, &definition, &uses) else { return };

        resolvents.iter().for_each(|resolvent| self.clauses.derive(resolvent));
        for id in uses {
            if self.clauses.log.is_some() {
                self.note_removal(id, &definition.gate);
            }
            self.clauses.discard(id);
        }
        definition.clauses.iter().for_each(|&id| self.clauses.remove(id));
        self.gates.push(definition.gate);
    }

    /// Each use of the output, resolved with the gate's clauses. Other resolvents follow from these.
    fn resolvents(
        &mut self,
        var: Var,
        definition: &Definition,
        uses: &[ClauseId],
    ) -> Option<Lists<Lit>> {
        let mut resolvents = Lists::new();
        let mut resolvent = Vec::new();
        let allowed = uses.len() + definition.clauses.len();
        for &id in uses {
            self.mark(id, true);
            let clause = self.clauses.get(id);
            let is_opposite = |lit: &&Lit| self.is_marked[(!**lit).index()];
            let mut is_too_long = false;
            let mut steps = clause.len();
            for other in definition.clauses.iter().map(|&other| self.clauses.get(other)) {
                steps += other.len();
                // A second clash would make the resolvent a tautology.
                if other.iter().filter(is_opposite).map(|lit| lit.var()).eq([var]) {
                    let new = other.iter().filter(|lit| !self.is_marked[lit.index()]);
                    resolvent.clear();
                    resolvent.extend(clause.iter().chain(new).filter(|lit| lit.var() != var));
                    is_too_long |= resolvent.len() > MAX_RESOLVENT.max(clause.len());
                    resolvents.push(&resolvent);
                }
            }
            self.clauses.steps += steps as u64;
            self.mark(id, false);
            if is_too_long || resolvents.len() > allowed {
                return None;
            }
        }
        Some(resolvents)
    }

    /// Notes how a use of the output follows again from the gate and the resolvents. For an
    /// if-then-else, propagation needs one value of the condition settled first.
    fn note_removal(&mut self, id: ClauseId, gate: &Gate) {
        let clause = self.clauses.get(id);
        self.removed.push(clause);
        if let Gate::Ite { condition, .. } = gate
            && clause.iter().all(|lit| lit.var() != condition.var())
        {
            self.removed.push(&[clause, &[*condition]].concat());
        }
    }
}
