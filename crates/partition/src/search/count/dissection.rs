//! Ranks variables so that branching on them in turn cuts a problem into even pieces.
//!
//! Eliminating variables of least degree gives a tree decomposition. The bag at its centroid
//! ranks first, then those at the centroids of the pieces, and so on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::problem::Problem;
use crate::search::propagator::{Trail, Value};
use orthant_numeric::budget::Meter;

/// Past this degree a decomposition is of no use, and what is left forms one bag.
const MAX_DEGREE: usize = 100;
/// Elimination may touch this many entries, and some more for each variable: about 0.1 s.
const BASE_WORK: usize = 1 << 24;
const WORK_PER_VARIABLE: usize = 256;
/// The first bag outranks the last by this much, times the cube of variables over width. Near a
/// ratio of two, as in random formulas, the number of open clauses then still decides.
const PRIORITY_SCALE: f32 = 0.4;
/// From this ratio on, the decomposition decides alone.
const DECISIVE_RATIO: f32 = 30.0;

/// Each variable's priority, in units of one open clause. A narrower decomposition counts for more.
pub fn priorities(problem: &Problem, trail: &Trail, meter: &mut Meter) -> Vec<f32> {
    let mut bags = neighbours(problem, trail);
    let size = bags.iter().filter(|bag| !bag.is_empty()).count();
    let order = eliminate(&mut bags, meter);
    let mut rank = vec![usize::MAX; bags.len()];
    order.iter().enumerate().for_each(|(place, &var)| rank[var] = place);

    // The variables that were not eliminated are one more node of the tree.
    let core = bags.len();
    let rest: Vec<_> =
        (0..core).filter(|&v| rank[v] == usize::MAX && !bags[v].is_empty()).collect();
    let mut tree = vec![Vec::new(); core + 1];
    for &var in &order {
        let next = bags[var].iter().copied().min_by_key(|&other| rank[other]);
        let parent = next.filter(|&other| rank[other] != usize::MAX).unwrap_or(core);
        tree[var].push(parent);
        tree[parent].push(var);
        bags[var].push(var);
    }
    let width = order.iter().map(|&var| bags[var].len()).fold(rest.len().max(1), usize::max);
    bags.push(rest);

    let levels = levels(&tree, &bags, core);
    meter.charge(problem.size() * 16);
    let deepest = levels.iter().flatten().max().map_or(1.0, |&level| level as f32 + 1.0);
    let weight = PRIORITY_SCALE * (size as f32 / width as f32).min(DECISIVE_RATIO).powi(3);
    let priority = |level: &Option<u32>| level.map_or(0.0, |level| 1.0 - level as f32 / deepest);
    levels.iter().map(|level| weight * priority(level)).collect()
}

/// For each variable, the others that it shares an open clause with, in order.
fn neighbours(problem: &Problem, trail: &Trail) -> Vec<Vec<usize>> {
    let mut graph = vec![Vec::new(); problem.variables];
    let mut free = Vec::new();
    for clause in problem.all_clauses().map(|id| problem.clause(id)) {
        if clause.iter().any(|&lit| trail.value(lit) == Value::True) {
            continue;
        }
        free.clear();
        free.extend(clause.iter().filter(|l| trail.is_free(l.var())).map(|l| l.var().index()));
        // The pairs of a very wide clause are too many, and fewer keep its variables in the core.
        for clique in free.chunks(MAX_DEGREE + 2) {
            for &var in clique {
                graph[var].extend(clique.iter().filter(|&&other| other != var));
            }
        }
    }
    for others in &mut graph {
        others.sort_unstable();
        others.dedup();
    }
    graph
}

/// The variables in the order of their elimination. Each keeps the neighbours that it had then.
fn eliminate(graph: &mut [Vec<usize>], meter: &mut Meter) -> Vec<usize> {
    let connected = (0..graph.len()).filter(|&var| !graph[var].is_empty());
    let mut queue: BinaryHeap<_> = connected.map(|var| Reverse((graph[var].len(), var))).collect();
    let mut order = Vec::new();
    let mut is_gone = vec![false; graph.len()];
    let allowed = BASE_WORK + WORK_PER_VARIABLE * graph.len();
    let mut work = 0;
    while let Some(Reverse((degree, var))) = queue.pop()
        && degree <= MAX_DEGREE
        && work < allowed
        && meter.budget().check_time().is_ok()
    {
        // The queue also holds a variable's earlier degrees.
        if is_gone[var] || degree != graph[var].len() {
            continue;
        }
        is_gone[var] = true;
        order.push(var);
        let clique = graph[var].clone();
        for &member in &clique {
            let list = &mut graph[member];
            list.extend_from_slice(&clique);
            work += list.len();
            list.sort();
            list.dedup();
            list.retain(|&other| other != var && other != member);
            queue.push(Reverse((list.len(), member)));
        }
    }
    meter.charge(work as u64 / 2);
    order
}

/// For each variable, the depth of the first centroid whose bag holds it.
fn levels(tree: &[Vec<usize>], bags: &[Vec<usize>], root: usize) -> Vec<Option<u32>> {
    let mut levels = vec![None; root];
    let mut is_cut = vec![false; tree.len()];
    let mut sizes = vec![0; tree.len()];
    let mut pieces = vec![(root, 0)];
    while let Some((start, level)) = pieces.pop() {
        // The piece's nodes with their parents, each after its parent.
        let mut piece = vec![(start, start)];
        let mut next = 0;
        while let Some(&(node, parent)) = piece.get(next) {
            next += 1;
            sizes[node] = 1;
            let children = tree[node].iter().filter(|&&child| child != parent && !is_cut[child]);
            piece.extend(children.map(|&child| (child, node)));
        }
        piece[1..].iter().rev().for_each(|&(node, parent)| sizes[parent] += sizes[node]);
        // The deepest node that has more than half of the piece below it is the centroid.
        let heavy = piece.iter().rev().find(|&&(node, _)| 2 * sizes[node] > piece.len());
        let centroid = heavy.map_or(start, |&(node, _)| node);
        is_cut[centroid] = true;
        bags[centroid].iter().for_each(|&var| _ = levels[var].get_or_insert(level));
        pieces.extend(tree[centroid].iter().filter(|&&n| !is_cut[n]).map(|&n| (n, level + 1)));
    }
    levels
}
