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
use super::level::{Engine, Evidence, Keep, Leaf, Level, Step, preorder};
use super::pace::Backlog;
use super::problem::{Cost, Problem};
use super::propagator::Value;
use super::shape::MOST_VARIABLES_FOR_THE_TREE;
use batch::{Fate, Plan};
use lanes::LANES;
use orthant_cnf::{Assignment, Hint, Lit, Var};
use orthant_numeric::budget::{Budget, Limit, Meter};
use orthant_numeric::number::Natural;

/// Enough to keep the threads of an ordinary machine busy.
const TASKS_PER_ROUND: usize = 32;
/// Counts share a task, so that setting up its counter costs little.
const COUNTS_PER_TASK: usize = 8;
/// The steps of one such task lie in this range: from a millisecond to a twentieth of a second.
const LEAST_TASK_STEPS: u64 = 1 << 17;
const MOST_TASK_STEPS: u64 = 1 << 22;
/// With at most this many open clauses for each free variable, a node falls into components.
const LOOSE_RATIO: f32 = 1.5;
/// The first assignments found are handed over, since two models show that none is unique.
const ASSIGNMENTS_TO_REPORT: usize = 2;
/// In a node's header, beside its place in the record: counting it has proved too slow.
const MUST_SPLIT: u64 = 1 << 63;
/// Places in the record are of 32 bits.
const MAX_RECORD: usize = 1 << 31;

pub struct Tree {
    problem: Arc<Problem>,
    keep: Keep,
    plan: Plan,
    /// The words of a node: a header, then a bit for each true literal.
    stride: usize,
    to_propagate: Vec<u64>,
    to_count: Vec<u64>,
    /// Kept between rounds for their memory.
    outputs: Vec<Children>,
    leaves: Vec<Leaf>,
    record: Option<Vec<Step>>,
    leaf_bytes: usize,
    reported: usize,
    steps: u64,
}

/// What one batch leaves to do.
#[derive(Default)]
struct Children {
    to_propagate: Vec<u64>,
    to_count: Vec<u64>,
    /// Where each pair of children starts. Both have their parent's place in the record as yet.
    splits: Vec<(usize, Var)>,
    steps: u64,
}

impl Children {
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
        Some(Self {
            problem: problem.clone(),
            keep,
            plan,
            stride,
            to_propagate: root,
            to_count: Vec::new(),
            outputs: Vec::new(),
            leaves: Vec::new(),
            record: (keep != Keep::Orthants).then(|| vec![Step::Closed]),
            leaf_bytes: 0,
            reported: 0,
            steps: 0,
        })
    }

    fn propagate_round(&mut self) -> u64 {
        let batch = LANES * self.stride;
        let from = self.to_propagate.len().saturating_sub(TASKS_PER_ROUND * batch);
        let batches = self.to_propagate[from..].par_chunks(batch).with_max_len(1);
        let tasks = batches.len();
        let mut outputs = std::mem::take(&mut self.outputs);
        outputs.resize_with(outputs.len().max(tasks), Children::default);
        batches
            .zip(&mut outputs)
            .for_each(|(nodes, children)| self.propagate_task(nodes, children));
        self.to_propagate.truncate(from);
        let mut steps = 0;
        for children in &mut outputs[..tasks] {
            if let Some(record) = &mut self.record {
                for &(start, var) in &children.splits {
                    let first = record.len();
                    record[place(&children.to_propagate[start..])] = Step::Split(var, first as u32);
                    record.extend([Step::Closed; 2]);
                    children.to_propagate[start] = first as u64;
                    children.to_propagate[start + self.stride] = first as u64 + 1;
                }
            }
            self.to_propagate.append(&mut children.to_propagate);
            self.to_count.append(&mut children.to_count);
            children.splits.clear();
            steps += children.steps;
        }
        self.outputs = outputs;
        steps
    }

    fn propagate_task(&self, nodes: &[u64], children: &mut Children) {
        let mut nodes = nodes.to_vec();
        let (fates, steps) = self.plan.advance(&self.problem, &mut nodes, self.stride);
        children.steps = steps;
        for (node, fate) in nodes.chunks_exact(self.stride).zip(fates) {
            match fate {
                Fate::Closed => {}
                Fate::Unsettled => children.to_propagate.extend_from_slice(node),
                Fate::Settled { branch, open_clauses, has_slack } => {
                    let fixed: u32 = node[1..].iter().map(|word| word.count_ones()).sum();
                    let free = self.problem.variables + 1 - fixed as usize;
                    let is_loose = open_clauses as f32 <= LOOSE_RATIO * free as f32;
                    let may_count = !has_slack && node[0] & MUST_SPLIT == 0;
                    if open_clauses == 0 || (is_loose && may_count) {
                        children.to_count.extend_from_slice(node);
                    } else {
                        children.split(node, branch);
                    }
                }
            }
        }
    }

    fn count_round(&mut self, budget: &Budget) -> Result<u64, Limit> {
        let task = COUNTS_PER_TASK * self.stride;
        let from = self.to_count.len().saturating_sub(TASKS_PER_ROUND * task);
        // A round at most doubles the work so far, so the other engines get their turn.
        let allowed =
            (self.steps / TASKS_PER_ROUND as u64).clamp(LEAST_TASK_STEPS, MOST_TASK_STEPS);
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
                self.take_in(node, leaf);
            }
            if let Some((header, literals)) = left[..too_slow].split_first() {
                self.to_propagate.push(header | MUST_SPLIT);
                self.to_propagate.extend_from_slice(literals);
            }
            self.to_count.extend_from_slice(&left[too_slow..]);
        }
        Ok(steps)
    }

    fn take_in(&mut self, node: &[u64], leaf: Leaf) {
        match &mut self.record {
            Some(record) if self.keep == Keep::Proof => {
                record[place(node)] = Step::Counted(self.leaves.len() as u32);
            }
            _ if *leaf.circuit.count() == 0 => return,
            // There is no refutation to keep.
            _ => self.record = None,
        }
        self.leaf_bytes += leaf.circuit.bytes();
        self.leaves.push(leaf);
    }

    /// Counts nodes in turn, for as long as the budget lasts.
    fn count_task(&self, nodes: &[u64], budget: &Budget) -> (Vec<Leaf>, u64) {
        let mut meter = budget.meter();
        let mut counter = Counter::new(&self.problem);
        let count = |node: &[u64]| {
            meter.spend(self.problem.size() / 4).ok()?;
            let literals = (0..2 * self.problem.variables).map(Lit::from_index);
            let trail = counter.begin_below(literals.filter(|&lit| holds(node, lit)));
            let is_false = |triple: &[Lit; 3]| triple.map(|l| trail.value(l)) == [Value::False; 3];
            let triples = (0..).zip(&self.problem.triples);
            let violated =
                triples.filter(|(_, triple)| is_false(triple)).map(|(id, _)| id).collect();
            Some(Leaf { violated, circuit: counter.count(&mut meter).ok()? })
        };
        (nodes.chunks(self.stride).map_while(count).collect(), meter.spent())
    }

    /// A record that is only a hint is given up rather than the search.
    fn check_memory(&mut self, budget: &Budget) -> Result<(), Limit> {
        let words = self.to_propagate.capacity() + self.to_count.capacity();
        let without_record = words * size_of::<u64>() + self.leaf_bytes;
        let record = self.record.as_deref().unwrap_or_default();
        // Vectors double when they grow.
        let fits = budget.check_memory(2 * (without_record + size_of_val(record))).is_ok();
        if fits && record.len() < MAX_RECORD {
            return Ok(());
        } else if self.keep == Keep::Proof {
            return Err(Limit::Memory);
        }
        self.record = None;
        budget.check_memory(2 * without_record)
    }

    fn finish(&mut self) -> Level {
        let leaves = std::mem::take(&mut self.leaves);
        let record = self.record.take();
        let is_empty = leaves.iter().all(|leaf| *leaf.circuit.count() == 0);
        let split = |step| if let Step::Split(var, _) = step { Some(var.positive()) } else { None };
        let hint = |record| Hint::Tree(preorder(record).map(split).collect());
        Level {
            refutation: record.as_deref().filter(|_| is_empty).map(hint),
            evidence: record
                .filter(|_| self.keep == Keep::Proof)
                .map_or(Evidence::None, Evidence::Tree),
            simplification: None,
            leaves,
        }
    }
}

impl Engine for Tree {
    fn advance(&mut self, meter: &mut Meter) -> Result<Level, Limit> {
        while !self.to_propagate.is_empty() || !self.to_count.is_empty() {
            self.check_memory(meter.budget())?;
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
        Ok(self.finish())
    }

    fn take_found(&mut self) -> Vec<Assignment> {
        let circuits = self.leaves.iter().map(|leaf| &leaf.circuit);
        let ranks = || (0..ASSIGNMENTS_TO_REPORT).map(Natural::from);
        let ranked = circuits.flat_map(|circuit| ranks().map(move |rank| (circuit, rank)));
        let first =
            ranked.filter(|(circuit, rank)| rank < circuit.count()).take(ASSIGNMENTS_TO_REPORT);
        let found = first.skip(self.reported).map(|(circuit, rank)| {
            let mut values = vec![false; self.problem.variables];
            circuit.write_model(rank, &mut values);
            Assignment::from(values)
        });
        let found: Vec<_> = found.collect();
        self.reported += found.len();
        found
    }

    fn is_promising(&self) -> bool {
        self.problem.variables <= MOST_VARIABLES_FOR_THE_TREE
    }

    /// The waiting nodes, in rounds. They only grow by a round where the tree has doubled.
    fn backlog(&self) -> Option<Backlog> {
        let units = self.to_propagate.len() / (self.stride * LANES * TASKS_PER_ROUND);
        Some(Backlog::Nested(units))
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
