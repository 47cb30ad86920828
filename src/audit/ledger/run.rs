//! Decides the steps, and from them the statements.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::grid::Results;
use super::{Ledger, Proof, Role, Standing, Statement, Step, Subject, Trial};
use orthant_claims::{self as claim, Outcome};
use orthant_expr::Claim;
use orthant_numeric::budget::Budget;

/// A statement, with its verdicts.
pub struct Audited<'a> {
    /// The statement.
    pub statement: &'a Statement,
    /// Whether it is true.
    pub standing: Standing,
    /// Whether its printed proof has a gap.
    pub proof: Proof,
    /// The length of the longest chain of statements that it needs.
    pub depth: usize,
    /// Its steps and remarks.
    pub steps: Vec<Tested<'a>>,
}

/// A step, with its verdict.
pub struct Tested<'a> {
    /// The step.
    pub step: &'a Step,
    /// Proved, checked, refuted or undecided.
    pub standing: Standing,
    /// What the verdict rests on.
    pub evidence: Evidence<'a>,
}

/// What a step's verdict rests on.
pub enum Evidence<'a> {
    /// The prover's answer about a claim.
    Prover(&'a Claim, Box<Outcome>),
    /// A check's answer on each instance.
    Trials(Vec<Trial>),
}

impl Ledger {
    /// Audits the statements at these places. Each claim and each instance gets its own `budget()`.
    pub fn audit(&self, wanted: &[usize], budget: impl Fn() -> Budget + Sync) -> Vec<Audited<'_>> {
        let places = self.with_premises(wanted);
        let steps = || places.iter().flat_map(|&place| &self.statements[place].steps);
        let grids = steps().filter_map(|step| match &step.subject {
            Subject::Grid(grid) => Some(grid),
            Subject::Claim(_) => None,
        });
        let results = Results::of(grids, &budget);
        let steps: Vec<_> = steps().collect();
        let tested = steps.par_iter().with_max_len(1).map(|step| test(step, &results, &budget()));
        let mut tested = tested.collect::<Vec<_>>().into_iter();

        let mut audited = BTreeMap::<usize, Audited>::new();
        for &place in &places {
            let statement = &self.statements[place];
            let steps: Vec<_> = tested.by_ref().take(statement.steps.len()).collect();
            let established = self.needs[place].iter().all(|needed| {
                let standing = audited.get(needed).map(|needed| needed.standing);
                matches!(standing, Some(Standing::Proved | Standing::Derived))
            });
            let has_gap = steps.iter().any(|t| t.is_refuted() && t.step.role != Role::Remark);
            let proof = if has_gap { Proof::Gap } else { Proof::NoGapFound };
            let (standing, depth) = (standing(statement, &steps, established), self.depths[place]);
            audited.insert(place, Audited { statement, standing, proof, depth, steps });
        }
        wanted.iter().filter_map(|place| audited.remove(place)).collect()
    }

    /// The wanted statements and those that their derivations rest on, each after its needs.
    fn with_premises(&self, wanted: &[usize]) -> Vec<usize> {
        let (mut chosen, mut open) = (vec![false; self.statements.len()], wanted.to_vec());
        while let Some(place) = open.pop() {
            let is_new = !std::mem::replace(&mut chosen[place], true);
            if is_new && !self.statements[place].relies_on.is_empty() {
                open.extend(&self.needs[place]);
            }
        }
        let mut places: Vec<_> = (0..chosen.len()).filter(|&place| chosen[place]).collect();
        places.sort_by_key(|&place| self.depths[place]);
        places
    }
}

fn test<'a>(step: &'a Step, results: &Results, budget: &Budget) -> Tested<'a> {
    let (standing, evidence) = match &step.subject {
        Subject::Claim(claim) => {
            let outcome = claim::prove(claim, budget);
            let standing = match outcome {
                Outcome::Proved { .. } => Standing::Proved,
                Outcome::Refuted { .. } => Standing::Refuted,
                Outcome::Undecided { .. } => Standing::Undecided,
            };
            (standing, Evidence::Prover(claim, outcome.into()))
        }
        Subject::Grid(grid) => {
            let trials = results.trials(grid);
            (Trial::standing(&trials), Evidence::Trials(trials))
        }
    };
    Tested { step, standing, evidence }
}

/// `established` tells whether all that the statement needs is true for all parameters.
fn standing(statement: &Statement, steps: &[Tested], established: bool) -> Standing {
    let of = |roles: &'static [Role]| steps.iter().filter(|t| roles.contains(&t.step.role));
    let stands = |tested: &Tested| {
        let mut repairs = of(&[Role::Repair]).filter(|r| r.mends(tested)).peekable();
        let is_repaired = repairs.peek().is_some() && repairs.all(Tested::is_shown);
        tested.is_shown() || (tested.is_refuted() && is_repaired)
    };
    let is_derived = established
        && !statement.relies_on.is_empty()
        && of(&[Role::Step]).next().is_some()
        && of(&[Role::Step, Role::Hypothesis]).all(stands);
    let is_checked = of(&[Role::Instance]).next().is_some()
        && of(&[Role::Instance]).all(|case| case.is_shown() || case.standing == Standing::Checked);

    if of(&[Role::Statement, Role::Instance]).any(Tested::is_refuted) {
        Standing::Refuted
    } else if of(&[Role::Statement]).any(|own| own.standing == Standing::Proved) {
        Standing::Proved
    } else if statement.assumed.is_some() {
        Standing::Assumed
    } else if is_derived {
        Standing::Derived
    } else if is_checked {
        Standing::Checked
    } else {
        Standing::Undecided
    }
}

impl Tested<'_> {
    /// Whether the step is false.
    pub fn is_refuted(&self) -> bool {
        self.standing == Standing::Refuted
    }

    /// Whether the step is proved only because its domain is empty.
    pub fn is_vacuous(&self) -> bool {
        let Evidence::Prover(_, outcome) = &self.evidence else { return false };
        matches!(**outcome, Outcome::Proved { vacuous: true, .. })
    }

    /// A claim about nothing supports no other verdict.
    fn is_shown(&self) -> bool {
        self.standing == Standing::Proved && !self.is_vacuous()
    }

    /// Whether this step stands in for `other`.
    pub fn mends(&self, other: &Tested) -> bool {
        self.step.repairs.contains(&other.step.id)
    }

    /// Whether the step is a defect of the paper, or the repair of one.
    pub fn is_finding(&self) -> bool {
        self.is_refuted() || !self.step.repairs.is_empty()
    }

    /// Whether the verdict is the one that the ledger records.
    pub fn is_as_recorded(&self) -> bool {
        self.standing == self.step.recorded
    }
}

impl Audited<'_> {
    /// Whether the statement's own verdicts are the recorded ones. With no record, it must be neither
    /// refuted nor undecided.
    pub fn stands_as_recorded(&self) -> bool {
        let Statement { recorded, recorded_proof, .. } = self.statement;
        let holds = !matches!(self.standing, Standing::Refuted | Standing::Undecided);
        recorded.map_or(holds, |recorded| recorded == self.standing)
            && recorded_proof.is_none_or(|recorded| recorded == self.proof)
    }

    /// Whether its verdicts, and those of all its steps, are the recorded ones.
    pub fn is_as_recorded(&self) -> bool {
        self.stands_as_recorded() && self.steps.iter().all(Tested::is_as_recorded)
    }
}
