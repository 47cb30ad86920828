//! Standard output and standard error.
//!
//! A reader that goes away, as `head` does, changes nothing but what is seen: the command goes on,
//! finishes its files, and ends with the exit code of all its results.
#![allow(clippy::disallowed_methods)]

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use orthant_io::output;

/// The notes and warnings that no result has taken yet.
static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Writes `text` to standard output.
pub fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Lets `fill` write to standard output. It is stopped, without an error, if the reader goes away,
/// so it must decide nothing.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match output::buffered(io::stdout(), fill) {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        other => other,
    }
}

fn say(kind: &str, message: impl Display) {
    let line = format!("{kind}: {}\n", plain_lines(&message.to_string()));
    // There is nowhere to report that standard error has failed.
    let _ = io::stderr().write_all(line.as_bytes());
}

fn notes() -> MutexGuard<'static, Vec<String>> {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells the user something. It is also in the JSON of the next result, so give it before that.
pub fn note(message: impl Display) {
    say("note", &message);
    notes().push(message.to_string());
}

/// A [`note`] on something that is probably a mistake.
pub fn warning(message: impl Display) {
    say("warning", &message);
    notes().push(message.to_string());
}

/// The notes and warnings since the last call.
pub fn take_notes() -> Vec<String> {
    std::mem::take(&mut notes())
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
