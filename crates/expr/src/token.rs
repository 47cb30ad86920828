//! Cuts a text into words, numbers and symbols.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// In its usual spelling.
    pub text: &'a str,
    pub place: Range<usize>,
}

/// Symbols of two characters, and those that come with text copied from a paper or a program.
const SPELLINGS: [(&str, &str); 11] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("**", "^"),
    ("≤", "<="),
    ("≥", ">="),
    ("−", "-"),
    ("×", "*"),
    ("·", "*"),
    ("∈", "in"),
];

/// The first token of `text[within]`, past spaces and comments.
pub(super) fn first(text: &str, within: Range<usize>) -> Token<'_> {
    let mut rest = text[within.clone()].trim_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n').trim_start();
    }
    let start = within.end - rest.len();
    let token = |kind, text, length| Token { kind, text, place: start..start + length };
    let Some(head) = rest.chars().next() else {
        return Token { kind: Kind::End, text: "", place: within.start..within.start };
    };
    if let Some((typed, usual)) = SPELLINGS.iter().find(|(typed, _)| rest.starts_with(typed)) {
        return token(Kind::Symbol, usual, typed.len());
    }
    let (kind, length) = if head.is_ascii_digit() || head == '.' {
        (Kind::Number, number_length(rest))
    } else if head.is_alphabetic() || head == '_' {
        (Kind::Word, span(rest, |c| c.is_alphabetic() || c.is_ascii_digit() || c == '_'))
    } else {
        (Kind::Symbol, head.len_utf8())
    };
    let spelled = &rest[..length];
    token(kind, if spelled == "π" { "pi" } else { spelled }, length)
}

/// The length of the longest prefix whose characters are all `wanted`.
pub(super) fn span(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(wanted).len()
}

fn number_length(text: &str) -> usize {
    let mantissa = span(text, |c| c.is_ascii_digit() || c == '.');
    let Some(signed) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let exponent = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    match span(exponent, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - exponent.len() + digits,
    }
}
