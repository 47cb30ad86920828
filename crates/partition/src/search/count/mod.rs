//! Counts models by branching, splitting into components and caching them under whole keys.
//!
//! A large component is counted with a [`Guide`], and never enters a branch without models. All
//! other components then have models, so what the guide has learnt about the whole problem is true
//! of this one, and the cache stays exact. A smaller component is counted without lemmas, and the
//! smallest by a truth table.

mod dissection;
mod guide;
mod parts;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, ComponentId, Product};
use super::learner::Outcome;
use super::problem::Problem;
use super::propagator::{Propagator, Reason, Trail};
use super::table::Table;
pub use guide::{Guide, Probe};
use orthant_cnf::{LemmaId, Lit, Var};
use orthant_numeric::budget::{Limit, Meter};
use parts::{Heights, Part, Parts};

/// The most nested components, which bounds the recursion in those who read a circuit.
const MAX_DEPTH: usize = 500;
/// The circuit's ranges are of 32 bits.
const MAX_BYTES: usize = u32::MAX as usize;
/// What an entry of the cache takes beside its key.
const CACHE_ENTRY_BYTES: usize = 64;
/// A table of this many variables costs about as much as the few splits that it saves.
const TABLE_VARIABLES: usize = 13;
/// With this many variables, a branch without models costs less than asking the guide.
const UNGUIDED_VARIABLES: usize = 48;
/// The models that a search for a component's backbone may come across.
const PROBING_MODELS: usize = 24;
/// How much one recent conflict counts toward branching on a variable, in open clauses.
const ACTIVITY_WEIGHT: f32 = 0.5;

pub struct Counter {
    state: Propagator,
    parts: Parts,
    cache: FxHashMap<Box<[u8]>, ComponentId>,
    cache_bytes: usize,
    circuit: Circuit,
    pub guide: Option<Guide>,
    /// Each variable's rank in a decomposition. Only a guided count has one.
    priorities: Vec<f32>,
    /// The components being counted, each inside the one before. Each has a level of the trail.
    stack: Vec<Frame>,
    /// The finished factors of their current cases.
    factors: Vec<ComponentId>,
    // Scratch space.
    key: Vec<u8>,
    table: Table,
    table_clauses: Vec<u32>,
}

/// A component being counted.
struct Frame {
    part: Part,
    key: Box<[u8]>,
    /// The literal of its first case.
    lit: Lit,
    /// The heights of the stacks of parts and of factors before its cases.
    heights: Heights,
    first_factor: usize,
    finished: Vec<Product>,
    has_second_case: bool,
    guidance: Option<Guidance>,
    stage: Stage,
}

/// What a component that is counted with the guide keeps for it.
struct Guidance {
    /// The number of the guide's assumptions before it.
    assumptions: usize,
    /// The guide's model for the second case.
    second_model: Vec<Lit>,
    /// The literals that lemmas gave.
    implied: Vec<(Lit, LemmaId)>,
}

/// How far a component's current case is.
enum Stage {
    Probing(Probe),
    Assigned,
    Multiplying,
    /// It has a conflict, or a factor without models.
    Empty,
}

impl Counter {
    /// A counter that has not begun.
    pub fn new(problem: &Arc<Problem>) -> Self {
        Self {
            state: Propagator::new(problem.clone()),
            parts: Parts::new(problem.variables),
            cache: FxHashMap::default(),
            cache_bytes: 0,
            circuit: Circuit::default(),
            guide: None,
            priorities: Vec::new(),
            stack: Vec::new(),
            factors: Vec::new(),
            key: Vec::new(),
            table: Table::default(),
            table_clauses: Vec::new(),
        }
    }

    /// Begins to count over `scope`, which holds the variables of all clauses. A guide must have
    /// started on that scope.
    pub fn begin(&mut self, scope: &[Var], guide: Option<Guide>) {
        let mut root = self.root(scope);
        let outcome = self.state.assign_unit_clauses().and_then(|()| self.state.propagate());
        if outcome.is_err() {
            root.stage = Stage::Empty;
        } else if let Some(guide) = &guide {
            root.stage = Stage::Probing(guide.probe(scope, PROBING_MODELS));
            root.guidance = Some(Guidance::new(guide));
        }
        self.guide = guide;
        self.stack.push(root);
    }

    /// Begins to count the extensions of a node of the tree that violate no further clause.
    pub fn begin_below(&mut self, settled: impl Iterator<Item = Lit>) -> &Trail {
        let scope: Vec<_> = self.state.problem.all_variables().collect();
        let root = self.root(&scope);
        self.state.assign_settled(settled);
        self.stack.push(root);
        &self.state.trail
    }

    /// Forgets any earlier count.
    fn root(&mut self, scope: &[Var]) -> Frame {
        self.state.backtrack(0, |_| {});
        self.cache.clear();
        self.cache_bytes = 0;
        self.circuit = Circuit::default();
        self.stack.clear();
        self.factors.clear();
        let whole = self.parts.whole(&self.state.problem, scope);
        self.open(whole, Box::default(), Lit::default())
    }

    fn open(&mut self, part: Part, key: Box<[u8]>, lit: Lit) -> Frame {
        self.state.trail.open_level();
        Frame {
            part,
            key,
            lit,
            heights: self.parts.heights(),
            first_factor: self.factors.len(),
            finished: Vec::with_capacity(2),
            has_second_case: false,
            guidance: None,
            stage: Stage::Assigned,
        }
    }

    /// How many of the outermost components are still in the first of two cases.
    pub fn untouched_cases(&self) -> usize {
        let frames = self.stack.iter().take_while(|frame| frame.finished.is_empty());
        frames.filter(|frame| frame.has_second_case).count()
    }

    /// All the models. After a limit, another call goes on.
    pub fn count(&mut self, meter: &mut Meter) -> Result<Circuit, Limit> {
        loop {
            meter.spend(2 + std::mem::take(&mut self.state.steps))?;
            let frame = self.stack.last().expect("the count has begun");
            match (&frame.stage, self.parts.next_above(frame.heights)) {
                (Stage::Probing(_), _) => self.probe(meter)?,
                (Stage::Assigned, _) => self.split(meter),
                (Stage::Multiplying, Some(part)) => self.enter(part, meter)?,
                (Stage::Multiplying | Stage::Empty, _) => {
                    if let Some(root) = self.finish_case() {
                        self.circuit.root = root;
                        return Ok(std::mem::take(&mut self.circuit));
                    }
                }
            }
        }
    }

    /// Asks the guide for one more literal that is in every model of the current case.
    fn probe(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let (Some(guide), Some(frame)) = (&mut self.guide, self.stack.last_mut()) else {
            unreachable!("only a guided component is probed")
        };
        let (Stage::Probing(probe), Some(guidance)) = (&mut frame.stage, &mut frame.guidance)
        else {
            unreachable!("only a guided component is probed")
        };
        let trail = &self.state.trail;
        match guide.next_implied(probe, |_, lit| !trail.is_free(lit.var()), meter)? {
            Some((lit, lemma)) => {
                guidance.implied.push((lit, lemma));
                assign(&mut self.state, lit, Some(guide));
            }
            None => frame.stage = Stage::Assigned,
        }
        Ok(())
    }

    fn split(&mut self, meter: &mut Meter) {
        let Propagator { problem, trail, .. } = &self.state;
        if self.guide.is_some() && self.stack.len() == 1 {
            self.priorities = dissection::priorities(problem, trail, meter);
        }
        let frame = self.stack.last_mut().expect("the count has begun");
        meter.charge(self.parts.split(problem, trail, &frame.part));
        frame.stage = Stage::Multiplying;
    }

    /// Looks up the next part, or begins to count it. After a limit it is still the next.
    fn enter(&mut self, part: Part, meter: &mut Meter) -> Result<(), Limit> {
        let bytes = self.cache_bytes + self.parts.bytes() + self.circuit.bytes();
        if self.stack.len() > MAX_DEPTH {
            return Err(Limit::Depth);
        } else if bytes > MAX_BYTES {
            return Err(Limit::Memory);
        }
        meter.budget().check_memory(2 * bytes)?;

        self.parts.write_key(&part, &mut self.key);
        meter.charge(6 + self.key.len() as u64 / 4);
        if let Some(&id) = self.cache.get(&self.key[..]) {
            self.multiply(id);
        } else if self.parts.variables(&part).len() <= TABLE_VARIABLES {
            let id = self.tabulate(&part, meter);
            self.remember(self.key[..].into(), id);
        } else {
            let frame = self.branch(part, meter)?;
            self.stack.push(frame);
        }
        Ok(())
    }

    fn tabulate(&mut self, part: &Part, meter: &mut Meter) -> ComponentId {
        let Propagator { problem, trail, .. } = &self.state;
        self.parts.write_table(problem, trail, part, &mut self.table_clauses);
        let variables = self.parts.variables(part);
        self.table.fill(variables.len(), &self.table_clauses);
        meter.charge((self.table_clauses.len() * (2 + (1 << variables.len()) / 2048)) as u64);
        self.circuit.table(variables, &self.table_clauses, self.table.count())
    }

    /// Opens the first case of a component.
    fn branch(&mut self, part: Part, meter: &mut Meter) -> Result<Frame, Limit> {
        let scope = self.parts.variables(&part);
        let var = self.branch_variable(scope);
        let Some(guide) = self.guide.as_mut().filter(|_| scope.len() > UNGUIDED_VARIABLES) else {
            let frame = self.open(part, self.key[..].into(), var.positive());
            let stage = assign(&mut self.state, frame.lit, None);
            return Ok(Frame { stage, has_second_case: true, ..frame });
        };

        // The guide's model serves one case. The question is whether the other has any.
        guide.learner.focus(scope);
        let known = guide.literal(var);
        let mut guidance = Guidance { second_model: guide.literals(scope), ..Guidance::new(guide) };
        let (lit, probe) = match guide.flip(known, meter)? {
            Outcome::Model => (!known, None),
            Outcome::Refuted(lemma) => {
                guidance.implied.push((known, lemma));
                (known, Some(guide.probe(scope, PROBING_MODELS)))
            }
        };
        let frame = self.open(part, self.key[..].into(), lit);
        let stage = assign(&mut self.state, lit, self.guide.as_mut());
        Ok(Frame {
            has_second_case: probe.is_none(),
            stage: probe.map_or(stage, Stage::Probing),
            guidance: Some(guidance),
            ..frame
        })
    }

    fn branch_variable(&self, scope: &[Var]) -> Var {
        let score = |var: Var| {
            let interest = self.guide.as_ref().map_or(0.0, |guide| {
                self.priorities[var.index()] + ACTIVITY_WEIGHT * guide.learner.activity(var)
            });
            self.parts.load(var) as f32 + interest
        };
        // Floats that are not negative are ordered like their bits.
        *scope.iter().max_by_key(|&&var| score(var).to_bits()).expect("a part has variables")
    }

    fn remember(&mut self, key: Box<[u8]>, id: ComponentId) {
        self.cache_bytes += CACHE_ENTRY_BYTES + key.len();
        self.cache.insert(key, id);
        self.multiply(id);
    }

    /// Takes in the count of the next part. A factor of zero makes the others needless.
    fn multiply(&mut self, id: ComponentId) {
        self.parts.pop();
        if self.circuit.components[id as usize].count == 0 {
            let frame = self.stack.last_mut().expect("a component is part of a product");
            frame.stage = Stage::Empty;
            self.factors.truncate(frame.first_factor);
        }
        self.factors.push(id);
    }

    /// Goes on to the second case, or to the enclosing product. Returns the root when it is done.
    fn finish_case(&mut self) -> Option<Product> {
        let mut frame = self.stack.pop()?;
        let product = self.product(&mut frame);
        if self.stack.is_empty() {
            return Some(product);
        }
        frame.finished.push(product);
        self.factors.truncate(frame.first_factor);
        self.parts.truncate(frame.heights);
        self.state.backtrack(self.stack.len(), |_| {});
        let mut guide = self.guide.as_mut().filter(|_| frame.guidance.is_some());
        if let (Some(guide), Some(guidance)) = (&mut guide, &frame.guidance) {
            guide.assumptions.truncate(guidance.assumptions);
            guide.restore(&guidance.second_model);
        }
        if std::mem::take(&mut frame.has_second_case) {
            self.state.trail.open_level();
            frame.stage = assign(&mut self.state, !frame.lit, guide);
            self.stack.push(frame);
        } else {
            let id = self.circuit.component(frame.lit, frame.finished.into());
            self.remember(frame.key, id);
        }
        None
    }

    /// The finished case of a frame that has just left the stack.
    fn product(&mut self, frame: &mut Frame) -> Product {
        let factors = &self.factors[frame.first_factor..];
        if matches!(frame.stage, Stage::Empty) && factors.is_empty() {
            return Product::default();
        }
        let trail = &self.state.trail;
        let fixed = &trail.literals[trail.length_at(self.stack.len())..];
        let mut product =
            self.circuit.product(fixed, self.parts.free_above(frame.heights), factors);
        if let Some(guidance) = &mut frame.guidance {
            product.implied = std::mem::take(&mut guidance.implied).into();
        }
        product
    }
}

impl Guidance {
    fn new(guide: &Guide) -> Self {
        Self { assumptions: guide.assumptions.len(), second_model: Vec::new(), implied: Vec::new() }
    }
}

/// Makes a free literal true, with all that follows.
fn assign(state: &mut Propagator, lit: Lit, guide: Option<&mut Guide>) -> Stage {
    state.trail.assign(lit, Reason::Given);
    let is_consistent = state.propagate().is_ok();
    if let Some(guide) = guide {
        assert!(is_consistent, "the guide holds a model with this literal");
        guide.assume(lit);
    }
    if is_consistent { Stage::Assigned } else { Stage::Empty }
}
