//! Looks for a derivation of a goal.
//!
//! A goal is a [`Node`] with several [`Attempt`]s, each of which is a stack of further goals. The attempts
//! share the work in inverse proportion to the cubes of their weights. An attempt ends as soon as a
//! sample point makes one of its goals look false, which leaves few alive.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::cover::{self, Axes, Cell, Covered};
use crate::guess::FULL_DIGITS;
use crate::moves::{self, Move, Survey, Tactic};
use crate::trail::Trail;
use crate::work::{self, Metered};
use crate::{goals, polynomial, precise, quadrature};
use orthant_checker::certificate::claim::Step;
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Aim, Fact, Goal, Term};

/// The most goals between the root and a leaf, which bounds the recursion.
const MAX_DEPTH: usize = 200;
/// The work that every attempt starts with on its account, so that the weights decide which goes first.
const OPENING_BALANCE: u64 = 500;
/// Each premise that is proved makes the others more likely, and multiplies the weight by this…
const REWARD: f64 = 0.7;
/// …until the weight is as low as that of the best moves.
const LEAST_REWARDED_WEIGHT: f64 = 0.2;
/// A weight is multiplied by the difficulty of the hardest premise, relative to the goal, to this power…
const DIFFICULTY_EXPONENT: f64 = 0.7;
/// …within these bounds, since size is only a rough guide to difficulty.
const DIFFICULTY_FACTORS: (f64, f64) = (0.4, 10.0);
/// No attempt gets so much of the work that the others starve.
const LEAST_WEIGHT: f64 = 0.08;
/// The factor for a step that trades an atom for a new variable. That looks harder, but is progress.
const NAMING_FACTOR: f64 = 0.5;
/// The power of a goal's best weight that is passed up to the attempt which needs that goal.
const DOUBT_EXPONENT: f64 = 0.8;
/// The steps that the polynomial method gets at first, and the factor for each further try.
const FIRST_POLYNOMIAL_STEPS: u64 = 1_000_000;
const MORE_POLYNOMIAL_STEPS: u64 = 6;
/// Added to a term's size, so that small goals count as about equally hard.
const BASE_SIZE: usize = 10;

/// What the search notices on the way.
#[derive(Default)]
pub struct Findings {
    /// Closed values of the root's variables, at which it may be false.
    pub suspects: Vec<Vec<Term>>,
    /// A higher precision that would settle a goal.
    pub wanted_bits: Option<u32>,
}

/// How a goal came from the root.
#[derive(Clone, Default)]
struct Ancestry {
    parent: Option<Rc<(Goal, Ancestry)>>,
    depth: usize,
    /// The forms of this goal that some rewriting has reached already.
    forms: Rc<RefCell<BTreeSet<Aim>>>,
    /// `None` if the goal may be false where the root is true.
    trail: Option<Trail>,
}

impl Ancestry {
    /// The ancestry of another form of `goal`, which has this one.
    fn below(&self, goal: &Goal) -> Self {
        let parent = Some(Rc::new((goal.clone(), self.clone())));
        Self { parent, depth: self.depth + 1, ..self.clone() }
    }

    /// Whether the goal leads nowhere new. Notes its form as reached.
    fn is_dead_end(&self, goal: &Goal) -> bool {
        let mut ancestors =
            std::iter::successors(self.parent.as_ref(), |link| link.1.parent.as_ref());
        let same =
            |old: &Goal| old.aim == goal.aim && old.domain.hypotheses == goal.domain.hypotheses;
        self.depth > MAX_DEPTH
            || ancestors.any(|link| same(&link.0))
            || !self.forms.borrow_mut().insert(goal.aim.clone())
    }

    fn suspect(&self, goal: &Goal, point: &[Term], findings: &mut Findings) {
        let in_root = self.trail.as_ref().and_then(|trail| trail.lead_back(goal.domain.at, point));
        findings.suspects.extend(in_root);
    }
}

pub struct Node {
    goal: Goal,
    ancestry: Ancestry,
    /// The steps that led to `goal`, and once it is proved, all of them.
    steps: Vec<Step>,
    state: State,
}

enum State {
    Surveyed(Box<Survey>),
    Open(Vec<Attempt>),
    Proved,
    Failed,
}

struct Attempt {
    weight: f64,
    /// How much less likely the attempt has become, since its open goal has only poor moves left.
    doubt: f64,
    spent: u64,
    steps: Vec<Step>,
    /// What is left to do, the next thing last.
    tasks: Vec<Task>,
}

enum Task {
    Start(Tactic),
    Cover(Box<Cell>),
    /// Quadrature to so many bits, after halving the cell as often as that needs.
    Integrate(Box<Cell>, u32),
    /// The polynomial method, with so many steps.
    Polynomial(u64),
    Solve(Box<Node>),
}

impl Node {
    pub fn root(goal: Goal, findings: &mut Findings) -> Self {
        Self::new(goal, Ancestry { trail: Some(Trail::default()), ..Ancestry::default() }, findings)
    }

    fn new(goal: Goal, ancestry: Ancestry, findings: &mut Findings) -> Self {
        let mut node = Self { goal, ancestry, steps: Vec::new(), state: State::Failed };
        node.state = node.examine(findings);
        node
    }

    fn close(&mut self) -> bool {
        goals::closing_step(&self.goal).map(|step| self.steps.push(step)).is_some()
    }

    /// Whether simplifying changes the goal.
    fn simplify(&mut self) -> bool {
        let step = Step::Simplify { expand: false };
        let simpler = goals::after(&self.goal, &step).filter(|new| new.aim != self.goal.aim);
        let Some(simpler) = simpler else { return false };
        self.goal = simpler;
        self.steps.push(step);
        true
    }

    /// Closes the goal if that is easy, and gives it up if it looks false.
    fn examine(&mut self, findings: &mut Findings) -> State {
        if self.close() || (self.simplify() && self.close()) {
            return State::Proved;
        }
        if self.ancestry.is_dead_end(&self.goal) {
            return State::Failed;
        }
        let survey = Survey::new(&self.goal);
        if let Some(point) = survey.counterexample() {
            self.ancestry.suspect(&self.goal, &point.terms(FULL_DIGITS), findings);
            return State::Failed;
        }
        // A goal with a trail goes on, since its cases may lead to a witness.
        if self.ancestry.trail.is_none() && survey.has_root() {
            return State::Failed;
        }
        if let Aim::Sign(fact) = &self.goal.aim
            && fact.term.is_closed()
            && let Some(point) = survey.points.first()
            && self.is_false_number(fact, &point.terms(FULL_DIGITS), findings)
        {
            return State::Failed;
        }
        State::Surveyed(Box::new(survey))
    }

    /// Looks closely at a goal without variables, which floats could not judge.
    fn is_false_number(&self, fact: &Fact, point: &[Term], findings: &mut Findings) -> bool {
        // A higher precision restarts the whole search, which only pays if the root depends on it.
        let is_needed = self.ancestry.trail.is_some() && !fact.term.has_binder();
        let most = if is_needed { MAX_BITS } else { 0 };
        let sign = precise::sign(self.goal.domain.at, &fact.term, &[], most);
        if let Some((Ordering::Greater, bits)) = sign {
            findings.wanted_bits = findings.wanted_bits.max(Some(bits));
            return false;
        }
        let is_false = sign.is_some_and(|(sign, _)| sign.is_lt() || fact.strict);
        if is_false || fact.strict {
            self.ancestry.suspect(&self.goal, point, findings);
        }
        is_false
    }

    pub fn is_proved(&self) -> bool {
        matches!(self.state, State::Proved)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, State::Failed)
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    /// Does a little more work on an open goal.
    pub fn advance(&mut self, findings: &mut Findings) {
        let before = work::done();
        match &mut self.state {
            State::Surveyed(survey) => {
                let moves = moves::suggest(survey);
                let spent = work::done() - before + OPENING_BALANCE;
                let attempt = |Move { tactic, weight }| Attempt {
                    weight,
                    doubt: 1.0,
                    spent,
                    steps: Vec::new(),
                    tasks: vec![Task::Start(tactic)],
                };
                self.state = State::Open(moves.into_iter().map(attempt).collect());
            }
            State::Open(attempts) => {
                let cost = |i: &usize| attempts[*i].spent as f64 * attempts[*i].outlook().powi(3);
                let cheapest = (0..attempts.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
                let Some(index) = cheapest else {
                    self.state = State::Failed;
                    return;
                };
                let attempt = &mut attempts[index];
                if attempt.advance(&self.goal, &self.ancestry, findings).is_none() {
                    attempts.remove(index);
                } else if attempt.tasks.is_empty() {
                    self.steps.append(&mut attempt.steps);
                    self.state = State::Proved;
                } else {
                    attempt.spent += work::done() - before + 1;
                }
            }
            State::Proved | State::Failed => {}
        }
    }

    /// The least weight of an attempt, if that is more than the weight of a neutral move.
    fn doubt(&self) -> f64 {
        let State::Open(attempts) = &self.state else { return 1.0 };
        let best = attempts.iter().map(Attempt::outlook).reduce(f64::min);
        best.map_or(1.0, |weight| weight.max(1.0).powf(DOUBT_EXPONENT))
    }

    /// The last goal in the root's own variables on the path that took the most work.
    pub fn hardest(&self) -> &Goal {
        let State::Open(attempts) = &self.state else { return &self.goal };
        let longest = attempts.iter().max_by_key(|attempt| attempt.spent);
        match longest.and_then(|attempt| attempt.tasks.last()) {
            Some(Task::Cover(cell)) => &cell.goal,
            Some(Task::Solve(node))
                if node.ancestry.trail.as_ref().is_some_and(Trail::is_empty) =>
            {
                node.hardest()
            }
            _ => &self.goal,
        }
    }
}

/// A guess at how hard a goal is, from its size and the number of its variables.
fn difficulty(goal: &Goal) -> f64 {
    let shape = goals::subject(goal).shape();
    (shape.size + BASE_SIZE) as f64 * f64::from(1 + shape.variables.count_ones()).powi(2)
}

/// Whether the step's last premise says the same as the goal, in another form.
fn is_rewriting(step: &Step) -> bool {
    use Step::{Change, Compare, Cut, Distribute, Factor, Merge, Rescale, Simplify};
    matches!(step, Simplify { .. } | Factor(_) | Compare { .. } | Change { .. })
        || matches!(step, Cut { .. } | Distribute(_) | Merge(_) | Rescale { .. })
}

/// A premise of a chain of steps.
struct Premise {
    /// The steps of the chain that come between the previous premise's proof and this one's.
    steps: Vec<Step>,
    goal: Goal,
    trail: Option<Trail>,
}

/// Applies each step to the last premise of the one before. Gives the premises that are left, and the
/// steps that come after all of them.
fn chain(goal: &Goal, trail: Option<Trail>, steps: Vec<Step>) -> Option<(Vec<Premise>, Vec<Step>)> {
    let mut premises = vec![Premise { steps: Vec::new(), goal: goal.clone(), trail }];
    let mut pending = Vec::new();
    for step in steps {
        let last = premises.pop()?;
        let goals = goals::premises(&last.goal, &step)?;
        pending = [last.steps, vec![step.clone()]].concat();
        for (from_last, goal) in (0..goals.len()).rev().zip(goals) {
            let trail = last.trail.as_ref().and_then(|t| t.follow(&last.goal, &step, from_last));
            premises.push(Premise { steps: std::mem::take(&mut pending), goal, trail });
        }
    }
    Some((premises, pending))
}

impl Attempt {
    fn outlook(&self) -> f64 {
        self.weight * self.doubt
    }

    /// `None` once the attempt is lost.
    fn advance(&mut self, goal: &Goal, ancestry: &Ancestry, findings: &mut Findings) -> Option<()> {
        match self.tasks.pop()? {
            Task::Start(Tactic::Cover(axes)) => {
                self.tasks.push(Task::Cover(Box::new(Cell { goal: goal.clone(), axes, depth: 0 })));
            }
            Task::Start(Tactic::Steps(steps)) => self.start(goal, ancestry, steps, findings)?,
            Task::Start(Tactic::Integrate(bits)) => {
                self.start(goal, ancestry, quadrature::plan(goal, bits)?, findings)?;
            }
            Task::Start(Tactic::Polynomial) => {
                self.tasks.push(Task::Polynomial(FIRST_POLYNOMIAL_STEPS));
            }
            Task::Polynomial(allowed) => {
                match work::metered(allowed, |meter| polynomial::prove(goal, meter)) {
                    Metered::Done(proof) => self.steps = proof?,
                    Metered::Exhausted => {
                        let allowed = allowed * MORE_POLYNOMIAL_STEPS;
                        // The next try cannot be paused, so it waits until the others have had as much.
                        self.spent += work::units(allowed) / 2;
                        self.tasks.push(Task::Polynomial(allowed));
                    }
                }
            }
            Task::Start(Tactic::IntegrateOnCells(bits)) => {
                let cell = Cell { goal: goal.clone(), axes: Axes::All, depth: 0 };
                self.tasks.push(Task::Integrate(cell.into(), bits));
            }
            Task::Integrate(cell, bits) => match quadrature::closing_plan(&cell.goal, bits) {
                Some(steps) => self.start(&cell.goal, ancestry, steps, findings)?,
                None => {
                    let (split, halves) = cover::halve_parameter(&cell)?;
                    self.steps.push(split);
                    let halves = halves.into_iter().rev();
                    self.tasks.extend(halves.map(|half| Task::Integrate(half.into(), bits)));
                }
            },
            Task::Cover(cell) => match cover::step(&cell) {
                Covered::By(step, goals) => {
                    self.steps.push(step);
                    let cell = |goal| Cell { goal, axes: cell.axes, depth: cell.depth + 1 };
                    self.tasks.extend(goals.into_iter().rev().map(|g| Task::Cover(cell(g).into())));
                }
                Covered::Point => {
                    let ancestry = Ancestry { forms: Rc::default(), ..ancestry.below(goal) };
                    self.tasks.push(Task::Solve(Node::new(cell.goal, ancestry, findings).into()));
                }
                Covered::Stuck(points) => {
                    points.iter().for_each(|point| ancestry.suspect(&cell.goal, point, findings));
                    return None;
                }
            },
            Task::Solve(mut node) => {
                node.advance(findings);
                if node.is_proved() && self.weight > LEAST_REWARDED_WEIGHT {
                    self.weight = (REWARD * self.weight).max(LEAST_REWARDED_WEIGHT);
                }
                self.doubt = node.doubt();
                self.tasks.push(Task::Solve(node));
            }
        }
        while let Some(Task::Solve(node)) = self.tasks.last_mut() {
            match node.state {
                State::Failed => return None,
                State::Proved => self.steps.append(&mut node.steps),
                _ => break,
            }
            self.tasks.pop();
        }
        Some(())
    }

    /// Takes a chain of steps, and examines all the premises at once, since any may look false.
    fn start(
        &mut self,
        goal: &Goal,
        ancestry: &Ancestry,
        steps: Vec<Step>,
        findings: &mut Findings,
    ) -> Option<()> {
        use Step::{Contradict, Divide, Estimate, Name, Primitive, Quadrature};
        // After mere rewriting, the last premise is another form of the same goal.
        let mut same_forms = steps.iter().all(is_rewriting).then(|| ancestry.forms.clone());
        let names_an_atom =
            matches!(steps.last(), Some(Quadrature { .. } | Name(_) | Divide { .. }));
        let contradicts = matches!(steps.last(), Some(Contradict(_)));
        let bounds_a_binder = matches!(steps.last(), Some(Estimate { .. } | Primitive { .. }));
        let (premises, closing) = chain(goal, ancestry.trail.clone(), steps)?;
        if !closing.is_empty() && !premises.is_empty() {
            return None;
        }
        self.steps.extend(closing);
        let below = ancestry.below(goal);
        let mut hardest = 0.0f64;
        for Premise { steps, goal, trail } in premises.into_iter().rev() {
            let forms = same_forms.take().unwrap_or_default();
            let mut node = Node::new(goal, Ancestry { trail, forms, ..below.clone() }, findings);
            match &node.state {
                State::Failed => return None,
                State::Proved => {}
                // The domain still seems empty, so that was not the hypothesis to refute.
                State::Surveyed(survey) if contradicts && survey.points.is_empty() => {
                    hardest = f64::INFINITY;
                }
                _ => hardest = hardest.max(difficulty(&node.goal)),
            }
            node.steps.splice(..0, steps);
            self.tasks.push(Task::Solve(Box::new(node)));
        }
        let (least, most) = DIFFICULTY_FACTORS;
        // The variable of the binder and its stand-in make the premises look harder than they are.
        let most = if bounds_a_binder { 1.0 } else { most };
        let relative = (hardest / difficulty(goal)).powf(DIFFICULTY_EXPONENT).clamp(least, most);
        self.weight *= if names_an_atom { NAMING_FACTOR } else { relative };
        self.weight = self.weight.max(LEAST_WEIGHT);
        Some(())
    }
}
