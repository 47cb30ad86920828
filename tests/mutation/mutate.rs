//! Random edits of a certificate's JSON. They know nothing of any kind, so a new kind is covered too.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Dice;
use serde_json::{Value, json};

const EXTREME_INTEGERS: [i64; 6] =
    [0, -1, i32::MIN as i64, i32::MAX as i64, u32::MAX as i64, i64::MAX];
const EXTREME_NUMBERS: [&str; 8] = [
    "0",
    "-1",
    "1/0",
    "",
    "1e999999999",
    "1e-999999999",
    "1p9223372036854775807",
    "-1p-99999999999",
];
const SYMBOLS: [(&str, &str); 8] = [
    ("<", ">"),
    (">", "<"),
    ("<=", "<"),
    (">=", ">"),
    ("+", "-"),
    ("-", "+"),
    ("int ", "real "),
    ("*", "/"),
];

/// The JSON pointer of every node, grouped by the keys on the way to it, so that a lone bound is
/// chosen as often as all of a formula's literals together.
fn places(value: &Value) -> Vec<(String, Vec<String>)> {
    let mut groups = std::collections::BTreeMap::<String, Vec<String>>::new();
    let mut open = vec![(value, String::new(), String::new())];
    while let Some((value, shape, pointer)) = open.pop() {
        match value {
            Value::Array(items) => open.extend(
                items
                    .iter()
                    .zip(0..)
                    .map(|(item, i)| (item, format!("{shape}/"), format!("{pointer}/{i}"))),
            ),
            Value::Object(fields) => open.extend(
                fields.iter().map(|(key, item)| (item, key.clone(), format!("{pointer}/{key}"))),
            ),
            _ => {}
        }
        groups.entry(shape).or_default().push(pointer);
    }
    groups.into_iter().collect()
}

/// Edits one node of `file`, perhaps with a part of `donor`.
pub fn mutate(file: &mut Value, donor: &Value, dice: &mut Dice) {
    let own = places(file);
    let (shape, pointers) = own.choose(dice).unwrap();
    let graft = places(donor).into_iter().find(|(other, _)| other == shape);
    let graft = graft.and_then(|(_, pointers)| donor.pointer(pointers.choose(dice)?));
    let Some(node) = file.pointer_mut(pointers.choose(dice).unwrap()) else { return };
    match (node, graft.filter(|_| dice.random_ratio(1, 5))) {
        (node, Some(graft)) => *node = graft.clone(),
        (node @ Value::Null, _) => *node = json!(0),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Number(number), _) => *number = integer(number.as_i64().unwrap_or(0), dice).into(),
        (Value::String(text), _) => *text = string(text, dice),
        (Value::Array(items), _) if items.is_empty() => items.push(json!(1)),
        (Value::Array(items), _) => {
            let [i, j] = [0; 2].map(|_| dice.random_range(0..items.len()));
            match dice.random_range(0..5) {
                0 | 1 => drop(items.remove(i)),
                2 => items.insert(j, items[i].clone()),
                3 => items.swap(i, j),
                _ => items.truncate(i),
            }
        }
        (Value::Object(fields), _) if fields.is_empty() => {}
        (Value::Object(fields), _) => {
            let keys: Vec<_> = fields.keys().cloned().collect();
            let [a, b] = [0; 2].map(|_| keys.choose(dice).unwrap());
            match dice.random_range(0..4) {
                0 => drop(fields.remove(a)),
                // Copying `hi` to `lo` narrows a bound to nothing.
                1 | 2 => fields[a] = fields[b].clone(),
                _ => {
                    let (first, second) = (fields[a].clone(), fields[b].clone());
                    (fields[a], fields[b]) = (second, first);
                }
            }
        }
    }
}

fn integer(value: i64, dice: &mut Dice) -> i64 {
    match dice.random_range(0..7) {
        0 | 1 => value.wrapping_neg(),
        2 | 3 => value.wrapping_add(1),
        4 | 5 => value.wrapping_sub(1),
        _ => *EXTREME_INTEGERS.choose(dice).unwrap(),
    }
}

fn string(text: &str, dice: &mut Dice) -> String {
    let mut words: Vec<_> = text.split(' ').map(String::from).collect();
    let word = dice.random_range(0..words.len());
    let digits: Vec<_> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let matches = |&(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new));
    let symbols: Vec<_> = SYMBOLS.iter().flat_map(matches).collect();
    match (dice.random_range(0..9), digits.choose(dice), symbols.choose(dice)) {
        (0..4, Some(&at), _) => {
            return format!("{}{}{}", &text[..at], dice.random_range(0..10), &text[at + 1..]);
        }
        (3..6, _, Some(&(at, old, new))) => {
            return format!("{}{new}{}", &text[..at], &text[at + old.len()..]);
        }
        (6, ..) => words[word] = EXTREME_NUMBERS.choose(dice).unwrap().to_string(),
        (7, ..) => drop(words.remove(word)),
        _ => words[word] = format!("-{}", words[word]).replace("--", ""),
    }
    words.join(" ")
}
