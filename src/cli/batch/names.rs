//! Names for the certificates and proofs of a batch.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::cli::certificates::{MAX_STEM, safe_stem};
use crate::cli::formulas::stem_of;

/// A different stem for each path: its own where it is the first to have it, and otherwise that
/// with `-2`, `-3` and so on. The list alone decides, so threads and shards cannot matter.
pub fn distinct_stems(paths: &[PathBuf]) -> Vec<String> {
    /// Room for the number at the end of a long stem.
    const SUFFIX_ROOM: usize = 12;
    let own: Vec<String> = paths.iter().map(|path| safe_stem(&stem_of(path))).collect();
    // Some file systems ignore case.
    let mut taken: HashSet<String> = own.iter().map(|stem| stem.to_lowercase()).collect();
    let mut seen = HashSet::new();
    let mut last_numbers = HashMap::new();
    let distinct = |stem: String| {
        if seen.insert(stem.to_lowercase()) {
            return stem;
        }
        let start = &stem[..stem.len().min(MAX_STEM - SUFFIX_ROOM)];
        let number = last_numbers.entry(start.to_lowercase()).or_insert(1);
        loop {
            *number += 1;
            let numbered = format!("{start}-{number}");
            if taken.insert(numbered.to_lowercase()) {
                return numbered;
            }
        }
    };
    own.into_iter().map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_differ_and_keep_the_names_that_are_free() {
        let paths = ["a/f.cnf", "b/f.cnf.gz", "f-2.cnf", "F.cnf", "é.cnf", "ü.cnf", "-"];
        let stems = distinct_stems(&paths.map(PathBuf::from));
        assert_eq!(stems, ["f", "f-3", "f-2", "F-4", "_", "_-2", "stdin"]);

        let long = vec![PathBuf::from("x".repeat(200)); 1000];
        let stems: HashSet<_> = distinct_stems(&long).iter().map(|stem| safe_stem(stem)).collect();
        assert_eq!(stems.len(), long.len());
    }
}
