//! The search for all the steps of one certificate, at a precision that rises when it must.

use super::polynomial;
use super::search::{Findings, Node};
use orthant_checker::certificate::claim::{Claim, Statement, Witness};
use orthant_checker::claim::kernel::{Goal, Term};
use orthant_checker::{self as checker, Invalid};
use orthant_numeric::budget::Budget;

/// The work that the search gets on a goal before the polynomial method has its one turn.
const WORK_BEFORE_POLYNOMIALS: u64 = 100_000;

pub struct Derivation {
    claim: Claim,
    pub goals: Vec<Goal>,
    /// The search for the first goal that is not proved yet.
    node: Option<Node>,
    proved: usize,
    /// The work at which the open goal goes to the polynomial method, unless it has been there.
    polynomials_due: Option<u64>,
    findings: Findings,
    /// The work at lower precisions.
    earlier_work: u64,
}

pub enum Progress {
    /// The checker has accepted this certificate.
    Done(Claim),
    /// The goal with this index may be false at these points.
    Suspects(usize, Vec<Vec<Term>>),
    /// The work or the time has run out.
    Paused,
    /// Nothing is left to try.
    Failed,
}

impl Derivation {
    pub fn new(
        statement: &Statement,
        witness: Option<Witness>,
        bits: u32,
    ) -> Result<Self, Invalid> {
        let goals = checker::claim::open(statement, witness.as_ref(), bits)?;
        let claim = Claim { statement: statement.clone(), witness, bits, steps: Vec::new() };
        Ok(Self {
            claim,
            goals,
            node: None,
            proved: 0,
            polynomials_due: Some(WORK_BEFORE_POLYNOMIALS),
            findings: Findings::default(),
            earlier_work: 0,
        })
    }

    pub fn work(&self) -> u64 {
        self.earlier_work + self.goals.first().map_or(0, |goal| goal.domain.work())
    }

    /// The index of the open goal, and the part of it that took the most work.
    pub fn hardest(&self) -> Option<(usize, &Goal)> {
        Some((self.proved, self.node.as_ref().map(Node::hardest).or(self.goals.get(self.proved))?))
    }

    /// Searches until the work reaches `limit`, or there is something to report.
    pub fn run(&mut self, limit: u64, budget: &Budget) -> Progress {
        while let Some(goal) = self.goals.get(self.proved) {
            let mut node =
                self.node.take().unwrap_or_else(|| Node::root(goal.clone(), &mut self.findings));
            let paused = self.work() > limit || budget.check_time().is_err();
            if !paused {
                node.advance(&mut self.findings);
            }
            let work = self.work();
            let is_stuck = node.has_failed() && self.findings.suspects.is_empty();
            let is_due = self.polynomials_due.take_if(|due| work > *due || is_stuck).is_some();
            let steps = is_due.then(|| polynomial::prove(goal, budget)).flatten();
            if steps.is_some() || node.is_proved() {
                self.claim.steps.extend(steps.unwrap_or_else(|| node.into_steps()));
                self.polynomials_due = Some(work + WORK_BEFORE_POLYNOMIALS);
                (self.proved, self.findings) = (self.proved + 1, Findings::default());
                continue;
            }
            let failed = self.node.insert(node).has_failed();
            if !self.findings.suspects.is_empty() {
                return Progress::Suspects(
                    self.proved,
                    std::mem::take(&mut self.findings.suspects),
                );
            }
            let wanted = self.findings.wanted_bits.take().filter(|bits| *bits > self.claim.bits);
            match wanted
                .map(|bits| Self::new(&self.claim.statement, self.claim.witness.clone(), bits))
            {
                Some(Ok(finer)) => *self = Self { earlier_work: self.work(), ..finer },
                _ if failed => return Progress::Failed,
                _ if paused => return Progress::Paused,
                _ => {}
            }
        }
        let replayed = checker::claim::verify(&self.claim);
        debug_assert!(replayed.is_ok(), "{replayed:?}");
        replayed.map_or(Progress::Failed, |_| Progress::Done(self.claim.clone()))
    }

    /// The certificate, if it is found within `limit`.
    pub fn complete(&mut self, limit: u64, budget: &Budget) -> Option<Claim> {
        loop {
            match self.run(limit, budget) {
                Progress::Done(claim) => return Some(claim),
                Progress::Suspects(..) => {}
                Progress::Paused | Progress::Failed => return None,
            }
        }
    }
}
