//! A plain backtracking tree, 512 nodes at a time: the search for random formulas.
//!
//! Learning helps little on those, and a node here costs a hundred times less than one with
//! look-ahead. Nodes with few open clauses go to the component counter. Work is handed out in
//! rounds whose make-up does not depend on the threads.

mod batch;
mod branching;
mod lanes;

use std::sync::Arc;

use rayon::prelude::*;

use super::count::Counter;
use super::problem::{Cost, Problem};
use super::{Engine, Evidence, Keep, Leaf, Level};
use batch::{Fate, Plan};
use lanes::LANES;
use orthant_cnf::{Assignment, Lit, Var};
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::number::Natural;

const TASKS_PER_ROUND: usize = 32;
const COUNTS_PER_TASK: usize = 8;
/// With so few variables the lanes would stay nearly empty.
const COUNTED_AT_ONCE: usize = 32;
/// In a node's header, beside its place in the record: counting it has proved too slow.
const MUST_SPLIT: u64 = 1 << 63;

/// A node in the record of a tree, whose root comes first.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Closed,
    /// The child in which the variable is true; the other one follows it.
    Split(Var, usize),
    /// The place of its leaf.
    Counted(usize),
}

pub(super) struct Tree {
    problem: Arc<Problem>,
    plan: Plan,
    /// The words of a node: a header, then a bit for each true literal.
    stride: usize,
    to_propagate: Vec<u64>,
    to_count: Vec<u64>,
    /// Kept between rounds for their memory.
    broods: Vec<Brood>,
    leaves: Vec<Leaf>,
    record: Option<Vec<Step>>,
    leaf_bytes: usize,
    steps: u64,
}

/// What one batch leaves to do.
#[derive(Default)]
struct Brood {
    to_propagate: Vec<u64>,
    to_count: Vec<u64>,
    /// Where each pair of children starts. Both have their parent's place in the record as yet.
    splits: Vec<(usize, Var)>,
    steps: u64,
}

impl Brood {
    fn split(&mut self, node: &[u64], var: Var) {
        self.splits.push((self.to_propagate.len(), var));
        for lit in [var.positive(), var.negative()] {
            let start = self.to_propagate.len();
            self.to_propagate.extend_from_slice(node);
            self.to_propagate[start] &= !MUST_SPLIT;
            set(&mut self.to_propagate[start..], lit);
        }
    }
}

impl Tree {
    /// There is none for a problem too large for the lanes.
    pub fn new(problem: &Arc<Problem>, bound: Cost, keep: Keep) -> Option<Self> {
        let plan = Plan::new(problem, bound)?;
        let stride = 1 + (2 * problem.variables + 2).div_ceil(64);
        let mut root = vec![0; stride];
        set(&mut root, !problem.padding());
        let is_small = bound == 0 && problem.variables <= COUNTED_AT_ONCE;
        let (to_propagate, to_count) = if is_small { (vec![], root) } else { (root, vec![]) };
        Some(Self {
            problem: problem.clone(),
            plan,
            stride,
            to_propagate,
            to_count,
            broods: Vec::new(),
            leaves: Vec::new(),
            record: (keep == Keep::Proof).then(|| vec![Step::Closed]),
            leaf_bytes: 0,
            steps: 0,
        })
    }

    fn propagate_round(&mut self) -> u64 {
        let batch = LANES * self.stride;
        let from = self.to_propagate.len().saturating_sub(TASKS_PER_ROUND * batch);
        let batches = self.to_propagate[from..].par_chunks(batch).with_max_len(1);
        let (mut broods, tasks) = (std::mem::take(&mut self.broods), batches.len());
        broods.resize_with(broods.len().max(tasks), Brood::default);
        batches.zip(&mut broods).for_each(|(nodes, brood)| self.propagate_task(nodes, brood));
        self.to_propagate.truncate(from);
        let mut steps = 0;
        for brood in &mut broods[..tasks] {
            if let Some(record) = &mut self.record {
                for &(start, var) in &brood.splits {
                    let first = record.len();
                    record[place(&brood.to_propagate[start..])] = Step::Split(var, first);
                    record.extend([Step::Closed; 2]);
                    brood.to_propagate[start] = first as u64;
                    brood.to_propagate[start + self.stride] = first as u64 + 1;
                }
            }
            self.to_propagate.append(&mut brood.to_propagate);
            self.to_count.append(&mut brood.to_count);
            brood.splits.clear();
            steps += brood.steps;
        }
        self.broods = broods;
        steps
    }

    fn propagate_task(&self, nodes: &[u64], brood: &mut Brood) {
        let mut nodes = nodes.to_vec();
        let (fates, steps) = self.plan.advance(&self.problem, &mut nodes, self.stride);
        brood.steps = steps;
        for (node, fate) in nodes.chunks_exact(self.stride).zip(fates) {
            match fate {
                Fate::Closed => {}
                Fate::Unsettled => brood.to_propagate.extend_from_slice(node),
                Fate::Settled { branch, open_clauses, has_slack } => {
                    let fixed: u32 = node[1..].iter().map(|word| word.count_ones()).sum();
                    let free = self.problem.variables + 1 - fixed as usize;
                    let is_loose = 2 * open_clauses <= 3 * free && node[0] & MUST_SPLIT == 0;
                    if open_clauses == 0 || (is_loose && !has_slack) {
                        brood.to_count.extend_from_slice(node);
                    } else {
                        brood.split(node, branch);
                    }
                }
            }
        }
    }

    fn count_round(&mut self, budget: &Budget) -> Result<u64, Limit> {
        let task = COUNTS_PER_TASK * self.stride;
        let from = self.to_count.len().saturating_sub(TASKS_PER_ROUND * task);
        // A round at most doubles the work so far, so the other engines get their turn.
        let allowed = (self.steps / TASKS_PER_ROUND as u64).clamp(1 << 17, 1 << 22);
        let budget = budget.with_steps_exactly(allowed);
        let count = |nodes| self.count_task(nodes, &budget);
        let done: Vec<_> =
            self.to_count[from..].par_chunks(task).with_max_len(1).map(count).collect();
        budget.check_time()?;

        let nodes = self.to_count.split_off(from);
        let mut steps = 0;
        for (nodes, (leaves, spent)) in nodes.chunks(task).zip(done) {
            steps += spent;
            let (counted, left) = nodes.split_at(leaves.len() * self.stride);
            let too_slow = if leaves.is_empty() { self.stride } else { 0 };
            for (node, leaf) in counted.chunks(self.stride).zip(leaves) {
                if self.record.is_some() || *leaf.circuit.count() > 0 {
                    if let Some(record) = &mut self.record {
                        record[place(node)] = Step::Counted(self.leaves.len());
                    }
                    self.leaf_bytes += leaf.circuit.bytes();
                    self.leaves.push(leaf);
                }
            }
            if let Some((header, literals)) = left[..too_slow].split_first() {
                self.to_propagate.push(header | MUST_SPLIT);
                self.to_propagate.extend_from_slice(literals);
            }
            self.to_count.extend_from_slice(&left[too_slow..]);
        }
        Ok(steps)
    }

    /// Counts nodes in turn, for as long as the budget lasts.
    fn count_task(&self, nodes: &[u64], budget: &Budget) -> (Vec<Leaf>, u64) {
        let mut meter = budget.meter();
        let count = |node: &[u64]| {
            meter.spend(self.problem.size() / 2).ok()?;
            let literals = (0..2 * self.problem.variables).map(Lit::from_index);
            let fixed: Vec<_> = literals.filter(|&lit| holds(node, lit)).collect();
            let (violated, rest) = self.problem.under(&fixed);
            let circuit = Counter::plain(rest).count(&mut meter).ok()?;
            Some(Leaf { violated, circuit })
        };
        (nodes.chunks(self.stride).map_while(count).collect(), meter.spent())
    }
}

impl Engine for Tree {
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit> {
        while !self.to_propagate.is_empty() || !self.to_count.is_empty() {
            let words = self.to_propagate.capacity() + self.to_count.capacity();
            let record = self.record.as_deref().map_or(0, size_of_val);
            meter.budget().check_memory(2 * (8 * words + record + self.leaf_bytes))?;
            meter.spend(0)?;
            let can_fill_a_round =
                self.to_count.len() >= TASKS_PER_ROUND * COUNTS_PER_TASK * self.stride;
            let steps = if can_fill_a_round || self.to_propagate.is_empty() {
                self.count_round(meter.budget())?
            } else {
                self.propagate_round()
            };
            self.steps += steps;
            meter.charge(steps);
        }
        let evidence = self.record.take().map_or(Evidence::None, Evidence::Tree);
        Ok(Level { leaves: std::mem::take(&mut self.leaves), evidence })
    }

    fn found(&self) -> Vec<Assignment> {
        let circuits = self.leaves.iter().map(|leaf| &leaf.circuit);
        let ranked =
            circuits.flat_map(|circuit| [0u8, 1].map(|rank| (circuit, Natural::from(rank))));
        let models = ranked.filter(|(circuit, rank)| rank < circuit.count());
        models.take(2).map(|(circuit, rank)| circuit.model(rank)).collect()
    }
}

fn place(node: &[u64]) -> usize {
    (node[0] & !MUST_SPLIT) as usize
}

fn set(node: &mut [u64], lit: Lit) {
    node[1 + lit.index() / 64] |= 1 << (lit.index() % 64);
}

fn holds(node: &[u64], lit: Lit) -> bool {
    node[1 + lit.index() / 64] >> (lit.index() % 64) & 1 == 1
}
