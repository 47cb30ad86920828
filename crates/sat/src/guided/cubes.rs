//! Refutes the leaves of a tree 512 at a time, each in a bit lane of its own.
//!
//! A leaf's *cube* is the literals on its path, and every assignment extends the cube of some leaf.
//! A lane starts with its cube, and gains only literals that a clause then forces. So if it comes to
//! hold a literal and its negation, no model extends that cube.

use pulp::Arch;

use orthant_cnf::{Cnf, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};

const WORDS: usize = 8;
const LANES: usize = 64 * WORDS;
/// A clause takes a few nanoseconds in a sweep.
const CLAUSES_PER_STEP: usize = 4;

/// One bit for each lane.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
struct Row([u64; WORDS]);

const NO_LANE: Row = Row([0; WORDS]);
const EVERY_LANE: Row = Row([u64::MAX; WORDS]);

impl Row {
    /// Adds the lanes that are in both `a` and `b`.
    #[inline(always)]
    fn include_both(&mut self, a: Self, b: Self) {
        *self = Self(std::array::from_fn(|word| self.0[word] | (a.0[word] & b.0[word])));
    }
}

struct Batch {
    /// The clauses of one to three literals, padded. Leaving out the others can only refute less.
    triples: Vec<[Lit; 3]>,
    padding: Lit,
    /// For each literal, the lanes in which it is true.
    is_true: Vec<Row>,
    before_sweep: Vec<Row>,
    cubes: usize,
}

/// Whether unit propagation on the short clauses refutes every leaf. The tree is in preorder.
pub fn refutes_every_leaf(
    cnf: &Cnf,
    nodes: &[Option<Lit>],
    meter: &mut Meter,
) -> Result<bool, Limit> {
    if nodes.iter().flatten().any(|lit| lit.var().index() >= cnf.variables()) {
        return Ok(false);
    }
    meter.budget().check_memory(4 * size_of::<Row>() * cnf.variables())?;
    let mut batch = Batch::new(cnf);
    let mut nodes = nodes.iter().copied();
    let mut cube = Vec::new();
    // The places in `cube` whose negation is still to come.
    let mut first_cases = Vec::new();
    loop {
        while let Some(lit) = nodes.next().flatten() {
            first_cases.push(cube.len());
            cube.push(lit);
        }
        batch.add(&cube);
        let Some(place) = first_cases.pop() else { return batch.refute(meter) };
        if batch.cubes == LANES && !batch.refute(meter)? {
            return Ok(false);
        }
        cube.truncate(place + 1);
        cube[place] = !cube[place];
    }
}

impl Batch {
    fn new(cnf: &Cnf) -> Self {
        let padding = Var::new(cnf.variables()).positive();
        let short = cnf.clauses().filter(|clause| (1..=3).contains(&clause.len()));
        let pad = |clause: &[Lit]| [0, 1, 2].map(|i| clause.get(i).copied().unwrap_or(padding));
        let is_true = vec![NO_LANE; 2 * cnf.variables() + 2];
        let triples = short.map(pad).collect();
        Self { triples, padding, is_true, before_sweep: Vec::new(), cubes: 0 }
    }

    fn add(&mut self, cube: &[Lit]) {
        for lit in cube {
            self.is_true[lit.index()].0[self.cubes / 64] |= 1 << (self.cubes % 64);
        }
        self.cubes += 1;
    }

    /// Whether all cubes are refuted. If so, the batch is empty again.
    fn refute(&mut self, meter: &mut Meter) -> Result<bool, Limit> {
        self.is_true[(!self.padding).index()] = EVERY_LANE;
        loop {
            meter.spend(((self.triples.len() + self.is_true.len()) / CLAUSES_PER_STEP) as u64)?;
            self.before_sweep.clone_from(&self.is_true);
            let refuted = Arch::new().dispatch(
                #[inline(always)]
                || sweep(&self.triples, &mut self.is_true),
            );
            if (0..self.cubes).all(|lane| refuted.0[lane / 64] >> (lane % 64) & 1 == 1) {
                self.is_true.fill(NO_LANE);
                self.cubes = 0;
                return Ok(true);
            } else if self.is_true == self.before_sweep {
                return Ok(false);
            }
        }
    }
}

/// Makes each literal true where the rest of its clause is false. Returns the lanes that hold a
/// literal and its negation.
#[inline(always)]
fn sweep(triples: &[[Lit; 3]], is_true: &mut [Row]) -> Row {
    for &[a, b, c] in triples {
        let a_is_false = is_true[(!a).index()];
        let b_is_false = is_true[(!b).index()];
        let c_is_false = is_true[(!c).index()];
        is_true[a.index()].include_both(b_is_false, c_is_false);
        is_true[b.index()].include_both(a_is_false, c_is_false);
        is_true[c.index()].include_both(a_is_false, b_is_false);
    }
    let mut refuted = NO_LANE;
    for &[positive, negative] in is_true.as_chunks().0 {
        refuted.include_both(positive, negative);
    }
    refuted
}
