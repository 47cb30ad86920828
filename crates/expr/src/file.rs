//! Claim files: named claims, definitions, and fields for whoever reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::parse::{Definition, Parser};
use super::token::{self, Kind, span};
use super::{Claim, Expr, SyntaxError};

const VERSION: &str = "1";

/// The entries of a claim file, with every `let` expanded.
///
/// ```
/// let text = "let c = 51\nclaim threshold \"Enough\": c >= 4*sqrt(162)\n  @expect proved";
/// let file = orthant_expr::ClaimFile::parse(text)?;
/// assert_eq!(file.entries[0].field("expect"), Some("proved"));
/// # Ok::<(), orthant_expr::SyntaxError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimFile {
    /// In the order of the file.
    pub entries: Vec<Entry>,
    definitions: BTreeMap<String, Definition>,
}

/// `KIND ID ["title"] [: CLAIM]` with its `@` fields. A bare claim has the id `line-N`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub kind: String,
    pub id: String,
    pub title: Option<String>,
    pub claim: Option<Claim>,
    /// The ids under `@needs`, which may belong to another file.
    pub needs: Vec<String>,
    /// The other fields, in order, with their lines joined by single spaces.
    pub fields: Vec<(String, String)>,
    /// Where the entry starts, counted from 1.
    pub line: usize,
}

impl Entry {
    /// The text of the first field with this key.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(own, _)| own == key).map(|(_, text)| text.as_str())
    }
}

impl ClaimFile {
    /// Reads a claim file.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        Self::parse_with(text, &[])
    }

    /// Reads a claim file in which the names `constants` stay free, even where a `let` defines them.
    pub fn parse_with(text: &str, constants: &[&str]) -> Result<Self, SyntaxError> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let known = |name: &str| constants.contains(&name);
        let mut parser = Parser::new(text, &known);
        let (mut entries, mut ids) = (Vec::new(), BTreeSet::new());
        for block in blocks(text)? {
            let word = token::first(text, block.head.clone());
            let rest = word.place.end..block.head.end;
            let second = token::first(text, rest.clone());
            let fail = |place, message: String| Err(SyntaxError::new(text, place, message));
            if let ("version" | "let", Some(field)) = (word.text, block.fields.first()) {
                return fail(
                    field.start..field.start + 1,
                    format!("`{}` has no fields", word.text),
                );
            }
            match word.text {
                "version" if second.text == VERSION => {}
                "version" => {
                    return fail(second.place, format!("this release reads version {VERSION}"));
                }
                "let" if known(second.text) => {}
                "let" => {
                    parser.move_to(rest);
                    parser.definition()?;
                }
                _ => {
                    let entry = block.entry(text, &mut parser)?;
                    if !ids.insert(entry.id.clone()) {
                        return fail(second.place, format!("`{}` is already in use", entry.id));
                    }
                    entries.push(entry);
                }
            }
        }
        Ok(Self { entries, definitions: parser.definitions })
    }

    /// Reads an expression in the variables `names`, with the file's definitions.
    pub fn expression(&self, text: &str, names: &[&str]) -> Result<Expr, SyntaxError> {
        let known = |name: &str| names.contains(&name);
        let mut parser = Parser::new(text, &known);
        parser.definitions = self.definitions.clone();
        parser.expression()
    }
}

/// A line and the further indented lines below it.
struct Block {
    line: usize,
    indent: usize,
    head: Range<usize>,
    fields: Vec<Range<usize>>,
}

fn blocks(text: &str) -> Result<Vec<Block>, SyntaxError> {
    let (mut blocks, mut end) = (Vec::<Block>::new(), 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        end += line.len();
        let (indent, part) = (span(line, char::is_whitespace), end - content.len()..end);
        match (content.chars().next(), blocks.last_mut()) {
            (None | Some('#'), _) => {}
            (Some('@'), Some(block)) => block.fields.push(part),
            (Some('@'), None) => {
                let place = part.start..part.start + 1;
                return Err(SyntaxError::new(text, place, "a field needs an entry above it"));
            }
            (_, Some(block)) if indent > block.indent => {
                block.fields.last_mut().unwrap_or(&mut block.head).end = end;
            }
            _ => blocks.push(Block { line: number + 1, indent, head: part, fields: Vec::new() }),
        }
    }
    Ok(blocks)
}

impl Block {
    fn entry(&self, text: &str, parser: &mut Parser) -> Result<Entry, SyntaxError> {
        let (line, end) = (self.line, self.head.end);
        let mut entry = Entry { kind: "claim".into(), line, ..Entry::default() };
        let word = token::first(text, self.head.clone());
        let second = token::first(text, word.place.end..end);
        let named = word.kind == Kind::Word && matches!(second.kind, Kind::Word | Kind::Number);
        let mut claim = Some(self.head.clone());
        entry.id = format!("line-{line}");
        if word.text == "claim" || (named && word.text != "forall") {
            let fail = |place, message| Err(SyntaxError::new(text, place, message));
            if !named {
                return fail(second.place, "expected the claim's name");
            }
            let start = second.place.start;
            let id = &text[start..][..span(&text[start..end], is_id)];
            (entry.kind, entry.id) = (word.text.into(), id.into());
            let mut next = token::first(text, start + id.len()..end);
            if next.text == "\"" {
                let Some((title, _)) = text[next.place.end..end].split_once('"') else {
                    return fail(next.place, "this title has no closing `\"`");
                };
                entry.title = Some(words(title));
                next = token::first(text, next.place.end + title.len() + 1..end);
            }
            claim = (next.text == ":").then_some(next.place.end..end);
            if claim.is_none() && (next.kind != Kind::End || entry.kind == "claim") {
                return fail(next.place, "expected `:` and a claim");
            }
        }
        if let Some(part) = claim {
            parser.move_to(part);
            entry.claim = Some(parser.claim()?);
        }
        for field in &self.fields {
            let lines = text[field.clone()].lines().filter(|l| !l.trim_start().starts_with('#'));
            let field = words(&lines.collect::<Vec<_>>().join(" ")[1..]);
            match field.split_once(' ').unwrap_or((&field, "")) {
                ("needs", ids) => {
                    let ids = ids.split('#').take(1).flat_map(|ids| ids.split([',', ' ']));
                    entry.needs.extend(ids.filter(|id| !id.is_empty()).map(String::from));
                }
                (key, value) => entry.fields.push((key.into(), value.into())),
            }
        }
        Ok(entry)
    }
}

fn is_id(c: char) -> bool {
    c.is_alphanumeric() || "._-/".contains(c)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
