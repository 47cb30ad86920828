//! From claim files to statements and their steps.

use std::collections::HashMap;

use orthant_expr::{ClaimFile, Entry};

use super::fields::{allow_only, list, text, texts, word, words};
use super::formal::is_stated;
use super::grid::Grid;
use super::link::Ledger;
use super::statement::{Finding, Statement, Step, Subject};
use super::words::{Kind, Proof, Role, Severity, Standing};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../proofs/", $name)))),*] };
}

/// The name and the text of each file of the paper's ledger.
pub const PAPER: [(&str, &str); 8] = built_in![
    "1-introduction.claims",
    "2-preliminaries.claims",
    "3-hardness.claims",
    "4-likelihood.claims",
    "5-score-matching.claims",
    "a-reduction.claims",
    "b-moments.claims",
    "c-polynomials.claims"
];

const STATEMENT_FIELDS: &[&str] =
    &["says", "assumed", "formal", "relies", "caveat", "expect", "note"];
const STEP_FIELDS: &[&str] = &["expect", "note", "repairs"];
const GRID_FIELDS: &[&str] = &["check", "on", "alpha", "beta"];
const FINDING_FIELDS: &[&str] = &["severity", "printed", "correction", "headline", "same_as"];

/// What is wrong with a ledger, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct LedgerError {
    place: String,
    message: String,
}

impl Ledger {
    /// The ledger of "Provable benefits of score matching".
    pub fn paper() -> Self {
        Self::read(&PAPER).expect("the built-in ledger is well-formed")
    }

    /// Reads claim files, each given by its name and its text.
    pub fn read(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self, LedgerError> {
        let mut statements = Vec::new();
        let mut places = HashMap::new();
        for (name, text) in files {
            statements.extend(read_file(name.as_ref(), text.as_ref(), &mut places)?);
        }
        Self::link(statements).map_err(|fault| LedgerError {
            place: places[&fault.id].clone(),
            message: fault.message,
        })
    }
}

/// The statements of one file. `places` has the file and line of every id that was read so far.
fn read_file(
    name: &str,
    text: &str,
    places: &mut HashMap<String, String>,
) -> Result<Vec<Statement>, LedgerError> {
    let in_file = |message| LedgerError { place: name.into(), message };
    let file = ClaimFile::parse(text).map_err(|error| in_file(error.to_string()))?;
    if file.entries.is_empty() {
        return Err(in_file("there is no claim in this file".into()));
    }
    let mut statements = Vec::new();
    for entry in &file.entries {
        let place = format!("{name}: line {}", entry.line);
        let added = match places.insert(entry.id.clone(), place.clone()) {
            Some(first) => Err(format!("`{}` is already in use ({first})", entry.id)),
            None => add(entry, &file, &mut statements),
        };
        added.map_err(|message| LedgerError { place, message })?;
    }
    Ok(statements)
}

/// Starts a statement, or adds a step to the last one.
fn add(entry: &Entry, file: &ClaimFile, statements: &mut Vec<Statement>) -> Result<(), String> {
    let kind = if entry.kind == "claim" { Some(Kind::Statement) } else { Kind::named(&entry.kind) };
    if let Some(kind) = kind {
        statements.push(statement(entry, kind)?);
        return Ok(());
    }
    let Some(role) = Role::named(&entry.kind) else {
        let kinds = format!("claim, {}, {}, {}", Kind::Definition, Kind::Addition, list(Role::ALL));
        return Err(format!("`{}` is not a kind of entry; the kinds are {kinds}", entry.kind));
    };
    let Some(owner) = statements.last_mut() else {
        return Err(format!("this {role} needs a statement above it"));
    };
    let step = step(entry, role, file)?;
    let is_earlier = |id: &str| owner.steps.iter().any(|earlier| earlier.id == id);
    if let Some(id) = step.repairs.iter().find(|id| !is_earlier(id)) {
        return Err(format!("`{id}` is not an earlier step of {}", owner.id));
    }
    owner.steps.push(step);
    Ok(())
}

fn statement(entry: &Entry, kind: Kind) -> Result<Statement, String> {
    match entry.claim {
        Some(_) => allow_only(entry, &[STATEMENT_FIELDS, FINDING_FIELDS].concat())?,
        None => allow_only(entry, STATEMENT_FIELDS)?,
    }
    let title = entry.title.clone().unwrap_or_default();
    let (recorded, recorded_proof) = record_of_statement(entry)?;
    let mut steps = Vec::new();
    if let Some(claim) = &entry.claim {
        steps.push(Step {
            id: entry.id.clone(),
            role: Role::Statement,
            title: title.clone(),
            note: None,
            repairs: Vec::new(),
            recorded,
            finding: finding(entry)?,
            subject: Subject::Claim(claim.clone().into()),
        });
    }
    let formal = word(entry, "formal")?;
    if let Some(name) = formal.filter(|name| !is_stated(name)) {
        return Err(format!("@formal: proofs/coq/Statements.v has no theorem `{name}`"));
    }
    Ok(Statement {
        id: entry.id.clone(),
        kind,
        title,
        says: text(entry, "says").or(text(entry, "note")),
        assumed: text(entry, "assumed"),
        formal: formal.map(String::from),
        relies_on: texts(entry, "relies"),
        caveats: texts(entry, "caveat"),
        needs: entry.needs.clone(),
        recorded,
        recorded_proof,
        steps,
    })
}

/// A statement's `@expect` has up to one word of each kind, in either order.
fn record_of_statement(entry: &Entry) -> Result<(Option<Standing>, Option<Proof>), String> {
    let words = words(entry, "expect");
    let standing = words.iter().find_map(|word| Standing::named(word));
    let proof = words.iter().find_map(|word| Proof::named(word));
    if words.len() > usize::from(standing.is_some()) + usize::from(proof.is_some()) {
        let standings = list(Standing::ALL);
        return Err(format!("@expect takes one of {standings}, and one of {}", list(Proof::ALL)));
    }
    Ok((standing, proof))
}

fn step(entry: &Entry, role: Role, file: &ClaimFile) -> Result<Step, String> {
    if !entry.needs.is_empty() {
        return Err("@needs belongs to the statement, and not to its steps".into());
    }
    let subject = match &entry.claim {
        Some(claim) => {
            allow_only(entry, &[STEP_FIELDS, FINDING_FIELDS].concat())?;
            Subject::Claim(claim.clone().into())
        }
        None => {
            allow_only(entry, &[STEP_FIELDS, FINDING_FIELDS, GRID_FIELDS].concat())?;
            Subject::Grid(Grid::read(entry, file)?)
        }
    };
    let repairs: Vec<_> = words(entry, "repairs").into_iter().map(String::from).collect();
    if role == Role::Repair && repairs.is_empty() {
        return Err("a repair must have @repairs".into());
    }
    if role != Role::Repair && !role.is_aside() && !repairs.is_empty() {
        return Err("only a repair, an example or a remark may have @repairs".into());
    }
    let possible = [subject.standing_if_true(), Standing::Refuted, Standing::Undecided];
    Ok(Step {
        id: entry.id.clone(),
        role,
        title: entry.title.clone().unwrap_or_default(),
        note: text(entry, "note"),
        repairs,
        recorded: choice(entry, "expect", &possible)?,
        finding: finding(entry)?,
        subject,
    })
}

fn finding(entry: &Entry) -> Result<Finding, String> {
    let finding = Finding {
        severity: choice(entry, "severity", Severity::ALL)?,
        printed: text(entry, "printed"),
        correction: text(entry, "correction"),
        headline: text(entry, "headline"),
        same_as: word(entry, "same_as")?.map(String::from),
    };
    let is_judged =
        finding.severity.is_some() || finding.correction.is_some() || finding.headline.is_some();
    if finding.same_as.is_some() && is_judged {
        return Err(
            "@severity, @correction and @headline belong to the step that @same_as names".into()
        );
    }
    Ok(finding)
}

/// The one of `choices` that the field names, if the entry has that field.
fn choice<T: Copy + ToString>(
    entry: &Entry,
    key: &str,
    choices: &[T],
) -> Result<Option<T>, String> {
    let Some(word) = word(entry, key)? else { return Ok(None) };
    match choices.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(word)) {
        Some(&choice) => Ok(Some(choice)),
        None => Err(format!("@{key} takes one of {}", list(choices))),
    }
}
