//! The quick way through rows that have no faults, comments or escapes. It gives up on any other.

use super::cell::{Cell, DecimalMark, swap_marks};
use super::dialect::Dialect;
use super::layout::Role;

/// Appends the `width` chosen values of each row to `values`. It leaves `text` as it was if it
/// gives up.
pub(super) fn parse<T: Cell>(
    text: &mut [u8],
    dialect: Dialect,
    roles: &[Role],
    width: usize,
    values: &mut Vec<T>,
) -> Option<()> {
    let swap = |text: &mut [u8]| match dialect.decimal {
        DecimalMark::Point => {}
        DecimalMark::Comma => text.iter_mut().for_each(|byte| *byte = swap_marks(*byte)),
    };
    if (dialect.decimal, dialect.separator) == (DecimalMark::Comma, b',') {
        return None;
    }
    swap(text);
    parse_with_points(text, dialect, roles, width, values).or_else(|| {
        swap(text);
        None
    })
}

fn parse_with_points<T: Cell>(
    mut text: &[u8],
    Dialect { separator, decimal, .. }: Dialect,
    roles: &[Role],
    width: usize,
    values: &mut Vec<T>,
) -> Option<()> {
    let mut row = vec![T::default(); width];
    loop {
        while let [b'\n' | b'\r', rest @ ..] = text {
            text = rest;
        }
        if text.is_empty() {
            return Some(());
        }
        for (position, role) in (1..).zip(roles) {
            let is_quoted = text.first() == Some(&b'"');
            text = if is_quoted { &text[1..] } else { skip_spaces(text) };
            let length;
            match *role {
                Role::Take(slot) => {
                    (row[slot], length) = T::parse_prefix(text)?;
                    if decimal == DecimalMark::Comma && text[length - 1] == b'.' {
                        return None;
                    }
                }
                Role::Ignore => length = label_length(text, is_quoted, separator)?,
                Role::Vacant => length = 0,
            }
            text = if is_quoted { text[length..].strip_prefix(b"\"")? } else { &text[length..] };
            let is_last = position == roles.len();
            if is_last || separator != b' ' {
                text = skip_spaces(text);
            }
            text = match (text, is_last) {
                ([next, rest @ ..], false) if *next == separator => rest,
                ([] | [b'\n' | b'\r', ..], true) => text,
                _ => return None,
            };
        }
        values.extend_from_slice(&row);
    }
}

#[inline]
fn skip_spaces(mut text: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = text {
        text = rest;
    }
    text
}

/// The length of a cell that is not read, unless it may start a comment or not count as a cell.
#[inline]
fn label_length(text: &[u8], is_quoted: bool, separator: u8) -> Option<usize> {
    let length = match is_quoted {
        true => memchr::memchr(b'"', text)?,
        false => memchr::memchr3(separator, b'\n', b'\r', text).unwrap_or(text.len()),
    };
    match text[..length].trim_ascii_start() {
        [b'"' | b'#', ..] => None,
        [] if separator == b' ' => None,
        _ => Some(length),
    }
}
