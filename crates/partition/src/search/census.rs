//! What the search has established about a formula's assignments.

use std::collections::BTreeMap;

use malachite::base::num::basic::traits::Zero;

use super::circuit::Circuit;
use super::gates::{self, Simplification};
use super::level::{Evidence, Level};
use super::problem::{ClauseId, Cost, Problem};
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::number::Natural;

/// Every assignment up to some cost, grouped by the clauses that it violates.
///
/// All assignments violate the empty clauses, so groups and costs leave those out.
pub struct Census {
    pub groups: Vec<Group>,
    /// The least cost that an assignment outside the groups can have; `None` if there is none.
    pub unlisted_cost: Option<Cost>,
    /// The cheapest assignments known.
    pub witness: Option<Witness>,
    pub empty_clauses: usize,
    has_two_models: bool,
    /// The cost up to which the groups are complete.
    pub(super) bound: Cost,
    pub(super) circuits: Vec<Circuit>,
    pub(super) evidence: Evidence,
    /// The problem that the circuits are about, unless it is the 3-CNF form.
    pub(super) simplification: Option<Simplification>,
}

/// All the assignments that violate exactly these clauses.
pub struct Group {
    pub violated: Vec<Vec<Lit>>,
    pub count: Natural,
    /// The places of its circuits, each with the number of assignments in those before it.
    circuits: Vec<(Natural, usize)>,
}

/// Assignments that all violate the same clauses: one, and all that differ from it in `free`.
pub struct Witness {
    pub assignment: Assignment,
    pub free: Vec<Var>,
    pub violated: Vec<Vec<Lit>>,
    pub cost: Cost,
}

impl Census {
    pub(super) fn new(empty_clauses: usize) -> Self {
        Self {
            groups: Vec::new(),
            unlisted_cost: Some(0),
            witness: None,
            empty_clauses,
            has_two_models: false,
            bound: 0,
            circuits: Vec::new(),
            evidence: Evidence::None,
            simplification: None,
        }
    }

    /// The exact number of models, if it is known.
    pub fn models(&self) -> Option<Natural> {
        match self.group_of_models() {
            Some(group) => Some(group.count.clone()),
            None => (self.is_satisfiable() == Some(false)).then_some(Natural::ZERO),
        }
    }

    /// A model, if one is known.
    pub fn model(&self) -> Option<&Assignment> {
        let witness = self.witness.as_ref().filter(|w| w.cost == 0 && self.empty_clauses == 0);
        witness.map(|witness| &witness.assignment)
    }

    /// Whether there is a model, if that is known.
    pub fn is_satisfiable(&self) -> Option<bool> {
        let has_model = self.model().is_some();
        (has_model || self.empty_clauses > 0 || self.is_counted()).then_some(has_model)
    }

    /// Whether there is exactly one model, if that is known.
    pub fn has_unique_model(&self) -> Option<bool> {
        self.models().map(|models| models == 1).or(self.has_two_models.then_some(false))
    }

    /// Whether the groups hold all the assignments of cost zero.
    pub fn is_counted(&self) -> bool {
        self.unlisted_cost != Some(0)
    }

    pub fn group_of_models(&self) -> Option<&Group> {
        self.groups.first().filter(|group| group.violated.is_empty() && self.empty_clauses == 0)
    }

    /// Writes the group's assignment at `rank`, which is below its count.
    pub fn write_assignment(&self, group: &Group, rank: Natural, values: &mut [bool]) {
        let place = group.circuits.partition_point(|(before, _)| *before <= rank) - 1;
        let (before, circuit) = &group.circuits[place];
        self.circuits[*circuit].write_model(rank - before, values);
        self.simplification.iter().for_each(|simpler| gates::evaluate(&simpler.gates, values));
    }

    /// Adds to each variable's total the number of the group's assignments in which it is true.
    ///
    /// Unless [`super::Search::keep_all_variables`] was called, this may visit every model.
    pub fn add_marginals(&self, group: &Group, totals: &mut [Natural]) {
        if self.simplification.is_none() {
            let circuits = group.circuits.iter().map(|&(_, place)| &self.circuits[place]);
            return circuits.for_each(|circuit| circuit.add_marginals(totals));
        }
        let mut values = vec![false; totals.len()];
        for rank in (0u64..).take_while(|rank| group.count > *rank) {
            self.write_assignment(group, rank.into(), &mut values);
            for (total, &value) in totals.iter_mut().zip(&values) {
                *total += Natural::from(value);
            }
        }
    }

    /// Forgets the groups, and keeps the witness.
    pub(super) fn reopen(&mut self) {
        *self = Self {
            witness: self.witness.take(),
            has_two_models: self.has_unique_model() == Some(false),
            ..Self::new(self.empty_clauses)
        };
    }

    /// Takes in all the assignments up to cost `bound`.
    pub(super) fn complete(&mut self, problem: &Problem, bound: Cost, level: Level) {
        let mut groups = BTreeMap::new();
        self.circuits.clear();
        for (place, leaf) in level.leaves.into_iter().enumerate() {
            if *leaf.circuit.count() > 0 {
                let cost: Cost = leaf.violated.iter().map(|&id| problem.cost(id)).sum();
                let group =
                    groups.entry((cost, leaf.violated)).or_insert_with_key(|(_, ids)| Group {
                        violated: literals(problem, ids),
                        count: Natural::ZERO,
                        circuits: Vec::new(),
                    });
                group.circuits.push((group.count.clone(), place));
                group.count += leaf.circuit.count();
            }
            self.circuits.push(leaf.circuit);
        }
        self.groups = groups.into_values().collect();
        let listed: Natural = self.groups.iter().map(|group| &group.count).sum();
        let is_whole = listed >> problem.variables > 0;
        self.unlisted_cost = problem.next_cost(bound).filter(|_| !is_whole);
        self.bound = bound;
        self.evidence = level.evidence;
        self.simplification = level.simplification;
        if let Some(cheapest) = self.groups.first() {
            let mut values = vec![false; problem.variables];
            self.write_assignment(cheapest, Natural::ZERO, &mut values);
            self.notice(problem, values.into());
        }
    }

    /// Keeps an assignment as the witness, if it is the best so far.
    pub(super) fn notice(&mut self, problem: &Problem, assignment: Assignment) {
        if self.witness.as_ref().is_some_and(|known| known.assignment == assignment) {
            return;
        }
        let new = Witness::new(problem, assignment);
        if new.cost == 0 {
            self.has_two_models |= !new.free.is_empty() || self.model().is_some();
        }
        let merit = |witness: &Witness| (std::cmp::Reverse(witness.cost), witness.free.len());
        if self.witness.as_ref().is_none_or(|known| merit(&new) > merit(known)) {
            self.witness = Some(new);
        }
    }
}

impl Witness {
    /// Another model, if this is one and differs from it in a single variable.
    pub(super) fn neighbour(problem: &Problem, assignment: &Assignment) -> Option<Assignment> {
        let witness = Self::new(problem, assignment.clone());
        let var = witness.free.first().filter(|_| witness.cost == 0)?;
        let mut values = assignment.values().to_vec();
        values[var.index()] ^= true;
        Some(values.into())
    }

    /// Frees one variable after another, while every satisfied clause keeps a true literal.
    fn new(problem: &Problem, assignment: Assignment) -> Self {
        let support = |id| problem.clause(id).iter().filter(|&&l| assignment.satisfies(l)).count();
        let mut supports: Vec<_> = problem.all_clauses().map(|id| support(id) as u32).collect();
        let ids: Vec<_> = problem.all_clauses().filter(|&id| supports[id as usize] == 0).collect();
        let occurrences = problem.occurrences();
        let mut free = Vec::new();
        for lit in assignment.literals() {
            let clauses = |lit: Lit| occurrences.get(lit.index()).iter().map(|&id| id as usize);
            if clauses(lit).all(|id| supports[id] > 1) && clauses(!lit).all(|id| supports[id] > 0) {
                clauses(lit).for_each(|id| supports[id] -= 1);
                free.push(lit.var());
            }
        }
        let cost = ids.iter().map(|&id| problem.cost(id)).sum();
        Self { assignment, free, violated: literals(problem, &ids), cost }
    }
}

fn literals(problem: &Problem, clauses: &[ClauseId]) -> Vec<Vec<Lit>> {
    clauses.iter().map(|&id| problem.clause(id).to_vec()).collect()
}
