//! The parser, by recursive descent: its state, and its steps over tokens.
//!
//! Version 1 of the language fixed the [`RESERVED`] words. Every other word of the grammar, and every
//! other function, gives way to a variable or a `let` of the same name.

mod assumptions;
mod binders;
mod formulas;
mod hints;
mod names;
mod operators;
mod quantifiers;
mod sets;
mod terms;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::claim::{Binder, Case, Claim, Formula};
use crate::error::SyntaxError;
use crate::syntax::Expr;
use crate::token::{Kind, Lexer, Token};

/// The deepest tree that is accepted.
const MAX_DEPTH: usize = 200;
const RESERVED: [&str; 22] = [
    "forall",
    "where",
    "and",
    "int",
    "real",
    "in",
    "let",
    "e",
    "pi",
    "inf",
    "integral",
    "sum",
    "exp",
    "log",
    "sqrt",
    "abs",
    "min",
    "max",
    "floor",
    "ceil",
    "binom",
    "factorial",
];

type Parsed<T> = Result<T, SyntaxError>;

impl Expr {
    /// Reads an expression in the variables `names`.
    pub fn parse(text: &str, names: &[&str]) -> Parsed<Self> {
        Self::parse_with(text, |name| names.contains(&name))
    }

    /// Reads an expression whose variables are the names that are `known`.
    pub fn parse_with(text: &str, known: impl Fn(&str) -> bool) -> Parsed<Self> {
        Parser::new(text, &known).expression(0..text.len())
    }
}

impl Claim {
    /// Reads a claim.
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::parse_with(text, &[])
    }

    /// Reads a claim in which the names `constants` are free: see [`Claim::with_constant`].
    pub fn parse_with(text: &str, constants: &[&str]) -> Parsed<Self> {
        Parser::new(text, &|name| constants.contains(&name)).claim(0..text.len())
    }
}

impl Case {
    /// Reads a claim that has no `exists` and no connective.
    pub fn parse(text: &str) -> Parsed<Self> {
        let compound = || SyntaxError::new(text, 0..text.len(), "expected a single comparison");
        Claim::parse(text)?.as_case().ok_or_else(compound)
    }
}

/// A `let`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    parameters: Vec<String>,
    body: Expr,
}

/// Variables with their ranges, and further conditions on them.
#[derive(Default)]
struct Domain {
    binders: Vec<Binder>,
    conditions: Vec<Formula>,
}

/// A variable of the claim, an index or a parameter.
struct Variable {
    name: String,
    integer: bool,
}

/// What is known of the bars `|` at this depth of brackets.
#[derive(Clone, Copy, Default)]
struct Bars {
    open: usize,
    /// Whether one that was taken to close might have opened instead, as the second does in `|2|x|-1|`.
    doubtful: bool,
}

pub(crate) struct Parser<'a> {
    text: &'a str,
    /// What is left to read, the next token last. The first is of the kind `End`.
    tokens: Vec<Token<'a>>,
    /// Where the last token ended.
    read_to: usize,
    is_latex: bool,
    bars: Bars,
    /// Where the last `+` or `-` that follows a break stands, in this side of a comparison.
    sign_after_break: Option<usize>,
    nesting: usize,
    /// Whether a name is a free constant.
    known: &'a dyn Fn(&str) -> bool,
    scope: Vec<Variable>,
    /// The standing assumptions so far.
    assumed: Domain,
    pub definitions: BTreeMap<String, Definition>,
    /// Whether the text is a claim file, in which all that the first release read must still be read.
    pub is_file: bool,
    /// The symbols that definitions and assumptions have been expanded to so far.
    expanded: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, known: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            text,
            tokens: Vec::new(),
            read_to: 0,
            is_latex: false,
            bars: Bars::default(),
            sign_after_break: None,
            nesting: 0,
            known,
            scope: Vec::new(),
            assumed: Domain::default(),
            definitions: BTreeMap::new(),
            is_file: false,
            expanded: 0,
        }
    }

    /// Reads a part of the text as an expression.
    pub fn expression(&mut self, part: Range<usize>) -> Parsed<Expr> {
        self.start(part);
        let expr = self.expr()?;
        self.finish(expr)
    }

    /// Goes to another part of the text, keeping the definitions and the assumptions.
    fn start(&mut self, part: Range<usize>) {
        self.read_to = part.start;
        let mut lexer = Lexer::new(self.text, part);
        self.tokens.clear();
        while self.tokens.last().is_none_or(|token| token.kind != Kind::End) {
            self.tokens.push(lexer.token());
        }
        self.tokens.reverse();
        self.is_latex = lexer.is_latex;
        self.bars = Bars::default();
        self.nesting = 0;
        self.scope.clear();
    }

    /// Reads the next `count` tokens as if the text ended after them.
    fn within<T>(&mut self, count: usize, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let after = self.peek(count).place.start;
        let end =
            Token { kind: Kind::End, text: "".into(), place: after..after, after_break: false };
        let mut inner = self.tokens.split_off(self.tokens.len() - count);
        inner.insert(0, end);
        let outer = std::mem::replace(&mut self.tokens, inner);
        let result = read(self).and_then(|result| self.finish(result));
        self.tokens = outer;
        result
    }

    /// One level deeper in the recursion.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_DEPTH {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn next(&self) -> &Token<'a> {
        self.peek(0)
    }

    fn peek(&self, offset: usize) -> &Token<'a> {
        &self.tokens[self.tokens.len().saturating_sub(offset + 1)]
    }

    /// The offsets of the tokens ahead that are in no further brackets.
    fn outside_brackets(&self) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (0..self.tokens.len()).filter(move |&offset| {
            depth += self.peek(offset).nesting();
            depth == 0
        })
    }

    /// The offset of the bracket that closes the next token, or 0 if that opens none.
    fn end_of_group(&self) -> usize {
        if self.next().nesting() > 0 { self.outside_brackets().next().unwrap_or(0) } else { 0 }
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.next().clone();
        if token.kind != Kind::End {
            self.tokens.pop();
        }
        self.read_to = token.place.end;
        token
    }

    fn at(&self, text: &str) -> bool {
        self.next().text == text
    }

    fn at_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.next().text)
    }

    /// A token as it was typed, and not in its usual spelling.
    fn typed(&self, token: &Token) -> &'a str {
        &self.text[token.place.clone()]
    }

    /// Whether the next token follows the last with no space.
    fn is_glued(&self) -> bool {
        self.next().place.start == self.read_to
    }

    fn eat(&mut self, text: &str) -> bool {
        self.eat_any(&[text])
    }

    fn eat_any(&mut self, texts: &[&str]) -> bool {
        self.at_any(texts).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn separated<T>(&mut self, by: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(by) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `result`, if nothing is left but the punctuation that ends a sentence.
    fn finish<T>(&mut self, result: T) -> Parsed<T> {
        if self.peek(1).kind == Kind::End {
            self.eat_any(&[".", ",", ";"]);
        }
        if self.next().kind == Kind::End { Ok(result) } else { Err(self.expected("the end")) }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let Token { kind, text, place, .. } = self.next();
        let found = &self.text[place.clone()];
        self.error(match (kind, hints::about(text)) {
            (Kind::End, _) => format!("expected {what}, but the text ends"),
            (_, Some(hint)) => format!("cannot read `{found}`: {hint}"),
            _ if text.starts_with('\\') => format!("`{found}` is not a command that is read here"),
            _ => {
                format!("expected {what}, found `{}`", found.replace(char::is_control, "\u{fffd}"))
            }
        })
    }

    /// An error about what has been read since `start`.
    fn ambiguous(&self, start: usize, [first, second]: [impl std::fmt::Display; 2]) -> SyntaxError {
        let message = format!("this can be read in two ways: write `{first}` or `{second}`");
        self.error_since(start, message)
    }

    fn too_deep(&self) -> SyntaxError {
        self.error(format!("nested beyond the limit of {MAX_DEPTH} levels"))
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, self.next().place.clone(), message)
    }

    fn error_since(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, start..self.read_to.max(start), message)
    }
}
