//! Sums, products, powers and brackets, and the spellings among them that have two readings.

use super::{Bars, MAX_DEPTH, Parsed, Parser};
use crate::function::Function;
use crate::syntax::Expr;
use crate::token::{Kind, Token};
use orthant_numeric::number::parse_rational;

/// Words that end an expression when they follow an operand.
pub(super) const CONNECTING_WORDS: [&str; 18] = [
    "where", "and", "or", "in", "int", "real", "forall", "exists", "for", "with", "such", "if",
    "iff", "then", "when", "whenever", "implies", "holds",
];
/// Symbols that can only start an operand.
const OPENERS: [&str; 12] =
    ["(", "[", "{", "\\lvert", "⌊", "⌈", "√", "\\frac", "\\binom", "∑", "∏", "∫"];

fn times(a: &Expr, b: &Expr) -> Expr {
    Expr::Mul(a.clone().into(), b.clone().into())
}

fn call(function: Function, argument: Expr) -> Expr {
    Expr::Call(function, vec![argument])
}

/// Whether it is a number, perhaps with a minus sign.
fn is_numeral(expr: &Expr) -> bool {
    match expr {
        Expr::Neg(size) => is_numeral(size),
        _ => matches!(expr, Expr::Number(_)),
    }
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        let mut terms = vec![self.product()?];
        while self.at_any(&["+", "-"]) {
            let sign = self.advance();
            if sign.after_break {
                self.sign_after_break = Some(sign.place.start);
            }
            let is_subtracted = sign.text == "-";
            let term = self.product()?;
            terms.push(if is_subtracted { Expr::Neg(term.into()) } else { term });
        }
        let sum = if terms.len() == 1 { terms.remove(0) } else { Expr::Add(terms) };
        if sum.depth() > MAX_DEPTH + 2 { Err(self.too_deep()) } else { Ok(sum) }
    }

    /// An expression, `inf` or `-inf`.
    pub(super) fn limit(&mut self) -> Parsed<Expr> {
        let is_signed = self.at_any(&["+", "-"]);
        if self.peek(is_signed.into()).text != "inf" {
            return self.expr();
        }
        let is_negative = is_signed && self.advance().text == "-";
        self.advance();
        Ok(if is_negative { Expr::Neg(Expr::Infinity.into()) } else { Expr::Infinity })
    }

    pub(super) fn product(&mut self) -> Parsed<Expr> {
        let start = self.next().place.start;
        let first = self.signed()?;
        self.product_after(first, start)
    }

    /// The product whose first factor has been read.
    pub(super) fn product_after(&mut self, mut product: Expr, start: usize) -> Parsed<Expr> {
        let mut depth = product.depth();
        let mut after_slash = false;
        while depth <= MAX_DEPTH {
            let is_division = self.at("/");
            let factor = if self.eat_any(&["*", "/"]) {
                self.signed()?
            } else if self.at_factor() {
                self.juxtaposed(&product, after_slash, start)?
            } else {
                return Ok(product);
            };
            after_slash = is_division;
            depth = depth.max(factor.depth()) + 1;
            let join = if is_division { Expr::Div } else { Expr::Mul };
            product = join(product.into(), factor.into());
        }
        Err(self.too_deep())
    }

    /// Whether what comes next multiplies the operand before it.
    pub(super) fn at_factor(&self) -> bool {
        let next = self.next();
        let starts_operand = match &*next.text {
            "|" => self.bars.open == 0,
            text if next.is_word() => !CONNECTING_WORDS.contains(&text),
            text => next.kind == Kind::Number || OPENERS.contains(&text),
        };
        starts_operand && !next.after_break
    }

    /// The factor that follows `left` with no sign between them.
    fn juxtaposed(&mut self, left: &Expr, after_slash: bool, start: usize) -> Parsed<Expr> {
        if self.next().kind == Kind::Number && !(self.is_latex && self.peek(1).text == "^") {
            return Err(self.expected("an operator (a number after a factor needs `*`)"));
        }
        if self.at("|") && self.bars.doubtful {
            return Err(self.error("these bars can be paired in two ways: write `abs(…)`"));
        }
        let is_fraction = self.at("\\frac");
        let factor = self.nested(Self::power)?;
        match (left, &factor) {
            (Expr::Div(top, bottom), _) if after_slash => {
                let under = Expr::Div(top.clone(), times(bottom, &factor).into());
                Err(self.ambiguous(start, [under.to_string(), format!("({left})*{factor}")]))
            }
            (_, Expr::Div(top, bottom))
                if is_fraction && [left, top, bottom].into_iter().all(is_numeral) =>
            {
                let sign = if matches!(left, Expr::Neg(_)) { '-' } else { '+' };
                let mixed = format!("{left} {sign} {factor}");
                Err(self.ambiguous(start, [mixed, format!("{left}*{factor}")]))
            }
            _ => Ok(factor),
        }
    }

    pub(super) fn signed(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            if parser.eat("-") {
                Ok(Expr::Neg(parser.signed()?.into()))
            } else if parser.eat("+") {
                parser.signed()
            } else {
                parser.power()
            }
        })
    }

    fn power(&mut self) -> Parsed<Expr> {
        let start = self.next().place.start;
        let base = self.primary()?;
        let base = self.factorial(base, start)?;
        if !self.at("^") {
            return Ok(base);
        }
        let is_raised = self.advance().place.is_empty();
        let is_open = !is_raised && !self.at_any(&["(", "{"]);
        if self.at("+") && self.peek(1).kind != Kind::Number {
            return Err(self.error("for the positive part of `x`, write `max(x, 0)`"));
        }
        let exponent = if is_raised { self.script()? } else { self.signed()? };
        if let Expr::Call(Function::Factorial, count) = &exponent
            && self.text[..self.read_to].ends_with('!')
        {
            let power = Expr::Pow(base.clone().into(), count[0].clone().into());
            let outside = call(Function::Factorial, power);
            return Err(self.ambiguous(start, [outside, Expr::Pow(base.into(), exponent.into())]));
        }
        // Outside LaTeX, nothing says where the exponent of `e^2x` ends.
        let is_constant = matches!(base, Expr::E | Expr::Number(_));
        let runs_on = self.is_glued() && (self.next().is_word() || is_constant);
        if is_open && !self.is_latex && runs_on && self.at_factor() {
            let factor = self.nested(Self::power)?;
            let longer = Expr::Pow(base.clone().into(), times(&exponent, &factor).into());
            let shorter = times(&Expr::Pow(base.into(), exponent.into()), &factor);
            return Err(self.ambiguous(start, [longer, shorter]));
        }
        Ok(Expr::Pow(base.into(), exponent.into()))
    }

    /// Whether its form shows that it is an integer.
    pub(super) fn is_whole(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Name(name) => self.is_integer(name.trim_end_matches('#')),
            Expr::Number(q) => *q.denominator_ref() == 1u32,
            Expr::Call(
                Function::Floor | Function::Ceil | Function::Factorial | Function::Binom,
                _,
            ) => true,
            Expr::Neg(_)
            | Expr::Add(_)
            | Expr::Mul(..)
            | Expr::Call(Function::Abs | Function::Min | Function::Max, _) => {
                expr.children().into_iter().all(|child| self.is_whole(child))
            }
            Expr::Pow(base, count) => {
                matches!(**count, Expr::Number(_)) && self.is_whole(base) && self.is_whole(count)
            }
            _ => false,
        }
    }

    /// Whether it is made of integers, as 2ⁿ and n/2 are, so that one might mean its factorial.
    fn may_be_whole(&self, expr: &Expr) -> bool {
        let children = expr.children();
        self.is_whole(expr)
            || matches!(expr, Expr::Sum(_) | Expr::Product(_))
            || (!children.is_empty() && children.into_iter().all(|child| self.may_be_whole(child)))
    }

    /// `operand`, or its factorial if a `!` follows.
    fn factorial(&mut self, operand: Expr, start: usize) -> Parsed<Expr> {
        let is_typed = self.typed(self.next()) == "!=";
        if is_typed && self.is_glued() && (self.is_latex || self.may_be_whole(&operand)) {
            let typed = &self.text[start..self.read_to];
            self.advance();
            return Err(self.ambiguous(start, [format!("{typed}! == …"), format!("{typed} != …")]));
        }
        if !self.eat("!") {
            return Ok(operand);
        }
        if self.at("!") {
            return Err(self.error("there is no double factorial: write it with `prod`"));
        }
        Ok(call(Function::Factorial, operand))
    }

    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        if self.next().is_word() {
            return self.named();
        }
        match &*self.next().text {
            _ if self.next().kind == Kind::Number => self.number(),
            "(" | "[" | "{" => self.grouped(),
            "\\lvert" => Ok(call(Function::Abs, self.enclosed("\\rvert", Self::expr)?)),
            "⌊" => Ok(call(Function::Floor, self.enclosed("⌋", Self::expr)?)),
            "⌈" => Ok(call(Function::Ceil, self.enclosed("⌉", Self::expr)?)),
            "|" => self.between_bars(),
            "√" => self.root(),
            "\\frac" => self.fraction(),
            "\\binom" => {
                self.advance();
                Ok(Expr::Call(Function::Binom, vec![self.argument()?, self.argument()?]))
            }
            "∑" | "∏" => self.series(),
            "∫" => self.integral(),
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }

    /// `\frac{a}{b}`, unless it looks like a derivative.
    fn fraction(&mut self) -> Parsed<Expr> {
        let start = self.advance().place.start;
        let starts_with_d = self.at("{") && (self.peek(1).text == "d" || self.at_differential());
        let numerator = self.argument()?;
        if starts_with_d && self.at_differential() {
            let message = "there are no derivatives: work it out, or write `d*x` for a product";
            return Err(self.error_since(start, message));
        }
        Ok(Expr::Div(numerator.into(), self.argument()?.into()))
    }

    /// Whether a group comes next that starts like `{dx` or `{d\theta`.
    fn at_differential(&self) -> bool {
        let [first, second] = [self.peek(1), self.peek(2)];
        let is_apart = first.text == "d" && second.is_word() && second.kind != Kind::Operator;
        let is_joined = !self.is_declared(&first.text)
            && self.letters(&first.text).is_some_and(|letters| letters[0] == "d");
        self.at("{") && (is_apart || is_joined)
    }

    fn number(&mut self) -> Parsed<Expr> {
        let token = self.advance();
        let start = token.place.start;
        if let Some((digits, rest)) = token.text.split_once('e')
            && self.is_latex
            && rest.starts_with(['+', '-'])
        {
            return Err(self.ambiguous(
                start,
                [format!("{digits}*e{rest}"), format!("{digits}*10^{{{rest}}}")],
            ));
        }
        // LaTeX raises only the first digit of `n^22^n`.
        let is_script = self.is_latex && self.text[..start].ends_with(['^', '_']);
        let runs_on = self.is_glued() && (self.at("^") || self.at_factor());
        if is_script && runs_on && token.text.len() > 1 {
            let (first, rest) = token.text.split_at(1);
            let readings = [format!("{{{first}}} {rest}"), format!("{{{first}{rest}}}")];
            return Err(self.ambiguous(start, readings));
        }
        parse_rational(&token.text)
            .map(Expr::Number)
            .map_err(|e| self.error_since(start, e.to_string()))
    }

    /// What brackets group.
    fn grouped(&mut self) -> Parsed<Expr> {
        let opener = self.next().clone();
        let inner = self.bracketed(Self::choice)?;
        let is_idle = match &inner {
            Expr::Mul(factor, _) if is_numeral(factor) => !self.at("^"),
            Expr::Name(_) => true,
            Expr::Div(..) | Expr::Call(..) => !self.at("^"),
            _ => false,
        };
        if is_idle {
            self.require_plain_brackets(&opener, &inner)?;
        }
        Ok(inner)
    }

    /// Where brackets group nothing, `[x]` may be a floor and `\{x\}` a fractional part.
    pub(super) fn require_plain_brackets(&self, opener: &Token, inner: &Expr) -> Parsed<()> {
        let other = match self.typed(opener) {
            "(" | "{" => return Ok(()),
            "[" => format!("floor({inner})"),
            _ => format!("{inner} - floor({inner})"),
        };
        Err(self.ambiguous(opener.place.start, [other, format!("({inner})")]))
    }

    /// An expression, or `n \choose k`.
    fn choice(&mut self) -> Parsed<Expr> {
        let first = self.expr()?;
        if !self.eat("\\choose") {
            return Ok(first);
        }
        Ok(Expr::Call(Function::Binom, vec![first, self.expr()?]))
    }

    /// What stands in round, square or curly brackets.
    pub(super) fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        match &*self.next().text {
            "(" => self.enclosed(")", read),
            "[" => self.enclosed("]", read),
            "{" => self.enclosed("}", read),
            _ => Err(self.expected("`(`")),
        }
    }

    fn enclosed<T>(&mut self, close: &str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.advance();
        let outer = std::mem::take(&mut self.bars);
        let inner = read(self)?;
        self.bars = outer;
        self.expect(close).map(|()| inner)
    }

    /// A bar opens where an operand is due, and otherwise closes one that is open.
    fn between_bars(&mut self) -> Parsed<Expr> {
        self.advance();
        self.bars.open += 1;
        let inner = self.expr()?;
        self.expect("|")?;
        let doubtful = self.bars.doubtful || (!self.at("|") && self.at_factor());
        self.bars = Bars { open: self.bars.open - 1, doubtful };
        Ok(call(Function::Abs, inner))
    }

    /// `√x`, `\sqrt{x}` or `\sqrt[3]{x}`.
    fn root(&mut self) -> Parsed<Expr> {
        let sign = self.advance();
        let is_command = self.typed(&sign).starts_with('\\');
        if is_command && self.at("[") {
            let exponent = Expr::Div(Expr::from(1).into(), self.bracketed(Self::expr)?.into());
            return Ok(Expr::Pow(self.argument()?.into(), exponent.into()));
        }
        if is_command || self.at_any(&["(", "[", "{"]) {
            return Ok(call(Function::Sqrt, self.argument()?));
        }
        let radicand = self.nested(Self::power)?;
        if !self.is_glued() || !self.at_factor() || self.at("√") {
            return Ok(call(Function::Sqrt, radicand));
        }
        let factor = self.nested(Self::power)?;
        let longer = call(Function::Sqrt, times(&radicand, &factor));
        let shorter = times(&call(Function::Sqrt, radicand), &factor);
        Err(self.ambiguous(sign.place.start, [longer, shorter]))
    }

    /// An argument of a LaTeX command: a group, a letter, or one digit, as in `\frac12`.
    pub(super) fn argument(&mut self) -> Parsed<Expr> {
        let mut first = self.next().clone();
        if first.kind == Kind::Number && first.text.len() > 1 && self.is_latex {
            let mut rest = self.advance();
            rest.text = first.text.to_mut().split_off(1).into();
            rest.place.start += 1;
            first.place.end = rest.place.start;
            self.tokens.extend([rest, first]);
        }
        self.nested(Self::primary)
    }

    /// A subscript or a superscript: a group, a number or a name, perhaps with a sign.
    pub(super) fn script(&mut self) -> Parsed<Expr> {
        if self.eat("-") {
            return Ok(Expr::Neg(self.nested(Self::primary)?.into()));
        }
        self.nested(Self::primary)
    }

    /// The argument of a function that has no brackets: `\log n`, `\sin 2x`, `\log n!`, `\log\log n`.
    pub(super) fn bare_argument(&mut self, name: &str, start: usize) -> Parsed<Expr> {
        let mut argument = self.nested(Self::power)?;
        let mut length = 0;
        loop {
            // Nobody means log(n/log 2) by `\log n/\log 2`.
            let is_division = self.at("/") && self.peek(1).text != name;
            let is_operator = self.at_function() || self.at_any(&["∑", "∏", "∫"]);
            if !is_division && (!self.at_factor() || is_operator) {
                return Ok(argument);
            }
            let continues = self.next().is_word() && self.is_glued() && length < MAX_DEPTH;
            self.eat("/");
            let factor = self.nested(Self::power)?;
            let join = if is_division { Expr::Div } else { Expr::Mul };
            let longer = join(argument.clone().into(), factor.clone().into());
            if !continues {
                let outer = Expr::Name(format!("{name}({argument})"));
                let shorter = join(outer.into(), factor.into());
                return Err(
                    self.ambiguous(start, [format!("{name}({longer})"), shorter.to_string()])
                );
            }
            argument = longer;
            length += 1;
        }
    }
}
