//! Resolves the ids by which statements and steps refer to one another.

use std::collections::HashMap;

use super::statement::{Finding, Statement};

/// Statements with distinct ids, none of which needs itself.
#[derive(Debug)]
pub struct Ledger {
    pub(super) statements: Vec<Statement>,
    /// For each statement, the places of those that it needs.
    pub(super) needs: Vec<Vec<usize>>,
    /// For each statement, the places of those that need it.
    pub(super) users: Vec<Vec<usize>>,
    /// For each statement, the length of the longest chain of needs below it.
    pub(super) depths: Vec<usize>,
}

/// A reference that cannot be resolved.
pub(super) struct Fault {
    /// The entry that makes it.
    pub id: String,
    pub message: String,
}

impl Ledger {
    pub(super) fn link(mut statements: Vec<Statement>) -> Result<Self, Fault> {
        complete_repeats(&mut statements)?;
        let needs = resolve_needs(&statements)?;
        let mut users = vec![Vec::new(); needs.len()];
        for (user, needed) in needs.iter().enumerate() {
            for &place in needed {
                users[place].push(user);
            }
        }
        let depths = depths(&needs, &users).map_err(|place| {
            let id = statements[place].id.clone();
            Fault { message: format!("the needs of `{id}` go in a circle"), id }
        })?;
        Ok(Self { statements, needs, users, depths })
    }

    /// The statements, in order.
    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// The place of the statement that has this id, or a step with it. Letter case counts only
    /// where it tells two ids apart.
    pub fn find(&self, id: &str) -> Option<usize> {
        let by = |same: fn(&str, &str) -> bool| {
            self.statements.iter().position(|statement| {
                same(&statement.id, id) || statement.steps.iter().any(|step| same(&step.id, id))
            })
        };
        by(str::eq).or_else(|| by(str::eq_ignore_ascii_case))
    }
}

/// Gives each repeat the severity and the correction of the step that it repeats.
fn complete_repeats(statements: &mut [Statement]) -> Result<(), Fault> {
    let originals: HashMap<String, Finding> = statements
        .iter()
        .flat_map(|statement| &statement.steps)
        .filter(|step| step.finding.same_as.is_none())
        .map(|step| (step.id.clone(), step.finding.clone()))
        .collect();
    for step in statements.iter_mut().flat_map(|statement| &mut statement.steps) {
        let Some(name) = &step.finding.same_as else { continue };
        let Some(original) = originals.get(name) else {
            let message = format!("@same_as: `{name}` is not a step, or is a repeat itself");
            return Err(Fault { id: step.id.clone(), message });
        };
        step.finding.severity = original.severity;
        step.finding.correction = original.correction.clone();
    }
    Ok(())
}

fn resolve_needs(statements: &[Statement]) -> Result<Vec<Vec<usize>>, Fault> {
    let places: HashMap<_, _> = statements.iter().map(|statement| &statement.id).zip(0..).collect();
    let resolve = |statement: &Statement| {
        let place = |id: &String| {
            places.get(id).copied().ok_or_else(|| Fault {
                id: statement.id.clone(),
                message: format!("no statement is named `{id}`"),
            })
        };
        statement.needs.iter().map(place).collect()
    };
    statements.iter().map(resolve).collect()
}

/// Kahn's topological sort. The error is the place of a statement that rests on a cycle.
fn depths(needs: &[Vec<usize>], users: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let mut depths = vec![0; needs.len()];
    // A statement is ready once the depths of all that it needs are final.
    let mut waiting: Vec<_> = needs.iter().map(Vec::len).collect();
    let mut ready: Vec<_> = (0..needs.len()).filter(|&place| waiting[place] == 0).collect();
    while let Some(place) = ready.pop() {
        for &user in &users[place] {
            depths[user] = depths[user].max(depths[place] + 1);
            waiting[user] -= 1;
            if waiting[user] == 0 {
                ready.push(user);
            }
        }
    }
    match waiting.iter().position(|&count| count > 0) {
        Some(place) => Err(place),
        None => Ok(depths),
    }
}
