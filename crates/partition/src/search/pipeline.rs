//! Counts the models of one problem: find a model, find the backbone, simplify, and count.
//!
//! An easy problem is decided before it is simplified, since the verdict may be all that is wanted.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::circuit::Circuit;
use super::count::{Counter, Guide, Probe};
use super::gates::{self, Simplification};
use super::learner::{Learner, Outcome};
use super::level::Keep;
use super::problem::Problem;
use super::simplify::{Simplified, simplify};
use orthant_cnf::{Assignment, Lemmas};
use orthant_numeric::budget::{Limit, Meter};

/// Up to this many variables, plain counting is over before a guide would be set up.
pub const FEW_VARIABLES: usize = 32;
/// The first try at a model gets about the steps that simplifying would take, in passes.
const FIRST_TRY_PASSES: u64 = 30;
/// The models that the search for the whole backbone may come across. Each unit pays many times.
const BACKBONE_MODELS: usize = 200;
/// With this many cases untouched, the count has done about a thousandth of its work.
const HOPELESS_UNTOUCHED_CASES: usize = 10;

/// Which variables a count must speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variables {
    All,
    /// The outputs of gates may be eliminated.
    Essential,
}

pub struct Counted {
    pub circuit: Circuit,
    /// The lemmas behind the circuit, or those that reach the empty clause.
    pub lemmas: Option<Lemmas>,
    /// Whether they do.
    pub is_refuted: bool,
    /// The problem that the circuit and its lemmas are about, unless it is the original.
    pub simplification: Option<Simplification>,
}

pub struct Pipeline {
    /// While a learner works toward the next simplification, it has the forward lemmas.
    current: Simplification,
    variables: Variables,
    keep: Keep,
    /// Only absent in the middle of a change, and at the end.
    stage: Option<Stage>,
    found: Vec<Assignment>,
}

enum Stage {
    /// Looking for a model. After the given steps, if any, the problem is simplified first.
    Deciding(Guide, Option<u64>),
    Backbone(Guide, Probe),
    /// Starting the guide of the count.
    Starting(Guide),
    Counting(Box<Counter>),
}

impl Pipeline {
    pub fn new(problem: Arc<Problem>, variables: Variables, keep: Keep) -> Self {
        let forward = (keep != Keep::Orthants).then(Lemmas::default);
        let current = Simplification { forward, ..Simplification::of(problem.clone()) };
        let mut pipeline = Self { current, variables, keep, stage: None, found: Vec::new() };
        pipeline.stage = Some(if problem.variables <= FEW_VARIABLES {
            pipeline.counting(None)
        } else {
            let first_try = FIRST_TRY_PASSES * problem.size();
            pipeline.deciding((variables == Variables::Essential).then_some(first_try))
        });
        pipeline
    }

    fn deciding(&mut self, steps: Option<u64>) -> Stage {
        let log = self.current.forward.take();
        Stage::Deciding(Guide::new(&self.current.problem, &self.current.remaining(), log), steps)
    }

    fn counting(&self, guide: Option<Guide>) -> Stage {
        let mut counter = Counter::new(&self.current.problem);
        counter.begin(&self.current.remaining(), guide);
        Stage::Counting(Box::new(counter))
    }

    /// Works until the models are counted. After a limit, another call goes on.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<Counted, Limit> {
        loop {
            meter.spend(0)?;
            let outcome = self.work(meter);
            self.collect_models();
            let end = outcome?;
            let stage = self.stage.take().expect("the count is not over");
            match self.after(stage, end, meter) {
                Continue(next) => self.stage = Some(next),
                Break(counted) => return Ok(counted),
            }
        }
    }

    /// Works to the end of the current stage.
    fn work(&mut self, meter: &mut Meter) -> Result<End, Limit> {
        match self.stage.as_mut().expect("the count is not over") {
            Stage::Deciding(guide, None) | Stage::Starting(guide) => {
                guide.solve(meter).map(End::Answer)
            }
            Stage::Deciding(guide, Some(steps)) => {
                let mut own = meter.budget().with_steps_exactly(meter.left().min(*steps)).meter();
                let outcome = guide.solve(&mut own);
                meter.charge(own.spent());
                *steps = steps.saturating_sub(own.spent());
                match outcome {
                    Err(Limit::Steps) if *steps == 0 => Ok(End::Units),
                    outcome => outcome.map(End::Answer),
                }
            }
            Stage::Backbone(guide, probe) => {
                while guide.next_implied(probe, Learner::is_unit, meter)?.is_some() {}
                Ok(End::Units)
            }
            Stage::Counting(counter) => counter.count(meter).map(End::Circuit),
        }
    }

    /// The next stage, or else the result.
    fn after(&mut self, stage: Stage, end: End, meter: &mut Meter) -> ControlFlow<Counted, Stage> {
        match (stage, end) {
            (Stage::Counting(counter), End::Circuit(circuit)) => {
                Break(self.counted(*counter, circuit))
            }
            (Stage::Deciding(guide, _), End::Answer(Outcome::Refuted(_))) => {
                Break(refuted(guide.learner.into_trimmed_log()))
            }
            (Stage::Deciding(guide, _), End::Units) => {
                self.simplify(guide.learner, meter)?;
                Continue(self.deciding(None))
            }
            (Stage::Deciding(guide, _), _) if self.variables == Variables::Essential => {
                let probe = guide.probe(&self.current.remaining(), BACKBONE_MODELS);
                Continue(Stage::Backbone(guide, probe))
            }
            (Stage::Backbone(guide, _), _) => {
                let model = Assignment::from(guide.model);
                self.simplify(guide.learner, meter)?;
                // The lemmas of the count must follow from the simplified clauses alone.
                let log = (self.keep == Keep::Proof).then(Lemmas::default);
                let mut guide = Guide::new(&self.current.problem, &self.current.remaining(), log);
                guide.learner.steer_to(model.literals());
                Continue(Stage::Starting(guide))
            }
            (Stage::Deciding(guide, _) | Stage::Starting(guide), End::Answer(Outcome::Model)) => {
                Continue(self.counting(Some(guide)))
            }
            _ => unreachable!("simplifying keeps the models"),
        }
    }

    fn simplify(&mut self, learner: Learner, meter: &mut Meter) -> ControlFlow<Counted> {
        let units = learner.units().to_vec();
        let from = Simplification { forward: learner.into_trimmed_log(), ..self.take_current() };
        match simplify(from, &units, meter) {
            Simplified::To(simpler) => self.current = simpler,
            Simplified::Refuted(lemmas) => return Break(refuted(lemmas)),
        }
        Continue(())
    }

    fn take_current(&mut self) -> Simplification {
        let unchanged = Simplification::of(self.current.problem.clone());
        std::mem::replace(&mut self.current, unchanged)
    }

    fn counted(&mut self, counter: Counter, circuit: Circuit) -> Counted {
        let is_simplified = counter.guide.is_some() && self.variables == Variables::Essential;
        let lemmas = counter.guide.and_then(|guide| guide.learner.into_log());
        let simplification = is_simplified.then(|| self.take_current());
        Counted { circuit, lemmas, is_refuted: false, simplification }
    }

    /// Extends the guide's new models to the eliminated variables, before any more go.
    fn collect_models(&mut self) {
        let guide = match &mut self.stage {
            Some(
                Stage::Deciding(guide, _) | Stage::Backbone(guide, _) | Stage::Starting(guide),
            ) => Some(guide),
            Some(Stage::Counting(counter)) => counter.guide.as_mut(),
            None => None,
        };
        for mut model in guide.into_iter().flat_map(|guide| guide.found.drain(..)) {
            gates::evaluate(&self.current.gates, &mut model);
            self.found.push(model.into());
        }
    }

    pub fn take_found(&mut self) -> Vec<Assignment> {
        std::mem::take(&mut self.found)
    }

    /// Offers a model, which ends the search for one.
    pub fn suggest(&mut self, model: &Assignment) {
        if let Some(Stage::Deciding(guide, _)) = &mut self.stage {
            guide.learner.steer_to(model.literals().take(self.current.problem.variables));
        }
    }

    pub fn is_promising(&self) -> bool {
        self.untouched_cases().is_some_and(|cases| cases < HOPELESS_UNTOUCHED_CASES)
    }

    /// Those of the count, once it has begun.
    pub fn untouched_cases(&self) -> Option<usize> {
        let Some(Stage::Counting(counter)) = &self.stage else { return None };
        Some(counter.untouched_cases())
    }
}

/// How a stage has ended.
enum End {
    Answer(Outcome),
    /// The learner's units are all that it has to give.
    Units,
    Circuit(Circuit),
}

fn refuted(lemmas: Option<Lemmas>) -> Counted {
    Counted { circuit: Circuit::default(), lemmas, is_refuted: true, simplification: None }
}
