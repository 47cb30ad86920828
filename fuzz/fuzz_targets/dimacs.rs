//! Any bytes are read as a formula or refused, and a formula that is read survives being written.

#![no_main]

use std::fmt::Write;

use libfuzzer_sys::fuzz_target;
use orthant_cnf::dimacs::{self, Header};
use orthant_cnf::{Cnf, Formula};
use orthant_numeric::budget::Budget;

/// Far below the fuzzer's own limit, so that an allocation which ignores the budget is reported.
const MEMORY_BYTES: usize = 1 << 20;

fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::unlimited().with_memory(MEMORY_BYTES);
    let strict = dimacs::read(bytes, Header::Trust, &budget);
    let lenient = dimacs::read(bytes, Header::Ignore, &budget);
    if let Ok(strict) = strict {
        let lenient = lenient.as_ref().expect("a right header does no harm when it is ignored");
        assert_eq!(strict.cnf, lenient.cnf);
    }
    if let Ok(parsed) = lenient {
        assert_eq!(written(&parsed.cnf).parse::<Cnf>().unwrap(), parsed.cnf);
        let narrow = Formula::from(&parsed.cnf);
        assert!(narrow.to_dimacs().iter().all(|clause| clause.len() <= 3));
    }
});

fn written(cnf: &Cnf) -> String {
    let mut text = format!("p cnf {} {}\n", cnf.variables(), cnf.len());
    for clause in cnf.to_dimacs() {
        for literal in clause {
            write!(text, "{literal} ").unwrap();
        }
        text += "0\n";
    }
    text
}
