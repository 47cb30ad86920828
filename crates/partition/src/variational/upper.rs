//! Upper bounds on log Z. Each clause is a factor of at most 1, so any of them may be weakened or dropped.

use std::collections::{BTreeMap, BTreeSet};

use super::lower::BITS;
use crate::cubature;
use crate::reduction::Setting;
use orthant_cnf::{Clause, Formula};
use orthant_numeric::budget::Budget;
use orthant_numeric::number::{Enclosure, Rational};

/// Dropping clauses is tried up to this many variables.
const MOST_VARIABLES: usize = 1_000;
/// A few seconds, and an accuracy that is far below the gap to the lower bound.
const STEPS: u64 = 500_000_000;
const CUBATURE_BITS: u32 = 12;

/// An enclosure whose upper end is at least log Z. `free` is log 2I.
pub(super) fn bound(
    formula: &Formula,
    setting: &Setting,
    free: &Enclosure,
    budget: &Budget,
) -> Enclosure {
    let budget = budget.with_steps(STEPS);
    let n = formula.variables();
    let all_free = free * Enclosure::exact(n, BITS);
    let bound = all_free + by_holder(formula, setting, free, &budget);
    let narrow = (n <= MOST_VARIABLES).then(|| narrow_part(formula));
    match narrow.map(|clauses| cubature::log_z(n, &clauses, setting, CUBATURE_BITS, &budget)) {
        Some(Ok(log_z)) => bound.min(&log_z),
        _ => bound,
    }
}

/// Bounds log E Π exp(−αH_C) over independent wells by Σ (1/p) log E exp(−pαH_C), where each clause's p
/// is at least the number of clauses of each of its variables. This is Finner's form of Hölder's inequality.
fn by_holder(formula: &Formula, setting: &Setting, free: &Enclosure, budget: &Budget) -> Enclosure {
    /// A larger pα is weakened to this, since it gains little and needs a fine grid.
    const STRONGEST: u32 = 24;
    let mut degrees = vec![0u64; formula.variables()];
    for literal in formula.clauses().iter().flat_map(|clause| clause.iter()) {
        degrees[literal.var().index()] += 1;
    }
    let mut kinds: BTreeMap<_, Rational> = BTreeMap::new();
    let mut counts = BTreeMap::new();
    for clause in formula.clauses() {
        let power = clause.iter().map(|literal| degrees[literal.var().index()]).max();
        *counts.entry((clause.len(), power.unwrap_or(1))).or_insert(0u64) += 1;
    }
    for ((width, power), count) in counts {
        let strength = setting.alpha() * Rational::from(power);
        let strength = if width == 0 { strength } else { strength.min(STRONGEST.into()) };
        *kinds.entry((width, strength)).or_default() += Rational::from_unsigneds(count, power);
    }
    let term = |((width, alpha), weight): ((usize, Rational), Rational)| {
        let clause = Formula::from_dimacs(width, [Vec::from_iter(1..=width as i32)]);
        let alone = cubature::log_z(
            width,
            clause.clauses(),
            &setting.with_alpha(alpha),
            CUBATURE_BITS,
            budget,
        );
        let loss = alone.ok()? - free * Enclosure::exact(width, BITS);
        Some(loss.min(&Enclosure::exact(0, BITS)) * Enclosure::exact(weight, BITS))
    };
    kinds.into_iter().filter_map(term).fold(Enclosure::exact(0, BITS), |sum, term| sum + term)
}

/// Clauses of treewidth at most 2: each meets every component of those before it in a clique.
fn narrow_part(formula: &Formula) -> Vec<Clause> {
    let mut component: Vec<_> = (0..formula.variables()).collect();
    let mut edges = BTreeSet::new();
    let mut fits = |clause: &Clause| {
        let variable = |i: usize| clause[i].var().index();
        let pairs = (0..clause.len()).flat_map(|i| (0..i).map(move |j| (variable(j), variable(i))));
        if pairs.clone().any(|(a, b)| component[a] == component[b] && !edges.contains(&(a, b))) {
            return false;
        }
        for (a, b) in pairs {
            let (kept, merged) = (component[a], component[b]);
            if edges.insert((a, b)) {
                component.iter_mut().filter(|c| **c == merged).for_each(|c| *c = kept);
            }
        }
        true
    };
    formula.clauses().iter().copied().filter(|clause| fits(clause)).collect()
}
