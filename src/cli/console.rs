//! Messages on standard error. A closed stream loses them quietly.

use std::fmt::Display;
use std::io::{self, Write};

fn say(kind: &str, message: impl Display) {
    let line = format!("{kind}: {}\n", plain_lines(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

pub fn note(message: impl Display) {
    say("note", message);
}

pub fn warning(message: impl Display) {
    say("warning", message);
}

pub fn error(message: impl Display) {
    say("error", message);
}

/// Spells out control characters, so that a file's name cannot drive the terminal.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// [`plain`], but keeping the line ends.
pub fn plain_lines(text: &str) -> String {
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n")
}
