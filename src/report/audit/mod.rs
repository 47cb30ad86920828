//! What `audit` shows: text, JSON, the errata and the HTML page.

mod errata;
mod graph;
mod page;
mod text;

pub use errata::errata;
pub use page::page;
pub use text::{Explanation, Summary};

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::audit::ledger::{Audited, Evidence, Proof, Role, Standing, Tested, Trial};
use orthant_claims::Outcome;
use orthant_expr::{Claim, Expr};

const LEGEND: [(Standing, &str); 6] = [
    (Standing::Proved, "for all parameters, by the machine alone"),
    (Standing::Derived, "for all parameters, from proved steps and named textbook facts"),
    (Standing::Checked, "on the listed instances, and no more"),
    (Standing::Refuted, "false as printed, with a certified witness"),
    (Standing::Assumed, "cited, or about complexity classes or limits"),
    (Standing::Undecided, "none of these"),
];

/// One statement, as JSON shows it.
#[derive(Serialize)]
pub struct Entry<'a> {
    id: &'a str,
    title: &'a str,
    statement: Standing,
    proof: Proof,
    as_recorded: bool,
    says: Option<&'a str>,
    assumed: Option<&'a str>,
    relies_on: &'a [String],
    needs: &'a [String],
    steps: Vec<Line<'a>>,
    remarks: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    role: Role,
    title: &'a str,
    verdict: Standing,
    recorded: Standing,
    claim: Option<String>,
    witness: Option<Map<String, Value>>,
    instances: Option<Vec<Value>>,
    details: Vec<String>,
    repairs: &'a [String],
    note: Option<&'a str>,
}

impl<'a> Entry<'a> {
    /// The JSON form of `audited`.
    pub fn new(audited: &'a Audited) -> Self {
        let statement = audited.statement;
        let lines = audited.steps.iter().map(Line::new);
        let (remarks, steps) = lines.partition(|line| line.role == Role::Remark);
        Self {
            id: &statement.id,
            title: &statement.title,
            statement: audited.standing,
            proof: audited.proof,
            as_recorded: audited.is_as_recorded(),
            says: statement.says.as_deref(),
            assumed: statement.assumed.as_deref(),
            relies_on: &statement.relies_on,
            needs: &statement.needs,
            steps,
            remarks,
        }
    }
}

impl<'a> Line<'a> {
    fn new(tested: &'a Tested) -> Self {
        let value = |(name, value): &(String, Expr)| (name.clone(), value.to_string().into());
        let instance = |trial: &Trial| json!({"instance": trial.instance, "verdict": trial.verdict(), "claim": trial.answer.as_ref().ok()});
        let (claim, instances) = match &tested.evidence {
            Evidence::Prover(claim, _) => (Some(claim.to_string()), None),
            Evidence::Trials(trials) => (None, Some(trials.iter().map(instance).collect())),
        };
        let step = tested.step;
        Self {
            id: &step.id,
            role: step.role,
            title: &step.title,
            verdict: tested.standing,
            recorded: step.recorded,
            claim,
            witness: witness(tested).map(|witness| witness.iter().map(value).collect()),
            instances,
            details: details(tested),
            repairs: &step.repairs,
            note: step.note.as_deref(),
        }
    }
}

fn witness<'a>(tested: &'a Tested) -> Option<&'a [(String, Expr)]> {
    let Evidence::Prover(_, outcome) = &tested.evidence else { return None };
    let Outcome::Refuted { witness, .. } = &**outcome else { return None };
    Some(witness)
}

/// `n = 1, m = 2`, if the step is refuted and has variables.
fn witness_text(tested: &Tested) -> Option<String> {
    let values: Vec<_> = witness(tested)?.iter().map(|(name, x)| format!("{name} = {x}")).collect();
    (!values.is_empty()).then(|| values.join(", "))
}

/// What there is to say about a step's verdict, beside its witness.
fn details(tested: &Tested) -> Vec<String> {
    match &tested.evidence {
        Evidence::Trials(trials) => trials.iter().map(trial_text).collect(),
        Evidence::Prover(claim, outcome) => Vec::from_iter(match &**outcome {
            Outcome::Proved { vacuous, .. } => vacuous.then(|| "Its domain is empty.".into()),
            Outcome::Refuted { undefined: true, .. } => Some("A side is undefined there.".into()),
            Outcome::Refuted { witness, .. } => sides(claim, witness),
            Outcome::Undecided { .. } => Some(super::Shown(&**outcome).to_string()),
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
            }
            text.extend(claim.detail.iter().map(|detail| format!("; {detail}")));
        }
    }
    text + "."
}

/// How many statements and steps have each verdict.
fn tally(audit: &[Audited]) -> [String; 2] {
    let count = |noun: &str, standings: Vec<Standing>| {
        let share = |&standing: &Standing| {
            let count = standings.iter().filter(|&&own| own == standing).count();
            (count > 0).then(|| format!("{count} {standing}"))
        };
        let shares: Vec<_> = Standing::ALL.iter().filter_map(share).collect();
        let shares =
            if shares.is_empty() { String::new() } else { format!(": {}", shares.join(", ")) };
        format!("{}{shares}", counted(standings.len(), noun))
    };
    let gaps = audit.iter().filter(|audited| audited.proof == Proof::Gap).count();
    let statements = count("statement", audit.iter().map(|audited| audited.standing).collect());
    let claims = count("claim", audit.iter().flat_map(|a| &a.steps).map(|t| t.standing).collect());
    [format!("{statements}; {} with a gap.", counted(gaps, "proof")), claims + "."]
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
