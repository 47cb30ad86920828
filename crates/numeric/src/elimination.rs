//! An order in which to sum out variables, so that few of them are held at a time.

use std::collections::BTreeSet;

/// One step of an elimination.
pub struct Bucket {
    /// The variable that is summed out.
    pub variable: usize,
    /// The later variables that the sum depends on, in the order of their elimination.
    pub scope: Vec<usize>,
    /// The terms whose first variable this is.
    pub terms: Vec<usize>,
    /// The earlier steps whose scope begins with this variable.
    pub children: Vec<usize>,
}

/// The steps for `n` variables and `terms`, each given as its distinct variables, of which it has
/// at least one. `None` if a scope would be larger than `widest`.
///
/// The next variable is always the one that joins the fewest new pairs.
pub fn buckets(
    n: usize,
    terms: impl Iterator<Item = Vec<usize>> + Clone,
    widest: usize,
) -> Option<Vec<Bucket>> {
    let mut graph = vec![BTreeSet::new(); n];
    let join = |graph: &mut [BTreeSet<usize>], clique: &[usize]| {
        for &a in clique {
            graph[a].extend(clique.iter().filter(|&&b| b != a));
        }
    };
    terms.clone().for_each(|term| join(&mut graph, &term));
    let rank = |graph: &[BTreeSet<usize>], v: usize| {
        let missing = |&a: &usize| graph[v].iter().filter(|b| !graph[a].contains(b)).count() - 1;
        let degree = graph[v].len();
        let fill = if degree > widest { usize::MAX } else { graph[v].iter().map(missing).sum() };
        (fill, degree, v)
    };
    let mut ranks: Vec<_> = (0..n).map(|v| rank(&graph, v)).collect();
    let mut queue: BTreeSet<_> = ranks.iter().copied().collect();
    let mut buckets = Vec::new();
    let mut step = vec![0; n];
    while let Some((_, degree, variable)) = queue.pop_first() {
        if degree > widest {
            return None;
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
    for (index, term) in terms.enumerate() {
        let first = term.iter().map(|&v| step[v]).min();
        buckets[first.expect("a term has variables")].terms.push(index);
    }
    Some(buckets)
}
