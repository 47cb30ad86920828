//! An upper bound on all the violating orthants together, for an α too small to list them.
//!
//! Each violated clause costs an orthant at least a fixed factor, the clause's *weight*. So the
//! orthants together are below the *weighted count*: the sum, over all assignments, of the product
//! of the weights of the violated clauses. A tree of case splits bounds that count. Each leaf drops
//! its open clauses, except the units and a forest of binary ones, which leaves a sum that is easy.

use orthant_cnf::{Formula, Lit};
use orthant_numeric::budget::{Limit, Meter};
use orthant_numeric::number::Interval;

/// Beyond this the tree is out of reach, and the allowance for underflow would not hold.
pub(super) const MOST_VARIABLES: usize = 300;
/// An operation that underflows errs by 2⁻¹⁰⁷⁴, later factors add up to at most 2³⁰⁰, and there are
/// fewer than 2⁶⁴ operations.
const UNDERFLOW: f64 = 1e-200;
/// In the choice of a variable, a binary clause counts as this many ternary ones, and a unit as this many.
const BINARY_SCORE: f64 = 3.0;
const UNIT_SCORE: f64 = 8.0;

/// At least the weighted count, where a clause of width k has the weight `weights[k − 1]` ≤ 1.
/// Empty clauses are left out. A case is split until its bound is below `negligible`.
pub(super) fn bound(
    formula: &Formula,
    weights: [f64; 3],
    negligible: f64,
    meter: &mut Meter,
) -> Result<f64, Limit> {
    let sum = Tree::new(formula, weights, negligible).sum(1.0, meter)?;
    // All numbers are positive, so each rounding is a relative error of ε/2 in the terms that pass
    // through it. A term passes through fewer than ten for each variable and each clause.
    let roundings = Interval::from(10 * (formula.variables() + formula.clauses().len() + 1) as u64);
    let growth = (roundings * Interval::point(f64::EPSILON)).exp();
    Ok((Interval::point(sum) * growth + Interval::point(UNDERFLOW)).hi())
}

/// A bound on the weighted count in which every clause has the mild weight [`Self::WEIGHT`].
///
/// With small weights a large formula has too many cases. This count is far easier, and it still
/// shows that few assignments violate only a few clauses.
pub struct MildCount(pub(super) f64);

impl MildCount {
    /// About e⁻³. On random formulas of 100 variables, anything from e⁻² to e⁻⁵ does about as well.
    pub(super) const WEIGHT: f64 = 0.05;

    /// The best bound that `meter` pays for. `None` if there is none, or the formula is too large.
    pub fn new(formula: &Formula, meter: &mut Meter) -> Option<Self> {
        /// Each round lowers the threshold by this factor, and has about three times as many cases.
        const REFINEMENT: f64 = 64.0;
        let n = formula.variables();
        let first = (n <= MOST_VARIABLES).then(|| (n as f64).exp2());
        let thresholds =
            std::iter::successors(first, |&last| (last > 1.0).then_some(last / REFINEMENT));
        let bounds = thresholds
            .map_while(|threshold| bound(formula, [Self::WEIGHT; 3], threshold, meter).ok());
        bounds.last().map(Self)
    }
}

/// A clause as one of its literals sees it. Literals are indices, and short clauses are padded with
/// one that is always false.
#[derive(Clone, Copy)]
struct Occurrence {
    others: [usize; 2],
    weight: f64,
}

/// What is known of one literal, about the clauses that hold it and are not yet satisfied.
#[derive(Clone, Copy)]
struct State {
    /// 1 if it is true, −1 if it is false, and 0 if it is free.
    value: i8,
    /// The product of the weights of the clauses in which it is the last free literal.
    units: f64,
    /// The scores of the clauses with other free literals. It is 0 exactly if there are none.
    score: f64,
}

struct Tree {
    occurrences: Vec<Vec<Occurrence>>,
    states: Vec<State>,
    /// For each literal, the other literal and the weight of each clause that has become binary.
    /// The clause is still binary if both are free.
    partners: Vec<Vec<(usize, f64)>>,
    /// The literals whose `partners` have grown, in order.
    trail: Vec<usize>,
    /// Copies of `states`, one after another, to go back to.
    saved: Vec<State>,
    negligible: f64,
    forest: Forest,
}

/// The two literals of variable i have the indices 2i and 2i + 1.
fn negation(literal: usize) -> usize {
    literal ^ 1
}

impl Tree {
    fn new(formula: &Formula, weights: [f64; 3], negligible: f64) -> Self {
        let padding = 2 * formula.variables();
        let mut tree = Self {
            occurrences: vec![Vec::new(); padding],
            states: vec![State { value: 0, units: 1.0, score: 0.0 }; padding + 1],
            partners: vec![Vec::new(); padding],
            trail: Vec::new(),
            saved: Vec::new(),
            negligible,
            forest: Forest::default(),
        };
        tree.states[padding].value = -1;
        for clause in formula.clauses() {
            for &literal in clause.iter() {
                let weight = weights[clause.len() - 1];
                let mut rest =
                    clause.iter().filter(|&&other| other != literal).map(|&l| Lit::index(l));
                let others = [(); 2].map(|()| rest.next().unwrap_or(padding));
                tree.occurrences[literal.index()].push(Occurrence { others, weight });
                let state = &mut tree.states[literal.index()];
                match clause.len() {
                    1 => state.units *= weight,
                    2 => {
                        state.score += BINARY_SCORE;
                        tree.partners[literal.index()].push((others[0], weight));
                    }
                    _ => state.score += 1.0,
                }
            }
        }
        tree
    }

    /// Bounds the sum over the free variables. `paid` is the product of the weights violated so far.
    fn sum(&mut self, paid: f64, meter: &mut Meter) -> Result<f64, Limit> {
        meter.spend(self.occurrences.len() as u64)?;
        let bound = paid * self.forest.sum(&self.states, &self.partners);
        let Some(variable) = (bound > self.negligible).then(|| self.choose()).flatten() else {
            return Ok(bound);
        };
        let trail = self.trail.len();
        let saved = self.saved.len();
        self.saved.extend_from_slice(&self.states);
        let mut sum = 0.0;
        for literal in [2 * variable, 2 * variable + 1] {
            let paid = paid * self.states[negation(literal)].units;
            self.assign(literal);
            sum += self.sum(paid, meter)?;
            self.states.copy_from_slice(&self.saved[saved..]);
            for literal in self.trail.drain(trail..) {
                self.partners[literal].pop();
            }
        }
        self.saved.truncate(saved);
        Ok(sum.min(bound))
    }

    /// The free variable that constrains both of its cases most, if any is in a clause with another.
    fn choose(&self) -> Option<usize> {
        let mut best = (0.0, None);
        for (variable, [one, other]) in self.states.as_chunks().0.iter().enumerate() {
            if one.value == 0 && one.score + other.score > 0.0 {
                let side = |a: &State, b: &State| {
                    a.score + 0.5 + if a.units < b.units { UNIT_SCORE } else { 0.0 }
                };
                let score = side(one, other) * side(other, one);
                if score > best.0 {
                    best = (score, Some(variable));
                }
            }
        }
        best.1
    }

    fn assign(&mut self, literal: usize) {
        let Self { occurrences, states, partners, trail, .. } = self;
        for &Occurrence { others: [a, b], .. } in &occurrences[literal] {
            match (states[a].value, states[b].value) {
                (0, 0) => [a, b].into_iter().for_each(|free| states[free].score -= 1.0),
                (0, -1) => states[a].score -= BINARY_SCORE,
                (-1, 0) => states[b].score -= BINARY_SCORE,
                _ => {}
            }
        }
        for &Occurrence { others: [a, b], weight } in &occurrences[negation(literal)] {
            match (states[a].value, states[b].value) {
                (0, 0) => {
                    for (free, partner) in [(a, b), (b, a)] {
                        states[free].score += BINARY_SCORE - 1.0;
                        partners[free].push((partner, weight));
                        trail.push(free);
                    }
                }
                (0, -1) | (-1, 0) => {
                    let last = if states[a].value == 0 { a } else { b };
                    states[last].score -= BINARY_SCORE;
                    states[last].units *= weight;
                }
                _ => {}
            }
        }
        states[literal].value = 1;
        states[negation(literal)].value = -1;
    }
}

/// The space for the sum at one node.
#[derive(Default)]
struct Forest {
    nodes: Vec<Node>,
    /// Binary clauses, as two literals and a weight. They form no cycle.
    edges: Vec<([usize; 2], f64)>,
    /// The literals that the units, and then the edges, make likely.
    likely: Vec<usize>,
}

/// One variable.
#[derive(Clone, Copy)]
struct Node {
    /// The factor if its first literal is true, and if its second is.
    factors: [f64; 2],
    /// The one of its literals that is likely, if any.
    likely: Option<u16>,
    /// Leads to the variable that names its tree.
    parent: u16,
    degree: u16,
    /// The places of its edges, combined by exclusive or: the place itself once only one is left.
    edges: u16,
}

impl Forest {
    /// The sum over the free variables, with only the units and a forest of the binary clauses.
    fn sum(&mut self, states: &[State], partners: &[Vec<(usize, f64)>]) -> f64 {
        self.nodes.clear();
        self.edges.clear();
        self.likely.clear();
        for (variable, [one, other]) in states.as_chunks().0.iter().enumerate() {
            let is_free = one.value == 0;
            let likely = (is_free && one.units != other.units)
                .then(|| 2 * variable + usize::from(other.units < one.units));
            self.likely.extend(likely);
            let factors = if is_free { [other.units, one.units] } else { [1.0, 0.0] };
            let likely = likely.map(|literal| literal as u16);
            self.nodes.push(Node { factors, likely, parent: variable as u16, degree: 0, edges: 0 });
        }
        // Any forest is sound. One that follows unit propagation keeps the conflicts.
        let mut next = 0;
        while let Some(&literal) = self.likely.get(next) {
            next += 1;
            for &(partner, weight) in &partners[negation(literal)] {
                if states[partner].value == 0 && self.link([negation(literal), partner], weight) {
                    let likely = &mut self.nodes[partner / 2].likely;
                    if likely.is_none() {
                        *likely = Some(partner as u16);
                        self.likely.push(partner);
                    }
                }
            }
        }
        for (literal, partners) in partners.iter().enumerate() {
            if states[literal].value == 0 && self.nodes[literal / 2].likely.is_none() {
                for &(partner, weight) in partners {
                    if states[partner].value == 0 {
                        self.link([literal, partner], weight);
                    }
                }
            }
        }
        self.sum_out_leaves();
        self.nodes.iter().map(|node| node.factors[0] + node.factors[1]).product()
    }

    /// Adds a clause, unless it would close a cycle or its second literal is likely anyway.
    fn link(&mut self, literals: [usize; 2], weight: f64) -> bool {
        if self.nodes[literals[1] / 2].likely == Some(literals[1] as u16) {
            return false;
        }
        let [first, second] = [self.root(literals[0] / 2), self.root(literals[1] / 2)];
        if first == second {
            return false;
        }
        self.nodes[second].parent = first as u16;
        for literal in literals {
            self.nodes[literal / 2].degree += 1;
            self.nodes[literal / 2].edges ^= self.edges.len() as u16;
        }
        self.edges.push((literals, weight));
        true
    }

    fn root(&mut self, mut variable: usize) -> usize {
        loop {
            let parent = usize::from(self.nodes[variable].parent);
            if parent == variable {
                return variable;
            }
            self.nodes[variable].parent = self.nodes[parent].parent;
            variable = usize::from(self.nodes[variable].parent);
        }
    }

    /// Sums each leaf into the factors of its neighbour, until no edge is left.
    fn sum_out_leaves(&mut self) {
        for start in 0..self.nodes.len() {
            let mut leaf = start;
            while self.nodes[leaf].degree == 1 {
                let Node { factors, edges: place, .. } = self.nodes[leaf];
                let ([a, b], weight) = self.edges[usize::from(place)];
                let (own, other) = if a / 2 == leaf { (a, b) } else { (b, a) };
                self.nodes[leaf].factors = [1.0, 0.0];
                self.nodes[leaf].degree = 0;
                leaf = other / 2;
                let neighbour = &mut self.nodes[leaf];
                neighbour.factors[other % 2] *= factors[0] + factors[1];
                neighbour.factors[negation(other) % 2] *=
                    factors[own % 2] + factors[negation(own) % 2] * weight;
                neighbour.degree -= 1;
                neighbour.edges ^= place;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_cnf::{Assignment, generate};
    use orthant_numeric::budget::Budget;

    #[test]
    fn the_bound_is_above_the_sum_and_reaches_it() {
        for seed in 0..60 {
            let formula = Formula::from(&generate::mixed(8, 5 + seed % 30, 3, seed as u64));
            let weights = [[0.5, 0.1, 0.01], [0.2, 0.9, 0.3]][seed % 2];
            let weight = |bits| -> f64 {
                let assignment = Assignment::from_bits(8, bits);
                let violated = formula.clauses().iter().filter(|c| !c.is_satisfied_by(&assignment));
                violated.map(|clause| weights[clause.len() - 1]).product()
            };
            let sum: f64 = (0..256).map(weight).sum();
            let [exact, rough @ ..] = [0.0, 1e-3, 1.0, 1e3].map(|negligible| {
                bound(&formula, weights, negligible, &mut Budget::unlimited().meter()).unwrap()
            });
            assert!(sum <= exact && exact < sum * (1.0 + 1e-9), "{formula:?}");
            assert!(rough.iter().all(|&rough| sum <= rough), "{formula:?}");
        }
    }
}
