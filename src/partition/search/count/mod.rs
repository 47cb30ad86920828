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
use crate::budget::{Limit, Meter};
use crate::cnf::{Lit, Var};
pub(super) use guide::Guide;
use parts::{Part, Splitter};
use trail::Trail;

/// The most nested components, which bounds the stack here and in the checker.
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
    cache_bytes: usize,
    /// The parts that wait further up.
    stack_bytes: usize,
    depth: usize,
}

impl Counter {
    pub fn plain(problem: Problem) -> Self {
        Self {
            trail: Trail::new(&problem),
            splitter: Splitter::new(problem.variables),
            cache: FxHashMap::default(),
            circuit: Circuit::new(problem.variables),
            guide: None,
            cache_bytes: 0,
            stack_bytes: 0,
            depth: 0,
            problem,
        }
    }

    pub fn guided(problem: Problem, keep: Keep) -> Self {
        Self { guide: Some(Guide::new(&problem, keep)), ..Self::plain(problem) }
    }

    /// All the models. After a limit, another call finds the finished components in the cache.
    pub fn count(&mut self, meter: &mut Meter) -> Result<Circuit, Limit> {
        self.trail.truncate(0);
        (self.stack_bytes, self.depth) = (0, 0);
        let scope: Vec<_> = self.problem.all_variables().collect();
        let has_model = self.guide.as_mut().map_or(Ok(true), |guide| guide.start(&scope, meter))?;
        let mut units = self.problem.triples.iter().filter(|t| t[1] == self.problem.padding());
        if has_model && units.all(|unit| self.trail.assign(&self.problem, unit[0])) {
            let implied = self.probe(&scope, meter)?;
            if let Some(guide) = &mut self.guide {
                guide.plan(&self.problem, &self.trail, meter);
            }
            self.circuit.root = self.product(&scope, 0, meter)?;
            self.circuit.root.implied = implied.into();
        }
        Ok(std::mem::take(&mut self.circuit))
    }

    /// The models of `scope`, in which the trail has fixed its literals from `mark` on.
    fn product(&mut self, scope: &[Var], mark: usize, meter: &mut Meter) -> Result<Product, Limit> {
        let split = self.splitter.split(&self.problem, &self.trail, scope);
        meter.spend(split.steps + 2 * (self.trail.literals.len() - mark) as u64)?;
        let mut ids = Vec::with_capacity(split.parts.len());
        let waiting = split.parts.iter().map(Part::bytes).sum::<usize>();
        self.stack_bytes += waiting;
        for part in split.parts {
            let id = self.component(part, meter)?;
            if self.circuit.components[id as usize].count == 0 {
                ids = vec![id];
                break;
            }
            ids.push(id);
        }
        self.stack_bytes -= waiting;
        Ok(self.circuit.product(&self.trail.literals[mark..], &split.free, &ids))
    }

    fn component(&mut self, part: Part, meter: &mut Meter) -> Result<ComponentId, Limit> {
        if let Some(&id) = self.cache.get(&part) {
            return Ok(id);
        }
        let bytes = self.cache_bytes + self.stack_bytes + self.circuit.bytes();
        if self.depth == MAX_DEPTH || bytes > MAX_BYTES {
            return Err(Limit::Memory);
        }
        meter.budget().check_memory(2 * bytes)?;

        self.depth += 1;
        let var = self.branch_variable(&part.variables);
        let cases = self.cases(&part.variables, var, meter)?;
        self.depth -= 1;
        let id = self.circuit.component(var, cases);
        self.cache_bytes += part.bytes();
        self.cache.insert(part, id);
        Ok(id)
    }

    fn branch_variable(&self, scope: &[Var]) -> Var {
        let score = |var: Var| {
            let interest = self.guide.as_ref().map_or(0.0, |guide| guide.interest(var));
            self.splitter.load[var.index()] as f32 + interest
        };
        let scored = scope.iter().map(|&var| (score(var), var));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a part has variables").1
    }

    fn cases(&mut self, scope: &[Var], var: Var, meter: &mut Meter) -> Result<Box<[Product]>, Limit> {
        let Some(guide) = &mut self.guide else {
            let positive = self.case(scope, var.positive(), meter)?;
            return Ok([positive, self.case(scope, var.negative(), meter)?].into());
        };
        let (held, model) = (guide.literal(var), guide.focus(scope));
        if let Some(lemma) = guide.flip(held, scope, meter)? {
            let marks = (self.trail.literals.len(), guide.assumptions.len());
            self.imply(held);
            let implied = [(held, lemma)].into_iter().chain(self.probe(scope, meter)?).collect();
            let mut product = self.product(scope, marks.0, meter)?;
            product.implied = implied;
            self.undo(marks);
            return Ok([product].into());
        }
        let flipped = self.case(scope, !held, meter)?;
        self.guide.iter_mut().for_each(|guide| guide.restore(&model));
        let kept = self.case(scope, held, meter)?;
        Ok(if held.is_positive() { [kept, flipped] } else { [flipped, kept] }.into())
    }

    fn case(&mut self, scope: &[Var], lit: Lit, meter: &mut Meter) -> Result<Product, Limit> {
        let assumed = self.guide.as_ref().map_or(0, |guide| guide.assumptions.len());
        let mark = self.trail.literals.len();
        self.guide.iter_mut().for_each(|guide| guide.assume(lit));
        let is_consistent = self.trail.assign(&self.problem, lit);
        let product = if is_consistent { self.product(scope, mark, meter)? } else { Product::default() };
        self.undo((mark, assumed));
        Ok(product)
    }

    fn undo(&mut self, (fixed, assumed): (usize, usize)) {
        self.trail.truncate(fixed);
        self.guide.iter_mut().for_each(|guide| guide.assumptions.truncate(assumed));
    }

    fn imply(&mut self, lit: Lit) {
        assert!(self.trail.assign(&self.problem, lit), "the guide holds a model with this literal");
        self.guide.iter_mut().for_each(|guide| guide.assume(lit));
    }

    /// Fixes literals that the guide shows to be in every model of `scope`.
    fn probe(&mut self, scope: &[Var], meter: &mut Meter) -> Result<Vec<(Lit, LemmaId)>, Limit> {
        let (mut implied, mut models) = (Vec::new(), 0);
        let Some(guide) = &self.guide else { return Ok(implied) };
        let mut candidates: Vec<_> = scope.iter().map(|&var| guide.literal(var)).collect();
        while let (Some(lit), Some(guide)) = (candidates.pop(), &mut self.guide)
            && models < PROBING_PATIENCE + implied.len() / 8
        {
            if !self.trail.is_free(lit.var()) {
                continue;
            }
            if let Some(lemma) = guide.flip(lit, scope, meter)? {
                implied.push((lit, lemma));
                self.imply(lit);
            } else {
                models += 1;
                guide.sift(&mut candidates);
            }
        }
        Ok(implied)
    }
}
