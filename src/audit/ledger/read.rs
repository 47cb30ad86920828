//! From claim files to a ledger.

use std::collections::HashMap;

use super::{Grid, Ledger, Proof, Role, Standing, Statement, Step, Subject};
use orthant_expr::{ClaimFile, Entry};

const STATEMENT_FIELDS: [&str; 5] = ["says", "assumed", "relies", "expect", "note"];
const CLAIM_FIELDS: [&str; 3] = ["expect", "note", "repairs"];
const GRID_FIELDS: [&str; 7] = ["expect", "note", "repairs", "check", "on", "alpha", "beta"];

/// What is wrong with a ledger, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct LedgerError {
    place: String,
    message: String,
}

impl Ledger {
    /// Reads claim files, each given by its name and its text.
    pub fn read(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self, LedgerError> {
        let mut statements = Vec::<Statement>::new();
        let mut places = HashMap::<String, String>::new();
        for (name, text) in files {
            let (name, earlier) = (name.as_ref(), statements.len());
            let in_file = |message| LedgerError { place: name.into(), message };
            let file = ClaimFile::parse(text.as_ref()).map_err(|e| in_file(e.to_string()))?;
            if file.entries.is_empty() {
                return Err(in_file("there is no claim in this file".into()));
            }
            for entry in &file.entries {
                let place = format!("{name}: line {}", entry.line);
                let added = match places.insert(entry.id.clone(), place.clone()) {
                    Some(first) => Err(format!("`{}` is already in use ({first})", entry.id)),
                    None => add(entry, &file, &mut statements, earlier),
                };
                added.map_err(|message| LedgerError { place, message })?;
            }
        }
        link(statements)
            .map_err(|(id, message)| LedgerError { place: places[&id].clone(), message })
    }
}

/// Starts a statement, or adds a step to the last one, unless that is among the `earlier` ones.
fn add(
    entry: &Entry,
    file: &ClaimFile,
    statements: &mut Vec<Statement>,
    earlier: usize,
) -> Result<(), String> {
    let role = Role::named(&entry.kind).or((entry.kind == "claim").then_some(Role::Statement));
    let role = role.ok_or_else(|| {
        format!("`{}` is not a kind of entry; the kinds are claim, {}", entry.kind, list(Role::ALL))
    })?;
    if role == Role::Statement {
        statements.push(statement(entry)?);
        return Ok(());
    }
    let owner = statements[earlier..].last_mut();
    let owner = owner.ok_or_else(|| format!("this {role} needs a statement above it"))?;
    let step = step(entry, role, file)?;
    let is_known = |id: &&String| owner.steps.iter().any(|step| step.id == **id);
    if let Some(id) = step.repairs.iter().find(|id| !is_known(id)) {
        return Err(format!("`{id}` is not an earlier step of {}", owner.id));
    }
    owner.steps.push(step);
    Ok(())
}

fn statement(entry: &Entry) -> Result<Statement, String> {
    allow_only(entry, &STATEMENT_FIELDS)?;
    let text = |key| entry.field(key).map(String::from);
    let relied = entry.fields.iter().filter(|(key, _)| key == "relies");
    let mut statement = Statement {
        id: entry.id.clone(),
        title: entry.title.clone().unwrap_or_default(),
        says: text("says").or(text("note")),
        assumed: text("assumed"),
        relies_on: relied.map(|(_, fact)| fact.clone()).collect(),
        needs: entry.needs.clone(),
        ..Statement::default()
    };
    for word in items(entry.field("expect")) {
        match (Standing::named(word), Proof::named(word)) {
            (Some(standing), _) if statement.recorded.is_none() => {
                statement.recorded = Some(standing)
            }
            (_, Some(proof)) if statement.recorded_proof.is_none() => {
                statement.recorded_proof = Some(proof)
            }
            _ => {
                let (first, second) = (list(Standing::ALL), list(Proof::ALL));
                return Err(format!("@expect takes one of {first}, and one of {second}"));
            }
        }
    }
    statement.steps.extend(entry.claim.clone().map(|claim| Step {
        id: statement.id.clone(),
        role: Role::Statement,
        title: statement.title.clone(),
        note: None,
        repairs: Vec::new(),
        recorded: statement.recorded.unwrap_or(Standing::Proved),
        subject: Subject::Claim(claim.into()),
    }));
    Ok(statement)
}

fn step(entry: &Entry, role: Role, file: &ClaimFile) -> Result<Step, String> {
    if !entry.needs.is_empty() {
        return Err("@needs belongs to the statement, and not to its steps".into());
    }
    let (subject, usual) = match &entry.claim {
        Some(claim) => {
            allow_only(entry, &CLAIM_FIELDS)?;
            (Subject::Claim(claim.clone().into()), Standing::Proved)
        }
        None => {
            allow_only(entry, &GRID_FIELDS)?;
            (Subject::Grid(Grid::read(entry, file)?), Standing::Checked)
        }
    };
    let possible = [usual, Standing::Refuted, Standing::Undecided];
    let recorded = match items(entry.field("expect"))[..] {
        [] => Some(usual),
        [word] => Standing::named(word).filter(|standing| possible.contains(standing)),
        _ => None,
    };
    let repairs: Vec<_> = items(entry.field("repairs")).into_iter().map(String::from).collect();
    if role != Role::Remark && repairs.is_empty() == (role == Role::Repair) {
        return Err("a repair must have @repairs, and otherwise only a remark may".into());
    }
    Ok(Step {
        id: entry.id.clone(),
        role,
        title: entry.title.clone().unwrap_or_default(),
        note: entry.field("note").map(String::from),
        repairs,
        recorded: recorded.ok_or_else(|| format!("@expect takes one of {}", list(&possible)))?,
        subject,
    })
}

/// A misspelt or repeated field would silently change what is checked.
fn allow_only(entry: &Entry, allowed: &[&str]) -> Result<(), String> {
    for (place, (key, text)) in entry.fields.iter().enumerate() {
        if !allowed.contains(&key.as_str()) {
            return Err(format!("@{key} is not one of this entry's fields: {}", list(allowed)));
        }
        if text.is_empty() {
            return Err(format!("@{key} is empty"));
        }
        if key != "relies" && entry.fields[..place].iter().any(|(other, _)| other == key) {
            return Err(format!("@{key} is given twice"));
        }
    }
    Ok(())
}

/// The words of a field, up to a comment.
pub(super) fn items(field: Option<&str>) -> Vec<&str> {
    let words = field.into_iter().flat_map(|text| text.split('#').take(1));
    words.flat_map(|text| text.split([',', ' '])).filter(|word| !word.is_empty()).collect()
}

fn list(words: &[impl ToString]) -> String {
    words.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// Resolves the needs. An error comes with the id of the statement at fault.
fn link(statements: Vec<Statement>) -> Result<Ledger, (String, String)> {
    let places: HashMap<_, _> = statements.iter().map(|s| s.id.as_str()).zip(0..).collect();
    let resolve = |statement: &Statement| {
        let unknown = |id| (statement.id.clone(), format!("no statement is named `{id}`"));
        let place =
            |id: &String| places.get(id.as_str()).copied().ok_or_else(|| unknown(id.clone()));
        statement.needs.iter().map(place).collect()
    };
    let needs: Vec<Vec<usize>> = statements.iter().map(resolve).collect::<Result<_, _>>()?;

    let mut users = vec![Vec::new(); needs.len()];
    for (user, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|&place| users[place].push(user));
    }
    let mut waiting: Vec<_> = needs.iter().map(Vec::len).collect();
    let mut ready: Vec<_> = (0..needs.len()).filter(|&place| waiting[place] == 0).collect();
    let mut depths = vec![0; needs.len()];
    while let Some(place) = ready.pop() {
        for &user in &users[place] {
            depths[user] = depths[user].max(depths[place] + 1);
            waiting[user] -= 1;
            ready.extend((waiting[user] == 0).then_some(user));
        }
    }
    match statements.iter().zip(waiting).find(|(_, waiting)| *waiting > 0) {
        Some((statement, _)) => {
            Err((statement.id.clone(), format!("the needs of `{}` go in a circle", statement.id)))
        }
        None => Ok(Ledger { statements, needs, depths }),
    }
}
