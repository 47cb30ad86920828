//! What a word means: a variable, a definition, a function, or a product of letters.

use std::ops::Range;

use super::{Definition, MAX_DEPTH, Parsed, Parser, RESERVED, Variable, hints};
use crate::error::GIVE_A_DOMAIN;
use crate::error::SyntaxError;
use crate::function::{Derived, Function};
use crate::syntax::Expr;
use crate::token::{Kind, Token, span};

/// The most symbols that the definitions and assumptions of one text may expand to.
const MAX_EXPANSION: usize = 2_000_000;
/// The most letters of a word that is read as their product.
const MAX_LETTERS: usize = 20;

impl Parser<'_> {
    /// Reads `name [(parameters)] = expr`.
    pub fn definition(&mut self, part: Range<usize>) -> Parsed<()> {
        self.start(part);
        self.require_unused()?;
        let name = self.name()?;
        if self.eat("(") {
            self.separated(",", Self::parameter)?;
            self.expect(")")?;
        }
        let parameters =
            self.scope.iter().map(|variable| self.inner_name(&variable.name)).collect();
        let body = self.expect("=").and_then(|()| self.expr()).and_then(|body| self.finish(body));
        // A definition with an error still defines its name, so that no use of it is another error.
        let kept = body.clone().unwrap_or(Expr::E);
        self.definitions.insert(name, Definition { parameters, body: kept });
        body.map(drop)
    }

    fn parameter(&mut self) -> Parsed<()> {
        if self.is_bound(&self.next().text) {
            return Err(self.error(format!("`{}` is already in use", self.next().text)));
        }
        let name = self.name()?;
        self.scope.push(Variable { name, integer: false });
        Ok(())
    }

    pub(super) fn name(&mut self) -> Parsed<String> {
        let name = &self.next().text;
        if !self.next().is_word() {
            return Err(self.expected("a name"));
        }
        if RESERVED.contains(&&**name) {
            return Err(self.error(format!("`{name}` is reserved, and cannot name a variable")));
        }
        Ok(self.advance().text.into())
    }

    pub(super) fn require_unused(&self) -> Parsed<()> {
        let name = &self.next().text;
        if self.is_assumed(name) {
            let hint = format!("to restrict it, write a condition, as in `{name} > 1 => …`");
            return Err(self.error(format!("`{name}` is already in use, by `assume`: {hint}")));
        }
        if self.is_variable(name) {
            return Err(self.error(format!("`{name}` is already in use")));
        }
        Ok(())
    }

    fn is_bound(&self, name: &str) -> bool {
        self.scope.iter().any(|variable| variable.name == name)
    }

    fn is_assumed(&self, name: &str) -> bool {
        self.assumed.binders.iter().any(|binder| binder.name == name)
    }

    /// Whether a definition may mention the name without binding it.
    fn is_free(&self, name: &str) -> bool {
        (self.known)(name) || self.is_assumed(name)
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.is_bound(name) || self.is_free(name)
    }

    /// Whether the user has given the word a meaning.
    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.is_variable(name) || self.definitions.contains_key(name)
    }

    pub(super) fn is_integer(&self, name: &str) -> bool {
        match self.scope.iter().rfind(|variable| variable.name == name) {
            Some(variable) => variable.integer,
            None => self.assumed.binders.iter().any(|binder| binder.name == name && binder.integer),
        }
    }

    /// The name in the tree of an index or a parameter. One that hides a free name gets a mark that
    /// nobody can type, or it would capture that name where a definition brings it in.
    pub(super) fn inner_name(&self, name: &str) -> String {
        if self.is_free(name) { format!("{name}#") } else { name.into() }
    }

    /// Whether the next word is a function, or a definition with parameters.
    pub(super) fn at_function(&self) -> bool {
        let Token { kind, text, .. } = self.next();
        let is_built_in = is_function(text) || self.base_of_logarithm(text).is_some();
        match self.definitions.get(&**text) {
            _ if *kind == Kind::Operator && is_built_in => true,
            _ if self.is_variable(text) => false,
            Some(definition) => !definition.parameters.is_empty(),
            None => is_built_in && self.typed(self.next()) != "\\gamma",
        }
    }

    /// The base in the word `log_2` or `log_b`.
    fn base_of_logarithm(&self, word: &str) -> Option<Expr> {
        let base = word.strip_prefix("log_")?;
        match base.parse::<u32>() {
            Ok(number) => Some(Expr::Number(number.into())),
            Err(_) if base == "e" => Some(Expr::E),
            Err(_) => self.is_variable(base).then(|| self.variable(base)),
        }
    }

    fn variable(&self, name: &str) -> Expr {
        Expr::Name(if self.is_bound(name) { self.inner_name(name) } else { name.into() })
    }

    /// The letters of a word, each with its subscript and primes, if all of them have a meaning.
    pub(super) fn letters<'t>(&self, mut word: &'t str) -> Option<Vec<&'t str>> {
        let mut letters = Vec::new();
        while let Some(first) = word.chars().next() {
            let mut length = first.len_utf8();
            if let Some(script) = word[length..].strip_prefix('_') {
                length += 1 + script.chars().next().map_or(0, char::len_utf8);
            }
            length += span(&word[length..], |c| c == '\'');
            let letter;
            (letter, word) = word.split_at(length);
            if letters.len() == MAX_LETTERS || !(letter == "e" || self.is_declared(letter)) {
                return None;
            }
            letters.push(letter);
        }
        (letters.len() > 1).then_some(letters)
    }

    /// In LaTeX, takes the next word apart if it only makes sense as a product of letters.
    pub(super) fn split_letters(&mut self) -> Parsed<()> {
        let word = self.next().clone();
        if !self.is_latex || word.kind != Kind::Word || self.is_declared(&word.text) {
            return Ok(());
        }
        let Some(letters) = self.letters(&word.text) else { return Ok(()) };
        self.advance();
        if word.text == "pi" || is_function(&word.text) {
            let readings = [letters.join("*"), format!("\\{}", word.text)];
            return Err(self.ambiguous(word.place.start, readings));
        }
        let mut end = word.place.end;
        for (index, letter) in letters.iter().enumerate().rev() {
            // The places are exact unless a subscript had braces or a prime was curly.
            let start = word.place.start + letters[..index].concat().len();
            let start = self.text.floor_char_boundary(start.min(end));
            let after_break = word.after_break && index == 0;
            let text = letter.to_string().into();
            self.tokens.push(Token { kind: Kind::Whole, text, place: start..end, after_break });
            end = start;
        }
        Ok(())
    }

    /// A word, with its arguments.
    pub(super) fn named(&mut self) -> Parsed<Expr> {
        self.split_letters()?;
        let is_function = self.at_function();
        let Token { kind, text: name, place, .. } = self.advance();
        let is_hidden = kind != Kind::Operator || !is_function;
        match &*name {
            name if is_hidden && self.is_variable(name) && !RESERVED.contains(&name) => {
                Ok(self.variable(name))
            }
            name if is_hidden && self.definitions.contains_key(name) => {
                self.expand(name, place.start)
            }
            "e" => Ok(Expr::E),
            "pi" if self.at_idle_parentheses() => {
                let message =
                    "`pi` is a number, and does not count primes: for a product, write `pi*(…)`";
                Err(self.error_since(place.start, message))
            }
            "pi" => Ok(Expr::Pi),
            "integral" | "sum" | "prod" => self.operator_call(&name),
            "inf" => Err(self.error_since(place.start, MISPLACED_INFINITY)),
            name if is_function => self.call(name, place.start),
            name => Err(self.unknown(name, place)),
        }
    }

    /// Whether parentheses follow that a factor would not need, as in `(n)` or `(2n)`.
    fn at_idle_parentheses(&self) -> bool {
        self.at("(")
            && self.at_factor()
            && (1..self.end_of_group()).all(|offset| self.peek(offset).kind != Kind::Symbol)
    }

    fn unknown(&self, name: &str, place: Range<usize>) -> SyntaxError {
        let alike = Function::all().find(|function| function.name().eq_ignore_ascii_case(name));
        let is_call = self.at("(") || self.at("{");
        let is_asymptotic =
            self.tokens.iter().any(|token| hints::ASYMPTOTIC.contains(&&*token.text));
        let hint = match (self.letters(name), alike, hints::about(name)) {
            _ if is_asymptotic => hints::EVENTUALLY.into(),
            (Some(letters), ..) => format!("for a product, write `{}`", letters.join("*")),
            (_, Some(function), _) if is_call => format!("write `{}`", function.name()),
            (.., Some(hint)) if is_call || name.len() > 1 => hint.into(),
            _ if is_call => format!("a claim file can define it, with `let {name}(x) = …`"),
            _ if self.is_declared_later(name) => "declare it before its first use".into(),
            _ => format!("{GIVE_A_DOMAIN}, as in `forall real {name} > 0: …`"),
        };
        let what = if is_call { "function" } else { "name" };
        SyntaxError::new(self.text, place, format!("unknown {what} `{name}`: {hint}"))
    }

    fn is_declared_later(&self, name: &str) -> bool {
        let declares = |pair: &[Token]| {
            pair[0].text == name && ["int", "real", "nat", ","].contains(&&*pair[1].text)
        };
        self.tokens.windows(2).any(declares)
    }

    /// A built-in function after its name: `log(x)`, `\log x`, `\log_2^3 x`.
    fn call(&mut self, name: &str, start: usize) -> Parsed<Expr> {
        let mut base = self.base_of_logarithm(name);
        if name == "log" && self.eat("_") {
            base = Some(self.argument()?);
        }
        let is_iterate = self.peek(if self.peek(1).text == "{" { 2 } else { 1 }).text == "(";
        if self.at("^") && is_iterate {
            let readings = [format!("{name}({name}(…))"), format!("({name}(…))^2")];
            return Err(self.ambiguous(start, readings));
        }
        let power = if self.eat("^") { Some(self.script()?) } else { None };
        let mut arguments = if self.at_any(&["(", "[", "{"]) {
            self.bracketed_arguments(name, start)?
        } else {
            vec![self.bare_argument(name, start)?]
        };
        let name = if base.is_some() { Function::Derived(Derived::LogBase).name() } else { name };
        arguments.extend(base);
        let call = self.applied(name, arguments, start)?;
        match power {
            Some(Expr::Neg(_)) => {
                Err(self.ambiguous(start, [format!("1/{call}"), format!("the inverse of {name}")]))
            }
            Some(power) => Ok(Expr::Pow(call.into(), power.into())),
            None => Ok(call),
        }
    }

    /// A function's arguments in brackets, unless what follows may belong to the argument too.
    fn bracketed_arguments(&mut self, name: &str, start: usize) -> Parsed<Vec<Expr>> {
        let is_invisible = self.typed(self.next()) == "{";
        let is_logarithm = name == "ln" || name.starts_with("log");
        let marked = |parser: &mut Self| Ok((parser.at_thousands(), parser.expr()?));
        let arguments = self.bracketed(|parser| parser.separated(",", marked))?;
        let (thousands, arguments): (Vec<bool>, Vec<Expr>) = arguments.into_iter().unzip();
        // Only where the function could do with one argument fewer.
        if thousands.contains(&true) && (is_logarithm || arguments.len() > 2) {
            let hint = "write a number without commas, and a space after a comma between arguments";
            return Err(self.error_since(start, format!("this can be read in two ways: {hint}")));
        }
        let [argument] = &arguments[..] else { return Ok(arguments) };
        let is_latex_sum = self.is_latex && matches!(argument, Expr::Add(_));
        let may_run_on = if self.at("!") {
            // `\log(2n)!`
            is_logarithm
        } else if self.at("^") {
            // `\log{x}^2` and `\log(1 + x)^n`
            let is_braced = self.peek(1).text == "{" && self.peek(3).text == "}";
            let is_number = self.peek(if is_braced { 2 } else { 1 }).kind == Kind::Number;
            let needs_brackets =
                is_latex_sum || (self.is_latex && matches!(argument, Expr::Div(..)));
            is_invisible || (is_logarithm && needs_brackets && !is_number)
        } else {
            // `\sin(n + 1)x`
            let at_letter = self.next().is_word() && self.at_factor() && !self.at_function();
            ["sin", "cos", "tan"].contains(&name) && is_latex_sum && at_letter
        };
        if may_run_on {
            let readings = [format!("{name}(({argument})…)"), format!("({name}({argument}))…")];
            return Err(self.ambiguous(start, readings));
        }
        Ok(arguments)
    }

    /// Whether the next number may be the end of one such as `10,000`.
    fn at_thousands(&self) -> bool {
        let Token { text, place, .. } = self.next();
        let before = self.text[..place.start].strip_suffix(',');
        span(text, |c| c.is_ascii_digit()) == 3
            && before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()))
    }

    fn applied(&self, name: &str, mut arguments: Vec<Expr>, start: usize) -> Parsed<Expr> {
        let folding = Function::named(name).find(|f| matches!(f, Function::Min | Function::Max));
        while let (Some(function), 3..=MAX_DEPTH) = (folding, arguments.len()) {
            let last = arguments.split_off(arguments.len() - 2);
            arguments.push(Expr::Call(function, last));
        }
        match Function::named(name).find(|function| function.arity() == arguments.len()) {
            Some(function) => Ok(Expr::Call(function, arguments)),
            None => {
                let arity = Function::named(name).map(Function::arity).next().unwrap_or(1);
                Err(self.wrong_count(name, arity, start))
            }
        }
    }

    fn wrong_count(&self, name: &str, arity: usize, start: usize) -> SyntaxError {
        let plural = if arity == 1 { "" } else { "s" };
        self.error_since(start, format!("`{name}` takes {arity} argument{plural}"))
    }

    /// A definition after its name, with its arguments put in.
    fn expand(&mut self, name: &str, start: usize) -> Parsed<Expr> {
        let arity = self.definitions[name].parameters.len();
        let arguments = match arity {
            0 => Vec::new(),
            _ => self.bracketed(|parser| parser.separated(",", Self::limit))?,
        };
        if arguments.len() != arity {
            return Err(self.wrong_count(name, arity, start));
        }
        let largest = arguments.iter().map(Expr::size).max().unwrap_or(1);
        self.count_expansion(self.definitions[name].body.size().saturating_mul(largest), start)?;
        let Definition { parameters, body } = &self.definitions[name];
        let values: Vec<_> = parameters.iter().map(String::as_str).zip(&arguments).collect();
        let expanded = body.substitute(&values);
        if expanded.misplaces_infinity() {
            return Err(
                self.error_since(start, format!("{MISPLACED_INFINITY}, and is none in `{name}`"))
            );
        }
        Ok(expanded)
    }

    pub(super) fn count_expansion(&mut self, symbols: usize, start: usize) -> Parsed<()> {
        self.expanded = self.expanded.saturating_add(symbols);
        if self.expanded > MAX_EXPANSION {
            let message = format!("definitions expand past the limit of {MAX_EXPANSION} symbols");
            return Err(self.error_since(start, message));
        }
        Ok(())
    }
}

pub(super) const MISPLACED_INFINITY: &str =
    "`inf` can only be a limit of integration, or the upper limit of a sum or a product";

pub(super) fn is_function(name: &str) -> bool {
    ["integral", "sum", "prod"].contains(&name) || Function::named(name).next().is_some()
}
