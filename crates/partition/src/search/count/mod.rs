//! Counts models by branching, splitting into components and caching them under whole keys.
//!
//! A counter with a [`Guide`] never enters a branch without models, so what the guide has learnt
//! about the whole problem is true of each component, and the cache stays exact.

mod dissection;
mod guide;
mod parts;
mod trail;

use rustc_hash::FxHashMap;

use super::Keep;
use super::circuit::{Circuit, ComponentId, Product};
use super::learner::LemmaId;
use super::problem::Problem;
pub(super) use guide::Guide;
use orthant_cnf::{Lit, Var};
use orthant_numeric::budget::{Limit, Meter};
use parts::{Part, Split, Splitter};
use trail::Trail;

/// The most nested components, which bounds the recursion in those who read a circuit.
const MAX_DEPTH: usize = 500;
/// The circuit's ranges are of 32 bits.
const MAX_BYTES: usize = u32::MAX as usize;
/// How many more models than implied literals one search for those may come across.
const PROBING_PATIENCE: usize = 24;

pub(super) struct Counter {
    problem: Problem,
    trail: Trail,
    splitter: Splitter,
    cache: FxHashMap<Part, ComponentId>,
    circuit: Circuit,
    pub guide: Option<Guide>,
    /// The components being counted, each inside the one before.
    stack: Vec<Frame>,
    /// Of the parts in the cache and on the stack.
    bytes: usize,
}

/// A component being counted.
struct Frame {
    part: Part,
    /// The literal of its first case.
    lit: Lit,
    /// The lengths of the trail and of the guide's assumptions before it.
    marks: (usize, usize),
    finished: Vec<Product>,
    /// If the second case is still to come, the guide's model for it.
    second: Option<Vec<Lit>>,
    implied: Vec<(Lit, LemmaId)>,
    stage: Stage,
}

/// How far a component's current case is.
enum Stage {
    /// Looking for literals that are in every model.
    Probing {
        candidates: Vec<Lit>,
        models: usize,
    },
    Assigned,
    Conflict,
    Multiplying {
        split: Split,
        counted: Vec<ComponentId>,
    },
}

impl Counter {
    pub fn plain(problem: Problem) -> Self {
        Self {
            trail: Trail::new(&problem),
            splitter: Splitter::new(problem.variables),
            cache: FxHashMap::default(),
            circuit: Circuit::new(problem.variables),
            guide: None,
            stack: Vec::new(),
            bytes: 0,
            problem,
        }
    }

    pub fn guided(problem: Problem, keep: Keep) -> Self {
        Self { guide: Some(Guide::new(&problem, keep)), ..Self::plain(problem) }
    }

    /// All the models. After a limit, another call goes on.
    pub fn count(&mut self, meter: &mut Meter) -> Result<Circuit, Limit> {
        if self.stack.is_empty() {
            self.start(meter)?;
        }
        loop {
            meter.spend(4)?;
            match &self.stack.last().expect("the root is last to go").stage {
                Stage::Probing { .. } => self.probe(meter)?,
                Stage::Assigned => self.split(meter),
                Stage::Multiplying { split, .. } if !split.parts.is_empty() => self.enter(meter)?,
                Stage::Multiplying { .. } | Stage::Conflict => {
                    if let Some(root) = self.finish_case() {
                        self.circuit.root = root;
                        return Ok(std::mem::take(&mut self.circuit));
                    }
                }
            }
        }
    }

    fn start(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let (part, problem) = (Part::whole(&self.problem), &self.problem);
        let has_model =
            self.guide.as_mut().map_or(Ok(true), |g| g.start(&part.variables, meter))?;
        let mut units = problem.triples.iter().filter(|triple| triple[1] == problem.padding());
        let is_consistent = has_model && units.all(|unit| self.trail.assign(problem, unit[0]));
        let stage = if is_consistent { self.probing(&part) } else { Stage::Conflict };
        self.stack.push(Frame::new(part, Lit::default(), (0, 0), stage));
        Ok(())
    }

    fn probing(&self, part: &Part) -> Stage {
        let Some(guide) = &self.guide else { return Stage::Assigned };
        let candidates = part.variables.iter().map(|&var| guide.literal(var)).collect();
        Stage::Probing { candidates, models: 0 }
    }

    /// Asks the guide about one more literal.
    fn probe(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let (Some(guide), Some(frame)) = (&mut self.guide, self.stack.last_mut()) else {
            return Ok(());
        };
        let Stage::Probing { candidates, models } = &mut frame.stage else { return Ok(()) };
        match candidates.last().filter(|_| *models < PROBING_PATIENCE + frame.implied.len() / 8) {
            None => frame.stage = Stage::Assigned,
            Some(lit) if !self.trail.is_free(lit.var()) => _ = candidates.pop(),
            Some(&lit) => match guide.flip(lit, &frame.part.variables, meter)? {
                Some(lemma) => {
                    frame.implied.push((lit, lemma));
                    self.assign(lit);
                }
                None => {
                    *models += 1;
                    guide.sift(candidates);
                }
            },
        }
        Ok(())
    }

    fn split(&mut self, meter: &mut Meter) {
        if let (Some(guide), [_root]) = (&mut self.guide, &self.stack[..]) {
            guide.plan(&self.problem, &self.trail, meter);
        }
        let Some(frame) = self.stack.last_mut() else { return };
        let split = self.splitter.split(&self.problem, &self.trail, &frame.part.variables);
        meter.charge(split.steps + 2 * (self.trail.literals.len() - frame.marks.0) as u64);
        self.bytes += split.parts.iter().map(Part::bytes).sum::<usize>();
        frame.stage = Stage::Multiplying { split, counted: Vec::new() };
    }

    /// The parts of the current case that are still to count, and those that are done.
    fn factors(stack: &mut [Frame]) -> (&mut Vec<Part>, &mut Vec<ComponentId>) {
        match stack.last_mut().map(|frame| &mut frame.stage) {
            Some(Stage::Multiplying { split, counted }) => (&mut split.parts, counted),
            _ => unreachable!("a component is part of a product"),
        }
    }

    /// Looks up the next part, or begins to count it.
    fn enter(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let bytes = self.bytes + self.circuit.bytes();
        if self.stack.len() > MAX_DEPTH {
            return Err(Limit::Depth);
        } else if bytes > MAX_BYTES {
            return Err(Limit::Memory);
        }
        meter.budget().check_memory(2 * bytes)?;
        let Some(part) = Self::factors(&mut self.stack).0.pop() else { return Ok(()) };
        if let Some(&id) = self.cache.get(&part) {
            self.bytes -= part.bytes();
            self.multiply(id);
            return Ok(());
        }

        let var = self.branch_variable(&part.variables);
        let marks =
            (self.trail.literals.len(), self.guide.as_ref().map_or(0, |g| g.assumptions.len()));
        let (mut lit, mut model, mut lemma) = (var.positive(), Vec::new(), None);
        if let Some(guide) = &mut self.guide {
            (lit, model) = (!guide.literal(var), guide.focus(&part.variables));
            match guide.flip(!lit, &part.variables, meter) {
                Ok(answer) => lemma = answer,
                Err(limit) => {
                    Self::factors(&mut self.stack).0.push(part);
                    return Err(limit);
                }
            }
        }
        let frame = if let Some(lemma) = lemma {
            self.assign(!lit);
            let stage = self.probing(&part);
            Frame { implied: vec![(!lit, lemma)], ..Frame::new(part, !lit, marks, stage) }
        } else {
            Frame { second: Some(model), ..Frame::new(part, lit, marks, self.assign(lit)) }
        };
        self.stack.push(frame);
        Ok(())
    }

    fn branch_variable(&self, scope: &[Var]) -> Var {
        let score = |var: Var| {
            let interest = self.guide.as_ref().map_or(0.0, |guide| guide.interest(var));
            self.splitter.load[var.index()] as f32 + interest
        };
        let scored = scope.iter().map(|&var| (score(var), var));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a part has variables").1
    }

    fn assign(&mut self, lit: Lit) -> Stage {
        let is_consistent = self.trail.assign(&self.problem, lit);
        if let Some(guide) = &mut self.guide {
            assert!(is_consistent, "the guide holds a model with this literal");
            guide.assume(lit);
        }
        if is_consistent { Stage::Assigned } else { Stage::Conflict }
    }

    /// A factor of zero makes the others needless.
    fn multiply(&mut self, id: ComponentId) {
        let (waiting, counted) = Self::factors(&mut self.stack);
        if self.circuit.components[id as usize].count == 0 {
            self.bytes -= waiting.drain(..).map(|part| part.bytes()).sum::<usize>();
            counted.clear();
        }
        counted.push(id);
    }

    /// Goes on to the second case, or to the enclosing product. Returns the root when it is done.
    fn finish_case(&mut self) -> Option<Product> {
        let mut frame = self.stack.pop()?;
        let mut product = Product::default();
        if let Stage::Multiplying { split, counted } = &frame.stage {
            product =
                self.circuit.product(&self.trail.literals[frame.marks.0..], &split.free, counted);
            product.implied = std::mem::take(&mut frame.implied).into();
        }
        if self.stack.is_empty() {
            return Some(product);
        }
        frame.finished.push(product);
        self.trail.truncate(frame.marks.0);
        self.guide.iter_mut().for_each(|guide| guide.assumptions.truncate(frame.marks.1));
        if let Some(model) = frame.second.take() {
            self.guide.iter_mut().for_each(|guide| guide.restore(&model));
            frame.stage = self.assign(!frame.lit);
            self.stack.push(frame);
        } else {
            let id = self.circuit.component(frame.lit, frame.finished.into());
            self.cache.insert(frame.part, id);
            self.multiply(id);
        }
        None
    }
}

impl Frame {
    fn new(part: Part, lit: Lit, marks: (usize, usize), stage: Stage) -> Self {
        let finished = Vec::with_capacity(2);
        Self { part, lit, marks, finished, second: None, implied: Vec::new(), stage }
    }
}
