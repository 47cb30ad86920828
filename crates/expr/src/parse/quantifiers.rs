//! A whole claim, with its quantifiers before or after the conclusion.

use std::ops::Range;

use super::binders::Conditions;
use super::names::is_function;
use super::terms::CONNECTING_WORDS;
use super::{Domain, Parsed, Parser};
use crate::claim::{Binder, Claim, Formula};
use crate::syntax::Expr;
use crate::token::Kind;

/// The words that start a quantifier after the conclusion.
const TRAILING: [&str; 6] = ["for", "forall", "where", "when", "whenever", "if"];
const EVERY: [&str; 4] = ["all", "every", "each", "any"];

impl Parser<'_> {
    /// Reads a part of the text as a claim, under the standing assumptions that bear on it.
    pub fn claim(&mut self, part: Range<usize>) -> Parsed<Claim> {
        let start = part.start;
        self.start(part);
        let mut unknowns = Domain::default();
        while self.eat_exists() {
            self.quantified(&mut unknowns, Self::end_of_exists)?;
        }
        let depends = |end: &Expr| self.assumed.binders.iter().any(|b| end.mentions(&b.name));
        if !unknowns.conditions.is_empty()
            || unknowns.binders.iter().flat_map(Binder::ends).any(depends)
        {
            return Err(self.error_since(start, "`exists` takes only a range with constant ends"));
        }
        let mut domain = Domain::default();
        while self.eat_forall() {
            self.quantified(&mut domain, Self::conditions)?;
        }
        let conclusion = self.conclusion(&mut domain)?;
        let Domain { binders, conditions } = self.under_assumptions(domain, &conclusion, start)?;
        // A value that fails such a condition would prove the claim, by leaving the domain empty.
        let mut on_constants =
            conditions.iter().filter(|c| !binders.iter().any(|binder| c.mentions(&binder.name)));
        let restricted = |c: &Formula| unknowns.binders.iter().find(|b| c.mentions(&b.name));
        if let Some(Binder { name, .. }) = on_constants.find_map(restricted) {
            let hint = format!("give it a range, as in `exists {name} > 0`, or join it with `and`");
            return Err(self.error_since(start, format!("a condition on `{name}` alone: {hint}")));
        }
        Ok(Claim::new(unknowns.binders, binders, conditions, conclusion))
    }

    fn eat_word(&mut self, words: &[&str]) -> bool {
        !self.is_declared(&self.next().text) && self.eat_any(words)
    }

    fn eat_exists(&mut self) -> bool {
        if self.at("there") && ["exists", "exist", "is"].contains(&&*self.peek(1).text) {
            self.advance();
            self.advance();
            return true;
        }
        self.eat_word(&["exists"])
    }

    fn eat_forall(&mut self) -> bool {
        let is_spelled_out = self.eat_word(&["for", "For"]);
        if is_spelled_out {
            self.eat_any(&EVERY);
        }
        is_spelled_out || self.eat("forall")
    }

    /// The binders after a quantifier, what `rest` reads, and the `:` or the comma that ends them.
    fn quantified(
        &mut self,
        domain: &mut Domain,
        rest: fn(&mut Self, &mut Domain) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut last_comma = None;
        let mut is_delimited = false;
        for offset in self.outside_brackets() {
            match &*self.peek(offset).text {
                "," if self.peek(offset + 1).kind != Kind::End => last_comma = Some(offset),
                word @ (":" | "forall" | "for")
                    if !self.is_declared(word) && offset > 1 || word == ":" =>
                {
                    is_delimited = word == ":";
                    last_comma = last_comma.filter(|comma| !is_delimited && comma + 1 == offset);
                    break;
                }
                _ => {}
            }
        }
        if let Some(offset) = last_comma {
            let place = self.tokens.len() - 1 - offset;
            self.tokens[place].text = ":".into();
        }
        self.binders(domain, if is_delimited { Conditions::Allowed } else { Conditions::Refused })?;
        rest(self, domain)?;
        if self.eat_any(&[":", "."])
            || self.at_any(&["forall", "for", "exists"])
            || self.next().after_break
        {
            return Ok(());
        }
        Err(self.expected("`:`"))
    }

    fn end_of_exists(&mut self, _: &mut Domain) -> Parsed<()> {
        if self.at("such") && self.peek(1).text == "that" {
            self.advance();
            let mut colon = self.advance();
            colon.text = ":".into();
            self.tokens.push(colon);
        }
        Ok(())
    }

    /// What follows `where`, if that comes next.
    pub(super) fn conditions(&mut self, domain: &mut Domain) -> Parsed<()> {
        if self.eat_any(&["where", "with"]) || (self.eat("such") && self.eat("that")) {
            domain.conditions.extend(Formula::all(self.separated(",", Self::formula)?).conjuncts());
        }
        Ok(())
    }

    /// The rest of the claim. A quantifier at its end is read first, since it declares the variables.
    fn conclusion(&mut self, domain: &mut Domain) -> Parsed<Formula> {
        if let Some(offset) = self.trailing_quantifier() {
            let mut conclusion = self.tokens.split_off(self.tokens.len() - offset);
            conclusion.drain(..usize::from(conclusion[0].text == "holds"));
            let start = self.advance();
            self.eat_any(&EVERY);
            self.binders(
                domain,
                if start.is_word() { Conditions::Allowed } else { Conditions::Refused },
            )?;
            self.conditions(domain)?;
            if start.text == "(" {
                self.expect(")")?;
            }
            self.finish(())?;
            self.tokens[0].place = start.place;
            self.tokens.append(&mut conclusion);
        }
        let conclusion = self.formula()?;
        self.finish(conclusion)
    }

    /// The offset of what starts `… for x > 0`, `…, x > 0` or `… \quad (x > 0)`.
    fn trailing_quantifier(&self) -> Option<usize> {
        let is_word = |&offset: &usize| {
            let word = &*self.peek(offset).text;
            offset > 1 && TRAILING.contains(&word) && !self.is_declared(word)
        };
        let is_mark = |offset: usize| {
            let after = self.peek(offset + 1);
            match &*self.peek(offset).text {
                "," => (offset > 0 && after.kind != Kind::End && !self.at("if")).then_some(offset),
                _ if after.text == "(" && after.after_break && self.ends_operand(offset) => {
                    Some(offset + 1)
                }
                _ => None,
            }
        };
        self.outside_brackets().find(is_word).or_else(|| self.outside_brackets().find_map(is_mark))
    }

    fn ends_operand(&self, offset: usize) -> bool {
        let token = self.peek(offset);
        let is_name = token.is_word()
            && !CONNECTING_WORDS.contains(&&*token.text)
            && !is_function(&token.text);
        let is_definition = self.definitions.contains_key(&*token.text);
        (is_name && !is_definition) || token.kind == Kind::Number || token.nesting() < 0
    }
}
