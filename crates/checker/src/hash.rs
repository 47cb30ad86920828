//! A quick hash for tables of small integers. It affects speed only, since tables compare keys.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A table whose keys are integers, or lists of them.
pub type IntegerMap<K, V> = HashMap<K, V, BuildHasherDefault<Multiplicative>>;

#[derive(Default)]
pub struct Multiplicative(u64);

impl Hasher for Multiplicative {
    fn write_u64(&mut self, word: u64) {
        /// 2⁶⁴ divided by the golden ratio, which spreads consecutive keys evenly.
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0 = (self.0 ^ word).wrapping_mul(MULTIPLIER).rotate_left(26);
    }

    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
