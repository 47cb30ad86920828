//! The search for all the steps of one certificate, at a precision that rises when it must.

use crate::search::{Findings, Node};
use crate::{goals, polynomial, work};
use orthant_checker::certificate::claim::{Claim, Statement, Step, Witness};
use orthant_checker::claim::kernel::{Goal, Term};
use orthant_checker::claim::{Fault, Reason};
use orthant_numeric::budget::Budget;

/// The work that the search gets on an algebraic goal before the polynomial method has one long turn.
const WORK_BEFORE_POLYNOMIALS: u64 = 100_000;
/// The steps of that turn, which are a few seconds' worth.
const STEPS_FOR_POLYNOMIALS: u64 = 500_000_000;

pub struct Derivation {
    claim: Claim,
    pub goals: Vec<Goal>,
    /// The number of goals that are proved.
    proved: usize,
    /// The search for the next goal, once it has begun.
    node: Option<Node>,
    /// The work on that goal after which it goes to the polynomial method, unless it has been there.
    polynomials_due: Option<u64>,
    findings: Findings,
}

pub enum Progress {
    /// The checker has accepted this certificate.
    Done(Box<Claim>),
    /// The goal with this index may be false at these points.
    Suspects(usize, Vec<Vec<Term>>),
    /// The work or the time has run out.
    Paused,
    /// Nothing is left to try.
    Failed,
}

/// The steps for one goal on its own, if they are found within this much more work.
pub fn prove_goal(goal: Goal, allowed: u64) -> Option<Vec<Step>> {
    let limit = work::done() + allowed;
    let mut findings = Findings::default();
    let mut node = Node::root(goal, &mut findings);
    while !node.is_proved() && !node.has_failed() && work::done() <= limit && !work::is_late() {
        node.advance(&mut findings);
    }
    node.is_proved().then(|| node.into_steps())
}

impl Derivation {
    pub fn new(statement: &Statement, witness: Option<Witness>, bits: u32) -> Result<Self, Reason> {
        let claim = goals::blank(statement, witness, bits);
        let goals = work::at_precision(bits, || goals::open(&claim))?;
        Ok(Self {
            claim,
            goals,
            proved: 0,
            node: None,
            polynomials_due: Some(WORK_BEFORE_POLYNOMIALS),
            findings: Findings::default(),
        })
    }

    /// The index of the open goal, and the part of it that took the most work.
    pub fn hardest(&self) -> Option<(usize, &Goal)> {
        let goal = self.node.as_ref().map(Node::hardest).or(self.goals.get(self.proved))?;
        Some((self.proved, goal))
    }

    /// Searches until the thread's work reaches `limit`, or there is something to report.
    pub fn run(&mut self, limit: u64) -> Progress {
        while self.proved < self.goals.len() {
            if let Some(progress) = work::at_precision(self.claim.bits, || self.advance(limit)) {
                return progress;
            }
        }
        match goals::replay(&mut self.claim) {
            Ok(()) => Progress::Done(self.claim.clone().into()),
            Err(Fault::Interrupted(_)) => Progress::Paused,
            Err(fault) => {
                debug_assert!(false, "the checker rejects a derivation: {fault}");
                Progress::Failed
            }
        }
    }

    /// Does a little work on the open goal. `None` if there is nothing to report.
    fn advance(&mut self, limit: u64) -> Option<Progress> {
        let before = work::done();
        let root = || Node::root(self.goals[self.proved].clone(), &mut self.findings);
        let mut node = self.node.take().unwrap_or_else(root);
        let paused = work::done() > limit || work::is_late();
        if !paused {
            node.advance(&mut self.findings);
        }
        let is_stuck = node.has_failed() && self.findings.suspects.is_empty();
        self.polynomials_due =
            self.polynomials_due.map(|due| due.saturating_sub(work::done() - before));
        let is_due = !node.is_proved()
            && self.polynomials_due.take_if(|due| *due == 0 || is_stuck).is_some();
        let goal = &self.goals[self.proved];
        let by_polynomials = |budget: &Budget| {
            polynomial::prove(goal, &mut budget.with_steps(STEPS_FOR_POLYNOMIALS).meter())
        };
        let applies = is_due && polynomial::is_algebraic(goals::subject(goal));
        let steps = applies.then(|| work::uncounted(by_polynomials)).flatten();
        if steps.is_some() || node.is_proved() {
            self.claim.steps.extend(steps.unwrap_or_else(|| node.into_steps()));
            self.polynomials_due = Some(WORK_BEFORE_POLYNOMIALS);
            self.proved += 1;
            self.findings = Findings::default();
            return None;
        }
        let failed = self.node.insert(node).has_failed();
        if !self.findings.suspects.is_empty() {
            let suspects = std::mem::take(&mut self.findings.suspects);
            return Some(Progress::Suspects(self.proved, suspects));
        }
        if let Some(bits) = self.findings.wanted_bits.take().filter(|bits| *bits > self.claim.bits)
            && let Ok(finer) = Self::new(&self.claim.statement, self.claim.witness.clone(), bits)
        {
            *self = finer;
            return None;
        }
        if failed { Some(Progress::Failed) } else { paused.then_some(Progress::Paused) }
    }

    /// The certificate, if it is found within this much more work.
    pub fn complete(&mut self, allowed: u64) -> Option<Claim> {
        let limit = work::done() + allowed;
        loop {
            match self.run(limit) {
                Progress::Done(claim) => return Some(*claim),
                Progress::Suspects(..) => {}
                Progress::Paused | Progress::Failed => return None,
            }
        }
    }
}
