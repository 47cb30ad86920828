//! Takes 512 nodes of the tree one step further, each in a bit lane of its own.

use pulp::{Arch, Simd, WithSimd};

use super::branching::{self, Neighbours, VARIABLE_BITS};
use super::lanes::{self, Row, Tally};
use crate::search::problem::{Cost, Problem, cost_of};
use orthant_cnf::{Lit, Var};

/// The widths of the lanes' counters of cost and of open clauses.
const COST_BITS: usize = 12;
const OPEN_BITS: usize = 14;
/// Where a lane's results lie in its word of the summary. The three flags come first.
const BRANCH_SHIFT: usize = 16;
const OPEN_SHIFT: usize = 32;
/// A sweep takes a step for this many clauses, and the rest of a batch as long as so many sweeps.
const CLAUSES_PER_STEP: u64 = 6;
const SWEEPS_OF_OVERHEAD: u64 = 24;
const STEPS_PER_NODE: u64 = 4;
/// Sweeping stops when at most one in this many lanes is still propagating.
const LANES_PER_STRAGGLER: usize = 32;

/// What became of a node.
#[derive(Clone, Copy)]
pub enum Fate {
    /// It costs more than the bound.
    Closed,
    /// It was still propagating when the other lanes were done.
    Unsettled,
    /// No clause that must hold is unit.
    Settled {
        branch: Var,
        open_clauses: usize,
        /// Whether violating one more clause may still be within the bound.
        has_slack: bool,
    },
}

/// The clauses by width, and the bound on their cost.
pub struct Plan {
    /// Each width's triples, with log₂ of their cost in units of the cheapest clause.
    classes: Vec<(usize, Vec<[Lit; 3]>)>,
    /// In the same units.
    bound: Cost,
    neighbours: Neighbours,
}

impl Plan {
    /// There is none for a problem too large for the lanes' counters. Only at bound zero may the
    /// problem have wide clauses.
    pub fn new(problem: &Problem, bound: Cost) -> Option<Self> {
        if problem.variables >> VARIABLE_BITS > 0 || problem.all_clauses().end >> OPEN_BITS > 0 {
            return None;
        }
        let widths = problem.widths();
        let least = widths.iter().position(|&count| count > 0).unwrap_or(1);
        let of_width = |width| {
            let ids = problem.all_clauses().filter(|&id| problem.clause(id).len() == width);
            (2 * (width - least), ids.map(|id| problem.triples[id as usize]).collect())
        };
        let classes = (1..=3).filter(|&width| widths[width] > 0).map(of_width).collect();
        let bound = bound / cost_of(least);
        (bound >> COST_BITS == 0).then(|| Self {
            classes,
            bound,
            neighbours: Neighbours::new(problem),
        })
    }

    /// Propagates in place. A node is `stride` words: a header, then a bit for each true literal.
    /// Returns each node's fate, and the steps taken.
    pub fn advance(&self, problem: &Problem, nodes: &mut [u64], stride: usize) -> (Vec<Fate>, u64) {
        Arch::new().dispatch(Batch { plan: self, problem, nodes, stride })
    }
}

struct Batch<'a> {
    plan: &'a Plan,
    problem: &'a Problem,
    nodes: &'a mut [u64],
    stride: usize,
}

struct Propagated<S> {
    closed: Row<S>,
    unsettled: Row<S>,
    has_slack: Row<S>,
    sweeps: u64,
}

impl WithSimd for Batch<'_> {
    type Output = (Vec<Fate>, u64);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { plan, problem, nodes, stride } = self;
        let used = nodes.len() / stride;
        let mut blocks = vec![[Row::empty(simd); 64]; stride - 1];
        for (word, block) in (1..).zip(&mut blocks) {
            for (lane, node) in nodes.chunks_exact(stride).enumerate() {
                *lanes::word(block, lane) = node[word];
            }
            lanes::transpose(block);
        }

        let is_true = blocks.as_flattened_mut();
        // Only lanes that hold a node know the padding to be false.
        let live = is_true[(!problem.padding()).index()];
        let Propagated { closed, unsettled, has_slack, sweeps } = match plan.bound {
            0 => propagate::<S, 0>(simd, plan, problem, is_true, live),
            1..4 => propagate::<S, 2>(simd, plan, problem, is_true, live),
            _ => propagate::<S, COST_BITS>(simd, plan, problem, is_true, live),
        };
        let mut summary = [Row::empty(simd); 64];
        summary[..3].copy_from_slice(&[closed, unsettled, has_slack]);
        let branch = branching::choose(simd, problem, &plan.neighbours, is_true);
        summary[BRANCH_SHIFT..][..VARIABLE_BITS].copy_from_slice(&branch);
        summary[OPEN_SHIFT..][..OPEN_BITS].copy_from_slice(&open_clauses(simd, problem, is_true));
        lanes::transpose(&mut summary);

        for (word, block) in (1..).zip(&mut blocks) {
            lanes::transpose(block);
            for (lane, node) in nodes.chunks_exact_mut(stride).enumerate() {
                node[word] = *lanes::word(block, lane);
            }
        }
        let fate = |lane| match *lanes::word(&mut summary, lane) {
            word if word & 1 != 0 => Fate::Closed,
            word if word & 2 != 0 => Fate::Unsettled,
            word => Fate::Settled {
                has_slack: word & 4 != 0,
                branch: Var::new(usize::from((word >> BRANCH_SHIFT) as u16)),
                open_clauses: (word >> OPEN_SHIFT) as usize,
            },
        };
        let sweeping = problem.size() * (sweeps + SWEEPS_OF_OVERHEAD) / CLAUSES_PER_STEP;
        ((0..used).map(fate).collect(), sweeping + STEPS_PER_NODE * used as u64)
    }
}

/// Sweeps over the clauses, making true the last literal of each that the bound forbids
/// to violate. Literals only become true, so the cost never falls and the sweeps end.
#[inline(always)]
fn propagate<S: Simd, const BITS: usize>(
    simd: S,
    plan: &Plan,
    problem: &Problem,
    is_true: &mut [Row<S>],
    live: Row<S>,
) -> Propagated<S> {
    let mut cost = Tally::<S, BITS>::zero(simd);
    let mut sweeps = 0;
    loop {
        let before = cost;
        let mut changed = Row::empty(simd);
        cost = Tally::zero(simd);
        for (shift, triples) in &plan.classes {
            let hard = before.at_least((plan.bound + 1).saturating_sub(1 << shift));
            for &[a, b, c] in triples {
                let x = is_true[(!a).index()];
                let y = is_true[(!b).index()];
                let z = is_true[(!c).index()];
                cost.add([x & y & z], *shift);
                for (lit, is_last) in [(a, !x & y & z), (b, x & !y & z), (c, x & y & !z)] {
                    let row = &mut is_true[lit.index()];
                    let implied = if BITS == 0 { is_last } else { is_last & hard };
                    changed |= implied & !*row;
                    *row |= implied;
                }
            }
        }
        for id in 0..problem.wide.len() {
            let clause = problem.wide.get(id);
            let [one_left, two_left] = branching::literals_left(simd, is_true, clause);
            cost.add([!one_left], 0);
            for &lit in clause {
                let implied = !(two_left | is_true[(!lit).index()]);
                changed |= implied & !is_true[lit.index()];
                is_true[lit.index()] |= implied;
            }
        }
        for (&new, &old) in cost.bits.iter().zip(&before.bits) {
            changed |= new ^ old;
        }
        sweeps += 1;
        let closed = cost.at_least(plan.bound + 1);
        let unsettled = changed & live & !closed;
        // A few stragglers cost less in a later batch than in another sweep.
        if unsettled.count() <= live.count() / LANES_PER_STRAGGLER {
            return Propagated { closed, unsettled, has_slack: !cost.at_least(plan.bound), sweeps };
        }
    }
}

/// How many clauses are neither satisfied nor violated.
#[inline(always)]
fn open_clauses<S: Simd>(simd: S, problem: &Problem, is_true: &[Row<S>]) -> [Row<S>; OPEN_BITS] {
    let mut total = Tally::zero(simd);
    // Seven fit a tally of three bits, which is cheaper to add to than the total.
    for few in problem.triples.chunks(7) {
        let mut open = Tally::<S, 3>::zero(simd);
        for &[a, b, c] in few {
            let satisfied = is_true[a.index()] | is_true[b.index()] | is_true[c.index()];
            let violated = is_true[(!a).index()] & is_true[(!b).index()] & is_true[(!c).index()];
            open.add([!(satisfied | violated)], 0);
        }
        total.add(open.bits, 0);
    }
    for id in 0..problem.wide.len() {
        total.add([!branching::satisfied(simd, is_true, problem.wide.get(id))], 0);
    }
    total.bits
}
