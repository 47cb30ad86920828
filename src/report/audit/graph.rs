//! Draws the statements in rows, each above those that it needs (Sugiyama's method).
//!
//! An edge that skips a row gets a lane of its own through that row, between the boxes. Edges bend
//! only in the space between rows, so none passes behind a box. The edges that leave one statement
//! share their lanes.

use std::collections::HashMap;

use serde::Serialize;

use crate::audit::ledger::{Audited, Proof, Standing};

// Sizes, in pixels. A box's include its frame.
const BOX_HEIGHT: f64 = 36.0;
const ROW_HEIGHT: f64 = 88.0;
/// The width of a letter in the labels' 14 px monospace font, rounded up.
const LETTER: f64 = 9.0;
const BOX_PADDING: f64 = 28.0;
/// The space between two boxes or lanes of a row.
const SPACING: f64 = 18.0;
/// Rounds in which each row moves toward its neighbours. The picture settles well within this many.
const SWEEPS: usize = 24;

/// Statements that are connected by what they need.
#[derive(Serialize)]
pub struct Graph<'a> {
    width: f64,
    height: f64,
    nodes: Vec<Node<'a>>,
    /// SVG paths, each from a statement to one that uses it.
    edges: Vec<String>,
}

#[derive(Serialize)]
struct Node<'a> {
    id: &'a str,
    title: &'a str,
    standing: Standing,
    proof: Proof,
    rests_on_gap: bool,
    x: f64,
    y: f64,
    width: f64,
}

/// A statement's box, or a lane, which has no width.
struct Slot {
    /// Counted from the bottom.
    row: usize,
    width: f64,
    x: f64,
    /// The slots in the rows above and below that edges join it to.
    neighbours: Vec<usize>,
}

/// One graph for each connected part of the audit, the largest first.
pub fn graphs<'a>(audit: &'a [Audited]) -> Vec<Graph<'a>> {
    let all: Vec<_> = audit.iter().collect();
    let mut parts = connected_parts(audit.len(), &dependencies(&all));
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let graph =
        |part: Vec<usize>| Graph::new(&Vec::from_iter(part.iter().map(|&place| all[place])));
    parts.into_iter().map(graph).collect()
}

/// The places of a statement and of one that uses it, where both are among `statements`.
fn dependencies(statements: &[&Audited]) -> Vec<(usize, usize)> {
    let places: HashMap<_, _> = statements.iter().map(|own| &own.statement.id).zip(0..).collect();
    let mut pairs = Vec::new();
    for (user, audited) in statements.iter().enumerate() {
        let used = audited.statement.needs.iter().filter_map(|id| places.get(id));
        pairs.extend(used.map(|&used| (used, user)));
    }
    pairs
}

fn connected_parts(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); count];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut is_seen = vec![false; count];
    let reach = |start| {
        let mut part = Vec::new();
        let mut open = vec![start];
        while let Some(place) = open.pop() {
            if !std::mem::replace(&mut is_seen[place], true) {
                part.push(place);
                open.extend(&neighbours[place]);
            }
        }
        part.sort_unstable();
        part
    };
    (0..count).map(reach).filter(|part| !part.is_empty()).collect()
}

impl<'a> Graph<'a> {
    fn new(statements: &[&'a Audited]) -> Self {
        let layout = Layout::new(statements);
        let node = |(audited, slot): (&&'a Audited, &Slot)| Node {
            id: &audited.statement.id,
            title: &audited.statement.title,
            standing: audited.standing,
            proof: audited.proof,
            rests_on_gap: audited.rests_on_gap(),
            x: slot.x,
            y: layout.y(slot),
            width: slot.width,
        };
        let right_edges = layout.slots.iter().map(|slot| slot.x + slot.width / 2.0);
        Self {
            width: right_edges.fold(0.0, f64::max) + SPACING / 2.0,
            height: (layout.rows - 1) as f64 * ROW_HEIGHT + BOX_HEIGHT + SPACING,
            nodes: statements.iter().zip(&layout.slots).map(node).collect(),
            edges: layout.routes.iter().map(|route| layout.path(route)).collect(),
        }
    }
}

struct Layout {
    rows: usize,
    /// The statements' boxes in their order, and then the lanes.
    slots: Vec<Slot>,
    /// For each edge, the slots that it visits from the bottom up, one in each row.
    routes: Vec<Vec<usize>>,
}

impl Layout {
    fn new(statements: &[&Audited]) -> Self {
        // With `--only` some depths have no statement, and get no row.
        let mut depths: Vec<_> = statements.iter().map(|audited| audited.depth).collect();
        depths.sort_unstable();
        depths.dedup();
        let slot = |audited: &&Audited| Slot {
            row: depths.partition_point(|&depth| depth < audited.depth),
            width: BOX_PADDING + LETTER * audited.statement.id.chars().count() as f64,
            x: 0.0,
            neighbours: Vec::new(),
        };
        let slots = statements.iter().map(slot).collect();
        let mut layout = Self { rows: depths.len(), slots, routes: Vec::new() };
        layout.route(&dependencies(statements));
        layout.arrange();
        layout
    }

    fn route(&mut self, edges: &[(usize, usize)]) {
        // For each statement, its box and the lanes straight above it so far.
        let mut trunks: Vec<_> = (0..self.slots.len()).map(|place| vec![place]).collect();
        for &(used, user) in edges {
            let trunk = &mut trunks[used];
            let rise = self.slots[user].row - self.slots[used].row;
            while trunk.len() < rise {
                let row = self.slots[used].row + trunk.len();
                let lane = self.slots.len();
                self.slots.push(Slot { row, width: 0.0, x: 0.0, neighbours: Vec::new() });
                self.join(trunk[trunk.len() - 1], lane);
                trunk.push(lane);
            }
            self.join(trunk[rise - 1], user);
            self.routes.push([&trunk[..rise], &[user]].concat());
        }
    }

    fn join(&mut self, a: usize, b: usize) {
        self.slots[a].neighbours.push(b);
        self.slots[b].neighbours.push(a);
    }

    /// The barycentre heuristic: each slot moves toward the mean of its neighbours.
    fn arrange(&mut self) {
        let mut rows = vec![Vec::new(); self.rows];
        for (place, slot) in self.slots.iter().enumerate() {
            rows[slot.row].push(place);
        }
        for _ in 0..SWEEPS {
            for row in &rows {
                let mut wishes: Vec<_> =
                    row.iter().map(|&place| (self.wish(place), place)).collect();
                wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.spread(&wishes);
            }
            rows.reverse();
        }
        let left_edges = self.slots.iter().map(|slot| slot.x - slot.width / 2.0);
        let shift = SPACING / 2.0 - left_edges.fold(f64::INFINITY, f64::min);
        for slot in &mut self.slots {
            slot.x = (slot.x + shift).round();
        }
    }

    fn wish(&self, place: usize) -> f64 {
        let neighbours = &self.slots[place].neighbours;
        let total: f64 = neighbours.iter().map(|&other| self.slots[other].x).sum();
        total / neighbours.len().max(1) as f64
    }

    /// Places a row's slots near their ascending wishes. Pushing them all to the right keeps them
    /// apart, and so does pushing them to the left; hence so does the mean of the two.
    fn spread(&mut self, wishes: &[(f64, usize)]) {
        let width = |i: usize| self.slots[wishes[i].1].width;
        let distance_after = |i: usize| width(i).midpoint(width(i + 1)) + SPACING;
        let mut pushed_right: Vec<_> = wishes.iter().map(|&(x, _)| x).collect();
        let mut pushed_left = pushed_right.clone();
        for i in 0..wishes.len() - 1 {
            pushed_right[i + 1] = pushed_right[i + 1].max(pushed_right[i] + distance_after(i));
        }
        for i in (0..wishes.len() - 1).rev() {
            pushed_left[i] = pushed_left[i].min(pushed_left[i + 1] - distance_after(i));
        }
        for (i, &(_, place)) in wishes.iter().enumerate() {
            self.slots[place].x = pushed_left[i].midpoint(pushed_right[i]);
        }
    }

    fn y(&self, slot: &Slot) -> f64 {
        (self.rows - 1 - slot.row) as f64 * ROW_HEIGHT + (BOX_HEIGHT + SPACING) / 2.0
    }

    /// A curve from each row to the next, and a straight line through each lane.
    fn path(&self, route: &[usize]) -> String {
        let mut path = String::new();
        for pair in route.windows(2) {
            let from = &self.slots[pair[0]];
            let to = &self.slots[pair[1]];
            let start = self.y(from) - BOX_HEIGHT / 2.0;
            let end = self.y(to) + BOX_HEIGHT / 2.0;
            let middle = start.midpoint(end);
            let pen = if path.is_empty() { 'M' } else { 'L' };
            path += &format!("{pen} {} {start} ", from.x);
            path += &format!("C {} {middle} {} {middle} {} {end} ", from.x, to.x, to.x);
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use orthant_numeric::budget::Budget;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::audit::ledger::Ledger;

    fn random_ledger(seed: u64) -> Ledger {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let name = |place: usize| format!("s{}{place}", "x".repeat(place % 7));
        let statement = |place: usize| {
            let needs: Vec<_> = (0..place).filter(|_| rng.random_ratio(1, 6)).map(name).collect();
            format!("statement {}\n@needs {}\n", name(place), needs.join(", "))
        };
        Ledger::read(&[("f", (0..25).map(statement).collect::<String>())]).unwrap()
    }

    /// The corners of a box that holds each piece of the path, since a Bézier curve stays within
    /// the hull of its control points.
    fn hulls(path: &str) -> Vec<[f64; 4]> {
        let mut pen = Vec::new();
        let mut hulls = Vec::new();
        for piece in path.split(['M', 'L', 'C']).skip(1) {
            pen.extend(piece.split_whitespace().map(|number| number.parse::<f64>().unwrap()));
            let along = |axis: usize| pen.iter().skip(axis).step_by(2).copied();
            let least = |axis| along(axis).fold(f64::INFINITY, f64::min);
            let most = |axis| along(axis).fold(f64::NEG_INFINITY, f64::max);
            hulls.push([least(0), most(0), least(1), most(1)]);
            pen.drain(..pen.len() - 2);
        }
        hulls
    }

    fn covers(node: &Node, [left, right, top, bottom]: [f64; 4]) -> bool {
        let overlaps = |centre: f64, size: f64, from, to| {
            from < centre + size / 2.0 && centre - size / 2.0 < to
        };
        overlaps(node.x, node.width, left, right) && overlaps(node.y, BOX_HEIGHT, top, bottom)
    }

    #[test]
    fn boxes_are_apart_and_no_edge_passes_behind_one() {
        for seed in 0..20 {
            let ledger = random_ledger(seed);
            let audit = ledger.audit(&Vec::from_iter(0..25), Budget::unlimited);
            let graphs = graphs(&audit);
            let needs: usize = ledger.statements().iter().map(|own| own.needs.len()).sum();
            assert_eq!(graphs.iter().map(|graph| graph.edges.len()).sum::<usize>(), needs);
            for graph in &graphs {
                for hull in graph.edges.iter().flat_map(|edge| hulls(edge)) {
                    assert!(graph.nodes.iter().all(|node| !covers(node, hull)), "seed {seed}");
                }
                for node in &graph.nodes {
                    let own =
                        [node.x - node.width / 2.0, node.x + node.width / 2.0, node.y, node.y];
                    assert_eq!(graph.nodes.iter().filter(|other| covers(other, own)).count(), 1);
                    assert!(own[0] > 0.0 && own[1] < graph.width && node.y < graph.height);
                }
            }
        }
    }
}
