//! Decides the steps, and from them the statements.

use std::collections::{BTreeMap, BTreeSet};

use orthant_claims::{Outcome, prove};
use orthant_numeric::budget::Budget;
use rayon::prelude::*;

use super::grid::{Results, Trial};
use super::judge;
use super::link::Ledger;
use super::statement::{Step, Subject};
use super::verdicts::{Audited, Evidence, Tested};
use super::words::{Proof, Role, Standing};

impl Ledger {
    /// Audits the statements at these places. Each claim and each instance gets its own `budget()`.
    ///
    /// The statements that they rest on are audited too, since a gap in one shows on its users.
    pub fn audit(&self, wanted: &[usize], budget: impl Fn() -> Budget + Sync) -> Vec<Audited<'_>> {
        let mut places = Vec::from_iter(self.with_premises(wanted));
        places.sort_by_key(|&place| self.depths[place]);
        let steps: Vec<_> =
            places.iter().flat_map(|&place| &self.statements[place].steps).collect();
        let mut tested = test_all(&steps, budget).into_iter();

        // By the order of `places`, all that a statement needs is here before it.
        let mut audited = BTreeMap::new();
        for &place in &places {
            let own = tested.by_ref().take(self.statements[place].steps.len()).collect();
            audited.insert(place, self.conclude(place, own, &audited));
        }
        wanted.iter().filter_map(|place| audited.remove(place)).collect()
    }

    /// The places `wanted`, and those of all the statements that they rest on.
    fn with_premises(&self, wanted: &[usize]) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut open = wanted.to_vec();
        while let Some(place) = open.pop() {
            if reached.insert(place) {
                open.extend(&self.needs[place]);
            }
        }
        reached
    }

    fn conclude<'a>(
        &'a self,
        place: usize,
        steps: Vec<Tested<'a>>,
        earlier: &BTreeMap<usize, Audited<'a>>,
    ) -> Audited<'a> {
        let statement = &self.statements[place];
        let needs: Vec<_> = self.needs[place].iter().map(|needed| &earlier[needed]).collect();
        let (standing, obstacles) = match judge::standing(statement, &steps, &needs) {
            Ok(standing) => (standing, Vec::new()),
            Err(obstacles) => (Standing::Undecided, obstacles),
        };
        let mut gaps_below = BTreeSet::new();
        for needed in needs {
            gaps_below.extend(&needed.gaps_below);
            if needed.proof == Proof::Gap {
                gaps_below.insert(needed.statement.id.as_str());
            }
        }
        Audited {
            statement,
            standing,
            proof: judge::proof(standing, &steps),
            gaps_below: Vec::from_iter(gaps_below),
            used_by: self.users[place].iter().map(|&user| &*self.statements[user].id).collect(),
            formal_checked: false,
            obstacles,
            depth: self.depths[place],
            steps,
            standing_without_coq: standing,
        }
    }
}

fn test_all<'a>(steps: &[&'a Step], budget: impl Fn() -> Budget + Sync) -> Vec<Tested<'a>> {
    let grids = steps.iter().filter_map(|step| match &step.subject {
        Subject::Grid(grid) => Some(grid),
        Subject::Claim(_) => None,
    });
    let results = Results::of(grids, &budget);
    // The claims' costs differ widely, so each is a task of its own.
    steps.par_iter().with_max_len(1).map(|step| test(step, &results, &budget())).collect()
}

fn test<'a>(step: &'a Step, results: &Results, budget: &Budget) -> Tested<'a> {
    let evidence = match &step.subject {
        Subject::Claim(claim) => Evidence::Prover(claim, prove(claim, budget).into()),
        Subject::Grid(grid) => Evidence::Trials(results.trials(grid)),
    };
    let standing = match &evidence {
        // A statement's own claim has the statement's id, which must not be shown as proved.
        _ if step.role == Role::Statement && evidence.is_vacuous() => Standing::Undecided,
        Evidence::Prover(_, outcome) => match **outcome {
            Outcome::Proved { .. } => Standing::Proved,
            Outcome::Refuted { .. } => Standing::Refuted,
            Outcome::Undecided { .. } => Standing::Undecided,
        },
        Evidence::Trials(trials) => Trial::standing(trials),
    };
    Tested { step, standing, evidence }
}
