//! No edit of a certificate gets a false statement accepted, or makes the checker panic or take
//! memory out of proportion.
//!
//! Many edits leave a statement true, so each accepted one is put to an oracle that shares nothing
//! with the checker. `MUTATIONS=N` sets the number of edits of each fixture.

mod claim;
mod coverage;
mod mutate;
mod oracle;

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use orthant::certificate::Certificate;
use orthant::checker;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;
use rayon::prelude::*;
use serde_json::Value;

const MAX_BYTES: usize = 256 << 20;

/// Refuses to go past `MAX_BYTES`, which ends the test.
struct Capped(AtomicUsize);

// SAFETY: every block comes from `System` and returns to it, with the same layout.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if self.0.fetch_add(layout.size(), Relaxed).saturating_add(layout.size()) > MAX_BYTES {
            return std::ptr::null_mut();
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped(AtomicUsize::new(0));

fn fixtures() -> Vec<(String, Certificate)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/certificates");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let certificate = Certificate::from_json(&fs::read_to_string(path).unwrap()).unwrap();
        (path.display().to_string(), certificate)
    };
    paths.iter().map(read).collect()
}

#[test]
fn every_fixture_verifies_and_is_true() {
    for (name, certificate) in fixtures() {
        let statement = checker::verify(&certificate).expect(&name);
        assert_eq!(oracle::is_true(&certificate, &statement.to_string()), Some(true), "{name}");
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for (name, certificate) in fixtures() {
        let text = certificate.to_json();
        for end in (0..text.trim_end().len()).rev().step_by(1 + text.len() / 200) {
            assert!(
                Certificate::from_json(&text[..text.floor_char_boundary(end)]).is_err(),
                "{name}"
            );
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Malformed,
    Unchanged,
    Rejected,
    StillTrue,
    BeyondTheOracle,
}

fn fate(original: &Certificate, donors: &[Value], seed: u64) -> Fate {
    let mut dice = Dice::seed_from_u64(seed);
    let mut content = serde_json::to_value(original).unwrap();
    for _ in 0..dice.random_range(1..=2) {
        mutate::mutate(&mut content, donors.choose(&mut dice).unwrap(), &mut dice);
    }
    let Ok(mutant) = serde_json::from_str::<Certificate>(&content.to_string()) else {
        return Fate::Malformed;
    };
    if mutant == *original {
        return Fate::Unchanged;
    }
    let verdict = std::panic::catch_unwind(|| checker::verify(&mutant));
    let Ok(statement) = verdict.unwrap_or_else(|_| panic!("on {}", mutant.to_json())) else {
        return Fate::Rejected;
    };
    match oracle::is_true(&mutant, &statement.to_string()) {
        Some(true) => Fate::StillTrue,
        Some(false) => panic!("accepted, and false: {statement}\n{}", mutant.to_json()),
        None => Fate::BeyondTheOracle,
    }
}

#[test]
fn no_edit_gets_a_false_statement_accepted() {
    let count = std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let fixtures = fixtures();
    let mut fates = BTreeMap::<_, BTreeMap<Fate, u64>>::new();
    for (_, original) in &fixtures {
        let kin = fixtures.iter().filter(|(_, other)| other.kind() == original.kind());
        let donors: Vec<_> = kin.map(|(_, other)| serde_json::to_value(other).unwrap()).collect();
        let own: Vec<_> =
            (0..count).into_par_iter().map(|seed| fate(original, &donors, seed)).collect();
        for fate in own {
            *fates.entry(original.kind()).or_default().entry(fate).or_default() += 1;
        }
    }
    for (kind, fates) in fates {
        println!("{kind}: {fates:?}");
        let of = |fate| fates.get(&fate).copied().unwrap_or(0);
        assert!(of(Fate::Rejected) > count / 5, "{kind}: the edits do not reach the checker");
        assert!(of(Fate::StillTrue) > 4 * of(Fate::BeyondTheOracle), "{kind}: the oracle is idle");
    }
}
