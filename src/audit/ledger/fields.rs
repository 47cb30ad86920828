//! The `@` fields of an entry.

use orthant_expr::Entry;

/// The fields that an entry may have more than once.
const REPEATABLE: [&str; 2] = ["relies", "caveat"];

/// Refuses a misspelt, empty or repeated field, which would silently change what is checked.
pub fn allow_only(entry: &Entry, allowed: &[&str]) -> Result<(), String> {
    for (place, (key, text)) in entry.fields.iter().enumerate() {
        if !allowed.contains(&key.as_str()) {
            return Err(format!("@{key} is not one of this entry's fields: {}", list(allowed)));
        }
        if text.is_empty() {
            return Err(format!("@{key} is empty"));
        }
        let is_repeated = entry.fields[..place].iter().any(|(earlier, _)| earlier == key);
        if is_repeated && !REPEATABLE.contains(&key.as_str()) {
            return Err(format!("@{key} is given twice"));
        }
    }
    Ok(())
}

/// The prose of a field.
pub fn text(entry: &Entry, key: &str) -> Option<String> {
    entry.field(key).map(String::from)
}

/// The prose of each field with this key.
pub fn texts(entry: &Entry, key: &str) -> Vec<String> {
    entry.fields.iter().filter(|(own, _)| own == key).map(|(_, text)| text.clone()).collect()
}

/// A field that is not prose may end in a comment.
pub fn without_comment(field: &str) -> &str {
    field.split_once('#').map_or(field, |(content, _)| content)
}

/// The words of a field, which commas or spaces separate.
pub fn words<'a>(entry: &'a Entry, key: &str) -> Vec<&'a str> {
    let content = without_comment(entry.field(key).unwrap_or_default());
    content.split([',', ' ']).filter(|word| !word.is_empty()).collect()
}

/// The only word of a field, if the entry has that field.
pub fn word<'a>(entry: &'a Entry, key: &str) -> Result<Option<&'a str>, String> {
    match words(entry, key)[..] {
        [] => Ok(None),
        [word] => Ok(Some(word)),
        _ => Err(format!("@{key} takes one word")),
    }
}

/// The choices, for an error message.
pub fn list(choices: &[impl ToString]) -> String {
    choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
