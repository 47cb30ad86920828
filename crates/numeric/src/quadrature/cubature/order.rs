//! The order in which variables are summed out.

use std::collections::BTreeSet;

use super::{CubatureError, Density};

impl Density {
    /// A table over more variables than this is beyond reach on any useful grid.
    pub const WIDEST: usize = 7;

    /// Finding the grids of more variables than this takes minutes.
    pub const MOST_VARIABLES: usize = 100_000;

    /// Whether the variables have an order in which no table is too wide.
    pub fn is_narrow(&self) -> bool {
        buckets(self).is_ok()
    }
}

/// One step of the elimination.
pub(super) struct Bucket {
    pub variable: usize,
    /// The later variables that the sum depends on, in the order of their elimination.
    pub scope: Vec<usize>,
    /// The terms whose first variable this is.
    pub terms: Vec<usize>,
    /// The earlier steps whose scope begins with this variable.
    pub children: Vec<usize>,
}

/// Takes next the variable that joins the fewest new pairs.
pub(super) fn buckets(density: &Density) -> Result<Vec<Bucket>, CubatureError> {
    let n = density.variables();
    let mut graph = vec![BTreeSet::new(); n];
    let join = |graph: &mut [BTreeSet<usize>], clique: &[usize]| {
        for &a in clique {
            graph[a].extend(clique.iter().filter(|&&b| b != a));
        }
    };
    for term in &density.terms {
        join(&mut graph, &term.parts.iter().map(|part| part.0).collect::<Vec<_>>());
    }
    let rank = |graph: &[BTreeSet<usize>], v: usize| {
        let missing = |&a: &usize| graph[v].iter().filter(|b| !graph[a].contains(b)).count() - 1;
        let degree = graph[v].len();
        (
            if degree > Density::WIDEST { usize::MAX } else { graph[v].iter().map(missing).sum() },
            degree,
            v,
        )
    };
    let mut ranks: Vec<_> = (0..n).map(|v| rank(&graph, v)).collect();
    let mut queue: BTreeSet<_> = ranks.iter().copied().collect();
    let (mut buckets, mut step) = (Vec::new(), vec![0; n]);
    while let Some((_, degree, variable)) = queue.pop_first() {
        if degree > Density::WIDEST {
            return Err(CubatureError::TooCostly);
        }
        let scope: Vec<_> = std::mem::take(&mut graph[variable]).into_iter().collect();
        join(&mut graph, &scope);
        for &v in &scope {
            graph[v].remove(&variable);
        }
        for &v in &scope {
            queue.remove(&ranks[v]);
            ranks[v] = rank(&graph, v);
            queue.insert(ranks[v]);
        }
        step[variable] = buckets.len();
        buckets.push(Bucket { variable, scope, terms: Vec::new(), children: Vec::new() });
    }
    for index in 0..n {
        buckets[index].scope.sort_by_key(|&v| step[v]);
        if let Some(&parent) = buckets[index].scope.first() {
            buckets[step[parent]].children.push(index);
        }
    }
    for (index, term) in density.terms.iter().enumerate() {
        let first = term.parts.iter().map(|part| step[part.0]).min();
        buckets[first.expect("a term has variables")].terms.push(index);
    }
    Ok(buckets)
}
