//! Looks for a derivation of a goal.
//!
//! A goal is a [`Node`] with several [`Attempt`]s, each of which is a stack of further goals. The
//! attempts share the work in inverse proportion to the squares of their weights. One ends as soon as a sample point
//! makes any of its goals look false, which leaves few alive.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::cover::{self, Covered};
use super::moves::{Move, Site, Tactic};
use super::{precise, quadrature};
use orthant_checker::certificate::claim::{Side, Step};
use orthant_checker::claim::MAX_BITS;
use orthant_checker::claim::kernel::{Aim, Atom, Fact, Goal, Term};

/// The most goals between the root and a leaf.
const MAX_DEPTH: usize = 200;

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
struct Lineage {
    parent: Option<Rc<(Goal, Lineage)>>,
    depth: usize,
    /// The forms of this goal that some rewriting has reached already.
    forms: Rc<RefCell<BTreeSet<Aim>>>,
    /// The substitutions that lead from the root to the goal, if the root is false wherever it is.
    trail: Option<Vec<(usize, Term)>>,
}

impl Lineage {
    fn repeats(&self, goal: &Goal) -> bool {
        let mut ancestors =
            std::iter::successors(self.parent.as_ref(), |link| link.1.parent.as_ref());
        ancestors.any(|link| {
            link.0.aim == goal.aim && link.0.domain.hypotheses == goal.domain.hypotheses
        })
    }

    fn suspect(&self, goal: &Goal, values: &[Term], findings: &mut Findings) {
        let in_root = || {
            let (trail, mut values) =
                (self.trail.as_ref()?, precise::closed(&goal.domain, values)?);
            for (x, value) in trail.iter().rev() {
                values.push(value.clone());
                values = precise::closed(&goal.domain, &values)?;
                values.swap_remove(*x);
            }
            Some(values)
        };
        findings.suspects.extend(in_root());
    }
}

pub struct Node {
    goal: Goal,
    lineage: Lineage,
    /// The steps that led to `goal`, and once it is proved, all of them.
    steps: Vec<Step>,
    state: State,
}

enum State {
    Examined(Box<Site>),
    Open(Vec<Attempt>),
    Proved,
    Failed,
}

struct Attempt {
    weight: f64,
    spent: u64,
    steps: Vec<Step>,
    /// What is left to do, the next thing last.
    tasks: Vec<Task>,
}

enum Task {
    Start(Tactic),
    /// Branch and bound, on all variables or only on one, at some depth of bisection.
    Cover(Box<Goal>, Option<usize>, usize),
    Solve(Box<Node>),
}

impl Node {
    pub fn root(goal: Goal, findings: &mut Findings) -> Self {
        Self::new(goal, Lineage { trail: Some(Vec::new()), ..Lineage::default() }, findings)
    }

    fn new(goal: Goal, lineage: Lineage, findings: &mut Findings) -> Self {
        let mut node = Self { goal, lineage, steps: Vec::new(), state: State::Failed };
        node.state = node.examine(findings);
        node
    }

    fn closes_by(&mut self, step: Step) -> bool {
        let closed = self.goal.apply(&step).is_ok_and(|premises| premises.is_empty());
        self.steps.extend(closed.then_some(step));
        closed
    }

    /// Closes the goal if that is easy, and gives it up if it looks false.
    fn examine(&mut self, findings: &mut Findings) -> State {
        if self.closes_by(Step::Bound) || self.closes_by(Step::Converge) {
            return State::Proved;
        }
        let simplify = Step::Simplify { expand: false };
        if let Some(simpler) = self.goal.apply(&simplify).ok().and_then(|mut goals| goals.pop())
            && simpler.aim != self.goal.aim
        {
            self.goal = simpler;
            self.steps.push(simplify);
            if self.closes_by(Step::Bound) {
                return State::Proved;
            }
        }
        if self.lineage.depth > MAX_DEPTH
            || self.lineage.repeats(&self.goal)
            || !self.lineage.forms.borrow_mut().insert(self.goal.aim.clone())
        {
            return State::Failed;
        }
        let site = Site::new(&self.goal);
        if let Some(point) = site.counterexample() {
            self.lineage.suspect(&self.goal, &point.terms(17), findings);
            return State::Failed;
        }
        if let Aim::Sign(Fact { term, strict }) = &self.goal.aim
            && let (0, Some(point)) = (term.shape().variables, site.any_point())
        {
            let most =
                if self.lineage.trail.is_some() && term.shape().height == 0 { MAX_BITS } else { 0 };
            match precise::sign(&self.goal.domain, term, &[], most) {
                Some((Ordering::Greater, bits)) => {
                    findings.wanted_bits = findings.wanted_bits.max(Some(bits))
                }
                Some((sign, _)) if sign.is_lt() || *strict => {
                    self.lineage.suspect(&self.goal, &point.terms(17), findings);
                    return State::Failed;
                }
                _ if *strict => self.lineage.suspect(&self.goal, &point.terms(17), findings),
                _ => {}
            }
        }
        State::Examined(Box::new(site))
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
        let before = self.goal.domain.work();
        match &mut self.state {
            State::Examined(site) => {
                let moves = site.moves();
                let spent = self.goal.domain.work() - before + 500;
                let attempt = |Move { tactic, weight }| Attempt {
                    weight,
                    spent,
                    steps: Vec::new(),
                    tasks: vec![Task::Start(tactic)],
                };
                self.state = State::Open(moves.into_iter().map(attempt).collect());
            }
            State::Open(attempts) => {
                let cost = |i: &usize| attempts[*i].spent as f64 * attempts[*i].weight.powi(2);
                let Some(index) = (0..attempts.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)))
                else {
                    self.state = State::Failed;
                    return;
                };
                let attempt = &mut attempts[index];
                if attempt.advance(&self.goal, &self.lineage, findings).is_none() {
                    attempts.remove(index);
                } else if attempt.tasks.is_empty() {
                    self.steps.append(&mut attempt.steps);
                    self.state = State::Proved;
                } else {
                    attempt.spent += self.goal.domain.work() - before + 1;
                }
            }
            State::Proved | State::Failed => {}
        }
    }

    /// The last goal in the root's own variables on the path that took the most work.
    pub fn hardest(&self) -> &Goal {
        let State::Open(attempts) = &self.state else { return &self.goal };
        match attempts
            .iter()
            .max_by_key(|attempt| attempt.spent)
            .and_then(|attempt| attempt.tasks.last())
        {
            Some(Task::Cover(goal, ..)) => goal,
            Some(Task::Solve(node)) if node.lineage.trail.as_ref().is_some_and(Vec::is_empty) => {
                node.hardest()
            }
            _ => &self.goal,
        }
    }
}

/// A measure of how hard a goal is.
fn bulk(goal: &Goal) -> f64 {
    let shape = match &goal.aim {
        Aim::Sign(fact) => fact.term.shape(),
        Aim::Convergence(binder) => binder.body.shape(),
    };
    (shape.size + 10) as f64 * f64::from(1 + shape.variables.count_ones()).powi(2)
}

impl Attempt {
    /// `None` once the attempt is lost.
    fn advance(&mut self, goal: &Goal, lineage: &Lineage, findings: &mut Findings) -> Option<()> {
        let below = || {
            let parent = Some(Rc::new((goal.clone(), lineage.clone())));
            Lineage {
                parent,
                depth: lineage.depth + 1,
                trail: lineage.trail.clone(),
                forms: lineage.forms.clone(),
            }
        };
        match self.tasks.pop()? {
            Task::Start(Tactic::Cover(only)) => {
                self.tasks.push(Task::Cover(Box::new(goal.clone()), only, 0))
            }
            Task::Start(Tactic::Steps(steps)) => self.start(goal, below(), steps, findings)?,
            Task::Start(Tactic::Integrate(bits)) => {
                self.start(goal, below(), quadrature::plan(goal, bits)?, findings)?
            }
            Task::Cover(cell, only, depth) => match cover::step(&cell, only, depth) {
                Covered::By(step, cells) => {
                    self.steps.push(step);
                    self.tasks.extend(
                        cells
                            .into_iter()
                            .rev()
                            .map(|cell| Task::Cover(Box::new(cell), only, depth + 1)),
                    );
                }
                Covered::Point => self.tasks.push(Task::Solve(Box::new(Node::new(
                    *cell,
                    Lineage { forms: Rc::default(), ..below() },
                    findings,
                )))),
                Covered::Stuck(points) => {
                    points.iter().for_each(|values| lineage.suspect(&cell, values, findings));
                    return None;
                }
            },
            Task::Solve(mut node) => {
                node.advance(findings);
                if node.is_proved() {
                    // Each premise that is proved makes the others more likely to be.
                    self.weight = (0.7 * self.weight).max(self.weight.min(0.2));
                }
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

    /// Applies each step to the last premise of the one before.
    fn start(
        &mut self,
        goal: &Goal,
        lineage: Lineage,
        steps: Vec<Step>,
        findings: &mut Findings,
    ) -> Option<()> {
        let mut nodes = Vec::new();
        let rewrites = |step: &Step| {
            matches!(
                step,
                Step::Simplify { .. }
                    | Step::Factor(_)
                    | Step::Compare { .. }
                    | Step::Change { .. }
            )
        };
        let mut same = steps.iter().all(rewrites).then(|| lineage.forms.clone());
        let encloses = matches!(
            steps.last(),
            Some(Step::Quadrature { .. } | Step::Name(_) | Step::Divide { .. })
        );
        let (mut last, mut trail) = (Some(goal.clone()), lineage.trail.clone());
        let mut pending = Vec::new();
        for step in steps {
            let current = last?;
            let mut premises = current.apply(&step).ok()?;
            let count = premises.len();
            let trails: Vec<_> = (0..count)
                .map(|i| follow(&current, &step, count - 1 - i, trail.as_ref()))
                .collect();
            (last, trail) = (premises.pop(), trails.last().cloned().flatten());
            pending.push(step);
            for (premise, trail) in premises.into_iter().zip(trails) {
                nodes.push((std::mem::take(&mut pending), premise, trail));
            }
        }
        nodes.extend(last.map(|last| (std::mem::take(&mut pending), last, trail)));
        let mut hardest = 0.0f64;
        for (steps, premise, trail) in nodes.into_iter().rev() {
            let forms = same.take().unwrap_or_default();
            let mut node =
                Node::new(premise, Lineage { trail, forms, ..lineage.clone() }, findings);
            match node.state {
                State::Failed => return None,
                State::Proved => {}
                _ => hardest = hardest.max(bulk(&node.goal)),
            }
            node.steps.splice(..0, steps);
            self.tasks.push(Task::Solve(Box::new(node)));
        }
        self.steps = pending;
        self.weight *=
            if encloses { 0.5 } else { (hardest / bulk(goal)).powf(0.7).clamp(0.4, 10.0) };
        Some(())
    }
}

/// The trail of the premise that is `from_last` places before the last.
fn follow(
    goal: &Goal,
    step: &Step,
    from_last: usize,
    trail: Option<&Vec<(usize, Term)>>,
) -> Option<Vec<(usize, Term)>> {
    let mut trail = trail?.clone();
    match (step, from_last) {
        (Step::Replace { variable, value } | Step::Change { variable, old: value, .. }, 0) => {
            trail.push((*variable, goal.read(value)?));
        }
        (Step::Divide { variable, by }, _) => {
            let remainder = Term::variable(goal.domain.integer.len());
            trail
                .push((*variable, Term::int((*by).into()) * Term::variable(*variable) + remainder));
        }
        (Step::Monotone { variable, end, open: false, .. }, 1) => {
            trail.push((*variable, goal.read(end.at.as_ref()?)?))
        }
        (
            Step::Sum(_)
            | Step::Monotone { .. }
            | Step::Concave { .. }
            | Step::Induct { .. }
            | Step::Contradict(_),
            _,
        ) => return None,
        (
            Step::Primitive { side: Side::Above | Side::Below, .. }
            | Step::Quadrature { .. }
            | Step::Estimate { .. },
            _,
        ) => {
            return None;
        }
        (Step::Name(atom), _) if matches!(goal.atoms().get(*atom), Some(Atom::Factorial(_))) => {
            return None;
        }
        (Step::Split(_), 1) | (_, 0) => {}
        _ => return None,
    }
    Some(trail)
}
