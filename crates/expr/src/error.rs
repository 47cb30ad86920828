//! Errors that point at their place.

use std::fmt;
use std::ops::Range;

/// The characters shown on each side of the place.
const CONTEXT: usize = 60;
/// How the advice on an unknown name starts.
pub(crate) const GIVE_A_DOMAIN: &str = "give it a domain";

/// What is wrong with a text, and where. It prints the line, with carets under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong, and what to write instead.
    pub message: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    excerpt: String,
    carets: String,
}

impl SyntaxError {
    pub(crate) fn new(text: &str, place: Range<usize>, message: impl Into<String>) -> Self {
        let (before, after) = text.split_at(place.start);
        let start = before.rsplit('\n').next().unwrap_or_default();
        let column = start.chars().count();
        let rest = after.lines().next().unwrap_or_default();
        let shown = start.chars().skip(column.saturating_sub(CONTEXT));
        let shown = shown.chain(rest.chars().take(CONTEXT));
        let width = text[place].chars().count().clamp(1, CONTEXT);
        Self {
            message: message.into(),
            line: before.matches('\n').count() + 1,
            column: column + 1,
            excerpt: shown.map(|c| if c.is_control() { ' ' } else { c }).collect(),
            carets: " ".repeat(column.min(CONTEXT)) + &"^".repeat(width),
        }
    }

    /// For a text that cannot declare variables: says which there are, in place of advice to declare one.
    pub(crate) fn naming(mut self, variables: &str) -> Self {
        if let Some((fault, _)) = self.message.split_once(GIVE_A_DOMAIN) {
            self.message = format!("{fault}{variables}");
        }
        self
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, excerpt, carets } = self;
        write!(f, "line {line}, column {column}: {message}\n  {excerpt}\n  {carets}")
    }
}

impl std::error::Error for SyntaxError {}

/// The errors of a claim file, in order: the first of each entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxErrors(pub Vec<SyntaxError>);

impl SyntaxErrors {
    /// After so many, the text is hardly a claim file, and reading stops.
    pub(crate) const MOST: usize = 100;
}

impl fmt::Display for SyntaxErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            1 => {}
            Self::MOST => writeln!(f, "the first {} errors", Self::MOST)?,
            count => writeln!(f, "{count} errors")?,
        }
        f.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for SyntaxErrors {}
