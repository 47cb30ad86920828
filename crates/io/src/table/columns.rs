//! A table's columns, and the choice among them.

use std::collections::BTreeMap;

use super::error::TableError;

/// A column that can be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its number from 1. An unnamed index column and empty columns are not counted.
    pub number: usize,
    /// Its name in the header.
    pub name: Option<String>,
    /// Its place in a row of the file, from 0.
    pub(super) position: usize,
}

impl Column {
    pub(super) fn unnamed(count: usize) -> Vec<Self> {
        (0..count).map(|position| Self { number: position + 1, name: None, position }).collect()
    }

    /// Its number, and its name if it has one.
    pub fn label(&self) -> String {
        match &self.name {
            Some(name) => format!("{} ({name:?})", self.number),
            None if self.number == 0 => "of row names".into(),
            None => self.number.to_string(),
        }
    }
}

/// The columns that `wanted` names, in its order, or all of them if it is empty.
pub(super) fn select(all: Vec<Column>, wanted: &[String]) -> Result<Vec<Column>, TableError> {
    if all.is_empty() {
        return Err(TableError::Empty);
    } else if wanted.is_empty() {
        return Ok(in_order_of_variables(&all).unwrap_or(all));
    }
    let mut chosen = Vec::new();
    for item in wanted {
        for column in find(&all, item.trim())? {
            if chosen.contains(column) {
                let label = column.label();
                return Err(TableError::Invalid(format!("column {label} is chosen twice")));
            }
            chosen.push(column.clone());
        }
    }
    Ok(chosen)
}

/// Columns that are named `x1` to `xn` become those variables, wherever they stand.
fn in_order_of_variables(all: &[Column]) -> Option<Vec<Column>> {
    let numbered = |column: &Column| {
        let number: usize = column.name.as_ref()?.strip_prefix(['x', 'X'])?.parse().ok()?;
        Some((number, column.clone()))
    };
    let sorted: BTreeMap<_, _> = all.iter().map(numbered).collect::<Option<_>>()?;
    sorted.keys().copied().eq(1..=all.len()).then(|| sorted.into_values().collect())
}

/// Takes `item` as a name, as a name in another letter case, and as a number or a range.
fn find<'a>(all: &'a [Column], item: &str) -> Result<&'a [Column], TableError> {
    for spell in [str::to_owned, str::to_lowercase] {
        let is_named = |column: &&Column| column.name.as_deref().map(spell) == Some(spell(item));
        match all.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [] => {}
            [column] => return Ok(std::slice::from_ref(column)),
            _ => {
                return Err(TableError::Ambiguous(format!(
                    "several columns are named {item:?}; give a number"
                )));
            }
        }
    }
    let (first, last) = item.split_once('-').unwrap_or((item, item));
    let range = || all.get(first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?);
    range().filter(|columns| !columns.is_empty()).ok_or_else(|| {
        let labels: Vec<_> = all.iter().take(20).map(Column::label).collect();
        let more = if all.len() > labels.len() { ", …" } else { "" };
        let labels = labels.join(", ");
        TableError::Invalid(format!("there is no column {item:?}; the columns are {labels}{more}"))
    })
}
