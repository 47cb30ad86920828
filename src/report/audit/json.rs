//! A statement's verdicts as JSON, which the HTML page reads too. The manual describes the fields.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{evidence, wording};
use crate::audit::ledger::{Audited, Evidence, Kind, Proof, Role, Severity, Standing, Tested};
use crate::audit::{Claim, Verdict};
use crate::report::coq::{Export, Exports};

/// One statement, as JSON shows it.
#[derive(Serialize)]
pub struct Entry<'a> {
    id: &'a str,
    kind: Kind,
    title: &'a str,
    statement: Standing,
    meaning: &'static str,
    proof: Proof,
    severity: Option<Severity>,
    rests_on_gap: bool,
    gaps_below: &'a [&'a str],
    formal: Option<&'a str>,
    formal_checked: bool,
    why_undecided: Vec<String>,
    as_recorded: bool,
    says: Option<&'a str>,
    assumed: Option<&'a str>,
    relies_on: &'a [String],
    caveats: &'a [String],
    needs: &'a [String],
    used_by: &'a [&'a str],
    steps: Vec<Line<'a>>,
    remarks: Vec<Line<'a>>,
}

/// One step.
#[derive(Serialize)]
pub(super) struct Line<'a> {
    id: &'a str,
    role: Role,
    title: &'a str,
    verdict: Standing,
    recorded: Standing,
    severity: Option<Severity>,
    printed: Option<&'a str>,
    correction: Option<&'a str>,
    same_as: Option<&'a str>,
    claim: Option<String>,
    witness: Option<Map<String, Value>>,
    instances: Option<Vec<Instance<'a>>>,
    details: Vec<String>,
    repairs: &'a [String],
    note: Option<&'a str>,
    #[serde(flatten)]
    coq: Export,
}

#[derive(Serialize)]
struct Instance<'a> {
    instance: &'a str,
    verdict: Verdict,
    claim: Option<&'a Claim>,
}

impl<'a> Entry<'a> {
    /// The JSON form of `audited`.
    pub fn new(audited: &'a Audited) -> Self {
        let statement = audited.statement;
        let lines = audited.steps.iter().map(Line::new);
        let (remarks, steps) = lines.partition(|line| line.role == Role::Remark);
        Self {
            id: &statement.id,
            kind: statement.kind,
            title: &statement.title,
            statement: audited.standing,
            meaning: wording::standing(audited.standing),
            proof: audited.proof,
            severity: audited.severity(),
            rests_on_gap: audited.rests_on_gap(),
            gaps_below: &audited.gaps_below,
            formal: statement.formal.as_deref(),
            formal_checked: audited.formal_checked,
            why_undecided: audited.obstacles.iter().map(ToString::to_string).collect(),
            as_recorded: audited.is_as_recorded(),
            says: statement.says.as_deref(),
            assumed: statement.assumed.as_deref(),
            relies_on: &statement.relies_on,
            caveats: &statement.caveats,
            needs: &statement.needs,
            used_by: &audited.used_by,
            steps,
            remarks,
        }
    }

    /// Adds each claim's way through Coq.
    pub fn with(mut self, exports: &Exports) -> Self {
        for line in self.steps.iter_mut().chain(&mut self.remarks) {
            line.coq = exports.get(line.id).cloned().unwrap_or_default();
        }
        self
    }
}

impl<'a> Line<'a> {
    pub fn new(tested: &'a Tested) -> Self {
        let step = tested.step;
        let finding = tested.finding();
        let witness = evidence::witness(tested).map(|values| {
            values.iter().map(|(name, value)| (name.clone(), value.to_string().into())).collect()
        });
        Self {
            id: &step.id,
            role: step.role,
            title: &step.title,
            verdict: tested.standing,
            recorded: step.expected(),
            severity: finding.and_then(|finding| finding.severity),
            printed: finding.and_then(|finding| finding.printed.as_deref()),
            correction: finding.and_then(|finding| finding.correction.as_deref()),
            same_as: finding.and_then(|finding| finding.same_as.as_deref()),
            claim: evidence::claim(tested).map(ToString::to_string),
            witness,
            instances: instances(tested),
            details: evidence::details(tested),
            repairs: &step.repairs,
            note: step.note.as_deref(),
            coq: Export::default(),
        }
    }
}

fn instances<'a>(tested: &'a Tested) -> Option<Vec<Instance<'a>>> {
    let Evidence::Trials(trials) = &tested.evidence else { return None };
    let instances = trials.iter().map(|trial| Instance {
        instance: &trial.instance,
        verdict: trial.verdict(),
        claim: trial.answer.as_ref().ok(),
    });
    Some(instances.collect())
}
