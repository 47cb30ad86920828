//! What a step's verdict rests on, in words.

use orthant_claims::Outcome;
use orthant_expr::{Claim, Expr};

use crate::audit::ledger::{Evidence, Tested, Trial};
use crate::report::Shown;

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
        Evidence::Prover(claim, outcome) => Vec::from_iter(match &**outcome {
            Outcome::Proved { vacuous, .. } => vacuous.then(|| "Its domain is empty.".into()),
            Outcome::Refuted { undefined: true, .. } => Some("A side is undefined there.".into()),
            Outcome::Refuted { witness, .. } => sides(claim, witness),
            Outcome::Undecided { .. } => Some(Shown(&**outcome).to_string()),
        }),
    }
}

/// The values of the two sides at the witness, unless they hold an integral.
fn sides(claim: &Claim, witness: &[(String, Expr)]) -> Option<String> {
    const BITS: u64 = 256;
    const DIGITS: u64 = 7;
    let values: Vec<_> = witness.iter().map(|(name, value)| (name.as_str(), value)).collect();
    let show = |side: &Expr| {
        let side = side.substitute(&values);
        let short =
            side.exact().map(|q| Expr::Number(q).to_string()).filter(|text| text.len() < 20);
        short.or_else(|| {
            let ends = side.evaluate(&[], BITS).ok()?.enclosure(BITS).decimals_with(DIGITS);
            Some(format!("between {} and {}", ends.lo, ends.hi))
        })
    };
    let (left, right) = (show(&claim.conclusion.left)?, show(&claim.conclusion.right)?);
    Some(format!("The left side is {left}, and the right side is {right}."))
}

fn trial_text(trial: &Trial) -> String {
    let mut text = format!("{}: {}", trial.instance, trial.verdict());
    match &trial.answer {
        Err(reason) => text += &format!("; {reason}"),
        Ok(claim) => {
            if !claim.hypotheses_met {
                text += ", outside the lemma's hypotheses";
                text.extend(claim.covered_by.map(|theorem| format!(", but within {theorem}'s")));
            }
            text.extend(claim.detail.iter().map(|detail| format!("; {detail}")));
        }
    }
    text + "."
}
