//! Finds clauses that make a variable the output of a gate.

use super::clauses::Clauses;
use crate::search::gates::Gate;
use crate::search::problem::ClauseId;
use orthant_cnf::{Lit, Var};

/// The search for an if-then-else is quadratic in a variable's clauses.
const MAX_DEGREE_FOR_ITE: usize = 64;

/// A gate, and the clauses that say just what it does.
pub struct Definition {
    pub gate: Gate,
    pub clauses: Vec<ClauseId>,
}

pub struct Finder {
    /// For each literal, a binary clause by which the output in question implies it.
    implied_by: Vec<Option<ClauseId>>,
}

impl Finder {
    pub fn new(literals: usize) -> Self {
        Self { implied_by: vec![None; literals] }
    }

    /// The lists of `var` must be tidy.
    pub fn find(&mut self, clauses: &Clauses, var: Var) -> Option<Definition> {
        let conjunctions = [var.positive(), var.negative()].map(|output| self.and(clauses, output));
        let smallest = conjunctions.into_iter().flatten().min_by_key(|found| found.clauses.len());
        smallest.or_else(|| ite(clauses, var.positive()))
    }

    /// The shortest clause `output ∨ ¬a ∨ ¬b ∨ …` such that the output implies each of a, b, ….
    fn and(&mut self, clauses: &Clauses, output: Lit) -> Option<Definition> {
        let consequence = |&id: &ClauseId| match *clauses.get(id) {
            [a, b] => Some((if a == !output { b } else { a }, id)),
            _ => None,
        };
        let consequences = clauses.with(!output).iter().filter_map(consequence);
        consequences.clone().for_each(|(lit, id)| self.implied_by[lit.index()] = Some(id));

        let inputs = |id| clauses.get(id).iter().filter(|&&lit| lit != output).map(|&lit| !lit);
        let binary = |input: Lit| self.implied_by[input.index()];
        let fits = |&&id: &&ClauseId| inputs(id).all(|input| binary(input).is_some());
        let long =
            clauses.with(output).iter().filter(fits).min_by_key(|&&id| clauses.get(id).len());
        let found = long.map(|&long| Definition {
            gate: Gate::And { output, inputs: inputs(long).collect() },
            clauses: inputs(long).filter_map(binary).chain([long]).collect(),
        });
        consequences.for_each(|(lit, _)| self.implied_by[lit.index()] = None);
        found
    }
}

/// Two clauses by which the output equals `value` whenever `condition` holds.
struct Branch {
    condition: Lit,
    value: Lit,
    clauses: [ClauseId; 2],
}

fn ite(clauses: &Clauses, output: Lit) -> Option<Definition> {
    if clauses.degree(output.var()) > MAX_DEGREE_FOR_ITE {
        return None;
    }
    let ternary = |lit| clauses.with(lit).iter().filter(|&&id| clauses.get(id).len() == 3);
    let mut branches: Vec<Branch> = Vec::new();
    for &first in ternary(!output) {
        let mut rest = clauses.get(first).iter().filter(|&&lit| lit != !output);
        let (&a, &b) = rest.next().zip(rest.next())?;
        for (condition, value) in [(!a, b), (!b, a)] {
            let holds = |id, lit| clauses.get(id).contains(&lit);
            let converse = ternary(output).find(|&&id| holds(id, !condition) && holds(id, !value));
            let Some(&second) = converse else { continue };
            if let Some(other) = branches.iter().find(|other| other.condition == !condition) {
                return Some(Definition {
                    gate: Gate::Ite { output, condition, then: value, otherwise: other.value },
                    clauses: [[first, second], other.clauses].concat(),
                });
            }
            branches.push(Branch { condition, value, clauses: [first, second] });
        }
    }
    None
}
