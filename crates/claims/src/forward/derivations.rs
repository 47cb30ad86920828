//! Whole derivations that start with a random step, for Coq to check.
//!
//! The forward test evaluates what the checker accepts at a few points. Coq checks it at all of them.

use std::path::Path;

use orthant_checker::certificate::Certificate;
use orthant_checker::certificate::claim::{Claim, Step};
use orthant_checker::claim::kernel::Goal;

use super::generate::Dice;
use super::{STATEMENTS, TRIES, rule};
use crate::derivation::prove_goal;
use crate::goals;

/// The work on each premise of the random step. Most that hold need far less.
const WORK: u64 = 20_000;

fn steps_for(goals: &[Goal]) -> Option<Vec<Step>> {
    let steps = goals.iter().map(|goal| prove_goal(goal.clone(), WORK));
    Some(steps.collect::<Option<Vec<_>>>()?.concat())
}

/// The certificates of this seed's statement, each with the rule of its random step.
fn certificates(seed: u64) -> Option<Vec<(&'static str, Claim)>> {
    let mut dice = Dice::new(seed);
    let blank = goals::blank(&dice.statement(), None, goals::LEAST_BITS);
    let first_goals = goals::open(&blank).ok()?;
    let (conclusion, conditions) = first_goals.split_last()?;
    let start = steps_for(conditions).filter(|_| !conclusion.domain.empty)?;
    let complete = |step: Step| {
        let rest = steps_for(&conclusion.apply(&step).ok()?)?;
        let name = rule(&step);
        let mut claim =
            Claim { steps: [start.clone(), vec![step], rest].concat(), ..blank.clone() };
        goals::replay(&mut claim).ok().map(|()| (name, claim))
    };
    Some((0..TRIES[0]).map(|_| dice.step(conclusion)).filter_map(complete).collect())
}

#[test]
#[ignore = "it writes files for .ci/checks/coq.py"]
fn write_derivations() {
    let folder = std::env::var("ORTHANT_FORWARD_CERTIFICATES").expect("it names a folder");
    let count =
        std::env::var("ORTHANT_FORWARD_STATEMENTS").map_or(STATEMENTS, |n| n.parse().unwrap());
    let mut written = 0;
    for seed in 0..count {
        // One file for each rule: a later derivation replaces an earlier one.
        for (rule, claim) in certificates(seed).into_iter().flatten() {
            let path = Path::new(&folder).join(format!("{rule}-{seed}.claim.json"));
            std::fs::write(path, Certificate::Claim(claim).to_json()).unwrap();
            written += 1;
        }
    }
    assert!(written > 0);
}
