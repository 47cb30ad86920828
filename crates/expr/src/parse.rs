//! The grammar of expressions and claims, by recursive descent.

use std::collections::BTreeMap;
use std::ops::Range;

use super::token::{self, Kind, Token};
use super::{Binder, Bound, Claim, Comparison, Expr, Function, Limit, Relation, SyntaxError};
use orthant_numeric::number::parse_rational;

/// The deepest tree that is accepted.
const MAX_DEPTH: usize = 200;
/// The most variables of one claim.
const MAX_VARIABLES: usize = 100;
/// The most nodes that the `let`s of one text may expand to.
const MAX_EXPANSION: usize = 2_000_000;
const KEYWORDS: [&str; 12] =
    ["forall", "where", "and", "int", "real", "in", "let", "e", "pi", "inf", "integral", "sum"];

type Parsed<T> = Result<T, SyntaxError>;

impl Expr {
    /// Reads an expression in the variables `names`.
    pub fn parse(text: &str, names: &[&str]) -> Parsed<Self> {
        Self::parse_with(text, |name| names.contains(&name))
    }

    /// Reads an expression whose variables are the names that are `known`.
    pub fn parse_with(text: &str, known: impl Fn(&str) -> bool) -> Parsed<Self> {
        Parser::new(text, &known).expression()
    }
}

impl Claim {
    /// Reads a claim.
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::parse_with(text, &[])
    }

    /// Reads a claim in which the names `constants` are free: see [`Claim::with_constant`].
    pub fn parse_with(text: &str, constants: &[&str]) -> Parsed<Self> {
        Parser::new(text, &|name| constants.contains(&name)).claim()
    }
}

/// A `let`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Definition {
    parameters: Vec<String>,
    body: Expr,
}

pub(super) struct Parser<'a> {
    text: &'a str,
    end: usize,
    next: Token<'a>,
    known: &'a dyn Fn(&str) -> bool,
    scope: Vec<&'a str>,
    pub definitions: BTreeMap<String, Definition>,
    nesting: usize,
    expanded: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, known: &'a dyn Fn(&str) -> bool) -> Self {
        let (end, next) = (text.len(), token::first(text, 0..text.len()));
        let (scope, definitions) = (Vec::new(), BTreeMap::new());
        Self { text, end, next, known, scope, definitions, nesting: 0, expanded: 0 }
    }

    /// Goes on at another part of the text, keeping the definitions.
    pub fn move_to(&mut self, part: Range<usize>) {
        self.end = part.end;
        self.next = token::first(self.text, part);
        self.scope.clear();
    }

    /// `name [(parameters)] = expr`, to the end.
    pub fn definition(&mut self) -> Parsed<()> {
        let name = self.new_name()?;
        if self.eat("(") {
            self.separated(",", |parser| parser.new_name().map(|name| parser.scope.push(name)))?;
            self.expect(")")?;
        }
        self.expect("=")?;
        let body = self.expr()?;
        let parameters = self.scope.iter().map(ToString::to_string).collect();
        self.definitions.insert(name.into(), Definition { parameters, body });
        self.finish(())
    }

    /// An expression, to the end.
    pub fn expression(&mut self) -> Parsed<Expr> {
        let expr = self.expr()?;
        self.finish(expr)
    }

    /// A claim, to the end.
    pub fn claim(&mut self) -> Parsed<Claim> {
        let (mut binders, mut conditions) = (Vec::new(), Vec::new());
        if self.eat("forall") {
            binders = self.separated(",", Self::binder)?;
            if self.eat("where") {
                conditions = self.separated("and", Self::comparison)?;
            }
            self.expect(":")?;
        }
        let conclusion = self.comparison()?;
        self.finish(Claim { binders, conditions, conclusion })
    }

    fn binder(&mut self) -> Parsed<Binder> {
        let integer = self.eat("int");
        if !integer && !self.eat("real") {
            return Err(self.expected("`int` or `real`"));
        }
        if self.scope.len() == MAX_VARIABLES {
            return Err(self.error(format!("more than the limit of {MAX_VARIABLES} variables")));
        }
        let name = self.new_name()?;
        let (mut lower, mut upper) = (None, None);
        if self.eat("in") {
            let strict = self.bracket("[", "(")?;
            lower =
                self.end(Expr::Neg(Expr::Infinity.into()))?.map(|value| Limit { value, strict });
            self.expect(",")?;
            let (end, strict) = (self.end(Expr::Infinity)?, self.bracket("]", ")")?);
            upper = end.map(|value| Limit { value, strict });
        } else if let symbol @ (">=" | ">" | "<=" | "<") = self.next.text {
            self.advance();
            let end = if symbol.starts_with('>') { &mut lower } else { &mut upper };
            *end = Some(Limit { value: self.expr()?, strict: symbol.len() == 1 });
        }
        self.scope.push(name);
        Ok(Binder { name: name.into(), integer, lower, upper })
    }

    /// An end of a range, or `None` if it is the infinity `open`.
    fn end(&mut self, open: Expr) -> Parsed<Option<Expr>> {
        let start = self.next.clone();
        if self.limit_of_integration()? == open {
            return Ok(None);
        }
        self.next = start;
        self.expr().map(Some)
    }

    /// Whether the next bracket leaves its end out.
    fn bracket(&mut self, closed: &str, open: &str) -> Parsed<bool> {
        let strict = self.eat(open);
        if strict || self.eat(closed) {
            return Ok(strict);
        }
        Err(self.expected(&format!("`{closed}` or `{open}`")))
    }

    fn comparison(&mut self) -> Parsed<Comparison> {
        use Relation::*;
        let left = self.expr()?;
        let relation = |p: &Self| [Le, Lt, Ge, Gt, Eq].into_iter().find(|r| p.at(r.symbol()));
        let found = relation(self).ok_or_else(|| self.expected("`<=`, `<`, `>=`, `>` or `==`"))?;
        self.advance();
        let right = self.expr()?;
        if relation(self).is_some() {
            return Err(self.error("comparisons do not chain: write each on its own"));
        }
        Ok(Comparison { left, relation: found, right })
    }

    fn expr(&mut self) -> Parsed<Expr> {
        let mut terms = vec![self.product()?];
        while let sign @ ("+" | "-") = self.next.text {
            self.advance();
            let term = self.product()?;
            terms.push(if sign == "-" { Expr::Neg(term.into()) } else { term });
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Expr::Add(terms) })
    }

    fn product(&mut self) -> Parsed<Expr> {
        let mut product = self.signed()?;
        let mut depth = product.depth();
        while let (operator @ ("*" | "/"), ..=MAX_DEPTH) = (self.next.text, depth) {
            self.advance();
            let factor = self.signed()?;
            depth = depth.max(factor.depth()) + 1;
            let join = if operator == "*" { Expr::Mul } else { Expr::Div };
            product = join(product.into(), factor.into());
        }
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        if matches!(self.next.kind, Kind::Word | Kind::Number)
            && !["where", "and", "int", "real"].contains(&self.next.text)
            || self.at("(")
        {
            return Err(self.expected("an operator (a product needs `*`)"));
        }
        Ok(product)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let signed = if self.eat("-") {
            Expr::Neg(self.signed()?.into())
        } else if self.eat("+") {
            self.signed()?
        } else {
            let base = self.primary()?;
            if self.eat("^") { Expr::Pow(base.into(), self.signed()?.into()) } else { base }
        };
        self.nesting -= 1;
        Ok(signed)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        match self.next.kind {
            Kind::Word => self.named(),
            Kind::Number => {
                let number = parse_rational(self.next.text).map_err(|e| self.error(e.to_string()));
                self.advance();
                number.map(Expr::Number)
            }
            _ if self.at("(") => {
                self.advance();
                let inner = self.expr()?;
                self.expect(")").map(|()| inner)
            }
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }

    fn named(&mut self) -> Parsed<Expr> {
        let Token { text: name, place, .. } = self.advance();
        let text = self.text;
        let fail = |message: String| Err(SyntaxError::new(text, place.clone(), message));
        let count =
            |n: usize| format!("`{name}` takes {n} argument{}", ["s", ""][(n == 1) as usize]);
        match name {
            "e" => return Ok(Expr::E),
            "pi" => return Ok(Expr::Pi),
            "integral" => return Ok(Expr::Integral(self.bound(Self::limit_of_integration)?)),
            "sum" => return Ok(Expr::Sum(self.bound(Self::expr)?)),
            "inf" => return fail("`inf` can only be a limit of integration".into()),
            _ => {}
        }
        if let Some(function) = Function::named(name) {
            let mut arguments = self.arguments(Self::expr)?;
            let folds = matches!(function, Function::Min | Function::Max);
            while folds && (3..=MAX_DEPTH).contains(&arguments.len()) {
                let last = arguments.split_off(arguments.len() - 2);
                arguments.push(Expr::Call(function, last));
            }
            if arguments.len() != function.arity() {
                return fail(count(function.arity()));
            }
            return Ok(Expr::Call(function, arguments));
        }
        if self.scope.contains(&name) && (self.known)(name) {
            return Ok(Expr::Name(format!("{name}#")));
        }
        if self.scope.contains(&name) || (self.known)(name) {
            return Ok(Expr::Name(name.into()));
        }
        let Some(arity) = self.definitions.get(name).map(|d| d.parameters.len()) else {
            return fail(match name {
                "ln" => "`ln` is unknown: the natural logarithm is `log`".into(),
                _ if self.at("(") => format!("unknown function `{name}`"),
                _ => format!("unknown name `{name}`"),
            });
        };
        let arguments =
            if arity == 0 { Vec::new() } else { self.arguments(Self::limit_of_integration)? };
        if arguments.len() != arity {
            return fail(count(arity));
        }
        let Definition { parameters, body } = &self.definitions[name];
        let largest = arguments.iter().map(Expr::size).max().unwrap_or(1);
        self.expanded = self.expanded.saturating_add(body.size().saturating_mul(largest));
        if self.expanded > MAX_EXPANSION {
            return fail(format!("definitions expand past the limit of {MAX_EXPANSION} symbols"));
        }
        let values: Vec<_> = parameters.iter().map(String::as_str).zip(&arguments).collect();
        let expanded = body.substitute(&values);
        if misplaces_infinity(&expanded) {
            return fail(format!(
                "`inf` can only be a limit of integration, and is none in `{name}`"
            ));
        }
        Ok(expanded)
    }

    fn arguments(&mut self, each: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Vec<Expr>> {
        self.expect("(")?;
        let arguments = self.separated(",", each)?;
        self.expect(")").map(|()| arguments)
    }

    fn bound(&mut self, limit: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Box<Bound>> {
        self.expect("(")?;
        let name = self.name()?;
        let from = self.expect(",").and_then(|()| limit(self))?;
        let to = self.expect(",").and_then(|()| limit(self))?;
        // A `let` may mention a free constant, which an index of the same name must not capture.
        let mut own = name.to_string();
        if (self.known)(name) {
            own.push('#');
        }
        self.scope.push(name);
        let body = self.expect(",").and_then(|()| self.expr())?;
        self.scope.pop();
        self.expect(")")?;
        Ok(Box::new(Bound { name: own, from, to, body }.respelled(name)))
    }

    fn limit_of_integration(&mut self) -> Parsed<Expr> {
        let start = self.next.clone();
        let negative = !self.eat("+") && self.eat("-");
        if self.eat("inf") {
            return Ok(if negative { Expr::Neg(Expr::Infinity.into()) } else { Expr::Infinity });
        }
        self.next = start;
        self.expr()
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let name = self.next.text;
        if self.next.kind != Kind::Word {
            return Err(self.expected("a name"));
        }
        if KEYWORDS.contains(&name) || Function::named(name).is_some() {
            return Err(self.error(format!("`{name}` is reserved, and cannot name a variable")));
        }
        Ok(self.advance().text)
    }

    fn new_name(&mut self) -> Parsed<&'a str> {
        let name = self.next.text;
        if self.scope.contains(&name) || (self.known)(name) {
            return Err(self.error(format!("`{name}` is already in use")));
        }
        self.name()
    }

    fn separated<T>(&mut self, by: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(by) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn advance(&mut self) -> Token<'a> {
        let next = token::first(self.text, self.next.place.end..self.end);
        std::mem::replace(&mut self.next, next)
    }

    fn at(&self, text: &str) -> bool {
        self.next.text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        self.at(text).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn finish<T>(&self, result: T) -> Parsed<T> {
        if self.next.kind == Kind::End { Ok(result) } else { Err(self.expected("the end")) }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        self.error(match self.next.kind {
            Kind::End => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, found `{}`", self.next.text.escape_debug()),
        })
    }

    fn too_deep(&self) -> SyntaxError {
        self.error(format!("nested beyond the limit of {MAX_DEPTH} levels"))
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.text, self.next.place.clone(), message)
    }
}

fn misplaces_infinity(expr: &Expr) -> bool {
    let infinite =
        |limit: &Expr| *limit == Expr::Infinity || *limit == Expr::Neg(Expr::Infinity.into());
    match expr {
        Expr::Infinity => true,
        Expr::Integral(bound) => {
            let finite = [&bound.from, &bound.to].into_iter().filter(|limit| !infinite(limit));
            finite.chain([&bound.body]).any(misplaces_infinity)
        }
        _ => expr.children().into_iter().any(misplaces_infinity),
    }
}
