//! Any text is replayed or refused, with no panic, and the replay stops when it is told to.
//! What an accepted certificate says about a small formula is compared with a truth table.

#![no_main]

use std::time::{Duration, Instant};

use libfuzzer_sys::fuzz_target;
use orthant_checker::certificate::solver::Answer;
use orthant_checker::certificate::{Certificate, Formula};
use orthant_checker::{Interrupt, verify_until};

/// Enough for the seeds. A replay that goes on for long after this shows up as a timeout.
const PATIENCE: Duration = Duration::from_millis(200);
/// The most variables for which a truth table is quick.
const TABLE_VARIABLES: u32 = 12;

fuzz_target!(|text: &str| {
    let Ok(certificate) = Certificate::from_json(text) else { return };
    assert_eq!(Certificate::from_json(&certificate.to_json()).unwrap(), certificate);
    let start = Instant::now();
    let is_late = || start.elapsed() > PATIENCE;
    match verify_until(&certificate, &Interrupt::when(&is_late)) {
        Ok(Ok(established)) => {
            assert!(!established.to_string().contains(char::is_control));
            compare_with_truth_table(&certificate);
        }
        Ok(Err(invalid)) => assert!(!invalid.to_string().is_empty()),
        Err(_) => assert!(is_late()),
    }
});

fn compare_with_truth_table(certificate: &Certificate) {
    let (formula, answer, stated_models) = match certificate {
        Certificate::Solver(it) => (&it.formula, Some(&it.answer), None),
        Certificate::Orthants(it) => (&it.formula, it.solver.as_ref(), it.models.as_ref()),
        _ => return,
    };
    if formula.variables > TABLE_VARIABLES {
        return;
    }
    let models = count_models(formula);
    if let Some(answer) = answer {
        assert_eq!(matches!(answer, Answer::Model(_)), models > 0);
    }
    if let Some(stated) = stated_models.and_then(|text| text.parse::<usize>().ok()) {
        assert_eq!(stated, models);
    }
}

fn count_models(formula: &Formula) -> usize {
    let is_model = |row: &u32| {
        let is_true = |literal: &i32| (row >> (literal.abs() - 1) & 1 == 1) == (*literal > 0);
        formula.clauses.iter().all(|clause| clause.iter().any(is_true))
    };
    (0..1 << formula.variables).filter(is_model).count()
}
