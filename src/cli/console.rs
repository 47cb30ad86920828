//! Standard output and standard error.
//!
//! A reader that goes away, as `head` does, changes nothing but what is seen: the command goes on,
//! finishes its files, and ends with the exit code of all its results.
#![allow(clippy::disallowed_methods)]

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::limits::Watchdog;
use orthant_io::output;

/// Holds the program to its limits. The time that a pager keeps the output waiting does not count.
pub static WATCHDOG: Watchdog = Watchdog::new();

/// The notes and warnings that no result has taken yet.
static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    /// The notes that [`hold_notes`] is keeping back on this thread.
    static HELD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// A stream whose reader may take its time.
struct Unhurried<W>(W);

impl<W: Write> Write for Unhurried<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _pause = WATCHDOG.pause();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let _pause = WATCHDOG.pause();
        self.0.flush()
    }
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Writes `text` to standard output.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = Unhurried(io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if is_closed(&error) => Ok(()),
        other => other,
    }
}

/// Lets `fill` write to standard output. It is stopped, without an error, if the reader goes away,
/// so it must decide nothing.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    match output::buffered(Unhurried(io::stdout()), fill) {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        other => other,
    }
}

fn say(kind: &str, message: impl Display) {
    let line = format!("{kind}: {}\n", plain_lines(&message.to_string()));
    // There is nowhere to report that standard error has failed.
    let _ = Unhurried(io::stderr()).write_all(line.as_bytes());
}

fn notes() -> MutexGuard<'static, Vec<String>> {
    NOTES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remark(kind: &str, message: String) {
    HELD.with_borrow_mut(|held| match held {
        Some(held) => held.push(message),
        None => {
            say(kind, &message);
            notes().push(message);
        }
    });
}

/// Tells the user something. It is also in the JSON of the next result, so give it before that.
pub fn note(message: impl Display) {
    remark("note", message.to_string());
}

/// A [`note`] on something that is probably a mistake.
pub fn warning(message: impl Display) {
    remark("warning", message.to_string());
}

/// The notes and warnings since the last call.
pub fn take_notes() -> Vec<String> {
    std::mem::take(&mut notes())
}

/// Does `work`, and returns the notes that it gives on this thread instead of showing them.
pub fn hold_notes<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    HELD.set(Some(Vec::new()));
    let value = work();
    (value, HELD.take().unwrap_or_default())
}

/// Shows a note that belongs to a result already.
pub fn show_note(message: &str) {
    say("note", message);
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
