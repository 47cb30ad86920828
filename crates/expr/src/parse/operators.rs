//! Sums, products and integrals, as calls and under their signs.

use super::names::MISPLACED_INFINITY;
use super::{Parsed, Parser, Variable};
use crate::syntax::{Bound, Expr};
use crate::token::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Integral,
    Sum,
    Product,
}

/// The variable of an operator, and its limits.
struct Index {
    name: String,
    from: Expr,
    to: Expr,
}

/// A name in `expr` whose subscript is `index`.
fn subscripted<'e>(expr: &'e Expr, index: &str) -> Option<&'e str> {
    match expr {
        Expr::Name(name) => {
            let (_, script) = name.trim_end_matches(['#', '\'']).split_once('_')?;
            (script == index).then_some(name)
        }
        _ => expr.children().into_iter().find_map(|child| subscripted(child, index)),
    }
}

impl Parser<'_> {
    /// `(index, from, to, body)` after the word `integral`, `sum` or `prod`.
    pub(super) fn operator_call(&mut self, word: &str) -> Parsed<Expr> {
        let operator = match word {
            "integral" => Operator::Integral,
            "sum" => Operator::Sum,
            _ => Operator::Product,
        };
        let start = self.next().place.start;
        self.bracketed(|parser| {
            let name = parser.name()?;
            let from = parser.expect(",").and_then(|()| parser.limit())?;
            let to = parser.expect(",").and_then(|()| parser.limit())?;
            parser.expect(",")?;
            parser.bind(operator, Index { name: name.clone(), from, to }, start, |parser| {
                let body = parser.expr()?;
                if operator == Operator::Integral || parser.is_file {
                    return Ok(body);
                }
                parser.without_sequences(body, &name, start)
            })
        })
    }

    fn bind(
        &mut self,
        operator: Operator,
        Index { name, from, to }: Index,
        start: usize,
        read_body: impl FnOnce(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let integer = operator != Operator::Integral;
        if integer && (from.is_infinite() || (to.is_infinite() && to != Expr::Infinity)) {
            return Err(self.error_since(start, MISPLACED_INFINITY));
        }
        self.scope.push(Variable { name: name.clone(), integer });
        let body = read_body(self)?;
        self.scope.pop();
        let bound = Bound { name: self.inner_name(&name), from, to, body }.respelled(&name).into();
        Ok(match operator {
            Operator::Integral => Expr::Integral(bound),
            Operator::Sum => Expr::Sum(bound),
            Operator::Product => Expr::Product(bound),
        })
    }

    /// `\sum_{k=1}^n term` or `\sum_{k \ge 1} term`, where the term ends at the next `+` or `-`.
    pub(super) fn series(&mut self) -> Parsed<Expr> {
        let sign = self.advance();
        let operator = if sign.text == "∑" { Operator::Sum } else { Operator::Product };
        let mut upper = self.upper_limit()?;
        if !self.eat("_") || !self.at_any(&["{", "("]) {
            return Err(self.expected("an index with its limits, as in `\\sum_{k=1}^{n}`"));
        }
        let (name, from, to) = self.bracketed(Self::index_range)?;
        if upper.is_none() {
            upper = self.upper_limit()?;
        }
        let (Some(to), None) = (if to.is_some() { (to, upper) } else { (upper, None) }) else {
            return Err(self.error_since(sign.place.start, "expected exactly one upper limit"));
        };
        let index = self.inner_name(&name);
        let start = sign.place.start;
        self.bind(operator, Index { name: name.clone(), from, to }, start, |parser| {
            let body = match operator {
                Operator::Product => parser.multiplicand(&index)?,
                _ => parser.product()?,
            };
            parser.without_sequences(body, &name, start)
        })
    }

    /// Refuses a body with a name such as `x_k`, which looks as if it varied with the index `k`.
    fn without_sequences(&self, body: Expr, index: &str, start: usize) -> Parsed<Expr> {
        let Some(element) = subscripted(&body, index) else { return Ok(body) };
        let message = format!("`{element}` is one number, which does not vary with `{index}`");
        Err(self.error_since(start, format!("{message}: there are no sequences")))
    }

    /// The factors under `\prod`. A last one without the index may be meant to stand outside.
    fn multiplicand(&mut self, index: &str) -> Parsed<Expr> {
        let start = self.next().place.start;
        let first = self.signed()?;
        let body = self.product_after(first.clone(), start)?;
        match &body {
            Expr::Mul(_, last) | Expr::Div(_, last) if body != first && !last.mentions(index) => {
                let message =
                    format!("`{last}` may be inside the product or outside: add brackets");
                Err(self.error_since(start, message))
            }
            _ => Ok(body),
        }
    }

    /// `k = a`, `k >= a` or `a <= k <= b`: the index, its first value, and its last one if that is given.
    fn index_range(&mut self) -> Parsed<(String, Expr, Option<Expr>)> {
        if ["=", ">="].contains(&&*self.peek(1).text) {
            let name = self.name()?;
            let to = (self.advance().text == ">=").then_some(Expr::Infinity);
            return Ok((name, self.limit()?, to));
        }
        let from = self.expr()?;
        let name = self.expect("<=").and_then(|()| self.name())?;
        let to = self.expect("<=").and_then(|()| self.limit())?;
        Ok((name, from, Some(to)))
    }

    fn upper_limit(&mut self) -> Parsed<Option<Expr>> {
        self.eat("^").then(|| self.scripted_limit()).transpose()
    }

    fn scripted_limit(&mut self) -> Parsed<Expr> {
        match &*self.next().text {
            "{" | "(" => self.bracketed(Self::limit),
            "inf" => self.limit(),
            _ => self.script(),
        }
    }

    /// `\int_a^b body dx`, or with the differential in a numerator, `\int_a^b \frac{dx}{x}`.
    pub(super) fn integral(&mut self) -> Parsed<Expr> {
        let start = self.advance().place.start;
        let lacks_limits = |parser: &Self| parser.expected("limits, as in `\\int_{0}^{1}`");
        if !self.eat("_") {
            return Err(lacks_limits(self));
        }
        let from = self.scripted_limit()?;
        let to = self.upper_limit()?.ok_or_else(|| lacks_limits(self))?;
        let Some((offset, length, name)) = self.differential() else {
            return Err(self.error_since(start, "this integral has no differential, such as `dx`"));
        };
        let is_last = offset > 0 && self.outside_brackets().any(|own| own == offset);
        let end = self.tokens.len() - offset;
        let mut removed = self.tokens.drain(end - length..end).next_back();
        if let Some(one) = removed.take_if(|_| offset == 0 || self.peek(offset - 1).nesting() > 0) {
            self.tokens.insert(end - length, Token { kind: Kind::Number, text: "1".into(), ..one });
        }
        self.bind(Operator::Integral, Index { name, from, to }, start, |parser| {
            if is_last { parser.within(offset, Self::expr) } else { parser.product() }
        })
    }

    /// The offset of the integral's own differential, the number of its tokens, and its variable.
    fn differential(&self) -> Option<(usize, usize, String)> {
        let mut inner_integrals = 0;
        for offset in 0..self.tokens.len() {
            let token = self.peek(offset);
            let after = self.peek(offset + 1);
            let is_upright = token.kind == Kind::Whole;
            let found = match token.text.strip_prefix('d') {
                _ if self.is_declared(&token.text) && !is_upright => None,
                Some("") if after.is_word() => Some((2, after.text.to_string())),
                Some(letter) if letter.chars().count() == 1 => Some((1, letter.into())),
                _ => None,
            };
            match found {
                Some((length, name)) if inner_integrals == 0 => {
                    return (!super::RESERVED.contains(&&*name)).then_some((offset, length, name));
                }
                Some(_) => inner_integrals -= 1,
                None => inner_integrals += usize::from(token.text == "∫"),
            }
        }
        None
    }
}
