//! What a step's verdict rests on, in words.

use orthant_claims::Outcome;
use orthant_expr::{Claim, Expr};

use crate::audit::Verdict;
use crate::audit::ledger::{Evidence, Tested, Trial};
use crate::report::Shown;
use crate::report::prove::sides_text;

/// The step's claim, unless it is a check on instances.
pub fn claim<'a>(tested: &Tested<'a>) -> Option<&'a Claim> {
    match tested.evidence {
        Evidence::Prover(claim, _) => Some(claim),
        Evidence::Trials(_) => None,
    }
}

pub fn witness<'a>(tested: &'a Tested) -> Option<&'a [(String, Expr)]> {
    let Evidence::Prover(_, outcome) = &tested.evidence else { return None };
    let Outcome::Refuted { witness, .. } = &**outcome else { return None };
    Some(witness)
}

/// `n = 1, m = 2`, if the step is refuted and has variables.
pub fn witness_text(tested: &Tested) -> Option<String> {
    let values: Vec<_> = witness(tested)?.iter().map(|(name, x)| format!("{name} = {x}")).collect();
    (!values.is_empty()).then(|| values.join(", "))
}

/// What there is to say about a step's verdict, beside its witness.
pub fn details(tested: &Tested) -> Vec<String> {
    match &tested.evidence {
        Evidence::Trials(trials) => trials.iter().map(trial_text).collect(),
        Evidence::Prover(_, outcome) => Vec::from_iter(match &**outcome {
            Outcome::Proved { vacuous, .. } => vacuous.then(|| "Its domain is empty.".into()),
            Outcome::Refuted { undefined: true, .. } => Some("A side is undefined there.".into()),
            Outcome::Refuted { .. } => sides_text(outcome).map(|text| format!("T{}.", &text[1..])),
            Outcome::Undecided { .. } => Some(Shown(&**outcome).to_string()),
        }),
    }
}

fn trial_text(trial: &Trial) -> String {
    let mut text = format!("{}: {}", trial.instance, trial.verdict());
    match &trial.answer {
        Err(reason) => text += &format!("; {reason}"),
        Ok(claim) => {
            if !claim.hypotheses_met && claim.verdict != Verdict::NotApplicable {
                text += ", outside the lemma's hypotheses";
                text.extend(claim.covered_by.map(|theorem| format!(", but within {theorem}'s")));
            }
            text.extend(claim.detail.iter().map(|detail| format!("; {detail}")));
        }
    }
    text + "."
}
