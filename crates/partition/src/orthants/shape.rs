//! What the bounds need to know of a formula, and of a set of its clauses.

use std::collections::BTreeMap;

use crate::search::{Cost, cost_of};
use orthant_cnf::{Formula, Lit, Var};
use orthant_numeric::number::Enclosure;
use orthant_numeric::number::log_space::exact;

/// The sizes of a formula.
#[derive(Clone, Copy)]
pub struct Shape {
    pub(super) variables: usize,
    /// The number of clauses of each width.
    pub(super) widths: [usize; 4],
    /// The most clauses that one variable is in.
    pub(super) degree: usize,
}

impl Shape {
    pub(super) fn of(formula: &Formula) -> Self {
        let mut widths = [0; 4];
        let mut degrees = vec![0u32; formula.variables()];
        for clause in formula.clauses() {
            widths[clause.len()] += 1;
            clause.iter().for_each(|lit| degrees[lit.var().index()] += 1);
        }
        let degree = degrees.into_iter().max().unwrap_or(0) as usize;
        Self { variables: formula.variables(), widths, degree }
    }

    /// The number of clauses.
    pub fn clauses(&self) -> usize {
        self.widths.iter().sum()
    }

    pub(super) fn empty_clauses(&self) -> usize {
        self.widths[0]
    }

    /// The widths of the clauses that are not empty, each once, ascending.
    pub(super) fn proper_widths(&self) -> impl Iterator<Item = usize> {
        (1..=3).filter(|&width| self.widths[width] > 0)
    }

    /// The fewest clauses that can have this cost.
    pub(super) fn fewest_costing(&self, cost: Cost) -> u64 {
        self.proper_widths().last().map_or(0, |widest| cost.div_ceil(cost_of(widest)))
    }

    /// Σ `first`·`other`^(k−1) over the clauses that are not empty, where k is the width.
    pub(super) fn total(&self, first: &Enclosure, other: &Enclosure) -> Enclosure {
        first * self.widths[1..].iter().rfold(exact(0), |sum, &count| sum * other + exact(count))
    }
}

/// The load of each variable of the violated clauses: the cost of those that it is in.
pub(super) fn loads(violated: &[Vec<Lit>]) -> BTreeMap<Var, Cost> {
    let mut loads = BTreeMap::new();
    for clause in violated {
        clause.iter().for_each(|lit| *loads.entry(lit.var()).or_default() += cost_of(clause.len()));
    }
    loads
}

/// A set of violated clauses, without the names of its variables.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Signature {
    /// The loads on each clause's variables.
    pub clauses: Vec<Vec<Cost>>,
    /// The load of each variable, ascending.
    pub loads: Vec<Cost>,
}

impl Signature {
    pub fn of(violated: &[Vec<Lit>]) -> Self {
        fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            let mut items: Vec<_> = items.collect();
            items.sort_unstable();
            items
        }
        let loads = loads(violated);
        let of_clause = |clause: &Vec<Lit>| sorted(clause.iter().map(|lit| loads[&lit.var()]));
        Self { clauses: sorted(violated.iter().map(of_clause)), loads: sorted(loads.into_values()) }
    }

    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.clauses.iter().map(Vec::len)
    }

    /// No variable is in more of the clauses than this.
    pub fn overlap(&self) -> u64 {
        let cheapest = self.widths().map(cost_of).min().unwrap_or(1);
        self.loads.last().map_or(0, |load| load / cheapest)
    }
}
