//! Claim files: named claims, definitions, assumptions, and fields for whoever reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::claim::Claim;
use crate::error::{SyntaxError, SyntaxErrors};
use crate::parse::{Definition, Parser};
use crate::syntax::Expr;
use crate::token::{self, Kind, span};

const VERSION: &str = "1";

/// The entries of a claim file, with every `let` expanded and every `assume` put in.
///
/// ```
/// let text = "let c = 51\nclaim threshold \"Enough\": c >= 4*sqrt(162)\n  @expect proved";
/// let file = orthant_expr::ClaimFile::parse(text)?;
/// assert_eq!(file.entries[0].field("expect"), Some("proved"));
/// # Ok::<(), orthant_expr::SyntaxErrors>(())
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
    /// The claim as it was typed, or nothing.
    pub source: String,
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
    pub fn parse(text: &str) -> Result<Self, SyntaxErrors> {
        Self::parse_with(text, &[])
    }

    /// Reads a claim file in which the names `constants` stay free, even where a `let` defines them.
    pub fn parse_with(text: &str, constants: &[&str]) -> Result<Self, SyntaxErrors> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        let known = |name: &str| constants.contains(&name);
        let mut parser = Parser::new(text, &known);
        parser.is_file = true;
        let mut reader =
            Reader { text, constants, parser, entries: Vec::new(), ids: BTreeSet::new() };
        let blocks = blocks(text);
        let errors = blocks.iter().filter_map(|block| reader.read(block).err());
        let errors: Vec<_> = errors.take(SyntaxErrors::MOST).collect();
        if !errors.is_empty() {
            return Err(SyntaxErrors(errors));
        }
        Ok(Self { entries: reader.entries, definitions: reader.parser.definitions })
    }

    /// Reads an expression in the variables `names`, with the file's definitions.
    pub fn expression(&self, text: &str, names: &[&str]) -> Result<Expr, SyntaxError> {
        let known = |name: &str| names.contains(&name);
        let mut parser = Parser::new(text, &known);
        parser.definitions = self.definitions.clone();
        parser.expression(0..text.len())
    }
}

/// A line and the further indented lines below it.
struct Block {
    line: usize,
    indent: usize,
    head: Range<usize>,
    fields: Vec<Range<usize>>,
}

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    let mut end = 0;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        end += line.len();
        let indent = span(line, char::is_whitespace);
        let part = end - content.len()..end;
        match (content.chars().next(), blocks.last_mut()) {
            (None | Some('#'), _) => {}
            (Some('@'), Some(block)) => block.fields.push(part),
            (_, Some(block)) if indent > block.indent => {
                block.fields.last_mut().unwrap_or(&mut block.head).end = end;
            }
            _ => blocks.push(Block { line: number + 1, indent, head: part, fields: Vec::new() }),
        }
    }
    blocks
}

/// `KIND ID ["title"] [:]`.
struct Header {
    id: Range<usize>,
    title: Option<String>,
    /// What follows the colon, if there is one.
    claim: Option<Range<usize>>,
}

/// Why a line does not start with a [`Header`]. Most such lines are bare claims, and no error.
type HeaderError = (Range<usize>, &'static str);

struct Reader<'a> {
    text: &'a str,
    constants: &'a [&'a str],
    parser: Parser<'a>,
    entries: Vec<Entry>,
    ids: BTreeSet<String>,
}

impl Reader<'_> {
    fn fail<T>(&self, place: Range<usize>, message: impl Into<String>) -> Result<T, SyntaxError> {
        Err(SyntaxError::new(self.text, place, message))
    }

    fn read(&mut self, block: &Block) -> Result<(), SyntaxError> {
        let word = token::first(self.text, block.head.clone());
        let rest = word.place.end..block.head.end;
        let second = token::first(self.text, rest.clone());
        let header = self.header(rest.clone());
        let assumes = word.text == "assume"
            && header.is_err()
            && !self.parser.definitions.contains_key("assume");
        if let Some(field) = block.fields.first()
            && (assumes || word.text == "version" || word.text == "let")
        {
            return self
                .fail(field.start..field.start + 1, format!("`{}` has no fields", word.text));
        }
        let mut entry = match &*word.text {
            "@" => return self.fail(word.place, "a field needs an entry above it"),
            "version" if second.text == VERSION => return Ok(()),
            "version" => {
                return self.fail(second.place, format!("this release reads version {VERSION}"));
            }
            "let" if self.constants.contains(&&*second.text) => return Ok(()),
            "let" => return self.parser.definition(rest),
            _ if assumes => return self.parser.assumption(rest),
            "claim" => {
                self.named("claim", header.or_else(|(place, why)| self.fail(place, why))?)?
            }
            // `exists N: …` looks like an entry of the kind `exists`, and is one if it reads as one.
            kind @ ("exists" | "for") => match header.map(|header| self.named(kind, header)) {
                Ok(Ok(entry)) => entry,
                _ => self.bare(block)?,
            },
            kind => match header {
                Ok(header) if word.kind == Kind::Word && kind != "forall" => {
                    self.named(kind, header)?
                }
                Err((place, why)) if self.text[place.clone()] == *"\"" => {
                    return self.fail(place, why);
                }
                _ => self.bare(block)?,
            },
        };
        if !self.ids.insert(entry.id.clone()) {
            return self.fail(second.place, format!("`{}` is already in use", entry.id));
        }
        entry.line = block.line;
        block.fields.iter().for_each(|field| entry.add_field(&self.text[field.clone()]));
        self.entries.push(entry);
        Ok(())
    }

    /// Reads what follows the kind of an entry.
    fn header(&self, part: Range<usize>) -> Result<Header, HeaderError> {
        let text = self.text;
        let first = token::first(text, part.clone());
        if !matches!(first.kind, Kind::Word | Kind::Number) {
            return Err((first.place, "expected the claim's name"));
        }
        let start = first.place.start;
        let id = start..start + span(&text[start..part.end], is_id);
        let mut next = token::first(text, id.end..part.end);
        let mut title = None;
        if next.text == "\"" {
            let Some((inside, _)) = text[next.place.end..part.end].split_once('"') else {
                return Err((next.place, "this title has no closing `\"`"));
            };
            title = Some(words(inside));
            next = token::first(text, next.place.end + inside.len() + 1..part.end);
        }
        if next.text != ":" && next.kind != Kind::End {
            return Err((next.place, "expected `:` and a claim"));
        }
        let claim = (next.text == ":").then_some(next.place.end..part.end);
        Ok(Header { id, title, claim })
    }

    fn named(
        &mut self,
        kind: &str,
        Header { id, title, claim }: Header,
    ) -> Result<Entry, SyntaxError> {
        let entry = match claim {
            Some(part) => self.claim(part)?,
            None if kind == "claim" => {
                return self.fail(id.end..id.end, "expected `:` and a claim");
            }
            None => Entry::default(),
        };
        Ok(Entry { kind: kind.into(), id: self.text[id].into(), title, ..entry })
    }

    fn bare(&mut self, block: &Block) -> Result<Entry, SyntaxError> {
        let entry = self.claim(block.head.clone())?;
        Ok(Entry { kind: "claim".into(), id: format!("line-{}", block.line), ..entry })
    }

    fn claim(&mut self, part: Range<usize>) -> Result<Entry, SyntaxError> {
        let claim = Some(self.parser.claim(part.clone())?);
        let lines = self.text[part].lines().filter_map(|line| line.split('#').next());
        Ok(Entry { claim, source: words(&lines.collect::<Vec<_>>().join(" ")), ..Entry::default() })
    }
}

impl Entry {
    /// Adds `@key text`.
    fn add_field(&mut self, field: &str) {
        let lines = field.lines().filter(|line| !line.trim_start().starts_with('#'));
        let field = words(&lines.collect::<Vec<_>>().join(" ")[1..]);
        match field.split_once(' ').unwrap_or((&field, "")) {
            ("needs", ids) => {
                let ids = ids.split('#').take(1).flat_map(|ids| ids.split([',', ' ']));
                self.needs.extend(ids.filter(|id| !id.is_empty()).map(String::from));
            }
            (key, value) => self.fields.push((key.into(), value.into())),
        }
    }
}

fn is_id(c: char) -> bool {
    c.is_alphanumeric() || "._-/".contains(c)
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
