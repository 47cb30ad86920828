//! Results as CSV: one row each, with nested fields spread over columns.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

/// Writes a header and the rows. An enclosure `log_z` becomes `log_z_lo` and `log_z_hi`, and a
/// claim's fields become `A.4_verdict` and so on.
pub fn write(results: impl Iterator<Item: Serialize>, sink: &mut dyn Write) -> io::Result<()> {
    let mut sheet = Sheet::default();
    for result in results {
        sheet.rows.push(Vec::new());
        let result = serde_json::to_value(result)?;
        result.as_object().into_iter().flatten().for_each(|(name, value)| sheet.put(name, value));
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(sheet.names.iter().map(|name| as_text(name)))?;
    for row in &mut sheet.rows {
        row.resize(sheet.names.len(), String::new());
        writer.write_record(row)?;
    }
    sink.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

#[derive(Default)]
struct Sheet {
    names: Vec<String>,
    columns: HashMap<String, usize>,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    fn put(&mut self, name: &str, value: &Value) {
        match value {
            Value::Object(fields) => {
                let fields = fields.iter().filter(|(field, _)| *field != "id");
                fields.for_each(|(field, value)| self.put(&format!("{name}_{field}"), value));
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                for (place, item) in (1..).zip(items) {
                    let id =
                        item["id"].as_str().map_or_else(|| format!("{name}_{place}"), String::from);
                    self.put(&id, item);
                }
            }
            other => self.set(name, as_text(&spell(other))),
        }
    }

    fn set(&mut self, name: &str, cell: String) {
        let column = *self.columns.entry(name.into()).or_insert(self.names.len());
        if column == self.names.len() {
            self.names.push(name.into());
        }
        let row = self.rows.last_mut().expect("a row was started");
        row.resize(row.len().max(column + 1), String::new());
        row[column] = cell;
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn as_text(cell: &str) -> String {
    let is_formula =
        cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula && cell.parse::<f64>().is_err() { format!("'{cell}") } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn fields_spread_over_columns_and_names_stay_text() {
        let results = [
            json!({"file": "=1+1", "z": {"lo": "-2.5", "hi": "-1e-9"}, "claims": [{"id": "A.2", "verdict": "holds"}]}),
            json!({"file": "a,\"b\"", "error": "-x"}),
        ];
        let mut text = Vec::new();
        super::write(results.iter(), &mut text).unwrap();
        let expected =
            "file,z_lo,z_hi,A.2_verdict,error\n'=1+1,-2.5,-1e-9,holds,\n\"a,\"\"b\"\"\",,,,'-x\n";
        assert_eq!(String::from_utf8(text).unwrap(), expected);
    }
}
