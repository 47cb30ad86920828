//! Reads the words of a tree or a count.

use std::iter::Peekable;
use std::str::{FromStr, SplitAsciiWhitespace};

use super::Fault;
use crate::invalid::require;

/// The words of a proof, counted so that a rejection can name its place.
pub struct Words<'a> {
    words: Peekable<SplitAsciiWhitespace<'a>>,
    read: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { words: text.split_ascii_whitespace().peekable(), read: 0 }
    }

    /// The place of the last word that was read.
    pub fn place(&self) -> String {
        format!("word {}", self.read)
    }

    pub fn is_empty(&mut self) -> bool {
        self.words.peek().is_none()
    }

    pub fn word(&mut self) -> Result<&'a str, Fault> {
        self.read += 1;
        self.words.next().ok_or(Fault::EndsTooSoon)
    }

    /// Reads `word` if it comes next, and tells whether it did.
    pub fn skip(&mut self, word: &str) -> bool {
        self.words.peek() == Some(&word) && self.word().is_ok()
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T, Fault> {
        let word = self.word()?;
        word.parse().map_err(|_| Fault::NotANumber(word.into()))
    }

    pub fn finish(&mut self) -> Result<(), Fault> {
        require(self.is_empty(), Fault::GoesOn)
    }
}
