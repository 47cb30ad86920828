//! Comparisons, chains and connectives.

use super::{Bars, Parsed, Parser};
use crate::claim::{Comparison, Formula, Relation};
use crate::syntax::Expr;
use crate::token::Token;

/// The most symbols of a side of `<=>`, which is written out twice.
const MAX_EQUIVALENT: usize = 10_000;

pub(super) fn relation(token: &Token) -> Option<Relation> {
    let symbol = if token.text == "=" { "==" } else { &token.text };
    Relation::ALL.into_iter().find(|relation| relation.symbol() == symbol)
}

impl Parser<'_> {
    /// `and` binds before `or`, and that before `=>`, which groups to the right.
    pub(super) fn formula(&mut self) -> Parsed<Formula> {
        let is_conditional = !self.is_declared("if") && self.eat("if");
        let first = self.disjunction()?;
        if is_conditional {
            if !(self.eat(",") | self.eat("then")) {
                return Err(self.expected("`then`"));
            }
        } else if self.eat_any(&["<=>", "iff"]) {
            return self.equivalence(first);
        } else if !self.eat_any(&["=>", "implies"]) {
            return Ok(first);
        }
        Ok(Formula::Implies(first.into(), self.nested(Self::formula)?.into()))
    }

    fn equivalence(&mut self, first: Formula) -> Parsed<Formula> {
        let second = self.disjunction()?;
        let comparisons = first.comparisons().into_iter().chain(second.comparisons());
        if comparisons.map(|c| c.left.size() + c.right.size()).sum::<usize>() > MAX_EQUIVALENT {
            return Err(self.error(format!("`<=>` is limited to {MAX_EQUIVALENT} symbols")));
        }
        let forwards = Formula::Implies(first.clone().into(), second.clone().into());
        let backwards = Formula::Implies(second.into(), first.into());
        Ok(Formula::And(vec![forwards, backwards]))
    }

    fn disjunction(&mut self) -> Parsed<Formula> {
        let conjunction = |parser: &mut Self| parser.separated("and", Self::atom).map(Formula::all);
        self.separated("or", conjunction).map(Formula::any)
    }

    fn atom(&mut self) -> Parsed<Formula> {
        if self.at_formula_in_parentheses() {
            return self.nested(|parser| parser.bracketed(Self::formula));
        }
        let mut left = self.side()?;
        if self.eat("in") {
            return self.membership(&left);
        }
        let mut links = Vec::<Comparison>::new();
        while let Some(relation) = relation(self.next()) {
            if relation == Relation::Ne && links.iter().any(|link| link.relation == relation) {
                return Err(self.error("`!=` does not chain: compare each pair, joined by `and`"));
            }
            self.advance();
            let right = self.side()?;
            let is_last = self::relation(self.next()).is_none();
            let next = if is_last { Expr::E } else { right.clone() };
            links.push(Comparison { left: std::mem::replace(&mut left, next), relation, right });
        }
        if links.is_empty() {
            return Err(self.expected("`<=`, `<`, `>=`, `>`, `==` or `!=`"));
        }
        Ok(Formula::all(links.into_iter().map(Formula::from)))
    }

    pub(super) fn side(&mut self) -> Parsed<Expr> {
        self.bars = Bars::default();
        self.expr()
    }

    /// Whether a `(` comes next that holds a relation, other than in the script of a sum.
    fn at_formula_in_parentheses(&self) -> bool {
        let mut depth = 0;
        // The depth outside the script that is being passed.
        let mut script = None;
        for token in self.tokens.iter().rev().take_while(|_| self.at("(")) {
            depth += token.nesting();
            match script {
                _ if depth == 0 => break,
                Some(outside) if depth == outside => script = None,
                Some(_) => {}
                None if token.text == "_" => script = Some(depth),
                None if token.text == "in" || relation(token).is_some() => return true,
                None => {}
            }
        }
        false
    }
}
