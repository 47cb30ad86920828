//! Chooses a branch variable in every lane at once.
//!
//! A literal's demand counts the open clauses that need it. Its weight adds the demand for what
//! would become false with it, one step of propagation away. The best variable has the largest
//! product of its two weights.

use pulp::Simd;

use super::lanes::{Row, Tally};
use crate::search::lists::Lists;
use crate::search::problem::{Problem, rotations};
use orthant_cnf::Lit;

/// The tree is of no use on formulas whose variables need more bits.
pub const VARIABLE_BITS: usize = 10;
/// Larger demands and weights are rare in random formulas, and are cut off.
const DEMAND_BITS: usize = 5;
const WEIGHT_BITS: usize = 8;
const SCORE_BITS: usize = 2 * WEIGHT_BITS + 1;

/// For each literal, the other two of each triple that holds it.
pub struct Neighbours(Lists<[Lit; 2]>);

impl Neighbours {
    pub fn new(problem: &Problem) -> Self {
        Self(Lists::grouped(problem.literal_count(), problem.triples.iter().flat_map(rotations)))
    }
}

/// The number of a free variable in each lane that has one. `is_true` has a row for each literal.
#[inline(always)]
pub fn choose<S: Simd>(
    simd: S,
    problem: &Problem,
    Neighbours(neighbours): &Neighbours,
    is_true: &[Row<S>],
) -> [Row<S>; VARIABLE_BITS] {
    let none = Row::empty(simd);
    let mut demands = Vec::with_capacity(2 * problem.variables + 2);
    for index in 0..2 * problem.variables {
        let mut demand = Tally::<S, DEMAND_BITS>::zero(simd);
        for &others in neighbours.get(index) {
            let (open, [b, c]) = false_in_open(is_true, others);
            // One for a ternary clause, three for a binary one.
            demand.add([open & !(b & c), open & (b ^ c)], 0);
        }
        demands.push(demand.saturated());
    }
    demands.extend([[none; DEMAND_BITS]; 2]);
    for id in 0..problem.wide.len() {
        add_wide_demand(simd, is_true, problem.wide.get(id), &mut demands);
    }

    let mut best = [none; VARIABLE_BITS];
    let mut best_score = [none; SCORE_BITS];
    for var in problem.all_variables() {
        let (positive, needed) = weigh(simd, neighbours, is_true, &demands, var.positive());
        let (negative, also_needed) = weigh(simd, neighbours, is_true, &demands, var.negative());
        let mut score = product(simd, positive, negative);
        score[0] = none.filled(true);
        // A unit clause that may still be violated is the quickest way to use up the slack.
        score[SCORE_BITS - 1] = needed | also_needed;

        // The highest bit in which the scores differ has the last word.
        let mut is_better = none;
        for (&new, &old) in score.iter().zip(&best_score) {
            is_better = (new ^ old).select(new, is_better);
        }
        is_better =
            is_better & !(is_true[var.positive().index()] | is_true[var.negative().index()]);
        for (old, &new) in best_score.iter_mut().zip(&score) {
            *old = is_better.select(new, *old);
        }
        for (i, old) in best.iter_mut().enumerate() {
            *old = is_better.select(none.filled(var.index() >> i & 1 == 1), *old);
        }
    }
    best
}

/// A wide clause counts like a short one, once it is down to two or three literals.
#[inline(always)]
fn add_wide_demand<S: Simd>(
    simd: S,
    is_true: &[Row<S>],
    clause: &[Lit],
    demands: &mut [[Row<S>; DEMAND_BITS]],
) {
    let open = !satisfied(simd, is_true, clause);
    let [_, _, three_left, four_left] = literals_left(simd, is_true, clause);
    for lit in clause {
        let mut demand = Tally { bits: demands[lit.index()], overflow: Row::empty(simd) };
        demand.add([open & !four_left, open & !three_left], 0);
        demands[lit.index()] = demand.saturated();
    }
}

/// The lanes where a literal of the clause is true.
#[inline(always)]
pub fn satisfied<S: Simd>(simd: S, is_true: &[Row<S>], clause: &[Lit]) -> Row<S> {
    let mut satisfied = Row::empty(simd);
    for lit in clause {
        satisfied |= is_true[lit.index()];
    }
    satisfied
}

/// The lanes where at least one, at least two, … literals of the clause are not false.
#[inline(always)]
pub fn literals_left<S: Simd, const MOST: usize>(
    simd: S,
    is_true: &[Row<S>],
    clause: &[Lit],
) -> [Row<S>; MOST] {
    let mut at_least = [Row::empty(simd); MOST];
    for &lit in clause {
        let is_left = !is_true[(!lit).index()];
        for count in (1..MOST).rev() {
            let one_more = at_least[count - 1] & is_left;
            at_least[count] |= one_more;
        }
        at_least[0] |= is_left;
    }
    at_least
}

/// The lanes where neither literal is true, and for each of them the lanes where it is false.
#[inline(always)]
fn false_in_open<S: Simd>(is_true: &[Row<S>], [b, c]: [Lit; 2]) -> (Row<S>, [Row<S>; 2]) {
    let open = !(is_true[b.index()] | is_true[c.index()]);
    (open, [is_true[(!b).index()], is_true[(!c).index()]])
}

/// A literal's weight, and the lanes where it is all that is left of a clause.
#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    neighbours: &Lists<[Lit; 2]>,
    is_true: &[Row<S>],
    demands: &[[Row<S>; DEMAND_BITS]],
    lit: Lit,
) -> ([Row<S>; WEIGHT_BITS], Row<S>) {
    let mut weight = Tally::zero(simd);
    let mut is_unit = Row::empty(simd);
    weight.bits[0] = is_unit.filled(true);
    weight.add(demands[lit.index()], 0);
    for &[b, c] in neighbours.get(lit.index()) {
        let (open, [b_is_false, c_is_false]) = false_in_open(is_true, [b, c]);
        let is_binary = open & (b_is_false ^ c_is_false);
        let mut forced = demands[(!b).index()];
        for (bit, &other) in forced.iter_mut().zip(&demands[(!c).index()]) {
            *bit = is_binary & b_is_false.select(other, *bit);
        }
        weight.add(forced, 0);
        is_unit |= b_is_false & c_is_false;
    }
    (weight.saturated(), is_unit)
}

#[inline(always)]
fn product<S: Simd>(
    simd: S,
    left: [Row<S>; WEIGHT_BITS],
    right: [Row<S>; WEIGHT_BITS],
) -> [Row<S>; SCORE_BITS] {
    let mut product = [Row::empty(simd); SCORE_BITS];
    for (i, &factor) in right.iter().enumerate() {
        let mut carry = Row::empty(simd);
        for (sum, &bit) in product[i..].iter_mut().zip(&left) {
            let half = *sum ^ (bit & factor);
            (*sum, carry) = (half ^ carry, half.select(carry, *sum));
        }
        product[i + WEIGHT_BITS] = carry;
    }
    product
}
