//! Splits a stream into words and line ends, in constant memory.

use std::io::{self, Read};

use super::Error;
use orthant_numeric::budget::Budget;

/// A word is kept to this many bytes, and a comment to its start.
const LONGEST_WORD: usize = 40;
/// The text that is read between two looks at the clock.
const BUFFER_BYTES: usize = 1 << 14;
/// Numbers stop growing here, where ten times as much still fits 63 bits.
const LARGEST_NUMBER: i64 = 1 << 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A whole number, saturated far above every limit.
    Number(i64),
    /// Anything else; [`Scanner::word`] has its text.
    Word,
    LineEnd,
    End,
}

pub struct Scanner<'a, R> {
    source: R,
    budget: &'a Budget,
    buffer: Vec<u8>,
    position: usize,
    word: Vec<u8>,
    line: u64,
}

/// Spaces, tabs and page breaks, and the Ctrl-Z that ends DOS files.
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a)
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'a, R: Read> Scanner<'a, R> {
    pub fn new(source: R, budget: &'a Budget) -> Self {
        let buffer = Vec::with_capacity(BUFFER_BYTES);
        Self { source, budget, buffer, position: 0, word: Vec::new(), line: 1 }
    }

    /// The line of the next token, from one.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The text of the last number or word.
    pub fn word(&self) -> String {
        String::from_utf8_lossy(&self.word).into_owned()
    }

    #[inline]
    pub fn next(&mut self) -> Result<Token, Error> {
        loop {
            let Some(byte) = self.peek()? else { return Ok(Token::End) };
            if is_line_end(byte) {
                self.position += 1;
                self.position += usize::from(byte == b'\r' && self.peek()? == Some(b'\n'));
                self.line += 1;
                return Ok(Token::LineEnd);
            } else if !is_blank(byte) {
                return self.take_word();
            }
            self.position += 1;
        }
    }

    /// Passes over the rest of the line but not its end, and returns how it starts, in lower case.
    pub fn rest_of_line(&mut self) -> Result<String, Error> {
        let mut start = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| !is_line_end(byte)) {
            if start.len() < LONGEST_WORD {
                start.push(byte.to_ascii_lowercase());
            }
            self.position += 1;
        }
        Ok(String::from_utf8_lossy(&start).into_owned())
    }

    #[inline]
    fn take_word(&mut self) -> Result<Token, Error> {
        self.word.clear();
        while let Some(byte) = self.peek()?.filter(|&b| !is_blank(b) && !is_line_end(b)) {
            if self.word.len() == LONGEST_WORD {
                return Ok(Token::Word);
            }
            self.word.push(byte);
            self.position += 1;
        }
        let (sign, digits) = match &self.word[..] {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Ok(Token::Word);
        }
        let size = digits
            .iter()
            .fold(0, |n, digit| (10 * n + i64::from(digit - b'0')).min(LARGEST_NUMBER));
        Ok(if size == 0 && sign < 0 { Token::Word } else { Token::Number(sign * size) })
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, Error> {
        match self.buffer.get(self.position) {
            Some(&byte) => Ok(Some(byte)),
            None => self.refill(),
        }
    }

    #[cold]
    fn refill(&mut self) -> Result<Option<u8>, Error> {
        let room = self.buffer.capacity();
        // A file that fits the buffer is read whatever the time, so that its errors are reported.
        if self.buffer.len() == room {
            self.budget.check_time()?;
        }
        self.buffer.clear();
        self.position = 0;
        io::Read::take(&mut self.source, room as u64).read_to_end(&mut self.buffer)?;
        Ok(self.buffer.first().copied())
    }
}
