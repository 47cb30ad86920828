//! Variables that are functions of others, and can be left out of a count.

use std::sync::Arc;

use super::lists::Lists;
use super::problem::Problem;
use orthant_cnf::{Formula, Lemmas, Lit, Var};

#[derive(Clone)]
pub enum Gate {
    /// The output is true just if all inputs are. One input makes an equivalence, and none a unit.
    And { output: Lit, inputs: Box<[Lit]> },
    /// If-then-else, which also expresses exclusive or.
    Ite { output: Lit, condition: Lit, then: Lit, otherwise: Lit },
}

impl Gate {
    pub fn output(&self) -> Lit {
        match *self {
            Self::And { output, .. } | Self::Ite { output, .. } => output,
        }
    }
}

/// Gives each output its value. No gate reads the output of an earlier one, so the last goes first.
pub fn evaluate(gates: &[Gate], values: &mut [bool]) {
    for gate in gates.iter().rev() {
        let is_true = |lit: &Lit| values[lit.var().index()] == lit.is_positive();
        let value = match gate {
            Gate::And { inputs, .. } => inputs.iter().all(is_true),
            Gate::Ite { condition, then, otherwise, .. } => {
                is_true(if is_true(condition) { then } else { otherwise })
            }
        };
        values[gate.output().var().index()] = value == gate.output().is_positive();
    }
}

/// A problem that, with the gates, is equivalent to the one that it was made from. It does not
/// mention their outputs, so its models extend to the original ones in exactly one way.
#[derive(Clone)]
pub struct Simplification {
    pub problem: Arc<Problem>,
    /// In the order in which their outputs were eliminated.
    pub gates: Vec<Gate>,
    /// Lemmas that lead from the original clauses to the new ones and the gates, if they are kept.
    pub forward: Option<Lemmas>,
    /// Lemmas that lead back, last first. They are kept along with `forward`.
    pub removed: Lists<Lit>,
}

impl Simplification {
    /// The one that changes nothing.
    pub fn of(problem: Arc<Problem>) -> Self {
        Self { problem, gates: Vec::new(), forward: None, removed: Lists::new() }
    }

    /// Joins the clauses that the 3-CNF form has split. There is none if nothing was split, or if
    /// other clauses have been put on the added variables.
    pub fn unsplit(formula: &Formula) -> Option<Self> {
        if formula.definitions().is_empty() {
            return None;
        }
        let original = formula.original_variables();
        let definition = |lit: Lit| {
            let place = lit.var().index().checked_sub(original)?;
            Some(formula.definitions()[place])
        };
        let mut clauses = Lists::new();
        let mut joined = Vec::new();
        for clause in formula.clauses() {
            // Variables ascend, so an added one comes last.
            let Some((&last, rest)) = clause.split_last() else { continue };
            let is_of_a_gate = definition(last).is_some_and(|[a, b]| match *rest {
                [only] => last.is_positive() && (only == !a || only == !b),
                _ => last.is_negative() && (rest == [a, b] || rest == [b, a]),
            });
            if is_of_a_gate {
                continue;
            }
            joined.clear();
            joined.extend_from_slice(rest);
            let mut next = last;
            while let Some([a, b]) = definition(next).filter(|_| next.is_positive()) {
                joined.push(b);
                next = a;
            }
            joined.push(next);
            joined.sort_unstable();
            let has_repeats = joined.windows(2).any(|pair| pair[0].var() == pair[1].var());
            if has_repeats || joined.iter().any(|&lit| definition(lit).is_some()) {
                return None;
            }
            clauses.push(&joined);
        }
        let gate = |(place, &[a, b]): (usize, &[Lit; 2])| Gate::And {
            output: Var::new(original + place).negative(),
            inputs: [!a, !b].into(),
        };
        let gates = formula.definitions().iter().enumerate().rev().map(gate).collect();
        Some(Self { gates, ..Self::of(Arc::new(Problem::new(original, clauses.iter()))) })
    }

    /// This simplification, which needs no lemmas, and then one of its problem.
    pub fn followed_by(mut self, next: Option<Self>) -> Self {
        let Some(next) = next else { return self };
        self.gates.extend(next.gates);
        Self { gates: self.gates, ..next }
    }

    /// The variables that are not eliminated.
    pub fn remaining(&self) -> Vec<Var> {
        let mut is_output = vec![false; self.problem.variables];
        self.gates.iter().for_each(|gate| is_output[gate.output().var().index()] = true);
        self.problem.all_variables().filter(|var| !is_output[var.index()]).collect()
    }
}
