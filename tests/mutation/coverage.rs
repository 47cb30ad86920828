//! Every rule is used by some fixture, so that the edits reach it. Where the format or the checker's
//! source lists the rules, they are taken from there, and a new rule fails until it has a fixture.

use std::collections::BTreeSet;

use orthant::certificate::Certificate;
use orthant::certificate::orthants::{Census, Evidence, Gate, Orthants};
use orthant::certificate::solver::Answer;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::fixtures;

type Names = BTreeSet<String>;

#[track_caller]
fn covers(used: &Names, rules: impl IntoIterator<Item: Into<String>>) {
    let rules: Names = rules.into_iter().map(Into::into).collect();
    assert!(rules.len() >= 2, "the list of rules was not found");
    let missing: Vec<_> = rules.difference(used).collect();
    assert!(missing.is_empty(), "no fixture uses {missing:?}");
}

/// The variants or the fields of `T`. Serde lists them when it refuses an unknown one.
fn names_in<T: DeserializeOwned>() -> Vec<String> {
    let refusal = serde_json::from_str::<T>(r#"{"?": 0}"#).err().unwrap().to_string();
    refusal.split('`').skip(3).step_by(2).map(String::from).collect()
}

/// Adds the variants that are chosen in `value`, and the fields that hold something.
fn collect_names(value: &Value, names: &mut Names) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_empty = field.is_null() || field.as_array().is_some_and(Vec::is_empty);
                if !is_empty && field != false {
                    names.insert(name.clone());
                }
                collect_names(field, names);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| collect_names(item, names)),
        Value::String(variant) => drop(names.insert(variant.clone())),
        _ => {}
    }
}

fn names_used(values: impl IntoIterator<Item: serde::Serialize>) -> Names {
    let mut names = Names::new();
    for value in values {
        collect_names(&serde_json::to_value(value).unwrap(), &mut names);
    }
    names
}

fn certificates() -> impl Iterator<Item = Certificate> {
    fixtures().into_iter().map(|(_, certificate)| certificate)
}

fn sums() -> impl Iterator<Item = Orthants> {
    certificates().filter_map(|certificate| match certificate {
        Certificate::Orthants(orthants) => Some(*orthants),
        _ => None,
    })
}

fn censuses() -> impl Iterator<Item = Census> {
    sums().filter_map(|orthants| orthants.census)
}

/// The first word of each row, in the tables of rules in one of the checker's files.
fn documented_rules(file: &str) -> Vec<String> {
    let source = std::fs::read_to_string(format!("crates/checker/src/orthants/{file}")).unwrap();
    let rows = source
        .lines()
        .filter_map(|line| line.strip_prefix("//! | `").or_else(|| line.strip_prefix("/// | `")));
    rows.map(|row| row.split([' ', '`']).next().unwrap().into()).collect()
}

#[test]
fn every_kind_and_every_form_of_evidence() {
    covers(&certificates().map(|it| it.kind().into()).collect(), names_in::<Certificate>());
    covers(&names_used(sums()), names_in::<Orthants>());
    covers(&names_used(sums()), names_in::<Answer>());
    covers(&names_used(censuses()), names_in::<Census>());
    covers(&names_used(censuses()), names_in::<Evidence>());
    covers(&names_used(censuses()), names_in::<Gate>());
    assert!(sums().any(|orthants| orthants.census.is_none() && orthants.witness.is_some()));
}

#[test]
fn every_rule_of_a_census_and_of_a_count() {
    let mut texts = Vec::new();
    for census in censuses() {
        match census.evidence {
            Evidence::Tree(tree) => texts.push(tree),
            Evidence::Sets(counts) => {
                texts.extend(counts.into_iter().flat_map(|count| [count.lemmas, count.steps]));
            }
            Evidence::Solver => {}
        }
    }
    let words = texts.iter().flat_map(|text| text.split_whitespace()).map(String::from).collect();
    covers(&words, documented_rules("census.rs"));
    covers(&words, documented_rules("count.rs"));
    // These end a learnt clause, and drop one.
    covers(&words, ["0", "d"]);
}

#[test]
fn both_verdicts_on_every_lemma() {
    let lemmas = sums().flat_map(|orthants| orthants.lemmas);
    let verdicts = lemmas.map(|lemma| format!("{} {}", lemma.id, lemma.holds)).collect();
    for id in ["A.3", "A.4", "A.6", "A.7"] {
        covers(&verdicts, [true, false].map(|holds| format!("{id} {holds}")));
    }
}

#[test]
fn every_rule_of_a_refutation() {
    let mut used = Names::new();
    for certificate in certificates() {
        let Certificate::Solver(solver) = certificate else { continue };
        let Answer::Lrat(proof) = solver.answer else { continue };
        for line in proof.lines() {
            let rule = match line.split_once(" 0 ") {
                _ if line.contains('d') => "deletion",
                Some((_, hints)) if hints.contains('-') => "RAT",
                _ => "RUP",
            };
            used.insert(rule.into());
        }
    }
    covers(&used, ["deletion", "RAT", "RUP"]);
}

#[test]
fn both_tails_of_an_integral() {
    let integrals = certificates().filter(|certificate| certificate.kind() == "integral");
    covers(&names_used(integrals), ["left_tail", "right_tail"]);
}
