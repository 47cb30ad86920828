//! Places the statements in rows, each above those that it needs.

use std::collections::HashMap;

use serde::Serialize;

use crate::audit::ledger::{Audited, Proof, Standing};

const COLUMN: f64 = 96.0;
const ROW: f64 = 74.0;
const NODE_HEIGHT: f64 = 30.0;
/// Rounds in which each row is ordered by where its neighbours are.
const SWEEPS: usize = 8;

/// What the page draws.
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
    x: f64,
    y: f64,
}

impl<'a> Graph<'a> {
    pub fn new(audit: &'a [Audited]) -> Self {
        let places: HashMap<_, _> =
            audit.iter().map(|a| a.statement.id.as_str()).zip(0..).collect();
        let mut edges = Vec::<(usize, usize)>::new();
        let mut neighbours = vec![Vec::new(); audit.len()];
        for (user, audited) in audit.iter().enumerate() {
            for &used in audited.statement.needs.iter().filter_map(|id| places.get(id.as_str())) {
                edges.push((used, user));
                neighbours[used].push(user);
                neighbours[user].push(used);
            }
        }

        let mut depths: Vec<_> = audit.iter().map(|audited| audited.depth).collect();
        depths.sort_unstable();
        depths.dedup();
        let rows_above = |place: usize| depths.iter().filter(|&&d| d > audit[place].depth).count();
        let mut points: Vec<_> =
            (0..audit.len()).map(|place| (0.0, ROW * (rows_above(place) as f64 + 0.5))).collect();
        let mut width = 0.0;
        for mut part in connected_parts(&neighbours) {
            part.sort_by_key(|&place| (audit[place].depth, place));
            let rows = part.chunk_by_mut(|&a, &b| audit[a].depth == audit[b].depth).collect();
            width += arrange(rows, &neighbours, width, &mut points);
        }

        let curve = |&(used, user): &(usize, usize)| {
            let ((x0, y0), (x1, y1)) = (points[used], points[user]);
            let (y0, y1) = (y0 - NODE_HEIGHT / 2.0, y1 + NODE_HEIGHT / 2.0);
            // An edge that skips a row would pass for two if it ran straight through a node.
            let bow = if y0 - y1 > ROW && (x0 - x1).abs() < COLUMN { 0.7 * COLUMN } else { 0.0 };
            let (lower, upper) = (y0 - ROW / 3.0, y1 + ROW / 3.0);
            let (c0, c1) = (x0 + (x1 - x0) / 4.0 + bow, x1 - (x1 - x0) / 4.0 + bow);
            format!("M{x0} {y0} C{c0:.0} {lower} {c1:.0} {upper} {x1} {y1}")
        };
        let node = |(audited, &(x, y)): (&'a Audited, _)| {
            let Audited { statement, standing, proof, .. } = *audited;
            Node { id: &statement.id, title: &statement.title, standing, proof, x, y }
        };
        Self {
            width: width + COLUMN / 2.0,
            height: ROW * depths.len() as f64,
            nodes: audit.iter().zip(&points).map(node).collect(),
            edges: edges.iter().map(curve).collect(),
        }
    }
}

fn connected_parts(neighbours: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; neighbours.len()];
    let reach = |start| {
        let (mut part, mut open) = (Vec::new(), vec![start]);
        while let Some(place) = open.pop() {
            if !std::mem::replace(&mut seen[place], true) {
                part.push(place);
                open.extend(&neighbours[place]);
            }
        }
        part
    };
    (0..neighbours.len()).map(reach).filter(|part| !part.is_empty()).collect()
}

/// Moves each node towards its neighbours, in a band that starts at `left`. Returns the band's width.
fn arrange(
    mut rows: Vec<&mut [usize]>,
    neighbours: &[Vec<usize>],
    left: f64,
    points: &mut [(f64, f64)],
) -> f64 {
    let width = COLUMN * rows.iter().map(|row| row.len()).max().unwrap_or(0) as f64;
    for sweep in 0..SWEEPS {
        for row in &mut rows {
            let pull = |place: usize| match &neighbours[place][..] {
                near if near.is_empty() || sweep == 0 => width / 2.0,
                near => near.iter().map(|&n| points[n].0 - left).sum::<f64>() / near.len() as f64,
            };
            row.sort_by(|&a, &b| pull(a).total_cmp(&pull(b)));
            let wished: Vec<_> = row.iter().map(|&place| pull(place)).collect();
            for (&place, x) in row.iter().zip(spread(&wished, width)) {
                points[place].0 = left + x.round();
            }
        }
    }
    width
}

/// Positions near the ascending `wished` ones, a column apart and within `width`.
fn spread(wished: &[f64], width: f64) -> Vec<f64> {
    let count = wished.len();
    let (mut pushed_right, mut pushed_left) = (wished.to_vec(), wished.to_vec());
    for i in 1..count {
        pushed_right[i] = pushed_right[i].max(pushed_right[i - 1] + COLUMN);
        pushed_left[count - 1 - i] =
            pushed_left[count - 1 - i].min(pushed_left[count - i] - COLUMN);
    }
    let place = |i: usize| {
        let (least, most) =
            (COLUMN * (i as f64 + 0.5), width - COLUMN * ((count - i) as f64 - 0.5));
        pushed_left[i].midpoint(pushed_right[i]).clamp(least, most)
    };
    (0..count).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_neither_overlap_nor_leave_the_picture() {
        for wished in [[0.0; 4], [500.0; 4], [10.0, 200.0, 210.0, 900.0]] {
            let xs = spread(&wished, 5.0 * COLUMN);
            assert!(xs.windows(2).all(|pair| pair[1] - pair[0] >= COLUMN), "{xs:?}");
            assert!(xs[0] >= COLUMN / 2.0 && xs[3] <= 4.5 * COLUMN, "{xs:?}");
        }
    }
}
