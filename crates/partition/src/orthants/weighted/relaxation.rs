//! Bounds the weighted count under a partial assignment, for one in each lane at once.
//!
//! Weights are held as *costs*: the cost c stands for the weight 2⁻ᶜ. The variables are summed out
//! in a fixed order, and each hands the clauses that it is in on to their later literals.
//!
//! Let a free variable cost U if its literal is false, and U′ if the negation is. These are the
//! clauses whose other literals are all false or gone. Let S and S′ be the costs of its other
//! clauses whose later literals turn out false. The sum over the variable is 2^(−U−S) + 2^(−U′−S′).
//! With L(d) = log₂(1 + 2ᵈ) and φ(S) = L(U′ − U) − L(U′ − U − S), that is at most
//!
//! ```text
//! (2^−U + 2^−U′) · 2^−φ(S) · 2^−φ′(S′),
//! ```
//!
//! since pa + qb ≤ (pa + q)(p + qb) for p + q = 1 and a, b ≤ 1. Now φ is concave with φ(0) = 0, so
//! φ(S) ≥ S·φ(W)/W, where W is the largest that S can be. So each of those clauses lives on without
//! this literal, at φ(W)/W times its cost.
//!
//! A cost may always be lowered. Before it is shared out, it is lowered in the clauses whose later
//! literals seem unlikely to be false, which leaves more of φ(W) to the others.
//!
//! docs/partition.md has other uses for "cost" and W, so it writes *price*, T and q for cost, W and p.

use pulp::{Arch, Simd, WithSimd};

use super::floats::{Floats, Words};
use orthant_cnf::{Formula, Lit, Var};

/// Beyond this the tree is out of reach.
pub const MOST_VARIABLES: usize = 255;
/// No clause may cost more, or sums could overflow. Even 2²⁵⁵ assignments at this cost weigh next to nothing.
pub const MOST_COST: f32 = 300.0;
/// A table with a row for each literal has this many, so that no index needs a check.
const ROWS: usize = 2 * (MOST_VARIABLES + 1);
/// A literal that is always false, which stands for those that a short clause lacks.
const PADDING: u16 = ROWS as u16 - 1;

/// The states of a literal. A clause scores the product of those of its other literals, so a binary
/// clause is worth three ternary ones.
const TRUE: f32 = 0.0;
const FREE: f32 = 1.0;
const FALSE: f32 = 3.0;

// These only steer. They gave the smallest trees on random formulas, and half or twice does about as well.

/// In a second round, a free literal counts for the base plus the slope times its negation's score.
const RISK_BASE: f32 = 0.2;
const RISK_SLOPE: f32 = 0.12;
/// What a literal scores beside its clauses, in the choice of a variable.
const BASE_MERIT: f32 = 2.0;
/// The same in the guess at a variable's value, where unit clauses count this many times.
const BASE_PULL: f32 = 8.0;
const UNIT_PULL: f32 = 20.0;
/// The priority of a free literal is at least the first of these, and at most their sum. That must
/// be below the 1 of a false literal.
const LEAST_PRIORITY: f32 = 1e-3;
const PRIORITY_RANGE: f32 = 0.5;

/// Divisors are raised to this, which only lowers a cost.
const TINY: f32 = 1e-20;
/// The most that [`softplus`] errs by, apart from its last rounding.
const SOFTPLUS_ERROR: f32 = 2e-4;

/// A partial assignment: a bit for each false literal.
#[derive(Clone, Copy, Default)]
pub struct Case([u32; ROWS / 32]);

impl Case {
    pub fn with_false(mut self, literal: Lit) -> Self {
        self.0[literal.index() / 32] |= 1 << (literal.index() % 32);
        self
    }
}

/// What is found out about a case.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// At least log₂ of the weighted count of its extensions.
    pub log: f32,
    /// The variable to split on, unless no open clause has two free literals.
    pub split: Option<Var>,
}

/// A clause as one of its literals sees it.
#[derive(Clone, Copy)]
struct Occurrence {
    clause: u32,
    /// The other two literals, in the order of the sum.
    others: [u16; 2],
}

/// A formula with costs, and an order in which to sum out its variables.
pub struct Relaxation {
    order: Vec<Var>,
    /// For each literal, the clauses in which it is the first to be summed out, the second and the third.
    occurrences: Vec<[Vec<Occurrence>; 3]>,
    costs: Vec<f32>,
    /// The most that rounding adds to a logarithm, for each unit of the numbers that the steps handle.
    rounding: f32,
}

impl Relaxation {
    /// A clause of width k costs `costs[k − 1]`, from 0 to [`MOST_COST`]. No clause may be empty.
    pub fn new(formula: &Formula, costs: [f32; 3]) -> Self {
        assert!(formula.variables() <= MOST_VARIABLES, "each literal has a row");
        assert!(costs.iter().all(|cost| (0.0..=MOST_COST).contains(cost)), "no sum overflows");
        let order = order(formula);
        let mut occurrences = vec![<[Vec<_>; 3]>::default(); 2 * order.len()];
        for (clause, literals) in (0..).zip(formula.clauses()) {
            let mut literals = literals.to_vec();
            literals.sort_by_cached_key(|literal| order.iter().position(|&v| v == literal.var()));
            let index = |place: usize| literals.get(place).map_or(PADDING, |l| l.index() as u16);
            for (place, literal) in literals.iter().enumerate() {
                let others = [[1, 2], [0, 2], [0, 1]][place].map(index);
                occurrences[literal.index()][place].push(Occurrence { clause, others });
            }
        }
        // U and W are sums of at most `degree` terms that are not negative, so their relative errors
        // are below (degree + 8)·ε/2. The logarithm of a step's factor and its two φ change by no
        // more than U and W do, and the shares add up to φ with the same relative error. That makes
        // five such errors, each relative to at most U + U′ + W + W′ + 1, and eight are allowed for.
        // The sum of the n logarithms adds n·ε/2 of their sizes.
        let degrees = occurrences.iter().map(|places| places.iter().map(Vec::len).sum());
        let roundings = 8 * (degrees.max().unwrap_or(0) + 8) + order.len();
        let costs = formula.clauses().iter().map(|clause| costs[clause.len() - 1]).collect();
        Self { order, occurrences, costs, rounding: roundings as f32 * f32::EPSILON }
    }

    /// What bounding one case costs.
    pub fn steps_per_case(&self) -> u64 {
        (1 + self.order.len() / 10 + self.costs.len() / 25) as u64
    }

    /// The outcome of each case. Many at once are cheaper.
    pub fn bound(&self, cases: &[Case]) -> Vec<Outcome> {
        Arch::new().dispatch(Batch { relaxation: self, cases })
    }
}

struct Batch<'a> {
    relaxation: &'a Relaxation,
    cases: &'a [Case],
}

impl WithSimd for Batch<'_> {
    type Output = Vec<Outcome>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<Outcome> {
        let Self { relaxation, cases } = self;
        let zero = Floats::new(simd, 0.0);
        let mut lanes = Lanes {
            relaxation,
            zero,
            states: &mut Table::new(zero + FALSE),
            risks: &mut Table::new(zero + FALSE),
            priorities: &mut Table::new(zero + 1.0),
            scales: &mut Table::new(zero),
            shares: &mut vec![zero; relaxation.costs.len()],
        };
        let mut outcomes = Vec::with_capacity(cases.len());
        for cases in cases.chunks(Floats::<S>::LANES) {
            lanes.load(simd, cases);
            lanes.weigh_risks();
            let splits = lanes.survey();
            let logs = lanes.sum_out();
            for lane in 0..cases.len() {
                let split = splits.lanes()[lane];
                let split = (split >= 0.0).then(|| Var::new(split as usize));
                outcomes.push(Outcome { log: logs.lanes()[lane], split });
            }
        }
        outcomes
    }
}

/// A row for each literal.
struct Table<S: Simd>([Floats<S>; ROWS]);

impl<S: Simd> Table<S> {
    #[inline(always)]
    fn new(row: Floats<S>) -> Self {
        Self([row; ROWS])
    }

    #[inline(always)]
    fn get(&self, literal: impl Into<usize>) -> Floats<S> {
        self.0[literal.into() % ROWS]
    }
}

/// The work on one case in each lane.
struct Lanes<'a, S: Simd> {
    relaxation: &'a Relaxation,
    zero: Floats<S>,
    states: &'a mut Table<S>,
    /// The states, but a free literal has more the more clauses want it false.
    risks: &'a mut Table<S>,
    /// 0 for a true literal, 1 for a false one, and between them the more the likelier it is to be false.
    priorities: &'a mut Table<S>,
    /// A clause that has lost a literal costs its share times the scale of that literal.
    scales: &'a mut Table<S>,
    shares: &'a mut [Floats<S>],
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    fn load(&mut self, simd: S, cases: &[Case]) {
        let literals = self.relaxation.occurrences.len();
        for (word, states) in self.states.0[..literals].chunks_mut(32).enumerate() {
            let words = Words::new(simd, cases.iter().map(|case| case.0[word]));
            for (place, state) in states.iter_mut().enumerate() {
                *state = (self.zero + FREE)
                    .except(words.has_bit(place), FALSE)
                    .except(words.has_bit(place ^ 1), TRUE);
            }
        }
    }

    #[inline(always)]
    fn weigh_risks(&mut self) {
        for literal in 0..self.relaxation.occurrences.len() {
            let against = self.score(literal ^ 1, self.states);
            let if_free = against.all * RISK_SLOPE + RISK_BASE;
            let state = self.states.get(literal);
            self.risks.0[literal] = state.except(state.equals(FREE), if_free);
        }
    }

    /// Sets the priorities, and returns the variable that constrains both of its cases most, or −1.
    #[inline(always)]
    fn survey(&mut self) -> Floats<S> {
        let mut best = self.zero;
        let mut splits = self.zero - 1.0;
        for variable in 0..self.relaxation.order.len() {
            let literal = 2 * variable;
            let own = self.score(literal, self.risks);
            let other = self.score(literal + 1, self.risks);
            let is_free = self.states.get(literal).equals(FREE);
            let merit = self.zero.except(is_free, own.merit() * other.merit());
            let merit = merit.except((own.all + other.all).equals(own.units + other.units), 0.0);
            splits = splits.except(merit.exceeds(best), variable as f32);
            best = best.max(merit);

            // A literal tends to be false as far as the clauses of its negation outweigh its own.
            let falsity = other.pull() / (own.pull() + other.pull());
            self.set_priority(literal, falsity);
            self.set_priority(literal + 1, self.zero + 1.0 - falsity);
        }
        splits
    }

    #[inline(always)]
    fn score(&self, literal: usize, factors: &Table<S>) -> Score<S> {
        let mut all = self.zero;
        let mut units = self.zero;
        for occurrences in &self.relaxation.occurrences[literal] {
            for &Occurrence { others: [a, b], .. } in occurrences {
                let score = factors.get(a) * factors.get(b);
                all = all + score;
                units = units.except(score.equals(FALSE * FALSE), units + score);
            }
        }
        Score { all, units }
    }

    #[inline(always)]
    fn set_priority(&mut self, literal: usize, falsity: Floats<S>) {
        let state = self.states.get(literal);
        let if_free = falsity * falsity * PRIORITY_RANGE + LEAST_PRIORITY;
        self.priorities.0[literal] =
            if_free.except(state.equals(TRUE), 0.0).except(state.equals(FALSE), 1.0);
    }

    #[inline(always)]
    fn sum_out(&mut self) -> Floats<S> {
        let mut log = self.zero;
        let mut sizes = self.zero;
        for variable in &self.relaxation.order {
            let literal = 2 * variable.index();
            let own = self.gather(literal);
            let other = self.gather(literal + 1);
            let lead = other.due - own.due;
            let whole = softplus(lead);
            let own_open = self.share_out(literal, &own, lead, whole);
            let other_open = self.share_out(literal + 1, &other, self.zero - lead, whole - lead);

            // A variable with a value pays what is due. A free one relies five times on
            // `softplus`: once for its factor, and twice for each of φ(W) and φ′(W′).
            let state = self.states.get(literal);
            let paid = own.due.except(state.equals(TRUE), other.due);
            let log_if_free = whole - other.due + 5.0 * SOFTPLUS_ERROR;
            let size_if_free = own.due + other.due + own_open + other_open + 1.0;
            log = log + (self.zero - paid).except(state.equals(FREE), log_if_free);
            sizes = sizes + paid.except(state.equals(FREE), size_if_free);
        }
        log + sizes * self.relaxation.rounding
    }

    /// Adds up the clauses of a literal, and gives each its share.
    #[inline(always)]
    fn gather(&mut self, literal: usize) -> Load<S> {
        let Self { relaxation, zero, priorities, scales, shares, .. } = self;
        let [first, second, third] = &relaxation.occurrences[literal];
        // A false literal hands its clauses on whole.
        let least_priority = zero.except(self.states.get(literal).equals(FALSE), 1.0);
        let mut load = Load { due: *zero, shares: *zero, top_priority: *zero };
        for &Occurrence { clause, others: [b, c] } in first {
            let cost = *zero + relaxation.costs[clause as usize];
            let priority = priorities.get(b) * priorities.get(c);
            shares[clause as usize] = load.add(cost, priority, least_priority);
        }
        for &Occurrence { clause, others: [a, c] } in second {
            let cost = shares[clause as usize] * scales.get(a);
            let priority = priorities.get(c).except(cost.equals(0.0), 0.0);
            shares[clause as usize] = load.add(cost, priority, least_priority);
        }
        for &Occurrence { clause, others: [_, b] } in third {
            load.due = load.due + shares[clause as usize] * scales.get(b);
        }
        load
    }

    /// Sets the scale of a literal, and returns W. `lead` is U′ − U, and `whole` is L of that.
    #[inline(always)]
    fn share_out(
        &mut self,
        literal: usize,
        load: &Load<S>,
        lead: Floats<S>,
        whole: Floats<S>,
    ) -> Floats<S> {
        // Each cost is lowered by the factor that its priority falls short of the top one.
        let open = load.shares / load.top_priority.max(TINY);
        let gain = (whole - softplus(lead - open)).max(0.0);
        let if_free = gain / load.shares.max(TINY);
        let state = self.states.get(literal);
        self.scales.0[literal] =
            if_free.except(state.equals(TRUE), 0.0).except(state.equals(FALSE), 1.0);
        open
    }
}

/// How much the clauses of a literal count for, if they are not satisfied by another.
struct Score<S: Simd> {
    all: Floats<S>,
    /// Those with no other free literal.
    units: Floats<S>,
}

impl<S: Simd> Score<S> {
    #[inline(always)]
    fn merit(&self) -> Floats<S> {
        self.all + BASE_MERIT
    }

    #[inline(always)]
    fn pull(&self) -> Floats<S> {
        self.all + self.units * UNIT_PULL + BASE_PULL
    }
}

/// What hangs on one literal being false.
struct Load<S: Simd> {
    /// U.
    due: Floats<S>,
    /// The sum of the costs of the other clauses, each times its priority.
    shares: Floats<S>,
    top_priority: Floats<S>,
}

impl<S: Simd> Load<S> {
    /// Takes in a clause and returns its share. `priority` is 1 only if its later literals are false.
    #[inline(always)]
    fn add(&mut self, cost: Floats<S>, priority: Floats<S>, least: Floats<S>) -> Floats<S> {
        let is_due = priority.equals(1.0);
        let priority = priority.max(least).except(is_due, 0.0);
        self.due = self.due.except(is_due, self.due + cost);
        self.shares = self.shares + cost * priority;
        self.top_priority = self.top_priority.max(priority);
        cost * priority
    }
}

/// Next is always the variable with the fewest clauses to share among, since φ is at most 1 for it.
fn order(formula: &Formula) -> Vec<Var> {
    let mut is_gone = vec![false; formula.variables()];
    let next = |_| {
        let mut loads = vec![0; is_gone.len()];
        for clause in formula.clauses() {
            let left = clause.iter().map(|lit| lit.var().index()).filter(|&v| !is_gone[v]);
            // A clause that has been shared out before has little cost left.
            let load = [0, 0, 1, 3][left.clone().count()];
            left.for_each(|variable| loads[variable] += load);
        }
        let left = (0..is_gone.len()).filter(|&variable| !is_gone[variable]);
        let variable = left.min_by_key(|&variable| loads[variable]).expect("one is left");
        is_gone[variable] = true;
        Var::new(variable)
    };
    (0..formula.variables()).map(next).collect()
}

/// L(d) = log₂(1 + 2ᵈ) = max(d, 0) + L(−|d|), with a fitted polynomial for the last term.
#[inline(always)]
fn softplus<S: Simd>(d: Floats<S>) -> Floats<S> {
    const COEFFICIENTS: [f32; 4] = [-0.338_455_7, -0.160_460_1, 1.344_598, 0.032_465_5];
    const LEADING: f32 = 0.121_724_9;
    // z = (1 − |d|/48)¹⁶ is near 2^(−|d|/2). It stops at |d| = 36, well before it would underflow.
    let mut z = (d.max(d * -1.0) * (-1.0 / 48.0) + 1.0).max(0.25);
    for _ in 0..4 {
        z = z * z;
    }
    let mut sum = z * LEADING;
    for coefficient in COEFFICIENTS {
        sum = (sum + coefficient) * z;
    }
    d.max(0.0) + sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both functions have slopes between 0 and 1.01, so between the points the error grows by
    /// less than 2⁻¹⁵. Beyond the ends it is below 10⁻¹⁰.
    #[test]
    fn softplus_keeps_within_its_error() {
        for step in 0..40 << 14 {
            let d = step as f32 / -16384.0;
            let found = softplus(Floats::new(pulp::Scalar, d)).lanes()[0];
            let error = f64::from(found) - (1.0 + f64::from(d).exp2()).log2();
            assert!(error.abs() < f64::from(SOFTPLUS_ERROR) - 5e-5, "{d}");
        }
    }
}
