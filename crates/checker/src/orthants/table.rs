//! Counts the models of a few variables by trying every assignment, 64 at a time.

use super::form::{Lit, Var};

/// A table of this many variables takes a thousand words.
pub const MAX_VARIABLES: usize = 16;

/// Assignment number r gives the variable at place i the value of bit i of r. These are the values
/// at the first six places, for r from 0 to 63.
const COLUMNS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// How many assignments of `variables`, which ascend, satisfy each clause. Literals on other
/// variables count as false.
pub fn count<'a>(variables: &[Var], clauses: impl Iterator<Item = &'a [Lit]>) -> u32 {
    let rows = 1usize << variables.len();
    // Bit r % 64 of word r / 64 tells whether assignment r satisfies the clauses so far.
    let mut models = vec![u64::MAX >> 64usize.saturating_sub(rows); rows.div_ceil(64)];
    let mut satisfied = vec![0; models.len()];
    for clause in clauses {
        satisfied.fill(0);
        for &lit in clause {
            let Ok(place) = variables.binary_search(&lit.var()) else { continue };
            let negation = if lit == Lit::positive(lit.var()) { 0 } else { u64::MAX };
            for (word, rows) in satisfied.iter_mut().enumerate() {
                *rows |= column(place, word) ^ negation;
            }
        }
        models.iter_mut().zip(&satisfied).for_each(|(models, rows)| *models &= rows);
    }
    models.iter().map(|word| word.count_ones()).sum()
}

/// The assignments of one word in which the variable at `place` is true.
fn column(place: usize, word: usize) -> u64 {
    match COLUMNS.get(place) {
        Some(&column) => column,
        None if word >> (place - COLUMNS.len()) & 1 == 1 => u64::MAX,
        None => 0,
    }
}
