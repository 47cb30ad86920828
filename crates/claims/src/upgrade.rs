//! Brings a claim's certificate from version 1 up to date. None of this is trusted: the result is only
//! a candidate for the checker.
//!
//! Version 1 has no plans for limits, since its checker searched for them. Its `induct` also left out
//! some conditions on the terms of a sum, which now need steps of their own.

use crate::derivation::prove_goal;
use crate::{goals, work};
use orthant_checker::certificate::claim::{Claim, Step};
use orthant_checker::claim::kernel::{Aim, Goal, bit};
use orthant_numeric::budget::Budget;

/// The work for one of the conditions that version 1 left out.
const WORK_PER_CONDITION: u64 = 2_000_000;

/// The same statement and steps, with what version 1 of the format lacks. `None` if that does not make
/// the certificate valid.
pub fn upgrade(old: &Claim, budget: &Budget) -> Option<Claim> {
    let upgraded = || {
        let mut claim = old.clone();
        if goals::replay(&mut claim).is_err() {
            claim.steps = with_new_conditions(old)?;
            goals::replay(&mut claim).ok()?;
        }
        Some(claim)
    };
    work::on_own_thread(budget, upgraded).ok()?
}

/// Whether version 1 did without this condition of an induction on x over `goal`. It asked only for
/// those that mention x or the index of a sum.
fn is_new(condition: &Goal, goal: &Goal, x: usize) -> bool {
    let indices = !(bit(goal.domain.dimension()) - 1);
    match &condition.aim {
        Aim::Sign(fact) => fact.term.shape().variables & (bit(x) | indices) == 0,
        Aim::Convergence(_) => true,
    }
}

/// The old steps, with a proof of each new condition in its place.
fn with_new_conditions(old: &Claim) -> Option<Vec<Step>> {
    enum Pending {
        Old(Goal),
        New(Goal),
    }
    let mut stack: Vec<Pending> =
        goals::open(old).ok()?.into_iter().rev().map(Pending::Old).collect();
    let mut old_steps = old.steps.iter();
    let mut steps = Vec::new();
    while let Some(pending) = stack.pop() {
        let goal = match pending {
            Pending::Old(goal) => goal,
            Pending::New(condition) => {
                steps.extend(prove_goal(condition, WORK_PER_CONDITION)?);
                continue;
            }
        };
        let step = old_steps.next()?;
        steps.push(step.clone());
        // The last two premises of an induction are its base and its step.
        for (from_last, premise) in goals::premises(&goal, step)?.into_iter().rev().enumerate() {
            let in_sum = premise.domain.dimension() > goal.domain.dimension();
            stack.push(match step {
                Step::Induct { variable, .. }
                    if from_last >= 2 && in_sum && is_new(&premise, &goal, *variable) =>
                {
                    Pending::New(premise)
                }
                _ => Pending::Old(premise),
            });
        }
    }
    old_steps.next().is_none().then_some(steps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use orthant_checker::Interrupt;
    use orthant_checker::certificate::Certificate;
    use orthant_checker::claim::verify;

    /// Each of these was valid for 0.1.0.
    fn upgraded(text: &str) -> Option<Claim> {
        let Ok(Certificate::Claim(old)) = Certificate::from_json(text) else { panic!("{text}") };
        assert!(verify(&old, &Interrupt::NEVER).is_err());
        upgrade(&old, &Budget::unlimited()).inspect(|new| assert_eq!(new.statement, old.statement))
    }

    #[test]
    fn a_true_claim_of_version_1_becomes_valid() {
        for text in [
            include_str!("../../../fixtures/claims/version-1/limit.json"),
            include_str!("../../../fixtures/claims/version-1/induction.json"),
        ] {
            verify(&upgraded(text).unwrap(), &Interrupt::NEVER).unwrap();
        }
    }

    #[test]
    fn a_false_claim_of_version_1_stays_invalid() {
        assert_eq!(upgraded(include_str!("../../../fixtures/claims/version-1/false.json")), None);
    }
}
